//! Error bars.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Better, Series, Settings};

use super::measure::Callbacks;
use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::exception;
use crate::plan::Metric;
use crate::reports::{Dict, extend};

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Jackknife(tsadscore::Jackknife);

#[pymethods]
impl Jackknife {
    /// `metric` is a `Metric`, or a function of labels and scores.
    #[new]
    fn new(
        truth: &Labels,
        scores: &Array<'_>,
        threshold: Option<f64>,
        metric: Py<PyAny>,
        window: usize,
    ) -> PyResult<Self> {
        let (py, values) = (scores.py(), arrays::scores(scores)?);
        let named = metric.cast_bound::<Metric>(py).ok().map(|metric| metric.get().0);
        let settings = Settings { threshold, window };
        let jackknife = Callbacks::detach(py, |callbacks| {
            let series = Series::new(&**truth, values)?;
            match named {
                Some(named) => series.jackknife(named, settings),
                None => series.jackknife_of(Better::Higher, |rest| callbacks.call(&metric, rest)),
            }
        });
        jackknife.map(Self)
    }

    fn interval<'py>(&self, py: Python<'py>, level: f64) -> PyResult<Dict<'py>> {
        let found = self.0.interval(level).map_err(exception)?;
        extend!(PyDict::new(py), "value": found.value, "low": found.low, "high": found.high, "n_events": found.n_events)
    }

    fn minus<'py>(&self, py: Python<'py>, other: &Self, level: f64) -> PyResult<Dict<'py>> {
        let found = self.0.minus(&other.0, level).map_err(exception)?;
        extend!(PyDict::new(py), "value": found.value, "low": found.low, "high": found.high, "p_value": found.p_value)
    }
}
