//! The highest score of each block, by which later passes skip the blocks that cannot matter.

use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::labels::Labels;
use crate::data::scores::{Scores, block_max};
use crate::memory::{Gather, zeros};
use crate::simd::{BLOCK, pack_floats, vectorised};

/// Scores with the maximum of each block, which is NaN where nothing is scored.
#[derive(Debug)]
pub(crate) struct Peaks<'a> {
    scores: Scores<'a>,
    peaks: &'a [f64],
}

impl<'a> Peaks<'a> {
    /// Finds the maxima, unless `cache` has them.
    pub(crate) fn new(scores: Scores<'a>, cache: &'a OnceCell<Vec<f64>>) -> Self {
        Self { scores, peaks: cache.get_or_init(|| vectorised!(find_peaks(scores))) }
    }

    /// The prediction `score >= threshold`.
    pub(crate) fn flagged(&self, threshold: f64) -> Labels {
        Labels::from_words(vectorised!(flag(self, threshold)), self.scores.len())
    }

    /// A mask of samples that cannot be false alarms at `threshold`: the anomalous ones, and whole
    /// blocks whose highest score is below it.
    pub(crate) fn anomalous_or_below(&self, truth: &Labels, threshold: f64) -> Vec<u64> {
        let blocks = truth.words().iter().zip(self.peaks);
        blocks.map(|(&word, &peak)| if peak >= threshold { word } else { u64::MAX }).gather()
    }

    /// The highest score below `limit` that a normal sample has, or NaN.
    pub(crate) fn highest_normal_below(&self, truth: &Labels, limit: f64) -> f64 {
        vectorised!(highest_below(self, truth.words(), limit))
    }
}

#[simd]
fn find_peaks<S: Simd>(simd: S, scores: Scores) -> Vec<f64> {
    let mut peaks = zeros(scores.len().div_ceil(BLOCK));
    let mut spare = [0.0; BLOCK];
    for (index, peak) in peaks.iter_mut().enumerate() {
        *peak = block_max(simd, scores.block(index, 0, &mut spare));
    }
    peaks
}

#[simd]
fn flag<S: Simd>(simd: S, peaks: &Peaks, threshold: f64) -> Vec<u64> {
    let mut words = zeros(peaks.peaks.len());
    let mut spare = [0.0; BLOCK];
    for (index, (word, &peak)) in words.iter_mut().zip(peaks.peaks).enumerate() {
        if peak >= threshold {
            let block = peaks.scores.block(index, 0, &mut spare);
            *word = pack_floats(
                simd,
                block,
                #[inline(always)]
                |x| x.simd_ge(threshold),
            );
        }
    }
    words
}

#[simd]
fn highest_below<S: Simd>(simd: S, peaks: &Peaks, truth: &[u64], limit: f64) -> f64 {
    let mut highest = f64::NAN;
    let (mut spare, mut below) = ([0.0; BLOCK], [0.0; BLOCK]);
    for (index, (&anomalous, &peak)) in truth.iter().zip(peaks.peaks).enumerate() {
        if peak <= highest || anomalous == u64::MAX {
            continue;
        }
        for (kept, &x) in below.iter_mut().zip(peaks.scores.block(index, anomalous, &mut spare)) {
            *kept = if x < limit { x } else { f64::NAN };
        }
        highest = highest.max(block_max(simd, &below));
    }
    highest
}
