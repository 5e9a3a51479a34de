//! The alerts that a rule would have raised on a series of scores.

use std::cell::OnceCell;

use super::Alert;
use crate::cancel::progress;
use crate::data::scores::Scores;
use crate::data::sorting::sort_by_key;
use crate::data::statistics::span_of;
use crate::data::time::TimeAxis;
use crate::error::{Error, Result, check_lengths, check_range, check_threshold};
use crate::kernels::ranking::Peaks;
use crate::memory::{Gather, Grow, within_memory};

/// A longer step than this many periods is a gap in the data, which ends an alert.
const LONGEST_STEP: u64 = 5;

/// The scores of one key, such as a host, on a time axis.
///
/// ```
/// use tsadscore::{Alert, ScoredSeries, TimeAxis};
///
/// let series = ScoredSeries::new(0, TimeAxis::regular(0, 60, 5)?, &[9.0, 0.0, 8.0, 8.0, 8.0], 60)?;
/// assert_eq!(series.to_alerts(5.0, 60)?, [Alert { start: 180, end: 299, key: 0 }]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct ScoredSeries<'a> {
    pub(super) key: usize,
    pub(super) scores: Scores<'a>,
    axis: TimeAxis<'a>,
    period: i64,
}

impl<'a> ScoredSeries<'a> {
    /// `period` is how long a row lasts, usually [`TimeAxis::period`].
    ///
    /// # Errors
    /// Unequal lengths, a period below 1, or an axis that steps back or leaves the range of `i64`.
    pub fn new(
        key: usize,
        axis: TimeAxis<'a>,
        scores: impl Into<Scores<'a>>,
        period: i64,
    ) -> Result<Self> {
        let scores = scores.into();
        check_lengths(axis.len(), scores.len())?;
        check_range("the number of rows", scores.len(), 0..=u32::MAX as usize - 1)?;
        axis.check_forward(period)?;
        Ok(Self { key, scores, axis, period })
    }

    /// The alerts of the rule `score >= threshold`, which must hold for `hold` ticks.
    ///
    /// An alert starts at the first row that is at least `hold` after its run of flagged rows
    /// began, and ends one period after the run's last row. A NaN, or a step of over five periods,
    /// ends the run.
    ///
    /// # Errors
    /// A threshold that is NaN, or a negative `hold`.
    pub fn to_alerts(&self, threshold: f64, hold: i64) -> Result<Vec<Alert>> {
        within_memory(|| {
            Ok(self.firing_rows(threshold, hold)?.into_iter().map(|rows| self.alert(rows)).gather())
        })
    }

    /// The first and last row of each alert.
    pub(super) fn firing_rows(&self, threshold: f64, hold: i64) -> Result<Vec<[usize; 2]>> {
        check_threshold(Some(threshold))?;
        check_hold(hold)?;
        let mut alerts = Vec::new();
        let threshold = self.scores.at_own_width(threshold);
        for flagged in Peaks::new(self.scores, &OnceCell::new()).flagged(threshold).runs() {
            progress(flagged.len());
            let mut first = flagged.start;
            let gaps = (flagged.start + 1..flagged.end).filter(|&row| !self.follows_on(row));
            for end in gaps.chain([flagged.end]) {
                let start = (first..end).find(|&row| self.has_held(first, row, hold));
                alerts.put_all(start.map(|start| [start, end - 1]));
                first = end;
            }
        }
        Ok(alerts)
    }

    pub(super) fn alert(&self, [first, last]: [usize; 2]) -> Alert {
        Alert { start: self.tick(first), end: self.bounds(last)[1], key: self.key }
    }

    pub(super) fn len(&self) -> usize {
        self.scores.len()
    }

    pub(super) fn tick(&self, row: usize) -> i64 {
        self.axis.tick(row) as i64
    }

    /// The first and last tick that a row stands for.
    pub(super) fn bounds(&self, row: usize) -> [i64; 2] {
        [self.tick(row), self.tick(row) + (self.period - 1)]
    }

    /// Whether a run of flagged rows can go on from the row before this one.
    pub(super) fn follows_on(&self, row: usize) -> bool {
        let longest = LONGEST_STEP.saturating_mul(self.period.unsigned_abs());
        row > 0 && self.tick(row).abs_diff(self.tick(row - 1)) <= longest
    }

    pub(super) fn has_held(&self, since: usize, row: usize, hold: i64) -> bool {
        self.tick(row).abs_diff(self.tick(since)) >= hold.unsigned_abs()
    }
}

pub(super) fn check_hold(hold: i64) -> Result<()> {
    check_range("hold", hold, 0..=i64::MAX)
}

/// From the first to the last stamp of a fleet, in which no two series may share a key.
pub(super) fn span_of_fleet(fleet: &[ScoredSeries]) -> Result<[i64; 2]> {
    let mut keys: Vec<usize> = fleet.iter().map(|series| series.key).gather();
    sort_by_key(&mut keys, |&x| x);
    if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::out_of_range("the key of each series", "its own", pair[0]));
    }
    let n_rows = fleet.iter().map(ScoredSeries::len).sum();
    check_range("the number of rows of scores", n_rows, 1..=u32::MAX as usize - 1)?;
    let filled = fleet.iter().filter(|series| series.len() > 0);
    Ok(span_of(filled.flat_map(|series| [series.tick(0), series.tick(series.len() - 1)])))
}
