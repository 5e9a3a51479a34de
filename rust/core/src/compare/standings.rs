//! Means and mean ranks of detectors over the same series.

use crate::error::{Result, check_lengths};
use crate::metrics::ensemble::Normalize;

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
    let mut sums = crate::error::filled(n_detectors, (0.0, 0.0))?;
    for values in series.iter().map(AsRef::as_ref) {
        check_lengths(n_detectors, values.len())?;
        let ordered: Vec<f64> = values.iter().map(|value| value.max(f64::NEG_INFINITY)).collect();
        for ((sum, value), share) in
            sums.iter_mut().zip(values).zip(Normalize::Rank.apply(&ordered)?)
        {
            sum.0 += value.max(0.0);
            // Midranks are multiples of a half, which rounding restores exactly.
            sum.1 += 1.0 + (2.0 * (1.0 - share) * (n_detectors - 1) as f64).round() / 2.0;
        }
    }
    let count = series.len() as f64;
    Ok(sums
        .into_iter()
        .map(|(values, ranks)| Standing { mean: values / count, mean_rank: ranks / count })
        .collect())
}
