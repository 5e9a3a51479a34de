//! The kernels through the public Rust API, in samples per second.
#![allow(missing_docs, reason = "Criterion's macros define undocumented functions")]

mod inputs;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use inputs::Input;
use tsadscore::{Labels, PointAdjusted, Pointwise, Search};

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
    time(c, "false_alarm_rate", &[2], |x| x.series().false_alarm_rate_at_recall(0.8));
    time(c, "pointwise", &[2], |x| tsadscore::pointwise(&x.truth, &x.flags));
    time(c, "point_adjusted", &[2], |x| tsadscore::point_adjusted(&x.truth, &x.flags));
    time(c, "best_pointwise", &[2], |x| x.series().best_threshold(&Pointwise, search));
    time(c, "best_point_adjusted", &[2], |x| x.series().best_threshold(&adjusted, search));
    time(c, "curve", &[2], |x| x.series().curve(&Pointwise));
    time(c, "flag_points", &[2], |x| x.windows().flag_points(&x.flags));
    time(c, "score_points", &[2], |x| x.windows().score_points(&x.scores));

    let ranges = |step: i64| (0..1000).map(|i| (i * step, i * step + 20)).collect::<Vec<_>>();
    let (truth, predicted) = (ranges(100), ranges(93));
    c.bench_function("match_sequences/1000", |b| {
        b.iter(|| tsadscore::telemetry::match_sequences(&truth, &predicted))
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600));
    targets = kernels
}
criterion_main!(benches);
