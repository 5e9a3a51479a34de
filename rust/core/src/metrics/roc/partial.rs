//! The area under the start of the ROC curve, where false alarms are few.

use crate::error::{Result, check_positive_share};
use crate::kernels::series::Series;
use crate::memory::within_memory;

impl Series<'_> {
    /// The area under the ROC curve up to a false positive rate of `max_fpr`.
    ///
    /// It is standardised as in scikit-learn: random scores give 0.5 and perfect ones 1.
    /// NaN unless both classes have a scored sample.
    ///
    /// ```
    /// let series = tsadscore::Series::new(&[0, 1, 0, 1], &[0.1, 0.4, 0.5, 0.8])?;
    /// assert!((series.partial_roc_auc(0.5)? - 2.0 / 3.0).abs() < 1e-15);
    /// assert_eq!(series.partial_roc_auc(1.0)?, series.roc_auc());
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// `max_fpr` outside (0, 1].
    pub fn partial_roc_auc(&self, max_fpr: f64) -> Result<f64> {
        check_positive_share("max_fpr", max_fpr)?;
        if max_fpr == 1.0 {
            return within_memory(|| Ok(self.roc_auc()));
        }
        let (anomalous, normal) = within_memory(|| Ok((self.anomalous(), self.normal())))?;
        if anomalous.total() == 0 || normal.total() == 0 {
            return Ok(f64::NAN);
        }
        let mut previous = 0;
        let rises = anomalous.at_least().iter().zip(normal.pairs()).map(|(&hits, alarms)| {
            let new_hits = hits - std::mem::replace(&mut previous, hits);
            (f64::from(new_hits), alarms.map(|count| f64::from(count) / normal.total() as f64))
        });
        Ok(standardised_area(rises, anomalous.total() as f64, max_fpr))
    }
}

/// The standardised area up to `max_fpr` under a curve that is given by its rises, left to right.
///
/// Each rise is a height, of `total` in all, and the two false positive rates between which the
/// curve gains it. They differ where anomalous and normal samples tie, which makes a slope.
pub(super) fn standardised_area(
    rises: impl Iterator<Item = (f64, [f64; 2])>,
    total: f64,
    max_fpr: f64,
) -> f64 {
    // Each rise adds a horizontal strip, from its slope to `max_fpr`. Widths are shares of that.
    let mut filled = 0.0;
    for (height, [start, end]) in rises.take_while(|&(_, [start, _])| start < max_fpr) {
        debug_assert!(start <= end);
        let width = if end <= max_fpr {
            1.0 - (start + end) / (2.0 * max_fpr)
        } else {
            // The slope is cut off, which leaves a triangle.
            (1.0 - start / max_fpr) * ((max_fpr - start) / (end - start)) / 2.0
        };
        filled += height * width;
    }
    let (mean_recall, by_chance) = (filled / total, max_fpr / 2.0);
    if max_fpr == 1.0 {
        return mean_recall; // what the formula below comes to, without its rounding
    }
    0.5 * (1.0 + (mean_recall - by_chance) / (1.0 - by_chance))
}
