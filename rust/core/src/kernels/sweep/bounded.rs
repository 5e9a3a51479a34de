//! A sweep in search of the best threshold, which sorts only the scores that can win.
//!
//! It goes through the [`Bins`](super::Bins) from the top. If the best rates that a bin could hold
//! cannot beat what was found above it, its samples are neither sorted nor visited.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Bin, Bins, Contest, Incremental};
use crate::cancel::progress_at;
use crate::data::labels::Labels;
use crate::kernels::ranking::Order;
use crate::kernels::series::Series;
use crate::simd::vectorised;

/// Bounds cost more than they save on fewer samples than this, or with events this close together.
const LEAST_SAMPLES: usize = 1024;
const LEAST_SAMPLES_PER_EVENT: usize = 256;

/// A running score that can also tell how good a bin's thresholds could be.
pub(crate) trait Bounded: Incremental {
    /// A precision and a recall that no threshold in the bin exceeds.
    fn ceiling(&self, bin: &Bin) -> (f64, f64);

    /// Forgets what it has flagged, and takes on `flagged`, in time that grows with its runs.
    fn restart(&mut self, flagged: &Labels);
}

impl Series<'_> {
    pub(crate) fn is_worth_bounding(&self) -> bool {
        self.truth.len()
            >= LEAST_SAMPLES.max(LEAST_SAMPLES_PER_EVENT.saturating_mul(self.truth.runs().len()))
    }

    /// Offers every distinct score that could win, with the rates of `state` there.
    pub(crate) fn sweep_contenders(&self, mut state: impl Bounded, contest: &mut impl Contest) {
        if !self.is_worth_bounding() {
            return vectorised!(sweep_order(self.order(), &mut state, contest));
        }
        // Flagging everything is quick to score, and is what a weak detector has to beat.
        if let Some(last) = self.bins().iter().next_back().filter(|last| last.only_score.is_none())
        {
            state.restart(last.possible);
            let (precision, recall) = state.rates();
            contest.foresee(precision, recall);
        }
        self.sweep_bins(self.bins(), None, &mut state, contest);
    }

    /// `flagged` is what `state` has flagged, if that is known. Returns whether it ends up having
    /// flagged all of `bins`.
    fn sweep_bins<'a>(
        &self,
        bins: &'a Bins,
        mut flagged: Option<&'a Labels>,
        state: &mut impl Bounded,
        contest: &mut impl Contest,
    ) -> bool {
        let mut has_flagged_all = false;
        for bin in bins.iter() {
            let (precision, recall) = vectorised!(ceiling(state, &bin));
            if !contest.is_open_to(precision, recall) {
                has_flagged_all = false;
            } else if let Some(parts) = bin.parts(self.scores) {
                has_flagged_all = self.sweep_bins(&parts, flagged, state, contest);
                flagged = has_flagged_all.then_some(bin.possible);
            } else {
                vectorised!(catch_up(state, flagged, bin.sure));
                match bin.only_score {
                    Some(threshold) => offer(threshold, state, contest),
                    None => vectorised!(sweep_order(bin.order(self.scores), state, contest)),
                }
                (flagged, has_flagged_all) = (Some(bin.possible), true);
            }
        }
        has_flagged_all
    }
}

// These use no vectors. They are compiled for each instruction set for the sake of its bit counts.

#[simd]
fn ceiling<S: Simd>(_: S, state: &impl Bounded, bin: &Bin) -> (f64, f64) {
    state.ceiling(bin)
}

#[simd]
fn sweep_order<S: Simd>(_: S, order: &Order, state: &mut impl Bounded, contest: &mut impl Contest) {
    let mut step = 0;
    for (&threshold, samples) in order.tally.values().iter().zip(order.ties()) {
        for &sample in samples {
            progress_at(step);
            step += 1;
            state.flag(sample as usize);
        }
        offer(threshold, state, contest);
    }
}

/// Goes from having flagged `flagged`, if that is known, to `wanted`, which holds those and more.
#[simd]
fn catch_up<S: Simd>(_: S, state: &mut impl Bounded, flagged: Option<&Labels>, wanted: &Labels) {
    match flagged {
        Some(flagged) if flagged.count() == wanted.count() => {}
        Some(flagged) if wanted.count() - flagged.count() < wanted.n_runs() => {
            for (step, sample) in wanted.except(flagged).anomalous().enumerate() {
                progress_at(step);
                state.flag(sample);
            }
        }
        _ => state.restart(wanted),
    }
}

#[inline(always)]
fn offer(threshold: f64, state: &impl Bounded, contest: &mut impl Contest) {
    if contest.admits(threshold) {
        let (precision, recall) = state.rates();
        contest.offer(threshold, precision, recall);
    }
}
