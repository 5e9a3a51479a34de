//! Metrics of the ranking alone. They ignore time order, and leave unscored samples out.

mod partial;
mod weighted;

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::error::{Result, check_positive_share};
use crate::kernels::ranking::Ranks;
use crate::kernels::series::Series;
use crate::memory::within_memory;

/// The chance that an anomalous sample outscores a normal one, with ties counting half.
///
/// NaN unless both classes have a scored sample.
///
/// ```
/// assert_eq!(tsadscore::roc_auc(&[false, true, false, true], &[0.1, 0.4, 0.4, 0.8])?, 0.875);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn roc_auc<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
) -> Result<f64> {
    within_memory(|| Ok(Series::new(y_true, scores)?.roc_auc()))
}

/// The area under the precision-recall curve, as a sum of steps over the distinct scores.
///
/// NaN unless both classes have a scored sample.
///
/// ```
/// assert_eq!(tsadscore::average_precision(&[1, 1, 0, 0], &[5.0, 5.0, 5.0, 5.0])?, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn average_precision<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
) -> Result<f64> {
    within_memory(|| Ok(Series::new(y_true, scores)?.average_precision()))
}

/// The highest threshold whose recall reaches `target_recall`, and what it costs.
///
/// `None` unless both classes have a scored sample.
///
/// ```
/// let point = tsadscore::false_alarm_rate_at_recall(&[0, 1, 0, 1], &[0.1, 0.4, 0.5, 0.8], 1.0)?;
/// assert_eq!(point.map(|p| (p.threshold, p.false_alarm_rate)), Some((0.4, 0.5)));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or a target outside (0, 1].
pub fn false_alarm_rate_at_recall<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    target_recall: f64,
) -> Result<Option<OperatingPoint>> {
    Series::new(y_true, scores)?.false_alarm_rate_at_recall(target_recall)
}

/// What flagging `score >= threshold` gives.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct OperatingPoint {
    /// The lowest flagged score.
    pub threshold: f64,
    /// The share of anomalous samples that are flagged.
    pub recall: f64,
    /// The share of normal samples that are flagged.
    pub false_alarm_rate: f64,
    /// The share of flagged samples that are anomalous.
    pub precision: f64,
}

impl Series<'_> {
    /// See [`roc_auc`].
    pub fn roc_auc(&self) -> f64 {
        let (anomalous, normal) = (self.anomalous(), self.normal());
        // Each lost pair counts twice and each tied pair once, to stay in integers.
        let (mut lost, mut previous) = (0, 0);
        for (&hits, &[above, at_least]) in anomalous.at_least().iter().zip(normal.pairs()) {
            lost += u64::from(hits - previous) * u64::from(above + at_least);
            previous = hits;
        }
        let pairs = 2 * anomalous.total() as u64 * normal.total() as u64;
        (pairs - lost) as f64 / pairs as f64
    }

    /// See [`average_precision`].
    pub fn average_precision(&self) -> f64 {
        let (anomalous, normal) = (self.anomalous(), self.normal());
        if normal.total() == 0 {
            return f64::NAN;
        }
        // Summing in groups keeps the rounding error of millions of terms near that of a few.
        const GROUP: usize = 1024;
        let (mut area, mut previous) = (0.0, 0);
        for (hits, alarms) in anomalous.at_least().chunks(GROUP).zip(normal.pairs().chunks(GROUP)) {
            let mut part = 0.0;
            for (&hits, &[_, false_alarms]) in hits.iter().zip(alarms) {
                part +=
                    f64::from(hits - previous) * f64::from(hits) / f64::from(hits + false_alarms);
                previous = hits;
            }
            area += part;
        }
        area / anomalous.total() as f64
    }

    /// See [`false_alarm_rate_at_recall`].
    ///
    /// # Errors
    /// A target outside (0, 1].
    pub fn false_alarm_rate_at_recall(&self, target_recall: f64) -> Result<Option<OperatingPoint>> {
        check_positive_share("target_recall", target_recall)?;
        within_memory(|| Ok(self.point_at_recall(target_recall)))
    }

    fn point_at_recall(&self, target_recall: f64) -> Option<OperatingPoint> {
        let anomalous = self.anomalous();
        // Compared as a quotient: 7 of 100 reaches 0.07, although 0.07 * 100 exceeds 7.
        let recall = |hits: u32| f64::from(hits) / anomalous.total() as f64;
        let cut = anomalous.at_least().partition_point(|&hits| recall(hits) < target_recall);
        let &threshold = anomalous.values().get(cut)?;
        let normal = Ranks::new(self.scores, self.truth.words(), &[threshold]);
        let (hits, [_, false_alarms]) = (anomalous.at_least()[cut], normal.pairs()[0]);
        (normal.total() > 0).then(|| OperatingPoint {
            threshold,
            recall: recall(hits),
            false_alarm_rate: f64::from(false_alarms) / normal.total() as f64,
            precision: f64::from(hits) / f64::from(hits + false_alarms),
        })
    }
}
