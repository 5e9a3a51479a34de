//! VUS, range-AUC, and the window that they need.

use pyo3::prelude::*;
use tsadscore::{Buffer, Variant};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::reports::{Dict, IntoDict};
use crate::{choose, detached};

/// VUS if `is_volume`, and otherwise range-AUC.
#[pyfunction]
pub fn buffered_areas<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    window: usize,
    n_thresholds: Option<usize>,
    variant: &Bound<'py, PyAny>,
    is_volume: bool,
) -> PyResult<Dict<'py>> {
    let variants = [
        ("tsb_ad", Variant::TsbAd),
        ("original", Variant::Original),
        ("timeeval", Variant::TimeEval),
    ];
    let buffer = Buffer { window, n_thresholds, variant: choose("variant", variant, &variants)? };
    let areas = truth.with_scores(scores, |series| {
        if is_volume { series.vus(buffer) } else { series.range_auc(buffer) }
    });
    areas?.into_dict(scores.py())
}

#[pyfunction]
pub fn estimate_window(values: &Array<'_>) -> PyResult<usize> {
    let (py, values) = (values.py(), arrays::scores(values)?);
    Ok(detached(py, values.len(), || tsadscore::estimate_window(values)))
}
