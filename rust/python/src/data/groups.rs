//! The rows of a long table, by group.

use std::borrow::Cow;

use numpy::prelude::*;
use numpy::{Element, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PySlice};

use crate::data::arrays::{Array, Keys, Slice};
use crate::data::labels::Labels;
use crate::data::time::Axis;
use crate::memory::{array, list, try_list};
use crate::{PACKED, run};

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Groups(tsadscore::Groups);

#[pymethods]
impl Groups {
    #[new]
    fn new(keys: &Array<'_>) -> PyResult<Self> {
        let slice = Keys::of(keys)?;
        let number = || match slice {
            Keys::I8(keys) => tsadscore::Groups::new(keys),
            Keys::I16(keys) => tsadscore::Groups::new(keys),
            Keys::I32(keys) => tsadscore::Groups::new(keys),
            Keys::I64(keys) => tsadscore::Groups::new(keys),
        };
        run(keys.py(), keys.len(), number).map(Self)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn first_rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        array(py, self.0.first_rows().iter().map(|&row| row as i64))
    }

    fn numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let numbers = run(py, self.0.n_rows(), || Ok(self.0.numbers()))?;
        array(py, numbers.into_iter().map(|group| group as i64))
    }

    /// A view for each group: of `values` if the groups lie in blocks, or else of one copy.
    fn split<'py>(&self, values: &Array<'py>) -> PyResult<Bound<'py, PyList>> {
        let gathered = match Slice::of(values)? {
            Slice::I64(slice) => self.gather(values, slice),
            Slice::F32(slice) => self.gather(values, slice),
            Slice::F64(slice) => self.gather(values, slice),
            _ => Err(PyTypeError::new_err("expected float32, float64 or int64 values")),
        }?;
        let slice = |start, end| PySlice::new(values.py(), start as isize, end as isize, 1);
        try_list(
            values.py(),
            self.0.ranges().map(|rows| gathered.get_item(slice(rows.start, rows.end))),
        )
    }

    fn split_labels<'py>(&self, py: Python<'py>, labels: &Labels) -> PyResult<Bound<'py, PyList>> {
        let parts = run(py, labels.len() / PACKED, || self.0.split_labels(&**labels))?;
        list(py, parts.into_iter().map(Labels))
    }
}

impl Groups {
    /// `slice` is the contents of `array`.
    fn gather<'py, T: Element + Copy + Default>(
        &self,
        array: &Array<'py>,
        slice: &[T],
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(match run(array.py(), slice.len(), || self.0.gather(slice))? {
            Cow::Borrowed(_) => array.clone().into_any(),
            Cow::Owned(gathered) => gathered.into_pyarray(array.py()).into_any(),
        })
    }
}

#[pyfunction]
pub fn n_repeats(py: Python<'_>, axis: Axis<'_>) -> PyResult<usize> {
    let axis = axis.view()?;
    run(py, axis.len(), || Ok(axis.n_repeats()))
}
