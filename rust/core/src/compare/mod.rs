//! Detectors against each other, and against chance.
//!
//! Here an unscored sample ranks last. Left out, it would reward skipping the hard parts.

mod baselines;
mod chance;
pub mod controls;
mod estimate;
mod interval;
mod jackknife;
mod random_guess;
mod significance;
mod standings;

pub use baselines::Baseline;
pub use chance::{Chance, Draws, MAX_DRAWS};
pub use estimate::Estimate;
pub use interval::{Difference, Interval, Jackknife};
pub use random_guess::{RandomGuess, random_guess};
pub use significance::{Friedman, MAX_EXACT_PAIRS, SignedRanks, holm, wilcoxon};
pub use standings::{Better, Standing, standings};

use crate::error::Result;
use crate::kernels::series::Series;
use crate::kernels::unscored::{Unscored, lift};
use crate::memory::{Gather, within_memory};
use crate::plan::{Metric, Plan, Scorer, Settings};

impl Series<'_> {
    /// As [`Self::evaluate`], but with unscored samples below all others.
    ///
    /// A metric that asks to drop them still does. A detector that scored nothing gets no values, as if it had failed.
    ///
    /// ```
    /// let series = tsadscore::Series::new(&[1, 1, 0], &[0.9, f64::NAN, 0.1])?;
    /// assert_eq!(series.roc_auc(), 1.0);
    /// assert_eq!(series.compare(&["roc_auc".parse()?], Default::default())?, [0.5]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn compare(&self, metrics: &[Metric], settings: Settings) -> Result<Vec<f64>> {
        Plan::new(metrics, settings)?.compare(self, settings.threshold)
    }
}

impl Plan {
    /// See [`Series::compare`]. `threshold` takes the place of the plan's own.
    ///
    /// # Errors
    /// A NaN threshold, or none where a metric needs one.
    pub fn compare(&self, series: &Series, threshold: Option<f64>) -> Result<Vec<f64>> {
        if series.n_unscored() == 0 {
            return self.evaluate_at(series, threshold);
        }
        self.check_threshold(threshold)?;
        within_memory(|| self.with_unscored_last(series, threshold))
    }

    fn with_unscored_last(&self, series: &Series, threshold: Option<f64>) -> Result<Vec<f64>> {
        let mut as_given = Scorer::new(series, Settings { threshold, ..self.settings() });
        let lifted = threshold.map(|threshold| lift(series.scores.at_own_width(threshold)));
        series.with_unscored(Unscored::Last, |ranked| {
            let mut last = self.scorer(ranked, lifted);
            let value = |&metric: &Metric| {
                if metric.is_count() || metric.unscored() == Some(Unscored::Drop) {
                    as_given.value(metric)
                } else if series.n_unscored() == series.truth.len() {
                    Ok(f64::NAN)
                } else {
                    last.value(metric)
                }
            };
            self.metrics().iter().map(value).try_gather()
        })
    }
}

impl Metric {
    /// Which way it points.
    pub fn better(self) -> Better {
        if matches!(self, Self::FalseAlarmRate | Self::NUnscored) {
            Better::Lower
        } else {
            Better::Higher
        }
    }
}
