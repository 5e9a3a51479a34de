//! The alerts and pages of a fleet, as its rows are flagged one by one.
//!
//! To flag a row joins it to the runs on either side. That takes away at most two alerts and adds
//! at most one, so only the pages around them are counted again. The fleet's series lie end to
//! end, and an alert or a page is known by the row at which it starts.

use std::hint::black_box;
use std::ops::Range;

use super::catches::{Catches, Zone, check_overlap};
use super::figures::{MeanShare, Totals};
use super::firing::ScoredSeries;
use super::setting::Setting;
use super::watch::union_length;
use crate::cancel::{Paced, progress};
use crate::error::Result;
use crate::kernels::sweep::OrderedSet;
use crate::memory::{Gather, Grow, with_room};

/// All that is known of a row lies together, since rows are visited in no order.
#[derive(Clone, Copy)]
struct Row {
    /// The calm ticks of its series before it, and those up to its end.
    calm: [u64; 2],
    host: u32,
    /// Where the alert would start if a run began here.
    held_at: u32,
    /// The first row that would not belong to a page that went out here.
    page_end: u32,
    /// At either end of a run, the other end.
    other_end: u32,
    /// At the start of an alert, its last row.
    alert_last: u32,
    is_flagged: bool,
    follows_on: bool,
    place: Place,
    /// At the start of a page, whether it catches nothing.
    is_false: bool,
}

/// What a page that goes out at a row can be.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Unobserved,
    FarFromIncidents,
    InZone,
}

/// One series of the fleet.
struct Host<'a> {
    series: &'a ScoredSeries<'a>,
    rows: Range<usize>,
    /// Whether it is in the logs: it has an incident, or has had an alert.
    is_logged: bool,
    /// Calm ticks: those in alarm, all of them, and those that have a score.
    in_alarm: u64,
    calm: u64,
    scored_calm: u64,
}

pub(super) struct Sweep<'a> {
    rows: Vec<Row>,
    hosts: Vec<Host<'a>>,
    alerts: OrderedSet,
    pages: OrderedSet,
    catches: Catches<'a>,
    pub(super) totals: Totals,
    /// As `totals.alarm`, but of the time that has scores, so that gaps cannot dilute it.
    pub(super) scored_alarm: MeanShare,
}

