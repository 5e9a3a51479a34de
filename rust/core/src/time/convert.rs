//! From labels on an axis to events and back, and the delays of labelled rows.

use std::ops::Range;

use super::TimeAxis;
use super::axis::{Rows, narrow};
use crate::error::{Result, check_lengths, check_range};
use crate::events::{Events, meets};
use crate::labels::{AsLabels, Labels, MAX_SAMPLES};

impl TimeAxis<'_> {
    /// The time that the flagged rows stand for.
    ///
    /// With a `period`, usually [`Self::period`], a row lasts until the next later one if that is
    /// under 1.5 periods away, and otherwise for one period. Without, it is an instant.
    ///
    /// ```
    /// let axis = tsadscore::TimeAxis::new(&[0, 10, 21, 30, 90], 1)?;
    /// let events = axis.to_events(&[0, 1, 1, 1, 1], Some(10))?;
    /// assert_eq!(events.bounds(), [[10, 39], [90, 99]]);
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
        let labels = labels.as_labels()?;
        check_lengths(labels.len(), self.len)?;
        check_period(period)?;
        let mut bounds: Vec<[i64; 2]> = Vec::with_capacity(labels.runs().len());
        let mut last_tied = 0;
        let rows_join = matches!(self.rows, Rows::Regular { .. })
            && self.len > 1
            && self.last_tick(0, period) + 1 == self.tick(1);
        for run in labels.runs() {
            if rows_join {
                bounds.push([
                    narrow(self.tick(run.start))?,
                    narrow(self.last_tick(run.end - 1, period))?,
                ]);
                continue;
            }
            for row in run.clone() {
                last_tied = last_tied.max(row);
                while last_tied + 1 < self.len && self.tick(last_tied + 1) == self.tick(row) {
                    last_tied += 1;
                }
                let span = [narrow(self.tick(row))?, narrow(self.last_tick(last_tied, period))?];
                match bounds.last_mut() {
                    Some(kept) if kept[0] <= span[0] && meets(*kept, span[0]) => {
                        kept[1] = kept[1].max(span[1])
                    }
                    _ => bounds.push(span),
                }
            }
        }
        Ok(Events::merged(bounds))
    }

    /// Flags each row whose time, by the rule of [`Self::to_events`], meets an event.
    ///
    /// # Errors
    /// A period below 1, or more than [`MAX_SAMPLES`] rows.
    pub fn to_labels(&self, events: &Events, period: Option<i64>) -> Result<Labels> {
        check_range("the length of a series", self.len, 0..=MAX_SAMPLES)?;
        check_period(period)?;
        let (bounds, mut flagged) = (events.bounds(), Vec::new());
        for Range { start: mut row, end } in self.rising_stretches() {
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
                flagged.push((first..stop, true));
                row = stop;
            }
        }
        Ok(Labels::none(self.len).overwritten(flagged.into_iter()))
    }

    /// For each run of true rows, the ticks from its first row to its first flagged one, or NaN.
    ///
    /// ```
    /// let minutes = tsadscore::TimeAxis::new(&[0, 5, 10, 16, 20], 1)?;
    /// assert_eq!(minutes.detection_delays(&[0, 1, 1, 1, 0], &[0, 0, 0, 1, 0])?, [11.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Invalid labels or unequal lengths.
    pub fn detection_delays(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<Vec<f64>> {
        let (truth, flagged) = (y_true.as_labels()?, y_pred.as_labels()?);
        check_lengths(truth.len(), self.len).and(check_lengths(truth.len(), flagged.len()))?;
        // A clock that is set back inside an event must not make its delay negative.
        let delay = |event: &Range<usize>| match flagged.first_in(event.clone()) {
            Some(row) => (self.tick(row) - self.tick(event.start)).max(0) as f64,
            None => f64::NAN,
        };
        Ok(truth.runs().iter().map(delay).collect())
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
        steps_back.chain([self.len]).map(|end| std::mem::replace(&mut start, end)..end).collect()
    }
}

fn check_period(period: Option<i64>) -> Result<()> {
    check_range("period", period.unwrap_or(1), 1..=i64::MAX)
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
