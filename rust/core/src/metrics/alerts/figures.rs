//! The figures of a report, and the totals behind them.
//!
//! Totals are integers, so a sweep that adds and takes away ends up exactly where one count does.

use std::collections::BTreeSet;

use super::setting::Target;
use crate::memory::room_for;
use crate::metrics::protocols::weighted_mean;

const NANOSECONDS_PER_DAY: f64 = 86_400e9;
const FIXED_ONE: f64 = (1_u64 << 62) as f64;

/// What a set of alerts caught, and what it cost.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AlertFigures {
    /// Useful pages over useful and false ones. Repeats count on neither side. NaN without pages.
    pub precision: f64,
    /// The share of incidents that were caught, by weight. NaN without incidents.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// Incidents in the time observed.
    pub n_incidents: usize,
    /// Those without an end.
    pub n_open: usize,
    /// Those that a page caught.
    pub n_caught: usize,
    /// Pages in the time observed.
    pub n_pages: usize,
    /// Those that catch nothing.
    pub n_false_pages: usize,
    /// Those that catch only incidents that were caught already.
    pub n_repeat_pages: usize,
    /// Over the time observed, if ticks are nanoseconds. NaN if that is no more than an instant.
    pub false_pages_per_day: f64,
    /// The share of the time outside incidents during which some alert fires, averaged over the
    /// keys that have an incident or an alert.
    pub time_in_alarm: f64,
    /// The mean delay of the caught incidents in ticks, or NaN.
    pub mean_delay: f64,
    /// Their median, or NaN.
    pub median_delay: f64,
    /// The longest of them, or NaN.
    pub max_delay: f64,
}

/// A share from 0 to 1, as an integer.
pub(super) fn fixed(share: f64) -> i64 {
    (share * FIXED_ONE) as i64
}

#[derive(Debug, Default)]
pub(super) struct Totals {
    n_incidents: usize,
    n_open: usize,
    weight: i128,
    caught_weight: i128,
    delays: Delays,
    pub(super) n_pages: usize,
    pub(super) n_useful_pages: usize,
    pub(super) n_false_pages: usize,
    pub(super) alarm: MeanShare,
}

impl Totals {
    /// With nothing caught yet.
    pub(super) fn of(targets: &[Target]) -> Self {
        Self {
            n_incidents: targets.len(),
            n_open: targets.iter().filter(|target| target.is_open).count(),
            weight: targets.iter().map(|target| i128::from(target.weight)).sum(),
            ..Self::default()
        }
    }

    pub(super) fn catch(&mut self, target: &Target, delay: u64) {
        self.caught_weight += i128::from(target.weight);
        self.delays.insert((delay, target.row));
    }

    pub(super) fn release(&mut self, target: &Target, delay: u64) {
        self.caught_weight -= i128::from(target.weight);
        self.delays.remove((delay, target.row));
    }

    /// `observed` is in ticks.
    #[inline]
    pub(super) fn figures(&self, observed: f64) -> AlertFigures {
        let (useful, wrong) = (self.n_useful_pages, self.n_false_pages);
        let precision = useful as f64 / (useful + wrong) as f64;
        let recall = self.caught_weight as f64 / self.weight as f64;
        let days = if observed > 1.0 { observed / NANOSECONDS_PER_DAY } else { f64::NAN };
        let [mean_delay, median_delay, max_delay] = self.delays.summary.unwrap_or([f64::NAN; 3]);
        AlertFigures {
            precision,
            recall,
            f1: weighted_mean(precision, recall, 1.0),
            n_incidents: self.n_incidents,
            n_open: self.n_open,
            n_caught: self.delays.len(),
            n_pages: self.n_pages,
            n_false_pages: wrong,
            n_repeat_pages: self.n_pages - useful - wrong,
            false_pages_per_day: wrong as f64 / days,
            time_in_alarm: self.alarm.mean(),
            mean_delay,
            median_delay,
            max_delay,
        }
    }
}

/// The mean of several shares. One whose whole is 0 is left out.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct MeanShare {
    sum: i128,
    count: usize,
}

impl MeanShare {
    pub(super) fn add(&mut self, part: u64, whole: u64) {
        self.sum += i128::from(fixed(part as f64 / whole.max(1) as f64));
        self.count += usize::from(whole > 0);
    }

    pub(super) fn remove(&mut self, part: u64, whole: u64) {
        self.sum -= i128::from(fixed(part as f64 / whole.max(1) as f64));
        self.count -= usize::from(whole > 0);
    }

    /// 0 if there are none.
    pub(super) fn mean(self) -> f64 {
        self.sum as f64 / FIXED_ONE / self.count.max(1) as f64
    }
}

/// A delay, and its incident's row to tell equal ones apart.
type Delay = (u64, usize);

/// Kept as a shorter and a longer half, so that the median is at hand after each change.
#[derive(Debug, Default)]
struct Delays {
    shorter: BTreeSet<Delay>,
    longer: BTreeSet<Delay>,
    sum: u128,
    /// The mean, the median and the longest.
    summary: Option<[f64; 3]>,
}

impl Delays {
    fn len(&self) -> usize {
        self.shorter.len() + self.longer.len()
    }

    fn insert(&mut self, delay: Delay) {
        room_for::<Delay>(3); // a tree's nodes are at least half full
        self.sum += u128::from(delay.0);
        let is_short = self.longer.first().is_some_and(|middle| delay < *middle);
        if is_short {
            self.shorter.insert(delay)
        } else {
            self.longer.insert(delay)
        };
        self.rebalance();
    }

    fn remove(&mut self, delay: Delay) {
        self.sum -= u128::from(delay.0);
        self.shorter.remove(&delay);
        self.longer.remove(&delay);
        self.rebalance();
    }

    /// The longer half holds the middle one of an odd number.
    fn rebalance(&mut self) {
        if self.shorter.len() > self.longer.len() {
            self.longer.extend(self.shorter.pop_last());
        } else if self.longer.len() > self.shorter.len() + 1 {
            self.shorter.extend(self.longer.pop_first());
        }
        self.summary = self.longer.first().zip(self.longer.last()).map(|(high, longest)| {
            let low = self.shorter.last().filter(|_| self.len().is_multiple_of(2)).unwrap_or(high);
            let median = (low.0 as f64).midpoint(high.0 as f64);
            [self.sum as f64 / self.len() as f64, median, longest.0 as f64]
        });
    }
}
