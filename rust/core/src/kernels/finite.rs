//! Summaries of the finite scores, without sorting or copying them.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::scores::Scores;
use crate::data::statistics::middle_pair;
use crate::memory::{Gather, Grow};
use crate::simd::{BLOCK, pack, vectorised};

/// How many scores are finite, and between which values they lie.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) count: usize,
    pub(crate) lowest: f64,
    pub(crate) highest: f64,
}

impl Extent {
    /// `None` if no score is finite.
    pub(crate) fn of(scores: Scores) -> Option<Self> {
        Some(vectorised!(extent(scores))).filter(|extent| extent.count > 0)
    }
}

/// The mean of the finite scores plus `k` of their standard deviations, in the population form.
pub(crate) fn mean_plus_deviations(scores: Scores, k: f64) -> Option<f64> {
    // Measured from a middling score, one pass loses no digits, and equal scores deviate by 0.
    let mut sample = finite_sample(scores, scores.len() / 64 + 1);
    let centre = match middle_pair(&mut sample, f64::total_cmp) {
        Some((middle, _)) => middle,
        None => Extent::of(scores)?.lowest,
    };
    let mut unit = 1.0;
    let (mut mean, mut mean_square) = vectorised!(mean_powers(scores, centre, unit));
    if !(1e-200..1e200).contains(&mean_square) {
        // Squares may have overflowed or vanished. In units of the largest score they cannot.
        let Extent { lowest, highest, .. } = Extent::of(scores)?;
        unit = lowest.abs().max(highest.abs()).clamp(1e-300, 1e300);
        (mean, mean_square) = vectorised!(mean_powers(scores, centre, unit));
    }
    let margin = mean + k * (mean_square - mean * mean).max(0.0).sqrt();
    Some(if (margin * unit).is_finite() {
        centre + margin * unit
    } else {
        (centre / unit + margin) * unit
    })
}

fn finite_sample(scores: Scores, stride: usize) -> Vec<f64> {
    let rows = (0..scores.len()).step_by(stride);
    rows.map(|row| scores.get(row)).filter(|score| score.is_finite()).gather()
}

/// The finite scores that are strictly above `floor`, in their order.
pub(crate) fn finite_above(scores: Scores, floor: f64) -> Vec<f64> {
    vectorised!(split(scores, floor, f64::INFINITY)).between
}

/// NumPy's linear `quantile` of the finite scores, with their number. `None` without any.
///
/// A sample of the scores gives two bounds that nearly always enclose the answer. One pass counts
/// the scores outside them and keeps the few inside, among which the answer is then selected.
pub(crate) fn finite_quantile(scores: Scores, share: f64) -> Option<(f64, usize)> {
    let (low, high) = likely_bounds(scores, share);
    let among = |low, high| vectorised!(split(scores, low, high)).quantile(share);
    among(low, high).or_else(|| among(f64::MIN, f64::MAX))
}

fn likely_bounds(scores: Scores, share: f64) -> (f64, f64) {
    // A prime, so that few periods hide from the sample.
    const STRIDE: usize = 127;
    let mut sample = finite_sample(scores, STRIDE);
    let expected = share * sample.len() as f64;
    let slack = 4.0 * (expected * (1.0 - share)).sqrt() + 4.0;
    let mut at = |rank: f64| {
        let is_inside = rank >= 0.0 && (rank as usize) < sample.len();
        is_inside.then(|| *sample.select_nth_unstable_by(rank as usize, f64::total_cmp).1)
    };
    (at(expected - slack).unwrap_or(f64::MIN), at(expected + slack).unwrap_or(f64::MAX))
}

/// The finite scores, set against two bounds.
struct Split {
    low: f64,
    high: f64,
    count: usize,
    below_low: usize,
    up_to_low: usize,
    between: Vec<f64>,
    up_to_high: usize,
}

