//! Point adjustment: detecting part of an event earns all of its samples.

use std::borrow::Cow;
use std::ops::Range;

use super::{AnyProtocol, EventWeight, PointReport, Protocol, Rules, Totals, with_pair};
use crate::cancel::progress;
use crate::data::labels::{AsLabels, Labels};
use crate::error::{Result, check_range};
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::memory::{Grow, with_room};

/// Point adjustment (Xu et al. 2018), and its stricter forms. The default is the classic one.
///
/// ```
/// use tsadscore::{PointAdjusted, Protocol};
///
/// let over_half = PointAdjusted { k: 0.5, delay: None };
/// assert_eq!(over_half.score(&[1, 1, 1, 1], &[0, 1, 1, 0])?.recall, 0.5);
/// assert_eq!(over_half.score(&[1, 1, 1, 1], &[0, 1, 1, 1])?.recall, 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PointAdjusted {
    /// An event is filled when more than this share of it is flagged (PA%K, Kim et al. 2022).
    pub k: f64,
    /// An event whose first `delay + 1` samples hold no flag is missed, whatever follows
    /// (Ren et al. 2019).
    pub delay: Option<usize>,
}

/// Precision, recall and F1 after flagging the whole of each event that holds a flag.
///
/// ```
/// let report = tsadscore::point_adjusted(&[1, 1, 1, 0], &[0, 0, 1, 1])?;
/// assert_eq!((report.precision, report.recall), (0.75, 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn point_adjusted(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<PointReport> {
    PointAdjusted::default().score(y_true, y_pred)
}

impl PointAdjusted {
    /// The adjusted prediction itself.
    ///
    /// ```
    /// let adjusted = tsadscore::PointAdjusted::default().adjust(&[1, 1, 0], &[0, 1, 0])?;
    /// assert_eq!(adjusted.to_vec(), [true, true, false]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Invalid labels, unequal lengths, or `k` outside [0, 1].
    pub fn adjust(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<Labels> {
        with_pair(self, y_true, y_pred, Self::adjusted)
    }

    pub(super) fn adjusted(&self, truth: &Labels, flagged: &Labels) -> Labels {
        flagged.overwritten(truth.runs().iter().filter_map(|event| {
            let hits = self.hits(event, flagged, flagged.count_in(event.clone()));
            (hits == 0 || hits == event.len()).then(|| (event.clone(), hits > 0))
        }))
    }

    /// Any `weight` but the length needs a `k` of 0, with which events are found whole.
    pub(super) fn count(
        &self,
        truth: &Labels,
        flagged: &Labels,
        weight: EventWeight,
    ) -> PointReport {
        let (mut inside, mut hits, mut anomalous) = (0, 0, 0);
        for event in truth.runs() {
            let count = flagged.count_in(event.clone());
            inside += count;
            let worth = weight.of(event.len());
            hits += self.hits(event, flagged, count).min(worth);
            anomalous += worth;
        }
        let mut report = PointReport::from_counts(hits, flagged.count() - inside, anomalous - hits);
        if hits == 0 && inside > 0 {
            // There were predictions, even if all of them came too late to count.
            report.precision = 0.0;
        }
        report
    }

    /// The samples of `event` that count as found, when `count` of them are flagged.
    #[inline]
    fn hits(&self, event: &Range<usize>, flagged: &Labels, count: usize) -> usize {
        if self.delay.is_some() && flagged.first_in(self.head(event)).is_none() {
            0
        } else if self.fills(count, event.len()) {
            event.len()
        } else {
            count
        }
    }

    /// Compared as a quotient, because `k * len` rounds the wrong way: 0.58 * 50 is below 29.
    #[inline]
    pub(super) fn fills(&self, count: usize, len: usize) -> bool {
        count as f64 / len as f64 > self.k
    }

    /// The part of `event` in which a flag is in time.
    fn head(&self, event: &Range<usize>) -> Range<usize> {
        let last = self.delay.unwrap_or(usize::MAX).min(event.len() - 1);
        event.start..event.start + last + 1
    }

    /// The highest threshold at which each anomalous sample counts as found.
    pub(super) fn levels(&self, series: &Series, weight: EventWeight) -> Tally {
        let mut levels = with_room(series.truth.runs().len());
        let mut scored = Vec::new();
        for event in series.truth.runs() {
            progress(event.len());
            let in_time = series.scores.max_in(self.head(event));
            if in_time.is_nan() {
                continue;
            }
            if self.fills(1, event.len()) {
                levels.put((in_time, weight.of(event.len())));
                continue;
            }
            series.scores.scored_in(event.clone(), &mut scored);
            let estimate = (self.k * event.len() as f64) as usize;
            let mut alone = &scored[..];
            if let Some(needed) =
                (estimate..=scored.len()).find(|&count| self.fills(count, event.len()))
            {
                let (higher, &mut filling, _) =
                    scored.select_nth_unstable_by(needed - 1, |a, b| b.total_cmp(a));
                levels.put((filling.min(in_time), event.len() - higher.len()));
                alone = higher;
            }
            levels.put_all(alone.iter().map(|score| (score.min(in_time), 1)));
        }
        Tally::weighted(levels)
    }
}

impl Protocol for PointAdjusted {
    type Report = PointReport;
}

impl Rules<PointReport> for PointAdjusted {
    fn check(&self) -> Result<()> {
        check_range("k", self.k, 0.0..=1.0)
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> PointReport {
        self.count(truth, flagged, EventWeight::Length)
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        self.report(truth, flagged).into()
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        self.weighted(EventWeight::Length).sweep(series, thresholds, visit);
    }

    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        self.weighted(EventWeight::Length).candidates(series)
    }
}

impl From<PointAdjusted> for AnyProtocol {
    fn from(protocol: PointAdjusted) -> Self {
        protocol.weighted(EventWeight::Length).into()
    }
}
