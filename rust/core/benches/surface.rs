//! Every metric of the crate on awkward inputs: the usual time per point, and the worst.
//!
//! Arguments are the lengths to try, such as `20000 1000000`.

mod inputs;

use std::hint::black_box;
use std::time::{Duration, Instant, UNIX_EPOCH};

use inputs::Input;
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
    "interval": x.series().jackknife(Metric::defaults(Settings::default())[0], Settings::default(), || false).and_then(|jackknife| jackknife.interval(0.95)),
    "quantile rule": ThresholdRule::Quantile { q: 0.99 }.fit(&x.scores, None),
    "sigma rule": ThresholdRule::Sigma { k: 3.0 }.fit(&x.scores, None),
    "peaks over threshold": ThresholdRule::PeaksOverThreshold { risk: 1e-3, level: 0.98 }.fit(&x.scores, None),
    "validation rule": ThresholdRule::Validation(Validation::default()).apply(&x.series(), None),
    "combine_scores": combine_scores(&[(&x.scores).into()], Reduce::Mean, Some(Normalize::Rank)),
    "combine_verdicts": combine_verdicts(&[(&x.scores).into(); 2], Rule::Or),
    "score_points": x.windows().score_points(&x.scores),
    "estimate_window": estimate_window(&x.scores),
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
        let [truth, predicted] = x.events();
        let incidents: Vec<_> = truth.bounds().iter().map(|&[start, end]| Incident { start, end: Some(end), key: 0 }).collect();
        let alerts: Vec<_> = predicted.bounds().iter().map(|&[start, end]| Alert { start, end, key: 0 }).collect();
        score_alerts(&incidents, &alerts, AlertRules::default())
    },
    "match_sequences": {
        let [truth, predicted] = x.events().map(|events| events.bounds().iter().map(|&range| range.into()).collect::<Vec<_>>());
        telemetry::match_sequences(&truth, &predicted)
    },
};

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
