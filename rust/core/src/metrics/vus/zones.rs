//! Events with their buffers, which grow and merge as the width rises.
//!
//! VUS scales recall by the share of *zones* that hold an alarm, where a zone is an event with its
//! buffer, or several whose buffers overlap. A zone holds an alarm once its highest score, its
//! *leader*, is flagged. So the zones are grown one sample at a time on each side, and each leader
//! is noted with the half-widths for which it leads. Leaders change only a few times as a zone
//! grows, so this one short list serves every width.

use super::Variant;
use crate::kernels::series::Series;

/// The highest score of a zone, for the half-widths from `since` to before `until`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Leader {
    pub(super) score: f64,
    pub(super) since: u32,
    pub(super) until: u32,
}

pub(super) struct Zones {
    pub(super) leaders: Vec<Leader>,
    /// The number of zones at each half-width.
    pub(super) counts: Vec<u32>,
}

struct Zone {
    /// The first and last anomalous sample.
    first: usize,
    last: usize,
    leader: Leader,
}

impl Variant {
    /// How much shorter the buffer is after an event than before it.
    pub(super) fn lag(self) -> usize {
        usize::from(self == Self::Original)
    }

    /// Whether two zones are one, when their events are `gap` samples apart.
    fn merges(self, gap: usize, half: usize) -> bool {
        // TSB-AD merges zones that share a sample. The original also merges those that only touch,
        // but its zones end one sample earlier, so the test is the same. TimeEval merges none.
        self != Self::TimeEval && gap < 2 * half
    }
}

impl Zones {
    /// The leaders and the number of zones for each half-width from 0 to `widest`.
    pub(super) fn grow(series: &Series, widest: usize, variant: Variant) -> Self {
        let events = series.truth.runs();
        let zone = |event: &std::ops::Range<usize>| {
            let leader =
                Leader { score: series.scores.max_in(event.clone()), since: 0, until: u32::MAX };
            Zone { first: event.start, last: event.end - 1, leader }
        };
        let mut zones: Vec<Zone> = events.iter().map(zone).collect();
        let mut all = Self { leaders: Vec::new(), counts: vec![zones.len() as u32] };
        for half in 1..=widest {
            for (index, zone) in zones.iter_mut().enumerate() {
                let end = zone.last + half - variant.lag();
                // TimeEval's zone has one more sample, which counts if the next buffer covers it.
                let is_covered = |next: &std::ops::Range<usize>| next.start <= end + 1 + half;
                let extra = (variant == Variant::TimeEval
                    && events.get(index + 1).is_some_and(is_covered))
                .then_some(end + 1);
                let new = [zone.first.checked_sub(half), Some(end), extra];
                for sample in
                    new.into_iter().flatten().filter(|&sample| sample < series.truth.len())
                {
                    all.challenge(zone, series.scores.get(sample), half);
                }
            }
            zones.dedup_by(|next, kept| {
                let merges = variant.merges(next.first - kept.last - 1, half);
                if merges {
                    all.leaders.push(Leader { until: half as u32, ..next.leader });
                    all.challenge(kept, next.leader.score, half);
                    kept.last = next.last;
                }
                merges
            });
            all.counts.push(zones.len() as u32);
        }
        all.leaders.extend(zones.iter().map(|zone| zone.leader));
        debug_assert!(all.counts.is_sorted_by(|a, b| a >= b), "zones merge, and never split");
        debug_assert!(all.leaders.iter().all(|leader| leader.since <= leader.until));
        all
    }

    /// Makes `score` the leader of `zone` from `half` on, if it beats the present one.
    #[inline]
    fn challenge(&mut self, zone: &mut Zone, score: f64, half: usize) {
        if score > zone.leader.score || (zone.leader.score.is_nan() && !score.is_nan()) {
            self.leaders.push(Leader { until: half as u32, ..zone.leader });
            zone.leader = Leader { score, since: half as u32, until: u32::MAX };
        }
    }
}
