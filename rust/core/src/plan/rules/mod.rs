//! Thresholds that are chosen without the labels that they are then tested on.

mod pareto;
mod validation;

use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::error::{Error, Result, check_range};
use crate::kernels::finite::{finite_above, finite_quantile, mean_plus_deviations};
use crate::kernels::series::Series;
use crate::memory::within_memory;
use pareto::Pareto;
pub use validation::Validation;

/// The fewest scores that a tail is fitted to.
pub const MIN_EXCESSES: usize = 10;

/// A way to choose a threshold. NaN and infinite scores stay out of every fit.
///
/// ```
/// use tsadscore::ThresholdRule;
///
/// let scores = [0.0, 0.0, 0.0, 0.0, 7.0];
/// let threshold = ThresholdRule::Quantile { q: 0.5 }.fit(&scores, None)?;
/// assert_eq!(scores.map(|score| score >= threshold), [false, false, false, false, true]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum ThresholdRule {
    /// Flags the scores that are strictly above a quantile, interpolated as NumPy does.
    Quantile {
        /// From 0 to 1.
        q: f64,
    },
    /// Flags the scores that are strictly above the mean plus `k` standard deviations.
    Sigma {
        /// At least 0.
        k: f64,
    },
    /// Fits a generalised Pareto tail to the scores above a quantile, and flags the rare ones.
    PeaksOverThreshold {
        /// The probability that a score exceeds the threshold, by that tail.
        risk: f64,
        /// The quantile at which the tail begins. It must leave more than `risk` above it.
        level: f64,
    },
    /// The best threshold on the first rows, which are then not scored.
    Validation(Validation),
}

/// A rule's threshold for one series, and the rows on which it is fair to test it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fitted<'a> {
    /// For `score >= threshold`, at the width of the series' scores.
    pub threshold: f64,
    /// The whole series, or for [`Validation`] the rows after its part.
    pub test: Series<'a>,
}

impl ThresholdRule {
    /// Checks that its options are in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<()> {
        match *self {
            Self::Quantile { q } => check_range("q", q, 0.0..=1.0),
            Self::Sigma { k } if k.is_finite() && k >= 0.0 => Ok(()),
            Self::Sigma { k } => Err(Error::out_of_range("k", "finite and at least 0", k)),
            Self::PeaksOverThreshold { risk, level } => {
                check_range("level", level, 0.0..=1.0)?;
                if risk > 0.0 && risk + level < 1.0 {
                    Ok(())
                } else {
                    Err(Error::out_of_range("risk", "above 0 and below 1 - level", risk))
                }
            }
            Self::Validation(validation) => validation.check(),
        }
    }

    /// The threshold for `score >= threshold`, at the width of `scores`. It is never NaN.
    ///
    /// Only [`Validation`] reads `truth`.
    ///
    /// # Errors
    /// An option out of range, no finite score, too few scores in the tail, or for [`Validation`]
    /// no labels or too few rows.
    pub fn fit<'a>(&self, scores: impl Into<Scores<'a>>, truth: Option<&Labels>) -> Result<f64> {
        self.check()?;
        within_memory(|| self.threshold_of(scores.into(), truth))
    }

    fn threshold_of(&self, scores: Scores, truth: Option<&Labels>) -> Result<f64> {
        let bar = match *self {
            Self::Quantile { q } => finite_quantile(scores, q).ok_or(Error::NothingToFit)?.0,
            Self::Sigma { k } => mean_plus_deviations(scores, k).ok_or(Error::NothingToFit)?,
            Self::PeaksOverThreshold { risk, level } => tail_quantile(scores, risk, level)?,
            Self::Validation(validation) => {
                let truth = truth
                    .ok_or_else(|| Error::out_of_range("y_true", "given for Validation", "None"))?;
                return validation.fit(&Series::new(truth, scores)?);
            }
        };
        Ok(scores.round_up(bar.next_up()))
    }

    /// Fits it on `calibration`, the detector's scores on training data, or else on the series.
    ///
    /// ```
    /// use tsadscore::{Series, ThresholdRule};
    ///
    /// let series = Series::new(&[0, 1, 0], &[1.0, 9.0, 2.0])?;
    /// let fitted = ThresholdRule::Sigma { k: 3.0 }.apply(&series, Some((&[1.0, 3.0]).into()))?;
    /// assert_eq!(fitted.threshold, 5_f64.next_up());
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::fit`], or `calibration` for [`Validation`].
    pub fn apply<'a>(
        &self,
        series: &Series<'a>,
        calibration: Option<Scores>,
    ) -> Result<Fitted<'a>> {
        if matches!(self, Self::Validation(_)) && calibration.is_some() {
            let expected =
                "left out for Validation, which is fitted on the first rows of the series";
            return Err(Error::out_of_range("calibration", expected, "given"));
        }
        let threshold = self.fit(calibration.unwrap_or(series.scores), Some(&series.truth))?;
        let threshold = match (calibration, series.scores) {
            // A score that is the bar, rounded to its own width, is not above the bar.
            (Some(Scores::F64(_)), Scores::F32(_)) => {
                (threshold.next_down() as f32).next_up().into()
            }
            _ => threshold,
        };
        let len = series.truth.len();
        within_memory(|| {
            Ok(Fitted { threshold, test: series.rows(self.first_tested_row(len)..len) })
        })
    }

    /// The labels of [`Fitted::test`], which do not depend on any scores.
    pub fn tested_labels(&self, truth: &Labels) -> Labels {
        truth.slice(self.first_tested_row(truth.len())..truth.len())
    }

    fn first_tested_row(&self, len: usize) -> usize {
        match self {
            Self::Validation(validation) => validation.part_of(len).min(len),
            _ => 0,
        }
    }
}

/// The score that the fitted tail exceeds with probability `risk`.
fn tail_quantile(scores: Scores, risk: f64, level: f64) -> Result<f64> {
    let (start, count) = finite_quantile(scores, level).ok_or(Error::NothingToFit)?;
    let mut excesses = finite_above(scores, start);
    if excesses.len() < MIN_EXCESSES {
        return Err(Error::TooFewExcesses { found: excesses.len(), level });
    }
    // Halves keep the distance between the most extreme floats finite.
    let highest = excesses.iter().copied().fold(start, f64::max);
    let part = if (highest - start).is_finite() { 1.0 } else { 0.5 };
    let (floor, widest) = (start * part, highest * part - start * part);
    excesses.iter_mut().for_each(|score| *score = (*score * part - floor) / widest);
    // Ties at the start can leave a tail that is rarer than the risk. All of it is then flagged.
    let within_tail = (risk * count as f64 / excesses.len() as f64).min(1.0);
    Ok((floor + widest * Pareto::fit(&excesses).exceeded_with(within_tail)) / part)
}
