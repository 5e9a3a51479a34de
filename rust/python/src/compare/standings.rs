//! Figures, ranks and tests over the series of a corpus.

use pyo3::prelude::*;
use tsadscore::{Better, Estimate};

use super::measure::Callbacks;
use crate::exception;
use crate::plan::{FlatTotals, Metric, unflatten};

/// A row of all detectors' values for each series, and which way they point.
#[pyclass(frozen, module = "tsadscore._core")]
pub struct Standings {
    n_detectors: usize,
    series: Vec<Vec<f64>>,
    better: Better,
}

#[pymethods]
impl Standings {
    #[new]
    fn new(n_detectors: usize, series: Vec<Vec<f64>>, lower_is_better: bool) -> Self {
        Self { n_detectors, series, better: better(lower_is_better) }
    }

    fn mean_ranks(&self) -> PyResult<Vec<f64>> {
        let standings = self.better.standings(self.n_detectors, &self.series).map_err(exception)?;
        Ok(standings.iter().map(|standing| standing.mean_rank).collect())
    }

    /// The statistic and its p-value.
    fn friedman(&self) -> PyResult<(f64, f64)> {
        let test = self.better.friedman(self.n_detectors, &self.series).map_err(exception)?;
        Ok((test.statistic, test.p_value))
    }

    fn pairwise(&self, py: Python<'_>) -> PyResult<Vec<Vec<f64>>> {
        Callbacks::detach(py, |callbacks| {
            self.better.pairwise(self.n_detectors, &self.series, || callbacks.is_cancelled())
        })
    }
}

/// The values, with what a failure counts as in place of NaN.
#[pyfunction]
pub fn with_failures(values: Vec<f64>, lower_is_better: bool) -> Vec<f64> {
    better(lower_is_better).with_failures(&values)
}

/// For the claim that the first of each pair is higher.
#[pyfunction]
pub fn p_of_first(py: Python<'_>, pairs: Vec<[f64; 2]>) -> f64 {
    py.detach(|| Better::Higher.p_of_first(&pairs))
}

#[pyfunction]
pub fn holm(p_values: Vec<f64>) -> Vec<f64> {
    tsadscore::holm(&p_values)
}

/// The value, the ends of its interval, and the deviation between runs.
type Figure = (f64, f64, f64, f64);

#[pyfunction]
pub fn estimate_mean(runs: Vec<Vec<f64>>) -> Figure {
    figure(Estimate::of_means(&runs))
}

#[pyfunction]
pub fn estimate_pooled(metric: &Metric, runs: Vec<Vec<Vec<FlatTotals>>>) -> Figure {
    let run = |series: &Vec<Vec<FlatTotals>>| {
        series.iter().map(|own| own.iter().map(unflatten).collect()).collect()
    };
    figure(Estimate::of_totals(metric.0, &runs.iter().map(run).collect::<Vec<_>>()))
}

fn figure(estimate: Estimate) -> Figure {
    (estimate.value, estimate.low, estimate.high, estimate.run_deviation)
}

fn better(is_lower: bool) -> Better {
    if is_lower { Better::Lower } else { Better::Higher }
}
