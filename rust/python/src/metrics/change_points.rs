//! The score of SKAB's change-point leaderboard.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{ChangePoints, Placement};

use super::nab::profile_named;
use crate::data::labels::Labels;
use crate::data::time::Axis;
use crate::memory::{Items, vector};
use crate::reports::{Dict, extend};
use crate::{PACKED, choose, run};

#[pyfunction]
pub fn change_point_score<'py>(
    corpus: Items<(Axis<'py>, Bound<'py, Labels>, Bound<'py, Labels>)>,
    window: i64,
    placement: &Bound<'py, PyAny>,
    profile: &Bound<'py, PyAny>,
) -> PyResult<Dict<'py>> {
    let py = profile.py();
    let placements =
        [("after", Placement::After), ("before", Placement::Before), ("around", Placement::Around)];
    let (placement, profile) =
        (choose("placement", placement, &placements)?, profile_named(profile)?);
    let corpus = corpus.iter().map(|(axis, truth, flagged)| {
        Ok(ChangePoints { axis: axis.view()?, truth: truth.get(), flagged: flagged.get() })
    });
    let corpus = vector(corpus)?;
    let size = corpus.iter().map(|series| series.truth.len()).sum::<usize>() / PACKED;
    let result =
        run(py, size, || tsadscore::change_point_score(&corpus, window, placement, profile))?;
    extend!(
        PyDict::new(py),
        "score": result.score,
        "n_missed": result.n_missed,
        "n_false": result.n_false,
        "mean_delay": result.mean_delay,
    )
}
