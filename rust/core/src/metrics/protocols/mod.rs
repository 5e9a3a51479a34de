//! Protocols: the rules by which a prediction earns precision and recall.

mod affiliation;
mod any;
mod balanced;
mod composite;
mod etapr;
mod point_adjusted;
mod point_adjusted_area;
mod pointwise;
mod range_based;
mod report;
mod segment_wise;
mod totals;
mod weighted;

use std::borrow::Cow;

use crate::data::labels::{AsLabels, Labels};
use crate::error::{Result, check_lengths};
use crate::kernels::ranking::Tally;
use crate::kernels::series::{Needs, Series};
use crate::kernels::sweep::{Contest, OnGrid};
use crate::memory::within_memory;
use crate::options::Fields;
pub(crate) use affiliation::Zone;
pub use affiliation::{Affiliation, AffiliationReport, affiliation};
pub use any::AnyProtocol;
pub(crate) use any::Dispatch;
pub use balanced::{BalancedPointAdjusted, balanced_point_adjusted};
pub use composite::{Composite, CompositeReport, composite};
pub use etapr::{Etapr, etapr};
pub use point_adjusted::{PointAdjusted, point_adjusted};
pub use point_adjusted_area::point_adjusted_area;
pub use pointwise::{Pointwise, pointwise};
pub use range_based::{Bias, Cardinality, RangeBased, range_based};
pub use report::{AnyReport, Curve, PointReport, Rates, Report, f_beta};
pub(crate) use report::{check_beta, weighted_mean};
pub use segment_wise::{EventReport, EventWise, SegmentWise, event_wise, segment_wise};
pub use totals::{Share, Totals};
pub use weighted::{EventWeight, WeightedPointAdjusted};

/// A way to score a binary prediction, which [`best_threshold`](crate::best_threshold) and
/// [`curve`](crate::curve) can sweep, exactly unless it is [`Etapr`]. Only this crate implements it.
#[allow(private_bounds, reason = "the rules skip all checks, so only this crate may call them")]
pub trait Protocol: Rules<Self::Report> {
    /// Precision, recall and F1, with whatever the protocol counts.
    type Report: Report;

    /// Scores `y_pred` against `y_true`.
    ///
    /// # Errors
    /// Invalid labels, unequal lengths, or an option out of range.
    fn score(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<Self::Report> {
        with_pair(self, y_true, y_pred, Self::report)
    }

    /// The numerators and denominators of that score, which add up over series.
    ///
    /// # Errors
    /// As [`Self::score`].
    fn totals(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<Totals> {
        with_pair(self, y_true, y_pred, Self::add_up)
    }
}

/// Checks the options and both inputs of `protocol`, then calls `apply`.
fn with_pair<P: Protocol + ?Sized, T>(
    protocol: &P,
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
    apply: impl FnOnce(&P, &Labels, &Labels) -> T,
) -> Result<T> {
    protocol.check()?;
    let (truth, flagged) = (y_true.as_labels()?, y_pred.as_labels()?);
    check_lengths(truth.len(), flagged.len())?;
    within_memory(|| Ok(apply(protocol, &truth, &flagged)))
}

/// What a protocol has to define. Options and lengths are checked before any other call.
pub(crate) trait Rules<R> {
    /// Whether a sweep over every score takes less than quadratic time.
    const HAS_EXACT_SWEEP: bool = true;
    /// Whether its sweep flags the samples one by one, and so needs their order.
    const IS_INCREMENTAL: bool = false;

    /// Its options, by keyword.
    fn options(&mut self) -> Fields<'_> {
        Vec::new()
    }

    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> R;

    /// For [`Protocol::totals`]. Their rates are those of the report.
    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals;

    /// Visits precision and recall at each of `thresholds`, which descend strictly.
    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64));

    /// Offers the thresholds among which is the highest with the best F-score.
    fn contend(&self, series: &Series, contest: &mut impl Contest) {
        self.offer_each(series, &self.candidates(series), contest);
    }

    /// Offers those of `grid` that could win. They descend strictly, and each is one of the scores.
    fn contend_on(&self, series: &Series, grid: &[f64], contest: &mut impl Contest) {
        if Self::IS_INCREMENTAL {
            self.contend(series, &mut OnGrid { grid, contest });
        } else {
            self.offer_each(series, grid, contest);
        }
    }

    /// Offers each of `thresholds`, which descend strictly.
    fn offer_each(&self, series: &Series, thresholds: &[f64], contest: &mut impl Contest) {
        let mut level = 0;
        self.sweep(
            series,
            thresholds,
            #[inline(always)]
            |precision, recall| {
                contest.offer(thresholds[level], precision, recall);
                level += 1;
            },
        );
    }

    /// For [`Curve::false_alarm_rate`].
    fn false_alarm_rates(&self, _: &Series, _thresholds: &[f64]) -> Option<Vec<f64>> {
        None
    }

    /// The scores of all samples.
    fn scores<'s>(&self, series: &'s Series) -> &'s Tally {
        series.prepare(Needs { search: Self::IS_INCREMENTAL });
        series.all()
    }

    /// Descending scores among which is the highest threshold with the best F-score.
    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        self.scores(series).values().into()
    }
}
