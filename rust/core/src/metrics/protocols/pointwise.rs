//! Every sample counts for itself.

use std::borrow::Cow;

use super::{PointReport, Protocol, Rules, Totals};
use crate::data::labels::{AsLabels, Labels};
use crate::error::Result;
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::memory::Gather;

/// The protocol of [`pointwise`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pointwise;

/// Precision, recall and F1 over single samples.
///
/// ```
/// let report = tsadscore::pointwise(&[0, 1, 1, 0], &[0, 1, 0, 0])?;
/// assert_eq!((report.precision, report.recall), (1.0, 0.5));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn pointwise(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<PointReport> {
    Pointwise.score(y_true, y_pred)
}

impl Protocol for Pointwise {
    type Report = PointReport;
}

impl Rules<PointReport> for Pointwise {
    fn report(&self, truth: &Labels, flagged: &Labels) -> PointReport {
        let hits = truth.count_common(flagged);
        PointReport::from_counts(hits, flagged.count() - hits, truth.count() - hits)
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        self.report(truth, flagged).into()
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        count_points(series, thresholds, series.anomalous(), series.truth.count(), visit);
    }

    fn false_alarm_rates(&self, series: &Series, thresholds: &[f64]) -> Option<Vec<f64>> {
        let n_normal = (series.truth.len() - series.truth.count()) as f64;
        let counts = series.false_alarms(thresholds).into_iter();
        Some(counts.map(|alarms| f64::from(alarms) / n_normal).gather())
    }

    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        series.anomalous().values().into()
    }
}

/// The sweep of any protocol that counts samples, given the `levels` at which anomalous samples
/// become hits.
pub(super) fn count_points(
    series: &Series,
    thresholds: &[f64],
    levels: &Tally,
    n_anomalous: usize,
    mut visit: impl FnMut(f64, f64),
) {
    for (hits, false_alarms) in
        levels.at_thresholds(thresholds).zip(series.false_alarms(thresholds))
    {
        visit(
            f64::from(hits) / f64::from((hits + false_alarms).max(1)),
            f64::from(hits) / n_anomalous as f64,
        );
    }
}
