//! One alert log against one incident log.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Deref;

use super::figures::{AlertFigures, Totals};
use super::setting::{Setting, Target};
use super::watch::union_length;
use super::{Alert, AlertRules, AlertScope, Incident};
use crate::cancel::{Paced, progress};
use crate::data::sorting::{merge_sort_by_key, sort_by_key};
use crate::data::statistics::span_of;
use crate::error::{Result, check_order};
use crate::memory::{Gather, Grow, copied, filled, reserve, within_memory};

/// Alerts of one key that reach a person as one interruption.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Page {
    /// When it went out: the start of its first alert.
    pub start: i64,
    /// The latest end of its alerts.
    pub end: i64,
    /// The key of its alerts.
    pub key: usize,
    /// How many alerts it holds.
    pub n_alerts: usize,
    /// Whether it catches nothing.
    pub is_false: bool,
    /// Whether it catches only incidents that were caught already.
    pub is_repeat: bool,
}

/// What became of an incident in the time observed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// Its row in the incident log.
    pub row: usize,
    /// The place in [`AlertReport::pages`] of the first page that caught it.
    pub page: Option<usize>,
    /// How many ticks before the incident's start that page went out: 0 if it came later.
    pub lead: Option<u64>,
}

/// The outcome of [`score_alerts`]. Its figures read as its own fields, as in `report.recall`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AlertReport {
    /// Over all keys.
    pub figures: AlertFigures,
    /// For each row of the incidents, the ticks from its start to the first alert that caught it:
    /// 0 if that came early.
    pub delays: Vec<Option<u64>>,
    /// The incidents in the time observed, in the order of their log.
    pub incidents: Vec<Outcome>,
    /// The pages in the time observed, in order of their start.
    pub pages: Vec<Page>,
    /// The figures of each key that has an alert or one of those incidents, in order of key.
    pub groups: Vec<(usize, AlertFigures)>,
}

impl Deref for AlertReport {
    type Target = AlertFigures;

    fn deref(&self) -> &AlertFigures {
        &self.figures
    }
}

/// Matches alerts with incidents, over all the time in the two logs.
///
/// A page catches an incident if one of its alerts touches it, unless the page is stale: it went
/// out more than `early` plus the incident's own length before the incident began.
///
/// ```
/// use tsadscore::{Alert, AlertRules, Incident};
///
/// let incidents = [Incident { start: 100, end: Some(200), key: 0 }];
/// let alerts = [107, 500].map(|tick| Alert { start: tick, end: tick, key: 0 });
/// let report = tsadscore::score_alerts(&incidents, &alerts, AlertRules::default())?;
/// assert_eq!((report.n_false_pages, report.delays), (1, vec![Some(7)]));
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
    score_alerts_in(incidents, alerts, rules, AlertScope::default())
}

/// As [`score_alerts`], with a span, maintenance windows or weights.
///
/// ```
/// use tsadscore::{Alert, AlertRules, AlertScope};
///
/// let alerts = [Alert { start: 90, end: Alert::STILL_FIRING, key: 0 }];
/// let scope = AlertScope { span: Some([0, 99]), ..AlertScope::default() };
/// let report = tsadscore::score_alerts_in(&[], &alerts, AlertRules::default(), scope)?;
/// assert_eq!(report.figures.time_in_alarm, 0.1);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// As [`score_alerts`], or weights that are negative, not finite, or not one for each incident.
pub fn score_alerts_in(
    incidents: &[Incident],
    alerts: &[Alert],
    rules: AlertRules,
    scope: AlertScope,
) -> Result<AlertReport> {
    check_order("alerts", alerts.iter().map(|row| [row.start, row.end]))?;
    let alert_ticks = alerts.iter().flat_map(|row| [row.start, row.end]);
    let ticks = incidents.iter().flat_map(|row| [row.start, row.end.unwrap_or(row.start)]);
    let span = span_of(alert_ticks.filter(|&tick| tick != Alert::STILL_FIRING).chain(ticks));
    within_memory(|| Ok(report(&Setting::new(incidents, rules, scope, span)?, copied(alerts))))
}

pub(super) fn report(setting: &Setting, mut alerts: Vec<Alert>) -> AlertReport {
    progress(alerts.len() + setting.targets.len());
    sort_by_key(&mut alerts, |alert| (alert.key, alert.start));
    let with_alerts = alerts.chunk_by(|a, b| a.key == b.key).map(|own| own[0].key);
    let mut keys: Vec<usize> = setting.targets.iter().map(|x| x.key).chain(with_alerts).gather();
    merge_sort_by_key(&mut keys, |&x| x);
    keys.dedup();

    let mut matcher = Matcher {
        setting,
        totals: Totals::of(&setting.targets),
        pages: Vec::new(),
        catches: filled(setting.n_rows, None),
    };
    let mut rest = &alerts[..];
    let groups = keys.into_iter().map(|key| {
        let own;
        (own, rest) = rest.split_at(rest.iter().take_while(|alert| alert.key == key).count());
        (key, matcher.add_key(key, own))
    });
    let groups = groups.gather();
    matcher.finish(groups)
}

#[derive(Clone, Copy)]
struct Catch {
    /// When the page went out. No two pages of a key go out together.
    paged_at: i64,
    delay: u64,
}

