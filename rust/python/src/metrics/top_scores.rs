//! Metrics of the highest scores alone.

use pyo3::prelude::*;

use super::roc::unscored;
use crate::data::arrays::Array;
use crate::data::labels::Labels;

#[pyfunction]
#[pyo3(signature = (truth, scores, k, unscored_last=false))]
pub fn precision_at_k(
    truth: &Labels,
    scores: &Array<'_>,
    k: Option<usize>,
    unscored_last: bool,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| {
        series.with_unscored(unscored(unscored_last), |series| series.precision_at_k(k))
    })
}

#[pyfunction]
pub fn ucr_score(
    truth: &Labels,
    scores: &Array<'_>,
    tolerance: usize,
    start: usize,
    unscored_last: bool,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| {
        series.with_unscored(unscored(unscored_last), |series| series.ucr_score(tolerance, start))
    })
}
