//! Detectors against each other, and against chance.

pub mod controls;
mod interval;
mod measure;
pub mod standings;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Better, Draws, Series, Settings};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::plan::Metric;
use crate::reports::{Dict, extend};
use crate::{PACKED, run};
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
