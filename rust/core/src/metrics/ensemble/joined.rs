//! Combining scores that lie on different time axes.

use super::scores::higher;
use super::{Normalize, Reduce, combine_scores};
use crate::cancel::progress;
use crate::data::scores::Scores;
use crate::data::sorting::merge_sort_by_key;
use crate::data::statistics::median;
use crate::data::time::{OuterJoin, TimeAxis};
use crate::error::{Result, check_lengths};
use crate::memory::{Gather, Grow, filled, with_room, within_memory};

/// A table of inputs by ticks is quickest, and is made unless it has more cells per score.
const MOST_CELLS_PER_SCORE: usize = 8;

impl OuterJoin {
    /// As [`combine_scores`] of each input's [`Self::spread`], in memory that grows with the number
    /// of scores, however few ticks the inputs share.
    ///
    /// # Errors
    /// An input whose length is not that of its axis, or not one axis for each input.
    pub fn combine_scores(
        &self,
        axes: &[TimeAxis],
        inputs: &[Scores],
        how: Reduce,
        normalize: Option<Normalize>,
    ) -> Result<Vec<f64>> {
        check_lengths(axes.len(), inputs.len())?;
        let pairs = || axes.iter().zip(inputs);
        pairs().try_for_each(|(axis, input)| check_lengths(axis.len(), input.len()))?;
        let n_scores: usize = axes.iter().map(TimeAxis::len).sum();
        within_memory(|| {
            if inputs.len().saturating_mul(self.ticks().len()) <= MOST_CELLS_PER_SCORE * n_scores {
                let spread = pairs().map(|(axis, &input)| self.spread(axis, input)).try_gather()?;
                return combine_scores(&spread.iter().map(Scores::from).gather(), how, normalize);
            }
            let mut known = with_room(n_scores);
            for (axis, input) in pairs() {
                let (places, mut scores) =
                    self.places(axis).map(|(row, place)| (place, input.get(row))).gather_pairs();
                if let Some(normalize) = normalize {
                    scores = normalize.apply(&scores)?;
                }
                known.put_all(places.into_iter().zip(scores).filter(|(_, score)| !score.is_nan()));
            }
            Ok(reduce_by_place(known, self.ticks().len(), how))
        })
    }
}

/// One value for each of `len` places, from the scores that are `known` there.
fn reduce_by_place(mut known: Vec<(usize, f64)>, len: usize, how: Reduce) -> Vec<f64> {
    // A stable sort keeps the order of the inputs, and so the rounding of each sum.
    merge_sort_by_key(&mut known, |&(place, _)| place);
    let (mut combined, mut scratch) = (filled(len, f64::NAN), Vec::new());
    for own in known.chunk_by(|a, b| a.0 == b.0) {
        progress(own.len());
        let scores = own.iter().map(|&(_, score)| score);
        combined[own[0].0] = match how {
            Reduce::Mean => scores.fold(0.0, |sum, score| sum + score) / own.len() as f64,
            Reduce::Max => scores.fold(f64::NEG_INFINITY, higher),
            Reduce::Median => {
                scratch.clear();
                scratch.put_all(scores);
                median(&mut scratch)
            }
        };
    }
    combined
}
