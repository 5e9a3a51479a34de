//! Scores that belong to particular benchmarks and papers.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use tsadscore::{Nab, Pate, Profile, Series, tsb_ad};

use crate::arrays::{self, Array};
use crate::labels::Labels;
use crate::reports::{Dict, extend};
use crate::{choose, run};

#[pyfunction]
pub fn nab_score<'py>(
    corpus: Vec<(Bound<'py, Labels>, Array<'py>)>,
    profile: &Bound<'py, PyAny>,
    threshold: Option<f64>,
    probation: f64,
) -> PyResult<Dict<'py>> {
    let profiles = [
        ("standard", Profile::Standard),
        ("reward_low_FP_rate", Profile::RewardLowFpRate),
        ("reward_low_FN_rate", Profile::RewardLowFnRate),
    ];
    let nab = Nab { profile: choose("profile", profile, &profiles)?, threshold, probation };
    let pairs = corpus.iter().map(|(truth, scores)| Ok((&**truth.get(), arrays::scores(scores)?)));
    let pairs = pairs.collect::<PyResult<Vec<_>>>()?;
    let result = run(profile.py(), pairs.iter().map(|(truth, _)| truth.len()).sum(), || {
        let corpus = pairs.iter().map(|&(truth, scores)| Series::new(truth, scores));
        tsadscore::nab_score(&corpus.collect::<Result<Vec<_>, _>>()?, nab)
    })?;
    extend!(PyDict::new(profile.py()), "score": result.score, "raw": result.raw, "threshold": result.threshold)
}

fn buffers((early, late, splits, include_zero): (usize, usize, usize, bool)) -> Pate {
    Pate { early, late, splits, include_zero }
}

#[pyfunction]
pub fn pate(
    truth: &Labels,
    scores: &Array<'_>,
    sizes: (usize, usize, usize, bool),
    n_thresholds: Option<usize>,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| series.pate(buffers(sizes), n_thresholds))
}

#[pyfunction]
pub fn pate_f1(
    py: Python<'_>,
    truth: &Labels,
    flagged: &Labels,
    sizes: (usize, usize, usize, bool),
) -> PyResult<f64> {
    run(py, truth.len(), || tsadscore::pate_f1(&**truth, &**flagged, buffers(sizes)))
}

#[pyfunction]
pub fn ucr_score(
    truth: &Labels,
    scores: &Array<'_>,
    tolerance: usize,
    start: usize,
) -> PyResult<f64> {
    truth.with_scores(scores, |series| series.ucr_score(tolerance, start))
}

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
