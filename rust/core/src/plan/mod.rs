//! Any number of metrics from one prepared series.

mod metric;
mod names;
mod pool;
mod rules;
mod scorer;

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::error::{Error, Result, check_range, check_threshold};
use crate::kernels::series::{Needs, Series};
use crate::memory::{Gather, within_memory};
use crate::metrics::vus::{Buffer, MAX_WINDOW};
pub use metric::{Area, BufferOptions, Metric, Rate};
pub use pool::Pool;
pub(crate) use pool::added;
pub use rules::{Fitted, MIN_EXCESSES, ThresholdRule, Validation};
pub(crate) use scorer::Scorer;

/// What all metrics of a call share. The default is no threshold, and a window of 100.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// For the metrics that need one. It is rounded to the width of the scores.
    pub threshold: Option<f64>,
    /// The buffer of VUS and range-AUC, unless the metric has its own.
    pub window: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threshold: None, window: Buffer::default().window }
    }
}

impl Settings {
    /// Checks that `metrics` can be computed with these settings.
    ///
    /// # Errors
    /// An option or a window out of range, a NaN threshold, or none where a metric needs one.
    pub fn check(&self, metrics: &[Metric]) -> Result<()> {
        check_range("window", self.window, 0..=MAX_WINDOW)?;
        metrics.iter().try_for_each(|metric| metric.check())?;
        check_threshold_for(metrics, self.threshold)
    }
}

fn check_threshold_for(metrics: &[Metric], threshold: Option<f64>) -> Result<()> {
    match metrics.iter().find(|metric| metric.needs_threshold()) {
        Some(metric) if threshold.is_none() => {
            Err(Error::out_of_range("threshold", format!("given for {metric}"), "None"))
        }
        _ => check_threshold(threshold),
    }
}

/// Metrics with their settings, checked once for any number of series.
///
/// It knows what the metrics need of a series, so their order changes neither values nor time.
///
/// ```
/// use tsadscore::{Plan, Series, Settings};
///
/// let plan = Plan::new(["roc_auc".parse()?, "best_event_wise_f1".parse()?], Settings::default())?;
/// assert_eq!(plan.evaluate(&Series::new(&[0, 1, 0], &[0.1, 0.9, 0.2])?)?, [1.0, 1.0]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    metrics: Vec<Metric>,
    settings: Settings,
    needs: Needs,
}

impl Plan {
    /// # Errors
    /// As [`Settings::check`].
    pub fn new(metrics: impl Into<Vec<Metric>>, settings: Settings) -> Result<Self> {
        let metrics = metrics.into();
        settings.check(&metrics)?;
        let needs =
            metrics.iter().fold(Needs::default(), |needs, metric| needs.and(metric.needs()));
        Ok(Self { metrics, settings, needs })
    }

    /// Its metrics, in the order of their values.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The value of each metric.
    ///
    /// # Errors
    /// None that [`Self::new`] has not ruled out, unless memory runs short.
    pub fn evaluate(&self, series: &Series) -> Result<Vec<f64>> {
        self.evaluate_at(series, self.settings.threshold)
    }

    /// As [`Self::evaluate`], with a `threshold` of this series' own in place of the plan's.
    ///
    /// # Errors
    /// A NaN threshold, or none where a metric needs one.
    pub fn evaluate_at(&self, series: &Series, threshold: Option<f64>) -> Result<Vec<f64>> {
        self.check_threshold(threshold)?;
        within_memory(|| {
            let mut scorer = self.scorer(series, threshold);
            self.metrics.iter().map(|&metric| scorer.value(metric)).try_gather()
        })
    }

    pub(crate) fn check_threshold(&self, threshold: Option<f64>) -> Result<()> {
        check_threshold_for(&self.metrics, threshold)
    }

    /// Prepares `series` for the metrics.
    pub(crate) fn scorer<'a>(&self, series: &'a Series<'a>, threshold: Option<f64>) -> Scorer<'a> {
        series.prepare(self.needs);
        Scorer::new(series, Settings { threshold, ..self.settings })
    }
}

/// The value of each of `metrics`, from one prepared series.
///
/// ```
/// use tsadscore::{Metric, Settings};
///
/// let metrics = Metric::defaults(Settings::default());
/// let values = tsadscore::evaluate(&[0, 1, 0], &[0.1, 0.9, 0.2], &metrics, Settings::default())?;
/// assert_eq!((metrics[0].name(), values[0]), ("roc_auc", 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or as [`Settings::check`].
pub fn evaluate<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    metrics: &[Metric],
    settings: Settings,
) -> Result<Vec<f64>> {
    Series::new(y_true, scores)?.evaluate(metrics, settings)
}

impl Series<'_> {
    /// See [`evaluate`].
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn evaluate(&self, metrics: &[Metric], settings: Settings) -> Result<Vec<f64>> {
        Plan::new(metrics, settings)?.evaluate(self)
    }
}
