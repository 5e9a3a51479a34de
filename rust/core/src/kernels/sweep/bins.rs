//! The scores cut into a few bins, from the highest down, without any sorting.
//!
//! A threshold inside a bin flags all that its upper edge flags, and no more than its lower edge
//! does. Both are bit masks, from which a protocol can bound its score over the whole bin.

use std::borrow::Cow;
use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::kernels::ranking::{Order, Tally};
use crate::memory::{Gather, zeros};
use crate::simd::{BLOCK, pack_floats, vectorised};

/// About how many of a thousand samples each edge flags. Bins are finer at both ends, where a few
/// samples change the number of runs by a large factor.
const EDGES: [usize; 16] =
    [4, 10, 22, 45, 80, 120, 170, 250, 370, 540, 720, 850, 930, 970, 990, 997];
/// The edges are quantiles of at most this many samples.
const SAMPLE: usize = 4096;
/// A score that one sample in this many has gets a bin to itself.
const SAMPLES_PER_TIE: usize = 24;
/// The order of a larger bin takes too much memory to keep for the next search.
const MOST_KEPT: usize = 1 << 18;

#[derive(Debug, Clone)]
pub(crate) struct Bins {
    /// The lowest threshold of each bin.
    floors: Vec<f64>,
    /// What each edge flags, from nothing to every scored sample.
    edges: Vec<Labels>,
    orders: Vec<OnceCell<Order>>,
    stray_runs: Vec<OnceCell<usize>>,
}

/// The thresholds between two edges.
pub(crate) struct Bin<'a> {
    /// The samples that all of them flag.
    pub(crate) sure: &'a Labels,
    /// The samples that any of them flags.
    pub(crate) possible: &'a Labels,
    /// Its score, if it has room for only one. That score flags every possible sample.
    pub(crate) only_score: Option<f64>,
    order: &'a OnceCell<Order>,
    stray_runs: &'a OnceCell<usize>,
}

impl Bins {
    pub(crate) fn of(scores: Scores) -> Self {
        let floors = choose_floors(&sample(scores));
        let masks = vectorised!(flag_each(scores, &floors));
        let flagged = masks.into_iter().map(|words| Labels::from_words(words, scores.len()));
        Self {
            edges: [Labels::none(scores.len())].into_iter().chain(flagged).collect(),
            orders: vec![OnceCell::new(); floors.len()],
            stray_runs: vec![OnceCell::new(); floors.len()],
            floors,
        }
    }

    /// Those that hold any score.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Bin<'_>> {
        let is_used = |&place: &usize| self.edges[place].count() < self.edges[place + 1].count();
        (0..self.floors.len()).filter(is_used).map(|place| {
            let floor = self.floors[place];
            let is_tie = place > 0 && self.floors[place - 1] == floor.next_up();
            Bin {
                sure: &self.edges[place + usize::from(is_tie)],
                possible: &self.edges[place + 1],
                only_score: is_tie.then_some(floor),
                order: &self.orders[place],
                stray_runs: &self.stray_runs[place],
            }
        })
    }
}

impl Bin<'_> {
    /// Its samples that are not sure, sorted when first asked for.
    pub(crate) fn order(&self, scores: Scores) -> Cow<'_, Order> {
        let sort = || Order::among(scores, &self.possible.except(self.sure));
        if self.possible.count() - self.sure.count() > MOST_KEPT {
            Cow::Owned(sort())
        } else {
            Cow::Borrowed(self.order.get_or_init(sort))
        }
    }

    /// The fewest runs of alarms that miss every event, at any of its thresholds.
    ///
    /// A possible run that has a sure sample and no anomalous one holds at least one such run.
    pub(crate) fn least_stray_runs(&self, truth: &Labels) -> usize {
        *self.stray_runs.get_or_init(|| self.possible.n_runs_holding(self.sure, truth))
    }
}

fn sample(scores: Scores) -> Tally {
    // Jumps of the golden ratio do not fall into step with a period of the scores.
    let place = |count: usize| (count as u64).wrapping_mul(0x9E37_79B9) & 0xFFFF_FFFF;
    let rows = (0..SAMPLE.min(scores.len() / 16)).map(|x| (place(x) * scores.len() as u64) >> 32);
    Tally::of(rows.map(|row| scores.get(row as usize)).filter(|x| !x.is_nan()).collect())
}

/// Strictly descending, and down to minus infinity.
fn choose_floors(sample: &Tally) -> Vec<f64> {
    let mut ranks = EDGES.iter().map(|share| share * sample.total() / 1000).peekable();
    let (mut floors, mut above) = (Vec::new(), 0);
    for (&score, &at_least) in sample.values().iter().zip(sample.at_least()) {
        let (at_least, mut is_edge) = (at_least as usize, false);
        while ranks.next_if(|&rank| rank < at_least).is_some() {
            is_edge = true;
        }
        if at_least - above > sample.total() / SAMPLES_PER_TIE + 1 {
            floors.extend([score.next_up(), score]);
        } else if is_edge {
            floors.push(score);
        }
        above = at_least;
    }
    floors.push(f64::NEG_INFINITY);
    floors.dedup();
    floors
}

/// The prediction at each threshold, in one pass over the scores.
#[simd]
fn flag_each<S: Simd>(simd: S, scores: Scores, thresholds: &[f64]) -> Vec<Vec<u64>> {
    let n_blocks = scores.len().div_ceil(BLOCK);
    let mut masks: Vec<Vec<u64>> = thresholds.iter().map(|_| zeros(n_blocks)).gather();
    let mut spare = [0.0; BLOCK];
    for index in 0..n_blocks {
        let block = *scores.block(index, 0, &mut spare);
        for (mask, &threshold) in masks.iter_mut().zip(thresholds) {
            mask[index] = pack_floats(
                simd,
                &block,
                #[inline(always)]
                |x| x.simd_ge(threshold),
            );
        }
    }
    masks
}
