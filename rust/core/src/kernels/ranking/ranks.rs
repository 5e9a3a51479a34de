//! How many normal samples lie above, and at, each cut.
//!
//! The samples are never sorted. Each finds its slot among the cuts and adds one to that slot's
//! count. Running sums over the slots, from the top down, then give the number above each cut and
//! the number at or above it.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8};
use fearless_simd_macros::simd;

use super::buckets::{Buckets, accumulate, spaced};
use super::cuts::{BATCH, Cuts, increment};
use super::sort::{PARTS, Sorter};
use crate::cancel::progress;
use crate::data::scores::{Kept, Scores};
use crate::memory::zeros;
use crate::simd::{BLOCK, vectorised};

/// Up to this many cuts, comparing a sample with each is quicker than looking it up.
const FEW_CUTS: usize = 20;
/// Past this many cuts their table outgrows every cache. Samples are then roughly sorted first,
/// many at a time, so that they visit the table in order.
const CACHED_CUTS: usize = 600_000;

/// The scored normal samples of a series, counted against strictly descending cuts.
#[derive(Debug, Clone)]
pub(crate) struct Ranks {
    /// For each cut the count above it, then the count at or above it. Last comes the total.
    counts: Vec<u32>,
}

impl Ranks {
    /// Counts the samples whose bit is clear in `hidden`.
    pub(crate) fn new(scores: Scores, hidden: &[u64], cuts: &[f64]) -> Self {
        debug_assert_eq!(hidden.len(), scores.len().div_ceil(BLOCK));
        debug_assert!(cuts.is_sorted_by(|a, b| a > b));
        // Without cuts only the total is wanted. A stand-in cut gives it, and is removed below.
        let some_cuts = if cuts.is_empty() { &[f64::INFINITY] } else { cuts };
        let lowest = some_cuts[some_cuts.len() - 1];
        let mut sieve = Sieve { scores, hidden, lowest, next_block: 0, scored: 0, at_lowest: 0 };
        let mut counts = zeros(2 * some_cuts.len() + 1);
        if cuts.len() <= FEW_CUTS {
            vectorised!(compare_with_each(&mut sieve, some_cuts, &mut counts));
        } else {
            vectorised!(look_up(&mut sieve, cuts, &mut counts));
        }
        counts[2 * some_cuts.len() - 1] += sieve.at_lowest;
        counts[2 * some_cuts.len()] = sieve.scored;
        debug_assert!(counts.is_sorted(), "a lower cut flags no fewer samples");
        counts.drain(..2 * (some_cuts.len() - cuts.len()));
        Self { counts }
    }

    /// For each cut, the number of samples above it and the number at or above it.
    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        self.counts.as_chunks().0
    }

    /// For each cut, the number of samples at or above it.
    pub(crate) fn at_least(&self) -> impl Iterator<Item = u32> {
        self.pairs().iter().map(|&[_, at_least]| at_least)
    }

    pub(crate) fn total(&self) -> usize {
        self.counts[self.counts.len() - 1] as usize
    }
}

/// Counts the samples above each cut, and at or above it, by comparing every pair.
#[simd]
fn compare_with_each<S: Simd>(simd: S, sieve: &mut Sieve, cuts: &[f64], counts: &mut [u32]) {
    let mut batch = [0.0; BATCH];
    while !sieve.is_done() {
        let len = sieve.fill(simd, &mut batch);
        let padded = len.next_multiple_of(8);
        batch[len..padded].fill(f64::NAN);
        for (&cut, [above, at_least]) in cuts.iter().zip(counts.as_chunks_mut().0) {
            let mut sums = [i64x8::splat(simd, 0); 2];
            for group in batch[..padded].as_chunks().0 {
                let values = f64x8::load_array_ref(simd, group);
                sums[0] -= values.simd_gt(cut).to_vector();
                sums[1] -= values.simd_ge(cut).to_vector();
            }
            *above += sums[0].reduce_sum() as u32;
            *at_least += sums[1].reduce_sum() as u32;
        }
    }
}

/// Gives the counts of [`compare_with_each`] from the slot of each sample.
#[simd]
fn look_up<S: Simd>(simd: S, sieve: &mut Sieve, cuts: &[f64], slots: &mut [u32]) {
    let (mut table, mut sorter) = (Cuts::new(cuts), Sorter::default());
    let parts = (cuts.len() > CACHED_CUTS).then(|| Buckets::fit(&spaced(cuts), PARTS));
    let mut batches = zeros::<[f64; BATCH]>(parts.map_or(1, |_| cuts.len() / BATCH));
    while !sieve.is_done() {
        let len = sieve.fill(simd, batches.as_flattened_mut());
        progress(len);
        if let Some(parts) = parts {
            sorter.distribute(&mut batches.as_flattened_mut()[..len], &mut vec![(); len], parts);
        }
        for (batch, start) in batches.iter().zip((0..len).step_by(BATCH)) {
            increment(slots, table.place(simd, batch, BATCH.min(len - start)));
        }
    }
    accumulate(slots);
}

/// Reads the samples, and passes on only those above the lowest cut.
///
/// The others need no search, and are just counted. With a good detector, or with scores that are
/// mostly zero, that is nearly all of them.
struct Sieve<'a> {
    scores: Scores<'a>,
    hidden: &'a [u64],
    lowest: f64,
    next_block: usize,
    scored: u32,
    at_lowest: u32,
}

impl Sieve<'_> {
    fn is_done(&self) -> bool {
        self.next_block == self.hidden.len()
    }

    /// Reads blocks until `batch` is nearly full, and returns how many samples it holds.
    #[simd]
    #[inline(never)]
    fn fill<S: Simd>(&mut self, simd: S, batch: &mut [f64]) -> usize {
        let Self { scores, hidden, .. } = *self;
        let (lowest, mut len) = (S::f64s::splat(simd, self.lowest), 0);
        let mut spare = [0.0; BLOCK];
        while len + BLOCK <= batch.len() && self.next_block < hidden.len() {
            let index = self.next_block;
            self.next_block += 1;
            if hidden[index] == u64::MAX {
                continue;
            }
            // True lanes are -1, so subtracting a mask counts.
            let (mut scored, mut at_lowest) = (S::i64s::splat(simd, 0), S::i64s::splat(simd, 0));
            let block = scores.block(index, hidden[index], &mut spare);
            let mut kept = Kept::new(&mut batch[len..]);
            for lanes in block.chunks_exact(S::f64s::LEN) {
                let values = S::f64s::from_slice(simd, lanes);
                scored -= values.simd_eq(values).to_vector();
                at_lowest -= values.simd_eq(lowest).to_vector();
                kept.push::<S>(values, values.simd_gt(lowest));
            }
            len += kept.len;
            // Both counts are at most 64, so one sum over the lanes can carry the two.
            let both = (scored + (at_lowest << 32)).reduce_sum();
            self.scored += both as u32;
            self.at_lowest += (both >> 32) as u32;
        }
        len
    }
}
