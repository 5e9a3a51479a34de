//! Affiliation precision and recall (Huet et al. 2022).

mod ceiling;
mod sweep;
mod zone;

use super::report::impl_report;
use super::{Protocol, Rules, Share, Totals, weighted_mean};
use crate::cancel::Paced;
use crate::data::labels::{AsLabels, Labels};
use crate::data::statistics::mean;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::kernels::sweep::Contest;
use crate::memory::{Gather, Grow};
use zone::Credit;
pub(crate) use zone::Zone;

/// The protocol of [`affiliation`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Affiliation;

/// The result of [`affiliation`]. Each vector has an entry per true event.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct AffiliationReport {
    /// The mean of `event_precision` where it is defined.
    pub precision: f64,
    /// The mean of `event_recall`.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// NaN where the event's zone holds no prediction.
    pub event_precision: Vec<f64>,
    /// 0 where the event's zone holds no prediction.
    pub event_recall: Vec<f64>,
    /// The mean distance, in samples, from the zone's predictions to its event.
    pub precision_distance: Vec<f64>,
    /// The mean distance from the event to the zone's predictions: infinite without any.
    pub recall_distance: Vec<f64>,
}
impl_report!(AffiliationReport);

/// How near predictions are to the nearest event, compared with a random instant of its zone.
///
/// Near misses earn credit, and random predictions get a precision of about 0.5.
///
/// ```
/// let report = tsadscore::affiliation(&[0, 0, 1, 0, 0], &[0, 1, 0, 0, 0])?;
/// assert_eq!((report.precision, report.precision_distance), (0.6, vec![0.5]));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn affiliation(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<AffiliationReport> {
    Affiliation.score(y_true, y_pred)
}

impl Protocol for Affiliation {
    type Report = AffiliationReport;
}

impl Rules<AffiliationReport> for Affiliation {
    const IS_INCREMENTAL: bool = true;

    fn report(&self, truth: &Labels, flagged: &Labels) -> AffiliationReport {
        let (mut report, mut runs) = (AffiliationReport::default(), flagged.runs());
        let AffiliationReport {
            event_precision,
            event_recall,
            precision_distance,
            recall_distance,
            ..
        } = &mut report;
        for entries in [event_precision, event_recall, precision_distance, recall_distance] {
            entries.make_room(truth.runs().len());
        }
        for zone in Zone::all(truth).into_iter().paced() {
            runs = &runs[runs.iter().take_while(|run| run.end as f64 <= zone.low).count()..];
            report.add(
                &zone,
                runs.iter().map_while(|run| zone.clip(run.start as f64, run.end as f64)),
            );
        }
        let defined: Vec<f64> =
            report.event_precision.iter().copied().filter(|p| !p.is_nan()).gather();
        (report.precision, report.recall) = (mean(&defined), mean(&report.event_recall));
        report.f1 = weighted_mean(report.precision, report.recall, 1.0);
        report
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        let report = self.report(truth, flagged);
        let mut precision = Share::default();
        for &zone in report.event_precision.iter().filter(|zone| !zone.is_nan()) {
            precision += Share { part: zone, whole: 1.0 };
        }
        if truth.count() == 0 && flagged.count() > 0 {
            // With no event to be near, the series is one zone whose alarms earn nothing.
            precision.whole = 1.0;
        }
        let recalls = &report.event_recall;
        Totals::new(precision, Share { part: recalls.iter().sum(), whole: recalls.len() as f64 })
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        series.sweep_incrementally(thresholds, sweep::Sweep::new(&series.truth), visit);
    }

    fn contend(&self, series: &Series, contest: &mut impl Contest) {
        series.sweep_contenders(sweep::Sweep::new(&series.truth), contest);
    }
}

impl AffiliationReport {
    /// Appends the entries of a zone whose predictions are `pieces`, in order.
    fn add(&mut self, zone: &Zone, pieces: impl Iterator<Item = (f64, f64)>) {
        let (mut credit, mut left) = (Credit::default(), f64::NEG_INFINITY);
        let (mut to_event, mut to_prediction) = (0.0, 0.0);
        for (from, to) in pieces.paced() {
            credit.add(zone, left, from, to);
            to_event += zone.precision_distance(from, to);
            to_prediction += zone.recall_distance(left, from);
            left = to;
        }
        credit.recall += zone.recall_credit(left, f64::INFINITY);
        to_prediction += if left.is_finite() {
            zone.recall_distance(left, f64::INFINITY)
        } else {
            f64::INFINITY
        };

        self.event_precision.put(credit.precision(zone));
        self.event_recall.put(credit.recall(zone));
        self.precision_distance.put(to_event / credit.predicted);
        self.recall_distance.put(to_prediction / (zone.end - zone.start));
    }
}
