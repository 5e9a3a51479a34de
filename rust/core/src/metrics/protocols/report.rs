//! What protocols return, and the F-score that sums it up.

use enum_dispatch::enum_dispatch;

use super::{AffiliationReport, CompositeReport, EventReport};
use crate::error::{Error, Result, check_range};

/// What the result of every protocol holds.
#[enum_dispatch]
pub trait Report {
    /// NaN without predictions.
    fn precision(&self) -> f64;
    /// NaN without true anomalies.
    fn recall(&self) -> f64;
    /// 0 when nothing earned credit, and NaN only without true anomalies.
    fn f1(&self) -> f64;
}

macro_rules! impl_report {
    ($($type:ty),*) => {$(
        impl $crate::metrics::protocols::Report for $type {
            fn precision(&self) -> f64 {
                self.precision
            }
            fn recall(&self) -> f64 {
                self.recall
            }
            fn f1(&self) -> f64 {
                self.f1
            }
        }
    )*};
}
pub(super) use impl_report;
impl_report!(Rates, PointReport);

/// What an [`AnyProtocol`](crate::AnyProtocol) returns. [`Report`] gives what all variants share.
#[enum_dispatch(Report)]
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "each variant is described by its type")]
pub enum AnyReport {
    Rates(Rates),
    Points(PointReport),
    Events(EventReport),
    Composite(CompositeReport),
    Affiliation(AffiliationReport),
}

/// The result of a protocol that has nothing to count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rates {
    /// NaN without predictions.
    pub precision: f64,
    /// NaN without true anomalies.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
}

impl Rates {
    pub(super) fn new(precision: f64, recall: f64) -> Self {
        Self { precision, recall, f1: weighted_mean(precision, recall, 1.0) }
    }
}

/// The result of a protocol that counts samples.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PointReport {
    /// The share of flagged samples that are anomalous. NaN without predictions.
    pub precision: f64,
    /// The share of anomalous samples that are flagged. NaN without true anomalies.
    pub recall: f64,
    /// The harmonic mean of the two. NaN only without true anomalies.
    pub f1: f64,
    /// Anomalous samples that are flagged.
    pub true_positives: usize,
    /// Normal samples that are flagged.
    pub false_positives: usize,
    /// Anomalous samples that are not flagged.
    pub false_negatives: usize,
}

impl PointReport {
    /// The rates that follow from confusion counts.
    pub fn from_counts(
        true_positives: usize,
        false_positives: usize,
        false_negatives: usize,
    ) -> Self {
        let [hits, false_alarms, misses] =
            [true_positives, false_positives, false_negatives].map(|n| n as f64);
        let recall = hits / (hits + misses);
        let f1 = if recall.is_nan() {
            recall
        } else {
            2.0 * hits / (2.0 * hits + false_alarms + misses)
        };
        let precision = hits / (hits + false_alarms);
        Self { precision, recall, f1, true_positives, false_positives, false_negatives }
    }
}

/// Precision and recall at a list of thresholds, from the highest down.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The thresholds: a sample is flagged when its score is at least this.
    pub threshold: Vec<f64>,
    /// The precision at each.
    pub precision: Vec<f64>,
    /// The recall at each.
    pub recall: Vec<f64>,
    /// The share of normal samples flagged at each. Only [`Pointwise`](crate::Pointwise) has it.
    pub false_alarm_rate: Option<Vec<f64>>,
}

/// The harmonic mean of precision and recall, in which recall counts `beta` times as much.
///
/// NaN when recall is NaN. Otherwise 0 when recall is 0, even if precision is undefined, so that
/// a total miss cannot vanish from a mean.
///
/// ```
/// assert_eq!(tsadscore::f_beta(1.0, 0.25, 1.0)?, 0.4);
/// assert_eq!(tsadscore::f_beta(f64::NAN, 0.0, 0.5)?, 0.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A rate outside [0, 1], or a `beta` that is negative or not finite.
pub fn f_beta(precision: f64, recall: f64, beta: f64) -> Result<f64> {
    for (name, rate) in [("precision", precision), ("recall", recall)] {
        if !rate.is_nan() {
            check_range(name, rate, 0.0..=1.0)?;
        }
    }
    check_beta(beta)?;
    Ok(weighted_mean(precision, recall, beta))
}

pub(crate) fn check_beta(beta: f64) -> Result<()> {
    if beta.is_finite() && beta >= 0.0 {
        Ok(())
    } else {
        Err(Error::out_of_range("beta", "finite and at least 0", beta))
    }
}

/// [`f_beta`] without the checks.
#[inline]
pub(crate) fn weighted_mean(precision: f64, recall: f64, beta: f64) -> f64 {
    let weight = (beta * beta).min(1e300);
    let mean = (1.0 + weight) * precision * recall / (weight * precision + recall);
    if recall == 0.0 { 0.0 } else { mean }
}
