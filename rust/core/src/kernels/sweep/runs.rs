//! The runs of a prediction that grows by one sample at a time.
//!
//! A new alarm starts a run, lengthens one, or joins two, and its two neighbours say which. The run
//! that it is then part of reaches to the nearest unflagged sample on each side. So no list of runs
//! is kept, only the set of unflagged samples and a mark on the ends of runs that hit an event.

use std::ops::Range;

use super::OrderedSet;
use crate::data::labels::Labels;
use crate::memory::filled;

/// A run of flagged samples, possibly empty.
pub(crate) struct Run {
    pub(crate) range: Range<usize>,
    /// Whether it holds an anomalous sample.
    pub(crate) is_hit: bool,
}

/// Two bits per sample, so that jumping about a long series stays in the cache.
///
/// Sample `i` is position `i + 1` of both sets. Positions 0 and `len + 1` are never flagged, so
/// the first and the last sample have two neighbours like any other.
pub(crate) struct GrowingRuns {
    unflagged: OrderedSet,
    /// Has both ends of each run that is a hit. Former ends stay in it, but are never read again.
    hit_ends: OrderedSet,
    pub(crate) count: usize,
}

impl GrowingRuns {
    pub(crate) fn new(len: usize) -> Self {
        Self {
            unflagged: OrderedSet::full(len + 1),
            hit_ends: OrderedSet::empty(len + 1),
            count: 0,
        }
    }

    /// With these samples flagged already. `hits` are their runs that hold an anomalous sample.
    pub(crate) fn of(flagged: &Labels, hits: &[Range<usize>]) -> Self {
        let mut unflagged = filled((flagged.len() + 1) / 64 + 1, u64::MAX);
        // Each sample moves up by one position, so the top bit of a word goes on to the next.
        let mut carry = 0;
        for (moved, &word) in unflagged.iter_mut().zip(flagged.words().iter().chain(&[0])) {
            *moved = !(word << 1 | std::mem::replace(&mut carry, word >> 63));
        }
        let mut hit_ends = OrderedSet::empty(flagged.len() + 1);
        for run in hits {
            hit_ends.set(run.start + 1, true);
            hit_ends.set(run.end, true);
        }
        Self { unflagged: OrderedSet::of(unflagged), hit_ends, count: flagged.n_runs() }
    }

    /// Flags `sample`. If its run is a hit, returns the runs that were before and after it, and
    /// the one they form.
    #[inline(always)]
    pub(crate) fn flag(&mut self, sample: usize, is_anomalous: bool) -> Option<[Run; 3]> {
        debug_assert!(self.unflagged.contains(sample + 1), "a sample is flagged only once");
        let neighbours = [sample, sample + 2];
        let gaps = neighbours.map(|place| usize::from(self.unflagged.contains(place)));
        let hits = neighbours.map(|place| self.hit_ends.contains(place));
        // Two unflagged neighbours make a new run, one leaves the count, and none joins two runs.
        self.count = self.count + gaps[0] + gaps[1] - 1;
        self.unflagged.set(sample + 1, false);
        if !(is_anomalous | hits[0] | hits[1]) {
            return None;
        }
        let (start, end) =
            (self.unflagged.before(sample + 1)?, self.unflagged.after(sample + 1)? - 1);
        self.hit_ends.set(start + 1, true);
        self.hit_ends.set(end, true);
        let run = |range, is_hit| Run { range, is_hit };
        Some([run(start..sample, hits[0]), run(sample + 1..end, hits[1]), run(start..end, true)])
    }
}
