//! The kernels behind `tsadscore.telemetry`.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tsadscore::telemetry::{self, SequenceReport, Windows};
use tsadscore::{PointAdjusted, PointReport};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::memory::Items;
use crate::reports::{Dict, IntoDict, extend};
use crate::{PACKED, exception, run};

#[pyfunction]
pub fn point_adjust<'py>(
    py: Python<'py>,
    truth: &Labels,
    flagged: &Labels,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let adjust = || Ok(PointAdjusted::default().adjust(&**truth, &**flagged)?.to_vec());
    Ok(run(py, truth.len() / PACKED, adjust)?.into_pyarray(py))
}

#[pyfunction]
pub fn pr_auc(truth: &Labels, scores: &Array<'_>) -> PyResult<f64> {
    truth.with_scores(scores, |series| Ok(telemetry::pr_auc(series)))
}

#[pyfunction]
pub fn false_alarm_rate_at_recall<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    target: f64,
) -> PyResult<Option<Dict<'py>>> {
    let point = truth.with_scores(scores, |series| series.false_alarm_rate_at_recall(target))?;
    point.map(|point| point.into_dict(scores.py())).transpose()
}

#[pyfunction]
pub fn best_point_adjusted_f1<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    n_thresholds: Option<usize>,
) -> PyResult<Dict<'py>> {
    let best = truth
        .with_scores(scores, |series| telemetry::best_point_adjusted_f1(series, n_thresholds))?;
    let (report, threshold) = match best {
        Some(best) => (best.report, best.threshold),
        None => (PointReport::from_counts(0, 0, truth.count()), f64::INFINITY),
    };
    extend!(report.into_dict(scores.py())?, "threshold": threshold)
}

#[pyfunction]
pub fn windows_to_points<'py>(
    py: Python<'py>,
    flags: &Labels,
    n_points: usize,
    window_size: usize,
    step: usize,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let windows = Windows { n_points, window_size, step };
    Ok(run(py, n_points / PACKED, || windows.flag_points(&**flags))?.into_pyarray(py))
}

#[pyfunction]
pub fn windows_to_point_scores<'py>(
    scores: &Array<'py>,
    n_points: usize,
    window_size: usize,
    step: usize,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, scores) = (scores.py(), arrays::scores(scores)?);
    let windows = Windows { n_points, window_size, step };
    Ok(run(py, n_points, || windows.score_points(scores))?.into_pyarray(py))
}

#[pyfunction]
pub fn match_sequences<'py>(
    truth: Items<(i64, i64)>,
    predicted: &Bound<'py, PyList>,
) -> PyResult<Dict<'py>> {
    let (py, ranges) = (predicted.py(), predicted.extract::<Items<(i64, i64)>>()?);
    let matches =
        run(py, truth.len() + ranges.len(), || telemetry::match_sequences(&truth, &ranges))?;
    let (hits, false_alarms) = (PyList::empty(py), PyList::empty(py));
    for (range, credited) in predicted.iter().zip(&matches.credited) {
        if credited.is_some() { &hits } else { &false_alarms }.append(range)?;
    }
    extend!(
        PyDict::new(py),
        "true_positives": matches.true_positives,
        "false_positives": matches.false_positives,
        "false_negatives": matches.false_negatives,
        "tp_sequences": hits,
        "fp_sequences": false_alarms,
    )
}

#[pyfunction]
pub fn sequence_prf(py: Python<'_>, rows: Items<(usize, usize, usize)>) -> PyResult<Dict<'_>> {
    let SequenceReport { pooled, f_half, .. } =
        telemetry::sequence_prf(rows.0.into_iter().map(Into::into)).map_err(exception)?;
    extend!(
        PyDict::new(py),
        "true_positives": pooled.true_positives,
        "false_positives": pooled.false_positives,
        "false_negatives": pooled.false_negatives,
        "precision": pooled.precision,
        "recall": pooled.recall,
        "f1": pooled.f1,
        "f_half": f_half,
    )
}
