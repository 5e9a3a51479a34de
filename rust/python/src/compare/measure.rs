//! A metric, or the caller's own function, for kernels that score a series many times.

use std::time::{Duration, Instant};

use numpy::{IntoPyArray, ToPyArray};
use pyo3::prelude::*;
use tsadscore::{Error, Scores, Series};

use crate::exception;

/// How often a long call takes the GIL to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Lets a kernel without the GIL call back into Python, and keeps any exception until it is over.
pub struct Callbacks {
    looked: Instant,
    error: Option<PyErr>,
}

impl Callbacks {
    /// Runs `kernel` without the GIL.
    pub fn detach<T: Send>(
        py: Python<'_>,
        kernel: impl Send + FnOnce(&mut Self) -> tsadscore::Result<T>,
    ) -> PyResult<T> {
        let mut callbacks = Self { looked: Instant::now(), error: None };
        let result = py.detach(|| kernel(&mut callbacks));
        callbacks.error.map_or_else(|| result.map_err(exception), Err)
    }

    /// Whether Ctrl-C has been pressed.
    pub fn is_cancelled(&mut self) -> bool {
        if self.looked.elapsed() > SIGNAL_INTERVAL {
            self.error = Python::attach(|py| py.check_signals()).err();
            self.looked = Instant::now();
        }
        self.error.is_some()
    }

    /// `function(labels, scores)`, on copies.
    pub fn call(&mut self, function: &Py<PyAny>, series: &Series) -> tsadscore::Result<f64> {
        let value = Python::attach(|py| {
            let scores = match series.scores() {
                Scores::F32(values) => values.to_pyarray(py).into_any(),
                Scores::F64(values) => values.to_pyarray(py).into_any(),
                _ => unreachable!("the binding makes scores of these two widths only"),
            };
            function.call1(py, (series.labels().to_vec().into_pyarray(py), scores))?.extract(py)
        });
        value.map_err(|error| {
            self.error = Some(error);
            Error::Cancelled
        })
    }
}