impl<'a> Sweep<'a> {
    /// With no row flagged.
    pub(super) fn new(
        setting: &'a Setting,
        fleet: &'a [ScoredSeries<'a>],
        hold: i64,
    ) -> Result<Self> {
        let mut rows = with_room(fleet.iter().map(ScoredSeries::len).sum());
        let (mut hosts, mut zones) = (Vec::new(), Vec::new());
        let (mut totals, mut scored_alarm) = (Totals::of(&setting.targets), MeanShare::default());
        for series in fleet {
            let host = lay_out(setting, series, hold, hosts.len(), &mut rows, &mut zones);
            if host.is_logged {
                scored_alarm.add(0, host.scored_calm);
            }
            hosts.put(host);
        }
        check_overlap(&zones, rows.len())?;
        for own in setting.targets.chunk_by(|a, b| a.key == b.key) {
            totals.alarm.add(0, setting.calm(own[0].key).total());
        }
        let (alerts, pages) = (OrderedSet::empty(rows.len()), OrderedSet::empty(rows.len()));
        Ok(Self { rows, hosts, alerts, pages, catches: Catches::new(zones), totals, scored_alarm })
    }

    /// Reads rows that are soon to be flagged. Reads in a batch wait for memory together.
    pub(super) fn warm(&self, rows: &[u32]) {
        let read = |row: u32| self.rows.get(row as usize).map_or(0, |row| row.calm[0]);
        let around =
            |&row: &u32| read(row.saturating_sub(1)) ^ read(row) ^ read(row + 1) ^ read(row + 2);
        black_box(rows.iter().map(around).fold(0, |all, one| all ^ one));
    }

    pub(super) fn flag(&mut self, row: usize) {
        let joins_left = self.rows[row].follows_on && self.rows[row - 1].is_flagged;
        let joins_right = self.rows.get(row + 1).is_some_and(|x| x.follows_on && x.is_flagged);
        let first = if joins_left { self.rows[row - 1].other_end as usize } else { row };
        let last = if joins_right { self.rows[row + 1].other_end as usize } else { row };
        self.rows[row].is_flagged = true;
        (self.rows[first].other_end, self.rows[last].other_end) = (last as u32, first as u32);

        let start = self.rows[first].held_at as usize;
        if start > last {
            return;
        }
        let host = self.rows[row].host as usize;
        let (mut in_alarm, mut changed) = (self.hosts[host].in_alarm, start..start + 1);
        if start < row {
            in_alarm -= self.remove_alert(start);
        }
        if joins_right && self.rows[row + 1].held_at as usize <= last {
            let absorbed = self.rows[row + 1].held_at as usize;
            in_alarm -= self.remove_alert(absorbed);
            changed.end = absorbed + 1;
        }
        self.rows[start].alert_last = last as u32;
        self.alerts.set(start, true);
        self.set_alarm(host, in_alarm + self.alarm_of(start));
        // A page far from incidents is false however long its first alert grows.
        let has_only_grown = start < row && changed.len() == 1 && self.pages.contains(start);
        if !has_only_grown || self.rows[start].place == Place::InZone {
            self.regroup(host, changed);
        }
    }

    /// Gives the time in alarm that goes with it.
    fn remove_alert(&mut self, start: usize) -> u64 {
        self.alerts.set(start, false);
        self.alarm_of(start)
    }

    /// The calm ticks in which this alert alone fires. Rows closer than a period overlap.
    fn alarm_of(&self, start: usize) -> u64 {
        let last = self.rows[start].alert_last as usize;
        let (mut from, mut to) = (self.rows[start].calm[0], self.rows[last].calm[1]);
        let is_near = |other: &usize| self.rows[*other].host == self.rows[start].host;
        if start > 0
            && self.rows[start - 1].calm[1] > from
            && let Some(previous) = self.alerts.before(start).filter(is_near)
        {
            from = from.max(self.rows[self.rows[previous].alert_last as usize].calm[1]);
        }
        if self.rows.get(last + 1).is_some_and(|next| next.calm[0] < to)
            && let Some(next) = self.alerts.after(start).filter(is_near)
        {
            to = to.min(self.rows[next].calm[0]);
        }
        to.saturating_sub(from)
    }

    fn set_alarm(&mut self, host: usize, in_alarm: u64) {
        let host = &mut self.hosts[host];
        let means =
            [(&mut self.totals.alarm, host.calm), (&mut self.scored_alarm, host.scored_calm)];
        for (mean, whole) in means {
            if host.is_logged {
                mean.remove(host.in_alarm, whole);
            }
            mean.add(in_alarm, whole);
        }
        (host.in_alarm, host.is_logged) = (in_alarm, true);
    }

    /// Groups alerts into pages anew, from the changed ones until the pages are the old ones again.
    fn regroup(&mut self, host: usize, changed: Range<usize>) {
        let end = self.hosts[host].rows.end;
        let holding = last_up_to(&self.pages, changed.start)
            .filter(|&page| self.rows[page].page_end as usize > changed.start);
        let mut from = holding.unwrap_or(changed.start);
        loop {
            let page = first_from(&self.alerts, from).unwrap_or(end).min(end);
            self.remove_pages(from..page);
            if page == end || (page >= changed.end && self.pages.contains(page)) {
                return;
            }
            from = self.rows[page].page_end as usize;
            self.remove_pages(page..from);
            self.add_page(page);
            if page >= changed.end {
                progress(1); // a change can move every later page
            }
        }
    }

    fn remove_pages(&mut self, among: Range<usize>) {
        while let Some(page) = first_from(&self.pages, among.start).filter(|&x| x < among.end) {
            self.pages.set(page, false);
            let Row { place, is_false, .. } = self.rows[page];
            if place != Place::Unobserved {
                self.totals.n_pages -= 1;
                self.totals.n_false_pages -= usize::from(is_false);
                if !is_false {
                    self.catches.set(page, |_| None, &mut self.totals);
                }
            }
        }
    }

    fn add_page(&mut self, page: usize) {
        self.pages.set(page, true);
        let Row { place, page_end, host, .. } = self.rows[page];
        if place == Place::Unobserved {
            return;
        }
        let (rows, alerts, host) = (&self.rows, &self.alerts, &self.hosts[host as usize]);
        let delay_for = |zone: &Zone| {
            let row = zone.first_touching.max(page);
            let firing = last_up_to(alerts, row).filter(|&x| rows[x].alert_last as usize >= row);
            let first = firing.or_else(|| alerts.after(row))?;
            let is_caught = first < zone.rows.end.min(page_end as usize);
            is_caught.then(|| zone.target.delay(host.series.tick(first - host.rows.start)))
        };
        let catches = place == Place::InZone && self.catches.set(page, delay_for, &mut self.totals);
        self.rows[page].is_false = !catches;
        self.totals.n_pages += 1;
        self.totals.n_false_pages += usize::from(!catches);
    }
}

