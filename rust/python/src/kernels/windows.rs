//! From a score per window to one per sample.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use tsadscore::{WindowReduce, Windows};

use crate::data::arrays::{self, Array, Floats};
use crate::{choose, run};

const REDUCTIONS: &[(&str, WindowReduce)] = &[
    ("mean", WindowReduce::Mean),
    ("max", WindowReduce::Max),
    ("last", WindowReduce::Last),
    ("centre", WindowReduce::Centre),
];

#[pyfunction]
pub fn from_windows<'py>(
    scores: &Array<'py>,
    n_points: usize,
    window_size: usize,
    step: usize,
    reduce: &Bound<'py, PyAny>,
) -> PyResult<Floats<'py>> {
    let reduce = choose("reduce", reduce, REDUCTIONS)?;
    let (py, scores) = (scores.py(), arrays::scores(scores)?);
    let windows = Windows { n_points, window_size, step };
    Ok(run(py, n_points, || windows.to_points(scores, reduce))?.into_pyarray(py))
}
