//! What a metric gives to scores that know nothing about the labels.

use fastrand::Rng;

use super::Baseline;
use crate::data::statistics::mean;
use crate::error::{Error, Result, check_range};
use crate::kernels::grid::quantile;
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::metrics::search::TOLERANCE;
use crate::plan::{Metric, Settings};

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
    /// The value that one in twenty of them exceeds.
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
        check_range("n_draws", draws.count, 1..=MAX_DRAWS)?;
        if metric.is_count() {
            return Err(Error::out_of_range("metric", "a score", metric.name()));
        }
        let value = self.compare(&[metric], settings)?[0];
        if value.is_nan() || !metric.is_defined_for(&self.truth) {
            return Ok(Chance {
                value: f64::NAN,
                random_mean: f64::NAN,
                random_p95: f64::NAN,
                p_value: f64::NAN,
            });
        }
        let (mut shifted, own) = self.unscored_last(settings);
        let quiet_share = |threshold| {
            shifted.iter().filter(|&&score| score < threshold).count() as f64 / shifted.len() as f64
        };
        let uniform = Settings { threshold: own.threshold.map(quiet_share), ..own };
        // A draw without alarms has no precision, and has earned none.
        let mut score = |scores: &[f64], settings| {
            if is_cancelled() {
                return Err(Error::Cancelled);
            }
            Ok(crate::evaluate(&*self.truth, scores, &[metric], settings)?[0].max(0.0))
        };

        let (mut rng, len) = (Rng::with_seed(draws.seed), shifted.len());
        let (mut random, mut as_good) = (Vec::new(), 0);
        for _ in 0..draws.count {
            random.push(score(&Baseline::UniformRandom.scores(len, rng.u64(..)), uniform)?);
            // Every shift, 0 included, is equally likely, which makes the p-value exact.
            shifted.rotate_left(rng.u64(..len as u64) as usize);
            as_good += usize::from(score(&shifted, own)? >= value - TOLERANCE);
        }
        Ok(Chance {
            value,
            random_mean: mean(&random),
            random_p95: quantile(&Tally::of(random), 0.95),
            p_value: (1 + as_good) as f64 / (1 + draws.count) as f64,
        })
    }
}