fn first_from(set: &OrderedSet, row: usize) -> Option<usize> {
    if set.contains(row) { Some(row) } else { set.after(row) }
}

fn last_up_to(set: &OrderedSet, row: usize) -> Option<usize> {
    if set.contains(row) { Some(row) } else { set.before(row) }
}

/// Appends the rows of one series, and the zones of its incidents.
fn lay_out<'a>(
    setting: &'a Setting,
    series: &'a ScoredSeries<'a>,
    hold: i64,
    host: usize,
    rows: &mut Vec<Row>,
    zones: &mut Vec<Zone<'a>>,
) -> Host<'a> {
    let (offset, len) = (rows.len(), series.len());
    let bounds: Vec<[i64; 2]> = (0..len).map(|row| series.bounds(row)).gather();
    let (watch, calm) = (setting.watch(series.key), setting.calm(series.key));
    let (mut held_at, mut page_end) = (0, 0);
    for (row, &own) in bounds.iter().enumerate().paced() {
        held_at = (held_at.max(row)..len).find(|&x| series.has_held(row, x, hold)).unwrap_or(len);
        page_end =
            (page_end..len).find(|&x| !setting.joins_page(own[0], bounds[x][0])).unwrap_or(len);
        rows.put(Row {
            calm: calm.around(own),
            host: host as u32,
            held_at: (offset + held_at) as u32,
            page_end: (offset + page_end) as u32,
            other_end: 0,
            alert_last: 0,
            is_flagged: false,
            follows_on: series.follows_on(row),
            place: if watch.sees(own) { Place::FarFromIncidents } else { Place::Unobserved },
            is_false: false,
        });
    }

    let (targets, mut marked) = (setting.targets_of(series.key), offset);
    for target in targets.iter().paced() {
        let start = offset + bounds.partition_point(|row| row[0] < target.fresh_from);
        let end = offset + bounds.partition_point(|row| row[0] <= target.widened[1]);
        let first_touching = offset + bounds.partition_point(|row| row[1] < target.widened[0]);
        zones.put(Zone { target, rows: start..end, first_touching });
        for row in &mut rows[start.max(marked)..end.max(marked)] {
            if row.place != Place::Unobserved {
                row.place = Place::InZone;
            }
        }
        marked = marked.max(end);
    }

    let scored = (0..len).filter(|&row| !series.scores.get(row).is_nan());
    Host {
        series,
        rows: offset..offset + len,
        is_logged: !targets.is_empty(),
        in_alarm: 0,
        calm: calm.total(),
        scored_calm: union_length(scored.map(|row| rows[offset + row].calm)),
    }
}
