//! Constant-time questions about the runs of some labels.

use std::ops::{Add, Range, Sub};

use super::{Labels, word_masks};
use crate::memory::Gather;
use crate::simd::BLOCK;

/// A number of samples, and the sum of their positions.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) sum: u64,
}

impl Moments {
    /// Of every sample in `range`, which is empty if it is reversed.
    #[inline]
    pub(crate) fn of(range: Range<usize>) -> Self {
        let count = range.len() as u64;
        Self { count, sum: count * range.start as u64 + count * count.saturating_sub(1) / 2 }
    }
}

impl Add for Moments {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum }
    }
}

impl Sub for Moments {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { count: self.count - other.count, sum: self.sum - other.sum }
    }
}

/// The anomalous samples of one block.
#[inline(always)]
fn moments_of_block(index: usize, bits: u64) -> Moments {
    // A position's binary digits are summed one at a time.
    const DIGITS: [u64; 6] = [
        0xAAAA_AAAA_AAAA_AAAA,
        0xCCCC_CCCC_CCCC_CCCC,
        0xF0F0_F0F0_F0F0_F0F0,
        0xFF00_FF00_FF00_FF00,
        0xFFFF_0000_FFFF_0000,
        0xFFFF_FFFF_0000_0000,
    ];
    let count = u64::from(bits.count_ones());
    let offsets = DIGITS.iter().rfold(0, |sum, digit| 2 * sum + (bits & digit).count_ones());
    Moments { count, sum: count * (index * BLOCK) as u64 + u64::from(offsets) }
}

impl Labels {
    /// As [`RunIndex::moments_in`], in time that grows with the range.
    #[inline(always)]
    pub(crate) fn moments_in(&self, range: Range<usize>) -> Moments {
        let mut total = Moments::default();
        for (word, mask) in word_masks(range) {
            total = total + moments_of_block(word, self.words()[word] & mask);
        }
        total
    }
}

/// Has an entry per block, not per run, and so stays in the cache as a sweep jumps about.
pub(crate) struct RunIndex<'a> {
    pub(crate) runs: &'a [Range<usize>],
    words: &'a [u64],
    /// One more than there are blocks, for the position just past the end.
    blocks: Vec<Block>,
}

struct Block {
    /// A bit where a run starts.
    starts: u64,
    /// In all earlier blocks: the runs that start, the anomalous samples, and their positions' sum.
    n_started: u32,
    count: u32,
    sum: u64,
}

impl<'a> RunIndex<'a> {
    pub(crate) fn new(labels: &'a Labels) -> Self {
        let words = labels.words();
        let (mut n_started, mut total, mut carry) = (0, Moments::default(), 0);
        let block = |index: usize| {
            let word = words.get(index).copied().unwrap_or(0);
            let starts = word & !(word << 1 | std::mem::replace(&mut carry, word >> 63));
            let block = Block { starts, n_started, count: total.count as u32, sum: total.sum };
            if word != 0 {
                n_started += starts.count_ones();
                total = total + moments_of_block(index, word);
            }
            block
        };
        Self { runs: labels.runs(), words, blocks: (0..words.len() + 1).map(block).gather() }
    }

    /// The number of runs that start before `position`.
    #[inline(always)]
    pub(crate) fn started_before(&self, position: usize) -> usize {
        let block = &self.blocks[position / BLOCK];
        (block.n_started + (block.starts & below(position)).count_ones()) as usize
    }

    /// The number of runs that `range`, which is not empty, meets.
    #[inline(always)]
    pub(crate) fn met_by(&self, range: &Range<usize>) -> usize {
        let first = self.words[range.start / BLOCK] >> (range.start % BLOCK) & 1;
        first as usize + self.started_before(range.end) - self.started_before(range.start + 1)
    }

    /// Of the anomalous samples in `range`.
    #[inline(always)]
    pub(crate) fn moments_in(&self, range: Range<usize>) -> Moments {
        self.moments_before(range.end) - self.moments_before(range.start)
    }

    #[inline(always)]
    fn moments_before(&self, position: usize) -> Moments {
        let index = position / BLOCK;
        let (block, word) = (&self.blocks[index], self.words.get(index).copied().unwrap_or(0));
        let earlier = Moments { count: block.count.into(), sum: block.sum };
        earlier + moments_of_block(index, word & below(position))
    }
}

/// The bits of a block that come before `position`.
#[inline(always)]
fn below(position: usize) -> u64 {
    (1 << (position % BLOCK)) - 1
}
