//! A sweep in search of the best threshold, which sorts only the scores that can win.
//!
//! It goes through the [`Bins`](super::Bins) from the top. If the best rates that a bin could hold
//! cannot beat what was found above it, its samples are neither sorted nor visited.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Bin, Incremental};
use crate::cancel::progress_at;
use crate::data::labels::Labels;
use crate::kernels::series::Series;
use crate::simd::vectorised;

/// Bounds cost more than they save on fewer samples than this, or with events this close together.
const LEAST_SAMPLES: usize = 2048;
const LEAST_SAMPLES_PER_EVENT: usize = 256;

/// A running score that can also tell how good a bin's thresholds could be.
pub(crate) trait Bounded: Incremental {
    /// A precision and a recall that no threshold in the bin exceeds.
    fn ceiling(&self, bin: &Bin) -> (f64, f64);

    /// Goes from having flagged `flagged` to having flagged `wanted`, which holds those and more.
    #[inline(always)]
    fn catch_up(&mut self, flagged: &Labels, wanted: &Labels) {
        for (step, sample) in wanted.except(flagged).anomalous().enumerate() {
            progress_at(step);
            self.flag(sample);
        }
    }
}

/// Keeps the best of the thresholds that it is offered, which descend.
pub(crate) trait Contest {
    fn offer(&mut self, threshold: f64, precision: f64, recall: f64);

    /// False only if rates up to these could not change the outcome.
    fn is_open_to(&self, precision: f64, recall: f64) -> bool;
}

impl Series<'_> {
    pub(crate) fn is_worth_bounding(&self) -> bool {
        self.truth.len()
            >= LEAST_SAMPLES.max(LEAST_SAMPLES_PER_EVENT.saturating_mul(self.truth.runs().len()))
    }

    /// Offers every distinct score that could win, with the rates of `state` there.
    pub(crate) fn sweep_contenders(&self, state: impl Bounded, contest: &mut impl Contest) {
        if self.is_worth_bounding() {
            return vectorised!(sweep_bins(self, state, contest));
        }
        let (thresholds, mut level) = (self.order().tally.values(), 0);
        self.sweep_incrementally(
            thresholds,
            state,
            #[inline(always)]
            |precision, recall| {
                contest.offer(thresholds[level], precision, recall);
                level += 1;
            },
        );
    }
}

/// Compiled for each instruction set, for the sake of its bit counts.
#[simd]
fn sweep_bins<S: Simd>(_: S, series: &Series, mut state: impl Bounded, contest: &mut impl Contest) {
    let (mut skipped_since, mut step) = (None, 0);
    for bin in series.bins().iter() {
        let (precision, recall) = state.ceiling(&bin);
        if !contest.is_open_to(precision, recall) {
            skipped_since = skipped_since.or(Some(bin.sure));
            continue;
        }
        if let Some(flagged) = skipped_since.take() {
            state.catch_up(flagged, bin.sure);
        }
        let order = bin.order(series.scores);
        for (&threshold, samples) in order.tally.values().iter().zip(order.ties()) {
            for &sample in samples {
                progress_at(step);
                step += 1;
                state.flag(sample as usize);
            }
            let (precision, recall) = state.rates();
            contest.offer(threshold, precision, recall);
        }
    }
}
