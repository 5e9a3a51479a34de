//! The bounded search against the full sweep, on series long enough for bins to be skipped.

use std::cell::{Cell, RefCell};

use fastrand::Rng;

use super::assert_close;
use crate::kernels::grid::{observed, quantile_grid};
use crate::kernels::sweep::Contest;
use crate::metrics::protocols::{Rules, weighted_mean};
use crate::metrics::search::winners;
use crate::{
    Affiliation, Bias, Cardinality, Curve, EventWise, Protocol, RangeBased, Search, SegmentWise,
    Series,
};

fn long_series(seed: u64) -> (Vec<bool>, Vec<f64>) {
    let mut rng = Rng::with_seed(seed);
    let len = [4096, 4160, rng.usize(4096..9000)][rng.usize(..3)];
    let mut truth = vec![false; len];
    for _ in 0..rng.usize(1..12) {
        let start =
            [0, len - 1, rng.usize(..len), rng.usize(..len), rng.usize(..len)][rng.usize(..5)];
        let longest = [3, 60, 900][rng.usize(..3)];
        truth[start..len.min(start + rng.usize(1..longest))].fill(true);
    }
    let (lift, memory) =
        ([-0.3, 0.0, 0.2, 0.5][rng.usize(..4)], [0.0, 0.0, 0.7, 0.98][rng.usize(..4)]);
    let (levels, odd_share) =
        ([4.0, 60.0, 1e12][rng.usize(..3)], [0.0, 0.002, 0.3][rng.usize(..3)]);
    let (least, most) = [(-99.0, 99.0), (-99.0, 99.0), (0.8, 99.0), (-0.2, 0.5)][rng.usize(..4)];
    let mut noise = 0.0;
    let scores = truth.iter().map(|&is_anomalous| {
        noise = memory * noise + rng.f64() - rng.f64();
        let odd = [f64::NAN, f64::NAN, f64::NEG_INFINITY, f64::INFINITY][rng.usize(..4)];
        let score = ((noise + lift * f64::from(is_anomalous)).clamp(least, most) * levels).round();
        if rng.f64() < odd_share { odd } else { score }
    });
    let scores = scores.collect();
    (truth, scores)
}

/// Keeps the best F-score, and counts the thresholds offered.
struct Counting {
    beta: f64,
    best: f64,
    n_offered: usize,
}

impl Contest for Counting {
    fn offer(&mut self, _: f64, precision: f64, recall: f64) {
        self.best = self.best.max(weighted_mean(precision, recall, self.beta));
        self.n_offered += 1;
    }

    fn is_open_to(&self, precision: f64, recall: f64) -> bool {
        weighted_mean(precision, recall, self.beta) >= self.best
    }
}

/// Skips bins at random, and checks each offer against its ceiling and the full curve.
struct Checking {
    curve: Curve,
    rng: RefCell<Rng>,
    ceiling: Cell<(f64, f64)>,
}

impl Contest for Checking {
    fn offer(&mut self, threshold: f64, precision: f64, recall: f64) {
        let level = self.curve.threshold.partition_point(|&higher| higher > threshold);
        assert_eq!(self.curve.threshold[level], threshold);
        assert_close(precision, self.curve.precision[level]);
        assert_close(recall, self.curve.recall[level]);
        let (most_precision, most_recall) = self.ceiling.get();
        assert!(most_precision.is_nan() || precision <= most_precision + 1e-12);
        assert!(recall <= most_recall + 1e-12);
    }

    fn foresee(&mut self, precision: f64, recall: f64) {
        assert_close(precision, *self.curve.precision.last().unwrap());
        assert_close(recall, *self.curve.recall.last().unwrap());
    }

    fn is_open_to(&self, precision: f64, recall: f64) -> bool {
        self.ceiling.set((precision, recall));
        self.rng.borrow_mut().bool()
    }
}

fn check<P: Protocol>(choose: impl Fn(&mut Rng) -> P) {
    let mut n_shortened = 0;
    for seed in 0..300 {
        let (truth, scores) = long_series(seed);
        let series = Series::new(&truth, &scores).unwrap();
        let mut rng = Rng::with_seed(!seed);
        let (protocol, beta) = (choose(&mut rng), [0.3, 1.0, 1.0, 2.0][rng.usize(..4)]);
        let found = series.best_threshold(&protocol, Search { beta, n_thresholds: None }).unwrap();

        let every_score = series.order().tally.values();
        let wanted =
            winners(&protocol, &series, every_score, beta).next().unwrap_or(every_score[0]);
        assert_eq!(found.threshold, wanted, "seed {seed}");

        let size = rng.usize(1..200);
        let grid = observed(series.all(), quantile_grid(series.all(), size).unwrap());
        let found =
            series.best_threshold(&protocol, Search { beta, n_thresholds: Some(size) }).unwrap();
        let wanted = winners(&protocol, &series, &grid, beta).next().unwrap_or(grid[0]);
        assert_eq!(found.threshold, wanted, "seed {seed}, on a grid");

        let (curve, ceiling) = (series.curve(&protocol).unwrap(), Cell::new((1.0, 1.0)));
        Rules::contend(&protocol, &series, &mut Checking { curve, rng: rng.into(), ceiling });

        let mut counting = Counting { beta, best: 0.0, n_offered: 0 };
        Rules::contend(&protocol, &series, &mut counting);
        n_shortened += usize::from(counting.n_offered < every_score.len());
    }
    assert!(n_shortened > 60, "bins were skipped in only {n_shortened} cases");
}

#[test]
fn event_wise_and_segment_wise() {
    check(|_| EventWise);
    check(|_| SegmentWise);
}

#[test]
fn affiliation() {
    check(|_| Affiliation);
}

#[test]
fn range_based() {
    let biases = [Bias::Flat, Bias::Front, Bias::Back, Bias::Middle];
    check(|_| RangeBased::default());
    check(|rng| RangeBased {
        alpha: [0.0, 0.2, 1.0][rng.usize(..3)],
        cardinality: [Cardinality::One, Cardinality::Reciprocal][rng.usize(..2)],
        bias: biases[rng.usize(..4)],
        precision_bias: biases[rng.usize(..4)],
    });
}
