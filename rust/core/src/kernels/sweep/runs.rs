//! The runs of a prediction that grows by one sample at a time.

use std::ops::Range;

use super::OrderedSet;

/// A run of flagged samples, possibly empty.
pub(crate) struct Run {
    pub(crate) range: Range<usize>,
    /// Whether it holds an anomalous sample.
    pub(crate) is_hit: bool,
}

/// Two bits per sample, so that jumping about a long series stays in the cache.
///
/// Both sets hold a sample one place later than its number, which leaves a gap at each end.
pub(crate) struct GrowingRuns {
    unflagged: OrderedSet,
    /// Has both ends of each run that is a hit.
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

    /// Flags `sample`. If its run is a hit, returns the runs that were before and after it, and
    /// the one they form.
    #[inline(always)]
    pub(crate) fn flag(&mut self, sample: usize, is_anomalous: bool) -> Option<[Run; 3]> {
        let neighbours = [sample, sample + 2];
        let gaps = neighbours.map(|place| usize::from(self.unflagged.contains(place)));
        let hits = neighbours.map(|place| self.hit_ends.contains(place));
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
