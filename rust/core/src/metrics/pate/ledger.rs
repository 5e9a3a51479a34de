//! PATE's credit for alarms and cost for misses, kept up to date in O(1) per flagged sample.

use std::ops::Range;

use crate::cancel::Paced;
use crate::data::labels::{Labels, Moments, RunIndex};
use crate::kernels::sweep::OrderedSet;
use crate::memory::Gather;
use crate::metrics::protocols::{Share, Totals};

pub(super) struct Ledger<'a> {
    index: RunIndex<'a>,
    events: Vec<Event>,
    /// Every sample that is not a hit, one place later than its number.
    gaps: OrderedSet,
    credit: f64,
    cost: f64,
}

struct Event {
    span: Range<usize>,
    /// The first sample of the early zone, and the last of the late one.
    opens: usize,
    closes: usize,
    /// The credit of early alarms, which counts only once the event is hit.
    withheld: f64,
    /// In offsets from the start: the first block of hits, and the samples not hit.
    first_block: Option<Range<usize>>,
    missed: Moments,
    cost: f64,
}

impl Event {
    fn centre(&self) -> f64 {
        (self.span.start + self.span.end - 1) as f64 / 2.0
    }

    /// A miss costs 1 up to the offset that equals the first block's length, and less after it.
    fn cost_with(&self, first_block: &Range<usize>) -> f64 {
        let (len, block) = (self.span.len(), first_block.len());
        let in_full = match first_block.start {
            0 => block..len.min(block + 1),
            start => 0..start.min(block + 1),
        };
        let later = self.missed - Moments::of(in_full);
        let relief = (block + 1) as f64 * (2 * later.sum - block as u64 * later.count) as f64;
        self.missed.count as f64 - relief / (len as f64 * (len - 1) as f64).max(1.0)
    }
}

impl<'a> Ledger<'a> {
    pub(super) fn new(truth: &'a Labels, early: usize, late: usize) -> Self {
        let (spans, mut free) = (truth.runs(), 0);
        let event = |(index, span): (usize, &Range<usize>)| {
            let next = spans.get(index + 1).map_or(truth.len(), |next| next.start);
            let (opens, closes) = (
                span.start.saturating_sub(early).max(free),
                span.end.saturating_add(late).min(next) - 1,
            );
            let (missed, cost) = (Moments::of(0..span.len()), span.len() as f64);
            free = closes + 1;
            Event {
                span: span.clone(),
                opens,
                closes,
                withheld: 0.0,
                first_block: None,
                missed,
                cost,
            }
        };
        Self {
            index: RunIndex::new(truth),
            events: spans.iter().enumerate().paced().map(event).gather(),
            gaps: OrderedSet::full(truth.len() + 1),
            credit: 0.0,
            cost: truth.count() as f64,
        }
    }

    fn hit(&mut self, index: usize, sample: usize) {
        let event = &mut self.events[index];
        let offset = sample - event.span.start;
        self.gaps.set(sample + 1, false);
        let (start, end) = (self.gaps.before(sample + 1), self.gaps.after(sample + 1));
        let block = start.unwrap_or(sample) - event.span.start
            ..end.map_or(sample, |end| end - 1) - event.span.start;
        let first =
            event.first_block.take().filter(|first| first.start < block.start).unwrap_or(block);
        event.missed = event.missed - Moments::of(offset..offset + 1);
        let cost = event.cost_with(&first);
        self.cost += cost - std::mem::replace(&mut event.cost, cost);
        self.credit += 1.0 + std::mem::take(&mut event.withheld);
        event.first_block = Some(first);
    }

    /// A sample outside all buffers changes nothing, and may be skipped.
    #[inline(always)]
    pub(super) fn flag(&mut self, sample: usize) {
        let next = self.index.started_before(sample + 1);
        if let Some(event) = self.events[..next].last().filter(|event| sample <= event.closes) {
            if sample < event.span.end {
                self.hit(next - 1, sample);
            } else {
                self.credit +=
                    (event.closes - sample) as f64 / (event.closes as f64 - event.centre());
            }
        } else if let Some(event) = self.events.get_mut(next).filter(|event| sample >= event.opens)
        {
            let credit = (sample - event.opens) as f64 / (event.centre() - event.opens as f64);
            *if event.first_block.is_some() { &mut self.credit } else { &mut event.withheld } +=
                credit;
        }
    }

    /// Precision and recall, when the whole series has this many `alarms`.
    #[inline]
    pub(super) fn rates(&self, alarms: u32) -> (f64, f64) {
        let totals = self.totals(alarms);
        (totals.precision.ratio(), totals.recall.ratio())
    }

    #[inline]
    pub(super) fn totals(&self, alarms: u32) -> Totals {
        let out_of = |whole| Share { part: self.credit, whole };
        Totals::new(out_of(alarms.into()), out_of(self.credit + self.cost.max(0.0)))
    }
}
