//! An alert log against an incident log: what was caught, how late, and what was noise.

use std::collections::HashMap;

use super::events::DelayStatistic;
use crate::data::intervals::Events;
use crate::error::{Result, check_order, check_range};
use crate::metrics::protocols::weighted_mean;

/// A row of the incident log. Rows may overlap, and are never merged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Incident {
    /// Its first tick.
    pub start: i64,
    /// Its last tick, or `None` while it is open.
    pub end: Option<i64>,
    /// Only alerts with the same key, such as a service's number, can catch it.
    pub key: usize,
}

/// A row of the alert log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alert {
    /// Its first tick.
    pub start: i64,
    /// Its last tick, which for an instant is the first.
    pub end: i64,
    /// See [`Incident::key`].
    pub key: usize,
}

/// Margins in ticks, none of them negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AlertRules {
    /// How long before an incident an alert still catches it.
    pub early: i64,
    /// How long after its end an alert still catches it.
    pub late: i64,
    /// Alerts that start within this of a page's first alert belong to that page.
    pub group: i64,
}

/// Alerts of one key that reach a person as one interruption.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Page {
    /// The start of its first alert.
    pub start: i64,
    /// The latest end of its alerts.
    pub end: i64,
    /// The key of its alerts.
    pub key: usize,
    /// How many alerts it holds.
    pub n_alerts: usize,
    /// Whether none of them touches an incident.
    pub is_false: bool,
}

/// The outcome of [`score_alerts`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AlertReport {
    /// The share of pages that touch an incident. NaN without alerts.
    pub precision: f64,
    /// The share of incidents that were caught. NaN without incidents.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// Incidents without an end.
    pub n_open: usize,
    /// Incidents that an alert touches.
    pub n_caught: usize,
    /// Pages that touch no incident.
    pub n_false_pages: usize,
    /// The median delay of the caught incidents, or NaN.
    pub median_delay: f64,
    /// The longest of them, or NaN.
    pub max_delay: f64,
    /// For each incident, the ticks from its start to its first alert: 0 if that came early.
    pub delays: Vec<Option<u64>>,
    /// The pages, in order of their start.
    pub pages: Vec<Page>,
}

/// Matches alerts with incidents. Any overlap is a catch.
///
/// ```
/// use tsadscore::{Alert, AlertRules, Incident};
///
/// let incidents = [Incident { start: 100, end: Some(200), key: 0 }];
/// let alerts = [107, 500].map(|tick| Alert { start: tick, end: tick, key: 0 });
/// let report = tsadscore::score_alerts(&incidents, &alerts, AlertRules::default())?;
/// assert_eq!((report.delays, report.n_false_pages), (vec![Some(7)], 1));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A row that ends before it starts, or a negative margin.
pub fn score_alerts(
    incidents: &[Incident],
    alerts: &[Alert],
    rules: AlertRules,
) -> Result<AlertReport> {
    for (name, margin) in [("early", rules.early), ("late", rules.late), ("group", rules.group)] {
        check_range(name, margin, 0..=i64::MAX)?;
    }
    check_order("incidents", incidents.iter().map(|row| [row.start, row.end.unwrap_or(i64::MAX)]))?;
    check_order("alerts", alerts.iter().map(|row| [row.start, row.end]))?;

    let widened = |incident: &Incident| {
        let end = incident.end.map_or(i64::MAX, |end| end.saturating_add(rules.late));
        [incident.start.saturating_sub(rules.early), end]
    };
    let trouble = events_by_key(incidents.iter().map(|incident| (incident.key, widened(incident))));
    let alerting = events_by_key(alerts.iter().map(|alert| (alert.key, [alert.start, alert.end])));
    let delay = |incident: &Incident| {
        let first = alerting.get(&incident.key)?.first_within(widened(incident))?;
        Some(first.max(incident.start).abs_diff(incident.start))
    };
    let delays: Vec<Option<u64>> = incidents.iter().map(delay).collect();
    let pages = group_into_pages(alerts, rules.group, &trouble);

    let caught: Vec<f64> = delays.iter().flatten().map(|&delay| delay as f64).collect();
    let n_false_pages = pages.iter().filter(|page| page.is_false).count();
    let precision = (pages.len() - n_false_pages) as f64 / pages.len() as f64;
    let recall = caught.len() as f64 / incidents.len() as f64;
    Ok(AlertReport {
        precision,
        recall,
        f1: weighted_mean(precision, recall, 1.0),
        n_open: incidents.iter().filter(|incident| incident.end.is_none()).count(),
        n_caught: caught.len(),
        n_false_pages,
        median_delay: DelayStatistic::Median.of(&caught),
        max_delay: DelayStatistic::Max.of(&caught),
        delays,
        pages,
    })
}

fn events_by_key(rows: impl Iterator<Item = (usize, [i64; 2])>) -> HashMap<usize, Events> {
    let mut bounds: HashMap<usize, Vec<[i64; 2]>> = HashMap::new();
    rows.for_each(|(key, row)| bounds.entry(key).or_default().push(row));
    bounds.into_iter().map(|(key, rows)| (key, Events::merged(rows))).collect()
}

fn group_into_pages(alerts: &[Alert], group: i64, trouble: &HashMap<usize, Events>) -> Vec<Page> {
    let mut alerts = alerts.to_vec();
    alerts.sort_unstable_by_key(|alert| (alert.key, alert.start));
    let mut pages: Vec<Page> = Vec::new();
    for Alert { start, end, key } in alerts {
        let is_false =
            trouble.get(&key).and_then(|events| events.first_within([start, end])).is_none();
        match pages.last_mut() {
            Some(page) if page.key == key && start <= page.start.saturating_add(group) => {
                page.end = page.end.max(end);
                page.n_alerts += 1;
                page.is_false &= is_false;
            }
            _ => pages.push(Page { start, end, key, n_alerts: 1, is_false }),
        }
    }
    pages.sort_by_key(|page| page.start);
    pages
}
