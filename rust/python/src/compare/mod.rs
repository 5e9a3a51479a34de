//! Detectors against each other, and against chance.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Baseline, Draws, Series};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::plan::Plan;
use crate::reports::{Dict, extend};
use crate::{PACKED, choose, run, value_error};

/// How often a long call takes the GIL to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

#[pyfunction]
pub fn random_guess<'py>(
    py: Python<'py>,
    truth: &Labels,
    guesses: Option<usize>,
) -> PyResult<Dict<'py>> {
    let guess = run(py, truth.len() / PACKED, || tsadscore::random_guess(&**truth, guesses))?;
    extend!(PyDict::new(py), "f1": guess.f1, "probability": guess.probability, "expected_f1": guess.expected_f1)
}

/// Of the first metric of `plan`.
#[pyfunction]
pub fn chance<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    plan: &Plan,
    n_draws: usize,
    seed: u64,
) -> PyResult<Dict<'py>> {
    let (py, values) = (scores.py(), arrays::scores(scores)?);
    let (mut signal, mut looked) = (Ok(()), Instant::now());
    let is_cancelled = || {
        if looked.elapsed() > SIGNAL_INTERVAL {
            (signal, looked) = (Python::attach(|py| py.check_signals()), Instant::now());
        }
        signal.is_err()
    };
    let draws = Draws { count: n_draws, seed };
    let chance = py.detach(|| {
        Series::new(&**truth, values)?.chance(plan.metrics[0], plan.settings, draws, is_cancelled)
    });
    let chance = signal.and(chance.map_err(value_error))?;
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
    let baselines = [
        ("uniform random", Baseline::UniformRandom),
        ("constant", Baseline::Constant),
        ("time ramp", Baseline::TimeRamp),
    ];
    let baseline = choose("baseline", name, &baselines)?;
    let evaluate = || baseline.evaluate(truth, &plan.metrics, plan.settings, seed);
    plan.by_name(name.py(), run(name.py(), truth.len() * plan.metrics.len(), evaluate)?)
}

/// The mean and mean rank of each detector.
#[pyfunction]
pub fn standings(n_detectors: usize, series: Vec<Vec<f64>>) -> PyResult<Vec<(f64, f64)>> {
    let standings = tsadscore::standings(n_detectors, &series).map_err(value_error)?;
    Ok(standings.into_iter().map(|standing| (standing.mean, standing.mean_rank)).collect())
}
