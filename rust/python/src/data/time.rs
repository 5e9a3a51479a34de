//! Time axes, and what turns on them.

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tsadscore::{SplitMode, TimeAxis};

use crate::data::arrays::{self, Array, Floats};
use crate::data::intervals::Events;
use crate::data::labels::Labels;
use crate::memory::{array, list};
use crate::{PACKED, exception, refusal, run};

/// An axis as Python passes it.
pub enum Axis<'py> {
    /// Stamps, and the ticks in one of their units.
    Listed(Array<'py>, i64),
    /// The first tick, the step and the number of rows.
    Regular(i64, i64, usize),
}

impl<'py> FromPyObject<'_, 'py> for Axis<'py> {
    type Error = PyErr;

    fn extract(axis: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if axis.len()? == 2 {
            axis.extract().map(|(stamps, unit)| Self::Listed(stamps, unit))
        } else {
            axis.extract().map(|(first, step, len)| Self::Regular(first, step, len))
        }
    }
}

impl Axis<'_> {
    pub fn view(&self) -> PyResult<TimeAxis<'_>> {
        let axis = match *self {
            Self::Listed(ref stamps, unit) => TimeAxis::new(arrays::integers(stamps)?, unit),
            Self::Regular(first, step, len) => TimeAxis::regular(first, step, len),
        };
        axis.map_err(exception)
    }
}

#[pyfunction]
pub fn as_regular(py: Python<'_>, axis: Axis<'_>) -> PyResult<Option<(i64, i64, usize)>> {
    let axis = axis.view()?;
    Ok(run(py, axis.len() / PACKED, || Ok(axis.as_regular()))?
        .map(|(first, step)| (first, step, axis.len())))
}

#[pyfunction]
pub fn time_order<'py>(
    py: Python<'py>,
    axis: Axis<'py>,
    name: &str,
) -> PyResult<Option<Bound<'py, PyArray1<isize>>>> {
    let axis = axis.view()?;
    let order = run(py, axis.len() / PACKED, || Ok(axis.order()))?
        .map_err(|error| refusal(error, |error| format!("{name}: {error}")))?;
    order.map(|rows| array(py, rows.into_iter().map(usize::cast_signed))).transpose()
}

#[pyfunction]
pub fn same_axis(first: Axis<'_>, second: Axis<'_>) -> PyResult<bool> {
    Ok(first.view()?.matches(&second.view()?))
}

#[pyfunction]
pub fn infer_period(py: Python<'_>, axis: Axis<'_>) -> PyResult<Option<i64>> {
    let axis = axis.view()?;
    run(py, axis.len() / PACKED, || Ok(axis.period()))
}

/// Also says whether the events outnumber the runs of flagged rows.
#[pyfunction]
pub fn to_events(
    py: Python<'_>,
    labels: &Labels,
    axis: Axis<'_>,
    period: Option<i64>,
    max_gap: Option<i64>,
) -> PyResult<(Events, bool)> {
    let axis = axis.view()?;
    let events = run(py, axis.len() / PACKED, || axis.to_events_with(&**labels, period, max_gap))?;
    let is_split = events.len() > labels.runs().len();
    Ok((Events(events), is_split))
}

#[pyfunction]
pub fn to_labels<'py>(
    py: Python<'py>,
    events: &Events,
    axis: Axis<'py>,
    period: Option<i64>,
    fills_gaps: bool,
) -> PyResult<Floats<'py>> {
    let axis = axis.view()?;
    let label = || axis.to_labels_with(&events.0, period, fills_gaps)?.to_floats();
    Ok(run(py, axis.len(), label)?.into_pyarray(py))
}

#[pyfunction]
pub fn label_delays<'py>(
    py: Python<'py>,
    truth: &Labels,
    flagged: &Labels,
    axis: Axis<'py>,
) -> PyResult<Floats<'py>> {
    let axis = axis.view()?;
    Ok(run(py, axis.len() / PACKED, || axis.detection_delays(&**truth, &**flagged))?
        .into_pyarray(py))
}

/// The first row, the cut and the end of each fold.
#[pyfunction]
pub fn folds(
    py: Python<'_>,
    len: usize,
    mode: i64,
    n_splits: usize,
    train_ratio: f64,
) -> PyResult<Bound<'_, PyList>> {
    let mode = match mode {
        1 => SplitMode::Blocks,
        2 => SplitMode::Nested,
        3 => SplitMode::Expanding,
        4 => SplitMode::ExpandingToEnd,
        _ => return Err(PyValueError::new_err(format!("mode must be 1, 2, 3 or 4, not {mode}"))),
    };
    let folds =
        run(py, n_splits, || tsadscore::split_train_test(len, mode, n_splits, train_ratio))?;
    list(py, folds.into_iter().map(|fold| (fold.train.start, fold.test.start, fold.test.end)))
}
