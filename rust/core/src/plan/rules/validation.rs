//! The best threshold on the first rows of a series.

use crate::data::scores::Scores;
use crate::error::{Error, Result};
use crate::kernels::finite::Extent;
use crate::kernels::series::Series;
use crate::memory::Gather;
use crate::metrics::protocols::{AnyProtocol, Dispatch, Pointwise};
use crate::metrics::search::Search;

/// The options of [`ThresholdRule::Validation`](crate::ThresholdRule::Validation).
///
/// The threshold never flags the whole part. If the part has no anomaly, or only one score, the
/// threshold lies above its highest score. The default is the best pointwise F1 on the first 30%.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Validation {
    /// The share of the rows to choose on, strictly between 0 and 1. Their number is rounded down.
    pub share: f64,
    /// Whose F-score to maximise.
    pub protocol: AnyProtocol,
    /// How to search.
    pub search: Search,
}

impl Default for Validation {
    fn default() -> Self {
        Self { share: 0.3, protocol: Pointwise.into(), search: Search::default() }
    }
}

impl Validation {
    pub(super) fn check(&self) -> Result<()> {
        if !(self.share > 0.0 && self.share < 1.0) {
            return Err(Error::out_of_range("share", "strictly between 0 and 1", self.share));
        }
        self.protocol.check_search(self.search)
    }

    pub(super) fn part_of(&self, len: usize) -> usize {
        // Compared as a quotient, because the product rounds the wrong way: 0.29 * 100 is below 29.
        let nearest = (self.share * len as f64).round();
        (nearest as usize).saturating_sub(usize::from(nearest / len as f64 > self.share))
    }

    pub(super) fn fit(&self, series: &Series) -> Result<f64> {
        let len = series.truth.len();
        let part = series.rows(0..self.part_of(len));
        if part.truth.is_empty() {
            let expected = format!("large enough to hold one of the {len} rows");
            return Err(Error::out_of_range("share", expected, self.share));
        }
        let Extent { lowest, highest, .. } = Extent::of(part.scores).ok_or(Error::NothingToFit)?;
        let mut best = self.best_among(&part, f64::is_finite)?;
        if best == lowest {
            // An alarm that is always on is no threshold, whatever its F-score.
            best = self.best_among(&part, |score| score.is_finite() && score > lowest)?;
        }
        Ok(if best.is_nan() { part.scores.round_up(highest.next_up()) } else { best })
    }

    /// The best threshold if only the scores that pass `counts` can be flagged, or NaN.
    fn best_among(&self, part: &Series, counts: impl Fn(f64) -> bool) -> Result<f64> {
        let all = (0..part.truth.len()).map(|row| part.scores.get(row));
        let kept: Vec<f64> = all.map(|score| if counts(score) { score } else { f64::NAN }).gather();
        let series = Series::new(&*part.truth, Scores::from(&kept))?;
        Ok(self.protocol.best_threshold(&series, self.search)?.threshold)
    }
}
