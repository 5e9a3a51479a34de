//! A detector's figure over a corpus, with an interval over its series.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::jackknife::standard_error;
use crate::data::statistics::mean;
use crate::memory::{Gather, Grow};
use crate::metrics::protocols::Totals;
use crate::plan::{Metric, added};

/// A figure over several series, and where it would lie on far more series of the same kind.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of the runs' figures.
    pub value: f64,
    /// The lower end of a 95% interval over series. NaN with fewer than two.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The sample standard deviation of the runs' figures. NaN with fewer than two.
    pub run_deviation: f64,
}

impl Estimate {
    /// Of the mean over series. `runs` has a value for each series, for each run of the detector.
    ///
    /// ```
    /// let estimate = tsadscore::Estimate::of_means(&[vec![0.2, 0.4], vec![0.4, 0.6]]);
    /// assert!((estimate.value - 0.4).abs() < 1e-12 && estimate.low < 0.0);
    /// ```
    pub fn of_means(runs: &[Vec<f64>]) -> Self {
        Self::of_runs(runs.iter().map(|values| {
            let (sum, others) = (values.iter().sum::<f64>(), values.len() as f64 - 1.0);
            (mean(values), values.iter().map(|value| (sum - value) / others).gather())
        }))
    }

    /// Of `metric`, pooled over series. `runs` has its [`Plan::totals`](crate::Plan::totals) for
    /// each series, for each run of the detector. A run without a value counts as a failure, as in
    /// [`Better::with_failures`](crate::Better::with_failures).
    pub fn of_totals(metric: Metric, runs: &[Vec<Vec<Totals>>]) -> Self {
        let value =
            |totals: &[Totals]| metric.better().with_failures(&[metric.of_totals(totals)])[0];
        Self::of_runs(runs.iter().map(|series| {
            let (before, after) = (running_sums(series.iter()), running_sums(series.iter().rev()));
            let without = |own: usize| value(&added(&before[own], &after[series.len() - 1 - own]));
            (value(&before[series.len()]), (0..series.len()).map(without).gather())
        }))
    }

    /// From each run's figure, and its figures without each series in turn: a jackknife, which
    /// for a mean gives Student's usual interval.
    fn of_runs(runs: impl Iterator<Item = (f64, Vec<f64>)>) -> Self {
        let (figures, without): (Vec<f64>, Vec<Vec<f64>>) = runs.gather_pairs();
        let n_series = without.iter().map(Vec::len).min().unwrap_or(0);
        let over_runs = |series: usize| mean(&without.iter().map(|run| run[series]).gather());
        let margin = StudentsT::new(0.0, 1.0, n_series as f64 - 1.0).map_or(f64::NAN, |student| {
            student.inverse_cdf(0.975) * standard_error(&(0..n_series).map(over_runs).gather())
        });
        let value = mean(&figures);
        let squares: f64 = figures.iter().map(|figure| (figure - value).powi(2)).sum();
        let run_deviation = (squares / figures.len().saturating_sub(1) as f64).sqrt();
        Self { value, low: value - margin, high: value + margin, run_deviation }
    }
}

/// The totals of no series, of the first, of the first two, and so on.
fn running_sums<'a>(series: impl Iterator<Item = &'a Vec<Totals>>) -> Vec<Vec<Totals>> {
    let mut sums = vec![Vec::new()];
    for totals in series {
        sums.put(added(&sums[sums.len() - 1], totals));
    }
    sums
}
