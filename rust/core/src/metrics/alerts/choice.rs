//! The best rule within a budget, and what luck alone would have caught.

use super::curve::Trial;
use super::firing::ScoredSeries;
use super::report::report;
use super::{Alert, AlertFigures, AlertReport, AlertRules, AlertScope, Incident};
use crate::error::{Result, check_range};
use crate::memory::{Gather, Grow, within_memory};

/// How many evenly spaced shifts `chance_recall` is the mean of.
const SHIFTS: usize = 100;

/// What a rule may cost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AlertBudget {
    /// The most [`AlertFigures::false_pages_per_day`].
    pub max_false_pages_per_day: f64,
    /// The most [`AlertPoint::time_in_alarm_while_scored`](crate::AlertPoint).
    pub max_time_in_alarm: f64,
}

/// The outcome of [`choose_alert_rule`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ChosenAlertRule {
    /// For `score >= threshold`.
    pub threshold: f64,
    /// One of the holds that were offered.
    pub hold: i64,
    /// Of the alerts that the rule would have raised.
    pub report: AlertReport,
    /// The mean recall of those alerts, when each series' are shifted along its rows in a circle.
    pub chance_recall: f64,
}

/// The threshold and hold with the best recall within a budget, if any such rule catches anything.
///
/// Ties go to fewer false pages, then to the shorter mean delay, and then to the earlier of
/// `holds` and the higher threshold. Ticks are nanoseconds.
///
/// ```
/// use tsadscore::{AlertBudget, AlertRules, AlertScope, Incident, ScoredSeries, TimeAxis};
///
/// let hour = 3_600_000_000_000;
/// let incidents = [Incident { start: 2 * hour, end: Some(3 * hour), key: 0 }];
/// let fleet = [ScoredSeries::new(0, TimeAxis::regular(0, hour, 4)?, &[0.5, 0.1, 0.7, 0.1], hour)?];
/// let budget = AlertBudget { max_false_pages_per_day: 0.0, max_time_in_alarm: 0.05 };
/// let (rules, scope) = (AlertRules::default(), AlertScope::default());
/// let rule = tsadscore::choose_alert_rule(&incidents, &fleet, &[0], budget, rules, scope)?;
/// assert_eq!(rule.map(|rule| rule.threshold), Some(0.7));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// As [`alert_curve`](crate::alert_curve), or a limit out of range.
pub fn choose_alert_rule(
    incidents: &[Incident],
    fleet: &[ScoredSeries],
    holds: &[i64],
    budget: AlertBudget,
    rules: AlertRules,
    scope: AlertScope,
) -> Result<Option<ChosenAlertRule>> {
    check_range("max_false_pages_per_day", budget.max_false_pages_per_day, 0.0..=f64::INFINITY)?;
    check_range("max_time_in_alarm", budget.max_time_in_alarm, 0.0..=1.0)?;
    within_memory(|| choose(&Trial::new(incidents, fleet, rules, scope)?, holds, budget))
}

fn choose(trial: &Trial, holds: &[i64], budget: AlertBudget) -> Result<Option<ChosenAlertRule>> {
    let merit = |at: &AlertFigures| (at.recall, -(at.n_false_pages as f64), -at.mean_delay);
    let mut best = None;
    for &hold in holds {
        trial.sweep(hold, |point| {
            let at = &point.figures;
            let is_within = at.false_pages_per_day <= budget.max_false_pages_per_day
                && point.time_in_alarm_while_scored <= budget.max_time_in_alarm;
            if is_within && at.recall > 0.0 && best.is_none_or(|(most, _, _)| merit(at) > most) {
                best = Some((merit(at), point.threshold, hold));
            }
        })?;
    }
    best.map(|(_, threshold, hold)| describe(trial, threshold, hold)).transpose()
}

fn describe(trial: &Trial, threshold: f64, hold: i64) -> Result<ChosenAlertRule> {
    // The sweep compares scores of either width as f64, and so must the rule.
    let firing =
        |series: &ScoredSeries| series.firing_rows(series.scores.round_up(threshold), hold);
    let firing: Vec<_> = trial.fleet.iter().map(firing).try_gather()?;
    let shifted_report = |turn: f64| {
        let mut alerts = Vec::new();
        for (series, rows) in trial.fleet.iter().zip(&firing) {
            let shift = (turn * series.len() as f64) as usize;
            alerts.put_all(rows.iter().flat_map(|&rows| shifted(series, rows, shift)));
        }
        report(&trial.setting, alerts)
    };
    let recalls =
        (0..SHIFTS).map(|step| shifted_report((step as f64 + 0.5) / SHIFTS as f64).figures.recall);
    let chance_recall = recalls.sum::<f64>() / SHIFTS as f64;
    Ok(ChosenAlertRule { threshold, hold, report: shifted_report(0.0), chance_recall })
}

/// An alert that runs over the end of its series goes on at the start.
fn shifted(series: &ScoredSeries, rows: [usize; 2], shift: usize) -> impl Iterator<Item = Alert> {
    let [first, last] = rows.map(|row| (row + shift) % series.len());
    let parts = if first <= last {
        [Some([first, last]), None]
    } else {
        [Some([first, series.len() - 1]), Some([0, last])]
    };
    parts.into_iter().flatten().map(|rows| series.alert(rows))
}
