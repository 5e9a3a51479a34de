//! Precision over samples, recall over events.

use std::borrow::Cow;

use super::report::impl_report;
use super::{PointReport, Pointwise, Protocol, Rules, Share, Totals, weighted_mean};
use crate::data::labels::{AsLabels, Labels};
use crate::error::Result;
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::memory::Gather;

/// The protocol of [`composite`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Composite;

/// The result of [`composite`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CompositeReport {
    /// The share of flagged samples that are anomalous.
    pub precision: f64,
    /// The share of events that hold a flag.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// The pointwise result, with its counts.
    pub points: PointReport,
    /// True events.
    pub n_events: usize,
    /// True events that hold a flag.
    pub n_detected: usize,
}
impl_report!(CompositeReport);

/// Pointwise precision with the recall of events (Garg et al. 2021).
///
/// ```
/// let report = tsadscore::composite(&[1, 1, 0, 1], &[0, 1, 0, 0])?;
/// assert_eq!((report.precision, report.recall), (1.0, 0.5));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn composite(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<CompositeReport> {
    Composite.score(y_true, y_pred)
}

impl Protocol for Composite {
    type Report = CompositeReport;
}

impl Rules<CompositeReport> for Composite {
    fn report(&self, truth: &Labels, flagged: &Labels) -> CompositeReport {
        let points = Pointwise.report(truth, flagged);
        let (n_events, n_detected) = (truth.runs().len(), truth.runs_met_by(flagged));
        let (precision, recall) = (points.precision, n_detected as f64 / n_events as f64);
        CompositeReport {
            precision,
            recall,
            f1: weighted_mean(precision, recall, 1.0),
            points,
            n_events,
            n_detected,
        }
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        let recall = Share::of(truth.runs_met_by(flagged), truth.runs().len());
        Totals { recall, ..Pointwise.add_up(truth, flagged) }
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], mut visit: impl FnMut(f64, f64)) {
        let events = series.truth.runs();
        let peaks = events.iter().map(|event| series.scores.max_in(event.clone()));
        let peaks = Tally::of(peaks.filter(|peak| !peak.is_nan()).gather());
        let mut detected = peaks.at_thresholds(thresholds);
        Pointwise.sweep(series, thresholds, |precision, _| {
            visit(precision, f64::from(detected.next().unwrap_or(0)) / events.len() as f64);
        });
    }

    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        Pointwise.candidates(series)
    }
}
