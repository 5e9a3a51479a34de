//! Every metric of the crate on awkward inputs: the usual time per point, and the worst.
//!
//! Arguments are the lengths to try, such as `20000 1000000`.

mod inputs;

use std::hint::black_box;
use std::time::{Duration, Instant, UNIX_EPOCH};

use inputs::{ALARM_LEVEL, Input};
use tsadscore::*;

type Call = (&'static str, fn(&Input));

macro_rules! calls {
    ($x:ident; $($name:literal: $call:expr,)*) => {
        &[$(($name, |$x| _ = black_box($call))),*]
    };
}

const ON_SCORES: &[Call] = calls! { x;
    "roc_auc": x.series().roc_auc(),
    "average_precision": x.series().average_precision(),
    "false_alarm_rate_at_recall": x.series().false_alarm_rate_at_recall(0.8),
    "precision_at_k": x.series().precision_at_k(None),
    "point_adjusted_area": x.series().point_adjusted_area(),
    "ucr_score": x.series().ucr_score(100, x.truth.iter().rposition(|&label| label).unwrap_or(0)),
    "vus": x.series().vus(Buffer::default()),
    "range_auc": x.series().range_auc(Buffer::default()),
    "pate": x.series().pate(Pate::default(), None),
    "nab_score": nab_score(&[x.series()], Nab::default()),
    "curve": x.series().curve(&Pointwise),
    "best_threshold": x.series().best_threshold(&PointAdjusted::default(), Search::default()),
    "segment_wise sweep": x.series().best_threshold(&SegmentWise, Search::default()),
    "range_based sweep": x.series().best_threshold(&RangeBased::default(), Search::default()),
    "affiliation sweep": x.series().best_threshold(&Affiliation, Search::default()),
    "best_point_adjusted_f1": telemetry::best_point_adjusted_f1(&x.series(), None),
    "evaluate": x.series().evaluate(&Metric::defaults(Settings::default()), Settings::default()),
    "get_metrics": tsb_ad::get_metrics(&x.series(), 100, None, 250),
    "chance": x.series().chance(Metric::defaults(Settings::default())[0], Settings::default(), Draws { count: 1, seed: 0 }, || false),
    "interval": jackknife(&x.series()).and_then(|jackknife| jackknife.interval(0.95)),
    "quantile rule": ThresholdRule::Quantile { q: 0.99 }.fit(&x.scores, None),
    "sigma rule": ThresholdRule::Sigma { k: 3.0 }.fit(&x.scores, None),
    "peaks over threshold": ThresholdRule::PeaksOverThreshold { risk: 1e-3, level: 0.98 }.fit(&x.scores, None),
    "validation rule": ThresholdRule::Validation(Validation::default()).apply(&x.series(), None),
    "combine_scores": combine_scores(&[(&x.scores).into()], Reduce::Mean, Some(Normalize::Rank)),
    "combine_verdicts": combine_verdicts(&[(&x.scores).into(); 2], Rule::Or),
    "score_points": x.windows().score_points(&x.scores),
    "estimate_window": estimate_window(&x.scores),
    "to_points mean": x.windows().to_points(&x.scores, WindowReduce::Mean),
    "to_points last": x.windows().to_points(&x.scores, WindowReduce::Last),
    "partial_roc_auc": x.series().partial_roc_auc(0.1),
    "weighted_roc_auc": x.series().weighted_roc_auc(&x.weights),
    "weighted_average_precision": x.series().weighted_average_precision(&x.weights),
    "roc_auc of groups": auc_of_groups(x),
    "evaluate options": x.series().evaluate(&table_metrics(), Settings::default()),
    "pool": pooled(x),
    "difference": difference(x),
    "diagnosis": diagnosis(&x.truth, &x.scores, 10, Diagnosis::default()),
    "to_alerts": scored(x).to_alerts(ALARM_LEVEL, 0),
    "alert_curve": sweep_alerts(x, 0, 0),
    "alert_curve hold group": sweep_alerts(x, 2 * MINUTE, 30 * MINUTE),
    "choose_alert_rule": choose_alert_rule(&incidents(x), &[scored(x)], &[0], BUDGET, AlertRules::default(), AlertScope::default()),
};

const ON_LABELS: &[Call] = calls! { x;
    "pointwise": pointwise(&x.truth, &x.flags),
    "point_adjusted": point_adjusted(&x.truth, &x.flags),
    "balanced_point_adjusted": balanced_point_adjusted(&x.truth, &x.flags),
    "composite": composite(&x.truth, &x.flags),
    "segment_wise": segment_wise(&x.truth, &x.flags),
    "event_wise": event_wise(&x.truth, &x.flags),
    "range_based": range_based(&x.truth, &x.flags),
    "affiliation": affiliation(&x.truth, &x.flags),
    "etapr": etapr(&x.truth, &x.flags),
    "pate_f1": pate_f1(&x.truth, &x.flags, Pate::default()),
    "iou": iou(&x.truth, &x.flags),
    "random_guess": random_guess(&x.truth, None),
    "flag_points": x.windows().flag_points(&x.flags),
    "detection_delays": TimeAxis::positions(x.truth.len()).detection_delays(&x.truth, &x.flags),
    "events": {
        let [truth, predicted] = x.events();
        let labels = TimeAxis::positions(x.truth.len()).to_labels(&truth.union(&predicted), Some(1));
        (labels, truth.f1_score(&predicted, 0.5, 0.5), truth.iou(&predicted), truth.expand(5, 5))
    },
    "score_alerts": {
        let alerts: Vec<_> = x.bounds[1].iter().map(|&[start, end]| Alert { start: start * MINUTE, end: end * MINUTE, key: 0 }).collect();
        score_alerts(&incidents(x), &alerts, AlertRules::default())
    },
    "esa_adb": score_esa_adb(x),
    "change_point_score": score_change_points(x),
    "significance": {
        let table: Vec<_> = x.weights.chunks_exact(100).map(|series| &series[..3]).collect();
        (Better::Higher.friedman(3, &table), Better::Higher.pairwise(3, &table))
    },
    "match_sequences": {
        let [truth, predicted] = x.events().map(|events| events.bounds().iter().map(|&range| range.into()).collect::<Vec<_>>());
        telemetry::match_sequences(&truth, &predicted)
    },
};

const MINUTE: i64 = 60_000_000_000;
const BUDGET: AlertBudget = AlertBudget { max_false_pages_per_day: 10.0, max_time_in_alarm: 0.05 };

fn minutes(x: &Input) -> TimeAxis<'static> {
    TimeAxis::regular(0, MINUTE, x.truth.len()).unwrap()
}

