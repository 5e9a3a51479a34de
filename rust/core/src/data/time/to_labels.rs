//! From events to a label for each row of an axis.

use std::ops::Range;

use super::TimeAxis;
use super::axis::{check_period, narrow};
use crate::cancel::{Paced, progress_at};
use crate::data::intervals::Events;
use crate::data::labels::{Labels, MAX_SAMPLES};
use crate::data::sorting::merge_sort_by_key;
use crate::error::{Result, check_range};
use crate::memory::{Gather, Grow, within_memory};

impl TimeAxis<'_> {
    /// Flags each row whose time meets an event.
    ///
    /// With a `period`, usually [`Self::period`], a row lasts until the next later one if that is
    /// under 1.5 periods away, and otherwise for one period. An event that falls in a gap between
    /// two rows flags the later one, so that it does not vanish. Without a period, a row is an
    /// instant, and only rows inside an event are flagged.
    ///
    /// ```
    /// let axis = tsadscore::TimeAxis::new(&[0, 10, 20, 90], 1)?;
    /// let events = tsadscore::Events::from_bounds([[12, 14], [50, 60]])?;
    /// assert_eq!(axis.to_labels(&events, Some(10))?.to_vec(), [false, true, false, true]);
    /// assert_eq!(axis.to_labels(&events, None)?.count(), 0);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A period below 1, or more than [`MAX_SAMPLES`] rows.
    pub fn to_labels(&self, events: &Events, period: Option<i64>) -> Result<Labels> {
        self.to_labels_with(events, period, period.is_some())
    }

    /// As [`Self::to_labels`], with a choice about events that lie between rows and meet none.
    ///
    /// With `fills_gaps`, such an event flags all rows at the next stamp. Events wholly before or
    /// after the axis never flag anything.
    ///
    /// ```
    /// let axis = tsadscore::TimeAxis::new(&[0, 7, 90], 1)?;
    /// let events = tsadscore::Events::from_bounds([[50, 60]])?;
    /// assert_eq!(axis.to_labels_with(&events, None, true)?.runs(), [2..3]);
    /// assert_eq!(axis.to_labels_with(&events, Some(7), false)?.count(), 0);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::to_labels`].
    pub fn to_labels_with(
        &self,
        events: &Events,
        period: Option<i64>,
        fills_gaps: bool,
    ) -> Result<Labels> {
        check_range("the length of a series", self.len, 0..=MAX_SAMPLES)?;
        check_period(period)?;
        within_memory(|| {
            let stretches = self.rising_stretches();
            let stand_ins = match (fills_gaps, stretches.len()) {
                (false, _) => Events::default(),
                (true, 1) => {
                    let last_tick = |row| self.last_tick(row, period);
                    stamps_after_gaps(events, self.len, |row| self.tick(row), last_tick)?
                }
                (true, _) => {
                    let spans = self.spans_in_order(period);
                    stamps_after_gaps(events, spans.len(), |row| spans[row].0, |row| spans[row].1)?
                }
            };
            let met = [events, &stand_ins].map(|events| self.rows_met(events, period, &stretches));
            Ok(Labels::none(self.len)
                .overwritten(met.into_iter().flatten().map(|rows| (rows, true))))
        })
    }

    /// The rows whose time meets an event.
    fn rows_met(
        &self,
        events: &Events,
        period: Option<i64>,
        stretches: &[Range<usize>],
    ) -> Vec<Range<usize>> {
        let (bounds, mut flagged) = (events.bounds(), Vec::new());
        for Range { start: mut row, end } in stretches.iter().cloned().paced() {
            let mut event = 0;
            while row < end {
                event = first_where(event..bounds.len(), |event| {
                    i128::from(bounds[event][1]) >= self.tick(row)
                });
                let Some([start, last]) = bounds.get(event).map(|event| event.map(i128::from))
                else {
                    break;
                };
                let mut first = first_where(row..end, |row| self.tick(row) >= start);
                let stop = first_where(first..end, |row| self.tick(row) > last);
                // Of the earlier rows, only those at the latest stamp can last into the event.
                if first > row && self.last_tick(first - 1, period) >= start {
                    first = first_where(row..first, |row| self.tick(row) == self.tick(first - 1));
                }
                progress_at(flagged.len());
                flagged.put(first..stop);
                row = stop;
            }
        }
        flagged
    }

    /// The stamps in time order, each with the last tick that any row up to it lasts until.
    fn spans_in_order(&self, period: Option<i64>) -> Vec<(i128, i128)> {
        let mut spans: Vec<(i128, i128)> = (0..self.len)
            .paced()
            .filter(|&row| row + 1 == self.len || self.tick(row + 1) != self.tick(row))
            .map(|row| (self.tick(row), self.last_tick(row, period)))
            .gather();
        // The stable sort merges the rising stretches, of which there are usually two.
        merge_sort_by_key(&mut spans, |&x| x);
        for index in 1..spans.len() {
            spans[index].1 = spans[index].1.max(spans[index - 1].1);
        }
        spans
    }

    /// The last tick of `row`, which must not share its stamp with the next.
    #[inline]
    fn last_tick(&self, row: usize, period: Option<i64>) -> i128 {
        let Some(period) = period.map(i128::from) else { return self.tick(row) };
        let step = if row + 1 < self.len { self.tick(row + 1) - self.tick(row) } else { 0 };
        self.tick(row) - 1
            + if step > 0 && step < period + (period + 1) / 2 { step } else { period }
    }

    /// The rows, cut wherever time steps back.
    fn rising_stretches(&self) -> Vec<Range<usize>> {
        let searched = if self.is_sorted() { 0..0 } else { 1..self.len };
        let steps_back = searched.filter(|&row| self.tick(row) < self.tick(row - 1));
        let mut start = 0;
        steps_back.chain([self.len]).map(|end| std::mem::replace(&mut start, end)..end).gather()
    }
}

/// The stamp after each gap that holds a whole event, for `len` rows in time order.
fn stamps_after_gaps(
    events: &Events,
    len: usize,
    tick: impl Fn(usize) -> i128,
    last_tick: impl Fn(usize) -> i128,
) -> Result<Events> {
    let bounds = events.bounds();
    let first_after = |from: usize, tick: i128| {
        first_where(from..bounds.len(), |event| i128::from(bounds[event][0]) > tick)
    };
    let (mut row, mut event, mut stamps) = (0, 0, Vec::new());
    while row < len {
        event = first_after(event, tick(row));
        let Some(&[start, _]) = bounds.get(event) else { break };
        row = first_where(row..len, |row| tick(row) >= start.into());
        if row < len
            && let Some(&[_, end]) = bounds.get(first_after(event, last_tick(row - 1)))
            && i128::from(end) < tick(row)
        {
            stamps.put([narrow(tick(row))?; 2]);
        }
    }
    Ok(Events::merged(stamps))
}

/// The first index that passes `test`, after which all do, or the end of the range.
///
/// It strides ahead before it bisects, so that a sweep of such searches is linear at worst.
#[inline]
fn first_where(Range { mut start, mut end }: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let mut stride = 1;
    while start < end {
        let probe = start + (stride - 1).min((end - start) / 2);
        if test(probe) {
            end = probe;
        } else {
            start = probe + 1;
            stride = stride.saturating_mul(2);
        }
    }
    start
}
