//! Counting the samples that lie clear of every cut, so that only the others need a search.
//!
//! The range of the cuts is divided into many more cells than there are cuts, so most cells hold
//! none. All samples in such a cell lie between the same two cuts, and only their number matters.
//! A cell counts in one byte, which keeps even a fine screen in the cache. Once it is full, it
//! passes its samples on to be searched. The cells that hold a cut are full from the start.

use std::ops::{RangeInclusive, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::buckets::{Buckets, NarrowBuckets, accumulate, spaced};
use crate::data::scores::Scores;
use crate::memory::zeros;
use crate::simd::{BLOCK, vectorised};

const FULL: u8 = u8::MAX;
/// Blocks sifted together. With more, the reading of a long series comes in bursts and stalls.
const TOGETHER: usize = 2;
/// Loops over a block are unrolled by this much.
const UNROLL: usize = 8;

/// A screen costs more than it saves on fewer samples than this, in all or for each cut.
const LEAST_SAMPLES: usize = 4096;
const LEAST_SAMPLES_PER_CUT: usize = 7;
/// Cells for each cut: many while they fit in the cache, and never so few that most hold one.
const CELLS_PER_CUT: RangeInclusive<usize> = 8..=40;
const CACHED_CELLS: usize = 2_000_000;
/// With few cuts, it takes this rule to keep the cells from filling up.
const SAMPLES_PER_CELL: usize = 32;

pub(super) struct Screen {
    buckets: NarrowBuckets,
    /// Eight cells to an entry.
    cells: Vec<[u8; 8]>,
    /// The cell of each cut.
    cut_cells: Vec<u32>,
}

impl Screen {
    pub(super) fn suits(n_samples: usize, n_cuts: usize) -> bool {
        n_samples >= LEAST_SAMPLES.max(LEAST_SAMPLES_PER_CUT.saturating_mul(n_cuts))
    }

    /// For `n_samples` of `scores`, and strictly descending `cuts`.
    #[inline(always)]
    pub(super) fn new(scores: Scores, n_samples: usize, cuts: &[f64]) -> Self {
        let per_cut =
            (CACHED_CELLS / cuts.len()).clamp(*CELLS_PER_CUT.start(), *CELLS_PER_CUT.end());
        let n_cells = (per_cut * cuts.len()).max(n_samples / SAMPLES_PER_CELL);
        let buckets = Buckets::fit(&spaced(cuts), n_cells).narrowed(scores, n_cells);
        let mut cut_cells: Vec<u32> = zeros(cuts.len());
        for (cell, &cut) in cut_cells.iter_mut().zip(cuts) {
            *cell = buckets.of_offset((cut - buckets.centre) as f32);
        }
        let mut cells: Vec<[u8; 8]> = zeros(buckets.len().div_ceil(8));
        for &cell in &cut_cells {
            cells.as_flattened_mut()[cell as usize] = FULL;
        }
        Self { buckets, cells, cut_cells }
    }

    /// Counts what it can of the samples whose bit is clear in `hidden`, and writes the rest to
    /// `passed`, until that is nearly full. Those include every NaN, and all scores beyond the cuts.
    ///
    /// It returns the number of blocks that it has read, all whole, and of samples passed.
    pub(super) fn sift(
        &mut self,
        scores: Scores,
        hidden: &[u64],
        passed: &mut [f64],
    ) -> (usize, usize) {
        let centre = self.buckets.centre;
        match scores {
            Scores::F32(values) => vectorised!(sift(self, values, centre as f32, hidden, passed)),
            Scores::F64(values) => vectorised!(sift(self, values, centre, hidden, passed)),
        }
    }

    /// Adds the samples that it has held back to the counts of [`Ranks`](super::Ranks).
    pub(super) fn add_to(mut self, counts: &mut [u32]) {
        for &cell in &self.cut_cells {
            self.cells.as_flattened_mut()[cell as usize] = 0;
        }
        vectorised!(add_up(&self, counts));
    }
}

#[simd]
fn sift<S: Simd, F: Copy + Sub<Output = F> + Into<f64>>(
    simd: S,
    screen: &mut Screen,
    scores: &[F],
    centre: F,
    hidden: &[u64],
    passed: &mut [f64],
) -> (usize, usize) {
    let (buckets, cells) = (screen.buckets, screen.cells.as_flattened_mut());
    let groups = scores.as_chunks::<BLOCK>().0.as_chunks::<TOGETHER>().0;
    let (mut n_read, mut len) = (0, 0);
    for (blocks, hidden) in groups.iter().zip(hidden.as_chunks::<TOGETHER>().0) {
        if len + TOGETHER * BLOCK + UNROLL > passed.len() {
            break;
        }
        n_read += TOGETHER;
        if *hidden == [u64::MAX; TOGETHER] {
            continue;
        }
        let (mut places, mut found) = ([[0; BLOCK]; TOGETHER], [[0; BLOCK]; TOGETHER]);
        for ((places, block), &hidden) in places.iter_mut().zip(blocks).zip(hidden) {
            for (place, &x) in places.iter_mut().zip(block) {
                *place = buckets.of_offset((x - centre).into() as f32);
            }
            if hidden != 0 {
                // The first cell holds the highest cut, so it counts nothing.
                for (bit, place) in places.iter_mut().enumerate() {
                    *place = if hidden & 1 << bit == 0 { *place } else { 0 };
                }
            }
        }
        count(cells, places.as_flattened(), found.as_flattened_mut());
        for ((found, block), hidden) in found.iter().zip(blocks).zip(hidden) {
            let is_full = u8x64::load_array_ref(simd, found).simd_eq(FULL).to_bitmask();
            len += copy_chosen(block, is_full & !hidden, &mut passed[len..]);
        }
    }
    (n_read, len)
}

/// Adds one to `cells` at each of `places`, and notes the count that it `found` there.
#[inline(always)]
fn count(cells: &mut [u8], places: &[u32], found: &mut [u8]) {
    let groups = places.as_chunks::<UNROLL>().0.iter().zip(found.as_chunks_mut::<UNROLL>().0);
    for (&places, found) in groups {
        for i in 0..UNROLL {
            let cell = &mut cells[places[i] as usize];
            (found[i], *cell) = (*cell, cell.saturating_add(1));
        }
    }
}

/// Copies the samples whose bit is set to the start of `out`, and returns their number.
#[inline(always)]
fn copy_chosen<F: Copy + Into<f64>>(block: &[F; BLOCK], mut bits: u64, out: &mut [f64]) -> usize {
    let len = bits.count_ones() as usize;
    // To copy a few too many is quicker than a loop whose length cannot be predicted.
    for group in out.as_chunks_mut::<UNROLL>().0 {
        for slot in group {
            *slot = block[bits.trailing_zeros() as usize % BLOCK].into();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    len
}

#[simd]
fn add_up<S: Simd>(_: S, screen: &Screen, counts: &mut [u32]) {
    let mut before: Vec<u32> = zeros(screen.cells.len() + 1);
    for (sum, &eight) in before[1..].iter_mut().zip(&screen.cells) {
        *sum = byte_sum(u64::from_le_bytes(eight));
    }
    accumulate(&mut before);
    let (pairs, total) = counts.as_chunks_mut();
    for (&cell, [above, at_least]) in screen.cut_cells.iter().zip(pairs) {
        let entry = cell as usize / 8;
        let earlier = u64::from_le_bytes(screen.cells[entry]) & ((1 << (cell % 8 * 8)) - 1);
        let held = before[entry] + byte_sum(earlier);
        (*above, *at_least) = (*above + held, *at_least + held);
    }
    total[0] += before[screen.cells.len()];
}

/// Adds neighbouring bytes into four numbers of 16 bits. The product's top 16 bits are their sum.
#[inline(always)]
fn byte_sum(word: u64) -> u32 {
    const EVEN: u64 = 0x00FF_00FF_00FF_00FF;
    (((word & EVEN) + (word >> 8 & EVEN)).wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
}
