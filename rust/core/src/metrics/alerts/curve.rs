//! The figures of a rule at every threshold.

use super::firing::{ScoredSeries, check_hold, span_of_fleet};
use super::setting::Setting;
use super::sweep::Sweep;
use super::{AlertFigures, AlertRules, AlertScope, Incident};
use crate::cancel::progress;
use crate::error::{Error, Result};
use crate::kernels::ranking::Order;
use crate::memory::{Gather, within_memory};

/// How many rows are read ahead at once.
const BATCH: usize = 64;

/// The rule `score >= threshold`, and its figures.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AlertPoint {
    /// One of the scores.
    pub threshold: f64,
    /// Of the alerts that the rule would have raised.
    pub figures: AlertFigures,
    /// [`AlertFigures::time_in_alarm`], or its value over the time that has scores if that is
    /// higher. Gaps in the data cannot make it look small.
    pub time_in_alarm_while_scored: f64,
}

/// Visits the rule at each distinct score, highest first.
///
/// Its figures equal [`score_alerts_in`](crate::score_alerts_in) of [`ScoredSeries::to_alerts`], over a
/// span from the fleet's first stamp to its last.
///
/// ```
/// use tsadscore::{AlertRules, AlertScope, Incident, ScoredSeries, TimeAxis};
///
/// let incidents = [Incident { start: 2, end: Some(2), key: 0 }];
/// let fleet = [ScoredSeries::new(0, TimeAxis::positions(4), &[0.9, 0.1, 0.7, 0.1], 1)?];
/// let (rules, scope) = (AlertRules::default(), AlertScope::default());
/// let mut recalls = Vec::new();
/// tsadscore::alert_curve(&incidents, &fleet, 0, rules, scope, |point| {
///     recalls.push(point.figures.recall);
/// })?;
/// assert_eq!(recalls, [0.0, 1.0, 0.0]); // an alert that always fires is stale
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// As [`score_alerts_in`](crate::score_alerts_in), a negative `hold`, a fleet without rows, two
/// series with one key, a `scope.span`, or [`Error::TooMuchOverlap`].
pub fn alert_curve(
    incidents: &[Incident],
    fleet: &[ScoredSeries],
    hold: i64,
    rules: AlertRules,
    scope: AlertScope,
    visit: impl FnMut(&AlertPoint),
) -> Result<()> {
    within_memory(|| Trial::new(incidents, fleet, rules, scope)?.sweep(hold, visit))
}

/// A fleet and its incidents, ready to be swept with any hold.
pub(super) struct Trial<'a> {
    pub(super) setting: Setting,
    pub(super) fleet: &'a [ScoredSeries<'a>],
    order: Order,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        incidents: &[Incident],
        fleet: &'a [ScoredSeries<'a>],
        rules: AlertRules,
        scope: AlertScope,
    ) -> Result<Self> {
        if let Some([first, last]) = scope.span {
            let expected = "left out, as the axes of the scores are the span";
            return Err(Error::out_of_range("span", expected, format!("{first}..={last}")));
        }
        let setting = Setting::new(incidents, rules, scope, span_of_fleet(fleet)?)?;
        let values = fleet.iter().flat_map(|x| (0..x.len()).map(|row| x.scores.get(row)));
        let order = Order::of((&values.gather()).into());
        Ok(Self { setting, fleet, order })
    }

    pub(super) fn sweep(&self, hold: i64, mut visit: impl FnMut(&AlertPoint)) -> Result<()> {
        check_hold(hold)?;
        let mut sweep = Sweep::new(&self.setting, self.fleet, hold)?;
        let observed = self.setting.shared_watch.total() as f64;
        let (mut batches, mut n_flagged) = (self.order.samples.chunks(BATCH), 0);
        for (&threshold, rows) in self.order.tally.values().iter().zip(self.order.ties()) {
            for &row in rows {
                if n_flagged % BATCH == 0 {
                    progress(BATCH);
                    sweep.warm(batches.next().unwrap_or_default());
                }
                sweep.flag(row as usize);
                n_flagged += 1;
            }
            let figures = sweep.totals.figures(observed);
            let time_in_alarm_while_scored = figures.time_in_alarm.max(sweep.scored_alarm.mean());
            visit(&AlertPoint { threshold, figures, time_in_alarm_while_scored });
        }
        Ok(())
    }
}
