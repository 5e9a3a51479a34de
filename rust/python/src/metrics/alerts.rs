//! Alert and incident logs, as columns of integers.

use numpy::{Element, IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::memory::with_room;
use tsadscore::{
    Alert, AlertBudget, AlertFigures, AlertPoint, AlertReport, AlertRules, AlertScope, Incident,
    Maintenance, ScoredSeries,
};

use crate::data::arrays::{self, Array, integers};
use crate::data::time::Axis;
use crate::memory::{Items, array, guarded, vector};
use crate::reports::{Dict, extend};
use crate::{exception, run};

/// NumPy's NaT, which stands for a missing end, key, page or delay.
const MISSING: i64 = i64::MIN;

/// Starts, ends and keys.
type Log<'py> = (Array<'py>, Array<'py>, Array<'py>);
/// A key, an axis, its scores and its period.
type Scored<'py> = (usize, Axis<'py>, Array<'py>, i64);
type Integers<'py> = Bound<'py, PyArray1<i64>>;

/// A figure's key, and how to read it.
type Figure<T> = (&'static str, fn(&AlertFigures) -> T);

const RATES: [Figure<f64>; 8] = [
    ("precision", |at| at.precision),
    ("recall", |at| at.recall),
    ("f1", |at| at.f1),
    ("false_pages_per_day", |at| at.false_pages_per_day),
    ("time_in_alarm", |at| at.time_in_alarm),
    ("mean_delay", |at| at.mean_delay),
    ("median_delay", |at| at.median_delay),
    ("max_delay", |at| at.max_delay),
];
const COUNTS: [Figure<usize>; 6] = [
    ("n_incidents", |at| at.n_incidents),
    ("n_open", |at| at.n_open),
    ("n_caught", |at| at.n_caught),
    ("n_pages", |at| at.n_pages),
    ("n_false_pages", |at| at.n_false_pages),
    ("n_repeat_pages", |at| at.n_repeat_pages),
];

/// All that alerts are held against.
pub struct Setting {
    incidents: Vec<Incident>,
    exclude: Vec<Maintenance>,
    weights: Option<Items<f64>>,
    rules: AlertRules,
}

impl<'py> FromPyObject<'_, 'py> for Setting {
    type Error = PyErr;

    fn extract(setting: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (incidents, exclude, weights, (early, late, group)) = setting.extract()?;
        let known = |value: i64| (value != MISSING).then_some(value);
        let incident = |start, end, key| Incident { start, end: known(end), key: key as usize };
        let window =
            |start, end, key| Maintenance { start, end, key: known(key).map(|x| x as usize) };
        Ok(Self {
            incidents: rows(&incidents, incident)?,
            exclude: rows(&exclude, window)?,
            weights,
            rules: AlertRules { early, late, group },
        })
    }
}

impl Setting {
    fn scope(&self, span: Option<[i64; 2]>) -> AlertScope<'_> {
        AlertScope { span, exclude: &self.exclude, weights: self.weights.as_deref() }
    }
}

fn rows<T>(log: &Log<'_>, row: impl Fn(i64, i64, i64) -> T) -> PyResult<Vec<T>> {
    let cells = integers(&log.0)?.iter().zip(integers(&log.1)?).zip(integers(&log.2)?);
    vector(cells.map(|((&start, &end), &key)| Ok(row(start, end, key))))
}

fn view<'a>((key, axis, scores, period): &'a Scored<'_>) -> PyResult<ScoredSeries<'a>> {
    ScoredSeries::new(*key, axis.view()?, arrays::scores(scores)?, *period).map_err(exception)
}

fn column<'py, R, T: Element>(
    py: Python<'py>,
    rows: &[R],
    cell: impl Fn(&R) -> T,
) -> PyResult<Bound<'py, PyArray1<T>>> {
    array(py, rows.iter().map(cell))
}

/// Many figures, column by column.
struct FigureTable {
    rates: [Vec<f64>; RATES.len()],
    counts: [Vec<i64>; COUNTS.len()],
}

impl FigureTable {
    fn with_capacity(len: usize) -> Self {
        let (rates, counts) = (RATES.map(|_| with_room(len)), COUNTS.map(|_| with_room(len)));
        Self { rates, counts }
    }

    fn push(&mut self, figures: &AlertFigures) {
        self.rates.iter_mut().zip(RATES).for_each(|(column, (_, read))| column.push(read(figures)));
        for (column, (_, read)) in self.counts.iter_mut().zip(COUNTS) {
            column.push(read(figures) as i64);
        }
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Dict<'_>> {
        let dict = PyDict::new(py);
        for (column, (key, _)) in self.rates.into_iter().zip(RATES) {
            dict.set_item(key, column.into_pyarray(py))?;
        }
        for (column, (key, _)) in self.counts.into_iter().zip(COUNTS) {
            dict.set_item(key, column.into_pyarray(py))?;
        }
        Ok(dict)
    }
}

