//! A generalised Pareto distribution, fitted to excesses by maximum likelihood.
//!
//! For a given ratio of shape to scale, the best shape is the mean of `ln(1 + ratio * excess)`
//! (Grimshaw 1993). That leaves a search in one dimension: first on a grid, then by golden section.

use crate::cancel::progress;

/// The tail `(1 + shape * excess / scale) ^ (-1 / shape)`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pareto {
    shape: f64,
    scale: f64,
}

/// The range of `ln(1 + ratio)` that is searched: from a hard upper end to very heavy tails.
const LOWEST: i32 = -30;
const HIGHEST: i32 = 80;
const STEP: u8 = 2;
/// Enough to narrow two steps of the grid down to what rounding lets the likelihood show.
const GOLDEN_STEPS: usize = 40;

impl Pareto {
    /// The `excesses` lie in (0, 1], and the largest is 1.
    pub(super) fn fit(excesses: &[f64]) -> Self {
        debug_assert!(excesses.contains(&1.0));
        let likelihood = |place: f64| Self::at(place, excesses).1;
        let grid = (LOWEST..=HIGHEST)
            .step_by(STEP.into())
            .map(|place| (likelihood(place.into()), f64::from(place)));
        let (_, start) = grid.fold((f64::NEG_INFINITY, 0.0), |a, b| if b.0 > a.0 { b } else { a });
        Self::at(
            golden_section(start - f64::from(STEP), start + f64::from(STEP), likelihood),
            excesses,
        )
        .0
    }

    /// The excess that is exceeded with this `probability`.
    pub(super) fn exceeded_with(self, probability: f64) -> f64 {
        let rarity = -probability.ln();
        if self.shape == 0.0 {
            self.scale * rarity
        } else {
            self.scale * (self.shape * rarity).exp_m1() / self.shape
        }
    }

    /// The best fit whose ratio is `exp(place) - 1`, and its mean log-likelihood.
    fn at(place: f64, excesses: &[f64]) -> (Self, f64) {
        progress(excesses.len());
        let (ratio, count) = (place.exp_m1(), excesses.len() as f64);
        if ratio == 0.0 {
            let scale = excesses.iter().sum::<f64>() / count;
            return (Self { shape: 0.0, scale }, -scale.ln() - 1.0);
        }
        let mean_log = sum_of_logs(ratio, excesses) / count;
        // Below -1 the likelihood has no maximum: it grows without bound at the largest excess.
        let shape = mean_log.max(-1.0);
        let scale = shape / ratio;
        (Self { shape, scale }, -scale.ln() - (1.0 + 1.0 / shape) * mean_log)
    }
}

/// The sum of `ln(1 + ratio * excess)`.
fn sum_of_logs(ratio: f64, excesses: &[f64]) -> f64 {
    // One logarithm serves a product of this many factors, which the searched range keeps finite.
    const FACTORS: usize = 8;
    // Closer to 0, adding 1 would round away digits that count.
    const SMALL: f64 = 1e-3;
    let one_by_one = |excesses: &[f64]| excesses.iter().map(|x| (ratio * x).ln_1p()).sum::<f64>();
    if ratio.abs() < SMALL {
        return one_by_one(excesses);
    }
    let (groups, rest) = excesses.as_chunks::<FACTORS>();
    let product = |group: &[f64; FACTORS]| group.iter().map(|x| 1.0 + ratio * x).product::<f64>();
    groups.iter().map(|group| product(group).ln()).sum::<f64>() + one_by_one(rest)
}

/// Where `function` peaks between `low` and `high`.
fn golden_section(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    let section = (5_f64.sqrt() - 1.0) / 2.0;
    let probe = |place: f64| (place, function(place));
    let (mut left, mut right) =
        (probe(high - section * (high - low)), probe(low + section * (high - low)));
    for _ in 0..GOLDEN_STEPS {
        if left.1 > right.1 {
            high = right.0;
            (left, right) = (probe(high - section * (high - low)), left);
        } else {
            low = left.0;
            (left, right) = (right, probe(low + section * (high - low)));
        }
    }
    low.midpoint(high)
}
