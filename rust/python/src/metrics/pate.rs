//! PATE, of scores and of a prediction.

use pyo3::prelude::*;
use tsadscore::Pate;

use crate::data::arrays::Array;
use crate::data::labels::Labels;
use crate::run;

/// PATE's buffers.
#[pyclass(frozen, module = "tsadscore._core", name = "Pate")]
pub struct PateBuffers(Pate);

#[pymethods]
impl PateBuffers {
    #[new]
    #[pyo3(signature = (*, early, late, splits, include_zero))]
    fn new(early: usize, late: usize, splits: usize, include_zero: bool) -> Self {
        Self(Pate { early, late, splits, include_zero })
    }

    fn area(
        &self,
        truth: &Labels,
        scores: &Array<'_>,
        n_thresholds: Option<usize>,
    ) -> PyResult<f64> {
        truth.with_scores(scores, |series| series.pate(self.0, n_thresholds))
    }

    fn f1(&self, py: Python<'_>, truth: &Labels, flagged: &Labels) -> PyResult<f64> {
        run(py, truth.len(), || tsadscore::pate_f1(&**truth, &**flagged, self.0))
    }
}
