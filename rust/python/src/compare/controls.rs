//! Baselines, and controls made from a detector's own scores.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tsadscore::{Baseline, controls};

use crate::data::arrays::{self, Array, Floats};
use crate::data::labels::Labels;
use crate::memory::list;
use crate::{PACKED, choose, run};

#[pyfunction]
pub fn baseline_scores<'py>(
    name: &Bound<'py, PyAny>,
    len: usize,
    seed: u64,
) -> PyResult<Floats<'py>> {
    let baselines = [
        ("uniform random", Baseline::UniformRandom),
        ("constant", Baseline::Constant),
        ("time ramp", Baseline::TimeRamp),
    ];
    let baseline = choose("baseline", name, &baselines)?;
    Ok(run(name.py(), len, || Ok(baseline.scores(len, seed)))?.into_pyarray(name.py()))
}

#[pyfunction]
pub fn shifted<'py>(scores: &Array<'py>, seed: u64) -> PyResult<Floats<'py>> {
    let (py, values) = (scores.py(), arrays::scores(scores)?);
    Ok(run(py, values.len(), || controls::shifted(values, seed))?.into_pyarray(py))
}

#[pyfunction]
pub fn stretched<'py>(scores: &Array<'py>, len: usize) -> PyResult<Floats<'py>> {
    let (py, values) = (scores.py(), arrays::scores(scores)?);
    Ok(run(py, len, || controls::stretched(values, len))?.into_pyarray(py))
}

#[pyfunction]
pub fn matching_threshold(
    scores: &Array<'_>,
    threshold: f64,
    control: &Array<'_>,
) -> PyResult<f64> {
    let (own, other) = (arrays::scores(scores)?, arrays::scores(control)?);
    run(scores.py(), own.len(), || Ok(controls::matching_threshold(own, threshold, other)))
}

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Outline(controls::Outline);

#[pymethods]
impl Outline {
    #[new]
    fn new(py: Python<'_>, truth: &Labels) -> PyResult<Self> {
        run(py, truth.len() / PACKED, || Ok(Self(controls::Outline::new(truth))))
    }

    fn can_borrow_from(&self, donor: &Self) -> bool {
        self.0.can_borrow_from(&donor.0)
    }

    /// The first row of each event, and the row after its last.
    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.0.events().map(|event| (event.start, event.end)))
    }
}
