//! Series on different axes, brought onto the union of their stamps.

use super::TimeAxis;
use super::axis::narrow;
use crate::cancel::{Paced, progress_at};
use crate::data::scores::Scores;
use crate::error::{Error, Result, check_lengths};
use crate::memory::{Gather, Grow, filled, with_room, within_memory};

/// The union of several axes.
///
/// ```
/// use tsadscore::{OuterJoin, TimeAxis};
///
/// let axes = [TimeAxis::new(&[1, 2], 1)?, TimeAxis::new(&[2, 3], 1)?];
/// let join = OuterJoin::new(&axes)?;
/// assert_eq!(join.ticks(), [1, 2, 3]);
/// assert_eq!(join.spread(&axes[1], &[0.5, 0.7])?[1..], [0.5, 0.7]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct OuterJoin {
    ticks: Vec<i64>,
}

impl OuterJoin {
    /// Joins axes whose stamps rise strictly.
    ///
    /// # Errors
    /// A stamp that repeats or steps back, since its rows could not be told apart, or one whose
    /// ticks do not fit in an `i64`.
    pub fn new(axes: &[TimeAxis]) -> Result<Self> {
        within_memory(|| {
            let ticks = match axes {
                [] => Vec::new(),
                [axis] => {
                    if let Some(row) =
                        (1..axis.len).find(|&row| axis.tick(row) <= axis.tick(row - 1))
                    {
                        return Err(Error::RepeatedStamp(narrow(axis.tick(row))?));
                    }
                    if let Some(last) = axis.len.checked_sub(1) {
                        narrow(axis.tick(0)).and(narrow(axis.tick(last)))?;
                    }
                    (0..axis.len).map(|row| axis.tick(row) as i64).gather()
                }
                _ => {
                    let (left, right) = axes.split_at(axes.len() / 2);
                    merge(&Self::new(left)?.ticks, &Self::new(right)?.ticks)
                }
            };
            Ok(Self { ticks })
        })
    }

    /// Every tick that any axis has, in order.
    pub fn ticks(&self) -> &[i64] {
        &self.ticks
    }

    /// The values of one of the joined axes at each of [`Self::ticks`], and NaN where it has none.
    ///
    /// # Errors
    /// Unequal lengths of `axis` and `values`, or too little memory.
    pub fn spread<'a>(&self, axis: &TimeAxis, values: impl Into<Scores<'a>>) -> Result<Vec<f64>> {
        let values = values.into();
        check_lengths(axis.len, values.len())?;
        let mut spread = within_memory(|| Ok(filled(self.ticks.len(), f64::NAN)))?;
        self.places(axis).for_each(|(row, place)| spread[place] = values.get(row));
        Ok(spread)
    }

    /// Each row of a joined axis, with its place among the ticks.
    pub(crate) fn places(&self, axis: &TimeAxis) -> impl Iterator<Item = (usize, usize)> {
        let mut next = 0;
        (0..axis.len).paced().filter_map(move |row| {
            // The place is mostly near, so the search widens from the last one.
            let (rest, is_earlier) =
                (&self.ticks[next..], |tick: &i64| i128::from(*tick) < axis.tick(row));
            let mut reach = 1;
            while rest.get(reach - 1).is_some_and(is_earlier) {
                reach *= 2;
            }
            next +=
                reach / 2 + rest[reach / 2..rest.len().min(reach - 1)].partition_point(is_earlier);
            let place = next;
            let is_held = self.ticks.get(place).is_some_and(|&tick| axis.tick(row) == tick.into());
            next += usize::from(is_held);
            is_held.then_some((row, place))
        })
    }
}

fn merge(mut left: &[i64], mut right: &[i64]) -> Vec<i64> {
    let mut merged = with_room(left.len().max(right.len()));
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
        progress_at(merged.len());
        merged.put(*a.min(b));
        (left, right) = (if a <= b { after_a } else { left }, if b <= a { after_b } else { right });
    }
    merged.put_all(left.iter().chain(right).copied());
    merged
}
