//! The interval set and its metrics.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::data::arrays::{self, Array, Floats};
use crate::memory::array;
use crate::run;

#[pyclass(frozen, eq, hash, module = "tsadscore._core")]
#[derive(PartialEq, Hash)]
pub struct Events(pub tsadscore::Events);

#[pymethods]
impl Events {
    /// `bounds` is flat: a start, its end, the next start.
    #[new]
    fn new(bounds: &Array<'_>) -> PyResult<Self> {
        let pairs = arrays::integers(bounds)?.as_chunks().0;
        run(bounds.py(), pairs.len(), || tsadscore::Events::from_bounds(pairs)).map(Self)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        array(py, self.0.bounds().as_flattened().iter().copied())
    }

    fn durations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(run(py, self.0.len(), || self.0.durations())?.into_pyarray(py))
    }

    fn total_duration(&self) -> u128 {
        self.0.total_duration()
    }

    fn union(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        run(py, self.0.len() + other.0.len(), || Ok(Self(self.0.union(&other.0))))
    }

    fn intersection(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        run(py, self.0.len(), || Ok(Self(self.0.intersection(&other.0))))
    }

    fn expand(&self, py: Python<'_>, before: i64, after: i64) -> PyResult<Self> {
        run(py, self.0.len(), || self.0.expand(before, after)).map(Self)
    }

    fn recall(&self, py: Python<'_>, predicted: &Self, thresh: f64) -> PyResult<f64> {
        run(py, self.0.len(), || self.0.recall(&predicted.0, thresh))
    }

    fn precision(&self, py: Python<'_>, predicted: &Self, thresh: f64) -> PyResult<f64> {
        run(py, self.0.len(), || self.0.precision(&predicted.0, thresh))
    }

    fn f1_score(
        &self,
        py: Python<'_>,
        predicted: &Self,
        recall_thresh: f64,
        precision_thresh: f64,
    ) -> PyResult<f64> {
        run(py, self.0.len(), || self.0.f1_score(&predicted.0, recall_thresh, precision_thresh))
    }

    fn iou(&self, py: Python<'_>, predicted: &Self) -> PyResult<f64> {
        run(py, self.0.len(), || Ok(self.0.iou(&predicted.0)))
    }

    fn detection_delays<'py>(&self, py: Python<'py>, predicted: &Self) -> PyResult<Floats<'py>> {
        Ok(run(py, self.0.len(), || Ok(self.0.detection_delays(&predicted.0)))?.into_pyarray(py))
    }
}
