//! Placing scores among sorted cuts, most of them in constant time.
//!
//! The result is that of a binary search, without its chain of dependent reads. The cuts are spread
//! over about twice as many buckets, and a table says where the cuts of each bucket begin. A score
//! computes its bucket, reads the table, and is compared with the *window* of four cuts that starts
//! there, all at once. Only a score below all four needs a binary search, of its own bucket.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, i32x8, mask32x8};

use super::buckets::{Buckets, accumulate, spaced};
use crate::memory::zeros;
use crate::simd::{BLOCK, pack};

/// Cuts compared with a score at once.
const WINDOW: usize = 4;
/// What [`compare`] gives for a score below its whole window.
const PAST_WINDOW: u8 = 2 * WINDOW as u8;
/// The most scores placed at once.
pub(super) const BATCH: usize = 1024;
/// Loops over a batch are unrolled by this much.
const UNROLL: usize = 8;

/// Strictly descending cuts, with a table that finds the slot of a score.
///
/// A score's *slot* is twice the number of cuts above it, plus one if it equals a cut. With the
/// cuts 5 and 3, the scores 6, 5, 4, 3 and 2 have the slots 0, 1, 2, 3 and 4.
pub(super) struct Cuts<'a> {
    /// The cuts. Fewer than a window are padded with NaN, which is above no score and equals none.
    values: Cow<'a, [f64]>,
    buckets: Buckets,
    /// Where the window of each bucket begins: at its first cut, or earlier if too few cuts follow.
    starts: Vec<u32>,
    /// The halving steps that narrow the fullest bucket to one window.
    steps: u32,
    /// For each score of a batch: first its bucket, then the start of its window, then its slot.
    places: [u32; BATCH],
    /// For each score of a batch, its slot within its window.
    passed: [u8; BATCH],
}

impl<'a> Cuts<'a> {
    /// `cuts` must not be empty.
    #[inline(always)]
    pub(super) fn new(cuts: &'a [f64]) -> Self {
        debug_assert!(!cuts.is_empty() && cuts.is_sorted_by(|a, b| a > b));
        let buckets = Buckets::fit(&spaced(cuts), (2 * cuts.len()).max(64));
        let mut starts: Vec<u32> = zeros(buckets.len() + 1);
        let mut places = [0; BATCH];
        for batch in cuts.chunks(BATCH) {
            for (place, &cut) in places.iter_mut().zip(batch) {
                *place = buckets.of(cut) + 1;
            }
            increment(&mut starts, &places[..batch.len()]);
        }
        let fullest = starts.iter().fold(0, |fullest, &size| size.max(fullest));
        let steps = fullest.div_ceil(WINDOW as u32).next_power_of_two().ilog2();
        accumulate(&mut starts);

        let mut values = Cow::Borrowed(cuts);
        if cuts.len() < WINDOW {
            values.to_mut().resize(WINDOW, f64::NAN);
        }
        let last_window = (values.len() - WINDOW) as u32;
        starts
            .iter_mut()
            .rev()
            .take_while(|start| **start > last_window)
            .for_each(|start| *start = last_window);
        Self { values, buckets, starts, steps, places, passed: [0; BATCH] }
    }

    /// The slots of the first `len` scores. That of NaN is arbitrary.
    ///
    /// Callers count the slots afterwards. Counting inside this loop stalls the processor, and
    /// takes three times as long.
    #[inline(always)]
    pub(super) fn place<S: Simd>(&mut self, simd: S, scores: &[f64; BATCH], len: usize) -> &[u32] {
        let padded = len.next_multiple_of(UNROLL);
        let (buckets, starts, values) = (self.buckets, &self.starts[..], &self.values[..]);
        let (places, passed) = (&mut self.places, &mut self.passed);
        for (place, &x) in places[..padded].iter_mut().zip(scores) {
            *place = buckets.of(x);
        }
        let groups = places[..padded]
            .as_chunks_mut::<UNROLL>()
            .0
            .iter_mut()
            .zip(scores.as_chunks::<UNROLL>().0);
        for ((places, scores), passed) in groups.zip(passed.as_chunks_mut::<UNROLL>().0) {
            *places = places.map(|bucket| starts[bucket as usize]);
            for i in 0..UNROLL {
                passed[i] = compare(simd, values, places[i], scores[i]);
            }
        }
        self.search_crowded(simd, scores, len);

        let (places, passed) = (&mut self.places[..len], &self.passed);
        for (place, &passed) in places.iter_mut().zip(passed) {
            *place = 2 * *place + u32::from(passed);
        }
        debug_assert!(places.iter().zip(scores).all(|(&slot, &x)| {
            let above = self.values.partition_point(|&cut| cut > x);
            x.is_nan()
                || slot as usize == 2 * above + usize::from(self.values.get(above) == Some(&x))
        }));
        places
    }

    /// Finds the right window for each score that lies below its first one, by binary search.
    ///
    /// All searches take one step before any takes the next, so that their reads overlap.
    #[inline(always)]
    fn search_crowded<S: Simd>(&mut self, simd: S, scores: &[f64; BATCH], len: usize) {
        let (mut crowded, mut count) = ([0_u16; BATCH], 0);
        for (block, passed) in
            self.passed.as_chunks().0.iter().enumerate().take(len.div_ceil(BLOCK))
        {
            let mut bits = pack(simd, passed, |passed| passed == PAST_WINDOW);
            bits &= u64::MAX >> ((block + 1) * BLOCK).saturating_sub(len);
            while bits != 0 {
                crowded[count] = (block * BLOCK) as u16 + bits.trailing_zeros() as u16;
                count += 1;
                bits &= bits - 1;
            }
        }
        let crowded = crowded[..count].iter().map(|&i| usize::from(i) % BATCH);
        let (values, last_window) = (&self.values[..], (self.values.len() - WINDOW) as u32);
        for step in (0..self.steps).rev() {
            for i in crowded.clone() {
                let further = last_window.min(self.places[i] + ((WINDOW as u32) << step));
                let is_past = values[further.saturating_sub(1) as usize] > scores[i];
                self.places[i] = select_unpredictable(is_past, further, self.places[i]);
            }
        }
        for i in crowded {
            self.passed[i] = compare(simd, values, self.places[i], scores[i]);
        }
    }
}

/// The slot of `x` in the window at `start`: the cuts above it, plus the cuts at or above it.
#[inline(always)]
fn compare<S: Simd>(simd: S, cuts: &[f64], start: u32, x: f64) -> u8 {
    let window = f64x4::from_slice(simd, &cuts[start as usize..start as usize + WINDOW]);
    let above: i32x8<S> = window.simd_gt(x).to_vector().bitcast();
    let at_least: i32x8<S> = window.simd_ge(x).to_vector().bitcast();
    // Each result fills two 32-bit lanes. Taking one from each comparison lets one count serve
    // both.
    let both = mask32x8::from_bitmask(simd, 0b0101_0101).select(above, at_least);
    mask32x8::from_vector(both).to_bitmask().count_ones() as u8
}

/// Adds one to `counts` at each of `indices`.
#[inline(always)]
pub(super) fn increment(counts: &mut [u32], indices: &[u32]) {
    let (groups, rest) = indices.as_chunks::<UNROLL>();
    for &group in groups {
        for index in group {
            counts[index as usize] += 1;
        }
    }
    for &index in rest {
        counts[index as usize] += 1;
    }
}