fn report_dict<'py>(py: Python<'py>, report: &AlertReport) -> PyResult<Dict<'py>> {
    let figures = PyDict::new(py);
    RATES.iter().try_for_each(|(key, read)| figures.set_item(key, read(&report.figures)))?;
    COUNTS.iter().try_for_each(|(key, read)| figures.set_item(key, read(&report.figures)))?;
    let mut groups = guarded(|| Ok(FigureTable::with_capacity(report.groups.len())))?;
    report.groups.iter().for_each(|(_, figures)| groups.push(figures));
    let ticks = |ticks: Option<u64>| ticks.map_or(MISSING, |x| x.try_into().unwrap_or(i64::MAX));
    let (incidents, pages) = (&report.incidents, &report.pages);
    extend!(
        figures,
        "incidents": (
            column(py, incidents, |incident| incident.row as i64)?,
            column(py, incidents, |incident| ticks(report.delays[incident.row]))?,
            column(py, incidents, |incident| ticks(incident.lead))?,
            column(py, incidents, |incident| incident.page.map_or(MISSING, |page| page as i64))?,
        ),
        "pages": (
            column(py, pages, |page| page.start)?,
            column(py, pages, |x| if x.end == Alert::STILL_FIRING { MISSING } else { x.end })?,
            column(py, pages, |page| page.n_alerts as i64)?,
            column(py, pages, |page| page.is_false)?,
            column(py, pages, |page| page.is_repeat)?,
            column(py, pages, |page| page.key as i64)?,
        ),
        "groups": (column(py, &report.groups, |(key, _)| *key as i64)?, groups.into_dict(py)?),
    )
}

#[pyfunction]
pub fn score_alerts<'py>(
    py: Python<'py>,
    setting: Setting,
    alerts: Log<'py>,
    span: Option<[i64; 2]>,
) -> PyResult<Dict<'py>> {
    let alerts = rows(&alerts, |start, end, key| {
        let end = if end == MISSING { Alert::STILL_FIRING } else { end };
        Alert { start, end, key: key as usize }
    })?;
    let report = run(py, alerts.len() + setting.incidents.len(), || {
        tsadscore::score_alerts_in(&setting.incidents, &alerts, setting.rules, setting.scope(span))
    })?;
    report_dict(py, &report)
}

#[pyfunction]
pub fn to_alerts<'py>(
    py: Python<'py>,
    series: Scored<'py>,
    threshold: f64,
    hold: i64,
) -> PyResult<(Integers<'py>, Integers<'py>)> {
    let scored = view(&series)?;
    let alerts = run(py, series.2.len()?, || scored.to_alerts(threshold, hold))?;
    Ok((column(py, &alerts, |alert| alert.start)?, column(py, &alerts, |alert| alert.end)?))
}

#[pyfunction]
pub fn alert_curve<'py>(
    py: Python<'py>,
    setting: Setting,
    fleet: Items<Scored<'py>>,
    hold: i64,
) -> PyResult<Dict<'py>> {
    let series = vector(fleet.iter().map(view))?;
    let n_rows = fleet.iter().map(|(_, _, scores, _)| scores.len()).sum::<PyResult<_>>()?;
    let (table, thresholds, shares) = run(py, n_rows, || {
        let mut table = FigureTable::with_capacity(n_rows);
        let [mut thresholds, mut shares] = [(); 2].map(|()| with_room(n_rows));
        let add = |point: &AlertPoint| {
            thresholds.push(point.threshold);
            shares.push(point.time_in_alarm_while_scored);
            table.push(&point.figures);
        };
        let Setting { incidents, rules, .. } = &setting;
        tsadscore::alert_curve(incidents, &series, hold, *rules, setting.scope(None), add)?;
        Ok((table, thresholds, shares))
    })?;
    extend!(
        table.into_dict(py)?,
        "threshold": thresholds.into_pyarray(py),
        "time_in_alarm_while_scored": shares.into_pyarray(py),
    )
}

#[pyfunction]
pub fn choose_alert_rule<'py>(
    py: Python<'py>,
    setting: Setting,
    fleet: Items<Scored<'py>>,
    holds: Items<i64>,
    max_false_pages_per_day: f64,
    max_time_in_alarm: f64,
) -> PyResult<Option<Dict<'py>>> {
    let series = vector(fleet.iter().map(view))?;
    let budget = AlertBudget { max_false_pages_per_day, max_time_in_alarm };
    let chosen = run(py, usize::MAX, || {
        let Setting { incidents, rules, .. } = &setting;
        tsadscore::choose_alert_rule(
            incidents,
            &series,
            &holds,
            budget,
            *rules,
            setting.scope(None),
        )
    })?;
    let Some(rule) = chosen else { return Ok(None) };
    let dict = extend!(
        PyDict::new(py),
        "threshold": rule.threshold,
        "hold": rule.hold,
        "report": report_dict(py, &rule.report)?,
        "chance_recall": rule.chance_recall,
    );
    dict.map(Some)
}