fn scored(x: &Input) -> ScoredSeries<'_> {
    ScoredSeries::new(0, minutes(x), &x.scores, MINUTE).unwrap()
}

fn incidents(x: &Input) -> Vec<Incident> {
    let incident = |&[start, end]: &[i64; 2]| Incident {
        start: start * MINUTE,
        end: Some(end * MINUTE),
        key: 0,
    };
    x.bounds[0].iter().map(incident).collect()
}

fn sweep_alerts(x: &Input, hold: i64, group: i64) -> Result<()> {
    let (rules, scope) = (AlertRules { group, ..AlertRules::default() }, AlertScope::default());
    alert_curve(&incidents(x), &[scored(x)], hold, rules, scope, |point| _ = black_box(point))
}

fn auc_of_groups(x: &Input) -> Result<Vec<f64>> {
    let groups = Groups::new(&x.hosts)?;
    let (labels, scores) = (groups.split_labels(&x.truth)?, groups.gather(&x.scores)?);
    labels.iter().zip(groups.ranges()).map(|(own, rows)| roc_auc(own, &scores[rows])).collect()
}

fn table_metrics() -> [Metric; 2] {
    let adjusted: Metric = "best_point_adjusted_f1".parse().unwrap();
    [adjusted.with([("k", Value::Number(0.2))]).unwrap(), "tsb_ad.VUS-PR".parse().unwrap()]
}

fn pooled(x: &Input) -> Result<Vec<f64>> {
    let settings = Settings { threshold: Some(ALARM_LEVEL), ..Settings::default() };
    let mut metrics = Metric::defaults(settings);
    metrics.retain(|metric| metric.can_be_pooled());
    let mut pool = Pool::new(Plan::new(metrics, settings)?)?;
    pool.add(&x.series(), settings.threshold)?;
    Ok(pool.values())
}

