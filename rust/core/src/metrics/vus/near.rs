//! The samples near events, and the steps by which falling thresholds flag them.

use std::ops::Range;

use super::{Buffer, Variant};
use crate::cancel::Paced;
use crate::data::labels::{Labels, RunIndex};
use crate::kernels::grid::{descending, linspace};
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::kernels::sweep::{Step, Steps};
use crate::memory::{Gather, Grow};

/// A sample within the widest buffer. Reaches are half-widths, and 0 inside an event.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Near {
    /// To the event whose buffer arrives first.
    pub(super) distance: u16,
    /// Where that buffer arrives.
    pub(super) reach: u16,
    /// Where a second buffer arrives, which makes the label 1.
    pub(super) second_reach: u16,
}

/// Everything that the areas of all widths depend on.
pub(super) struct Surface {
    pub(super) variant: Variant,
    pub(super) len: f64,
    pub(super) n_anomalous: f64,
    pub(super) n_scored: f64,
    /// From the highest score down, with unscored samples last.
    pub(super) near: Vec<Near>,
    pub(super) steps: Vec<Step>,
}

impl Surface {
    pub(super) fn new(series: &Series, Buffer { window, n_thresholds, variant }: Buffer) -> Self {
        let (truth, half) = (&*series.truth, window / 2);
        let chosen = truth.overwritten(truth.widened_runs(half, half));
        let grid = n_thresholds.map(|size| rank_grid(series.all(), size));
        let Steps { mut samples, steps, n_scored } = Steps::new(series, &chosen, grid.as_deref());
        if samples.len() < chosen.count() {
            let unscored = chosen.anomalous().filter(|&sample| series.scores.get(sample).is_nan());
            samples.put_all(unscored.map(|sample| sample as u32));
        }
        let events = RunIndex::new(truth);
        let near = |&sample: &u32| Near::new(sample as usize, truth, &events, variant);
        Self {
            variant,
            len: truth.len() as f64,
            n_anomalous: truth.count() as f64,
            n_scored: n_scored as f64,
            near: samples.iter().paced().map(near).gather(),
            steps,
        }
    }
}

impl Near {
    fn new(sample: usize, truth: &Labels, events: &RunIndex, variant: Variant) -> Self {
        const NEVER: usize = u16::MAX as usize;
        if truth.get(sample) {
            return Self::default();
        }
        let (earlier, later) = events.runs.split_at(events.started_before(sample));
        let lag = variant.lag();
        let after = |back| {
            earlier.iter().nth_back(back).map_or(NEVER, |event| sample + 1 - event.end + lag)
        };
        let before =
            |ahead| later.get(ahead).map_or(NEVER, |event: &Range<usize>| event.start - sample);
        let (distance, reach, second_reach) = if after(0) < before(0) {
            (after(0) - lag, after(0), after(1).min(before(0)))
        } else {
            (before(0), before(0), before(1).min(after(0)))
        };
        let second_reach =
            if variant == Variant::TimeEval { NEVER } else { second_reach.min(NEVER) };
        Self { distance: distance as u16, reach: reach as u16, second_reach: second_reach as u16 }
    }
}

/// The scores at `size` evenly spaced ranks, rounded as the benchmarks round them.
fn rank_grid(all: &Tally, size: usize) -> Vec<f64> {
    let Some(last) = all.total().checked_sub(1) else { return Vec::new() };
    descending(linspace(0.0, last as f64, size).map(|rank| all.nth_highest(rank as usize)))
}
