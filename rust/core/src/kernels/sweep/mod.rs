//! Lowering the threshold one sample at a time, for metrics that depend on the time order.
//!
//! Scoring the prediction anew at every threshold would take quadratic time. But a falling
//! threshold only ever adds alarms. So the samples are sorted once and flagged from the highest
//! score down, and the protocol updates its totals for the one run or event that each new alarm
//! touches.

mod bins;
mod bounded;
mod contest;
mod exact_sum;
mod ordered_set;
mod runs;
mod steps;
mod turns;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::cancel::progress_at;
use crate::kernels::ranking::Order;
use crate::kernels::series::Series;
use crate::simd::vectorised;
pub(crate) use bins::{Bin, Bins};
pub(crate) use bounded::Bounded;
pub(crate) use contest::{Contest, OnGrid};
pub(crate) use exact_sum::ExactSum;
pub(crate) use ordered_set::OrderedSet;
pub(crate) use runs::{GrowingRuns, Run};
pub(crate) use steps::{Step, Steps};
pub(crate) use turns::Turns;

/// A protocol's running score of a prediction that only grows.
pub(crate) trait Incremental {
    /// Adds an alarm at `sample`, which has none yet.
    fn flag(&mut self, sample: usize);

    /// Precision and recall of the samples flagged so far.
    fn rates(&self) -> (f64, f64);
}

impl Series<'_> {
    /// Visits the rates of `state` at each of `thresholds`, which descend strictly.
    pub(crate) fn sweep_incrementally(
        &self,
        thresholds: &[f64],
        state: impl Incremental,
        visit: impl FnMut(f64, f64),
    ) {
        debug_assert!(thresholds.is_sorted_by(|a, b| a > b));
        vectorised!(sweep(self.order(), thresholds, state, visit));
    }
}

/// This uses no vectors. It is compiled for each instruction set because the newer ones count and
/// find the bits of a word in one instruction, which the protocols do for every sample.
#[simd]
fn sweep<S: Simd>(
    _: S,
    order: &Order,
    thresholds: &[f64],
    mut state: impl Incremental,
    mut visit: impl FnMut(f64, f64),
) {
    let mut done = 0;
    for flagged in order.tally.at_thresholds(thresholds) {
        for (step, &sample) in (done..).zip(&order.samples[done..flagged as usize]) {
            progress_at(step);
            state.flag(sample as usize);
        }
        done = flagged as usize;
        let (precision, recall) = state.rates();
        visit(precision, recall);
    }
}
