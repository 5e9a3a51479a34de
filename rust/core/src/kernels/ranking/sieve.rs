//! Reading the samples, and passing on only those that need a search among the cuts.
//!
//! Those at or below the lowest cut need none, and are just counted. With a good detector, or with
//! scores that are mostly zero, that is nearly all of them. Otherwise a [`Screen`] does better.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::screen::Screen;
use crate::data::scores::{Kept, Scores};
use crate::simd::BLOCK;

pub(super) struct Sieve<'a> {
    /// The blocks that are still to be read, and the samples to leave out of them.
    scores: Scores<'a>,
    hidden: &'a [u64],
    lowest: f64,
    /// The scored samples that it has read, less any that a screen has held back.
    pub(super) scored: u32,
    /// Those that it has not passed on, as they equal the lowest cut.
    pub(super) at_lowest: u32,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(scores: Scores<'a>, hidden: &'a [u64], lowest: f64) -> Self {
        debug_assert_eq!(hidden.len(), scores.len().div_ceil(BLOCK));
        Self { scores, hidden, lowest, scored: 0, at_lowest: 0 }
    }

    pub(super) fn is_done(&self) -> bool {
        self.hidden.is_empty()
    }

    /// A screen, if it is likely to do better than this alone.
    #[inline(always)]
    pub(super) fn screen(&self, cuts: &[f64]) -> Option<Screen> {
        let n_visible = self.hidden.iter().map(|word| word.count_zeros() as usize).sum();
        let is_better = Screen::suits(n_visible, cuts.len()) && self.passes_nearly_all();
        is_better.then(
            #[inline(always)]
            || Screen::new(self.scores, n_visible, cuts),
        )
    }

    /// Judged by evenly spaced samples. A screen is slow on those that this would drop.
    fn passes_nearly_all(&self) -> bool {
        const PROBES: usize = 128;
        let rows = (0..PROBES).map(|probe| probe * (self.scores.len() / PROBES));
        rows.filter(|&row| self.scores.get(row) > self.lowest).count() >= PROBES * 7 / 8
    }

    /// Reads blocks until `batch` is nearly full, and returns how many samples it holds.
    #[simd]
    #[inline(never)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, batch: &mut [f64]) -> usize {
        let Self { scores, hidden, .. } = *self;
        let (lowest, mut len, mut n_read) = (S::f64s::splat(simd, self.lowest), 0, 0);
        let mut spare = [0.0; BLOCK];
        // True lanes are -1, so subtracting a mask counts.
        let (mut scored, mut at_lowest) = (S::i64s::splat(simd, 0), S::i64s::splat(simd, 0));
        while len + BLOCK <= batch.len() && n_read < hidden.len() {
            let index = n_read;
            n_read += 1;
            if hidden[index] == u64::MAX {
                continue;
            }
            let block = scores.block(index, hidden[index], &mut spare);
            let mut kept = Kept::new(&mut batch[len..]);
            for lanes in block.chunks_exact(S::f64s::LEN) {
                let values = S::f64s::from_slice(simd, lanes);
                scored -= values.simd_eq(values).to_vector();
                at_lowest -= values.simd_eq(lowest).to_vector();
                kept.push::<S>(values, values.simd_gt(lowest));
            }
            len += kept.len;
        }
        self.scored += scored.reduce_sum() as u32;
        self.at_lowest += at_lowest.reduce_sum() as u32;
        self.skip(n_read);
        len
    }

    /// As [`Self::fill`], by means of `screen`. It also says whether that held back most samples.
    #[inline(always)]
    pub(super) fn fill_through(&mut self, screen: &mut Screen, batch: &mut [f64]) -> (usize, bool) {
        let (n_read, n_passed) = screen.sift(self.scores, self.hidden, batch);
        self.skip(n_read);
        let mut len = n_passed;
        if Scores::F64(&batch[..n_passed]).count_unscored() > 0 {
            len = 0;
            for next in 0..n_passed {
                batch[len] = batch[next];
                len += usize::from(!batch[len].is_nan());
            }
        }
        self.scored += len as u32;
        (len, 2 * n_passed < n_read * BLOCK)
    }

    #[inline(always)]
    fn skip(&mut self, n_blocks: usize) {
        let len = self.scores.len();
        self.scores = self.scores.slice(len.min(n_blocks * BLOCK)..len);
        self.hidden = &self.hidden[n_blocks..];
    }
}
