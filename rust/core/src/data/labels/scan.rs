//! The one pass that checks labels of any type and packs them into bits.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::error::{Error, Result};
use crate::memory::with_room;
use crate::simd::{BLOCK, pack, vectorised};

/// A type that labels can have: `bool`, `u8`, `i8`, `i32`, `i64`, `f32` or `f64`.
pub trait Label: sealed::Label {}

mod sealed {
    pub trait Label: Copy + Default + PartialEq {
        fn is_anomalous(self) -> bool;
        /// A quick test that passes nearly all real labels, and no bad one.
        fn is_plain(self) -> bool;
        fn is_above_one(self) -> bool;
        fn to_f64(self) -> f64;
    }
}

macro_rules! label_types {
    ($($type:ty: |$x:ident| $anomalous:expr, $plain:expr, $wide:expr;)*) => {$(
        impl Label for $type {}
        impl sealed::Label for $type {
            #[inline(always)]
            fn is_anomalous(self) -> bool {
                let $x = self;
                $anomalous
            }
            #[inline(always)]
            #[allow(unused_variables, reason = "unsigned labels are always plain")]
            fn is_plain(self) -> bool {
                let $x = self;
                $plain
            }
            #[inline(always)]
            fn is_above_one(self) -> bool {
                self > <$type>::from(true)
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                let $x = self;
                $wide
            }
        }
    )*};
}

label_types! {
    bool: |x| x, true, x.into();
    u8: |x| x != 0, true, x.into();
    i8: |x| x > 0, x >= 0, x.into();
    i32: |x| x > 0, x >= 0, x.into();
    i64: |x| x > 0, x >= 0, x as f64;
    f32: |x| x >= 1.0, (x == 0.0) | (x == 1.0), x.into();
    f64: |x| x >= 1.0, (x == 0.0) | (x == 1.0), x;
}

pub(super) fn scan<L: Label>(values: &[L]) -> Result<Vec<u64>> {
    let (blocks, rest) = values.as_chunks::<BLOCK>();
    let mut last = [L::default(); BLOCK];
    last[..rest.len()].copy_from_slice(rest);

    let mut words = with_room(blocks.len() + 1);
    let mut marker = f64::NAN;
    for blocks in [blocks, &[last]] {
        if !vectorised!(pack_blocks(blocks, &mut words, &mut marker)) {
            return Err(diagnose(values));
        }
    }
    words.truncate(values.len().div_ceil(BLOCK));
    if !has_two_zeros(values, &words) {
        refuse_positions(values)?;
    }
    Ok(words)
}

/// Looks only at blocks with a normal sample, so ordinary labels are settled by their first.
fn has_two_zeros<L: Label>(values: &[L], words: &[u64]) -> bool {
    let blocks = values.chunks(BLOCK).zip(words).filter(|&(_, &word)| word != u64::MAX);
    blocks.flat_map(|(block, _)| block).filter(|&&x| x == L::default()).nth(1).is_some()
}

/// Without zeros, different values above 1 are not kinds of anomaly: they are not labels at all.
fn refuse_positions<L: Label>(values: &[L]) -> Result<()> {
    let is_large = |x: &&L| x.is_above_one();
    // A block is tested without a branch, which keeps labels that are all 1 quick.
    let has_large = |block: &&[L]| block.iter().fold(false, |any, x| any | x.is_above_one());
    let mut large = values.chunks(16 * BLOCK).filter(has_large).flatten().filter(is_large);
    let Some(first) = large.next() else { return Ok(()) };
    match large.find(|&x| x != first) {
        Some(second) => Err(Error::PositionsAsLabels(first.to_f64(), second.to_f64())),
        None => Ok(()),
    }
}

/// Appends a word per block, and returns whether all labels were valid.
#[simd]
fn pack_blocks<S: Simd, L: Label>(
    simd: S,
    blocks: &[[L; BLOCK]],
    words: &mut Vec<u64>,
    marker: &mut f64,
) -> bool {
    let done = words.len();
    words.resize(done + blocks.len(), 0);
    for (word, block) in words[done..].iter_mut().zip(blocks) {
        *word = pack(simd, block, L::is_anomalous);
        let plain = block.iter().fold(true, |plain, x| plain & x.is_plain());
        if !plain && !is_valid(block, marker) {
            return false;
        }
    }
    true
}

/// The full check. `marker` is the one fraction that may occur, or NaN until there is one.
#[inline(always)]
fn is_valid<L: Label>(block: &[L; BLOCK], marker: &mut f64) -> bool {
    let valid_with = |marker: f64| {
        let is_bad = |x: f64| (x < 0.0) | (is_fraction(x) & (x != marker));
        !block.iter().fold(false, |bad, x| bad | is_bad(x.to_f64()))
    };
    if valid_with(*marker) {
        return true;
    }
    if marker.is_nan() {
        *marker = fractions(block).next().unwrap_or(f64::NAN);
    }
    valid_with(*marker)
}

#[inline(always)]
fn is_fraction(x: f64) -> bool {
    x.floor() < x
}

fn fractions<L: Label>(values: &[L]) -> impl Iterator<Item = f64> {
    values.iter().map(|x| x.to_f64()).filter(|&x| is_fraction(x))
}

/// Names the likeliest cause. Scores are often negative too, so fractions are looked for first.
#[cold]
fn diagnose<L: Label>(values: &[L]) -> Error {
    let first = fractions(values).next().unwrap_or(f64::NAN);
    if let Some(second) = fractions(values).find(|&x| x != first) {
        return Error::ScoresAsLabels(first, second);
    }
    let position = values.iter().position(|x| x.to_f64() < 0.0).unwrap_or(0);
    Error::NegativeLabel { position, value: values[position].to_f64() }
}
