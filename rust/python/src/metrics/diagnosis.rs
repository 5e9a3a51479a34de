//! Which channel is at fault.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Diagnosis, DiagnosisVariant};

use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::reports::{Dict, extend};
use crate::{choose, run};

#[pyfunction]
pub fn diagnosis<'py>(
    causes: &Labels,
    scores: Array<'py>,
    n_channels: usize,
    detected: Option<&Labels>,
    share: f64,
    variant: &Bound<'py, PyAny>,
) -> PyResult<Dict<'py>> {
    let py = variant.py();
    let variants = [
        ("event", DiagnosisVariant::Event),
        ("row", DiagnosisVariant::Row),
        ("ips", DiagnosisVariant::Ips),
    ];
    let (variant, detected) = (choose("variant", variant, &variants)?, detected.map(|x| &x.0));
    let (scores, options) = (arrays::scores(&scores)?, Diagnosis { share, variant, detected });
    let report =
        run(py, causes.len(), || tsadscore::diagnosis(&causes.0, scores, n_channels, options))?;
    extend!(PyDict::new(py), "hit_rate": report.hit_rate, "ndcg": report.ndcg, "chance": report.chance)
}
