//! Metrics by name.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Metric, Series, Settings};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::reports::Dict;
use crate::{run, value_error};

/// Metrics with their settings, checked once for any number of series.
#[pyclass(frozen, module = "tsadscore._core")]
pub struct Plan {
    pub metrics: Vec<Metric>,
    pub settings: Settings,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(names: Option<Vec<String>>, threshold: Option<f64>, window: usize) -> PyResult<Self> {
        let settings = Settings { threshold, window };
        let metrics = match names {
            Some(names) => names
                .iter()
                .map(|name| name.parse().map_err(value_error))
                .collect::<PyResult<_>>()?,
            None => Metric::defaults(settings),
        };
        settings.check(&metrics).map_err(value_error)?;
        Ok(Self { metrics, settings })
    }

    fn names(&self) -> Vec<&'static str> {
        self.names_where(|_| true)
    }

    /// The metrics that score detectors, which leaves out counts.
    fn ranked_names(&self) -> Vec<&'static str> {
        self.names_where(|metric| !metric.is_count())
    }

    fn depends_on_order(&self) -> bool {
        self.metrics.iter().any(|metric| metric.depends_on_order())
    }

    fn undefined_for(&self, truth: &Labels) -> Vec<&'static str> {
        self.names_where(|metric| !metric.is_defined_for(truth))
    }

    fn evaluate<'py>(&self, truth: &Labels, scores: &Array<'py>) -> PyResult<Dict<'py>> {
        let values =
            self.apply(truth, scores, |series| series.evaluate(&self.metrics, self.settings))?;
        self.by_name(scores.py(), values)
    }

    /// The metrics with unscored samples last, and the number of those.
    fn compare<'py>(&self, truth: &Labels, scores: &Array<'py>) -> PyResult<(Dict<'py>, usize)> {
        let compare = |series: &Series| {
            Ok((series.compare(&self.metrics, self.settings)?, series.n_unscored()))
        };
        let (values, n_unscored) = self.apply(truth, scores, compare)?;
        Ok((self.by_name(scores.py(), values)?, n_unscored))
    }
}

impl Plan {
    fn names_where(&self, keep: impl Fn(&Metric) -> bool) -> Vec<&'static str> {
        self.metrics.iter().copied().filter(keep).map(Metric::name).collect()
    }

    fn apply<T: Send>(
        &self,
        truth: &Labels,
        scores: &Array<'_>,
        metrics: impl Send + FnOnce(&Series) -> tsadscore::Result<T>,
    ) -> PyResult<T> {
        let values = arrays::scores(scores)?;
        run(scores.py(), values.len() * self.metrics.len(), || {
            metrics(&Series::new(&**truth, values)?)
        })
    }

    pub fn by_name<'py>(&self, py: Python<'py>, values: Vec<f64>) -> PyResult<Dict<'py>> {
        let dict = PyDict::new(py);
        for (metric, value) in self.metrics.iter().zip(values) {
            if metric.is_count() {
                dict.set_item(metric.name(), value as usize)?;
            } else {
                dict.set_item(metric.name(), value)?;
            }
        }
        Ok(dict)
    }
}

#[pyfunction]
pub fn metric_names() -> Vec<&'static str> {
    Metric::all().map(Metric::name).collect()
}
