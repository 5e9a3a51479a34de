//! The score of the Numenta Anomaly Benchmark.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::memory::Gather;
use tsadscore::{Nab, Profile, Series};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::memory::{Items, vector};
use crate::reports::{Dict, extend};
use crate::{choose, run};

#[pyfunction]
pub fn nab_score<'py>(
    corpus: Items<(Bound<'py, Labels>, Array<'py>)>,
    profile: &Bound<'py, PyAny>,
    threshold: Option<f64>,
    probation: f64,
) -> PyResult<Dict<'py>> {
    let nab = Nab { profile: profile_named(profile)?, threshold, probation };
    let pairs = corpus.iter().map(|(truth, scores)| Ok((&**truth.get(), arrays::scores(scores)?)));
    let pairs = vector(pairs)?;
    let result = run(profile.py(), pairs.iter().map(|(truth, _)| truth.len()).sum(), || {
        let corpus = pairs.iter().map(|&(truth, scores)| Series::new(truth, scores));
        tsadscore::nab_score(&corpus.try_gather()?, nab)
    })?;
    extend!(PyDict::new(profile.py()), "score": result.score, "raw": result.raw, "threshold": result.threshold)
}

pub fn profile_named(name: &Bound<'_, PyAny>) -> PyResult<Profile> {
    let profiles = [
        ("standard", Profile::Standard),
        ("reward_low_FP_rate", Profile::RewardLowFpRate),
        ("reward_low_FN_rate", Profile::RewardLowFnRate),
    ];
    choose("profile", name, &profiles)
}
