//! Row-by-row combination of aligned columns.

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tsadscore::memory::copied;
use tsadscore::{Error, Normalize, OuterJoin, Reduce, Rule};

use crate::data::arrays::{self, Array, Floats};
use crate::data::time::Axis;
use crate::memory::{Items, vector};
use crate::{choose, exception, run};

/// With `axes`, the columns are joined on them first, and the joined ticks are returned too.
#[pyfunction]
pub fn combine_verdicts<'py>(
    columns: Items<Array<'py>>,
    names: Items<Bound<'py, PyAny>>,
    rule: &Bound<'py, PyAny>,
    threshold: f64,
    axes: Items<Axis<'py>>,
) -> PyResult<(Bound<'py, PyArray1<i64>>, Floats<'py>)> {
    let (py, inputs) = (rule.py(), arrays::all_scores(&columns)?);
    let rule = choose(
        "rule",
        rule,
        &[("or", Rule::Or), ("and", Rule::And), ("vote", Rule::Vote(threshold))],
    )?;
    let samples = inputs.iter().map(|input| input.len()).sum();
    let axes = vector(axes.iter().map(Axis::view))?;
    let combine = || {
        if axes.is_empty() {
            return Ok((Vec::new(), tsadscore::combine_verdicts(&inputs, rule)?));
        }
        let join = OuterJoin::new(&axes)?;
        Ok((copied(join.ticks()), join.combine_verdicts(&axes, &inputs, rule)?))
    };
    match run(py, samples, || Ok(combine()))? {
        Ok((ticks, combined)) => Ok((ticks.into_pyarray(py), combined.into_pyarray(py))),
        Err(Error::SignedVerdicts(position)) if position < names.len() => {
            Err(PyValueError::new_err(format!(
                "{0} holds only -1 and 1, and both would count as anomalous. If -1 marks the \
             anomalies, pass {0} == -1; if 1 does, pass {0} == 1.",
                names[position]
            )))
        }
        Err(error) => Err(exception(error)),
    }
}

#[pyfunction]
pub fn combine_scores<'py>(
    columns: Items<Array<'py>>,
    how: &Bound<'py, PyAny>,
    normalize: &Bound<'py, PyAny>,
    axes: Items<Axis<'py>>,
) -> PyResult<(Bound<'py, PyArray1<i64>>, Floats<'py>)> {
    let (py, inputs) = (how.py(), arrays::all_scores(&columns)?);
    let how = choose(
        "how",
        how,
        &[("mean", Reduce::Mean), ("max", Reduce::Max), ("median", Reduce::Median)],
    )?;
    let scales =
        [("rank", Some(Normalize::Rank)), ("robust", Some(Normalize::Robust)), ("none", None)];
    let normalize = choose("normalize", normalize, &scales)?;
    let samples = inputs.iter().map(|input| input.len()).sum();
    let axes = vector(axes.iter().map(Axis::view))?;
    let (ticks, combined) = run(py, samples, || {
        if axes.is_empty() {
            return Ok((Vec::new(), tsadscore::combine_scores(&inputs, how, normalize)?));
        }
        let join = OuterJoin::new(&axes)?;
        Ok((copied(join.ticks()), join.combine_scores(&axes, &inputs, how, normalize)?))
    })?;
    Ok((ticks.into_pyarray(py), combined.into_pyarray(py)))
}
