//! NumPy arrays as slices, without a copy.

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDescr, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList};
use tsadscore::Scores;
use tsadscore::memory::with_room;

use crate::memory::{guarded, vector};

pub type Array<'py> = Bound<'py, PyUntypedArray>;
pub type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// The contents of a flat, contiguous, aligned array in native byte order.
#[derive(Clone, Copy)]
pub enum Slice<'a> {
    /// Bools too: NumPy's may hold any byte, which Rust's may not.
    U8(&'a [u8]),
    I8(&'a [i8]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl<'a> Slice<'a> {
    pub fn of(array: &'a Array<'_>) -> PyResult<Self> {
        Self::if_plain(array).ok_or_else(|| PyTypeError::new_err("expected a plain array"))
    }

    fn if_plain(array: &'a Array<'_>) -> Option<Self> {
        let dtype = array.dtype();
        match (dtype.kind(), dtype.itemsize()) {
            _ if !is_flat(array, &dtype) => None,
            (b'b' | b'u', 1) => elements(array).map(Self::U8),
            (b'i', 1) => elements(array).map(Self::I8),
            (b'i', 4) => elements(array).map(Self::I32),
            (b'i', 8) => elements(array).map(Self::I64),
            (b'f', 4) => elements(array).map(Self::F32),
            (b'f', 8) => elements(array).map(Self::F64),
            _ => None,
        }
    }
}

/// Integers or bools of which only equality matters, so each width is read as signed.
#[derive(Clone, Copy)]
pub enum Keys<'a> {
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
}

impl<'a> Keys<'a> {
    pub fn of(array: &'a Array<'_>) -> PyResult<Self> {
        let dtype = array.dtype();
        let keys = match dtype.itemsize() {
            _ if !is_flat(array, &dtype) || !b"biu".contains(&dtype.kind()) => None,
            1 => elements(array).map(Self::I8),
            2 => elements(array).map(Self::I16),
            4 => elements(array).map(Self::I32),
            8 => elements(array).map(Self::I64),
            _ => None,
        };
        keys.ok_or_else(|| PyTypeError::new_err("expected a plain array of integers or bools"))
    }
}

/// Whether the items lie side by side in one dimension, in native byte order.
fn is_flat(array: &Array<'_>, dtype: &Bound<'_, PyArrayDescr>) -> bool {
    array.ndim() == 1 && array.is_c_contiguous() && dtype.is_native_byteorder() != Some(false)
}

/// The elements of a contiguous array whose items are as large as the number type `T`.
///
/// This skips rust-numpy's registry of borrows, which costs more than a small call's arithmetic
/// and could not stop Python code from writing to the array anyway.
#[allow(unsafe_code)]
fn elements<'a, T: numpy::Element + Copy>(array: &'a Array<'_>) -> Option<&'a [T]> {
    if array.is_empty() {
        return Some(&[]);
    }
    // SAFETY: the object is an array, and only its data pointer is read through the cast.
    let data = unsafe { array.cast_unchecked::<PyArray1<T>>() }.data();
    // SAFETY: the caller has checked that `len` items of this size lie side by side, any bits are
    // a valid number, and NumPy neither frees nor resizes a buffer while `array` refers to it.
    data.is_aligned().then(|| unsafe { std::slice::from_raw_parts(data, array.len()) })
}

pub fn scores<'a>(array: &'a Array<'_>) -> PyResult<Scores<'a>> {
    match Slice::of(array)? {
        Slice::F32(values) => Ok(values.into()),
        Slice::F64(values) => Ok(values.into()),
        _ => Err(PyTypeError::new_err("expected float32 or float64 scores")),
    }
}

pub fn all_scores<'a>(arrays: &'a [Array<'_>]) -> PyResult<Vec<Scores<'a>>> {
    vector(arrays.iter().map(scores))
}

pub fn integers<'a>(array: &'a Array<'_>) -> PyResult<&'a [i64]> {
    match Slice::of(array)? {
        Slice::I64(values) => Ok(values),
        _ => Err(PyTypeError::new_err("expected int64 values")),
    }
}

/// Whether the kernels can read `values` as it is: as scores, or else as labels.
#[pyfunction]
pub fn is_ready(values: &Bound<'_, PyAny>, as_scores: bool) -> bool {
    // Subclasses are left out, because a masked array hides values that its buffer holds.
    let slice = values.cast_exact::<PyUntypedArray>().ok().and_then(Slice::if_plain);
    slice.is_some_and(|slice| !as_scores || matches!(slice, Slice::F32(_) | Slice::F64(_)))
}

/// A list of plain numbers and `None` as floats, several times faster than NumPy reads it.
///
/// `None` if it holds anything else, such as an integer that a float would round.
#[pyfunction]
pub fn list_as_floats<'py>(items: &Bound<'py, PyList>) -> PyResult<Option<Floats<'py>>> {
    let py = items.py();
    let (no, yes) = (PyBool::new(py, false), PyBool::new(py, true));
    let number = |item: Bound<'py, PyAny>| {
        if item.is(no) || item.is(yes) {
            Some(f64::from(item.is(yes)))
        } else if let Ok(float) = item.cast_exact::<PyFloat>() {
            Some(float.value())
        } else if item.is_exact_instance_of::<PyInt>() {
            item.extract::<i64>().ok().filter(|x| x.unsigned_abs() <= 1 << 53).map(|x| x as f64)
        } else {
            item.is_none().then_some(f64::NAN)
        }
    };
    let mut values = guarded(|| Ok(with_room(items.len())))?;
    for item in items {
        let Some(value) = number(item) else { return Ok(None) };
        values.push(value);
    }
    Ok(Some(values.into_pyarray(py)))
}
