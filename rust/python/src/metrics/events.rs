//! Overlap and delay.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use tsadscore::DelayStatistic;

use crate::data::labels::Labels;
use crate::{choose, exception, run};

#[pyfunction]
pub fn label_iou(truth: &Labels, flagged: &Labels) -> PyResult<f64> {
    tsadscore::iou(&**truth, &**flagged).map_err(exception)
}

#[pyfunction]
pub fn delay_statistic(
    delays: &Bound<'_, PyArray1<f64>>,
    statistic: &Bound<'_, PyAny>,
) -> PyResult<f64> {
    use DelayStatistic::{Max, Mean, Median};
    let statistic =
        choose("statistic", statistic, &[("mean", Mean), ("median", Median), ("max", Max)])?;
    let (py, delays) = (delays.py(), delays.readonly());
    let values = delays.as_slice()?;
    run(py, values.len(), || Ok(statistic.of(values)))
}
