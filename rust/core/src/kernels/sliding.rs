//! The maximum and the mean of a sliding window, in O(n) time for any width.
//!
//! Cut the series into blocks as long as the window. Any window is then the end of one block and
//! the start of the next. So one pass backwards over a block and one forwards over the next give
//! both parts of every window there, and each result only has to combine two numbers.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::memory::{Gather, filled};
use crate::simd::vectorised;

/// Replaces each value by the highest of the last `width` values, ignoring NaN.
pub(crate) fn trailing_max(values: &mut [f64], width: usize) {
    debug_assert!(width > 0);
    // From the back, so that the block before is still unchanged.
    for block in (0..values.len().div_ceil(width)).rev() {
        let (before, rest) = values.split_at_mut(block * width);
        let len = width.min(rest.len());
        let mut head = f64::NAN;
        for value in &mut rest[..len] {
            head = value.max(head);
            *value = head;
        }
        if block > 0 {
            let mut tail = f64::NAN;
            for (offset, &value) in before[before.len() - width + 1..].iter().enumerate().rev() {
                tail = value.max(tail);
                if offset < len {
                    rest[offset] = rest[offset].max(tail);
                }
            }
        }
    }
}

/// Replaces each value by the mean of the last `width` values, ignoring NaN.
///
/// Unlike a running sum, this never subtracts a value that has left the window. So a huge or
/// infinite value leaves no trace outside the windows that hold it.
pub(crate) fn trailing_mean(values: &mut [f64], width: usize) {
    /// More than the terms of any sum, and a power of two, so that scaling by it is exact.
    const SCALE: f64 = (1_u64 << 32) as f64;
    debug_assert!(width > 0 && values.len() as f64 <= SCALE);
    let may_overflow = |x: &f64| x.is_finite() & (x.abs() > f64::MAX / SCALE);
    if !values.iter().fold(false, |any, x| any | may_overflow(x)) {
        return vectorised!(means_by_block(values, width));
    }
    // Scaling down would round the tiniest values, so it serves only where a sum overflows.
    let mut scaled: Vec<f64> = values.iter().map(|x| x / SCALE).gather();
    vectorised!(means_by_block(&mut scaled, width));
    vectorised!(means_by_block(values, width));
    for (mean, scaled) in values.iter_mut().zip(scaled).filter(|(mean, _)| !mean.is_finite()) {
        *mean = scaled * SCALE;
    }
}

#[simd]
fn means_by_block<S: Simd>(_: S, values: &mut [f64], width: usize) {
    // The window that ends at value `i` of a block starts after value `i` of the block before.
    // `tails[i]` is the sum of that earlier part.
    let mut tails = filled(if width < values.len() { width } else { 0 }, Sum::EMPTY);
    for block in (0..values.len().div_ceil(width)).rev() {
        let (before, rest) = values.split_at_mut(block * width);
        if block == 0 {
            tails.clear();
        }
        let mut tail = Sum::EMPTY;
        for (slot, &value) in tails.iter_mut().rev().zip(before.iter().rev()) {
            *slot = tail;
            tail = tail.plus(Sum::of(value));
        }
        let mut head = Sum::EMPTY;
        for (offset, value) in rest.iter_mut().take(width).enumerate() {
            head = head.plus(Sum::of(*value));
            *value = tails.get(offset).map_or(head, |&tail| head.plus(tail)).mean();
        }
    }
}

/// A sum that also keeps its rounding error.
///
/// With plain sums, the mean of equal values would vary in its last bit from window to window,
/// and a ranking metric would read that as a signal.
#[derive(Clone, Copy)]
struct Sum {
    rounded: f64,
    error: f64,
    count: f64,
}

impl Sum {
    const EMPTY: Self = Self { rounded: 0.0, error: 0.0, count: 0.0 };

    #[inline(always)]
    fn of(value: f64) -> Self {
        if value.is_nan() { Self::EMPTY } else { Self { rounded: value, error: 0.0, count: 1.0 } }
    }

    /// Adds with Knuth's two-sum, which recovers exactly what one addition rounds away.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let rounded = self.rounded + other.rounded;
        let added = rounded - self.rounded;
        let lost = (self.rounded - (rounded - added)) + (other.rounded - added);
        Self { rounded, error: self.error + (other.error + lost), count: self.count + other.count }
    }

    /// NaN if there are no terms.
    #[inline(always)]
    fn mean(self) -> f64 {
        let rough = self.rounded / self.count;
        let remainder = rough.mul_add(-self.count, self.rounded) + self.error;
        if rough.is_finite() { rough + remainder / self.count } else { rough }
    }
}
