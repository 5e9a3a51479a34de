//! What a prediction has earned, in a form that adds up over series.

use std::ops::AddAssign;

use super::{PointReport, Rates};

/// Credit, and the most that could have been earned.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Share {
    /// The numerator, such as the events that were detected.
    pub part: f64,
    /// The denominator, such as all events.
    pub whole: f64,
}

impl Share {
    pub(crate) fn of(part: usize, whole: usize) -> Self {
        Self { part: part as f64, whole: whole as f64 }
    }

    /// NaN if the whole is 0.
    pub fn ratio(self) -> f64 {
        self.part / self.whole
    }
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.part += other.part;
        self.whole += other.whole;
    }
}

/// A protocol's numerators and denominators. Those of several series are added before dividing,
/// so that a series without anomalies still pays for its false alarms.
///
/// ```
/// use tsadscore::{Pointwise, Protocol};
///
/// let mut totals = Pointwise.totals(&[1, 1, 1, 1], &[1, 1, 1, 1])?;
/// totals += Pointwise.totals(&[1, 0], &[0, 1])?;
/// assert_eq!(totals.rates().f1, 0.8);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// What the alarms have earned.
    pub precision: Share,
    /// What the anomalies have earned.
    pub recall: Share,
    /// The flagged normal samples, if the protocol takes their share off its precision.
    pub penalty: Share,
    /// Whether anything is flagged. Precision is then defined, even if no alarm counts.
    pub has_alarms: bool,
}

impl Totals {
    pub(crate) fn new(precision: Share, recall: Share) -> Self {
        Self { precision, recall, penalty: Share::default(), has_alarms: precision.whole > 0.0 }
    }

    /// Precision, recall and F1.
    pub fn rates(&self) -> Rates {
        let Self { recall, penalty, .. } = *self;
        let spared = if penalty.whole > 0.0 { 1.0 - penalty.ratio() } else { 1.0 };
        let (earned, alarms) = (self.precision.part * spared, self.precision.whole);
        let precision = if alarms == 0.0 && self.has_alarms { 0.0 } else { earned / alarms };
        // One division, so that whole counts give a correctly rounded F1.
        let f1 = 2.0 * earned * recall.part / (earned * recall.whole + recall.part * alarms);
        Rates {
            precision,
            recall: recall.ratio(),
            f1: if recall.ratio() == 0.0 { 0.0 } else { f1 },
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.precision += other.precision;
        self.recall += other.recall;
        self.penalty += other.penalty;
        self.has_alarms |= other.has_alarms;
    }
}

impl From<PointReport> for Totals {
    fn from(report: PointReport) -> Self {
        let hits = report.true_positives;
        let precision = Share::of(hits, hits + report.false_positives);
        let recall = Share::of(hits, hits + report.false_negatives);
        Self { has_alarms: !report.precision.is_nan(), ..Self::new(precision, recall) }
    }
}
