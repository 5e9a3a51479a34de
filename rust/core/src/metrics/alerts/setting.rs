//! Everything but the alerts, checked: the incidents that count, and the time observed.

use std::collections::HashMap;

use super::figures::fixed;
use super::watch::{Calm, Watch};
use super::{AlertRules, AlertScope, Incident};
use crate::cancel::Paced;
use crate::data::intervals::Events;
use crate::data::sorting::sort_by_key;
use crate::error::{Error, Result, check_lengths, check_order, check_range};
use crate::memory::{Gather, Grow, filled, make_room_in_map};

/// An incident that counts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub(super) row: usize,
    pub(super) key: usize,
    pub(super) bounds: [i64; 2],
    pub(super) is_open: bool,
    /// What an alert must touch: the incident, widened by `early` and `late`.
    pub(super) widened: [i64; 2],
    /// A page that goes out before this is stale: it tells nobody of this incident.
    pub(super) fresh_from: i64,
    pub(super) weight: i64,
}

impl Target {
    /// For an alert that starts at this tick.
    pub(super) fn delay(&self, tick: i64) -> u64 {
        tick.max(self.bounds[0]).abs_diff(self.bounds[0])
    }
}

pub(super) struct Setting {
    pub(super) group: i64,
    /// In order of key, and then of `fresh_from`.
    pub(super) targets: Vec<Target>,
    pub(super) n_rows: usize,
    /// For the keys that have no maintenance of their own.
    pub(super) shared_watch: Watch,
    own_watches: HashMap<usize, Watch>,
}

impl Setting {
    /// `default_span` stands in for a missing `scope.span`.
    pub(super) fn new(
        incidents: &[Incident],
        rules: AlertRules,
        scope: AlertScope,
        default_span: [i64; 2],
    ) -> Result<Self> {
        let AlertRules { early, late, group } = rules;
        for (name, margin) in [("early", early), ("late", late), ("group", group)] {
            check_range(name, margin, 0..=i64::MAX)?;
        }
        let ends = incidents.iter().map(|row| [row.start, row.end.unwrap_or(i64::MAX)]);
        check_order("incidents", ends)?;
        check_order("exclude", scope.exclude.iter().map(|row| [row.start, row.end]))?;
        check_order("span", scope.span.into_iter())?;
        let span = scope.span.unwrap_or(default_span);
        let weights = whole_weights(scope.weights, incidents.len())?;

        let mut windows: HashMap<Option<usize>, Vec<[i64; 2]>> = HashMap::new();
        for row in scope.exclude {
            make_room_in_map(&mut windows);
            windows.entry(row.key).or_default().put([row.start, row.end]);
        }
        let shared_watch =
            Watch::new(span, Events::merged(windows.remove(&None).unwrap_or_default()));
        let mut own_watches = HashMap::new();
        for (key, own) in windows.into_iter().filter_map(|(key, own)| Some((key?, own))) {
            make_room_in_map(&mut own_watches);
            own_watches.insert(key, shared_watch.without(Events::merged(own)));
        }
        let mut setting =
            Self { group, targets: Vec::new(), n_rows: incidents.len(), shared_watch, own_watches };

        for (row, (&Incident { start, end, key }, weight)) in
            incidents.iter().zip(weights).enumerate().paced()
        {
            let (is_open, end) = (end.is_none(), end.unwrap_or(span[1].max(start)));
            if setting.watch(key).sees([start, end]) {
                let widened = [start.saturating_sub(early), end.saturating_add(late)];
                let length = end.abs_diff(start).saturating_add(1);
                let fresh_from = widened[0].saturating_sub_unsigned(length);
                let bounds = [start, end];
                setting.targets.put(Target {
                    row,
                    key,
                    bounds,
                    is_open,
                    widened,
                    fresh_from,
                    weight,
                });
            }
        }
        sort_by_key(&mut setting.targets, |target| (target.key, target.fresh_from));
        Ok(setting)
    }

    pub(super) fn watch(&self, key: usize) -> &Watch {
        self.own_watches.get(&key).unwrap_or(&self.shared_watch)
    }

    pub(super) fn targets_of(&self, key: usize) -> &[Target] {
        let from = &self.targets[self.targets.partition_point(|target| target.key < key)..];
        &from[..from.partition_point(|target| target.key == key)]
    }

    pub(super) fn calm(&self, key: usize) -> Calm<'_> {
        let bounds = self.targets_of(key).iter().map(|target| target.bounds).gather();
        Calm::new(self.watch(key), Events::merged(bounds))
    }

    /// Whether an alert that starts at `tick` belongs to the page that went out at `page`.
    pub(super) fn joins_page(&self, page: i64, tick: i64) -> bool {
        tick <= page.saturating_add(self.group)
    }
}

fn whole_weights(weights: Option<&[f64]>, len: usize) -> Result<Vec<i64>> {
    let Some(weights) = weights else { return Ok(filled(len, 1)) };
    check_lengths(weights.len(), len)?;
    if let Some(bad) = weights.iter().find(|weight| !(0.0..1e300).contains(*weight)) {
        return Err(Error::out_of_range("each weight", "a finite number from 0 up", bad));
    }
    // To divide by a power of two rounds nothing, so weights of 1 and 2 still add up to one of 3.
    let scale = weights.iter().fold(f64::MIN_POSITIVE, |most, &x| most.max(x)).log2().ceil().exp2();
    Ok(weights.iter().map(|weight| fixed(weight / scale)).gather())
}
