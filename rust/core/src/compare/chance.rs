//! What a metric gives to scores that know nothing about the labels.

use fastrand::Rng;

use super::{Baseline, Better};
use crate::data::statistics::mean;
use crate::error::{Error, Result, check_range};
use crate::kernels::grid::quantile;
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::memory::{Grow, within_memory, zeros};
use crate::metrics::search::TOLERANCE;
use crate::plan::{Metric, Plan, Settings};

/// The most draws.
pub const MAX_DRAWS: usize = 1_000_000;

/// How many random series [`Series::chance`] scores. The default is 200, with seed 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Draws {
    /// From 1 to [`MAX_DRAWS`]. The least p-value is one over one more than this.
    pub count: usize,
    /// The same seed gives the same result.
    pub seed: u64,
}

impl Default for Draws {
    fn default() -> Self {
        Self { count: 200, seed: 0 }
    }
}

/// A detector's value beside those of chance. All are NaN if the labels leave the metric undefined.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// The detector's value.
    pub value: f64,
    /// The mean value of uniform random scores.
    pub random_mean: f64,
    /// The value that one in twenty of them beats.
    pub random_p95: f64,
    /// How often the detector's own scores do as well when they are shifted in time, in a circle.
    pub p_value: f64,
}

impl Series<'_> {
    /// Compares one metric of this detector with chance.
    ///
    /// Given a threshold, the random scores raise alarms as often as the detector does.
    /// `is_cancelled` is asked before each scoring, and ends the call with [`Error::Cancelled`].
    ///
    /// ```
    /// let truth: Vec<bool> = (0..500).map(|t| (200..220).contains(&t)).collect();
    /// let scores: Vec<f64> = truth.iter().map(|&label| label.into()).collect();
    /// let series = tsadscore::Series::new(&truth, &scores)?;
    /// let chance = series.chance("roc_auc".parse()?, Default::default(), Default::default(), || false)?;
    /// assert!(chance.p_value < 0.05 && chance.random_p95 < 0.7);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A metric that is a count, a number of draws out of range, or as [`Settings::check`].
    pub fn chance(
        &self,
        metric: Metric,
        settings: Settings,
        draws: Draws,
        mut is_cancelled: impl FnMut() -> bool,
    ) -> Result<Chance> {
        if metric.is_count() {
            return Err(Error::out_of_range("metric", "a score", metric.name()));
        }
        let (plan, is_defined) =
            (Plan::new([metric], settings)?, metric.is_defined_for(&self.truth));
        self.chance_of(metric.better(), settings.threshold, draws, |series, threshold| {
            if is_cancelled() {
                return Err(Error::Cancelled);
            }
            Ok(if is_defined { plan.compare(series, threshold)?[0] } else { f64::NAN })
        })
    }

    /// As [`Self::chance`], for any `measure` of a series and a threshold for its scores.
    ///
    /// # Errors
    /// A number of draws out of range, or the first error of `measure`.
    pub fn chance_of(
        &self,
        better: Better,
        threshold: Option<f64>,
        draws: Draws,
        mut measure: impl FnMut(&Series, Option<f64>) -> Result<f64>,
    ) -> Result<Chance> {
        check_range("n_draws", draws.count, 1..=MAX_DRAWS)?;
        within_memory(|| {
            let value = measure(self, threshold)?;
            if value.is_nan() || self.truth.is_empty() {
                let nan = f64::NAN;
                return Ok(Chance { value: nan, random_mean: nan, random_p95: nan, p_value: nan });
            }
            let len = self.truth.len();
            let mut shifted = zeros(len);
            self.scores.read(0, &mut shifted);
            let own = threshold.map(|threshold| self.scores.at_own_width(threshold));
            // Uniform scores reach this as often as the detector's reach its threshold.
            let uniform =
                own.map(|own| (len - self.peaks().flagged(own).count()) as f64 / len as f64);
            // A draw without alarms has no precision, and has earned none.
            let mut score = |scores: &[f64], threshold| {
                let value = measure(&Series::new(&*self.truth, scores)?, threshold)?;
                Ok(better.with_failures(&[value])[0])
            };

            let (mut rng, mut random, mut as_good) = (Rng::with_seed(draws.seed), Vec::new(), 0);
            for _ in 0..draws.count {
                random.put(score(&Baseline::UniformRandom.scores(len, rng.u64(..)), uniform)?);
                // Every shift, 0 included, is equally likely, which makes the p-value exact.
                shifted.rotate_left(rng.u64(..len as u64) as usize);
                let merit = better.merit(score(&shifted, own)?);
                as_good += usize::from(merit >= better.merit(value) - TOLERANCE);
            }
            let rare = if better == Better::Higher { 0.95 } else { 0.05 };
            Ok(Chance {
                value,
                random_mean: mean(&random),
                random_p95: quantile(&Tally::of(random), rare),
                p_value: (1 + as_good) as f64 / (1 + draws.count) as f64,
            })
        })
    }
}
