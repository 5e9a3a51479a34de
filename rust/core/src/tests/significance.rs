use proptest::prelude::*;

use super::inputs::seeded;
use super::{assert_close, cases};
use crate::{Better, Error, Estimate, Metric, Share, Totals, cancellable, holm, wilcoxon};

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn wilcoxon_matches_every_pattern_of_signs((mut rng, len) in seeded(12)) {
        let differences: Vec<f64> = (0..len.min(12)).map(|_| f64::from(rng.i8(-4..=4))).collect();
        let kept: Vec<f64> = differences.iter().copied().filter(|&x| x != 0.0).collect();
        let rank = |x: f64| {
            let below = kept.iter().filter(|other| other.abs() < x.abs()).count();
            let up_to = kept.iter().filter(|other| other.abs() <= x.abs()).count();
            (below + up_to + 1) as f64 / 2.0
        };
        let ranks: Vec<f64> = kept.iter().map(|&x| rank(x)).collect();
        let seen: f64 = kept.iter().map(|&x| rank(x).copysign(x)).sum();
        let sum = |signs: u32| ranks.iter().enumerate().map(|(i, rank)| if signs >> i & 1 == 1 { *rank } else { -rank }).sum();
        let sums: Vec<f64> = (0..1 << kept.len()).map(sum).collect();
        let share = |count: usize| count as f64 / sums.len() as f64;

        let test = wilcoxon(&differences);
        assert_close(test.greater, share(sums.iter().filter(|&&sum| sum >= seen).count()));
        assert_close(test.two_sided, share(sums.iter().filter(|sum| sum.abs() >= seen.abs()).count()));
    }

    #[test]
    fn holm_matches_its_definition((mut rng, len) in seeded(12)) {
        let raw: Vec<f64> = (0..len).map(|_| f64::from(rng.u8(..=10)).powi(3) / 1000.0).collect();
        let scaled = |p: f64| p * raw.iter().filter(|&&other| other >= p).count() as f64;
        for (own, corrected) in raw.iter().zip(holm(&raw)) {
            let highest = raw.iter().filter(|&p| p <= own).map(|&p| scaled(p)).fold(0.0, f64::max);
            assert_close(corrected, highest.min(1.0));
        }
    }
}

#[test]
fn wilcoxon_does_not_jump_where_it_stops_being_exact() {
    for sign in [1.0, -1.0] {
        let signed = |rank: i32| sign * f64::from(if rank % 11 < 5 { -rank } else { rank });
        let mut differences: Vec<f64> = (1..=500).map(signed).collect();
        let exact = wilcoxon(&differences);
        differences.push(0.5);
        let normal = wilcoxon(&differences);
        assert!((exact.greater - normal.greater).abs() < 1e-3);
        assert!((exact.two_sided - normal.two_sided).abs() < 2e-3);
    }
}

#[test]
fn the_better_side_follows_the_metric_and_a_failure_loses() {
    assert_eq!(Better::Lower.p_of_first(&[[0.1, 0.5]; 3]), 0.125);
    assert_eq!(Better::Higher.p_of_first(&[[0.1, 0.5]; 3]), 1.0);
    for better in [Better::Higher, Better::Lower] {
        assert_eq!(better.p_of_first(&[[0.5, f64::NAN]; 3]), 0.125);
        assert_eq!(better.p_of_first(&[[f64::NAN, 0.5]; 3]), 1.0);
    }
}

#[test]
fn ragged_tables_are_refused_and_pairs_can_be_cancelled() {
    let ragged = [vec![0.1, 0.2, 0.3], vec![0.1]];
    assert!(Better::Higher.friedman(3, &ragged).is_err());
    assert!(Better::Higher.pairwise(3, &ragged).is_err());
    let mut rng = fastrand::Rng::with_seed(0);
    let large: Vec<Vec<f64>> = (0..500).map(|_| (0..100).map(|_| rng.f64()).collect()).collect();
    let stopped = cancellable(|| true, || Better::Higher.pairwise(100, &large));
    assert!(matches!(stopped, Err(Error::Cancelled)));
}

#[test]
fn a_pooled_run_without_a_value_counts_as_the_worst() {
    let run =
        |part, whole| vec![vec![Totals { penalty: Share { part, whole }, ..Totals::default() }]];
    let estimate = Estimate::of_totals(Metric::FalseAlarmRate, &[run(1.0, 2.0), run(0.0, 0.0)]);
    assert_eq!(estimate.value, 0.75);
}

#[test]
fn too_few_series_or_runs_give_no_spread() {
    let one = Estimate::of_means(&[vec![0.5]]);
    assert!(one.value == 0.5 && one.low.is_nan() && one.run_deviation.is_nan());
    assert!(Estimate::of_means(&[]).value.is_nan());
}
