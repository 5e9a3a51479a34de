//! The scores cut into a few bins, from the highest down, without any sorting.
//!
//! A threshold inside a bin flags all that its upper edge flags, and no more than its lower edge
//! does. Both are bit masks, from which a protocol can bound its score over the whole bin.

use std::borrow::Cow;
use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::cancel::progress_at;
use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::kernels::ranking::{Order, sort_descending};
use crate::memory::{Gather, zeros};
use crate::simd::{BLOCK, pack_floats, vectorised};

/// About how many of a thousand samples each edge flags. Bins are finer at both ends, where a few
/// samples change the number of runs by a large factor.
const EDGES: [usize; 13] = [8, 20, 45, 80, 125, 180, 250, 340, 460, 620, 800, 930, 985];
/// The edges are quantiles of at most this many samples.
const SAMPLE: usize = 4096;
/// A score that one sample in this many has gets a bin to itself.
const SAMPLES_PER_TIE: usize = 24;
/// A bin of more samples than this is worth a pass over all scores, to cut it into `PARTS`. Tests
/// reach that with short series.
const LARGE: usize = if cfg!(test) { 600 } else { 1 << 19 };
const PARTS: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Bins<'a> {
    /// Some of their scores, drawn evenly.
    sample: Cow<'a, [f64]>,
    /// The lowest threshold of each bin.
    floors: Vec<f64>,
    /// What each edge flags, from the top of the first bin to the floor of the last.
    edges: Vec<Cow<'a, Labels>>,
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
    floor: f64,
    sample: &'a [f64],
    order: &'a OnceCell<Order>,
    stray_runs: &'a OnceCell<usize>,
}

impl<'a> Bins<'a> {
    /// Of all scored samples.
    pub(crate) fn of(scores: Scores) -> Self {
        let sample = draw_sample(scores);
        let floors = choose_floors(&sample);
        let edges = [Labels::none(scores.len())].into_iter().chain(flagged_at(scores, &floors));
        Self::new(sample.into(), floors, edges.map(Cow::Owned).collect())
    }

    fn new(sample: Cow<'a, [f64]>, floors: Vec<f64>, edges: Vec<Cow<'a, Labels>>) -> Self {
        let (orders, stray_runs) =
            (vec![OnceCell::new(); floors.len()], vec![OnceCell::new(); floors.len()]);
        Self { sample, floors, edges, orders, stray_runs }
    }

    /// Those that hold any score.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Bin<'_>> {
        let is_used = |&place: &usize| self.edges[place].count() < self.edges[place + 1].count();
        (0..self.floors.len()).filter(is_used).map(|place| {
            let (floor, limit) = (self.floors[place], self.floors[..place].last().copied());
            // `choose_floors` puts a large tie between two neighbouring floats.
            let is_tie = limit == Some(floor.next_up());
            let reach = |floor: f64| self.sample.partition_point(|&score| score >= floor);
            Bin {
                sure: &self.edges[place + usize::from(is_tie)],
                possible: &self.edges[place + 1],
                only_score: is_tie.then_some(floor),
                floor,
                sample: &self.sample[limit.map_or(0, reach)..reach(floor)],
                order: &self.orders[place],
                stray_runs: &self.stray_runs[place],
            }
        })
    }
}

impl<'a> Bin<'a> {
    /// Its samples that are not sure, sorted when first asked for.
    pub(crate) fn order(&self, scores: Scores) -> &Order {
        self.order.get_or_init(|| Order::among(scores, &self.possible.except(self.sure)))
    }

    /// Finer bins, if it is large. Their ceilings are lower, and their orders take less memory.
    pub(crate) fn parts(&self, scores: Scores) -> Option<Bins<'a>> {
        if self.possible.count() - self.sure.count() <= LARGE || self.sample.len() < PARTS {
            return None;
        }
        let mut floors: Vec<f64> =
            (1..PARTS).map(|part| self.sample[part * self.sample.len() / PARTS]).collect();
        floors.retain(|&floor| floor > self.floor);
        floors.dedup();
        let inner = flagged_at(scores, &floors).map(Cow::Owned);
        let edges = [Cow::Borrowed(self.sure)]
            .into_iter()
            .chain(inner)
            .chain([Cow::Borrowed(self.possible)]);
        floors.push(self.floor);
        // With no sample, the parts are not cut again.
        Some(Bins::new(Cow::default(), floors, edges.collect()))
    }

    /// The fewest runs of alarms that miss every event, at any of its thresholds.
    ///
    /// A possible run that has a sure sample and no anomalous one holds at least one such run.
    pub(crate) fn least_stray_runs(&self, truth: &Labels) -> usize {
        *self.stray_runs.get_or_init(|| self.possible.n_runs_holding(self.sure, truth))
    }
}

/// Descending, and without NaN.
fn draw_sample(scores: Scores) -> Vec<f64> {
    // Jumps of the golden ratio do not fall into step with a period of the scores.
    let place = |count: usize| (count as u64).wrapping_mul(0x9E37_79B9) & 0xFFFF_FFFF;
    let rows = (0..SAMPLE.min(scores.len() / 16)).map(|x| (place(x) * scores.len() as u64) >> 32);
    let mut sample: Vec<f64> = rows.map(|row| scores.get(row as usize)).collect();
    sample.retain(|score| !score.is_nan());
    let mut no_tags = vec![(); sample.len()];
    sort_descending(&mut sample, &mut no_tags);
    sample
}

/// Strictly descending, and down to minus infinity.
fn choose_floors(sample: &[f64]) -> Vec<f64> {
    let mut ranks = EDGES.iter().map(|share| share * sample.len() / 1000).peekable();
    let (mut floors, mut at_least) = (Vec::new(), 0);
    for tied in sample.chunk_by(|a, b| a == b) {
        at_least += tied.len();
        let n_edges = std::iter::from_fn(|| ranks.next_if(|&rank| rank < at_least)).count();
        if tied.len() > sample.len() / SAMPLES_PER_TIE + 1 {
            floors.extend([tied[0].next_up(), tied[0]]);
        } else if n_edges > 0 {
            floors.push(tied[0]);
        }
    }
    floors.push(f64::NEG_INFINITY);
    floors.dedup();
    floors
}

fn flagged_at(scores: Scores, thresholds: &[f64]) -> impl Iterator<Item = Labels> + use<> {
    let (masks, len) = (vectorised!(flag_each(scores, thresholds)), scores.len());
    masks.into_iter().map(move |words| Labels::from_words(words, len))
}

/// The prediction at each threshold, in one pass over the scores.
#[simd]
fn flag_each<S: Simd>(simd: S, scores: Scores, thresholds: &[f64]) -> Vec<Vec<u64>> {
    let n_blocks = scores.len().div_ceil(BLOCK);
    let mut masks: Vec<Vec<u64>> = thresholds.iter().map(|_| zeros(n_blocks)).gather();
    let mut spare = [0.0; BLOCK];
    for index in 0..n_blocks {
        progress_at(index * BLOCK + BLOCK - 1);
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
