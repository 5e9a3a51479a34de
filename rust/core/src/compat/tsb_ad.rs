//! The nine figures of the TSB-AD benchmark, on its grids and with its constants.

use crate::data::labels::Labels;
use crate::error::{Result, check_lengths};
use crate::kernels::grid::{descending, linspace};
use crate::kernels::series::Series;
use crate::metrics::protocols::{
    Affiliation, Cardinality, Composite, PointAdjusted, Pointwise, Protocol, RangeBased, Report,
    Rules,
};
use crate::metrics::vus::{Areas, Buffer, Variant};

/// The result of [`get_metrics`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// Average precision.
    pub auc_pr: f64,
    /// The area under the ROC curve.
    pub auc_roc: f64,
    /// The volumes under the ROC and precision-recall surfaces.
    pub vus: Areas,
    /// Pointwise F1.
    pub standard_f1: f64,
    /// Point-adjusted F1.
    pub pa_f1: f64,
    /// Composite F1.
    pub event_based_f1: f64,
    /// Range-based F1, with an `alpha` of 0.2 and reciprocal cardinality.
    pub r_based_f1: f64,
    /// Affiliation F1.
    pub affiliation_f: f64,
}

impl Metrics {
    /// Each value under the benchmark's name for it, in the benchmark's order.
    pub fn by_key(&self) -> [(&'static str, f64); 9] {
        [
            ("AUC-PR", self.auc_pr),
            ("AUC-ROC", self.auc_roc),
            ("VUS-PR", self.vus.pr),
            ("VUS-ROC", self.vus.roc),
            ("Standard-F1", self.standard_f1),
            ("PA-F1", self.pa_f1),
            ("Event-based-F1", self.event_based_f1),
            ("R-based-F1", self.r_based_f1),
            ("Affiliation-F", self.affiliation_f),
        ]
    }
}

const GRID: usize = 100;

/// The figures that the benchmark reports for one detector. All are NaN without true anomalies.
///
/// VUS uses `window` and a grid of `n_thresholds`. The five F-scores are those of `prediction`,
/// or without one each the best over the benchmark's thresholds.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 1, 1, 0], &[0.0, 1.0, 1.0, 0.0])?;
/// let metrics = tsadscore::tsb_ad::get_metrics(&series, 0, None, 250)?;
/// assert!(metrics.auc_pr == 1.0 && metrics.affiliation_f > 0.999);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A prediction of another length, or an option out of range.
pub fn get_metrics(
    series: &Series,
    window: usize,
    prediction: Option<&Labels>,
    n_thresholds: usize,
) -> Result<Metrics> {
    if prediction.is_none() {
        // The sweeps need it, and the grids can then use it in place of a sort of their own.
        series.order();
    }
    let vus =
        series.vus(Buffer { window, n_thresholds: Some(n_thresholds), variant: Variant::TsbAd })?;
    check_lengths(series.truth.len(), prediction.map_or(series.truth.len(), Labels::len))?;
    let scorer = |thresholds| Scorer { series, prediction, thresholds };
    let (distinct, grid) = (Pointwise.candidates(series), linear_grid(series));
    let ranges =
        RangeBased { alpha: 0.2, cardinality: Cardinality::Reciprocal, ..RangeBased::default() };
    Ok(Metrics {
        auc_pr: series.average_precision(),
        auc_roc: series.roc_auc(),
        vus,
        standard_f1: scorer(&distinct)
            .f_score(&Pointwise, if prediction.is_some() { 0.0 } else { 1e-5 }),
        pa_f1: scorer(&grid).f_score(&PointAdjusted::default(), 0.0),
        event_based_f1: scorer(&grid).f_score(&Composite, 1e-15),
        r_based_f1: scorer(&grid).f_score(&ranges, 0.0),
        affiliation_f: scorer(&grid).f_score(&Affiliation, 1e-15),
    })
}

struct Scorer<'a> {
    series: &'a Series<'a>,
    prediction: Option<&'a Labels>,
    thresholds: &'a [f64],
}

impl Scorer<'_> {
    /// The benchmark adds `epsilon` to the denominator, which moves its fifth decimal.
    fn f_score(&self, protocol: &impl Protocol, epsilon: f64) -> f64 {
        if self.series.truth.count() == 0 {
            return f64::NAN;
        }
        // `max` also turns the NaN of an empty prediction into 0.
        let higher = |best: f64, (p, r): (f64, f64)| best.max(2.0 * p * r / (p + r + epsilon));
        if let Some(flagged) = self.prediction {
            let report = protocol.report(&self.series.truth, flagged);
            return higher(0.0, (report.precision(), report.recall()));
        }
        let mut best = 0.0;
        protocol.sweep(self.series, self.thresholds, |p, r| best = higher(best, (p, r)));
        best
    }
}

/// Even steps across the finite scores. The benchmark flags what is strictly above each.
fn linear_grid(series: &Series) -> Vec<f64> {
    let mut finite = series.all().values().iter().copied().filter(|score| score.is_finite());
    let high = finite.next().unwrap_or(0.0);
    let low = finite.next_back().unwrap_or(high);
    descending(linspace(low, high, GRID).rev().map(f64::next_up))
}
