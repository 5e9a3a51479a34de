//! Which pages catch which incidents, while pages come and go.
//!
//! A page can catch only the incidents in whose zone it goes out: from where pages stop being
//! stale, to the widened end. A page is known by the row at which it goes out.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::figures::Totals;
use super::setting::Target;
use crate::cancel::progress;
use crate::error::{Error, Result};
use crate::memory::{Grow, filled, make_room_in_map, room_for, zeros};

/// This many zones may hold each row on average, and more if all their rows are at most `SMALL_JOB`.
const MOST_PER_ROW: usize = 100;
const SMALL_JOB: usize = 10_000_000;

/// An incident, in rows of its key's scores.
pub(super) struct Zone<'a> {
    pub(super) target: &'a Target,
    pub(super) rows: Range<usize>,
    /// An alert touches the incident if it starts before `rows.end` and fires on this row or later.
    pub(super) first_touching: usize,
}

/// Refuses zones that overlap too much, since a page is held against each zone that it lies in.
pub(super) fn check_overlap(zones: &[Zone], n_rows: usize) -> Result<()> {
    let work = zones.iter().fold(0, |work: usize, zone| work.saturating_add(zone.rows.len()));
    let n_rows = n_rows.max(1);
    let (per_row, most) = (work.div_ceil(n_rows), MOST_PER_ROW.max(SMALL_JOB / n_rows));
    if per_row <= most {
        return Ok(());
    }
    Err(Error::TooMuchOverlap { per_row, most })
}

pub(super) struct Catches<'a> {
    /// In order of their first row. They are a search tree, with each range's root at its middle.
    zones: Vec<Zone<'a>>,
    /// For each zone, the furthest end of those at or below it in the tree.
    reach: Vec<usize>,
    /// For each zone, the pages that catch it and the delay of each.
    catchers: Vec<BTreeMap<usize, u64>>,
    /// For each useful page, how many incidents it is the first to catch.
    firsts: HashMap<usize, usize>,
    found: Vec<usize>,
}

impl<'a> Catches<'a> {
    pub(super) fn new(zones: Vec<Zone<'a>>) -> Self {
        debug_assert!(zones.is_sorted_by_key(|zone| zone.rows.start));
        let (reach, catchers) = (zeros(zones.len()), filled(zones.len(), BTreeMap::new()));
        let mut catches =
            Self { zones, reach, catchers, firsts: HashMap::new(), found: Vec::new() };
        catches.set_reach(0..catches.zones.len());
        catches
    }

    /// Notes a page's delay for each incident that it catches, and says whether there are any.
    pub(super) fn set(
        &mut self,
        page: usize,
        delay_for: impl Fn(&Zone) -> Option<u64>,
        totals: &mut Totals,
    ) -> bool {
        self.find(page, 0..self.zones.len());
        progress(self.found.len());
        let mut catches_any = false;
        while let Some(place) = self.found.pop() {
            let (zone, catchers) = (&self.zones[place], &mut self.catchers[place]);
            let first = |all: &BTreeMap<usize, u64>| all.first_key_value().map(|(&a, &b)| (a, b));
            let before = first(catchers);
            match delay_for(zone) {
                Some(delay) => {
                    // A tree's first node has room for eleven entries.
                    room_for::<(usize, u64)>(if catchers.is_empty() { 12 } else { 3 });
                    catchers.insert(page, delay);
                    catches_any = true;
                }
                None => drop(catchers.remove(&page)),
            }
            let after = first(catchers);
            if before != after {
                self.replace_first(place, before, after, totals);
            }
        }
        catches_any
    }

    fn replace_first(
        &mut self,
        place: usize,
        before: Option<(usize, u64)>,
        after: Option<(usize, u64)>,
        totals: &mut Totals,
    ) {
        let target = self.zones[place].target;
        if let Some((page, delay)) = before {
            totals.release(target, delay);
            if *self.firsts.entry(page).and_modify(|count| *count -= 1).or_default() == 0 {
                self.firsts.remove(&page);
            }
        }
        if let Some((page, delay)) = after {
            totals.catch(target, delay);
            make_room_in_map(&mut self.firsts);
            *self.firsts.entry(page).or_default() += 1;
        }
        totals.n_useful_pages = self.firsts.len();
    }

    fn set_reach(&mut self, among: Range<usize>) -> usize {
        if among.is_empty() {
            return 0;
        }
        let root = among.start.midpoint(among.end);
        let below = self.set_reach(among.start..root).max(self.set_reach(root + 1..among.end));
        self.reach[root] = below.max(self.zones[root].rows.end);
        self.reach[root]
    }

    /// Adds to `found` the zones that hold this row.
    fn find(&mut self, row: usize, among: Range<usize>) {
        let root = among.start.midpoint(among.end);
        if among.is_empty() || self.reach[root] <= row {
            return;
        }
        self.find(row, among.start..root);
        if self.zones[root].rows.start <= row {
            if row < self.zones[root].rows.end {
                self.found.put(root);
            }
            self.find(row, root + 1..among.end);
        }
    }
}
