//! Alert and incident logs, as columns of integers.

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::{Alert, AlertRules, Incident};

use crate::data::arrays::{Array, integers};
use crate::reports::{Dict, extend};
use crate::run;

/// NumPy's NaT, which stands for a missing end or delay.
const MISSING: i64 = i64::MIN;

/// Starts, ends and keys.
type Log<'py> = (Array<'py>, Array<'py>, Array<'py>);

fn rows<T>(log: &Log<'_>, row: impl Fn(i64, Option<i64>, usize) -> T) -> PyResult<Vec<T>> {
    let cells = integers(&log.0)?.iter().zip(integers(&log.1)?).zip(integers(&log.2)?);
    Ok(cells
        .map(|((&start, &end), &key)| row(start, (end != MISSING).then_some(end), key as usize))
        .collect())
}

fn column<'py, R, T: Element>(
    py: Python<'py>,
    rows: &[R],
    cell: impl Fn(&R) -> T,
) -> Bound<'py, PyArray1<T>> {
    PyArray1::from_iter(py, rows.iter().map(cell))
}

#[pyfunction]
pub fn score_alerts<'py>(
    py: Python<'py>,
    incidents: Log<'py>,
    alerts: Log<'py>,
    early: i64,
    late: i64,
    group: i64,
) -> PyResult<Dict<'py>> {
    let incidents = rows(&incidents, |start, end, key| Incident { start, end, key })?;
    let alerts = rows(&alerts, |start, end, key| Alert { start, end: end.unwrap_or(start), key })?;
    let rules = AlertRules { early, late, group };
    let report = run(py, alerts.len(), || tsadscore::score_alerts(&incidents, &alerts, rules))?;
    let delay =
        |delay: &Option<u64>| delay.map_or(MISSING, |delay| delay.try_into().unwrap_or(i64::MAX));
    let (delays, pages) = (&report.delays, &report.pages);
    extend!(
        PyDict::new(py),
        "precision": report.precision,
        "recall": report.recall,
        "f1": report.f1,
        "n_incidents": incidents.len(),
        "n_open": report.n_open,
        "n_caught": report.n_caught,
        "n_pages": pages.len(),
        "n_false_pages": report.n_false_pages,
        "median_delay": report.median_delay,
        "max_delay": report.max_delay,
        "incidents": (column(py, delays, Option::is_some), column(py, delays, delay)),
        "pages": (
            column(py, pages, |page| page.start),
            column(py, pages, |page| page.end),
            column(py, pages, |page| page.n_alerts as i64),
            column(py, pages, |page| page.is_false),
            column(py, pages, |page| page.key as i64),
        ),
    )
}
