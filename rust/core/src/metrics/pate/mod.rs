//! Proximity-aware evaluation (Ghorbani et al. 2024): early and late alarms earn fading credit.

mod ledger;

use crate::cancel::{Paced, progress};
use crate::data::labels::{AsLabels, Labels};
use crate::data::scores::Scores;
use crate::data::statistics::mean;
use crate::error::{Result, check_lengths, check_range, check_work};
use crate::kernels::grid::{MAX_THRESHOLDS, descending, linspace, quantile};
use crate::kernels::ranking::Tally;
use crate::kernels::series::Series;
use crate::kernels::sweep::Steps;
use crate::memory::{Gather, within_memory};
use crate::metrics::protocols::Totals;
use crate::metrics::search::TOLERANCE;
use crate::options::Fields;
use ledger::Ledger;

/// The most splits. Time grows with their square.
pub const MAX_SPLITS: usize = 100;
/// The pairs of buffers that any series may have, and else the most pairs times samples.
const MOST_WORK: (usize, usize) = (121, 100_000_000);

/// The buffers that [`pate`] and [`pate_f1`] average over. The default is 0 and 100 on each side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pate {
    /// The longest buffer before an event.
    pub early: usize,
    /// The longest buffer after it.
    pub late: usize,
    /// The even steps in which each buffer grows to that, from 1 to [`MAX_SPLITS`].
    pub splits: usize,
    /// Whether having no buffer is one of the sizes.
    pub include_zero: bool,
}

impl Default for Pate {
    fn default() -> Self {
        Self { early: 100, late: 100, splits: 1, include_zero: true }
    }
}

impl Pate {
    pub(crate) fn options(&mut self) -> Fields<'_> {
        let Self { early, late, splits, include_zero } = self;
        vec![("early", early), ("late", late), ("splits", splits), ("include_zero", include_zero)]
    }

    pub(crate) fn check(&self, n_thresholds: Option<usize>) -> Result<()> {
        check_range("splits", self.splits, 1..=MAX_SPLITS)?;
        check_range("n_thresholds", n_thresholds.unwrap_or(2), 2..=MAX_THRESHOLDS)
    }

    fn check_work(&self, samples: usize) -> Result<()> {
        let n_pairs = (self.splits + usize::from(self.include_zero)).pow(2);
        check_work("the number of pairs of buffers that splits makes", n_pairs, samples, MOST_WORK)
    }

    /// What a prediction earns with each pair of buffers.
    pub(crate) fn totals(&self, truth: &Labels, flagged: &Labels) -> Vec<Totals> {
        self.for_each_pair(|early, late| {
            progress(truth.len());
            let mut ledger = Ledger::new(truth, early, late);
            flagged.anomalous().paced().for_each(|sample| ledger.flag(sample));
            ledger.totals(flagged.count() as u32)
        })
    }

    /// `value` of every pair of an early and a late size.
    fn for_each_pair<T>(&self, value: impl Fn(usize, usize) -> T) -> Vec<T> {
        let sizes = |longest: usize| {
            (usize::from(!self.include_zero)..=self.splits)
                .map(move |i| (i as u128 * longest as u128 / self.splits as u128) as usize)
        };
        let pairs =
            sizes(self.early).flat_map(|early| sizes(self.late).map(move |late| (early, late)));
        pairs.map(|(early, late)| value(early, late)).gather()
    }
}

/// PATE's F1 from [`Pate::totals`].
pub(crate) fn mean_f1(totals: &[Totals]) -> f64 {
    mean(&totals.iter().map(|pair| pair.rates().f1).gather())
}

/// The area under PATE's weighted precision-recall curve. NaN without events.
///
/// It is exact over every distinct score. `n_thresholds` gives the grid of the authors' package,
/// whose default is 250.
///
/// ```
/// let area = tsadscore::pate(&[0, 1, 1, 0], &[0.1, 0.9, 0.8, 0.2], Default::default(), None)?;
/// assert_eq!(area, 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or an option out of range.
pub fn pate<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    buffers: Pate,
    n_thresholds: Option<usize>,
) -> Result<f64> {
    Series::new(y_true, scores)?.pate(buffers, n_thresholds)
}

/// The F1 of a prediction under PATE's weights. NaN without events.
///
/// ```
/// let late_alarm = tsadscore::pate_f1(&[0, 1, 0, 0, 0], &[0, 0, 1, 0, 0], Default::default())?;
/// assert!(late_alarm > 0.0 && late_alarm < 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or `splits` out of range.
pub fn pate_f1(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
    buffers: Pate,
) -> Result<f64> {
    let (truth, flagged) = (y_true.as_labels()?, y_pred.as_labels()?);
    check_lengths(truth.len(), flagged.len())?;
    buffers.check(None)?;
    buffers.check_work(flagged.count())?;
    within_memory(|| Ok(mean_f1(&buffers.totals(&truth, &flagged))))
}

impl Series<'_> {
    /// See [`pate`].
    ///
    /// # Errors
    /// An option out of range.
    pub fn pate(&self, buffers: Pate, n_thresholds: Option<usize>) -> Result<f64> {
        buffers.check(n_thresholds)?;
        within_memory(|| {
            let grid = n_thresholds.map(|size| self.pate_grid(size));
            let near = self.truth.overwritten(self.truth.widened_runs(buffers.early, buffers.late));
            buffers.check_work(near.count())?;
            let steps = Steps::new(self, &near, grid.as_deref());
            let areas = buffers
                .for_each_pair(|early, late| area(&steps, Ledger::new(&self.truth, early, late)));
            Ok(if self.truth.count() == 0 { f64::NAN } else { mean(&areas) })
        })
    }

    /// Percentiles of the extreme scores, the anomalous ones, and the one above each of those.
    fn pate_grid(&self, size: usize) -> Vec<f64> {
        let (distinct, mut anomalous) =
            (self.all().values(), self.anomalous().values().iter().peekable());
        let is_kept = |&(level, score): &(usize, &f64)| {
            let is_anomalous = anomalous.next_if_eq(&score).is_some();
            is_anomalous
                || level == 0
                || distinct.get(level + 1).is_none_or(|next| anomalous.peek() == Some(&next))
        };
        let kept = Tally::of(
            distinct.iter().enumerate().filter(is_kept).map(|(_, &score)| score).gather(),
        );
        let percents = linspace(100.0, 0.0, if distinct.is_empty() { 0 } else { size });
        descending(percents.map(|percent| quantile(&kept, percent / 100.0)))
    }
}

/// Trapezoids from (0, 1) on. Recall can fall as an event's first block changes: skip those points.
fn area(steps: &Steps, mut ledger: Ledger) -> f64 {
    let (mut area, mut last) = (0.0, (1.0, 0.0));
    let mut extend_to = |(precision, recall): (f64, f64)| {
        if recall >= last.1 - TOLERANCE {
            area += (recall - last.1) * (precision + last.0) / 2.0;
            last = (precision, recall);
        }
    };
    for (step, samples) in steps.iter() {
        if step.before > 0 {
            extend_to(ledger.rates(step.before));
        }
        progress(samples.len());
        samples.iter().paced().for_each(|&sample| ledger.flag(sample as usize));
        extend_to(ledger.rates(step.alarms));
    }
    area.clamp(0.0, 1.0)
}
