//! Metrics of the ranking alone.

use pyo3::prelude::*;
use tsadscore::Unscored;

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;

pub(super) fn unscored(is_last: bool) -> Unscored {
    if is_last { Unscored::Last } else { Unscored::Drop }
}

#[pyfunction]
#[pyo3(signature = (truth, scores, weights=None, max_fpr=1.0, unscored_last=false))]
pub fn roc_auc(
    truth: &Labels,
    scores: &Array<'_>,
    weights: Option<&Array<'_>>,
    max_fpr: f64,
    unscored_last: bool,
) -> PyResult<f64> {
    let weights = weights.map(arrays::scores).transpose()?;
    truth.with_scores(scores, |series| {
        series.with_unscored(unscored(unscored_last), |series| match weights {
            Some(weights) => series.weighted_partial_roc_auc(weights, max_fpr),
            None => series.partial_roc_auc(max_fpr),
        })
    })
}

#[pyfunction]
#[pyo3(signature = (truth, scores, weights=None, unscored_last=false))]
pub fn average_precision(
    truth: &Labels,
    scores: &Array<'_>,
    weights: Option<&Array<'_>>,
    unscored_last: bool,
) -> PyResult<f64> {
    let weights = weights.map(arrays::scores).transpose()?;
    truth.with_scores(scores, |series| {
        series.with_unscored(unscored(unscored_last), |series| match weights {
            Some(weights) => series.weighted_average_precision(weights),
            None => Ok(series.average_precision()),
        })
    })
}
