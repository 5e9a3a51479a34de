//! Error bars for one detector, and for the difference between two.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Better;
use super::jackknife::{Spread, blocks, leave_each_out, with_longest_scored};
use crate::compat::tsb_ad::Figure;
use crate::error::{Error, Result};
use crate::kernels::series::Series;
use crate::memory::{Gather, within_memory};
use crate::metrics::protocols::AnyProtocol;
use crate::plan::{Metric, Plan, Rate, Settings};

/// A metric's value, and where it would lie on far more data of the same kind.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The value on this series.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The true events, which are the evidence. With fewer than two the interval is [0, 1].
    pub n_events: usize,
}

/// How much one detector's value exceeds another's on the same series.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The first detector's value minus the second's.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// How often equally good detectors would differ by as much, either way.
    pub p_value: f64,
}

/// A metric's values on a series, and on that series without each of its blocks.
#[derive(Debug, Clone, PartialEq)]
pub struct Jackknife {
    value: f64,
    without_blocks: Vec<f64>,
    /// The value if the longest event had been missed, as the next such event may be.
    longest_missed: f64,
    /// If the value is 0, which leaves no spread to see, what a few catches would make of it.
    with_luck: Option<f64>,
    n_events: usize,
    /// Tells whether another result is on the same labels, and so has the same blocks.
    labels_hash: u64,
}

impl Series<'_> {
    /// The evidence for an [`Interval`] or a [`Difference`]. Unscored samples rank last.
    ///
    /// ```
    /// let truth: Vec<bool> = (0..3000).map(|t| t % 100 < 10).collect();
    /// let scores: Vec<f64> = (0..3000).map(|t| f64::from(t % 100 < 5 || t % 77 == 0)).collect();
    /// let series = tsadscore::Series::new(&truth, &scores)?;
    /// let auc = series.jackknife("roc_auc".parse()?, Default::default())?.interval(0.95)?;
    /// assert!(0.5 < auc.low && auc.low < auc.value && auc.value < auc.high);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A count, a best range-based F-score, or as [`Settings::check`].
    pub fn jackknife(&self, metric: Metric, settings: Settings) -> Result<Jackknife> {
        if metric.is_count() {
            return Err(Error::out_of_range("metric", "a score", metric));
        }
        if let Metric::Best(AnyProtocol::RangeBased(_), _)
        | Metric::TsbAd { figure: Figure::RBasedF1, .. } = metric
        {
            return Err(Error::DoesNotSettle(metric.name()));
        }
        let plan = Plan::new([metric], settings)?;
        let mut jackknife = self.jackknife_of(metric.better(), |series| {
            Ok(plan.compare(series, settings.threshold)?[0])
        })?;
        if let Metric::AtThreshold(AnyProtocol::PointAdjusted(_), Rate::Precision) = metric {
            // One catch of an event longer than any here could outweigh all false alarms.
            jackknife.with_luck = jackknife.with_luck.and(Some(1.0));
        }
        Ok(jackknife)
    }

    /// As [`Self::jackknife`], for any `measure` that lies in [0, 1] or is NaN.
    ///
    /// # Errors
    /// A value outside [0, 1], or the first error of `measure`.
    pub fn jackknife_of(
        &self,
        better: Better,
        mut measure: impl FnMut(&Series) -> Result<f64>,
    ) -> Result<Jackknife> {
        let mut share = |series: &Series| match measure(series)? {
            value if !value.is_nan() && !(-ROUNDING..=1.0 + ROUNDING).contains(&value) => {
                Err(Error::out_of_range("a metric with error bars", "between 0 and 1", value))
            }
            value => Ok(value.clamp(0.0, 1.0)),
        };
        within_memory(|| {
            let (value, n_events) = (share(self)?, self.truth.runs().len());
            let blocks =
                if n_events < 2 || value.is_nan() { Vec::new() } else { blocks(&self.truth) };
            // If all alarms lie in one block, the rest have no precision, and have earned none.
            let without_blocks = better.with_failures(&leave_each_out(self, &blocks, &mut share)?);
            let longest_missed = with_longest_scored(self, 1, f64::MIN, &mut share)?;
            let with_luck = (value == 0.0)
                .then(|| with_longest_scored(self, LUCKY_CATCHES, f64::MAX, share))
                .transpose()?;
            let labels_hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&*self.truth);
            Ok(Jackknife {
                value,
                without_blocks,
                longest_missed,
                with_luck,
                n_events,
                labels_hash,
            })
        })
    }
}

