//! Searching over thresholds, for any protocol.

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::error::{Error, Result, check_range, check_work};
use crate::kernels::grid::{MAX_THRESHOLDS, observed, quantile_grid};
use crate::kernels::series::Series;
use crate::kernels::sweep::Contest;
use crate::memory::{Grow, copied, with_room, within_memory};
use crate::metrics::protocols::{Curve, Protocol, Report, check_beta, weighted_mean};

/// F-scores this close are equally good: they differ by rounding alone.
pub(crate) const TOLERANCE: f64 = 1e-12;
/// Ceilings are rounded too, so thresholds are skipped only if theirs falls short by this much.
pub(crate) const MARGIN: f64 = 1000.0 * TOLERANCE;

/// Without an exact sweep: the thresholds that any series may have, and else the most thresholds
/// times samples.
const MOST_WORK: (usize, usize) = (1_000, 1_000_000_000);

/// What [`best_threshold`] maximises, and where it looks. The default is F1 at every score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Search {
    /// How many times as much recall counts as precision.
    pub beta: f64,
    /// Try only this many evenly spaced quantiles of the scores, as sampling scorers do.
    pub n_thresholds: Option<usize>,
}

impl Default for Search {
    fn default() -> Self {
        Self { beta: 1.0, n_thresholds: None }
    }
}

impl Search {
    pub(crate) fn check<P: Protocol>(self, protocol: &P) -> Result<()> {
        protocol.check()?;
        check_beta(self.beta)?;
        match self.n_thresholds {
            None => check_exact::<P>(),
            Some(size) => check_range("n_thresholds", size, 1..=MAX_THRESHOLDS),
        }
    }
}

/// The winner of a search over thresholds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Best<R> {
    /// One of the scores. NaN, which flags nothing, without true anomalies or scored samples.
    pub threshold: f64,
    /// The F-score that was maximised.
    pub f_beta: f64,
    /// The protocol's result for `score >= threshold`.
    pub report: R,
}

/// The threshold with the best F-score, and the highest of several equally good ones.
///
/// It is chosen with the labels in hand, so the result is an upper bound, not a figure that a
/// deployed detector would reach.
///
/// ```
/// use tsadscore::{Pointwise, Search};
///
/// let best = tsadscore::best_threshold(&[0, 1, 1, 0], &[0.1, 0.9, 0.5, 0.2], &Pointwise, Search::default())?;
/// assert_eq!((best.threshold, best.f_beta), (0.5, 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, an option out of range, or no grid for a protocol that
/// needs one.
pub fn best_threshold<'a, P: Protocol>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    protocol: &P,
    search: Search,
) -> Result<Best<P::Report>> {
    Series::new(y_true, scores)?.best_threshold(protocol, search)
}

/// Precision and recall at every distinct score.
///
/// ```
/// let curve = tsadscore::curve(&[0, 1, 1], &[0.5, 0.5, 0.9], &tsadscore::Pointwise)?;
/// assert_eq!((curve.threshold, curve.recall), (vec![0.9, 0.5], vec![0.5, 1.0]));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, an option out of range, or a protocol without an exact
/// sweep.
pub fn curve<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    protocol: &impl Protocol,
) -> Result<Curve> {
    Series::new(y_true, scores)?.curve(protocol)
}

