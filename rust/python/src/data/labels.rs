//! Scanned labels, as an object that Python hands to the kernels.

use std::ops::Deref;

use numpy::PyArray1;
use numpy::prelude::*;

use pyo3::prelude::*;
use tsadscore::memory::Gather;
use tsadscore::{Error, Series, within_memory};

use crate::data::arrays::{self, Array, Slice};
use crate::{PACKED, SMALL, refusal, run};

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Labels(pub tsadscore::Labels);

#[pymethods]
impl Labels {
    /// `name` is the caller's argument, for error messages.
    #[new]
    fn new(values: &Array<'_>, name: &str) -> PyResult<Self> {
        let slice = Slice::of(values)?;
        let is_bool = values.dtype().kind() == b'b';
        let scan = || match slice {
            // NumPy's true may be any byte but 0, and such bytes are no sign of positions.
            Slice::U8(bytes) if is_bool => tsadscore::Labels::new(bytes).or_else(|_| {
                within_memory(|| {
                    tsadscore::Labels::new(&bytes.iter().map(|&byte| byte != 0).gather())
                })
            }),
            Slice::U8(values) => tsadscore::Labels::new(values),
            Slice::I8(values) => tsadscore::Labels::new(values),
            Slice::I32(values) => tsadscore::Labels::new(values),
            Slice::I64(values) => tsadscore::Labels::new(values),
            Slice::F32(values) => tsadscore::Labels::new(values),
            Slice::F64(values) => tsadscore::Labels::new(values),
        };
        // Nearly every call starts here, so a short scan, which guards itself, skips the cost of `run`.
        let size = values.len() / PACKED;
        let labels = if size < SMALL { scan() } else { run(values.py(), size, || Ok(scan()))? };
        labels.map(Self).map_err(|error| refusal(error, |error| explain(error, name)))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn take(&self, rows: &Array<'_>) -> PyResult<Self> {
        let (py, rows) = (rows.py(), arrays::integers(rows)?);
        run(py, rows.len(), || self.0.take(rows)).map(Self)
    }

    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(run(py, self.0.len() / PACKED, || Ok(self.0.to_vec()))?.into_pyarray(py))
    }
}

impl Labels {
    /// Runs `metric` on these labels and `scores`.
    pub fn with_scores<T: Send>(
        &self,
        scores: &Array<'_>,
        metric: impl Send + FnOnce(&Series) -> tsadscore::Result<T>,
    ) -> PyResult<T> {
        let values = arrays::scores(scores)?;
        run(scores.py(), values.len(), || metric(&Series::new(&self.0, values)?))
    }
}

impl Deref for Labels {
    type Target = tsadscore::Labels;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The core's complaint, with the cure in Python's words.
fn explain(error: &Error, name: &str) -> String {
    match error {
        Error::NegativeLabel { position, value } => format!(
            "{name} must hold labels, but position {position} is {value}, and libraries disagree \
             on what a negative label means. If {value} marks the anomalies, pass \
             {name} == {value}; if it marks normal samples, pass {name} > 0."
        ),
        Error::ScoresAsLabels(first, second) => format!(
            "{name} must hold labels, but holds the fractions {first:?} and {second:?}. If these \
             are scores, the arguments may be swapped; to use them as labels, pass \
             {name} >= threshold."
        ),
        Error::PositionsAsLabels(first, second) => format!(
            "{name} must hold one label per sample, but holds {first} and {second} and at most \
             one 0, so it looks like positions or scores. If these are the positions of \
             anomalies, pass Events.from_any([(p, p) for p in {name}]), or to_labels of those \
             events and the length of the series. If they are kinds of anomaly, pass \
             {name} > 0; if they are scores, pass {name} >= threshold."
        ),
        other => format!("{name}: {other}"),
    }
}
