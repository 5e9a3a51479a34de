//! Several metrics at once, as dicts under the caller's keys.

mod metric;
mod rules;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Series, Settings, Share, Totals};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::memory::{list, vector};
use crate::reports::Dict;
use crate::{exception, run};
pub use metric::{Metric, default_metric_names, metric_names};
pub use rules::Rule;

/// Totals as a saved leaderboard holds them.
pub type FlatTotals = [f64; 7];

fn flatten(totals: &Totals) -> FlatTotals {
    let Totals { precision, recall, penalty, has_alarms, .. } = *totals;
    let has_alarms = f64::from(has_alarms);
    [
        precision.part,
        precision.whole,
        recall.part,
        recall.whole,
        penalty.part,
        penalty.whole,
        has_alarms,
    ]
}

pub fn unflatten(flat: &FlatTotals) -> Totals {
    let share = |first: usize| Share { part: flat[first], whole: flat[first + 1] };
    let mut totals = Totals::default();
    (totals.precision, totals.recall, totals.penalty) = (share(0), share(2), share(4));
    totals.has_alarms = flat[6] != 0.0;
    totals
}

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Plan {
    plan: tsadscore::Plan,
    keys: Vec<Py<PyAny>>,
}

#[pymethods]
impl Plan {
    /// Each series brings its own threshold, if `has_threshold` says that there are any.
    #[new]
    fn new(metrics: &Dict<'_>, has_threshold: bool, window: usize) -> PyResult<Self> {
        let chosen = metrics.iter().map(|(_, metric)| Ok(metric.cast::<Metric>()?.get().0));
        let settings = Settings { threshold: has_threshold.then_some(f64::INFINITY), window };
        let plan = tsadscore::Plan::new(vector(chosen)?, settings);
        let keys = vector(metrics.iter().map(|(key, _)| Ok(key.unbind())))?;
        Ok(Self { plan: plan.map_err(exception)?, keys })
    }

    fn depends_on_order(&self) -> bool {
        self.plan.metrics().iter().any(|metric| metric.depends_on_order())
    }

    fn evaluate<'py>(
        &self,
        truth: &Labels,
        scores: &Array<'py>,
        threshold: Option<f64>,
    ) -> PyResult<Dict<'py>> {
        let values =
            self.apply(truth, scores, |series| self.plan.evaluate_at(series, threshold))?;
        self.by_key(scores.py(), values)
    }

    /// Those of the metrics at a threshold.
    fn totals<'py>(
        &self,
        truth: &Labels,
        scores: &Array<'py>,
        threshold: Option<f64>,
    ) -> PyResult<Dict<'py>> {
        let totals = self.apply(truth, scores, |series| self.plan.totals(series, threshold))?;
        let dict = PyDict::new(scores.py());
        for (key, own) in self.keys.iter().zip(totals).filter(|(_, own)| !own.is_empty()) {
            dict.set_item(key, list(scores.py(), own.iter().map(flatten))?)?;
        }
        Ok(dict)
    }

    /// The metrics with unscored samples last, and the number of those.
    fn compare<'py>(
        &self,
        truth: &Labels,
        scores: &Array<'py>,
        threshold: Option<f64>,
    ) -> PyResult<(Dict<'py>, usize)> {
        let compare =
            |series: &Series| Ok((self.plan.compare(series, threshold)?, series.n_unscored()));
        let (values, n_unscored) = self.apply(truth, scores, compare)?;
        Ok((self.by_key(scores.py(), values)?, n_unscored))
    }
}

impl Plan {
    fn apply<T: Send>(
        &self,
        truth: &Labels,
        scores: &Array<'_>,
        metrics: impl Send + FnOnce(&Series) -> tsadscore::Result<T>,
    ) -> PyResult<T> {
        let values = arrays::scores(scores)?;
        run(scores.py(), values.len() * self.keys.len(), || {
            metrics(&Series::new(&**truth, values)?)
        })
    }

    fn by_key<'py>(&self, py: Python<'py>, values: Vec<f64>) -> PyResult<Dict<'py>> {
        let dict = PyDict::new(py);
        for ((key, metric), value) in self.keys.iter().zip(self.plan.metrics()).zip(values) {
            if metric.is_count() {
                dict.set_item(key, value as usize)?;
            } else {
                dict.set_item(key, value)?;
            }
        }
        Ok(dict)
    }
}

#[pyclass(module = "tsadscore._core")]
pub struct Pool {
    plan: Py<Plan>,
    pool: tsadscore::Pool,
}

#[pymethods]
impl Pool {
    #[new]
    fn new(plan: Py<Plan>) -> PyResult<Self> {
        let pool = tsadscore::Pool::new(plan.get().plan.clone()).map_err(exception)?;
        Ok(Self { plan, pool })
    }

    fn add(&mut self, truth: &Labels, scores: &Array<'_>, threshold: Option<f64>) -> PyResult<()> {
        self.plan.get().apply(truth, scores, |series| self.pool.add(series, threshold))
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        self.plan.get().by_key(py, run(py, 0, || Ok(self.pool.values()))?)
    }
}
