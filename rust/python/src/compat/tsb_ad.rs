//! The nine figures of TSB-AD.

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use tsadscore::tsb_ad;

use crate::data::arrays::Array;
use crate::data::labels::Labels;
use crate::reports::Dict;

#[pyfunction]
pub fn tsb_ad_metrics<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    window: usize,
    prediction: Option<&Labels>,
    n_thresholds: usize,
) -> PyResult<Dict<'py>> {
    let prediction = prediction.map(|labels| &**labels);
    let values = truth.with_scores(scores, |series| {
        tsb_ad::get_metrics(series, window, prediction, n_thresholds)
    })?;
    values.by_key().into_py_dict(scores.py())
}
