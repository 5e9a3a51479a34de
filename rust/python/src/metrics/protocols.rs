//! A protocol with its options, and the three things to do with one.

use pyo3::prelude::*;
use tsadscore::{AnyProtocol, Search};

use crate::data::arrays::Array;
use crate::data::labels::Labels;
use crate::options::Options;
use crate::reports::{Dict, IntoDict};
use crate::{PACKED, exception, run};

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Protocol {
    protocol: AnyProtocol,
    #[pyo3(get)]
    depends_on_order: bool,
}

#[pymethods]
impl Protocol {
    #[new]
    fn new(name: &str, options: &Dict<'_>) -> PyResult<Self> {
        let mut protocol: AnyProtocol = name.parse().map_err(exception)?;
        for (keyword, value) in Options::new(options)?.values() {
            protocol = protocol.with(keyword, value).map_err(exception)?;
        }
        Ok(Self { protocol, depends_on_order: protocol.depends_on_order() })
    }

    fn score<'py>(&self, py: Python<'py>, truth: &Labels, flagged: &Labels) -> PyResult<Dict<'py>> {
        run(py, truth.len() / PACKED, || self.protocol.score(&**truth, &**flagged))?.into_dict(py)
    }

    fn best_threshold<'py>(
        &self,
        truth: &Labels,
        scores: &Array<'py>,
        beta: f64,
        n_thresholds: Option<usize>,
    ) -> PyResult<Dict<'py>> {
        let search = Search { beta, n_thresholds };
        let best = truth.with_scores(scores, |series| self.protocol.best_threshold(series, search));
        best?.into_dict(scores.py())
    }

    fn curve<'py>(&self, truth: &Labels, scores: &Array<'py>) -> PyResult<Dict<'py>> {
        truth.with_scores(scores, |series| self.protocol.curve(series))?.into_dict(scores.py())
    }
}

#[pyfunction]
pub fn f_beta(precision: f64, recall: f64, beta: f64) -> PyResult<f64> {
    tsadscore::f_beta(precision, recall, beta).map_err(exception)
}

#[pyfunction]
pub fn point_adjusted_area(truth: &Labels, scores: &Array<'_>) -> PyResult<f64> {
    truth.with_scores(scores, |series| Ok(series.point_adjusted_area()))
}
