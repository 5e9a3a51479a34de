//! One event, the stretch of time that is nearest to it, and the integrals over both.
//!
//! Time is continuous here: sample `t` is `[t, t + 1)`. Credit is kept multiplied by the zone's
//! length, which makes it a sum of exact binary fractions.

use crate::data::labels::Labels;

#[derive(Debug, Clone, Copy)]
pub(super) struct Zone {
    pub(super) low: f64,
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) high: f64,
}

#[inline(always)]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The square of the positive part.
#[inline(always)]
fn square(x: f64) -> f64 {
    max(x, 0.0) * max(x, 0.0)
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
        (0..events.len()).map(zone).collect()
    }

    #[inline(always)]
    pub(super) fn len(&self) -> f64 {
        self.high - self.low
    }

    /// The part of `[from, to)` in this zone, if any.
    #[inline(always)]
    pub(super) fn clip(&self, from: f64, to: f64) -> Option<(f64, f64)> {
        Some((max(from, self.low), min(to, self.high))).filter(|(from, to)| from < to)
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
    pub(super) fn precision_credit(&self, from: f64, to: f64) -> f64 {
        let [before, after] = self.outside(from, to);
        self.overlap_credit(from, to) + self.outside_credit(before) + self.outside_credit(after)
    }

    /// As [`Self::precision_credit`] within one sample, which cannot be on both sides of the event.
    #[inline(always)]
    pub(super) fn sample_credit(&self, from: f64, to: f64) -> f64 {
        let [before, after] = self.outside(from, to);
        self.overlap_credit(from, to)
            + self.outside_credit((before.0 + after.0, before.1 + after.1))
    }

    #[inline(always)]
    fn outside_credit(&self, (near, far): (f64, f64)) -> f64 {
        let beyond = |d: f64| square(self.start - self.low - d) + square(self.high - self.end - d);
        (beyond(near) - beyond(far)) / 2.0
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
        let after = |(u, v): (f64, f64)| {
            let mirror = self.high + left;
            (left - self.low) * (v - u)
                + (square(mirror - 2.0 * u) - square(mirror - 2.0 * v)) / 4.0
        };
        let before = |(u, v): (f64, f64)| {
            let mirror = right + self.low;
            (self.high - right) * (v - u)
                + (square(2.0 * v - mirror) - square(2.0 * u - mirror)) / 4.0
        };
        near_left.map_or(0.0, after) + near_right.map_or(0.0, before)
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
