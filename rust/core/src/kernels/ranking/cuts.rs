//! Placing scores among sorted cuts, most of them in constant time.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, i32x8, mask32x8};

use super::buckets::{Buckets, accumulate, spaced};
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
/// A score's *slot* is twice the number of cuts above it, plus one if it equals a cut.
pub(super) struct Cuts<'a> {
    /// At least a window of them: NaN, which no score reaches, makes up the number.
    values: Cow<'a, [f64]>,
    buckets: Buckets,
    /// Where the window of each bucket begins: at its first cut, if a whole window fits there.
    starts: Vec<u32>,
    /// The halving steps that narrow the fullest bucket to one window.
    steps: u32,
    // Per score of a batch.
    places: [u32; BATCH],
    passed: [u8; BATCH],
}

impl<'a> Cuts<'a> {
    /// `cuts` must not be empty.
    #[inline(always)]
    pub(super) fn new(cuts: &'a [f64]) -> Self {
        let buckets = Buckets::fit(&spaced(cuts), (2 * cuts.len()).max(64));
        let mut starts = vec![0_u32; buckets.len() + 1];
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
    /// Callers count them in a loop of their own: fused, the two stall and take thrice as long.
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
        places
    }

    /// Finishes the scores that lie past their window by binary searches, all in step.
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

/// Among the window of cuts from `start` on, those above `x` plus those at or above it.
#[inline(always)]
fn compare<S: Simd>(simd: S, cuts: &[f64], start: u32, x: f64) -> u8 {
    let window = f64x4::from_slice(simd, &cuts[start as usize..start as usize + WINDOW]);
    let above: i32x8<S> = window.simd_gt(x).to_vector().bitcast();
    let at_least: i32x8<S> = window.simd_ge(x).to_vector().bitcast();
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
