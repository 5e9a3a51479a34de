//! Detectors against each other, and against chance.
//!
//! Here an unscored sample ranks last. Left out, it would reward skipping the hard parts.

mod baselines;
mod chance;
mod random_guess;
mod standings;

pub use baselines::Baseline;
pub use chance::{Chance, Draws, MAX_DRAWS};
pub use random_guess::{RandomGuess, random_guess};
pub use standings::{Standing, standings};

use crate::error::Result;
use crate::kernels::series::Series;
use crate::kernels::unscored::lift;
use crate::plan::{Metric, Settings};

impl Series<'_> {
    /// As [`Self::evaluate`], but with unscored samples below all others.
    ///
    /// A detector that scored nothing gets no values, as if it had failed.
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
        if self.n_unscored() == 0 {
            return self.evaluate(metrics, settings);
        }
        let (scores, settings) = self.unscored_last(settings);
        let mut values = Series::new(&*self.truth, &scores)?.evaluate(metrics, settings)?;
        for (value, &metric) in values.iter_mut().zip(metrics) {
            if metric.is_count() {
                *value = self.evaluate(&[metric], settings)?[0];
            } else if self.n_unscored() == self.truth.len() {
                *value = f64::NAN;
            }
        }
        Ok(values)
    }

    /// The scores with NaN as the only lowest value, and settings that flag the same samples.
    fn unscored_last(&self, settings: Settings) -> (Vec<f64>, Settings) {
        let threshold =
            settings.threshold.map(|threshold| lift(self.scores.at_own_width(threshold)));
        let scores = (0..self.scores.len()).map(|row| lift(self.scores.get(row))).collect();
        (scores, Settings { threshold, ..settings })
    }
}
