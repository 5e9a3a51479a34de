//! Figures, ranks and tests over the series of a corpus.

use pyo3::prelude::*;
use pyo3::types::PyList;
use tsadscore::memory::Gather;
use tsadscore::{Better, Estimate};

use crate::memory::{Items, list, try_list};
use crate::plan::{FlatTotals, Metric, unflatten};
use crate::run;

/// A row of all detectors' values for each series, and which way they point.
#[pyclass(frozen, module = "tsadscore._core")]
pub struct Standings {
    n_detectors: usize,
    series: Items<Items<f64>>,
    better: Better,
}

#[pymethods]
impl Standings {
    #[new]
    fn new(n_detectors: usize, series: Items<Items<f64>>, lower_is_better: bool) -> Self {
        Self { n_detectors, series, better: better(lower_is_better) }
    }

    fn mean_ranks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let standings =
            run(py, self.size(), || self.better.standings(self.n_detectors, &self.series))?;
        list(py, standings.iter().map(|standing| standing.mean_rank))
    }

    /// The statistic and its p-value.
    fn friedman(&self, py: Python<'_>) -> PyResult<(f64, f64)> {
        let test = run(py, self.size(), || self.better.friedman(self.n_detectors, &self.series))?;
        Ok((test.statistic, test.p_value))
    }

    fn pairwise<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let table = run(py, usize::MAX, || self.better.pairwise(self.n_detectors, &self.series))?;
        try_list(py, table.into_iter().map(|row| list(py, row)))
    }
}

impl Standings {
    fn size(&self) -> usize {
        self.n_detectors.saturating_mul(self.series.len())
    }
}

/// The values, with what a failure counts as in place of NaN.
#[pyfunction]
pub fn with_failures(
    py: Python<'_>,
    values: Items<f64>,
    lower_is_better: bool,
) -> PyResult<Bound<'_, PyList>> {
    list(py, run(py, values.len(), || Ok(better(lower_is_better).with_failures(&values)))?)
}

/// For the claim that the first of each pair is higher.
#[pyfunction]
pub fn p_of_first(py: Python<'_>, pairs: Items<[f64; 2]>) -> PyResult<f64> {
    run(py, usize::MAX, || Ok(Better::Higher.p_of_first(&pairs)))
}

#[pyfunction]
pub fn holm(py: Python<'_>, p_values: Items<f64>) -> PyResult<Bound<'_, PyList>> {
    list(py, run(py, p_values.len(), || Ok(tsadscore::holm(&p_values)))?)
}

/// The value, the ends of its interval, and the deviation between runs.
type Figure = (f64, f64, f64, f64);

#[pyfunction]
pub fn estimate_mean(py: Python<'_>, runs: Items<Items<f64>>) -> PyResult<Figure> {
    let size = runs.iter().map(|run| run.len()).sum();
    run(py, size, || Ok(figure(Estimate::of_means(&runs.0.into_iter().map(|run| run.0).gather()))))
}

#[pyfunction]
pub fn estimate_pooled(
    py: Python<'_>,
    metric: &Metric,
    runs: Items<Items<Items<FlatTotals>>>,
) -> PyResult<Figure> {
    let totals = |series: &Items<Items<FlatTotals>>| {
        series.iter().map(|own| own.iter().map(unflatten).gather()).gather()
    };
    let size = runs.iter().map(|run| run.len()).sum();
    run(py, size, || Ok(figure(Estimate::of_totals(metric.0, &runs.iter().map(totals).gather()))))
}

fn figure(estimate: Estimate) -> Figure {
    (estimate.value, estimate.low, estimate.high, estimate.run_deviation)
}

fn better(is_lower: bool) -> Better {
    if is_lower { Better::Lower } else { Better::Higher }
}
