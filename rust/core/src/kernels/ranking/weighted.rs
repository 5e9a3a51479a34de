//! The ranking of samples that each have a weight.
//!
//! It works as the plain ranking does, and adds up weights where that one counts. The distinct
//! anomalous scores are the cuts. Each normal sample finds its slot among them and adds its weight
//! there, and running sums over the slots then give the weight above each cut.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cuts::{BATCH, Cuts};
use super::sort::sort_descending;
use crate::data::labels::Labels;
use crate::data::scores::{Kept, Scores};
use crate::error::{Error, Result, check_lengths};
use crate::memory::{Gather, with_room, zeros};
use crate::simd::{BLOCK, pack, vectorised};

/// How the weight of the scored samples lies around each distinct anomalous score.
#[derive(Debug)]
pub(crate) struct WeightedRanks {
    /// For each cut, from the highest down, the anomalous weight at exactly that score.
    pub(crate) hits: Vec<f64>,
    /// For each cut, the normal weight above it and the normal weight at or above it.
    pub(crate) alarms: Vec<[f64; 2]>,
    /// The weight of all scored anomalous samples.
    pub(crate) anomalous: f64,
    /// The weight of all scored normal samples.
    pub(crate) normal: f64,
}

impl WeightedRanks {
    /// `None` unless the scored samples of both classes have some weight.
    pub(crate) fn new(truth: &Labels, scores: Scores, weights: Scores) -> Result<Option<Self>> {
        check_lengths(scores.len(), weights.len())?;
        if let Some(weight) = vectorised!(first_invalid(weights)) {
            return Err(Error::out_of_range("sample_weight", "finite and at least 0", weight));
        }
        let (cuts, hits) = weigh_anomalous(truth, scores, weights);
        if cuts.is_empty() {
            return Ok(None);
        }
        let slots = vectorised!(weigh_normal(scores, weights, truth.words(), &cuts));
        let (pairs, below_all) = slots.as_chunks();
        let mut sum = 0.0;
        let running = |&[between, tied]: &[f64; 2]| {
            let above = sum + between;
            sum = above + tied;
            [above, sum]
        };
        let alarms = pairs.iter().map(running).gather();
        let (anomalous, normal) = (hits.iter().sum::<f64>(), sum + below_all[0]);
        if (anomalous + normal).is_infinite() {
            let expected = "small enough to have a finite sum";
            return Err(Error::out_of_range("sample_weight", expected, "one that overflows"));
        }
        Ok((normal > 0.0).then_some(Self { hits, alarms, anomalous, normal }))
    }
}

/// The first weight that is negative, infinite or NaN.
#[simd]
fn first_invalid<S: Simd>(simd: S, weights: Scores) -> Option<f64> {
    let mut spare = [0.0; BLOCK];
    for index in 0..weights.len().div_ceil(BLOCK) {
        let block = weights.block(index, 0, &mut spare);
        let valid = pack(simd, block, |weight| (0.0..f64::INFINITY).contains(&weight));
        // The NaN that pads the last block is no weight.
        let row = index * BLOCK + valid.trailing_ones() as usize;
        if valid != u64::MAX && row < weights.len() {
            return Some(weights.get(row));
        }
    }
    None
}

/// The distinct scores of the anomalous samples that have weight, descending, and the weight at
/// each.
fn weigh_anomalous(truth: &Labels, scores: Scores, weights: Scores) -> (Vec<f64>, Vec<f64>) {
    let mut cuts = with_room(truth.count());
    let mut rows = with_room(truth.count());
    for row in truth.anomalous() {
        if !scores.get(row).is_nan() && weights.get(row) > 0.0 {
            cuts.push(scores.get(row));
            rows.push(row as u32);
        }
    }
    sort_descending(&mut cuts, &mut rows);
    let mut hits: Vec<f64> = with_room(cuts.len());
    let mut unread = &rows[..];
    for tied in cuts.chunk_by(|a, b| a == b) {
        let own;
        (own, unread) = unread.split_at(tied.len());
        hits.push(own.iter().map(|&row| weights.get(row as usize)).sum());
    }
    cuts.dedup();
    (cuts, hits)
}

/// For each slot of `cuts`, the weight of the scored samples in it whose bit is clear in `hidden`.
#[simd]
fn weigh_normal<S: Simd>(
    simd: S,
    scores: Scores,
    weights: Scores,
    hidden: &[u64],
    cuts: &[f64],
) -> Vec<f64> {
    let (mut table, mut slots) = (Cuts::new(cuts), zeros(2 * cuts.len() + 1));
    let (lowest, zero) = (S::f64s::splat(simd, cuts[cuts.len() - 1]), S::f64s::splat(simd, 0.0));
    let (mut at_lowest, mut below_lowest) = (zero, zero);
    let (mut batch, mut batch_weights, mut len) = ([0.0; BATCH], [0.0; BATCH], 0);
    let (mut spare, mut spare_weights) = ([0.0; BLOCK], [0.0; BLOCK]);
    for (index, &word) in hidden.iter().enumerate() {
        // Only samples above the lowest cut need a search. Hidden ones read as NaN, which fails
        // all three comparisons.
        let block = scores.block(index, word, &mut spare).chunks_exact(S::f64s::LEN);
        let block_weights = weights.block(index, 0, &mut spare_weights).chunks_exact(S::f64s::LEN);
        let mut kept = Kept::new(&mut batch[len..]);
        let mut kept_weights = Kept::new(&mut batch_weights[len..]);
        for (values, weights) in block.zip(block_weights) {
            let values = S::f64s::from_slice(simd, values);
            let weights = S::f64s::from_slice(simd, weights);
            at_lowest += values.simd_eq(lowest).select(weights, zero);
            below_lowest += values.simd_lt(lowest).select(weights, zero);
            kept.push::<S>(values, values.simd_gt(lowest));
            kept_weights.push::<S>(weights, values.simd_gt(lowest));
        }
        len += kept.len;
        if len + BLOCK > BATCH || index + 1 == hidden.len() {
            for (&slot, &weight) in table.place(simd, &batch, len).iter().zip(&batch_weights) {
                slots[slot as usize] += weight;
            }
            len = 0;
        }
    }
    debug_assert_eq!(slots[2 * cuts.len() - 1..], [0.0; 2], "no search ends in the last two slots");
    slots[2 * cuts.len() - 1] = at_lowest.reduce_sum();
    slots[2 * cuts.len()] = below_lowest.reduce_sum();
    slots
}
