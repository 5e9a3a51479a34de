//! How many normal samples lie above, and at, each cut.
//!
//! The samples are never sorted. Each finds its slot among the cuts and adds one to that slot's
//! count. Running sums over the slots, from the top down, then give the number above each cut and
//! the number at or above it. Most samples are spared even that, by a [`Screen`] or a [`Sieve`].

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8};
use fearless_simd_macros::simd;

use super::buckets::{Buckets, accumulate, spaced};
use super::cuts::{BATCH, Cuts, increment};
use super::screen::Screen;
use super::sieve::Sieve;
use super::sort::{PARTS, Sorter};
use crate::cancel::progress;
use crate::data::scores::Scores;
use crate::memory::zeros;
use crate::simd::vectorised;

/// Up to this many cuts, comparing a sample with each is quicker than looking it up.
const FEW_CUTS: usize = 20;
/// Past this many cuts their table outgrows every cache. Samples are then roughly sorted first,
/// many at a time, so that they visit the table in order.
const CACHED_CUTS: usize = 600_000;

/// The scored normal samples of a series, counted against strictly descending cuts.
#[derive(Debug, Clone)]
pub(crate) struct Ranks {
    /// For each cut the count above it, then the count at or above it. Last comes the total.
    counts: Vec<u32>,
}

impl Ranks {
    /// Counts the samples whose bit is clear in `hidden`.
    pub(crate) fn new(scores: Scores, hidden: &[u64], cuts: &[f64]) -> Self {
        debug_assert!(cuts.is_sorted_by(|a, b| a > b));
        // Without cuts only the total is wanted. A stand-in cut gives it, and is removed below.
        let some_cuts = if cuts.is_empty() { &[f64::INFINITY] } else { cuts };
        let mut sieve = Sieve::new(scores, hidden, some_cuts[some_cuts.len() - 1]);
        let mut counts = zeros(2 * some_cuts.len() + 1);
        let mut screen = None;
        if cuts.len() <= FEW_CUTS {
            vectorised!(compare_with_each(&mut sieve, some_cuts, &mut counts));
        } else {
            screen = vectorised!(look_up(&mut sieve, cuts, &mut counts));
        }
        counts[2 * some_cuts.len() - 1] += sieve.at_lowest;
        counts[2 * some_cuts.len()] = sieve.scored;
        if let Some(screen) = screen {
            screen.add_to(&mut counts);
        }
        debug_assert!(counts.is_sorted(), "a lower cut flags no fewer samples");
        counts.drain(..2 * (some_cuts.len() - cuts.len()));
        Self { counts }
    }

    /// For each cut, the number of samples above it and the number at or above it.
    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        self.counts.as_chunks().0
    }

    /// For each cut, the number of samples at or above it.
    pub(crate) fn at_least(&self) -> impl Iterator<Item = u32> {
        self.pairs().iter().map(|&[_, at_least]| at_least)
    }

    pub(crate) fn total(&self) -> usize {
        self.counts[self.counts.len() - 1] as usize
    }
}

/// Counts the samples above each cut, and at or above it, by comparing every pair.
#[simd]
fn compare_with_each<S: Simd>(simd: S, sieve: &mut Sieve, cuts: &[f64], counts: &mut [u32]) {
    let mut batch = [0.0; BATCH];
    while !sieve.is_done() {
        let len = sieve.fill(simd, &mut batch);
        let padded = len.next_multiple_of(8);
        batch[len..padded].fill(f64::NAN);
        for (&cut, [above, at_least]) in cuts.iter().zip(counts.as_chunks_mut().0) {
            let mut sums = [i64x8::splat(simd, 0); 2];
            for group in batch[..padded].as_chunks().0 {
                let values = f64x8::load_array_ref(simd, group);
                sums[0] -= values.simd_gt(cut).to_vector();
                sums[1] -= values.simd_ge(cut).to_vector();
            }
            *above += sums[0].reduce_sum() as u32;
            *at_least += sums[1].reduce_sum() as u32;
        }
    }
}

/// Gives the counts of [`compare_with_each`] from the slot of each sample, but for the samples that
/// the returned screen holds.
#[simd]
fn look_up<S: Simd>(simd: S, sieve: &mut Sieve, cuts: &[f64], slots: &mut [u32]) -> Option<Screen> {
    let (mut table, mut sorter) = (Cuts::new(cuts), Sorter::default());
    let parts = (cuts.len() > CACHED_CUTS).then(|| Buckets::fit(&spaced(cuts), PARTS));
    let mut batches: Vec<[f64; BATCH]> = zeros(parts.map_or(1, |_| cuts.len() / BATCH));
    let mut screen = sieve.screen(cuts);
    // A screen that passes on most samples, as with ties, is paused for more and more turns. So is
    // one that reads nothing, which leaves the last few blocks to the sieve.
    let (mut pause, mut next_pause) = (0_usize, 32);
    while !sieve.is_done() {
        let room = batches.as_flattened_mut();
        let len = match &mut screen {
            Some(screen) if pause == 0 => {
                let (len, has_paid) = sieve.fill_through(screen, room);
                if !has_paid {
                    (pause, next_pause) = (next_pause, 2 * next_pause);
                }
                len
            }
            _ => {
                pause = pause.saturating_sub(1);
                sieve.fill(simd, room)
            }
        };
        progress(len);
        if let Some(parts) = parts {
            sorter.distribute(&mut room[..len], &mut vec![(); len], parts);
        }
        for (batch, start) in batches.iter().zip((0..len).step_by(BATCH)) {
            increment(slots, table.place(simd, batch, BATCH.min(len - start)));
        }
    }
    accumulate(slots);
    screen
}
