//! Detectors that never see the data.

use fastrand::Rng;

use crate::data::labels::Labels;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::memory::{Gather, filled, within_memory};
use crate::metrics::protocols::Pointwise;
use crate::plan::{Metric, Plan, Rate, Settings};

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
        let scores = within_memory(|| Ok(self.scores(truth.len(), seed)))?;
        let series = Series::new(truth, &scores)?;
        let plan = Plan::new(metrics, settings)?;
        if truth.is_empty() || !metrics.iter().any(|metric| metric.needs_threshold()) {
            return plan.evaluate(&series);
        }
        within_memory(|| {
            let mut as_given = plan.scorer(&series, settings.threshold);
            let counts = (0..=truth.len().next_power_of_two().ilog2())
                .map(|power| truth.len().min(1 << power));
            let mut thresholds: Vec<_> =
                counts.map(|count| series.all().nth_highest(count - 1)).gather();
            thresholds.dedup();
            let mut scorers: Vec<_> = thresholds
                .into_iter()
                .map(|threshold| plan.scorer(&series, Some(threshold)))
                .gather();
            let value = |&metric: &Metric| {
                let Some(goal) = f1_beside(metric) else { return as_given.value(metric) };
                let f1s = scorers.iter_mut().map(|scorer| scorer.value(goal)).try_gather()?;
                let best = (0..f1s.len())
                    .fold(0, |best, next| if f1s[next] > f1s[best] { next } else { best });
                if metric == goal { Ok(f1s[best]) } else { scorers[best].value(metric) }
            };
            metrics.iter().map(value).try_gather()
        })
    }

    /// Its scores for a series of `len` samples.
    pub fn scores(self, len: usize, seed: u64) -> Vec<f64> {
        let mut rng = Rng::with_seed(seed);
        match self {
            Self::UniformRandom => (0..len).map(|_| rng.f64()).gather(),
            Self::Constant => filled(len, 1.0),
            Self::TimeRamp => (0..len).map(|row| row as f64).gather(),
        }
    }
}

/// For a metric at a threshold, the F1 by which a baseline's threshold is chosen.
fn f1_beside(metric: Metric) -> Option<Metric> {
    match metric {
        Metric::AtThreshold(protocol, _) => Some(Metric::AtThreshold(protocol, Rate::F1)),
        Metric::FalseAlarmRate => Some(Metric::AtThreshold(Pointwise.into(), Rate::F1)),
        _ => metric.needs_threshold().then_some(metric),
    }
}
