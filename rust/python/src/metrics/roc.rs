//! Metrics of the ranking alone.

use pyo3::prelude::*;

use crate::data::arrays::Array;
use crate::data::labels::Labels;

#[pyfunction]
pub fn roc_auc(truth: &Labels, scores: &Array<'_>) -> PyResult<f64> {
    truth.with_scores(scores, |series| Ok(series.roc_auc()))
}

#[pyfunction]
pub fn average_precision(truth: &Labels, scores: &Array<'_>) -> PyResult<f64> {
    truth.with_scores(scores, |series| Ok(series.average_precision()))
}
