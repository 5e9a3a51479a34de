use proptest::prelude::*;

use super::inputs::{scores, seeded};
use super::{cases, on_each_level};
use crate::data::scores::Scores;
use crate::kernels::finite::{Extent, finite_above, finite_quantile, mean_plus_deviations};
use crate::kernels::grid::interpolate;

/// Checks the scores at both widths, beside the finite ones among them in their order.
fn at_each_width(wide: &[f64], check: impl Fn(Scores, &[f64])) {
    let narrow: Vec<f32> = wide.iter().map(|&x| x as f32).collect();
    for scores in [Scores::F64(wide), Scores::F32(&narrow)] {
        let all = (0..wide.len()).map(|row| scores.get(row));
        check(scores, &all.filter(|x| x.is_finite()).collect::<Vec<_>>());
    }
}

fn check_quantiles(scores: &[f64], shares: &[f64]) {
    at_each_width(scores, |scores, finite| {
        let mut sorted = finite.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        for &share in shares {
            let expected = sorted.len().checked_sub(1).map(|last| {
                let rank = last as f64 * share;
                let (low, high) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
                (interpolate(low, high, rank.fract()), sorted.len())
            });
            on_each_level(|| assert_eq!(finite_quantile(scores, share), expected));
        }
    });
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn extent_matches_a_scan((mut rng, len) in seeded(700)) {
        at_each_width(&scores(&mut rng, len), |scores, finite| {
            let end = |pick: fn(f64, f64) -> f64| finite.iter().copied().reduce(pick);
            let expected = end(f64::min).zip(end(f64::max)).map(|ends| (finite.len(), ends));
            on_each_level(|| {
                assert_eq!(Extent::of(scores).map(|x| (x.count, (x.lowest, x.highest))), expected);
            });
        });
    }

    #[test]
    fn scores_above_a_floor_match_a_filter((mut rng, len) in seeded(700)) {
        let values = scores(&mut rng, len);
        let row = rng.usize(..=len);
        at_each_width(&values, |scores, finite| {
            let floor = finite.get(row).copied().unwrap_or(0.0);
            let expected: Vec<f64> = finite.iter().copied().filter(|&x| x > floor).collect();
            on_each_level(|| assert_eq!(finite_above(scores, floor), expected));
        });
    }

    #[test]
    fn mean_and_deviation_match_two_passes((mut rng, len) in seeded(700), k in 0.0..4.0) {
        at_each_width(&scores(&mut rng, len), |scores, finite| {
            let unit = finite.iter().fold(f64::MIN_POSITIVE, |most, x| x.abs().max(most));
            let count = finite.len() as f64;
            let mean = finite.iter().map(|x| x / unit).sum::<f64>() / count;
            let variance = finite.iter().map(|x| (x / unit - mean).powi(2)).sum::<f64>() / count;
            let expected = mean + k * variance.sqrt();
            let close = (expected - 1e-12) * unit..=(expected + 1e-12) * unit;
            on_each_level(|| {
                let Some(extent) = Extent::of(scores) else { return };
                let actual = mean_plus_deviations(scores, k).unwrap();
                assert!(close.contains(&actual), "{actual:e} is not in {close:?}");
                assert!(extent.lowest < extent.highest || actual == extent.lowest);
            });
        });
    }

    #[test]
    fn quantiles_match_a_sort((mut rng, len) in seeded(1500)) {
        check_quantiles(&scores(&mut rng, len), &[0.0, rng.f64(), 1.0]);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn quantiles_match_a_sort_where_the_sample_bounds_them((mut rng, extra) in seeded(8000)) {
        let mut values = scores(&mut rng, 5000 + extra);
        // Half the time, the sampled rows are unlike all others.
        if rng.bool() {
            let odd = [-1e9, 1e9, 0.0, f64::NAN][rng.usize(..4)];
            values.iter_mut().step_by(127).for_each(|value| *value = odd);
        }
        check_quantiles(&values, &[0.0, 0.5, rng.f64(), 0.98, 1.0]);
    }
}
