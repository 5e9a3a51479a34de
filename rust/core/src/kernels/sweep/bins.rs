//! The scores cut into a few bins, from the highest down, without any sorting.
//!
//! A threshold inside a bin flags all that its upper edge flags, and no more than its lower edge
//! does. Both are bit masks, from which a protocol can bound its score over the whole bin.

use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::kernels::ranking::{Order, Tally};
use crate::memory::{Gather, zeros};
use crate::simd::{BLOCK, pack, vectorised};

/// About how many of a thousand samples each edge flags. Bins are finer at both ends, where a few
/// samples change the number of runs by a large factor.
const EDGES: [usize; 17] =
    [4, 10, 22, 45, 80, 120, 170, 250, 370, 540, 720, 850, 930, 970, 987, 994, 997];
/// The edges are quantiles of at most this many samples.
const SAMPLE: usize = 4096;

#[derive(Debug, Clone)]
pub(crate) struct Bins {
    /// What each edge flags, from nothing to every scored sample.
    edges: Vec<Labels>,
    orders: Vec<OnceCell<Order>>,
    stray_runs: Vec<OnceCell<usize>>,
}

/// The thresholds between two edges.
pub(crate) struct Bin<'a> {
    /// The samples that all of them flag.
    pub(crate) sure: &'a Labels,
    /// The samples that any of them flags.
    pub(crate) possible: &'a Labels,
    order: &'a OnceCell<Order>,
    stray_runs: &'a OnceCell<usize>,
}

impl Bins {
    pub(crate) fn of(scores: Scores) -> Self {
        // Jumps of the golden ratio do not fall into step with a period of the scores.
        let place = |count: usize| (count as u64).wrapping_mul(0x9E37_79B9) & 0xFFFF_FFFF;
        let rows =
            (0..SAMPLE.min(scores.len() / 16)).map(|x| (place(x) * scores.len() as u64) >> 32);
        let sample =
            Tally::of(rows.map(|row| scores.get(row as usize)).filter(|x| !x.is_nan()).gather());
        let ranks =
            EDGES.iter().map(|share| share * sample.total() / 1000).filter(|&x| x < sample.total());
        let mut thresholds: Vec<f64> = ranks.map(|rank| sample.nth_highest(rank)).gather();
        thresholds.push(f64::NEG_INFINITY);
        thresholds.dedup();

        let masks = vectorised!(flag_each(scores, &thresholds));
        let flagged = masks.into_iter().map(|words| Labels::from_words(words, scores.len()));
        Self {
            edges: [Labels::none(scores.len())].into_iter().chain(flagged).gather(),
            orders: vec![OnceCell::new(); thresholds.len()],
            stray_runs: vec![OnceCell::new(); thresholds.len()],
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Bin<'_>> {
        (0..self.orders.len()).map(|place| Bin {
            sure: &self.edges[place],
            possible: &self.edges[place + 1],
            order: &self.orders[place],
            stray_runs: &self.stray_runs[place],
        })
    }
}

impl Bin<'_> {
    /// Its own samples, sorted when first asked for.
    pub(crate) fn order(&self, scores: Scores) -> &Order {
        self.order.get_or_init(|| Order::among(scores, &self.possible.except(self.sure)))
    }

    /// The fewest runs of alarms that miss every event, at any of its thresholds.
    ///
    /// A possible run that has a sure sample and no anomalous one holds at least one such run.
    pub(crate) fn least_stray_runs(&self, truth: &Labels) -> usize {
        let count =
            || vectorised!(count_stray(self.sure.words(), self.possible.words(), truth.words()));
        *self.stray_runs.get_or_init(count)
    }
}

/// The prediction at each threshold, in one pass over the scores.
#[simd]
fn flag_each<S: Simd>(simd: S, scores: Scores, thresholds: &[f64]) -> Vec<Vec<u64>> {
    let n_blocks = scores.len().div_ceil(BLOCK);
    let mut masks: Vec<Vec<u64>> = thresholds.iter().map(|_| zeros(n_blocks)).gather();
    let mut spare = [0.0; BLOCK];
    for index in 0..n_blocks {
        let block = *scores.block(index, 0, &mut spare);
        for (mask, &threshold) in masks.iter_mut().zip(thresholds) {
            mask[index] = pack(simd, &block, |x| x >= threshold);
        }
    }
    masks
}

/// Read a mask as one long number. To add some bits of a run of ones to it sends a carry to the
/// zero just past that run, however many bits they are. So one sum marks the runs that hold any.
#[simd]
fn count_stray<S: Simd>(_: S, sure: &[u64], possible: &[u64], truth: &[u64]) -> usize {
    let (mut count, mut carries) = (0, [false; 2]);
    for ((&sure, &possible), &truth) in sure.iter().zip(possible).zip(truth) {
        let mark = |seeds: u64, carry: &mut bool| {
            let sum = u128::from(possible) + u128::from(seeds) + u128::from(*carry);
            *carry = sum >> 64 != 0;
            sum as u64 & !possible
        };
        let (has_sure, is_hit) =
            (mark(sure, &mut carries[0]), mark(possible & truth, &mut carries[1]));
        count += (has_sure & !is_hit).count_ones() as usize;
    }
    count + usize::from(carries[0] && !carries[1])
}
