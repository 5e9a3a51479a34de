//! The interval set, and the one sweep over two of them.

use std::hint::select_unpredictable;

use crate::cancel::progress;
use crate::data::labels::Labels;
use crate::data::sorting::{merge_sort_by_key, sort_by_key};
use crate::error::{Error, Result, check_order, check_range};
use crate::memory::{Gather, Grow, copied, within_memory};

/// Sorted, disjoint intervals of ticks, each including both ends.
///
/// A tick is a sample's position or a nanosecond. Intervals that overlap or touch are one event.
///
/// ```
/// use tsadscore::Events;
///
/// let events = Events::from_bounds([[8, 9], [0, 3], [4, 5]])?;
/// assert_eq!(events.bounds(), [[0, 5], [8, 9]]);
/// assert_eq!(events.intersection(&Events::from_bounds([[5, 8]])?).total_duration(), 2);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Events {
    bounds: Vec<[i64; 2]>,
}

impl Events {
    /// Sorts and merges `[start, end]` pairs.
    ///
    /// # Errors
    /// A pair that ends before it starts.
    pub fn from_bounds(bounds: impl AsRef<[[i64; 2]]>) -> Result<Self> {
        let bounds = bounds.as_ref();
        check_order("events", bounds.iter().copied())?;
        within_memory(|| Ok(Self::merged(copied(bounds))))
    }

    /// As [`Self::from_bounds`], for pairs that are known not to be reversed.
    pub(crate) fn merged(mut bounds: Vec<[i64; 2]>) -> Self {
        sort_by_key(&mut bounds, |&[start, _]| start);
        Self::merged_in_order(bounds)
    }

    fn merged_in_order(mut bounds: Vec<[i64; 2]>) -> Self {
        let (mut last, Some(&(mut kept))) = (0, bounds.first()) else { return Self { bounds } };
        // Whether neighbours meet is often a coin toss, so both outcomes take the same steps.
        for index in 1..bounds.len() {
            let [start, end] = bounds[index];
            let meets = meets(kept, start);
            last += usize::from(!meets);
            kept = [select_unpredictable(meets, kept[0], start), end.max(kept[1])];
            bounds[last] = kept;
        }
        bounds.truncate(last + 1);
        Self { bounds }
    }

    pub(crate) fn of_runs(labels: &Labels) -> Self {
        Self {
            bounds: labels.runs().iter().map(|run| [run.start as i64, run.end as i64 - 1]).gather(),
        }
    }

    /// The `[start, end]` of each event, in order.
    pub fn bounds(&self) -> &[[i64; 2]] {
        &self.bounds
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.bounds.len()
    }

    /// Whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    /// The ticks in each event.
    ///
    /// # Errors
    /// An event longer than `i64::MAX` ticks.
    pub fn durations(&self) -> Result<Vec<i64>> {
        let narrow = |&event| {
            i64::try_from(duration(event)).map_err(|_| Error::Overflow("the duration of an event"))
        };
        within_memory(|| self.bounds.iter().map(narrow).try_gather())
    }

    /// The ticks in all events.
    pub fn total_duration(&self) -> u128 {
        self.bounds.iter().copied().map(duration).sum()
    }

    /// The ticks that are in either set.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let mut bounds = self.bounds.iter().chain(&other.bounds).copied().gather();
        // The stable sort finds the two sorted halves, and merges them in linear time.
        merge_sort_by_key(&mut bounds, |&[start, _]| start);
        Self::merged_in_order(bounds)
    }

    /// The ticks that are in both sets.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let mut bounds = Vec::new();
        self.for_each_overlap(other, |_, _, overlap| bounds.put(overlap));
        Self { bounds }
    }

    /// Widens each event, and merges those that then meet.
    ///
    /// # Errors
    /// A negative margin, or a bound that leaves the range of `i64`.
    pub fn expand(&self, before: i64, after: i64) -> Result<Self> {
        check_range("before", before, 0..=i64::MAX)?;
        check_range("after", after, 0..=i64::MAX)?;
        if let (Some([first, _]), Some([_, last])) = (self.bounds.first(), self.bounds.last()) {
            // NumPy and pandas read the lowest value as a missing stamp.
            let start = first.checked_sub(before).filter(|&start| start > i64::MIN || before == 0);
            start.and(last.checked_add(after)).ok_or(Error::Overflow("a widened event"))?;
        }
        within_memory(|| {
            Ok(Self::merged_in_order(
                self.bounds.iter().map(|[start, end]| [start - before, end + after]).gather(),
            ))
        })
    }

    /// The first tick of `[start, end]` that lies in an event.
    pub(crate) fn first_within(&self, [start, end]: [i64; 2]) -> Option<i64> {
        let next = self.bounds.get(self.bounds.partition_point(|&[_, last]| last < start))?;
        (next[0] <= end).then(|| next[0].max(start))
    }

    /// The events that share a tick with `[start, end]`.
    pub(crate) fn meeting(&self, [start, end]: [i64; 2]) -> &[[i64; 2]] {
        let from = &self.bounds[self.bounds.partition_point(|&[_, last]| last < start)..];
        &from[..from.partition_point(|&[first, _]| first <= end)]
    }

    /// Visits each overlap in order, with the positions of the event here and the one in `other`.
    #[inline]
    pub(crate) fn for_each_overlap(
        &self,
        other: &Self,
        mut visit: impl FnMut(usize, usize, [i64; 2]),
    ) {
        let (mut own, mut theirs) = (0, 0);
        let mut found = [(0, 0); 64];
        while own < self.len() && theirs < other.len() {
            // Whether two events meet is a coin toss, so a batch is noted first, without a branch.
            progress(found.len());
            let mut count = 0;
            while let (Some(a), Some(b), Some(slot)) =
                (self.bounds.get(own), other.bounds.get(theirs), found.get_mut(count))
            {
                *slot = (own, theirs);
                count += usize::from((a[0] <= b[1]) & (b[0] <= a[1]));
                own += usize::from(a[1] <= b[1]);
                theirs += usize::from(b[1] <= a[1]);
            }
            for &(own, theirs) in &found[..count] {
                let (a, b) = (self.bounds[own], other.bounds[theirs]);
                visit(own, theirs, [a[0].max(b[0]), a[1].min(b[1])]);
            }
        }
    }
}

/// Whether an interval from `start` on, which is no earlier than `kept`, overlaps or touches it.
#[inline]
fn meets(kept: [i64; 2], start: i64) -> bool {
    start <= kept[1].saturating_add(1)
}

fn duration([start, end]: [i64; 2]) -> u128 {
    u128::from(end.abs_diff(start)) + 1
}
