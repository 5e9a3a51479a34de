//! Means and mean ranks of detectors over the same series.

use crate::data::statistics::midranks;
use crate::error::{Result, check_lengths};
use crate::kernels::unscored::lift;
use crate::memory::{Gather, filled, within_memory};

/// One detector's results for one metric. Both are NaN without any series.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its mean value.
    pub mean: f64,
    /// Its mean rank: 1 is best, and tied detectors share their ranks.
    pub mean_rank: f64,
}

/// The standing of each of `n_detectors`, from a row of their values per series.
///
/// NaN is a detector's failure to give a value. It counts as 0 and ranks last, so that failing on
/// a hard series never helps.
///
/// ```
/// let standings = tsadscore::standings(2, &[[0.5, 0.9], [0.1, f64::NAN]])?;
/// assert_eq!((standings[1].mean, standings[1].mean_rank), (0.45, 1.5));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A row of another length.
pub fn standings(n_detectors: usize, series: &[impl AsRef<[f64]>]) -> Result<Vec<Standing>> {
    Better::Higher.standings(n_detectors, series)
}

/// Which way a metric points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Better {
    /// As for nearly all metrics.
    #[default]
    Higher,
    /// As for a false alarm rate.
    Lower,
}

impl Better {
    /// As [`standings`], for a metric that points this way.
    ///
    /// A failure counts as the worst end of [0, 1], or as the worst value on its series if that
    /// lies beyond.
    ///
    /// # Errors
    /// A row of another length.
    pub fn standings(
        self,
        n_detectors: usize,
        series: &[impl AsRef<[f64]>],
    ) -> Result<Vec<Standing>> {
        within_memory(|| {
            let mut sums = filled(n_detectors, Standing { mean: 0.0, mean_rank: 0.0 });
            for values in series.iter().map(AsRef::as_ref) {
                check_lengths(n_detectors, values.len())?;
                let ranks = self.ranks(values);
                for ((sum, value), rank) in
                    sums.iter_mut().zip(self.with_failures(values)).zip(ranks)
                {
                    sum.mean += value;
                    sum.mean_rank += rank;
                }
            }
            let count = series.len() as f64;
            let mean = |sum: Standing| Standing {
                mean: sum.mean / count,
                mean_rank: sum.mean_rank / count,
            };
            Ok(sums.into_iter().map(mean).gather())
        })
    }

    /// The values of one series, with what a failure counts as in place of NaN.
    pub fn with_failures(self, values: &[f64]) -> Vec<f64> {
        let worst = match self {
            Self::Higher => values.iter().copied().fold(0.0, f64::min),
            Self::Lower => values.iter().copied().fold(1.0, f64::max),
        };
        values.iter().map(|&value| if value.is_nan() { worst } else { value }).gather()
    }

    /// A value on a scale where higher is better.
    pub(crate) fn merit(self, value: f64) -> f64 {
        if self == Self::Higher { value } else { -value }
    }

    /// From 1 for the best. Ties share the mean of their ranks, and failures come last.
    pub fn ranks(self, values: &[f64]) -> Vec<f64> {
        midranks(&values.iter().map(|&value| -lift(self.merit(value))).gather())
    }
}