impl Series<'_> {
    /// See [`best_threshold`].
    ///
    /// # Errors
    /// An option out of range, or no grid for a protocol that needs one.
    pub fn best_threshold<P: Protocol>(
        &self,
        protocol: &P,
        search: Search,
    ) -> Result<Best<P::Report>> {
        search.check(protocol)?;
        within_memory(|| self.search(protocol, search))
    }

    fn search<P: Protocol>(&self, protocol: &P, search: Search) -> Result<Best<P::Report>> {
        let grid = search.n_thresholds.map(|size| {
            let scores = protocol.scores(self);
            quantile_grid(scores, size).map(|grid| observed(scores, grid))
        });
        let grid = grid.transpose()?;
        if let (Some(grid), false) = (&grid, P::HAS_EXACT_SWEEP) {
            check_work("the number of thresholds", grid.len(), self.truth.len(), MOST_WORK)?;
        }
        let threshold = if self.truth.count() == 0 {
            f64::NAN
        } else {
            let mut leaders = Leaders::new(search.beta);
            match &grid {
                Some(grid) => protocol.contend_on(self, grid, &mut leaders),
                None => protocol.contend(self, &mut leaders),
            }
            // If no threshold earns credit, all are equally good.
            let best = leaders.winners().next().or_else(|| grid?.first().copied());
            best.unwrap_or_else(|| self.scores.max_in(0..self.scores.len()))
        };
        let report = protocol.report(&self.truth, &self.peaks().flagged(threshold));
        let f_beta = if search.beta == 1.0 {
            report.f1()
        } else {
            weighted_mean(report.precision(), report.recall(), search.beta)
        };
        Ok(Best { threshold, f_beta, report })
    }

    /// See [`curve`].
    ///
    /// # Errors
    /// An option out of range, or a protocol without an exact sweep.
    pub fn curve<P: Protocol>(&self, protocol: &P) -> Result<Curve> {
        protocol.check().and(check_exact::<P>())?;
        within_memory(|| {
            let threshold = copied(protocol.scores(self).values());
            let [mut precision, mut recall] = [(); 2].map(|()| with_room(threshold.len()));
            protocol.sweep(self, &threshold, |p, r| {
                precision.push(p);
                recall.push(r);
            });
            let false_alarm_rate = protocol.false_alarm_rates(self, &threshold);
            Ok(Curve { threshold, precision, recall, false_alarm_rate })
        })
    }
}

fn check_exact<P: Protocol>() -> Result<()> {
    if P::HAS_EXACT_SWEEP { Ok(()) } else { Err(Error::NoExactSweep) }
}

/// Those of `thresholds` with the best F-score, from the highest down, unless that is 0.
pub(crate) fn winners(
    protocol: &impl Protocol,
    series: &Series,
    thresholds: &[f64],
    beta: f64,
) -> impl DoubleEndedIterator<Item = f64> {
    let mut leaders = Leaders::new(beta);
    protocol.offer_each(series, thresholds, &mut leaders);
    leaders.winners()
}

/// The best F-score so far, and the thresholds that come within rounding of it.
struct Leaders {
    beta: f64,
    best: f64,
    /// An F-score that a lower threshold is known to reach.
    foreseen: f64,
    near_best: Vec<(f64, f64)>,
}

impl Leaders {
    fn new(beta: f64) -> Self {
        Self { beta, best: 0.0, foreseen: 0.0, near_best: Vec::new() }
    }

    fn winners(self) -> impl DoubleEndedIterator<Item = f64> {
        let least = self.best - TOLERANCE;
        self.near_best.into_iter().filter(move |&(value, _)| value >= least).map(|(_, at)| at)
    }
}

impl Contest for Leaders {
    #[inline(always)]
    fn offer(&mut self, threshold: f64, precision: f64, recall: f64) {
        let value = weighted_mean(precision, recall, self.beta);
        if value >= self.best - TOLERANCE && value > 0.0 {
            if value > self.best + TOLERANCE {
                self.near_best.clear();
            }
            self.near_best.put((value, threshold));
            self.best = value.max(self.best);
        }
    }

    fn foresee(&mut self, precision: f64, recall: f64) {
        self.foreseen = self.foreseen.max(weighted_mean(precision, recall, self.beta));
    }

    fn is_open_to(&self, precision: f64, recall: f64) -> bool {
        let ceiling = weighted_mean(precision, recall, self.beta);
        ceiling.is_nan() || ceiling >= self.best.max(self.foreseen) - MARGIN
    }
}
