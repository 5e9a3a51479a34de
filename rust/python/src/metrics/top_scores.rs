//! Metrics of the highest scores alone.

use pyo3::prelude::*;

use crate::data::arrays::Array;
use crate::data::labels::Labels;

#[pyfunction]
pub fn precision_at_k(truth: &Labels, scores: &Array<'_>, k: Option<usize>) -> PyResult<f64> {
    truth.with_scores(scores, |series| series.precision_at_k(k))
}

#[pyfunction]
pub fn ucr_score(
    truth: &Labels,
    scores: &Array<'_>,
    tolerance: usize,
    start: usize,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| series.ucr_score(tolerance, start))
}
