//! What becomes of samples that a detector did not score.

use std::borrow::Cow;

use super::series::Series;
use crate::memory::Gather;
use crate::options::Choice;

/// How a metric of the ranking treats samples whose score is NaN.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Unscored {
    /// They are left out.
    #[default]
    Drop,
    /// They tie below all others, so a detector gains nothing by skipping hard samples.
    Last,
}

impl Choice for Unscored {
    const WORDS: &[(&str, Self)] = &[("drop", Self::Drop), ("last", Self::Last)];
}

impl Series<'_> {
    /// Computes `metric` with unscored samples treated as `unscored` says.
    ///
    /// ```
    /// use tsadscore::{Series, Unscored};
    ///
    /// let series = Series::new(&[1, 1, 0], &[0.9, f64::NAN, 0.1])?;
    /// assert_eq!(series.with_unscored(Unscored::Drop, |series| series.roc_auc()), 1.0);
    /// assert_eq!(series.with_unscored(Unscored::Last, |series| series.roc_auc()), 0.5);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn with_unscored<T>(&self, unscored: Unscored, metric: impl FnOnce(&Series) -> T) -> T {
        if unscored == Unscored::Drop || self.n_unscored() == 0 {
            return metric(self);
        }
        let lifted: Vec<f64> =
            (0..self.scores.len()).map(|row| lift(self.scores.get(row))).gather();
        metric(&Series::of_equal_lengths(Cow::Borrowed(&self.truth), (&lifted).into()))
    }
}

/// A score or a threshold, on a scale where NaN alone has the lowest value.
pub(crate) fn lift(score: f64) -> f64 {
    if score.is_nan() { f64::NEG_INFINITY } else { score.max(f64::MIN) }
}
