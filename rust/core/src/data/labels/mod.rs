//! Labels as a bit mask and its runs: the only form in which kernels see them.

mod index;
mod runs;
mod scan;

use std::borrow::Cow;
use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::cancel::progress;
use crate::error::{Error, Result, check_range};
use crate::memory::{Gather, Grow, copied, within_memory, zeros};
use crate::simd::{BLOCK, vectorised};
pub(crate) use index::{Moments, RunIndex};
pub use scan::Label;

/// The longest series. It lets counts take 32 bits, which halves the ranking's cache footprint.
pub const MAX_SAMPLES: usize = i32::MAX as usize;

/// Checked labels or predictions, one bit per sample.
///
/// ```
/// let labels = tsadscore::Labels::new(&[0.0, 1.0, 2.0, f64::NAN, 1.0])?;
/// assert_eq!(labels, tsadscore::Labels::new(&[false, true, true, false, true])?);
/// assert_eq!(labels.count(), 3);
/// assert_eq!(labels.runs(), [1..3, 4..5]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Labels {
    /// Bits at and past `len` are clear.
    words: Vec<u64>,
    len: usize,
    count: OnceLock<usize>,
    runs: OnceLock<Vec<Range<usize>>>,
}

impl Clone for Labels {
    fn clone(&self) -> Self {
        let runs = self.runs.get().map_or_else(OnceLock::new, |runs| copied(runs).into());
        Self { words: copied(&self.words), len: self.len, count: self.count.clone(), runs }
    }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.words == other.words
    }
}

impl Eq for Labels {}

impl Hash for Labels {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.len, &self.words).hash(state);
    }
}

impl Labels {
    /// Reads labels: 1 or more is anomalous, and 0, NaN or one fractional marker is normal.
    ///
    /// # Errors
    /// Negative values, or more than [`MAX_SAMPLES`] values. Also what looks like scores or
    /// positions: two different fractions, or two different values above 1 with at most one 0.
    pub fn new<L: Label>(values: &[L]) -> Result<Self> {
        check_range("the length of a series", values.len(), 0..=MAX_SAMPLES)?;
        within_memory(|| Ok(Self::from_words(scan::scan(values)?, values.len())))
    }

    pub(crate) fn from_words(words: Vec<u64>, len: usize) -> Self {
        Self { words, len, count: OnceLock::new(), runs: OnceLock::new() }
    }

