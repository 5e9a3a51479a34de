//! From the flagged rows of an axis to events.

use std::ops::Range;

use super::TimeAxis;
use super::axis::{Rows, check_period, narrow};
use crate::cancel::progress_at;
use crate::data::intervals::Events;
use crate::data::labels::AsLabels;
use crate::error::{Result, check_lengths, check_range};
use crate::memory::{Grow, with_room, within_memory};

impl TimeAxis<'_> {
    /// The time that the flagged rows stand for.
    ///
    /// With a `period`, usually [`Self::period`], a run of flagged rows is one event, whatever
    /// samples are missing inside it. It lasts from its earliest stamp until one period after its
    /// latest, or until the next row if that comes sooner. Without a period, each row is an instant.
    ///
    /// ```
    /// let axis = tsadscore::TimeAxis::new(&[0, 10, 21, 30, 90], 1)?;
    /// let events = axis.to_events(&[0, 1, 1, 1, 1], Some(10))?;
    /// assert_eq!(events.bounds(), [[10, 99]]);
    /// assert_eq!(axis.to_labels(&events, Some(10))?.runs(), [1..5]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Invalid labels, unequal lengths, a period below 1, or an end past the range of `i64`.
    pub fn to_events(
        &self,
        labels: &(impl AsLabels + ?Sized),
        period: Option<i64>,
    ) -> Result<Events> {
        self.to_events_with(labels, period, None)
    }

    /// As [`Self::to_events`], but a run is split wherever it steps by more than `max_gap` ticks.
    ///
    /// Parts that touch are still one event, so a step of one period or less never splits a run.
    ///
    /// ```
    /// let axis = tsadscore::TimeAxis::new(&[0, 10, 21, 30, 90], 1)?;
    /// let events = axis.to_events_with(&[0, 1, 1, 1, 1], Some(10), Some(30))?;
    /// assert_eq!(events.bounds(), [[10, 39], [90, 99]]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::to_events`], or a negative `max_gap`.
    pub fn to_events_with(
        &self,
        labels: &(impl AsLabels + ?Sized),
        period: Option<i64>,
        max_gap: Option<i64>,
    ) -> Result<Events> {
        let labels = labels.as_labels()?;
        check_lengths(labels.len(), self.len)?;
        check_period(period)?;
        check_range("max_gap", max_gap.unwrap_or(0), 0..=i64::MAX)?;
        // An instant is a row that lasts one tick, and is joined only to those that it touches.
        let (period, max_gap) = period.map_or((1, Some(1)), |period| (period, max_gap));
        let longest_step = max_gap.map_or(i128::MAX, i128::from);

        within_memory(|| {
            let mut bounds = with_room(labels.runs().len());
            let mut last_tied = 0;
            for mut rows in labels.runs().iter().cloned() {
                while !rows.is_empty() {
                    progress_at(bounds.len());
                    let part = self.first_part(rows.clone(), longest_step);
                    let latest = self.tick(part.latest);
                    // Carried from part to part, so that rows with one stamp are passed only once.
                    last_tied = last_tied.max(part.latest);
                    while last_tied + 1 < self.len && self.tick(last_tied + 1) == latest {
                        last_tied += 1;
                    }
                    let end = latest + self.duration(last_tied, period.into()) - 1;
                    bounds.put([narrow(self.tick(part.earliest))?, narrow(end)?]);
                    rows.start = part.end;
                }
            }
            Ok(Events::merged(bounds))
        })
    }

    /// The first of `rows`, up to a step that is too long in either direction.
    #[inline]
    fn first_part(&self, rows: Range<usize>, longest_step: i128) -> Part {
        let mut part = Part { earliest: rows.start, latest: rows.start, end: rows.start + 1 };
        match self.rows {
            Rows::Regular { step, .. } if i128::from(step) <= longest_step => {
                (part.latest, part.end) = (rows.end - 1, rows.end);
            }
            Rows::Regular { .. } => {}
            Rows::Listed { stamps, unit } => {
                let (mut lowest, mut highest) = (stamps[rows.start], stamps[rows.start]);
                for (row, pair) in (part.end..).zip(stamps[rows].windows(2)) {
                    let stamp = pair[1];
                    if i128::from(stamp.abs_diff(pair[0])) * i128::from(unit) > longest_step {
                        break;
                    }
                    if stamp >= highest {
                        (highest, part.latest) = (stamp, row);
                    } else if stamp < lowest {
                        (lowest, part.earliest) = (stamp, row);
                    }
                    part.end = row + 1;
                }
            }
        }
        part
    }

    /// One period, cut short so that it does not reach the next row.
    #[inline]
    fn duration(&self, row: usize, period: i128) -> i128 {
        let step = if row + 1 < self.len { self.tick(row + 1) - self.tick(row) } else { 0 };
        if step > 0 { step.min(period) } else { period }
    }
}

/// The rows of one event. Where the clock steps back, its first and last are not its extremes.
struct Part {
    earliest: usize,
    latest: usize,
    /// The row after its last.
    end: usize,
}
