//! Sampled thresholds, for reproducing scorers that do not try every score.

use crate::error::{Result, check_range};
use crate::kernels::ranking::Tally;
use crate::memory::Gather;

/// The largest grid of thresholds.
pub const MAX_THRESHOLDS: usize = 10_000_000;

/// `thresholds` without those that a tie or rounding keeps from descending strictly.
pub(crate) fn descending(thresholds: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut grid: Vec<f64> = thresholds.gather();
    grid.dedup_by(|next, kept| next >= kept);
    grid
}

/// The distinct values of NumPy's `quantile(scores, linspace(0, 1, size))`, descending.
pub(crate) fn quantile_grid(scores: &Tally, size: usize) -> Result<Vec<f64>> {
    check_range("n_thresholds", size, 1..=MAX_THRESHOLDS)?;
    if scores.total() == 0 {
        return Ok(Vec::new());
    }
    Ok(descending(linspace(0.0, 1.0, size).rev().map(|share| quantile(scores, share))))
}

/// NumPy's linear `quantile` of at least one score, to the last bit.
pub(crate) fn quantile(scores: &Tally, share: f64) -> f64 {
    let last = scores.total() - 1;
    let position = last as f64 * share;
    let (below, t) = (position as usize, position.fract());
    let low = scores.nth_highest(last - below);
    let high = scores.nth_highest((last - below).saturating_sub(1));
    interpolate(low, high, t)
}

/// The share `t` of the way from `low` to `high`, rounded as NumPy's `quantile` rounds it.
pub(crate) fn interpolate(low: f64, high: f64, t: f64) -> f64 {
    match high - low {
        _ if t == 0.0 => low,
        gap if gap.is_finite() && t < 0.5 => low + gap * t,
        gap if gap.is_finite() => high - gap * (1.0 - t),
        _ if low.is_finite() && high.is_finite() => low * (1.0 - t) + high * t,
        _ => high,
    }
}

/// NumPy's `linspace`, to the last bit.
pub(crate) fn linspace(start: f64, stop: f64, size: usize) -> impl DoubleEndedIterator<Item = f64> {
    // Halving is exact, and keeps the span of the most extreme floats finite.
    let scale = if (stop - start).is_finite() { 1.0 } else { 2.0 };
    let step = (stop / scale - start / scale) / (size.max(2) - 1) as f64;
    (0..size).map(move |i| {
        if i > 0 && i == size - 1 { stop } else { (i as f64 * step + start / scale) * scale }
    })
}

/// Raises each threshold of `grid` to the lowest score that it flags.
pub(crate) fn observed(scores: &Tally, grid: Vec<f64>) -> Vec<f64> {
    descending(grid.into_iter().filter_map(|threshold| scores.lowest_flagged(threshold)))
}
