//! VUS, range-AUC, and the window that they need.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tsadscore::Buffer;
use tsadscore::Metric::{RangeAuc, Vus};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::plan::Metric;
use crate::reports::{Dict, IntoDict};
use crate::run;

/// Both areas of a metric that is one of them.
#[pyfunction]
pub fn both_areas<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    metric: &Metric,
) -> PyResult<Dict<'py>> {
    let window = Buffer::default().window;
    let areas = match metric.0 {
        Vus(_, buffer) => truth.with_scores(scores, |series| series.vus(buffer.or_window(window))),
        RangeAuc(_, buffer) => {
            truth.with_scores(scores, |series| series.range_auc(buffer.or_window(window)))
        }
        other => Err(PyValueError::new_err(format!("{other} is not one of two areas"))),
    };
    areas?.into_dict(scores.py())
}

#[pyfunction]
pub fn estimate_window(values: &Array<'_>) -> PyResult<usize> {
    let (py, values) = (values.py(), arrays::scores(values)?);
    run(py, values.len(), || Ok(tsadscore::estimate_window(values)))
}
