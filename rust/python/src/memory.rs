//! Conversions that grow with the input, and raise `MemoryError` where PyO3's would abort or panic.

use std::ops::Deref;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use numpy::{Element, IntoPyArray, PyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tsadscore::memory::{Gather, Grow, with_room};

use crate::exception;

/// Runs `work`, which may use the buffers of [`tsadscore::memory`].
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    tsadscore::within_memory(|| Ok(work())).map_err(exception)?
}

/// Fails unless there is room for a few small Python objects, since PyO3 panics if it cannot
/// make a dict, a tuple or a float.
#[allow(unsafe_code)]
pub fn check_room(_: Python<'_>) -> PyResult<()> {
    const BYTES: usize = 48 << 10;
    // SAFETY: the thread is attached to the interpreter.
    let block = unsafe { pyo3::ffi::PyMem_Malloc(BYTES) };
    if block.is_null() {
        return Err(PyMemoryError::new_err(()));
    }
    // SAFETY: the block was just allocated by the matching function, and is not used.
    unsafe { pyo3::ffi::PyMem_Free(block) };
    Ok(())
}

/// Whether a short call is to check the room. Small results take long to use up what one check found.
pub fn is_check_due() -> bool {
    static CALLS: AtomicU8 = AtomicU8::new(0);
    // A count that another thread overwrites does no harm, and a locked one would cost as much as a check.
    let calls = CALLS.load(Relaxed).wrapping_add(1);
    CALLS.store(calls, Relaxed);
    calls.is_multiple_of(8)
}

/// As `collect`.
pub fn vector<T>(items: impl Iterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    guarded(|| items.try_gather())
}

/// As `PyArray1::from_iter`.
pub fn array<T: Element>(
    py: Python<'_>,
    items: impl Iterator<Item = T>,
) -> PyResult<Bound<'_, PyArray1<T>>> {
    let values = guarded(|| Ok(items.gather()))?;
    check_room(py)?;
    Ok(values.into_pyarray(py))
}

/// As `PyList::new`.
pub fn list<'py>(
    py: Python<'py>,
    items: impl IntoIterator<Item = impl IntoPyObject<'py>>,
) -> PyResult<Bound<'py, PyList>> {
    try_list(py, items.into_iter().map(Ok))
}

/// As [`list`], of items that may fail.
pub fn try_list<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<T>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (position, item) in items.enumerate() {
        if position % 16 == 0 {
            py.check_signals().and_then(|()| check_room(py))?;
        }
        list.append(item?)?;
    }
    Ok(list)
}

/// An argument in place of a `Vec`.
pub struct Items<T>(pub Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Items<T> {
    type Error = PyErr;

    fn extract(sequence: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        guarded(|| {
            let mut items = with_room(sequence.len()?);
            for item in sequence.try_iter()? {
                sequence.py().check_signals()?;
                items.put(item?.extract().map_err(Into::into)?);
            }
            Ok(Self(items))
        })
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> AsRef<[T]> for Items<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}
