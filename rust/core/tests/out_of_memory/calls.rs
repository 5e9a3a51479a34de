//! A call of each public function that allocates. Those without a `Result` are given a guard.

use std::fmt::Debug;

use tsadscore::*;

use crate::input::{Input, LEN};

pub type Call = fn(&Input) -> Result<Box<dyn Debug + '_>>;

macro_rules! calls {
    ($x:ident; $($call:expr,)*) => {
        &[$((stringify!($call), |#[allow(unused_variables)] $x| Ok(Box::new($call?)))),*]
    };
}

const AT_THRESHOLD: Settings = Settings { threshold: Some(0.97), window: 4 };
const BUFFER: Buffer = Buffer { window: 4, n_thresholds: None, variant: Variant::TsbAd };
const WINDOWS: Windows = Windows { n_points: LEN + 999, window_size: 1000, step: 1 };
const BUDGET: AlertBudget =
    AlertBudget { max_false_pages_per_day: f64::INFINITY, max_time_in_alarm: 1.0 };
const TWO_DRAWS: Draws = Draws { count: 2, seed: 0 };

pub const CALLS: &[(&str, Call)] = calls! { x;
    Labels::new(&x.truth)?.to_floats(),
    Labels::new(&x.truth)?.take(&[0_u8; LEN]),
    within_memory(|| Ok(Labels::new(&x.truth)?.clone().to_vec())),
    roc_auc(&x.truth, &x.scores),
    average_precision(&x.truth, &x.scores),
    false_alarm_rate_at_recall(&x.truth, &x.scores, 0.8),
    x.series()?.partial_roc_auc(0.1),
    x.series()?.weighted_roc_auc(&x.scores),
    x.series()?.weighted_partial_roc_auc(&x.scores, 0.1),
    x.series()?.weighted_average_precision(&x.scores),
    precision_at_k(&x.truth, &x.scores, None),
    ucr_score(&x.truth, &x.scores, 100, LEN - 60),
    point_adjusted_area(&x.truth, &x.scores),
    vus(&x.truth, &x.scores, BUFFER),
    vus(&x.truth, &x.gappy, Buffer { variant: Variant::TimeEval, ..BUFFER }),
    range_auc(&x.truth, &x.scores, Buffer { variant: Variant::Original, window: 2000, n_thresholds: Some(1000) }),
    pate(&x.truth, &x.scores, Pate::default(), Some(1000)),
    pate_f1(&x.truth, &x.flags, Pate::default()),
    nab_score(&[x.series()?], Nab::default()),
    pointwise(&x.truth, &x.flags),
    point_adjusted(&x.truth, &x.flags),
    PointAdjusted::default().adjust(&x.truth, &x.flags),
    balanced_point_adjusted(&x.truth, &x.flags),
    composite(&x.truth, &x.flags),
    segment_wise(&x.truth, &x.flags),
    event_wise(&x.truth, &x.flags),
    range_based(&x.truth, &x.flags),
    affiliation(&x.truth, &x.flags),
    etapr(&x.truth, &x.flags),
    iou(&x.truth, &x.flags),
    best_threshold(&x.truth, &x.scores, &PointAdjusted { k: 0.5, delay: None }, Search::default()),
    best_threshold(&x.truth, &x.scores, &Etapr::default(), Search { beta: 1.0, n_thresholds: Some(3) }),
    curve(&x.truth, &x.scores, &Pointwise),
    curve(&x.truth, &x.scores, &Affiliation),
    curve(&x.truth, &x.scores, &RangeBased::default()),
    curve(&x.truth, &x.scores, &SegmentWise),
    random_guess(&x.truth, None),
    diagnosis(&x.truth, &x.scores, 1000, Diagnosis::default()),
    diagnosis(&x.truth, &x.scores, 2, Diagnosis::default()),
    change_point_score(&[ChangePoints { axis: x.axis()?, truth: &Labels::new(&x.truth)?, flagged: &Labels::new(&x.flags)? }], 50, Placement::After, Profile::Standard),

    Plan::new([named("pate_f1")], AT_THRESHOLD)?.totals(&x.series()?, Some(0.97)),
    Plan::new([named("roc_auc")], AT_THRESHOLD)?.evaluate_at(&x.series()?, None),
    Pool::new(Plan::new([named("etapr_f1")], AT_THRESHOLD)?)?.add(&x.series()?, Some(0.97)),
    Series::new(&x.truth, &x.gappy)?.compare(&[named("roc_auc")], AT_THRESHOLD),
    ThresholdRule::Quantile { q: 0.5 }.fit(&x.scores, None),
    ThresholdRule::PeaksOverThreshold { risk: 1e-3, level: 0.9 }.fit(&x.scores, None),
    ThresholdRule::Sigma { k: 3.0 }.apply(&x.series()?, None).map(|fitted| fitted.threshold),
    ThresholdRule::Validation(Validation::default()).fit(&x.scores, Some(&Labels::new(&x.truth)?)),

    within_memory(|| Ok(Baseline::UniformRandom.scores(LEN, 0))),
    Baseline::UniformRandom.evaluate(&Labels::new(&x.truth)?, &[named("pointwise_f1")], AT_THRESHOLD, 0),
    x.series()?.chance(named("pointwise_f1"), AT_THRESHOLD, TWO_DRAWS, || false),
    x.series()?.chance_of(Better::Higher, None, TWO_DRAWS, |drawn, _| Ok(drawn.roc_auc())),
    x.series()?.jackknife(named("pointwise_f1"), AT_THRESHOLD),
    x.series()?.jackknife_of(Better::Higher, |_| Ok(0.0)),
    controls::shifted(&x.scores, 0),
    controls::stretched(&x.scores, 2 * LEN),
    within_memory(|| Ok(controls::matching_threshold(&x.scores, 0.97, &x.gappy))),
    within_memory(|| Ok(controls::Outline::new(&Labels::new(&x.truth)?))),
    standings(LEN, &[&x.scores]),
    Better::Higher.friedman(LEN, &[&x.scores]),
    Better::Higher.pairwise(3, &x.table),
    within_memory(|| Ok((holm(&x.scores), wilcoxon(&x.scores), wilcoxon(&x.scores[..100])))),
    within_memory(|| Ok(Estimate::of_means(&x.table))),

    Events::from_bounds(x.events[0].bounds())?.durations(),
    x.events[1].expand(2, 2),
    within_memory(|| Ok((x.events[0].union(&x.events[1]), x.events[0].intersection(&x.events[1])))),
    within_memory(|| Ok(DelayStatistic::Median.of(&x.events[0].detection_delays(&x.events[1])))),
    x.axis()?.detection_delays(&x.truth, &x.flags),
    x.axis()?.to_events_with(&x.flags, Some(10), Some(10)),
    x.axis()?.to_labels(&x.events[1], Some(2)),
    x.disordered()?.to_labels_with(&x.events[1], Some(2), true),
    x.disordered()?.order(),
    within_memory(|| Ok((x.axis()?.period(), x.disordered()?.n_repeats()))),
    OuterJoin::new(&[x.axis()?, TimeAxis::positions(LEN)])?.spread(&x.axis()?, &x.scores),
    OuterJoin::new(&[x.axis()?])?.combine_verdicts(&[x.axis()?], &[(&x.scores).into()], Rule::Or),
    combined_on_disjoint_axes(x),
    combine_verdicts(&[(&x.scores).into(); 2], Rule::And),
    combine_scores(&[(&x.gappy).into(); 2], Reduce::Median, Some(Normalize::Rank)),
    Normalize::Robust.apply(&x.gappy),
    split_train_test(LEN, SplitMode::Blocks, 1000, 0.5),
    Groups::new(&x.shuffled)?.gather(&x.scores),
    Groups::new(&x.shuffled)?.split_labels(&x.truth),
    within_memory(|| Ok(Groups::new(&x.rising)?.numbers())),
    WINDOWS.to_points(&x.scores, WindowReduce::Mean),
    WINDOWS.score_points(&x.scores),
    WINDOWS.flag_points(&x.flags),

    score_alerts(&x.incidents, &x.alerts, AlertRules::default()),
    score_alerts_in(&x.incidents, &x.alerts, AlertRules { early: 10_000, late: 0, group: 5 }, x.scope()),
    x.fleet()?[0].to_alerts(0.5, 0),
    alert_curve(&x.incidents, &x.fleet()?, 0, AlertRules::default(), AlertScope::default(), |_| ()),
    choose_alert_rule(&x.incidents[..10], &x.fleet()?, &[0], BUDGET, AlertRules::default(), AlertScope::default()),

    tsb_ad::get_metrics(&x.series()?, 4, None, 250),
    telemetry::best_point_adjusted_f1(&x.series()?, None),
    telemetry::match_sequences(&x.ranges, &x.ranges),
    esa_adb::score(&x.annotations, &[esa_adb::Prediction { axis: TimeAxis::positions(LEN), flags: &Labels::new(&x.flags)?, subsystem: 0 }], esa_adb::Options::default()),
};

/// Functions with a `Result` that allocate nothing that grows with their input.
pub const OF_FIXED_SIZE: &[&str] = &[
    "cancellable",
    "check",
    "with",
    "f_beta",
    "recall",
    "precision",
    "f1_score",
    "sequence_prf",
    "interval",
    "minus",
];

fn named(name: &str) -> Metric {
    name.parse().unwrap()
}

fn combined_on_disjoint_axes(x: &Input) -> Result<Vec<f64>> {
    let axes = (0..10).map(|part| TimeAxis::regular(part, 10, 600)).collect::<Result<Vec<_>>>()?;
    let inputs = [x.gappy[..600].into(); 10];
    OuterJoin::new(&axes)?.combine_scores(&axes, &inputs, Reduce::Mean, Some(Normalize::Robust))
}
