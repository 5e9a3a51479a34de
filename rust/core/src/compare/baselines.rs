//! Detectors that never see the data.

use fastrand::Rng;

use crate::data::labels::Labels;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::plan::{Metric, Settings};

/// A detector that any real one has to beat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Baseline {
    /// Independent scores from 0 to 1.
    UniformRandom,
    /// One score throughout, and so always an alarm.
    Constant,
    /// The row number, which does well where anomalies come late.
    TimeRamp,
}

impl Baseline {
    /// Its value of each of `metrics`. Only [`Self::UniformRandom`] uses the seed.
    ///
    /// A threshold in a detector's units means nothing here. In its place each protocol gets the
    /// best of those that flag 1, 2, 4, … samples, so that noise cannot win by its choice of one.
    ///
    /// ```
    /// let (truth, metrics) = (tsadscore::Labels::new(&[0, 0, 1])?, ["roc_auc".parse()?]);
    /// assert_eq!(tsadscore::Baseline::TimeRamp.evaluate(&truth, &metrics, Default::default(), 0)?, [1.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn evaluate(
        self,
        truth: &Labels,
        metrics: &[Metric],
        settings: Settings,
        seed: u64,
    ) -> Result<Vec<f64>> {
        let scores = self.scores(truth.len(), seed);
        let series = Series::new(truth, &scores)?;
        if truth.is_empty() || !metrics.iter().any(|metric| metric.needs_threshold()) {
            return series.evaluate(metrics, settings);
        }
        let counts =
            (0..=truth.len().next_power_of_two().ilog2()).map(|power| truth.len().min(1 << power));
        let mut thresholds: Vec<_> =
            counts.map(|count| Some(series.all().nth_highest(count - 1))).collect();
        thresholds.dedup();
        series.evaluate_at_best_of(&thresholds, metrics, settings)
    }

    pub(super) fn scores(self, len: usize, seed: u64) -> Vec<f64> {
        let mut rng = Rng::with_seed(seed);
        match self {
            Self::UniformRandom => (0..len).map(|_| rng.f64()).collect(),
            Self::Constant => vec![1.0; len],
            Self::TimeRamp => (0..len).map(|row| row as f64).collect(),
        }
    }
}