    /// `len` normal samples.
    pub(crate) fn none(len: usize) -> Self {
        Self::from_words(zeros(len.div_ceil(BLOCK)), len)
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of anomalous samples.
    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| self.count_common(self))
    }

    /// The maximal runs of anomalous samples, in order.
    pub fn runs(&self) -> &[Range<usize>] {
        self.runs.get_or_init(|| vectorised!(find_runs(&self.words, self.len)))
    }

    /// One `bool` per sample.
    pub fn to_vec(&self) -> Vec<bool> {
        let mut flags = zeros(self.words.len() * BLOCK);
        vectorised!(unpack(&self.words, flags.as_chunks_mut().0));
        flags.truncate(self.len);
        flags
    }

    /// 1.0 or 0.0 per sample.
    ///
    /// # Errors
    /// Too little memory.
    pub fn to_floats(&self) -> Result<Vec<f64>> {
        within_memory(|| {
            let mut values = zeros(self.len);
            self.runs().iter().for_each(|run| values[run.clone()].fill(1.0));
            Ok(values)
        })
    }

    /// The labels of `rows`, which may come in any order and repeat.
    ///
    /// ```
    /// let labels = tsadscore::Labels::new(&[1, 0, 0])?;
    /// assert_eq!(labels.take(&[2, 0, 0])?.to_vec(), [false, true, true]);
    /// assert!(labels.take(&[3]).is_err());
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A row that is negative or past the end, or more than [`MAX_SAMPLES`] rows.
    pub fn take<R: Copy + Display + TryInto<usize>>(&self, rows: &[R]) -> Result<Self> {
        check_range("the length of a series", rows.len(), 0..=MAX_SAMPLES)?;
        let mut words = within_memory(|| Ok(zeros::<u64>(rows.len().div_ceil(BLOCK))))?;
        for (word, block) in words.iter_mut().zip(rows.chunks(BLOCK)) {
            progress(BLOCK);
            for (bit, &row) in block.iter().enumerate() {
                let Some(sample) = row.try_into().ok().filter(|&sample| sample < self.len) else {
                    let expected = format!("at least 0 and below {}", self.len);
                    return Err(Error::out_of_range("each of rows", expected, row));
                };
                *word |= u64::from(self.get(sample)) << bit;
            }
        }
        Ok(Self::from_words(words, rows.len()))
    }

    /// The labels of the samples in `range`.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let (source, shift) = (&self.words[range.start / BLOCK..], range.start % BLOCK);
        let shifted = |(word, mask): (usize, u64)| {
            let next = source.get(word + 1).copied().unwrap_or(0);
            ((u128::from(next) << BLOCK | u128::from(source[word])) >> shift) as u64 & mask
        };
        Self::from_words(word_masks(0..range.len()).map(shifted).gather(), range.len())
    }

    /// The samples before `range` and after it, joined.
    pub(crate) fn without(&self, range: Range<usize>) -> Self {
        let moved = |edge: usize| edge - (edge.clamp(range.start, range.end) - range.start);
        let runs = self.runs().iter().map(|run| moved(run.start)..moved(run.end));
        let kept = runs.filter(|run| !run.is_empty()).map(|run| (run, true));
        Self::none(self.len - range.len()).overwritten(kept)
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn get(&self, sample: usize) -> bool {
        self.words[sample / BLOCK] >> (sample % BLOCK) & 1 == 1
    }

    /// The positions of the anomalous samples.
    pub(crate) fn anomalous(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(block, &word)| {
            let rest = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0)
                .map(move |bits| block * BLOCK + bits.trailing_zeros() as usize)
        })
    }

    /// The samples that are anomalous here and not in `other`.
    pub(crate) fn except(&self, other: &Self) -> Self {
        Self::from_words(
            self.words.iter().zip(&other.words).map(|(a, b)| a & !b).gather(),
            self.len,
        )
    }

    /// The number of runs here that hold an anomalous sample of `other`.
    pub(crate) fn runs_met_by(&self, other: &Self) -> usize {
        self.runs().iter().filter(|&run| other.first_in(run.clone()).is_some()).count()
    }

    /// The number of samples that are anomalous in both.
    pub(crate) fn count_common(&self, other: &Self) -> usize {
        vectorised!(count_common(&self.words, &other.words))
    }

    /// The number of anomalous samples in `range`.
    #[inline(always)]
    pub(crate) fn count_in(&self, range: Range<usize>) -> usize {
        if range.is_empty() {
            return 0;
        }
        // All of the words that it touches, less the bits before its start and from its end on.
        let words = &self.words[range.start / BLOCK..range.end.div_ceil(BLOCK)];
        let before = words[0] & !(u64::MAX << (range.start % BLOCK));
        let after = words[words.len() - 1] & (!1 << ((range.end - 1) % BLOCK));
        let mut count = 0;
        for word in words {
            count += word.count_ones() as usize;
        }
        count - (before.count_ones() + after.count_ones()) as usize
    }

    /// The first anomalous sample in `range`.
    #[inline]
    pub(crate) fn first_in(&self, range: Range<usize>) -> Option<usize> {
        let mut inside = word_masks(range).map(|(word, mask)| (word, self.words[word] & mask));
        inside
            .find(|&(_, bits)| bits != 0)
            .map(|(word, bits)| word * BLOCK + bits.trailing_zeros() as usize)
    }

    /// For [`Self::overwritten`]: the runs, longer by `before` and `after`, without overlaps.
    pub(crate) fn widened_runs(
        &self,
        before: usize,
        after: usize,
    ) -> impl Iterator<Item = (Range<usize>, bool)> {
        let mut done = 0;
        self.runs().iter().map(move |run| {
            let start = run.start.saturating_sub(before).max(done);
            done = run.end.saturating_add(after).min(self.len);
            (start..done, true)
        })
    }

    /// A copy in which each range is set to the flag that comes with it.
    pub(crate) fn overwritten(&self, ranges: impl Iterator<Item = (Range<usize>, bool)>) -> Self {
        let mut words = copied(&self.words);
        for (range, flag) in ranges {
            for (word, mask) in word_masks(range) {
                words[word] = if flag { words[word] | mask } else { words[word] & !mask };
            }
        }
        Self::from_words(words, self.len)
    }
}