impl Split {
    /// `None` if the answer lies outside the bounds.
    fn quantile(mut self, share: f64) -> Option<(f64, usize)> {
        let last = self.count.checked_sub(1)?;
        let position = last as f64 * share;
        let below = position as usize;
        let (low, high) = (self.nth_lowest(below)?, self.nth_lowest((below + 1).min(last))?);
        Some((super::grid::interpolate(low, high, position.fract()), self.count))
    }

    fn nth_lowest(&mut self, rank: usize) -> Option<f64> {
        debug_assert!(
            self.low <= self.high && self.up_to_low + self.between.len() <= self.up_to_high
        );
        if !(self.below_low..self.up_to_high).contains(&rank) {
            return None;
        }
        Some(match rank.checked_sub(self.up_to_low) {
            None => self.low,
            Some(inner) if inner >= self.between.len() => self.high,
            Some(inner) => *self.between.select_nth_unstable_by(inner, f64::total_cmp).1,
        })
    }
}

#[simd]
fn split<S: Simd>(simd: S, scores: Scores, low: f64, high: f64) -> Split {
    let (mut count, mut below_low, mut up_to_low, mut up_to_high) = (0, 0, 0, 0);
    let (mut between, mut spare) = (Vec::new(), [0.0; BLOCK]);
    for index in 0..scores.len().div_ceil(BLOCK) {
        let block = scores.block(index, 0, &mut spare);
        let finite = pack(simd, block, f64::is_finite);
        let is_up_to_low = finite & pack(simd, block, |x| x <= low);
        count += finite.count_ones() as usize;
        below_low += (finite & pack(simd, block, |x| x < low)).count_ones() as usize;
        up_to_low += is_up_to_low.count_ones() as usize;
        up_to_high += (finite & pack(simd, block, |x| x <= high)).count_ones() as usize;
        let mut inside = finite & !is_up_to_low & pack(simd, block, |x| x < high);
        while inside != 0 {
            between.put(block[inside.trailing_zeros() as usize]);
            inside &= inside - 1;
        }
    }
    Split { low, high, count, below_low, up_to_low, between, up_to_high }
}

#[simd]
fn extent<S: Simd>(simd: S, scores: Scores) -> Extent {
    let infinity = f64x8::splat(simd, f64::INFINITY);
    let (mut lowest, mut highest, mut count) = (infinity, -infinity, 0);
    let mut spare = [0.0; BLOCK];
    for index in 0..scores.len().div_ceil(BLOCK) {
        for group in scores.block(index, 0, &mut spare).as_chunks().0 {
            let values = f64x8::load_array_ref(simd, group);
            let is_finite = values.abs().simd_lt(infinity);
            count += is_finite.to_bitmask().count_ones() as usize;
            lowest = lowest.min(is_finite.select(values, infinity));
            highest = highest.max(is_finite.select(values, -infinity));
        }
    }
    Extent { count, lowest: -(-lowest).reduce_max(), highest: highest.reduce_max() }
}

/// The means of `(score - centre) / unit` and of its square, over the finite scores.
#[simd]
fn mean_powers<S: Simd>(simd: S, scores: Scores, centre: f64, unit: f64) -> (f64, f64) {
    let (zero, scale) = (f64x8::splat(simd, 0.0), unit.recip());
    let (mut sums, mut squares, mut count) = (zero, zero, 0);
    let mut spare = [0.0; BLOCK];
    for index in 0..scores.len().div_ceil(BLOCK) {
        let (mut block_sums, mut block_squares) = (zero, zero);
        for group in scores.block(index, 0, &mut spare).as_chunks().0 {
            let values = f64x8::load_array_ref(simd, group);
            let is_finite = values.abs().simd_lt(f64::INFINITY);
            let offsets = is_finite.select(values * scale - centre * scale, zero);
            count += is_finite.to_bitmask().count_ones();
            block_sums += offsets;
            block_squares += offsets * offsets;
        }
        sums += block_sums;
        squares += block_squares;
    }
    let mean = |lanes: f64x8<S>| lanes.as_slice().iter().sum::<f64>() / f64::from(count);
    (mean(sums), mean(squares))
}