fn jackknife(series: &Series) -> Result<Jackknife> {
    series.jackknife("roc_auc".parse()?, Settings::default())
}

fn difference(x: &Input) -> Result<Difference> {
    jackknife(&x.series())?.minus(&jackknife(&Series::new(&x.truth, &x.weights)?)?, 0.95)
}

fn score_esa_adb(x: &Input) -> Result<esa_adb::Report> {
    let label = |(event, &[start, end]): (usize, &[i64; 2])| esa_adb::Label {
        event,
        channel: None,
        start: start * MINUTE,
        end: end * MINUTE,
        is_selected: true,
    };
    let labels: Vec<_> = x.bounds[0].iter().enumerate().map(label).collect();
    let flags = &Labels::new(&x.flags)?;
    let prediction = esa_adb::Prediction { axis: minutes(x), flags, subsystem: 0 };
    esa_adb::score(&labels, &[prediction], esa_adb::Options::default())
}

fn score_change_points(x: &Input) -> Result<ChangePointScore> {
    let (truth, flagged) = (&Labels::new(&x.truth)?, &Labels::new(&x.flags)?);
    let series = ChangePoints { axis: minutes(x), truth, flagged };
    change_point_score(&[series], 60 * MINUTE, Placement::After, Profile::Standard)
}

const LABELS: [&str; 4] = ["usual", "alternating", "nearly-all", "huge-event"];
const SCORES: [&str; 9] = [
    "constant",
    "two-valued",
    "mostly-zero",
    "sorted",
    "reversed",
    "log-normal",
    "few-ulps",
    "600-decades",
    "30%-NaN",
];

fn input(variant: &str, len: usize, seed: u64) -> Input {
    let mut input = match variant {
        "alternating" => Input::on((0..len).map(|i| i % 2 == 1).collect(), seed),
        "huge-event" => {
            Input::on((0..len).map(|i| (len / 4..3 * len / 4).contains(&i)).collect(), seed)
        }
        _ => Input::new(len, if variant == "nearly-all" { 98 } else { 2 }, seed),
    };
    for x in &mut input.scores {
        *x = match variant {
            "constant" => 0.5,
            "two-valued" => f64::from(*x > 1.0),
            "mostly-zero" => (*x - 2.33).max(0.0),
            "log-normal" => (4.0 * *x).exp(),
            "few-ulps" => 1.0 + (4.0 * *x).round() * f64::EPSILON,
            "600-decades" => 10_f64.powf(300.0 * x.tanh()),
            "30%-NaN" if (*x * 1000.0).rem_euclid(1.0) < 0.3 => f64::NAN,
            _ => *x,
        };
    }
    match variant {
        "sorted" => input.scores.sort_unstable_by(f64::total_cmp),
        "reversed" => input.scores.sort_unstable_by(|a, b| b.total_cmp(a)),
        _ => {}
    }
    input
}

fn nanoseconds_per_point(call: fn(&Input), input: &Input) -> f64 {
    let (begun, mut least) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(10) {
        let start = Instant::now();
        call(black_box(input));
        least = least.min(start.elapsed());
    }
    least.as_nanos() as f64 / input.scores.len() as f64
}

fn main() {
    let given: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let seed = UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs());
    for len in if given.is_empty() { vec![100, 20_000, 1_000_000, 10_000_000] } else { given } {
        let mut times = vec![Vec::new(); ON_SCORES.len() + ON_LABELS.len()];
        for variant in LABELS.into_iter().chain(SCORES) {
            let input = input(variant, len, seed);
            let calls =
                ON_SCORES.iter().chain(if LABELS.contains(&variant) { ON_LABELS } else { &[] });
            for (times, &(_, call)) in times.iter_mut().zip(calls) {
                times.push((nanoseconds_per_point(call, &input), variant));
            }
        }
        println!("\n{len} points, seed {seed}: nanoseconds per point, usual and worst");
        for ((name, _), times) in ON_SCORES.iter().chain(ON_LABELS).zip(times) {
            let (worst, variant) = times
                .iter()
                .fold(times[0], |worst, &time| if time.0 > worst.0 { time } else { worst });
            println!("{name:28}{:10.2}{worst:10.2}  {variant}", times[0].0);
        }
    }
}
