//! Distinct scores, and how many samples reach each.

use super::sort::sort_descending;
use crate::memory::Gather;

/// Distinct scores from the highest down, each with the number of samples at or above it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    values: Vec<f64>,
    at_least: Vec<u32>,
}

impl Tally {
    /// Counts `values`, which hold no NaN.
    pub(crate) fn of(mut values: Vec<f64>) -> Self {
        let mut no_tags = vec![(); values.len()];
        sort_descending(&mut values, &mut no_tags);
        Self::of_sorted(values)
    }

    pub(super) fn of_sorted(mut values: Vec<f64>) -> Self {
        debug_assert!(values.is_sorted_by(|a, b| a >= b));
        // Without ties, the counts are 1, 2, 3, … Each tie then shrinks to one entry, its last.
        let mut at_least: Vec<u32> = (1..values.len() as u32 + 1).gather();
        if values.iter().zip(values.iter().skip(1)).fold(false, |tied, (a, b)| tied | (a == b)) {
            let (mut last, mut previous) = (0, values[0]);
            for next in 0..values.len() {
                let value = values[next];
                last += usize::from(value != previous);
                (values[last], at_least[last], previous) = (value, next as u32 + 1, value);
            }
            values.truncate(last + 1);
            at_least.truncate(last + 1);
        }
        Self { values, at_least }
    }

    /// Counts each value, none of them NaN, as often as its weight says.
    pub(crate) fn weighted(mut weighted: Vec<(f64, usize)>) -> Self {
        let mut tally = Self::of(weighted.iter().map(|&(value, _)| value).gather());
        // Each value has now been counted once. Only the few heavier ones have more to add.
        weighted.retain(|&(_, weight)| weight > 1);
        weighted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut heavy, mut extra) = (weighted.into_iter().peekable(), 0);
        for (&value, count) in tally.values.iter().zip(&mut tally.at_least) {
            while let Some((_, weight)) = heavy.next_if(|&(other, _)| other == value) {
                extra += weight as u32 - 1;
            }
            *count += extra;
        }
        tally
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    /// For each of [`Self::values`], the number of samples at or above it.
    pub(crate) fn at_least(&self) -> &[u32] {
        &self.at_least
    }

    pub(crate) fn total(&self) -> usize {
        self.at_least.last().map_or(0, |&total| total as usize)
    }

    /// For each of the descending `thresholds`, the number of samples at or above it.
    pub(crate) fn at_thresholds(&self, thresholds: &[f64]) -> impl Iterator<Item = u32> {
        debug_assert!(thresholds.is_sorted_by(|a, b| a >= b));
        let (mut next, mut count) = (0, 0);
        // Between few thresholds lie many values, which are skipped in strides.
        let stride = (self.values.len() / (thresholds.len() + 1)).isqrt();
        thresholds.iter().map(move |&threshold| {
            while stride > 2
                && self.values.get(next + stride).is_some_and(|&value| value >= threshold)
            {
                next += stride;
            }
            while self.values.get(next).is_some_and(|&value| value >= threshold) {
                count = self.at_least[next];
                next += 1;
            }
            count
        })
    }

    /// The score at `position` of the descending order, with ties counted separately.
    pub(crate) fn nth_highest(&self, position: usize) -> f64 {
        self.values[self.at_least.partition_point(|&count| count as usize <= position)]
    }

    /// The lowest score that `threshold` flags. Used as a threshold, it flags the same samples.
    pub(crate) fn lowest_flagged(&self, threshold: f64) -> Option<f64> {
        self.values[..self.values.partition_point(|&value| value >= threshold)].last().copied()
    }
}
