//! Seeded inputs for the benchmarks.

use fastrand::Rng;
use tsadscore::{Events, Series, TimeAxis, Windows};

const EVENTS: usize = 12;
const HOSTS: usize = 10;
/// Flags 1% of the normal samples.
pub const ALARM_LEVEL: f64 = 2.33;

pub struct Input {
    pub truth: Vec<bool>,
    pub flags: Vec<bool>,
    pub scores: Vec<f64>,
    pub weights: Vec<f64>,
    /// The keys of a long table whose groups are interleaved.
    pub hosts: Vec<i64>,
    /// Those of [`Input::events`].
    pub bounds: [Vec<[i64; 2]>; 2],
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
        let flags: Vec<bool> = scores.iter().map(|&score| score > ALARM_LEVEL).collect();
        Self {
            weights: truth.iter().map(|_| rng.f64()).collect(),
            hosts: (0..truth.len()).map(|row| (row % HOSTS) as i64).collect(),
            bounds: [&truth, &flags].map(|rows| events_of(rows).bounds().to_vec()),
            truth,
            flags,
            scores,
        }
    }

    pub fn series(&self) -> Series<'_> {
        Series::new(&self.truth, &self.scores).unwrap()
    }

    pub fn windows(&self) -> Windows {
        Windows { n_points: self.truth.len() + 99, window_size: 100, step: 1 }
    }

    /// The true events, and the predicted ones.
    pub fn events(&self) -> [Events; 2] {
        [events_of(&self.truth), events_of(&self.flags)]
    }
}

fn events_of(flags: &[bool]) -> Events {
    TimeAxis::positions(flags.len()).to_events(flags, Some(1)).unwrap()
}
