//! Continuous time on the interval set.
//!
//! Times count from the start of the span, and each tick is split in two: `2t` is the instant `t`,
//! and `2t + 1` is the time between it and the next. So a label `[s, e]` is `[2s, 2e]`, an alarm
//! `[a, b)` is `[2a, 2b - 1]`, and the two overlap exactly when they would in continuous time.

use super::{Label, Prediction};
use crate::cancel::Paced;
use crate::data::intervals::Events;
use crate::data::sorting::merge_sort_by_key;
use crate::data::statistics::span_of;
use crate::error::{Error, Result, check_lengths, check_order};
use crate::memory::{Gather, Grow};

/// Under half of `i64::MAX`, with room for instants to be widened.
const LONGEST_SPAN: i64 = i64::MAX / 2 - 1_000_000_000;

pub(super) struct Timeline {
    origin: i64,
    pub(super) length: i64,
    /// The labels within the span, with times from its start, in order of event.
    pub(super) labels: Vec<Label>,
    /// Those of them that are selected.
    pub(super) selected: Vec<Label>,
}

impl Timeline {
    pub(super) fn new(
        labels: &[Label],
        predictions: &[Prediction],
        span: Option<[i64; 2]>,
    ) -> Result<Self> {
        check_order("labels", labels.iter().map(|row| [row.start, row.end]))?;
        check_order("span", span.into_iter())?;
        if let Some(bad) = labels.iter().filter_map(|x| x.channel).find(|&x| x >= predictions.len())
        {
            return Err(Error::out_of_range("a label's channel", "the place of a prediction", bad));
        }
        let mut ticks: Vec<i64> = labels.iter().flat_map(|row| [row.start, row.end]).gather();
        for Prediction { axis, flags, .. } in predictions {
            check_lengths(axis.len(), flags.len())?;
            axis.check_forward(1)?;
            if let Some(last) = axis.len().checked_sub(1) {
                ticks.put_all([0, last].map(|row| axis.tick(row) as i64));
            }
        }
        let [origin, last] = span.unwrap_or_else(|| span_of(ticks.into_iter()));
        let length = last.checked_sub(origin).filter(|&length| length <= LONGEST_SPAN);
        let length = length.ok_or(Error::Overflow("a span of over 146 years"))?;

        let mut labels: Vec<Label> = labels
            .iter()
            .filter(|row| origin <= row.start && row.end <= last)
            .map(|row| Label { start: row.start - origin, end: row.end - origin, ..*row })
            .gather();
        merge_sort_by_key(&mut labels, |row| row.event);
        let selected = labels.iter().copied().filter(|row| row.is_selected).gather();
        Ok(Self { origin, length, labels, selected })
    }

    /// The rows of each selected event.
    pub(super) fn events(&self) -> impl Iterator<Item = &[Label]> {
        self.selected.chunk_by(|a, b| a.event == b.event).paced()
    }

    /// The first value holds back to the start of the span, and the last on to its end.
    pub(super) fn alarms(&self, Prediction { axis, flags, .. }: &Prediction) -> Events {
        let instant = |row: usize| 2 * (axis.tick(row) - i128::from(self.origin));
        let last = i128::from(2 * self.length);
        let alarms = flags.runs().iter().filter_map(|run| {
            let start = if run.start == 0 { 0 } else { instant(run.start).max(0) };
            let end = if run.end == axis.len() { last } else { last.min(instant(run.end) - 1) };
            (start <= end).then_some([start as i64, end as i64])
        });
        Events::merged(alarms.gather())
    }
}

/// The union of these rows, with each instant widened to `least` ticks.
pub(super) fn union_of<'a>(rows: impl IntoIterator<Item = &'a Label>, least: i64) -> Events {
    let end = |row: &Label| if row.start == row.end { row.end + least } else { row.end };
    Events::merged(rows.into_iter().map(|row| [2 * row.start, 2 * end(row)]).gather())
}

/// The start and end of an interval of halves, as times.
pub(super) fn times([start, end]: [i64; 2]) -> [i64; 2] {
    [start / 2, (end + 1) / 2]
}

pub(super) fn length_of(events: &Events) -> i64 {
    events.bounds().iter().map(|&halves| times(halves)).map(|[start, end]| end - start).sum()
}
