//! Seeded inputs for the benchmarks.

use fastrand::Rng;
use tsadscore::{Events, Series, TimeAxis, Windows};

const EVENTS: usize = 12;

pub struct Input {
    pub truth: Vec<bool>,
    pub flags: Vec<bool>,
    pub scores: Vec<f64>,
}

impl Input {
    /// Standard normal scores, raised by 1 in a dozen events.
    pub fn new(len: usize, percent: usize, seed: u64) -> Self {
        let stride = len.div_ceil(EVENTS);
        Self::on((0..len).map(|i| i % stride * 100 < stride * percent).collect(), seed)
    }

    pub fn on(truth: Vec<bool>, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut normal =
            || (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos();
        let scores: Vec<f64> = truth.iter().map(|&label| f64::from(label) + normal()).collect();
        Self { truth, flags: scores.iter().map(|&score| score > 2.33).collect(), scores }
    }

    pub fn series(&self) -> Series<'_> {
        Series::new(&self.truth, &self.scores).unwrap()
    }

    pub fn windows(&self) -> Windows {
        Windows { n_points: self.truth.len() + 99, window_size: 100, step: 1 }
    }

    /// The true events, and the predicted ones.
    pub fn events(&self) -> [Events; 2] {
        [&self.truth, &self.flags]
            .map(|flags| TimeAxis::positions(flags.len()).to_events(flags, Some(1)).unwrap())
    }
}