struct Matcher<'a> {
    setting: &'a Setting,
    totals: Totals,
    /// Key by key.
    pages: Vec<Page>,
    /// By the row of the incident.
    catches: Vec<Option<Catch>>,
}

impl Matcher<'_> {
    /// Counts one key's alerts, which are in time order, and gives that key's own figures.
    fn add_key(&mut self, key: usize, alerts: &[Alert]) -> AlertFigures {
        let (targets, first_page) = (self.setting.targets_of(key), self.pages.len());
        self.match_pages(key, targets, alerts);
        let calm = self.setting.calm(key);
        let in_alarm =
            union_length(alerts.iter().paced().map(|alert| calm.around([alert.start, alert.end])));

        let mut own = Totals::of(targets);
        for totals in [&mut own, &mut self.totals] {
            totals.alarm.add(in_alarm, calm.total());
            for page in &self.pages[first_page..] {
                totals.n_pages += 1;
                totals.n_false_pages += usize::from(page.is_false);
                totals.n_useful_pages += usize::from(!page.is_false && !page.is_repeat);
            }
            for target in targets.iter().paced() {
                if let Some(catch) = self.catches[target.row] {
                    totals.catch(target, catch.delay);
                }
            }
        }
        own.figures(self.setting.watch(key).total() as f64)
    }

    fn match_pages(&mut self, key: usize, targets: &[Target], mut alerts: &[Alert]) {
        let watch = self.setting.watch(key);
        // The incidents for which a page is fresh by now: all, and those that are not yet caught.
        let (mut fresh, mut uncaught) = (Waiting::new(targets), Waiting::new(targets));
        while let Some(&Alert { start, .. }) = alerts.first() {
            let joined = alerts.iter().take_while(|x| self.setting.joins_page(start, x.start));
            let own;
            (own, alerts) = alerts.split_at(joined.count());
            progress(own.len());
            let end = own.iter().fold(start, |end, alert| end.max(alert.end));
            if !watch.sees([start, end]) {
                continue;
            }
            fresh.admit(start);
            uncaught.admit(start);
            let (mut is_false, mut is_useful) = (true, false);
            for alert in own {
                is_false &= fresh.touched_by(alert).is_none();
                while let Some(target) = uncaught.touched_by(alert) {
                    let catch = Catch { paged_at: start, delay: target.delay(alert.start) };
                    self.catches[target.row] = Some(catch);
                    is_useful = true;
                    uncaught.soonest.pop();
                }
            }
            let is_repeat = !is_false && !is_useful;
            self.pages.put(Page { start, end, key, n_alerts: own.len(), is_false, is_repeat });
        }
    }

    fn finish(self, groups: Vec<(usize, AlertFigures)>) -> AlertReport {
        let Self { setting, totals, mut pages, catches } = self;
        // The sort is stable, so pages that go out together stay in order of key.
        merge_sort_by_key(&mut pages, |page| page.start);
        let outcome = |target: &Target| {
            let paged_at = catches[target.row].map(|catch| catch.paged_at);
            let place =
                |tick: i64| pages.partition_point(|x| (x.start, x.key) < (tick, target.key));
            let lead = |tick: i64| target.bounds[0].max(tick).abs_diff(tick);
            Outcome { row: target.row, page: paged_at.map(place), lead: paged_at.map(lead) }
        };
        let mut incidents: Vec<Outcome> = setting.targets.iter().paced().map(outcome).gather();
        sort_by_key(&mut incidents, |outcome| outcome.row);
        AlertReport {
            figures: totals.figures(setting.shared_watch.total() as f64),
            delays: catches.iter().map(|catch| catch.map(|catch| catch.delay)).gather(),
            incidents,
            pages,
            groups,
        }
    }
}

/// The incidents of one key that alerts in time order may yet touch.
struct Waiting<'a> {
    targets: &'a [Target],
    n_admitted: usize,
    /// The widened start and the place of each one that was admitted.
    soonest: BinaryHeap<Reverse<(i64, usize)>>,
}

impl<'a> Waiting<'a> {
    fn new(targets: &'a [Target]) -> Self {
        Self { targets, n_admitted: 0, soonest: BinaryHeap::new() }
    }

    /// Takes in those for which a page at this tick is not stale.
    fn admit(&mut self, page: i64) {
        while let Some(next) = self.targets.get(self.n_admitted).filter(|x| x.fresh_from <= page) {
            progress(1);
            if self.soonest.len() == self.soonest.capacity() {
                reserve::<(i64, usize)>(2 * self.soonest.len(), || self.soonest.try_reserve(1));
            }
            self.soonest.push(Reverse((next.widened[0], self.n_admitted)));
            self.n_admitted += 1;
        }
    }

    /// The soonest one that the alert touches. Those that ended before it are dropped on the way.
    fn touched_by(&mut self, alert: &Alert) -> Option<&'a Target> {
        while let Some(&Reverse((start, place))) = self.soonest.peek() {
            if self.targets[place].widened[1] >= alert.start {
                return (start <= alert.end).then_some(&self.targets[place]);
            }
            self.soonest.pop();
        }
        None
    }
}
