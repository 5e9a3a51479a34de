//! For each score, the first of some descending thresholds that flags it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cuts::{BATCH, Cuts};
use crate::memory::with_room;
use crate::simd::vectorised;

/// The number of `thresholds` above each of `scores`, which hold no NaN. There must be a threshold.
pub(crate) fn levels(thresholds: &[f64], scores: &[f64]) -> Vec<u32> {
    vectorised!(find(thresholds, scores))
}

#[simd]
fn find<S: Simd>(simd: S, thresholds: &[f64], scores: &[f64]) -> Vec<u32> {
    let mut table = Cuts::new(thresholds);
    let (mut levels, mut batch) = (with_room(scores.len()), [0.0; BATCH]);
    for scores in scores.chunks(BATCH) {
        batch[..scores.len()].copy_from_slice(scores);
        levels.extend(table.place(simd, &batch, scores.len()).iter().map(|slot| slot / 2));
    }
    levels
}
