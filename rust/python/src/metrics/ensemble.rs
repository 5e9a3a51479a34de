//! Row-by-row combination of aligned columns.

use numpy::IntoPyArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tsadscore::{Error, Normalize, Reduce, Rule};

use crate::data::arrays::{self, Array, Floats};
use crate::{choose, detached, exception, run};

#[pyfunction]
pub fn combine_verdicts<'py>(
    columns: Vec<Array<'py>>,
    names: Vec<String>,
    rule: &Bound<'py, PyAny>,
    threshold: f64,
) -> PyResult<Floats<'py>> {
    let (py, inputs) = (rule.py(), arrays::all_scores(&columns)?);
    let rule = choose(
        "rule",
        rule,
        &[("or", Rule::Or), ("and", Rule::And), ("vote", Rule::Vote(threshold))],
    )?;
    let samples = inputs.iter().map(|input| input.len()).sum();
    match detached(py, samples, || tsadscore::combine_verdicts(&inputs, rule)) {
        Ok(combined) => Ok(combined.into_pyarray(py)),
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
    columns: Vec<Array<'py>>,
    how: &Bound<'py, PyAny>,
    normalize: &Bound<'py, PyAny>,
) -> PyResult<Floats<'py>> {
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
    Ok(run(py, samples, || tsadscore::combine_scores(&inputs, how, normalize))?.into_pyarray(py))
}
