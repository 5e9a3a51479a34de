//! One result for many series, from totals that are added up before dividing.

use super::{Metric, Plan, Scorer, Settings};
use crate::error::{Error, Result};
use crate::kernels::series::Series;
use crate::memory::{Grow, copied, within_memory};
use crate::metrics::pate::mean_f1;
use crate::metrics::protocols::{Dispatch, Totals};

/// The running totals of metrics at a threshold, over any number of series.
///
/// Unlike a mean over series, it charges for false alarms on series without anomalies.
///
/// ```
/// use tsadscore::{Plan, Pool, Series, Settings};
///
/// let settings = Settings { threshold: Some(0.5), ..Settings::default() };
/// let mut pool = Pool::new(Plan::new(["pointwise_precision".parse()?], settings)?)?;
/// pool.add(&Series::new(&[0, 1], &[0.1, 0.9])?, settings.threshold)?;
/// pool.add(&Series::new(&[0, 0], &[0.1, 0.9])?, settings.threshold)?;
/// assert_eq!(pool.values(), [0.5]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Pool {
    plan: Plan,
    totals: Vec<Vec<Totals>>,
    n_unscored: usize,
}

impl Metric {
    /// Whether a [`Pool`] takes it. Areas and best F-scores have no totals to add.
    pub fn can_be_pooled(self) -> bool {
        self.needs_threshold() || self.is_count()
    }

    /// Its value from its [`Plan::totals`], or their sums. NaN unless it is at a threshold.
    pub fn of_totals(self, totals: &[Totals]) -> f64 {
        let only = totals.first().copied().unwrap_or_default();
        match self {
            Self::AtThreshold(_, rate) => rate.of(only.rates()),
            Self::PateF1(_) => mean_f1(totals),
            Self::FalseAlarmRate => only.penalty.ratio(),
            _ => f64::NAN,
        }
    }
}

impl Pool {
    /// An empty pool.
    ///
    /// # Errors
    /// A metric that cannot be pooled.
    pub fn new(plan: Plan) -> Result<Self> {
        if let Some(metric) = plan.metrics().iter().find(|metric| !metric.can_be_pooled()) {
            let expected = "one at a threshold, such as pointwise_f1, to be pooled";
            return Err(Error::out_of_range("each of metrics", expected, metric));
        }
        Ok(Self { totals: vec![Vec::new(); plan.metrics().len()], n_unscored: 0, plan })
    }

    /// Adds a series, flagged at `threshold`, which may be the plan's or its own.
    ///
    /// # Errors
    /// A NaN threshold, or none where a metric needs one.
    pub fn add(&mut self, series: &Series, threshold: Option<f64>) -> Result<()> {
        // All that can fail or be cancelled comes first, so the pool never holds part of a series.
        let own = self.plan.totals(series, threshold)?;
        let n_unscored = series.n_unscored();
        let sums = self.totals.iter().zip(own).map(|(sums, own)| added(sums, &own));
        self.totals = within_memory(|| Ok(sums.collect()))?;
        self.n_unscored += n_unscored;
        Ok(())
    }

    /// The value of each metric over the series so far.
    pub fn values(&self) -> Vec<f64> {
        let value = |(metric, sums): (&Metric, &Vec<Totals>)| {
            if metric.is_count() { self.n_unscored as f64 } else { metric.of_totals(sums) }
        };
        self.plan.metrics().iter().zip(&self.totals).map(value).collect()
    }
}

impl Plan {
    /// What each metric has earned on one series at `threshold`.
    ///
    /// A metric at a threshold has one entry, except that PATE has one for each pair of buffers.
    /// Any other metric has none.
    ///
    /// # Errors
    /// A NaN threshold, or none where a metric needs one.
    pub fn totals(&self, series: &Series, threshold: Option<f64>) -> Result<Vec<Vec<Totals>>> {
        self.check_threshold(threshold)?;
        let scorer = Scorer::new(series, Settings { threshold, ..self.settings });
        let mut previous = None;
        let totals = |metric: &Metric| {
            Ok(match *metric {
                // A protocol's three rates usually follow one another, and share its totals.
                Metric::AtThreshold(protocol, _) => {
                    let totals = match previous {
                        Some((known, totals)) if known == protocol => totals,
                        _ => protocol.totals_of(&series.truth, scorer.flagged())?,
                    };
                    previous = Some((protocol, totals));
                    vec![totals]
                }
                Metric::PateF1(buffers) => buffers.totals(&series.truth, scorer.flagged()),
                Metric::FalseAlarmRate => {
                    vec![Totals { penalty: scorer.false_alarms(), ..Totals::default() }]
                }
                _ => Vec::new(),
            })
        };
        within_memory(|| self.metrics.iter().map(totals).collect())
    }
}

/// One metric's totals on two sets of series. No totals stand for no series.
pub(crate) fn added(first: &[Totals], second: &[Totals]) -> Vec<Totals> {
    let mut sums = copied(first);
    sums.fill_to(first.len().max(second.len()), Totals::default());
    sums.iter_mut().zip(second).for_each(|(sum, &totals)| *sum += totals);
    sums
}
