//! Which differences between detectors are more than noise. Each series is one observation.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::Better;
use crate::cancel::progress;
use crate::data::sorting::{sort_by, sort_by_key};
use crate::data::statistics::midranks;
use crate::error::{Result, check_lengths};
use crate::memory::{Gather, Grow, copied, filled, within_memory, zeros};
use crate::metrics::search::TOLERANCE;

/// Up to this many differences, [`wilcoxon`] is exact. Its time grows with their cube.
pub const MAX_EXACT_PAIRS: usize = 500;

/// The p-values of Wilcoxon's signed-rank test.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SignedRanks {
    /// For the claim that the differences tend to be positive.
    pub greater: f64,
    /// For the claim that they tend to one side.
    pub two_sided: f64,
}

/// Wilcoxon's test of paired differences. Those that are NaN, or 0 but for rounding, are left out.
///
/// It is exact, ties included, up to [`MAX_EXACT_PAIRS`], and normal with a tie correction beyond.
///
/// ```
/// let test = tsadscore::wilcoxon(&[0.0, 0.1, 0.2, 0.2, 0.3, 0.5]);
/// assert_eq!((test.greater, test.two_sided), (1.0 / 32.0, 1.0 / 16.0));
/// ```
pub fn wilcoxon(differences: &[f64]) -> SignedRanks {
    let signed: Vec<f64> = differences.iter().copied().filter(|x| x.abs() > TOLERANCE).gather();
    let ranks = midranks(&signed.iter().map(|x| x.abs()).gather());
    let total: f64 = ranks.iter().sum();
    let losses: f64 =
        ranks.iter().zip(&signed).filter(|&(_, &x)| x < 0.0).map(|(rank, _)| rank).sum();
    let lesser = losses.min(total - losses);
    // The chances that the ranks of a fair coin's losses sum to less than `lesser`, and to no more.
    let (below, at_most) = if ranks.len() <= MAX_EXACT_PAIRS {
        exact_tail(&ranks, lesser)
    } else {
        let deviation = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0;
        let tail = Normal::standard().cdf((lesser - total / 2.0) / deviation);
        (tail, tail)
    };
    let greater = if losses == lesser { at_most } else { 1.0 - below };
    SignedRanks { greater: greater.min(1.0), two_sided: (2.0 * at_most).min(1.0) }
}

/// Counts the subsets of `ranks` by their sum, taking in one rank at a time.
fn exact_tail(ranks: &[f64], limit: f64) -> (f64, f64) {
    // Midranks are multiples of a half, and without ties whole numbers, which halves the work.
    let per_rank = if ranks.iter().all(|rank| rank.fract() == 0.0) { 1.0 } else { 2.0 };
    let mut steps: Vec<usize> = ranks.iter().map(|rank| (rank * per_rank) as usize).gather();
    sort_by_key(&mut steps, |&x| x);
    let limit = (limit * per_rank) as usize;
    let (mut subsets, mut next, mut reach) = (zeros(limit + 1), zeros(limit + 1), 0);
    subsets[0] = 1.0;
    for step in steps.into_iter().take_while(|&step| step <= limit) {
        reach = limit.min(reach + step);
        progress(reach);
        next[..step].copy_from_slice(&subsets[..step]);
        for (sum, (without, with)) in
            next[step..=reach].iter_mut().zip(subsets[step..].iter().zip(&subsets))
        {
            *sum = without + with;
        }
        std::mem::swap(&mut subsets, &mut next);
    }
    let (below, each) = (subsets[..limit].iter().sum::<f64>(), 0.5_f64.powi(ranks.len() as i32));
    (below * each, (below + subsets[limit]) * each)
}

/// Holm's correction: p-values that hold for all of these tests together.
///
/// ```
/// assert_eq!(tsadscore::holm(&[0.04, 0.01, 0.03]), [0.06, 0.03, 0.06]);
/// ```
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).gather();
    sort_by(&mut order, |&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (copied(p_values), 0.0_f64);
    for (smaller, test) in order.into_iter().enumerate() {
        highest = highest.max(p_values[test] * (p_values.len() - smaller) as f64).min(1.0);
        corrected[test] = highest;
    }
    corrected
}

/// Friedman's test of whether any detectors differ. Both are NaN if it does not apply.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Friedman {
    /// Corrected for ties.
    pub statistic: f64,
    /// From the chi-squared distribution.
    pub p_value: f64,
}

/// In each of these, `series` has a row of all detectors' values per series, with NaN for a failure.
impl Better {
    /// Friedman's test, which needs three detectors that do not all tie everywhere.
    ///
    /// ```
    /// let test = tsadscore::Better::Higher.friedman(3, &[[0.9, 0.5, 0.1]; 4])?;
    /// assert_eq!(test.statistic, 8.0);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A row of another length.
    pub fn friedman(self, n_detectors: usize, series: &[impl AsRef<[f64]>]) -> Result<Friedman> {
        within_memory(|| {
            let middle = (n_detectors as f64 + 1.0) / 2.0;
            let (mut sums, mut squares) = (zeros::<f64>(n_detectors), 0.0);
            for values in series.iter().map(AsRef::as_ref) {
                check_lengths(n_detectors, values.len())?;
                for (sum, rank) in sums.iter_mut().zip(self.ranks(values)) {
                    *sum += rank - middle;
                    squares += (rank - middle).powi(2);
                }
            }
            let freedom = n_detectors as f64 - 1.0;
            Ok(match ChiSquared::new(freedom) {
                Ok(chi_squared) if n_detectors > 2 && squares > 0.0 => {
                    let statistic =
                        freedom * sums.iter().map(|sum| sum * sum).sum::<f64>() / squares;
                    Friedman { statistic, p_value: chi_squared.sf(statistic) }
                }
                _ => Friedman { statistic: f64::NAN, p_value: f64::NAN },
            })
        })
    }

    /// For each two detectors, the two-sided [`wilcoxon`] p-value, after [`holm`] over all pairs.
    ///
    /// # Errors
    /// A row of another length.
    pub fn pairwise(
        self,
        n_detectors: usize,
        series: &[impl AsRef<[f64]>],
    ) -> Result<Vec<Vec<f64>>> {
        series.iter().try_for_each(|values| check_lengths(n_detectors, values.as_ref().len()))?;
        within_memory(|| {
            let rows: Vec<Vec<f64>> =
                series.iter().map(|row| self.with_failures(row.as_ref())).gather();
            let pairs =
                || (0..n_detectors).flat_map(|first| (0..first).map(move |second| (first, second)));
            let mut raw = Vec::new();
            for (first, second) in pairs() {
                progress(1 + rows.len());
                let differences: Vec<f64> =
                    rows.iter().map(|row| row[first] - row[second]).gather();
                raw.put(wilcoxon(&differences).two_sided);
            }
            let mut table = (0..n_detectors).map(|_| filled(n_detectors, 1.0)).gather();
            for ((first, second), p_value) in pairs().zip(holm(&raw)) {
                (table[first][second], table[second][first]) = (p_value, p_value);
            }
            Ok(table)
        })
    }

    /// The one-sided [`wilcoxon`] p-value for the claim that the first of two detectors is better.
    ///
    /// ```
    /// assert_eq!(tsadscore::Better::Higher.p_of_first(&[[0.9, 0.5]; 3]), 0.125);
    /// ```
    pub fn p_of_first(self, series: &[[f64; 2]]) -> f64 {
        let lead = |pair: &[f64; 2]| {
            let known = self.with_failures(pair);
            self.merit(known[0] - known[1])
        };
        wilcoxon(&series.iter().map(lead).gather()).greater
    }
}