/// Something that was never seen may, by the rule of three, be expected about three times.
const LUCKY_CATCHES: usize = 3;
/// How far rounding may carry a share past its ends.
const ROUNDING: f64 = 1e-9;

impl Jackknife {
    /// The interval that holds the true value in the share `level` of such series, or more.
    ///
    /// # Errors
    /// A level that is not strictly between 0 and 1.
    pub fn interval(&self, level: f64) -> Result<Interval> {
        check_level(level)?;
        let (value, n_events) = (self.value, self.n_events);
        // On the logit scale errors are nearly symmetric. Half an event on each side keeps it finite.
        let pad = 0.5 / n_events as f64;
        let logit = |share: f64| ((share + pad) / (1.0 - share + pad)).ln();
        let share = |logit: f64| (1.0 + 2.0 * pad) / (1.0 + (-logit).exp()) - pad;
        let logits: Vec<f64> = self.without_blocks.iter().copied().map(logit).gather();
        let Some(spread) = Spread::of(&logits) else {
            return Ok(Interval { value, low: 0.0, high: 1.0, n_events });
        };
        let (centre, margin, unseen) =
            (logit(value), spread.margin(level), self.unseen_share(level));
        let low = share(centre - margin).min(value * (1.0 - unseen)).min(self.longest_missed);
        let reached = self.with_luck.unwrap_or(value).max(value);
        let high = share(centre + margin).max(reached + (1.0 - reached) * unseen);
        Ok(Interval { value, low: low.max(0.0), high: high.min(1.0), n_events })
    }

    /// This detector against `other`, which must have been scored on the same labels.
    ///
    /// Both lose the same block at a time, so that the difficulty of its events cancels out.
    ///
    /// # Errors
    /// A level that is not strictly between 0 and 1, or results on different labels.
    pub fn minus(&self, other: &Self, level: f64) -> Result<Difference> {
        check_level(level)?;
        if self.labels_hash != other.labels_hash {
            return Err(Error::out_of_range(
                "other",
                "a result on the same labels",
                "one on others",
            ));
        }
        let value = self.value - other.value;
        let pairs = self.without_blocks.iter().zip(&other.without_blocks);
        let differences: Vec<f64> = pairs.map(|(own, other)| own - other).gather();
        let Some(mut spread) = Spread::of(&differences) else {
            let p_value = if value.is_nan() { value } else { 1.0 };
            return Ok(Difference { value, low: -1.0, high: 1.0, p_value });
        };
        let do_blocks_agree = spread.standard_error < ROUNDING;
        // For a detector that caught nothing, a standard error is about what one catch is worth.
        let with_luck = self.with_luck.unwrap_or(0.0).max(other.with_luck.unwrap_or(0.0)).max(0.0);
        spread.standard_error = spread.standard_error.hypot(with_luck / LUCKY_CATCHES as f64);
        let margin = spread.margin(level);
        let (mut low, mut high, mut p_value) =
            (value - margin, value + margin, spread.p_value(value));
        if do_blocks_agree {
            // Blocks that all agree show no spread, yet the next event may differ.
            let unseen = self.unseen_share(level);
            low = low.min(value - (value + 1.0) * unseen);
            high = high.max(value + (1.0 - value) * unseen);
            p_value = p_value.max((1.0 + value.abs()).powf(-(self.n_events as f64)));
        }
        // Equal detectors see all blocks favour the same one of them this often.
        p_value = p_value.max(0.5_f64.powi(differences.len() as i32 - 1));
        if p_value >= 1.0 - level {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        Ok(Difference { value, low: low.max(-1.0), high: high.min(1.0), p_value })
    }

    /// The largest share of all events that could be of a kind that this series happens to lack.
    fn unseen_share(&self, level: f64) -> f64 {
        1.0 - (1.0 - level).powf(1.0 / self.n_events as f64)
    }
}

fn check_level(level: f64) -> Result<()> {
    if level > 0.0 && level < 1.0 {
        Ok(())
    } else {
        Err(Error::out_of_range("level", "strictly between 0 and 1, such as 0.95", level))
    }
}
