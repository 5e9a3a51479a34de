//! Samples from the highest score down.

use super::Tally;
use super::sort::sort_descending;
use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::memory::{Gather, with_room, zeros};
use crate::simd::BLOCK;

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
        let mut samples = with_room(chosen.count());
        for (block, mut word) in chosen.words().iter().copied().enumerate() {
            samples.extend((0..word.count_ones()).map(|_| {
                let bit = word.trailing_zeros();
                word &= word - 1;
                (block * BLOCK) as u32 + bit
            }));
        }
        Self::new(samples.iter().map(|&sample| scores.get(sample as usize)).gather(), samples)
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
