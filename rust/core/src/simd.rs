//! Run-time choice of vector instructions, and the block in which kernels work.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i8x64, mask8x64};

/// Samples per block: as many as one word of a bit mask holds.
pub(crate) const BLOCK: usize = 64;

/// Calls a `#[simd]` function with the widest instructions that this processor has.
macro_rules! vectorised {
    ($kernel:ident($($argument:expr),* $(,)?)) => {
        fearless_simd::dispatch!($crate::simd::level(), simd => $kernel(simd, $($argument),*))
    };
}
pub(crate) use vectorised;

#[cfg(not(test))]
#[inline]
pub(crate) fn level() -> Level {
    Level::new()
}

#[cfg(test)]
thread_local!(pub(crate) static LEVEL: std::cell::Cell<Level> = Level::new().into());

#[cfg(test)]
pub(crate) fn level() -> Level {
    LEVEL.get()
}

/// As [`pack`], and quicker, for a test of floats that is written for whole vectors.
#[inline(always)]
pub(crate) fn pack_floats<S: Simd>(
    simd: S,
    block: &[f64; BLOCK],
    test: impl Fn(S::f64s) -> S::mask64s,
) -> u64 {
    let mut word = 0;
    for (group, lanes) in block.chunks_exact(S::f64s::LEN).enumerate() {
        word |= test(S::f64s::from_slice(simd, lanes)).to_bitmask() << (group * S::f64s::LEN);
    }
    word
}

/// A word whose bit `i` is `test(block[i])`.
#[inline(always)]
pub(crate) fn pack<S: Simd, T: Copy>(simd: S, block: &[T; BLOCK], test: impl Fn(T) -> bool) -> u64 {
    let mut bytes = [0; BLOCK];
    for (byte, &value) in bytes.iter_mut().zip(block) {
        *byte = -i8::from(test(value));
    }
    mask8x64::from_vector(i8x64::load_array(simd, bytes)).to_bitmask()
}
