//! Events with their buffers, which grow and merge as the width rises.
//!
//! VUS scales recall by the share of *zones* that hold an alarm, where a zone is an event with its
//! buffer, or several whose buffers overlap. A zone holds an alarm once its highest score, its
//! *leader*, is flagged. So the zones are grown one sample at a time on each side, and each leader
//! is noted with the half-widths for which it leads. They are handed out for a few widths at a
//! time, since on rising scores every zone has a new one at every width.

use std::ops::{Range, RangeInclusive};

use super::Variant;
use crate::cancel::{Paced, progress};
use crate::kernels::ranking::Order;
use crate::kernels::series::Series;
use crate::memory::{Gather, Grow};

/// The highest score of a zone, for the half-widths from `since` to before `until`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Leader {
    pub(super) score: f64,
    pub(super) since: u32,
    pub(super) until: u32,
}

pub(super) struct Zones<'a> {
    series: &'a Series<'a>,
    variant: Variant,
    zones: Vec<Zone>,
    /// Leaders that have been beaten, or whose zone has merged into another.
    former: Vec<Leader>,
    /// The number of zones at each half-width so far.
    pub(super) counts: Vec<u32>,
}

struct Zone {
    /// The first and last anomalous sample.
    first: usize,
    last: usize,
    leader: Leader,
}

impl Variant {
    /// How much shorter the buffer is after an event than before it.
    pub(super) fn lag(self) -> usize {
        usize::from(self == Self::Original)
    }

    /// Whether two zones are one, when their events are `gap` samples apart.
    fn merges(self, gap: usize, half: usize) -> bool {
        // TSB-AD merges zones that share a sample. The original also merges those that only touch,
        // but its zones end one sample earlier, so the test is the same. TimeEval merges none.
        self != Self::TimeEval && gap < 2 * half
    }
}

impl<'a> Zones<'a> {
    /// At the half-width 0, where they are the events.
    pub(super) fn new(series: &'a Series<'a>, variant: Variant) -> Self {
        let zone = |event: &Range<usize>| {
            let leader =
                Leader { score: series.scores.max_in(event.clone()), since: 0, until: u32::MAX };
            Zone { first: event.start, last: event.end - 1, leader }
        };
        let zones: Vec<Zone> = series.truth.runs().iter().paced().map(zone).gather();
        Self { series, variant, counts: vec![zones.len() as u32], zones, former: Vec::new() }
    }

    /// The leaders at these half-widths, from the highest score down. Calls must not go back.
    pub(super) fn leaders(&mut self, halves: RangeInclusive<usize>) -> Vec<Leader> {
        let is_wanted = |leader: &Leader| leader.until as usize > *halves.start();
        self.former.retain(is_wanted);
        for half in self.counts.len()..=*halves.end() {
            self.grow(half);
            if half <= *halves.start() {
                self.former.clear();
            }
        }
        let present = self.zones.iter().map(|zone| zone.leader);
        let leaders: Vec<Leader> = self.former.iter().copied().chain(present).gather();
        let scores: Vec<f64> = leaders.iter().map(|leader| leader.score).gather();
        Order::of((&scores).into())
            .samples
            .iter()
            .paced()
            .map(|&place| leaders[place as usize])
            .gather()
    }

    fn grow(&mut self, half: usize) {
        let Self { series, variant, zones, former, counts } = self;
        progress(zones.len());
        let events = series.truth.runs();
        for (index, zone) in zones.iter_mut().paced().enumerate() {
            let end = zone.last + half - variant.lag();
            // TimeEval's zone has one more sample, which counts if the next buffer covers it.
            let is_covered = |next: &Range<usize>| next.start <= end + 1 + half;
            let extra = (*variant == Variant::TimeEval
                && events.get(index + 1).is_some_and(is_covered))
            .then_some(end + 1);
            let new = [zone.first.checked_sub(half), Some(end), extra];
            for sample in new.into_iter().flatten().filter(|&sample| sample < series.truth.len()) {
                zone.challenge(series.scores.get(sample), half, former);
            }
        }
        zones.dedup_by(|next, kept| {
            let merges = variant.merges(next.first - kept.last - 1, half);
            if merges {
                former.put(Leader { until: half as u32, ..next.leader });
                kept.challenge(next.leader.score, half, former);
                kept.last = next.last;
            }
            merges
        });
        counts.push(zones.len() as u32);
    }
}

impl Zone {
    /// Makes `score` the leader from `half` on, if it beats the present one.
    #[inline]
    fn challenge(&mut self, score: f64, half: usize, former: &mut Vec<Leader>) {
        if score > self.leader.score || (self.leader.score.is_nan() && !score.is_nan()) {
            if (self.leader.since as usize) < half {
                former.put(Leader { until: half as u32, ..self.leader });
            }
            self.leader = Leader { score, since: half as u32, until: u32::MAX };
        }
    }
}
