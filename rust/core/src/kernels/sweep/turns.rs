//! Where the scores turn inside events, which bounds the number of pieces that alarms form there.
//!
//! Lower a threshold, and a piece appears at each top of the scores, while two join at each dip.
//! So the pieces number the flagged tops less the flagged dips.

use crate::data::labels::{Labels, word_masks};
use crate::data::scores::Scores;
use crate::memory::{Grow, with_room};
use crate::simd::BLOCK;

use super::Bin;

/// The tops and dips of one event within one block.
struct Block {
    index: usize,
    tops: u64,
    dips: u64,
}

pub(crate) struct Turns(Vec<Block>);

impl Turns {
    pub(crate) fn of(truth: &Labels, scores: Scores) -> Self {
        let mut blocks = with_room(truth.runs().len() + truth.count() / BLOCK);
        for event in truth.runs() {
            // Among equals the earlier is higher. NaN, and all outside the event, is lowest.
            let mut rises_to = true;
            for (index, inside) in word_masks(event.clone()) {
                let (mut tops, mut dips) = (0, 0);
                for bit in inside.trailing_zeros()..u64::BITS - inside.leading_zeros() {
                    let sample = index * BLOCK + bit as usize;
                    let own = scores.get(sample);
                    let next =
                        if sample + 1 < event.end { scores.get(sample + 1) } else { f64::NAN };
                    let rises_from = (next > own) | own.is_nan();
                    tops |= u64::from(rises_to & !rises_from) << bit;
                    dips |= u64::from(!rises_to & rises_from) << bit;
                    rises_to = rises_from;
                }
                blocks.put(Block { index, tops, dips });
            }
        }
        Self(blocks)
    }

    /// The most pieces of events that a threshold in `bin` flags.
    #[inline(always)]
    pub(crate) fn most_pieces(&self, bin: &Bin) -> usize {
        let (mut tops, mut dips) = (0, 0);
        for block in &self.0 {
            tops += (block.tops & bin.possible.words()[block.index]).count_ones() as usize;
            dips += (block.dips & bin.sure.words()[block.index]).count_ones() as usize;
        }
        tops - dips
    }
}
