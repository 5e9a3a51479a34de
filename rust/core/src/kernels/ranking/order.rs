//! Samples from the highest score down.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Tally;
use super::sort::sort_descending;
use crate::cancel::Paced;
use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::memory::{Gather, zeros};
use crate::simd::{BLOCK, vectorised};

/// Scored samples in the order in which a falling threshold flags them.
#[derive(Debug, Clone)]
pub(crate) struct Order {
    pub(crate) samples: Vec<u32>,
    /// Their scores. Its counts are where each group of tied samples ends.
    pub(crate) tally: Tally,
}

impl Order {
    pub(crate) fn of(scores: Scores) -> Self {
        let mut values = zeros(scores.len());
        scores.read(0, &mut values);
        Self::new(values, (0..scores.len() as u32).gather())
    }

    /// Of the samples that `chosen` flags.
    pub(crate) fn among(scores: Scores, chosen: &Labels) -> Self {
        let samples = vectorised!(positions(chosen));
        Self::new(
            samples.iter().paced().map(|&sample| scores.get(sample as usize)).gather(),
            samples,
        )
    }

    fn new(mut values: Vec<f64>, mut samples: Vec<u32>) -> Self {
        debug_assert!(samples.is_sorted(), "tied samples are to stay in time order");
        if Scores::from(&values).count_unscored() > 0 {
            let mut kept = 0;
            for next in 0..values.len() {
                (values[kept], samples[kept]) = (values[next], samples[next]);
                kept += usize::from(!values[next].is_nan());
            }
            values.truncate(kept);
            samples.truncate(kept);
        }
        sort_descending(&mut values, &mut samples);
        Self { samples, tally: Tally::of_sorted(values) }
    }

    /// The samples that share each score.
    pub(crate) fn ties(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        let ends = self.tally.at_least().iter().map(|&end| end as usize);
        ends.map(move |end| &self.samples[std::mem::replace(&mut start, end)..end])
    }
}

/// Compiled for each instruction set, for the sake of its bit counts.
#[simd]
fn positions<S: Simd>(_: S, chosen: &Labels) -> Vec<u32> {
    const UNROLL: usize = 8;
    let (mut samples, mut len): (Vec<u32>, _) = (zeros(chosen.count() + UNROLL), 0);
    for (block, mut word) in chosen.words().iter().copied().enumerate() {
        // To write a few too many is quicker than a loop whose length cannot be predicted.
        while word != 0 {
            let n_left = word.count_ones() as usize;
            for sample in &mut samples[len..len + UNROLL] {
                *sample = (block * BLOCK) as u32 + word.trailing_zeros();
                word &= word.wrapping_sub(1);
            }
            len += n_left.min(UNROLL);
        }
    }
    samples.truncate(len);
    samples
}
