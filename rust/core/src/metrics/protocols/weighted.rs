//! Point adjustment in which a long event need not count for all of its samples.

use std::borrow::Cow;

use super::pointwise::count_points;
use super::{PointAdjusted, PointReport, Protocol, Rules, Totals};
use crate::data::labels::Labels;
use crate::error::{Error, Result};
use crate::kernels::series::Series;
use crate::memory::copied;
use crate::options::{Choice, Fields};

/// What an event of `n` samples counts for, as a hit or as a miss. A false alarm counts 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventWeight {
    /// `n`, as in classic point adjustment.
    #[default]
    Length,
    /// 1.
    Event,
    /// The square root of `n`, rounded down.
    Sqrt,
    /// The logarithm of `n + 3` to the base 3, rounded down.
    Log,
}

impl Choice for EventWeight {
    const WORDS: &[(&str, Self)] = &[
        ("length", Self::Length),
        ("event", Self::Event),
        ("sqrt", Self::Sqrt),
        ("log", Self::Log),
    ];
}

impl EventWeight {
    #[inline]
    pub(super) fn of(self, len: usize) -> usize {
        match self {
            Self::Length => len,
            Self::Event => 1,
            Self::Sqrt => len.isqrt(),
            Self::Log => (len + 3).ilog(3) as usize,
        }
    }
}

/// [`PointAdjusted`] with a weight for each event, as in EasyTSAD.
///
/// ```
/// use tsadscore::{EventWeight, PointAdjusted, Protocol};
///
/// let by_event = PointAdjusted::default().weighted(EventWeight::Event);
/// assert_eq!(by_event.score(&[1, 1, 1, 0, 1], &[0, 1, 0, 0, 0])?.recall, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WeightedPointAdjusted {
    /// Which events are detected. Its `k` must be 0 unless the weight is the length.
    pub adjustment: PointAdjusted,
    /// What each counts for.
    pub weight: EventWeight,
}

impl PointAdjusted {
    /// The same adjustment, with events that count for `weight`.
    pub fn weighted(self, weight: EventWeight) -> WeightedPointAdjusted {
        WeightedPointAdjusted { adjustment: self, weight }
    }
}

impl Protocol for WeightedPointAdjusted {
    type Report = PointReport;
}

impl Rules<PointReport> for WeightedPointAdjusted {
    fn options(&mut self) -> Fields<'_> {
        let PointAdjusted { k, delay } = &mut self.adjustment;
        vec![("k", k), ("delay", delay), ("weight", &mut self.weight)]
    }

    fn check(&self) -> Result<()> {
        self.adjustment.check()?;
        if self.adjustment.k > 0.0 && self.weight != EventWeight::Length {
            let expected = "0 unless weight is 'length': a weighted event is a hit or a miss whole";
            return Err(Error::out_of_range("k", expected, self.adjustment.k));
        }
        Ok(())
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> PointReport {
        self.adjustment.count(truth, flagged, self.weight)
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        self.report(truth, flagged).into()
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        let total = series.truth.runs().iter().map(|event| self.weight.of(event.len())).sum();
        count_points(
            series,
            thresholds,
            &self.adjustment.levels(series, self.weight),
            total,
            visit,
        );
    }

    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        copied(self.adjustment.levels(series, self.weight).values()).into()
    }
}
