//! Affiliation of a growing prediction: a new sample changes one zone, or two on a border.

use super::ceiling::precision_ceiling;
use super::zone::{Credit, Zone};
use crate::cancel::Paced;
use crate::data::labels::Labels;
use crate::kernels::sweep::{Bin, Bounded, ExactSum, Incremental, OrderedSet};
use crate::memory::{Gather, Grow};

const STRETCHES_PER_ZONE: usize = 32;

pub(super) struct Sweep<'a> {
    truth: &'a Labels,
    /// The zone in which each stretch of `2^shift` samples begins. Few stretches hold a border.
    first_zones: Vec<u32>,
    shift: u32,
    zones: Vec<State>,
    /// The flagged samples that are anomalous.
    hits: OrderedSet,
    zones_predicted: u32,
    precision: ExactSum,
    recall: ExactSum,
}

struct State {
    zone: Zone,
    credit: Credit,
    precision: f64,
    /// Where the nearest prediction before the event ends, and the nearest after it starts.
    /// Farther ones do not change recall.
    left: f64,
    right: f64,
}

impl State {
    fn of(zone: Zone, flagged: &Labels) -> Self {
        let (mut credit, mut last) = (Credit::default(), f64::NEG_INFINITY);
        let (mut left, mut right) = (f64::NEG_INFINITY, f64::INFINITY);
        for (from, to) in zone.pieces(flagged).paced() {
            credit.add(&zone, std::mem::replace(&mut last, to), from, to);
            if from < zone.start {
                left = to.min(zone.start);
            }
            if to > zone.end {
                right = right.min(from.max(zone.end));
            }
        }
        credit.recall += zone.recall_credit(last, f64::INFINITY);
        let precision = if credit.predicted > 0.0 { credit.precision(&zone) } else { 0.0 };
        Self { zone, credit, precision, left, right }
    }
}

impl<'a> Sweep<'a> {
    pub(super) fn new(truth: &'a Labels) -> Self {
        let (credit, left, right) = (Credit::default(), f64::NEG_INFINITY, f64::INFINITY);
        let zones = Zone::all(truth);
        let shift = (truth.len() / STRETCHES_PER_ZONE / zones.len().max(1)).max(1).ilog2();
        let mut first_zones = Vec::new();
        for (index, zone) in zones.iter().enumerate() {
            first_zones.fill_to((zone.high.ceil() as usize).div_ceil(1 << shift), index as u32);
        }
        let state = |zone| State { zone, credit, precision: 0.0, left, right };
        Self {
            truth,
            first_zones,
            shift,
            zones: zones.into_iter().paced().map(state).gather(),
            hits: OrderedSet::empty(truth.len()),
            zones_predicted: 0,
            precision: ExactSum::default(),
            recall: ExactSum::default(),
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        index: usize,
        sample: usize,
        (from, to): (f64, f64),
        credit: impl Fn(&Zone) -> f64,
    ) {
        let state = &mut self.zones[index];
        self.zones_predicted += u32::from(state.credit.predicted == 0.0);
        state.credit.predicted += to - from;
        state.credit.precision += credit(&state.zone);
        let old = std::mem::replace(&mut state.precision, state.credit.precision(&state.zone));
        self.precision.replace(old, state.precision);
        if (to > state.left) & (from < state.right) {
            self.split_gap(index, sample, from, to);
        }
    }

    /// For the sample that lies across the border after zone `index`.
    #[inline(always)]
    fn add_halves(&mut self, index: usize, sample: usize) {
        let border = self.zones[index].zone.high;
        for (index, (from, to)) in
            [(index, (border - 0.5, border)), (index + 1, (border, border + 0.5))]
        {
            self.add(
                index,
                sample,
                (from, to),
                #[inline(always)]
                |zone| zone.half_credit(from),
            );
        }
    }

    fn split_gap(&mut self, index: usize, sample: usize, from: f64, to: f64) {
        let (state, event) = (&mut self.zones[index], &self.truth.runs()[index]);
        let in_event = |hit: &usize| event.contains(hit);
        let before = (sample > event.start).then(|| self.hits.before(sample)).flatten();
        let after = (sample + 1 < event.end).then(|| self.hits.after(sample)).flatten();
        let left = before.filter(in_event).map_or(state.left, |hit| hit as f64 + 1.0);
        let right = after.filter(in_event).map_or(state.right, |hit| hit as f64);
        let (zone, old) = (&state.zone, state.credit.recall(&state.zone));
        state.credit.recall += zone.recall_credit(left, from)
            + zone.overlap_credit(from, to)
            + zone.recall_credit(to, right)
            - zone.recall_credit(left, right);
        self.recall.replace(old, state.credit.recall(zone));
        if sample < event.start {
            state.left = to;
        } else if sample >= event.end {
            state.right = from;
        } else {
            self.hits.set(sample, true);
        }
    }
}

impl Incremental for Sweep<'_> {
    #[inline(always)]
    fn flag(&mut self, sample: usize) {
        let Some(&first) = self.first_zones.get(sample >> self.shift) else { return };
        let (from, mut index) = (f64::from(sample as u32), first as usize);
        while self.zones[index].zone.high <= from {
            index += 1;
        }
        if self.zones[index].zone.high == from + 0.5 {
            self.add_halves(index, sample);
        } else {
            self.add(
                index,
                sample,
                (from, from + 1.0),
                #[inline(always)]
                |zone| zone.sample_credit(from),
            );
        }
    }

    #[inline(always)]
    fn rates(&self) -> (f64, f64) {
        (
            self.precision.get() / f64::from(self.zones_predicted),
            self.recall.get() / f64::from(self.zones.len() as u32),
        )
    }
}

impl Bounded for Sweep<'_> {
    /// A zone without a sure sample may have no precision. It counts as 1, which is no worse.
    #[inline(always)]
    fn ceiling(&self, bin: &Bin) -> (f64, f64) {
        let mut total = 0.0;
        for state in self.zones.iter().paced() {
            total += precision_ceiling(&state.zone, bin);
        }
        (total / self.zones.len() as f64, 1.0)
    }

    fn restart(&mut self, flagged: &Labels) {
        let hits = self.truth.words().iter().zip(flagged.words()).map(|(a, b)| a & b);
        self.hits = OrderedSet::of(hits.chain([0]).gather());
        (self.zones_predicted, self.precision, self.recall) = Default::default();
        for state in self.zones.iter_mut().paced() {
            *state = State::of(state.zone, flagged);
            self.zones_predicted += u32::from(state.credit.predicted > 0.0);
            self.precision.replace(0.0, state.precision);
            self.recall.replace(0.0, state.credit.recall(&state.zone));
        }
    }
}
