//! The core's result structs as dicts.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{
    AffiliationReport, AnyReport, Areas, Best, CompositeReport, Curve, EventReport, OperatingPoint,
    PointReport, Rates, Report,
};

pub type Dict<'py> = Bound<'py, PyDict>;

/// Sets string keys of a dict, each interned once, and evaluates to `Ok` of that dict.
macro_rules! extend {
    ($dict:expr, $($key:literal: $value:expr),* $(,)?) => {{
        let dict: $crate::reports::Dict = $dict;
        $(dict.set_item(pyo3::intern!(dict.py(), $key), $value)?;)*
        PyResult::Ok(dict)
    }};
}
pub(crate) use extend;

pub trait IntoDict {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>>;
}

fn rates<'py>(py: Python<'py>, report: &impl Report) -> PyResult<Dict<'py>> {
    extend!(PyDict::new(py), "precision": report.precision(), "recall": report.recall(), "f1": report.f1())
}

fn with_points<'py>(dict: Dict<'py>, points: &PointReport) -> PyResult<Dict<'py>> {
    extend!(dict, "tp": points.true_positives, "fp": points.false_positives, "fn": points.false_negatives)
}

impl IntoDict for Rates {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        rates(py, &self)
    }
}

impl IntoDict for PointReport {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        with_points(rates(py, &self)?, &self)
    }
}

impl IntoDict for EventReport {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        extend!(rates(py, &self)?, "n_events": self.n_events, "n_detected": self.n_detected)
    }
}

impl IntoDict for CompositeReport {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        let dict = with_points(rates(py, &self)?, &self.points)?;
        extend!(dict, "n_events": self.n_events, "n_detected": self.n_detected)
    }
}

impl IntoDict for AffiliationReport {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        extend!(
            rates(py, &self)?,
            "event_precision": self.event_precision.into_pyarray(py),
            "event_recall": self.event_recall.into_pyarray(py),
            "precision_distance": self.precision_distance.into_pyarray(py),
            "recall_distance": self.recall_distance.into_pyarray(py),
        )
    }
}

impl IntoDict for AnyReport {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        match self {
            Self::Rates(report) => report.into_dict(py),
            Self::Points(report) => report.into_dict(py),
            Self::Events(report) => report.into_dict(py),
            Self::Composite(report) => report.into_dict(py),
            Self::Affiliation(report) => report.into_dict(py),
        }
    }
}

impl IntoDict for Areas {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        extend!(PyDict::new(py), "roc": self.roc, "pr": self.pr)
    }
}

impl<R: IntoDict> IntoDict for Best<R> {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        extend!(self.report.into_dict(py)?, "threshold": self.threshold, "f_beta": self.f_beta)
    }
}

impl IntoDict for Curve {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        let dict = extend!(
            PyDict::new(py),
            "threshold": self.threshold.into_pyarray(py),
            "precision": self.precision.into_pyarray(py),
            "recall": self.recall.into_pyarray(py),
        )?;
        match self.false_alarm_rate {
            Some(rates) => extend!(dict, "false_alarm_rate": rates.into_pyarray(py)),
            None => Ok(dict),
        }
    }
}

impl IntoDict for OperatingPoint {
    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        extend!(
            PyDict::new(py),
            "threshold": self.threshold,
            "recall": self.recall,
            "false_alarm_rate": self.false_alarm_rate,
            "precision": self.precision,
        )
    }
}
