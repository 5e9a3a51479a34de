//! Detectors against each other, and against chance.

mod interval;
mod measure;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Baseline, Better, Draws, Series, Settings};

use crate::data::arrays::{self, Array, Floats};
use crate::data::labels::Labels;
use crate::plan::{Metric, Plan};
use crate::reports::{Dict, extend};
use crate::{PACKED, choose, exception, run};
pub use interval::Jackknife;
use measure::Callbacks;

#[pyfunction]
pub fn random_guess<'py>(
    py: Python<'py>,
    truth: &Labels,
    guesses: Option<usize>,
) -> PyResult<Dict<'py>> {
    let guess = run(py, truth.len() / PACKED, || tsadscore::random_guess(&**truth, guesses))?;
    extend!(PyDict::new(py), "f1": guess.f1, "probability": guess.probability, "expected_f1": guess.expected_f1)
}

/// `metric` is a `Metric`, or a function of labels and scores.
#[pyfunction]
#[pyo3(signature = (truth, scores, metric, *, threshold, window, n_draws, seed))]
pub fn chance<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    metric: Py<PyAny>,
    threshold: Option<f64>,
    window: usize,
    n_draws: usize,
    seed: u64,
) -> PyResult<Dict<'py>> {
    let (py, values) = (scores.py(), arrays::scores(scores)?);
    let named = metric.cast_bound::<Metric>(py).ok().map(|metric| metric.get().0);
    let (settings, draws) = (Settings { threshold, window }, Draws { count: n_draws, seed });
    let chance = Callbacks::detach(py, |callbacks| {
        let series = Series::new(&**truth, values)?;
        match named {
            Some(named) => series.chance(named, settings, draws, || callbacks.is_cancelled()),
            None => series
                .chance_of(Better::Higher, None, draws, |drawn, _| callbacks.call(&metric, drawn)),
        }
    })?;
    extend!(
        PyDict::new(py),
        "value": chance.value,
        "random_mean": chance.random_mean,
        "random_p95": chance.random_p95,
        "p_value": chance.p_value,
    )
}

#[pyfunction]
pub fn evaluate_baseline<'py>(
    name: &Bound<'py, PyAny>,
    truth: &Labels,
    plan: &Plan,
    seed: u64,
) -> PyResult<Dict<'py>> {
    let (baseline, metrics) = (baseline(name)?, plan.plan.metrics());
    let evaluate = || baseline.evaluate(truth, metrics, plan.plan.settings(), seed);
    plan.by_key(name.py(), run(name.py(), truth.len() * metrics.len(), evaluate)?)
}

#[pyfunction]
pub fn baseline_scores<'py>(
    name: &Bound<'py, PyAny>,
    len: usize,
    seed: u64,
) -> PyResult<Floats<'py>> {
    Ok(baseline(name)?.scores(len, seed).into_pyarray(name.py()))
}

fn baseline(name: &Bound<'_, PyAny>) -> PyResult<Baseline> {
    let baselines = [
        ("uniform random", Baseline::UniformRandom),
        ("constant", Baseline::Constant),
        ("time ramp", Baseline::TimeRamp),
    ];
    choose("baseline", name, &baselines)
}

/// The mean and mean rank of each detector.
#[pyfunction]
pub fn standings(
    n_detectors: usize,
    series: Vec<Vec<f64>>,
    lower_is_better: bool,
) -> PyResult<Vec<(f64, f64)>> {
    let standings = better(lower_is_better).standings(n_detectors, &series).map_err(exception)?;
    Ok(standings.into_iter().map(|standing| (standing.mean, standing.mean_rank)).collect())
}

/// The values of each series, with what a failure counts as in place of NaN.
#[pyfunction]
pub fn with_failures(series: Vec<Vec<f64>>, lower_is_better: bool) -> Vec<Vec<f64>> {
    series.iter().map(|values| better(lower_is_better).with_failures(values)).collect()
}

fn better(is_lower: bool) -> Better {
    if is_lower { Better::Lower } else { Better::Higher }
}
