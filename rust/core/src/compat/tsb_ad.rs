//! The nine figures of the TSB-AD benchmark, on its grids and with its constants.

use std::borrow::Cow;

use crate::data::labels::Labels;
use crate::error::{Result, check_lengths, check_range};
use crate::kernels::grid::{MAX_THRESHOLDS, descending, linspace, observed};
use crate::kernels::series::{Needs, Series};
use crate::kernels::sweep::Contest;
use crate::memory::within_memory;
use crate::metrics::protocols::{
    Affiliation, Cardinality, Composite, PointAdjusted, Pointwise, Protocol, RangeBased, Report,
    Rules,
};
use crate::metrics::search::MARGIN;
use crate::metrics::vus::{Areas, Buffer, MAX_WINDOW, Variant};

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
        Figure::ALL.map(|figure| {
            let value = match figure {
                Figure::AucPr => self.auc_pr,
                Figure::AucRoc => self.auc_roc,
                Figure::VusPr => self.vus.pr,
                Figure::VusRoc => self.vus.roc,
                Figure::StandardF1 => self.standard_f1,
                Figure::PaF1 => self.pa_f1,
                Figure::EventBasedF1 => self.event_based_f1,
                Figure::RBasedF1 => self.r_based_f1,
                Figure::AffiliationF => self.affiliation_f,
            };
            (figure.key(), value)
        })
    }
}

/// One of the benchmark's nine columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`Metrics` describes each")]
pub enum Figure {
    AucPr,
    AucRoc,
    VusPr,
    VusRoc,
    StandardF1,
    PaF1,
    EventBasedF1,
    RBasedF1,
    AffiliationF,
}

impl Figure {
    /// In the benchmark's order.
    pub const ALL: [Self; 9] = [
        Self::AucPr,
        Self::AucRoc,
        Self::VusPr,
        Self::VusRoc,
        Self::StandardF1,
        Self::PaF1,
        Self::EventBasedF1,
        Self::RBasedF1,
        Self::AffiliationF,
    ];

    /// The benchmark's name for it.
    pub fn key(self) -> &'static str {
        match self {
            Self::AucPr => "AUC-PR",
            Self::AucRoc => "AUC-ROC",
            Self::VusPr => "VUS-PR",
            Self::VusRoc => "VUS-ROC",
            Self::StandardF1 => "Standard-F1",
            Self::PaF1 => "PA-F1",
            Self::EventBasedF1 => "Event-based-F1",
            Self::RBasedF1 => "R-based-F1",
            Self::AffiliationF => "Affiliation-F",
        }
    }

    pub(crate) fn is_area(self) -> bool {
        matches!(self, Self::AucPr | Self::AucRoc | Self::VusPr | Self::VusRoc)
    }

    /// What its search over thresholds needs.
    pub(crate) fn needs(self) -> Needs {
        Needs { search: matches!(self, Self::RBasedF1 | Self::AffiliationF) }
    }

    pub(crate) fn of(
        self,
        series: &Series,
        buffer: Buffer,
        prediction: Option<&Labels>,
    ) -> Result<f64> {
        let scorer = Scorer { series, prediction };
        let grid = || linear_grid(series).into();
        Ok(match self {
            Self::AucPr => series.average_precision(),
            Self::AucRoc => series.roc_auc(),
            Self::VusPr => series.vus(buffer)?.pr,
            Self::VusRoc => series.vus(buffer)?.roc,
            Self::StandardF1 => {
                let epsilon = if prediction.is_some() { 0.0 } else { 1e-5 };
                scorer.f_score(&Pointwise, || Pointwise.candidates(series), epsilon)
            }
            Self::PaF1 => scorer.f_score(&PointAdjusted::default(), grid, 0.0),
            Self::EventBasedF1 => scorer.f_score(&Composite, grid, 1e-15),
            Self::RBasedF1 => {
                let (alpha, cardinality) = (0.2, Cardinality::Reciprocal);
                scorer.f_score(
                    &RangeBased { alpha, cardinality, ..RangeBased::default() },
                    grid,
                    0.0,
                )
            }
            Self::AffiliationF => scorer.f_score(&Affiliation, grid, 1e-15),
        })
    }
}

/// The thresholds of the F-scores, and by default those of VUS.
const GRID: usize = 100;
pub(crate) const N_THRESHOLDS: usize = 250;

/// The benchmark's VUS, checked under its own keywords.
pub(crate) fn buffer(window: usize, n_thresholds: usize) -> Result<Buffer> {
    check_range("slidingWindow", window, 0..=MAX_WINDOW)?;
    check_range("thre", n_thresholds, 2..=MAX_THRESHOLDS)?;
    Ok(Buffer { window, n_thresholds: Some(n_thresholds), variant: Variant::TsbAd })
}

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
    let buffer = buffer(window, n_thresholds)?;
    check_lengths(series.truth.len(), prediction.map_or(series.truth.len(), Labels::len))?;
    within_memory(|| {
        series.prepare(Needs { search: prediction.is_none() });
        let value = |figure: Figure| figure.of(series, buffer, prediction);
        Ok(Metrics {
            auc_pr: value(Figure::AucPr)?,
            auc_roc: value(Figure::AucRoc)?,
            vus: series.vus(buffer)?,
            standard_f1: value(Figure::StandardF1)?,
            pa_f1: value(Figure::PaF1)?,
            event_based_f1: value(Figure::EventBasedF1)?,
            r_based_f1: value(Figure::RBasedF1)?,
            affiliation_f: value(Figure::AffiliationF)?,
        })
    })
}

struct Scorer<'a> {
    series: &'a Series<'a>,
    prediction: Option<&'a Labels>,
}

impl<'a> Scorer<'a> {
    /// The benchmark adds `epsilon` to the denominator, which moves its fifth decimal.
    fn f_score(
        &self,
        protocol: &impl Protocol,
        thresholds: impl FnOnce() -> Cow<'a, [f64]>,
        epsilon: f64,
    ) -> f64 {
        if self.series.truth.count() == 0 {
            return f64::NAN;
        }
        let mut highest = Highest { epsilon, best: 0.0 };
        if let Some(flagged) = self.prediction {
            let report = protocol.report(&self.series.truth, flagged);
            highest.offer(f64::NAN, report.precision(), report.recall());
        } else {
            protocol.contend_on(self.series, &thresholds(), &mut highest);
        }
        highest.best
    }
}

/// The highest F-score so far, by the benchmark's formula.
struct Highest {
    epsilon: f64,
    best: f64,
}

impl Highest {
    #[inline(always)]
    fn f_score(&self, precision: f64, recall: f64) -> f64 {
        2.0 * precision * recall / (precision + recall + self.epsilon)
    }
}

impl Contest for Highest {
    #[inline(always)]
    fn offer(&mut self, _: f64, precision: f64, recall: f64) {
        // `max` also turns the NaN of an empty prediction into 0.
        self.best = self.best.max(self.f_score(precision, recall));
    }

    fn is_open_to(&self, precision: f64, recall: f64) -> bool {
        let ceiling = self.f_score(precision, recall);
        ceiling.is_nan() || ceiling >= self.best - MARGIN
    }
}

/// Even steps across the finite scores. The benchmark flags what is strictly above each.
fn linear_grid(series: &Series) -> Vec<f64> {
    let mut finite = series.all().values().iter().copied().filter(|score| score.is_finite());
    let high = finite.next().unwrap_or(0.0);
    let low = finite.next_back().unwrap_or(high);
    observed(series.all(), descending(linspace(low, high, GRID).rev().map(f64::next_up)))
}