/// The words that `range` touches, each with the mask of its bits inside the range.
#[inline]
pub(crate) fn word_masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (range.start / BLOCK..range.end.div_ceil(BLOCK)).map(move |word| {
        let before = range.start.saturating_sub(word * BLOCK);
        let after = ((word + 1) * BLOCK).saturating_sub(range.end);
        (word, (u64::MAX << before) & (u64::MAX >> after))
    })
}

#[simd]
fn count_common<S: Simd>(_: S, first: &[u64], second: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in first.iter().zip(second) {
        count += (a & b).count_ones() as usize;
    }
    count
}

#[simd]
fn find_runs<S: Simd>(_: S, words: &[u64], len: usize) -> Vec<Range<usize>> {
    const GROUP: usize = 16;
    let mut runs = Vec::with_capacity(16);
    let mut open = None;
    for (group_index, group) in words.chunks(GROUP).enumerate() {
        // Most of a series lies far from any edge.
        let steady = if open.is_some() { u64::MAX } else { 0 };
        if group.iter().fold(0, |changes, word| changes | (word ^ steady)) == 0 {
            continue;
        }
        for (index, &word) in (group_index * GROUP..).zip(group) {
            let mut edges = word ^ (word << 1 | u64::from(open.is_some()));
            while edges != 0 {
                let position = index * BLOCK + edges.trailing_zeros() as usize;
                match open.take() {
                    Some(start) => runs.put(start..position),
                    None => open = Some(position),
                }
                edges &= edges - 1;
            }
        }
    }
    runs.put_all(open.map(|start| start..len));
    runs
}

#[simd]
fn unpack<S: Simd>(simd: S, words: &[u64], blocks: &mut [[bool; BLOCK]]) {
    for (&word, block) in words.iter().zip(blocks) {
        let bytes = fearless_simd::mask8x64::from_bitmask(simd, word).to_vector();
        for (flag, byte) in block.iter_mut().zip(bytes.to_array()) {
            *flag = byte != 0;
        }
    }
}

/// Anything that a metric accepts as labels: a slice, array or vector of a [`Label`] type, or
/// [`Labels`], which saves the scan when the same labels are used again.
pub trait AsLabels {
    /// Checks and packs the labels, unless that has been done.
    ///
    /// # Errors
    /// As [`Labels::new`].
    fn as_labels(&self) -> Result<Cow<'_, Labels>>;
}

impl AsLabels for Labels {
    fn as_labels(&self) -> Result<Cow<'_, Labels>> {
        Ok(Cow::Borrowed(self))
    }
}

impl<L: Label> AsLabels for [L] {
    fn as_labels(&self) -> Result<Cow<'_, Labels>> {
        Labels::new(self).map(Cow::Owned)
    }
}

impl<L: Label, const N: usize> AsLabels for [L; N] {
    fn as_labels(&self) -> Result<Cow<'_, Labels>> {
        self[..].as_labels()
    }
}

impl<L: Label> AsLabels for Vec<L> {
    fn as_labels(&self) -> Result<Cow<'_, Labels>> {
        self[..].as_labels()
    }
}
