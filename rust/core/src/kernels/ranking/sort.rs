//! Sorting scores by distribution into buckets, several times faster than by comparison.
//!
//! The idea is a bucket sort. Arithmetic on a score gives its bucket, and higher scores get earlier
//! buckets. With about as many buckets as scores, moving each score to its bucket leaves it within
//! a few places of where it belongs, and an insertion sort does the rest. A bucket that turns out
//! to be crowded is sorted in the same way, with buckets fitted to its own scores.

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8, i32x4, mask32x4, mask64x4, u32x4, u64x2};
use fearless_simd_macros::simd;

use super::buckets::{Buckets, QUANTILES, accumulate, spaced};
use crate::cancel::progress;
use crate::memory::{Grow, zeros};
use crate::simd::vectorised;

/// Up to this length, comparing is quicker than fitting buckets.
const SHORT: usize = 96;
/// Buckets up to this size are left to the final passes over the whole slice.
const TINY: u32 = 12;
/// Longer slices are first split into `PARTS` that fit in the cache.
const CACHED: usize = 1 << 15;
pub(super) const PARTS: usize = 256;
/// After this many rounds the fit is evidently poor, and comparing keeps the cost O(n log n).
const ROUNDS: u32 = 5;
/// Passes that order neighbouring pairs before the insertion sort. `k` of them sort a bucket of `k`
/// values, and with one or two values a bucket on average, few buckets hold more than six. The
/// number affects only the speed.
const PAIR_PASSES: usize = 6;

/// What moves with a value as it is sorted: its sample, or `()`, which costs nothing.
pub(crate) trait Tag: Copy + Default + Ord {
    /// Exchanges the first two tags and the last two, where `swapped` is set for both.
    fn swap_pairs<S: Simd>(simd: S, tags: &mut [Self; 4], swapped: mask64x4<S>);
}

impl Tag for () {
    #[inline(always)]
    fn swap_pairs<S: Simd>(_: S, _: &mut [Self; 4], _: mask64x4<S>) {}
}

impl Tag for u32 {
    #[inline(always)]
    fn swap_pairs<S: Simd>(simd: S, tags: &mut [Self; 4], swapped: mask64x4<S>) {
        let own = u32x4::load_array(simd, *tags);
        let pairs: u64x2<S> = own.bitcast();
        let other: u32x4<S> = (pairs << 32 | pairs >> 32).bitcast();
        let (low, high) = swapped.to_vector().split();
        let swapped: i32x4<S> = low.narrow(high);
        mask32x4::from_vector(swapped).select(other, own).store_array(tags);
    }
}

/// Sorts `values`, which hold no NaN, from the highest down, and their `tags` with them.
///
/// If the tags ascend, tied values keep their order. Two detectors that rank the samples alike
/// then give the same order of samples, so that even the rounding of later sums is the same.
pub(crate) fn sort_descending<T: Tag>(values: &mut [f64], tags: &mut [T]) {
    debug_assert_eq!(values.len(), tags.len());
    debug_assert!(!values.iter().any(|x| x.is_nan()));
    Sorter::default().sort(values, tags, ROUNDS);
    debug_assert!(values.is_sorted_by(|a, b| a >= b));
}

/// Buffers that are kept from one slice to the next.
#[derive(Default)]
pub(super) struct Sorter<T> {
    tagged: Vec<(f64, T)>,
    values: Vec<f64>,
    tags: Vec<T>,
    /// For each value, its bucket.
    places: Vec<u32>,
    /// For each value, how many earlier ones share its bucket.
    ranks: Vec<u32>,
}

impl<T: Tag> Sorter<T> {
    /// Orders `values` by bucket, keeping their order within each: a counting sort.
    ///
    /// Bucket `i` is then `bounds[i]..bounds[i + 1]` of the returned bounds.
    #[inline(always)]
    pub(super) fn distribute(
        &mut self,
        values: &mut [f64],
        tags: &mut [T],
        buckets: Buckets,
    ) -> Vec<u32> {
        self.values.set_to(values);
        self.tags.set_to(tags);
        self.places.fill_to(values.len(), 0);
        self.ranks.fill_to(values.len(), 0);
        for (place, &x) in self.places.iter_mut().zip(&*values) {
            *place = buckets.of(x);
        }
        // Counting and moving in one loop would make each load wait for the store before it.
        let mut bounds: Vec<u32> = zeros(buckets.len() + 1);
        let sizes = &mut bounds[1..];
        for (rank, &bucket) in self.ranks.iter_mut().zip(&self.places) {
            let size = &mut sizes[bucket as usize];
            (*rank, *size) = (*size, *size + 1);
        }
        accumulate(&mut bounds);
        let (tags, old) = (&mut tags[..values.len()], self.values.iter().zip(&self.tags));
        for ((&bucket, &rank), (&x, &tag)) in self.places.iter().zip(&self.ranks).zip(old) {
            let place = (bounds[bucket as usize] + rank) as usize;
            (values[place], tags[place]) = (x, tag);
        }
        debug_assert!(values.is_sorted_by_key(|&x| buckets.of(x)));
        bounds
    }

