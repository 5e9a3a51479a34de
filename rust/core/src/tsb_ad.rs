//! The nine figures of the TSB-AD benchmark, on its grids and with its constants.

use crate::error::{Result, check_lengths};
use crate::labels::Labels;
use crate::protocols::{
    Affiliation, Cardinality, Composite, PointAdjusted, Pointwise, Protocol, RangeBased, Report,
    Rules,
};
use crate::series::Series;
use crate::thresholds::linspace;
use crate::vus::{Buffer, Variant};

/// The benchmark's names for the values of [`get_metrics`], in order.
pub const KEYS: [&str; 9] = [
    "AUC-PR",
    "AUC-ROC",
    "VUS-PR",
    "VUS-ROC",
    "Standard-F1",
    "PA-F1",
    "Event-based-F1",
    "R-based-F1",
    "Affiliation-F",
];

const GRID: usize = 100;

/// The values that [`KEYS`] names. All are NaN without true anomalies.
///
/// VUS uses `window` and a grid of `n_thresholds`. The five F-scores are those of `prediction`,
/// or without one each the best over the benchmark's thresholds.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 1, 1, 0], &[0.0, 1.0, 1.0, 0.0])?;
/// let [auc_pr, .., affiliation] = tsadscore::tsb_ad::get_metrics(&series, 0, None, 250)?;
/// assert!(auc_pr == 1.0 && affiliation > 0.999);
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
) -> Result<[f64; 9]> {
    if prediction.is_none() {
        series.order();
    }
    let volumes =
        series.vus(Buffer { window, n_thresholds: Some(n_thresholds), variant: Variant::TsbAd })?;
    check_lengths(series.truth.len(), prediction.map_or(series.truth.len(), Labels::len))?;
    if series.truth.count() == 0 {
        return Ok([f64::NAN; 9]);
    }
    let scorer = |thresholds| Scorer { series, prediction, thresholds };
    let (distinct, grid) = (Pointwise.candidates(series), linear_grid(series));
    let ranges =
        RangeBased { alpha: 0.2, cardinality: Cardinality::Reciprocal, ..RangeBased::default() };
    Ok([
        series.average_precision(),
        series.roc_auc(),
        volumes.pr,
        volumes.roc,
        scorer(&distinct).f_score(&Pointwise, if prediction.is_some() { 0.0 } else { 1e-5 }),
        scorer(&grid).f_score(&PointAdjusted::default(), 0.0),
        scorer(&grid).f_score(&Composite, 1e-15),
        scorer(&grid).f_score(&ranges, 0.0),
        scorer(&grid).f_score(&Affiliation, 1e-15),
    ])
}

struct Scorer<'a> {
    series: &'a Series<'a>,
    prediction: Option<&'a Labels>,
    thresholds: &'a [f64],
}

impl Scorer<'_> {
    /// The benchmark adds `epsilon` to the denominator, which moves its fifth decimal.
    fn f_score(&self, protocol: &impl Protocol, epsilon: f64) -> f64 {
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
    let mut grid: Vec<f64> = linspace(low, high, GRID).rev().map(f64::next_up).collect();
    grid.dedup_by(|next, kept| next >= kept);
    grid
}
