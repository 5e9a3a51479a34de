//! The kernels through the public Rust API, in samples per second.
#![allow(missing_docs, reason = "Criterion's macros define undocumented functions")]

#[expect(dead_code, reason = "the surface benchmark reads more of an input")]
mod inputs;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use inputs::Input;
use tsadscore::{Groups, Labels, PointAdjusted, Pointwise, Search, TimeAxis, WindowReduce};

fn time<T>(
    criterion: &mut Criterion,
    name: &str,
    percents: &[usize],
    kernel: impl Fn(&Input) -> T,
) {
    let mut group = criterion.benchmark_group(name);
    for (len, n_inputs) in [(100, 64), (20_000, 16), (1_000_000, 3)] {
        group.throughput(Throughput::Elements(len as u64));
        for &percent in percents {
            let inputs = std::cell::LazyCell::new(|| {
                (0..n_inputs).map(|seed| Input::new(len, percent, seed)).collect::<Vec<_>>()
            });
            group.bench_function(
                BenchmarkId::new(len.to_string(), format!("{percent}%")),
                |bencher| {
                    // Rotating the inputs keeps the branch predictor from learning one.
                    let mut inputs = inputs.iter().cycle();
                    bencher.iter(|| kernel(black_box(inputs.next().unwrap())));
                },
            );
        }
    }
}

fn kernels(c: &mut Criterion) {
    let (adjusted, search) = (PointAdjusted::default(), Search::default());
    time(c, "scan_bool", &[2], |x| Labels::new(&x.truth).map(|labels| labels.runs().len()));
    time(c, "to_events", &[2], |x| x.events());
    time(c, "roc_auc", &[2, 10, 50], |x| x.series().roc_auc());
    time(c, "average_precision", &[2, 10, 50], |x| x.series().average_precision());
    time(c, "partial_roc_auc", &[2], |x| x.series().partial_roc_auc(0.1));
    let weights: Vec<f64> = (0..1_000_000).map(|row| f64::from(row % 7)).collect();
    time(c, "weighted_roc_auc", &[2, 10, 50], |x| {
        x.series().weighted_roc_auc(&weights[..x.scores.len()])
    });
    time(c, "false_alarm_rate", &[2], |x| x.series().false_alarm_rate_at_recall(0.8));
    time(c, "pointwise", &[2], |x| tsadscore::pointwise(&x.truth, &x.flags));
    time(c, "point_adjusted", &[2], |x| tsadscore::point_adjusted(&x.truth, &x.flags));
    time(c, "best_pointwise", &[2], |x| x.series().best_threshold(&Pointwise, search));
    time(c, "best_point_adjusted", &[2], |x| x.series().best_threshold(&adjusted, search));
    time(c, "curve", &[2], |x| x.series().curve(&Pointwise));
    time(c, "flag_points", &[2], |x| x.windows().flag_points(&x.flags));
    time(c, "score_points", &[2], |x| x.windows().score_points(&x.scores));
    time(c, "window_means", &[2], |x| x.windows().to_points(&x.scores, WindowReduce::Mean));

    let ranges = |step: i64| (0..1000).map(|i| (i * step, i * step + 20)).collect::<Vec<_>>();
    let (truth, predicted) = (ranges(100), ranges(93));
    c.bench_function("match_sequences/1000", |b| {
        b.iter(|| tsadscore::telemetry::match_sequences(&truth, &predicted))
    });
}

/// Numbering the keys of a long table, and splitting its labels and scores by them.
fn groups(criterion: &mut Criterion) {
    const LEN: usize = 2_000_000;
    let input = std::cell::LazyCell::new(|| Input::new(LEN, 2, 0));
    let mut group = criterion.benchmark_group("groups");
    group.throughput(Throughput::Elements(LEN as u64));
    for n_groups in [100, 20_000] {
        let drawn = |row| fastrand::Rng::with_seed(row as u64).usize(..n_groups);
        let layouts: [(&str, &dyn Fn(usize) -> usize); 4] = [
            ("blocks", &|row| row / (LEN / n_groups)),
            ("interleaved", &|row| row % n_groups),
            ("shuffled", &drawn),
            ("hashed", &|row| fastrand::Rng::with_seed((row % n_groups) as u64).usize(..)),
        ];
        for (layout, key) in layouts {
            let keys = std::cell::LazyCell::new(|| (0..LEN).map(key).collect::<Vec<_>>());
            group.bench_function(BenchmarkId::new(n_groups.to_string(), layout), |bencher| {
                let (keys, input) = (&*keys, &*input);
                bencher.iter(|| {
                    let groups = Groups::new(black_box(keys)).unwrap();
                    (groups.split_labels(&input.truth), groups.gather(&input.scores))
                });
            });
        }
    }
}

/// The conversions on an axis that misses every tenth sample.
fn stamps(c: &mut Criterion) {
    let flags = Input::new(1_000_000, 2, 0).flags;
    let stamps: Vec<i64> = (0..flags.len() as i64).map(|row| 60 * (row + row / 9)).collect();
    let axis = TimeAxis::new(&stamps, 1).unwrap();
    let events = axis.to_events(&flags, Some(60)).unwrap();
    c.bench_function("stamps/to_events", |b| b.iter(|| axis.to_events(&flags, Some(60))));
    c.bench_function("stamps/to_labels", |b| b.iter(|| axis.to_labels(&events, Some(60))));
    c.bench_function("stamps/n_repeats", |b| b.iter(|| black_box(axis).n_repeats()));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600));
    targets = kernels, groups, stamps
}
criterion_main!(benches);
