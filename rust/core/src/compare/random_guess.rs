//! What point adjustment gives to guessing, without simulation.
//!
//! Both expectations are integrals of generating functions, in which events of one length share a
//! factor. That costs far less than convolving the events' distributions one by one.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::cancel::progress;
use crate::data::labels::{AsLabels, Labels};
use crate::data::sorting::sort_by_key;
use crate::error::{Result, check_range};
use crate::memory::{Gather, within_memory};

/// The point-adjusted F1 of a detector that ignores the data. All are NaN without events.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RandomGuess {
    /// The least F1 once the guesses have hit every event. NaN if they are too few for that.
    pub f1: f64,
    /// The chance that they do, when drawn independently and uniformly.
    pub probability: f64,
    /// The mean F1 when each sample is flagged independently, as many in all on average.
    pub expected_f1: f64,
}

/// How well `guesses` random alarms score under point adjustment (Sehili et al. 2023, extended to
/// many events). The default is one guess per hundred samples.
///
/// ```
/// let truth: Vec<bool> = (0..1000).map(|t| t < 100).collect();
/// let guess = tsadscore::random_guess(&truth, None)?;
/// assert!(guess.f1 > 0.95 && guess.probability > 0.65);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, or guesses outside 1 to the length of the series.
pub fn random_guess(
    y_true: &(impl AsLabels + ?Sized),
    guesses: Option<usize>,
) -> Result<RandomGuess> {
    let truth = y_true.as_labels()?;
    let guesses = guesses.unwrap_or((truth.len() / 100).max(1));
    check_range("guesses", guesses, 1..=truth.len().max(1))?;
    within_memory(|| Ok(play(&truth, guesses)))
}

fn play(truth: &Labels, guesses: usize) -> RandomGuess {
    let mut lengths = truth.runs().iter().map(|event| event.len()).gather();
    if lengths.is_empty() {
        return RandomGuess { f1: f64::NAN, probability: f64::NAN, expected_f1: f64::NAN };
    }
    sort_by_key(&mut lengths, |&x| x);
    let game = Game {
        events: lengths
            .chunk_by(|a, b| a == b)
            .map(|alike| (alike[0] as f64, alike.len() as f64))
            .gather(),
        len: truth.len() as f64,
        anomalous: truth.count() as f64,
        guesses: guesses as f64,
    };
    let spare = guesses.checked_sub(lengths.len());
    RandomGuess {
        f1: spare
            .map_or(f64::NAN, |spare| 2.0 * game.anomalous / (2.0 * game.anomalous + spare as f64)),
        probability: spare.map_or(0.0, |_| game.probability()),
        expected_f1: game.expected_f1(),
    }
}

struct Game {
    /// Each length of an event, with the number of events that have it.
    events: Vec<(f64, f64)>,
    len: f64,
    anomalous: f64,
    guesses: f64,
}

impl Game {
    /// `E[2D / (T + D + F)]` for detected length `D` and false alarms `F`, by writing the quotient
    /// as the integral of `2D exp(-u (T + D + F))` over `u`, in which the events are independent.
    fn expected_f1(&self) -> f64 {
        // In `ln u` the integrand is so smooth that this step is exact to rounding.
        const STEP: f64 = 0.2;
        let rate = self.guesses / self.len;
        let integrand = |u: f64| {
            let log_mean = |chance: f64, cost: f64| (chance * (-u * cost).exp_m1()).ln_1p();
            let mut log_total = -u * self.anomalous;
            if self.len > self.anomalous {
                log_total += (self.len - self.anomalous) * log_mean(rate, 1.0);
            }
            let mut detected = 0.0;
            for &(length, count) in &self.events {
                let hit = -(length * (-rate).ln_1p()).exp_m1();
                log_total += count * log_mean(hit, length);
                detected += count * length * hit * (-u * length - log_mean(hit, length)).exp();
            }
            2.0 * detected * log_total.exp()
        };
        let nodes = (0..).map(|node| 30.0 / self.anomalous * (-STEP * f64::from(node)).exp());
        let area: f64 =
            nodes.take_while(|u| u * self.len > 1e-17).map(|u| integrand(u) * u * STEP).sum();
        area.min(1.0)
    }

    /// With Poisson many guesses the events are independent, so the chance is a ratio of two
    /// coefficients of `z^guesses`: with every event hit, and without that condition.
    fn probability(&self) -> f64 {
        // Where the terms near that coefficient dominate, even a tiny chance keeps its digits.
        let expected_guesses = |radius: f64| {
            let mean = |length: f64| radius * self.guesses * length / self.len;
            let in_events = self
                .events
                .iter()
                .map(|&(length, count)| count * mean(length) / -(-mean(length)).exp_m1());
            mean(self.len - self.anomalous) + in_events.sum::<f64>()
        };
        let (mut low, mut radius) = (0.0, 1.0_f64);
        for _ in 0..32 {
            let middle = radius.midpoint(low);
            *if expected_guesses(middle) > self.guesses { &mut radius } else { &mut low } = middle;
        }
        (self.coefficient(&self.events, radius) / self.coefficient(&[], 1.0)).clamp(0.0, 1.0)
    }

    /// Cauchy's integral of `exp(g (z - 1)) ∏ (1 - exp(-g z L / n)) / z^g` around a circle.
    fn coefficient(&self, events: &[(f64, f64)], radius: f64) -> f64 {
        let nodes = (12.0 * self.guesses.sqrt()) as i32 + 20;
        let term = |node: i32| {
            progress(events.len());
            let angle = TAU * f64::from(node) / f64::from(2 * nodes + 1);
            let log_z = Complex64::new(radius.ln(), angle);
            let mut log_term = (exp_m1(log_z) - log_z) * self.guesses;
            for &(length, count) in events {
                let w = log_z.exp() * (self.guesses * length / self.len);
                log_term +=
                    count * if w.re > 0.0 { (-exp_m1(-w)).ln() } else { exp_m1(w).ln() - w };
            }
            log_term.exp().re
        };
        term(0) + 2.0 * (1..=nodes).map(term).sum::<f64>()
    }
}

/// `exp(z) - 1`, without cancellation near 0.
fn exp_m1(z: Complex64) -> Complex64 {
    Complex64::new(
        z.re.exp_m1() * z.im.cos() - 2.0 * (z.im / 2.0).sin().powi(2),
        z.re.exp() * z.im.sin(),
    )
}
