//! Areas under the ROC and precision-recall curves, where each sample has a weight.

use super::partial::standardised_area;
use crate::data::scores::Scores;
use crate::error::{Result, check_positive_share};
use crate::kernels::ranking::WeightedRanks;
use crate::kernels::series::Series;
use crate::memory::within_memory;

impl Series<'_> {
    /// [`Self::roc_auc`], where a sample of weight 3 counts as three samples.
    ///
    /// NaN unless the scored samples of both classes have some weight.
    ///
    /// ```
    /// let series = tsadscore::Series::new(&[0, 1, 0, 1], &[0.1, 0.4, 0.5, 0.8])?;
    /// assert_eq!(series.weighted_roc_auc(&[3.0, 1.0, 1.0, 1.0])?, 0.875);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Weights of another length, a negative, infinite or NaN weight, or a sum that overflows.
    pub fn weighted_roc_auc<'w>(&self, sample_weight: impl Into<Scores<'w>>) -> Result<f64> {
        self.weighted_partial_roc_auc(sample_weight, 1.0)
    }

    /// [`Self::partial_roc_auc`], with weights as in [`Self::weighted_roc_auc`].
    ///
    /// # Errors
    /// Those of either.
    pub fn weighted_partial_roc_auc<'w>(
        &self,
        sample_weight: impl Into<Scores<'w>>,
        max_fpr: f64,
    ) -> Result<f64> {
        check_positive_share("max_fpr", max_fpr)?;
        let ranks = self.weighted_ranks(sample_weight.into())?;
        Ok(ranks.map_or(f64::NAN, |WeightedRanks { hits, alarms, anomalous, normal }| {
            let rates = alarms.iter().map(|pair| pair.map(|alarms| alarms / normal));
            standardised_area(hits.into_iter().zip(rates), anomalous, max_fpr)
        }))
    }

    /// [`Self::average_precision`], with weights as in [`Self::weighted_roc_auc`].
    ///
    /// # Errors
    /// Those of [`Self::weighted_roc_auc`].
    pub fn weighted_average_precision<'w>(
        &self,
        sample_weight: impl Into<Scores<'w>>,
    ) -> Result<f64> {
        let ranks = self.weighted_ranks(sample_weight.into())?;
        Ok(ranks.map_or(f64::NAN, |ranks| {
            let (mut area, mut hits) = (0.0, 0.0);
            for (&new_hits, &[_, false_alarms]) in ranks.hits.iter().zip(&ranks.alarms) {
                hits += new_hits;
                area += new_hits * (hits / (hits + false_alarms));
            }
            area / ranks.anomalous
        }))
    }

    fn weighted_ranks(&self, weights: Scores) -> Result<Option<WeightedRanks>> {
        within_memory(|| WeightedRanks::new(&self.truth, self.scores, weights))
    }
}
