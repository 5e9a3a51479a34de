//! Borrowed scores of either float width, read as `f64`.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::labels::{Labels, word_masks};
use crate::memory::{Grow, zeros};
use crate::simd::{BLOCK, pack, vectorised};

/// Anomaly scores, borrowed from a slice, array or vector of `f32` or `f64`.
///
/// Functions take `impl Into<Scores>`, so callers rarely name this type.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Scores<'a> {
    /// Single precision, widened exactly as it is read.
    F32(&'a [f32]),
    /// Double precision.
    F64(&'a [f64]),
}

macro_rules! conversions {
    ($($variant:ident($float:ty)),*) => {$(
        impl<'a> From<&'a [$float]> for Scores<'a> {
            fn from(values: &'a [$float]) -> Self {
                Self::$variant(values)
            }
        }
        impl<'a, const N: usize> From<&'a [$float; N]> for Scores<'a> {
            fn from(values: &'a [$float; N]) -> Self {
                Self::$variant(values)
            }
        }
        impl<'a> From<&'a Vec<$float>> for Scores<'a> {
            fn from(values: &'a Vec<$float>) -> Self {
                Self::$variant(values)
            }
        }
    )*};
}
conversions!(F32(f32), F64(f64));

impl<'a> Scores<'a> {
    /// The number of samples.
    pub fn len(self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
        }
    }

    /// Whether there are no samples.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn get(self, row: usize) -> f64 {
        match self {
            Self::F32(values) => values[row].into(),
            Self::F64(values) => values[row],
        }
    }

    /// `threshold` as NumPy compares it with these scores, so that 0.7 flags an `f32` 0.7.
    pub(crate) fn at_own_width(self, threshold: f64) -> f64 {
        if matches!(self, Self::F32(_)) { (threshold as f32).into() } else { threshold }
    }

    /// The lowest number of their width that is at least `threshold`.
    pub(crate) fn round_up(self, threshold: f64) -> f64 {
        match self.at_own_width(threshold) {
            nearest if nearest < threshold => (nearest as f32).next_up().into(),
            nearest => nearest,
        }
    }

    pub(crate) fn slice(self, rows: Range<usize>) -> Self {
        match self {
            Self::F32(values) => Self::F32(&values[rows]),
            Self::F64(values) => Self::F64(&values[rows]),
        }
    }

    /// Writes the scores from `start` on into `out`, until it is full.
    #[inline(always)]
    pub(crate) fn read(self, start: usize, out: &mut [f64]) {
        match self {
            Self::F32(values) => {
                out.iter_mut().zip(&values[start..]).for_each(|(to, &x)| *to = x.into())
            }
            Self::F64(values) => out.copy_from_slice(&values[start..start + out.len()]),
        }
    }

    /// Block `index`, with NaN for the samples in `hidden` and past the end.
    ///
    /// It is borrowed from the input when it can be, and otherwise built in `spare`.
    #[inline(always)]
    pub(crate) fn block<'b>(
        self,
        index: usize,
        hidden: u64,
        spare: &'b mut [f64; BLOCK],
    ) -> &'b [f64; BLOCK]
    where
        'a: 'b,
    {
        let start = index * BLOCK;
        if start + BLOCK > self.len() {
            spare.fill(f64::NAN);
            self.read(start, &mut spare[..self.len() - start]);
        } else if let (Self::F64(values), 0) = (self, hidden) {
            return &values.as_chunks().0[index];
        } else {
            self.read(start, spare);
        }
        if hidden != 0 {
            for (bit, x) in spare.iter_mut().enumerate() {
                *x = if hidden & 1 << bit == 0 { *x } else { f64::NAN };
            }
        }
        spare
    }

    /// The scores of the samples that `labels` flags, in order and without NaN.
    pub(crate) fn select_flagged(self, labels: &Labels) -> Vec<f64> {
        vectorised!(select(self, labels.words().iter().copied(), labels.count()))
    }

    pub(crate) fn count_unscored(self) -> usize {
        match self {
            Self::F32(values) => values.iter().filter(|x| x.is_nan()).count(),
            Self::F64(values) => values.iter().filter(|x| x.is_nan()).count(),
        }
    }

    /// All scores but NaN, in order.
    pub(crate) fn scored(self) -> Vec<f64> {
        vectorised!(select(
            self,
            std::iter::repeat_n(u64::MAX, self.len().div_ceil(BLOCK)),
            self.len()
        ))
    }

    /// The scores in `range`, in order and without NaN.
    pub(crate) fn scored_in(self, range: Range<usize>, out: &mut Vec<f64>) {
        out.fill_to(range.len(), 0.0);
        self.read(range.start, out);
        out.retain(|x| !x.is_nan());
    }

    /// The highest score in `range`, or NaN if none of it is scored.
    pub(crate) fn max_in(self, range: Range<usize>) -> f64 {
        if range.len() < 16 {
            range.fold(f64::NAN, |max, row| max.max(self.get(row)))
        } else {
            vectorised!(max_in(self, range))
        }
    }
}

/// Room for the samples that are kept of one block.
pub(crate) struct Kept<'a> {
    room: &'a mut [f64; BLOCK],
    pub(crate) len: usize,
}

impl<'a> Kept<'a> {
    /// `room` must hold a whole block.
    #[inline(always)]
    pub(crate) fn new(room: &'a mut [f64]) -> Self {
        Self { room: &mut room.as_chunks_mut().0[0], len: 0 }
    }

    /// Appends the lanes of `values` that `keep` marks.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(&mut self, values: S::f64s, keep: S::mask64s) {
        values.compress(keep).store_slice(&mut self.room[self.len..self.len + S::f64s::LEN]);
        self.len += keep.to_bitmask().count_ones() as usize;
    }
}

#[simd]
fn select<S: Simd>(
    simd: S,
    scores: Scores,
    words: impl Iterator<Item = u64>,
    count: usize,
) -> Vec<f64> {
    let (mut selected, mut len) = (zeros(count + BLOCK), 0);
    let mut spare = [0.0; BLOCK];
    for (index, word) in words.enumerate() {
        if word == 0 {
            continue;
        }
        let mut kept = Kept::new(&mut selected[len..]);
        for lanes in scores.block(index, !word, &mut spare).chunks_exact(S::f64s::LEN) {
            let values = S::f64s::from_slice(simd, lanes);
            kept.push::<S>(values, !values.is_nan());
        }
        len += kept.len;
    }
    selected.truncate(len);
    selected
}

#[simd]
fn max_in<S: Simd>(simd: S, scores: Scores, range: Range<usize>) -> f64 {
    let mut spare = [0.0; BLOCK];
    let mut max = f64::NAN;
    for (index, inside) in word_masks(range) {
        max = max.max(block_max(simd, scores.block(index, !inside, &mut spare)));
    }
    max
}

/// The highest score of a block, or NaN if none of it is scored.
#[inline(always)]
pub(crate) fn block_max<S: Simd>(simd: S, block: &[f64; BLOCK]) -> f64 {
    let mut lanes = f64x8::splat(simd, f64::NEG_INFINITY);
    for group in block.as_chunks().0 {
        let values = f64x8::load_array_ref(simd, group);
        lanes = values.simd_gt(lanes).select(values, lanes);
    }
    match lanes.reduce_max() {
        f64::NEG_INFINITY if pack(simd, block, f64::is_nan) == u64::MAX => f64::NAN,
        max => max,
    }
}
