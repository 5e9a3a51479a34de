//! A metric, or the caller's own function, for kernels that score a series many times.

use std::time::{Duration, Instant};

use numpy::IntoPyArray;
use pyo3::prelude::*;
use tsadscore::{Error, Scores, Series};

use crate::memory::{array, guarded};
use crate::{exception, run};

/// How often a long call takes the GIL to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Lets a kernel without the GIL call back into Python, and keeps any exception until it is over.
pub struct Callbacks {
    looked: Instant,
    error: Option<PyErr>,
}

impl Callbacks {
    /// Runs `kernel` without the GIL. Ctrl-C stops it.
    pub fn detach<T: Send>(
        py: Python<'_>,
        kernel: impl Send + FnOnce(&mut Self) -> tsadscore::Result<T>,
    ) -> PyResult<T> {
        let mut callbacks = Self { looked: Instant::now(), error: None };
        let result = run(py, usize::MAX, || kernel(&mut callbacks));
        callbacks.error.map_or(result, Err)
    }

    /// Whether Ctrl-C has been pressed.
    pub fn is_cancelled(&mut self) -> bool {
        if self.looked.elapsed() > SIGNAL_INTERVAL {
            self.error = in_python(|py| py.check_signals()).err();
            self.looked = Instant::now();
        }
        self.error.is_some()
    }

    /// `function(labels, scores)`, on copies.
    pub fn call(&mut self, function: &Py<PyAny>, series: &Series) -> tsadscore::Result<f64> {
        let call = |py: Python<'_>| {
            let scores = match series.scores() {
                Scores::F32(values) => array(py, values.iter().copied())?.into_any(),
                Scores::F64(values) => array(py, values.iter().copied())?.into_any(),
                _ => unreachable!("the binding makes scores of these two widths only"),
            };
            let labels = guarded(|| Ok(series.labels().to_vec()))?;
            function.call1(py, (labels.into_pyarray(py), scores))?.extract(py)
        };
        in_python(call).map_err(|error| {
            self.error = Some(error);
            Error::Cancelled
        })
    }
}

/// Python code may call this package, whose kernels must then not be stopped from further out:
/// that would unwind through the interpreter.
fn in_python<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> PyResult<T> {
    tsadscore::cancellable(|| false, || Ok(Python::attach(call))).map_err(exception)?
}
