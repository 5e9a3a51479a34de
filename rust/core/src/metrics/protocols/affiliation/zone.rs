//! One event, the stretch of time that is nearest to it, and the integrals over both.
//!
//! Time is continuous here: sample `t` is `[t, t + 1)`. Credit is kept multiplied by the zone's
//! length, which makes it a sum of exact binary fractions.

use std::hint::select_unpredictable;

use crate::data::labels::Labels;
use crate::memory::Gather;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Zone {
    pub(crate) low: f64,
    pub(crate) start: f64,
    pub(crate) end: f64,
    pub(crate) high: f64,
}

#[inline(always)]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The integral of the positive part from `top - width` to `top`. As a difference of two squares,
/// it would lose a short width to rounding.
#[inline(always)]
fn ramp(top: f64, width: f64) -> f64 {
    let (top, bottom) = (max(top, 0.0), max(top - width, 0.0));
    min(width, top) * (top + bottom) / 2.0
}

impl Zone {
    /// The zones of all events. They meet midway between neighbours.
    pub(super) fn all(truth: &Labels) -> Vec<Self> {
        let events = truth.runs();
        let border = |next: usize| match (next.checked_sub(1), events.get(next)) {
            (None, _) => 0.0,
            (_, None) => truth.len() as f64,
            (Some(previous), Some(event)) => (events[previous].end + event.start) as f64 / 2.0,
        };
        let zone = |index: usize| {
            let (start, end) = (events[index].start as f64, events[index].end as f64);
            Self { low: border(index), start, end, high: border(index + 1) }
        };
        (0..events.len()).map(zone).gather()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> f64 {
        self.high - self.low
    }

    /// The part of `[from, to)` in this zone, if any.
    #[inline(always)]
    pub(crate) fn clip(&self, from: f64, to: f64) -> Option<(f64, f64)> {
        Some((max(from, self.low), min(to, self.high))).filter(|(from, to)| from < to)
    }

    /// The parts of the runs of `flagged` that are in this zone, in order.
    pub(super) fn pieces(&self, flagged: &Labels) -> impl Iterator<Item = (f64, f64)> {
        let runs = flagged.runs_in(self.low as usize..self.high.ceil() as usize);
        runs.filter_map(|run| self.clip(f64::from(run.start as u32), f64::from(run.end as u32)))
    }

    /// The credit of the part of `[from, to)` that is in the event, for precision and recall alike.
    #[inline(always)]
    pub(super) fn overlap_credit(&self, from: f64, to: f64) -> f64 {
        max(min(to, self.end) - max(from, self.start), 0.0) * self.len()
    }

    /// The nearest and farthest distance from the event of the parts of `[from, to)` outside it.
    #[inline(always)]
    fn outside(&self, from: f64, to: f64) -> [(f64, f64); 2] {
        let (before, after) =
            ((self.start - to, self.start - from), (from - self.end, to - self.end));
        [before, after].map(|(near, far)| (max(near, 0.0), max(far, 0.0)))
    }

    /// For each predicted instant, the length of the zone that is farther from the event.
    #[inline(always)]
    pub(crate) fn precision_credit(&self, from: f64, to: f64) -> f64 {
        let [before, after] = self.outside(from, to);
        self.overlap_credit(from, to) + self.outside_credit(before) + self.outside_credit(after)
    }

    /// As [`Self::precision_credit`], and quicker, for the whole sample that starts at `from`.
    #[inline(always)]
    pub(super) fn sample_credit(&self, from: f64) -> f64 {
        let distance = max(self.start - 1.0 - from, from - self.end);
        // A ramp of width 1. Its top is a multiple of a half, and that half gives an eighth.
        let ramp = |top: f64| max(max(top - 0.5, top / 4.0), 0.0);
        let outside =
            ramp(self.start - self.low - distance) + ramp(self.high - self.end - distance);
        select_unpredictable(distance < 0.0, self.len(), outside)
    }

    /// The same for half a sample, which is on a border and so outside the event.
    #[inline(always)]
    pub(super) fn half_credit(&self, from: f64) -> f64 {
        let distance = max(self.start - 0.5 - from, from - self.end);
        self.outside_credit((distance, distance + 0.5))
    }

    #[inline(always)]
    fn outside_credit(&self, (near, far): (f64, f64)) -> f64 {
        ramp(self.start - self.low - near, far - near)
            + ramp(self.high - self.end - near, far - near)
    }

    /// The precision credit of an instant at this distance from the event.
    #[inline(always)]
    pub(super) fn credit_at(&self, distance: f64) -> f64 {
        let farther = |room: f64| max(room - distance, 0.0);
        farther(self.start - self.low) + farther(self.high - self.end)
    }

    pub(super) fn precision_distance(&self, from: f64, to: f64) -> f64 {
        self.outside(from, to).iter().map(|(near, far)| (far * far - near * near) / 2.0).sum()
    }

    /// The event's instants between predictions that end at `left` and start at `right`, as those
    /// nearer to the left and those nearer to the right. A missing prediction is infinitely far.
    #[inline(always)]
    fn gap(&self, left: f64, right: f64) -> [Option<(f64, f64)>; 2] {
        let (from, to, middle) =
            (max(left, self.start), min(right, self.end), (left + right) / 2.0);
        [(from, min(to, middle)), (max(from, middle), to)]
            .map(|part| Some(part).filter(|(from, to)| from < to))
    }

    /// For each instant of the gap, the length of the zone that is farther than a prediction.
    #[inline(always)]
    pub(super) fn recall_credit(&self, left: f64, right: f64) -> f64 {
        let [near_left, near_right] = self.gap(left, right);
        near_left.map_or(0.0, |part| self.credit_after(left, part))
            + near_right.map_or(0.0, |part| self.credit_before(right, part))
    }

    /// The credit of the event's instants within `cell`, if `(from, to)` is their prediction.
    pub(crate) fn recall_credit_from(&self, (from, to): (f64, f64), cell: (f64, f64)) -> f64 {
        let (first, last) = (max(cell.0, self.start), min(cell.1, self.end));
        let part = |u: f64, v: f64| Some((u, v)).filter(|_| u < v);
        part(first, min(last, from)).map_or(0.0, |part| self.credit_before(from, part))
            + self.overlap_credit(max(from, first), min(to, last))
            + part(max(first, to), last).map_or(0.0, |part| self.credit_after(to, part))
    }

    /// Of instants after a prediction that ends at `left`.
    #[inline(always)]
    fn credit_after(&self, left: f64, (u, v): (f64, f64)) -> f64 {
        (left - self.low) * (v - u) + ramp(self.high + left - 2.0 * u, 2.0 * (v - u)) / 2.0
    }

    /// Of instants before a prediction that starts at `right`.
    #[inline(always)]
    fn credit_before(&self, right: f64, (u, v): (f64, f64)) -> f64 {
        (self.high - right) * (v - u) + ramp(2.0 * v - right - self.low, 2.0 * (v - u)) / 2.0
    }

    pub(super) fn recall_distance(&self, left: f64, right: f64) -> f64 {
        let distance = |(part, nearest): (Option<(f64, f64)>, f64)| {
            part.map_or(0.0, |(u, v)| (v - u) * (u.midpoint(v) - nearest).abs())
        };
        self.gap(left, right).into_iter().zip([left, right]).map(distance).sum()
    }
}

/// What a zone has earned.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Credit {
    pub(super) predicted: f64,
    pub(super) precision: f64,
    pub(super) recall: f64,
}

impl Credit {
    /// Adds the prediction `[from, to)`, and the gap since the one before it ended at `left`.
    #[inline(always)]
    pub(super) fn add(&mut self, zone: &Zone, left: f64, from: f64, to: f64) {
        self.predicted += to - from;
        self.precision += zone.precision_credit(from, to);
        self.recall += zone.overlap_credit(from, to) + zone.recall_credit(left, from);
    }

    /// NaN without predictions.
    #[inline(always)]
    pub(super) fn precision(&self, zone: &Zone) -> f64 {
        self.precision / (self.predicted * zone.len())
    }

    #[inline(always)]
    pub(super) fn recall(&self, zone: &Zone) -> f64 {
        self.recall / ((zone.end - zone.start) * zone.len())
    }
}