    fn sort(&mut self, values: &mut [f64], tags: &mut [T], rounds: u32) {
        if values.is_sorted_by(|a, b| a >= b) {
            return;
        }
        if values.is_sorted() {
            // Reversing each tie first keeps its tags in order when the whole is reversed.
            let mut rest = &mut *tags;
            for tied in values.chunk_by(|a, b| a == b) {
                rest.split_off_mut(..tied.len()).unwrap_or_default().reverse();
            }
            values.reverse();
            tags.reverse();
        } else if values.len() <= SHORT || rounds == 0 {
            self.tagged.clear();
            self.tagged.put_all(values.iter().copied().zip(tags.iter().copied()));
            self.tagged.sort_unstable_by(|a, b| descending(&a.0, &b.0).then(a.1.cmp(&b.1)));
            for ((value, tag), &sorted) in values.iter_mut().zip(tags).zip(&self.tagged) {
                (*value, *tag) = sorted;
            }
        } else {
            vectorised!(sort_by_buckets(self, values, tags, rounds));
        }
    }
}

fn descending(a: &f64, b: &f64) -> Ordering {
    b.partial_cmp(a).unwrap_or(Ordering::Equal)
}

#[simd]
fn sort_by_buckets<S: Simd, T: Tag>(
    simd: S,
    sorter: &mut Sorter<T>,
    values: &mut [f64],
    tags: &mut [T],
    rounds: u32,
) {
    progress(values.len());
    // Buckets of up to `left_over` values are not sorted one by one, but left to `finish`.
    let (most, left_over) = if values.len() > CACHED { (PARTS, 1) } else { (values.len(), TINY) };
    let buckets = Buckets::fit(&estimate_quantiles(simd, values), most);
    let bounds = sorter.distribute(values, tags, buckets);
    let largest =
        bounds.iter().zip(&bounds[1..]).fold(0, |largest, (start, end)| (end - start).max(largest));
    if largest > left_over {
        for pair in bounds.windows(2).filter(|pair| pair[1] - pair[0] > left_over) {
            let bucket = pair[0] as usize..pair[1] as usize;
            sorter.sort(&mut values[bucket.clone()], &mut tags[bucket], rounds - 1);
        }
    }
    if left_over > 1 {
        finish(simd, values, tags);
    }
}

/// Rough quantiles, descending: the true highest and lowest value, and a sorted sample between.
#[inline(always)]
fn estimate_quantiles<S: Simd>(simd: S, values: &[f64]) -> [f64; QUANTILES] {
    let mut highs = f64x8::from_slice(simd, &values[values.len() - 8..]);
    let mut lows = highs;
    for group in values.as_chunks().0 {
        let group = f64x8::load_array_ref(simd, group);
        (highs, lows) = (highs.max(group), lows.min(group));
    }
    let mut quantiles = spaced(values);
    (quantiles[0], quantiles[QUANTILES - 1]) = (highs.reduce_max(), lows.reduce_min());
    quantiles.sort_unstable_by(descending);
    quantiles
}

/// Sorts values that are each within `TINY` of their place.
#[inline(always)]
fn finish<S: Simd, T: Tag>(simd: S, values: &mut [f64], tags: &mut [T]) {
    // Passes order the pairs (0, 1), (2, 3), … and (1, 2), (3, 4), … in turn. That needs no
    // branch, and leaves the insertion sort almost nothing to do.
    let first_of_pair = mask64x4::from_bitmask(simd, 0b0101);
    for pass in 0..PAIR_PASSES {
        let groups = values[pass % 2..].as_chunks_mut().0.iter_mut();
        for (pairs, tags) in groups.zip(tags[pass % 2..].as_chunks_mut().0) {
            let own = f64x4::load_array(simd, *pairs);
            let other = own.slide_within_blocks::<1>(own);
            let ordered = first_of_pair.select(own.max(other), own.min(other));
            ordered.store_array(pairs);
            T::swap_pairs(simd, tags, ordered.simd_ne(own));
        }
    }
    for next in 1..values.len() {
        let mut place = next;
        while place > 0 && values[place - 1] < values[place] {
            values.swap(place - 1, place);
            tags.swap(place - 1, place);
            place -= 1;
        }
        debug_assert!(next - place < TINY as usize, "a value only moves within its tiny bucket");
    }
}
