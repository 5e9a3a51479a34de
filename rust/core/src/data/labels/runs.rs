//! Runs read straight from the bits, where a list of all of them would cost too much.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Labels;
use crate::memory::{Gather, Grow};
use crate::simd::{BLOCK, vectorised};

impl Labels {
    pub(crate) fn n_runs(&self) -> usize {
        vectorised!(count_starts(&self.words))
    }

    /// The number of runs that hold an anomalous sample of `wanted`, and none of `unwanted`.
    pub(crate) fn n_runs_holding(&self, wanted: &Self, unwanted: &Self) -> usize {
        vectorised!(count_holding(&self.words, &wanted.words, &unwanted.words))
    }

    /// The runs in `range`, cut off at its ends.
    #[inline(always)]
    pub(crate) fn runs_in(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut done = range.start;
        std::iter::from_fn(move || {
            let start = self.next(true, done..range.end);
            done = self.next(false, start..range.end);
            (start < done).then_some(start..done)
        })
    }

    /// The whole runs that hold an anomalous sample of `other`, in order.
    pub(crate) fn runs_meeting(&self, other: &Self) -> Vec<Range<usize>> {
        if 4 * other.runs().len() > self.n_runs() {
            // With few runs here for each one there, it is quicker to go through them all.
            return self
                .runs()
                .iter()
                .filter(|&run| other.first_in(run.clone()).is_some())
                .cloned()
                .gather();
        }
        let (mut runs, mut done) = (Vec::new(), 0);
        for event in other.runs() {
            for part in self.runs_in(event.start.max(done)..event.end) {
                done = self.next(false, part.end..self.len);
                runs.put(self.start_of_run(part.start)..done);
            }
        }
        runs
    }

    /// The first sample in `range` with this label, or else the end of the range.
    #[inline(always)]
    fn next(&self, label: bool, range: Range<usize>) -> usize {
        let mut sample = range.start;
        while sample < range.end {
            let word = self.words[sample / BLOCK];
            let bits = (if label { word } else { !word }) >> (sample % BLOCK);
            if bits != 0 {
                return range.end.min(sample + bits.trailing_zeros() as usize);
            }
            sample += BLOCK - sample % BLOCK;
        }
        range.end
    }

    /// Where the run that holds `sample` starts.
    fn start_of_run(&self, sample: usize) -> usize {
        let mut block = sample / BLOCK;
        let mut normal = !self.words[block] & ((1 << (sample % BLOCK)) - 1);
        while normal == 0 && block > 0 {
            block -= 1;
            normal = !self.words[block];
        }
        (block + 1) * BLOCK - normal.leading_zeros() as usize
    }
}

#[simd]
fn count_starts<S: Simd>(_: S, words: &[u64]) -> usize {
    let starts =
        |word: u64, before: u64| (word & !(word << 1 | before >> 63)).count_ones() as usize;
    let mut count = words.first().map_or(0, |&first| starts(first, 0));
    for pair in words.windows(2) {
        count += starts(pair[1], pair[0]);
    }
    count
}

/// Read a mask as one long number. To add some bits of a run of ones to it sends a carry to the
/// zero just past that run, however many bits they are. So one sum marks the runs that hold any.
#[simd]
fn count_holding<S: Simd>(_: S, words: &[u64], wanted: &[u64], unwanted: &[u64]) -> usize {
    let (mut count, mut carries) = (0, [false; 2]);
    for ((&word, &wanted), &unwanted) in words.iter().zip(wanted).zip(unwanted) {
        let mark = |seeds: u64, carry: &mut bool| {
            let sum = u128::from(word) + u128::from(word & seeds) + u128::from(*carry);
            *carry = sum >> 64 != 0;
            sum as u64 & !word
        };
        let counted = mark(wanted, &mut carries[0]) & !mark(unwanted, &mut carries[1]);
        count += counted.count_ones() as usize;
    }
    count + usize::from(carries[0] && !carries[1])
}
