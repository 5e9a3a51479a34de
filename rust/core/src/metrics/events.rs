//! Coverage, overlap and delay of predicted events against true ones.

use crate::data::intervals::Events;
use crate::data::labels::AsLabels;
use crate::data::statistics::{mean, median};
use crate::error::{Result, check_positive_share};
use crate::memory::{Gather, filled};
use crate::metrics::protocols::{pointwise, weighted_mean};

/// In each of these `self` is the truth.
impl Events {
    /// The share of true events of which `predicted` covers at least `thresh`. NaN without any.
    ///
    /// ```
    /// use tsadscore::Events;
    ///
    /// let (truth, predicted) = (Events::from_bounds([[0, 99]])?, Events::from_bounds([[0, 54]])?);
    /// assert_eq!(truth.recall(&predicted, 0.55)?, 1.0);
    /// assert_eq!(truth.iou(&predicted), 0.55);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// `thresh` outside (0, 1].
    pub fn recall(&self, predicted: &Self, thresh: f64) -> Result<f64> {
        check_positive_share("thresh", thresh)?;
        // Durations are held less one tick, so that they fit in 64 bits.
        let is_hit = |event: usize, covered: u64| {
            let [start, end] = self.bounds()[event];
            let whole = end.abs_diff(start);
            covered == whole
                || (thresh < 1.0 && (covered as f64 + 1.0) / (whole as f64 + 1.0) >= thresh)
        };
        let (mut hits, mut current, mut covered, mut counted) = (0, usize::MAX, 0, false);
        self.for_each_overlap(predicted, |event, _, [start, end]| {
            let continues = event == current;
            covered = end.abs_diff(start) + if continues { covered + 1 } else { 0 };
            let hit = is_hit(event, covered);
            hits += usize::from(hit & !(continues & counted));
            (current, counted) = (event, hit);
        });
        Ok(hits as f64 / self.len() as f64)
    }

    /// The share of predicted events of which the truth covers at least `thresh`. NaN without any.
    ///
    /// # Errors
    /// `thresh` outside (0, 1].
    pub fn precision(&self, predicted: &Self, thresh: f64) -> Result<f64> {
        predicted.recall(self, thresh)
    }

    /// The harmonic mean of [`Self::recall`] and [`Self::precision`], and 0 on a total miss.
    ///
    /// # Errors
    /// A threshold outside (0, 1].
    pub fn f1_score(
        &self,
        predicted: &Self,
        recall_thresh: f64,
        precision_thresh: f64,
    ) -> Result<f64> {
        let (recall, precision) =
            (self.recall(predicted, recall_thresh)?, self.precision(predicted, precision_thresh)?);
        Ok(weighted_mean(precision, recall, 1.0))
    }

    /// The duration of the intersection over that of the union. NaN if both sets are empty.
    pub fn iou(&self, predicted: &Self) -> f64 {
        let mut both = 0;
        self.for_each_overlap(predicted, |_, _, [start, end]| {
            both += u128::from(end.abs_diff(start)) + 1
        });
        both as f64 / (self.total_duration() + predicted.total_duration() - both) as f64
    }

    /// For each true event, the ticks from its start to its first predicted one, or NaN.
    ///
    /// ```
    /// use tsadscore::Events;
    ///
    /// let truth = Events::from_bounds([[10, 19], [30, 39]])?;
    /// assert_eq!(truth.detection_delays(&Events::from_bounds([[13, 30]])?), [3.0, 0.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn detection_delays(&self, predicted: &Self) -> Vec<f64> {
        let mut delays = filled(self.len(), f64::NAN);
        self.for_each_overlap(predicted, |event, _, [first, _]| {
            delays[event] = delays[event].min(first.abs_diff(self.bounds()[event][0]) as f64);
        });
        delays
    }
}

/// Samples flagged in both series over those flagged in either. NaN if there are none.
///
/// ```
/// assert_eq!(tsadscore::iou(&[1, 1, 1, 0], &[0, 1, 1, 1])?, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn iou(y_true: &(impl AsLabels + ?Sized), y_pred: &(impl AsLabels + ?Sized)) -> Result<f64> {
    let counts = pointwise(y_true, y_pred)?;
    let either = counts.true_positives + counts.false_positives + counts.false_negatives;
    Ok(counts.true_positives as f64 / either as f64)
}

/// How delays are summed up in one number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DelayStatistic {
    /// Their mean.
    Mean,
    /// Their median.
    Median,
    /// The longest.
    Max,
}

impl DelayStatistic {
    /// The statistic of the detected events, whose delays are not NaN. NaN if there are none.
    ///
    /// ```
    /// assert_eq!(tsadscore::DelayStatistic::Mean.of(&[1.0, f64::NAN, 4.0]), 2.5);
    /// ```
    pub fn of(self, delays: &[f64]) -> f64 {
        let mut detected: Vec<f64> =
            delays.iter().copied().filter(|delay| !delay.is_nan()).gather();
        match self {
            Self::Mean => mean(&detected),
            Self::Median => median(&mut detected),
            Self::Max => detected.into_iter().fold(f64::NAN, f64::max),
        }
    }
}
