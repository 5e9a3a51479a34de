use proptest::prelude::*;

use super::inputs::{count, distinct, flagged, label_pairs, runs, series};
use super::{assert_close, cases, on_each_level};
use crate::{
    Affiliation, BalancedPointAdjusted, Bias, Cardinality, Composite, EventWise, PointAdjusted,
    PointReport, Pointwise, Protocol, RangeBased, Report, Search, SegmentWise, Series, f_beta,
};

pub fn adjusted(truth: &[bool], flags: &[bool], protocol: PointAdjusted) -> Vec<bool> {
    let mut adjusted = flags.to_vec();
    for event in runs(truth) {
        let inside = &flags[event.clone()];
        let first = inside.iter().position(|&flag| flag);
        if protocol.delay.is_some_and(|delay| first.is_none_or(|first| first > delay)) {
            adjusted[event].fill(false);
        } else if count(inside) as f64 / inside.len() as f64 > protocol.k {
            adjusted[event].fill(true);
        }
    }
    adjusted
}

fn assert_counts(report: PointReport, truth: &[bool], flags: &[bool]) {
    let pairs = |pair| truth.iter().zip(flags).filter(|&(&t, &p)| (t, p) == pair).count();
    assert_eq!(
        (report.true_positives, report.false_positives, report.false_negatives),
        (pairs((true, true)), pairs((false, true)), pairs((true, false)))
    );
}

/// The sweep and the search against scoring afresh at every distinct score.
pub fn check_sweep(protocol: &impl Protocol, truth: &[bool], scores: &[f64], beta: f64) {
    let thresholds = distinct(scores);
    let reports: Vec<_> =
        thresholds.iter().map(|&t| protocol.score(truth, &flagged(scores, t)).unwrap()).collect();
    let values: Vec<f64> =
        reports.iter().map(|r| f_beta(r.precision(), r.recall(), beta).unwrap()).collect();
    let top = values.iter().copied().fold(f64::NAN, f64::max);
    let winner = values.iter().position(|&value| value >= top - 1e-12);
    on_each_level(|| {
        let series = Series::new(truth, scores).unwrap();
        let best = series.best_threshold(protocol, Search { beta, n_thresholds: None }).unwrap();
        assert_close(best.threshold, winner.map_or(f64::NAN, |winner| thresholds[winner]));
        if let Some(winner) = winner {
            assert_close(best.f_beta, top);
            assert_close(best.report.f1(), reports[winner].f1());
        }
        let curve = series.curve(protocol).unwrap();
        assert_eq!(curve.threshold, thresholds);
        assert_eq!((curve.precision.len(), curve.recall.len()), (reports.len(), reports.len()));
        for (i, report) in reports.iter().enumerate() {
            assert_close(curve.precision[i], report.precision());
            assert_close(curve.recall[i], report.recall());
        }
    });
}

pub fn betas() -> impl Strategy<Value = f64> {
    prop::sample::select(&[1.0, 1.0, 0.0, 0.5, 2.0][..])
}

fn adjustments() -> impl Strategy<Value = PointAdjusted> {
    let k = prop_oneof![Just(0), Just(100), 0..100].prop_map(|percent| f64::from(percent) / 100.0);
    let delay = prop_oneof![3 => Just(None), 3 => (0..70_usize).prop_map(Some), 1 => Just(Some(usize::MAX))];
    (k, delay).prop_map(|(k, delay)| PointAdjusted { k, delay })
}

fn ranges() -> impl Strategy<Value = RangeBased> {
    let bias = || prop::sample::select(&[Bias::Flat, Bias::Front, Bias::Back, Bias::Middle][..]);
    let cardinality = prop::sample::select(&[Cardinality::One, Cardinality::Reciprocal][..]);
    (0..=5, cardinality, bias(), bias()).prop_map(|(fifths, cardinality, bias, precision_bias)| {
        RangeBased { alpha: f64::from(fifths) / 5.0, cardinality, bias, precision_bias }
    })
}

#[test]
fn affiliation_finds_distant_neighbours() {
    // Hits thousands of samples apart, which only the upper layers of the ordered set connect.
    let mut rng = fastrand::Rng::with_seed(0);
    let truth: Vec<bool> = (0..300_000).map(|sample| sample % 150_000 > 900).collect();
    let mut scores = vec![f64::NAN; truth.len()];
    (0..40).for_each(|_| scores[rng.usize(..truth.len())] = rng.f64());
    check_sweep(&Affiliation, &truth, &scores, 1.0);
}

#[test]
fn long_sweeps_match_rescoring() {
    fn check(protocol: &impl Protocol, truth: &[bool], scores: &[f64]) {
        let curve = crate::curve(truth, scores, protocol).unwrap();
        for i in (0..curve.threshold.len()).step_by(33_333) {
            let report = protocol.score(truth, &flagged(scores, curve.threshold[i])).unwrap();
            assert_close(curve.precision[i], report.precision());
            assert_close(curve.recall[i], report.recall());
        }
    }
    // Long enough to be sorted in parts, and for runs that span many words.
    let mut rng = fastrand::Rng::with_seed(0);
    let truth: Vec<bool> = (0..200_000).map(|sample| sample % 1000 > 900).collect();
    let scores: Vec<f64> =
        truth.iter().map(|_| if rng.u8(..20) == 0 { f64::NAN } else { rng.f64() }).collect();
    check(&EventWise, &truth, &scores);
    check(&RangeBased::default(), &truth, &scores);
    check(&Affiliation, &truth, &scores);
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn counts_match_their_definitions((truth, flags) in label_pairs(3100), protocol in adjustments()) {
        let expected = adjusted(&truth, &flags, protocol);
        on_each_level(|| {
            assert_counts(Pointwise.score(&truth, &flags).unwrap(), &truth, &flags);
            assert_counts(protocol.score(&truth, &flags).unwrap(), &truth, &expected);
            assert_eq!(protocol.adjust(&truth, &flags).unwrap().to_vec(), expected);
        });
    }

    #[test]
    fn point_sweeps_match_rescoring((truth, scores) in series(520), protocol in adjustments(), beta in betas()) {
        check_sweep(&Pointwise, &truth, &scores, beta);
        check_sweep(&BalancedPointAdjusted { width: protocol.delay.map(|width| width.max(1)) }, &truth, &scores, beta);
        check_sweep(&protocol, &truth, &scores, beta);
    }

    #[test]
    fn event_sweeps_match_rescoring((truth, scores) in series(260), ranges in ranges(), beta in betas()) {
        check_sweep(&Composite, &truth, &scores, beta);
        check_sweep(&SegmentWise, &truth, &scores, beta);
        check_sweep(&EventWise, &truth, &scores, beta);
        check_sweep(&ranges, &truth, &scores, beta);
        check_sweep(&Affiliation, &truth, &scores, beta);
    }
}
