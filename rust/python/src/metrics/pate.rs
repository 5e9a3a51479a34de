//! PATE, of scores and of a prediction.

use pyo3::prelude::*;
use tsadscore::Pate;

use crate::data::arrays::Array;
use crate::data::labels::Labels;
use crate::run;

fn buffers((early, late, splits, include_zero): (usize, usize, usize, bool)) -> Pate {
    Pate { early, late, splits, include_zero }
}

#[pyfunction]
pub fn pate(
    truth: &Labels,
    scores: &Array<'_>,
    sizes: (usize, usize, usize, bool),
    n_thresholds: Option<usize>,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| series.pate(buffers(sizes), n_thresholds))
}

#[pyfunction]
pub fn pate_f1(
    py: Python<'_>,
    truth: &Labels,
    flagged: &Labels,
    sizes: (usize, usize, usize, bool),
) -> PyResult<f64> {
    run(py, truth.len(), || tsadscore::pate_f1(&**truth, &**flagged, buffers(sizes)))
}
