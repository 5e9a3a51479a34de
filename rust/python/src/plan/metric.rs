//! A metric with its options.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::Better;

use crate::data::labels::Labels;
use crate::exception;
use crate::options::{Options, to_python};
use crate::reports::Dict;

#[pyclass(frozen, eq, hash, str = "{0}", module = "tsadscore._core")]
#[derive(PartialEq, Hash)]
pub struct Metric(pub tsadscore::Metric);

#[pymethods]
impl Metric {
    #[new]
    fn new(name: &str, options: &Dict<'_>) -> PyResult<Self> {
        let options = Options::new(options)?;
        let named: tsadscore::Metric = name.parse().map_err(exception)?;
        named.with(options.values()).map(Self).map_err(exception)
    }

    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Those that differ from the defaults.
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let options = PyDict::new(py);
        for (keyword, value) in self.0.options() {
            options.set_item(keyword, to_python(py, value)?)?;
        }
        Ok(options)
    }

    fn is_count(&self) -> bool {
        self.0.is_count()
    }

    fn lower_is_better(&self) -> bool {
        self.0.better() == Better::Lower
    }

    fn needs_threshold(&self) -> bool {
        self.0.needs_threshold()
    }

    fn can_be_pooled(&self) -> bool {
        self.0.can_be_pooled()
    }

    fn is_defined_for(&self, truth: &Labels) -> bool {
        self.0.is_defined_for(truth)
    }
}

#[pyfunction]
pub fn metric_names() -> Vec<&'static str> {
    tsadscore::Metric::all().map(tsadscore::Metric::name).collect()
}

#[pyfunction]
pub fn default_metric_names(has_threshold: bool) -> Vec<&'static str> {
    let settings = tsadscore::Settings { threshold: has_threshold.then_some(0.0), window: 0 };
    tsadscore::Metric::defaults(settings).into_iter().map(tsadscore::Metric::name).collect()
}
