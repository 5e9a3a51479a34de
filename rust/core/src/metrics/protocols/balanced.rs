//! Balanced point adjustment: false alarms are widened as hits are.

use std::borrow::Cow;

use super::{PointAdjusted, PointReport, Pointwise, Protocol, Rules, Totals};
use crate::data::labels::{AsLabels, Labels};
use crate::error::{Result, check_range};
use crate::kernels::series::Series;
use crate::kernels::sliding::trailing_max;
use crate::memory::{copied, filled};
use crate::options::Fields;

/// The protocol of [`balanced_point_adjusted`], with its option.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct BalancedPointAdjusted {
    /// A false alarm flags half of this on each side. The default is the mean length of an event.
    pub width: Option<usize>,
}

/// Point adjustment in which each false alarm also flags an island around itself (Bhattacharya
/// et al. 2024), so that random alarms no longer pay.
///
/// ```
/// let report = tsadscore::balanced_point_adjusted(&[1, 1, 0, 0, 0, 0], &[1, 0, 0, 0, 1, 0])?;
/// assert_eq!((report.true_positives, report.false_positives), (2, 3));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn balanced_point_adjusted(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<PointReport> {
    BalancedPointAdjusted::default().score(y_true, y_pred)
}

impl BalancedPointAdjusted {
    fn reach(&self, truth: &Labels) -> usize {
        (self.width.unwrap_or(truth.count() / truth.runs().len().max(1)) / 2).min(truth.len())
    }

    /// The highest threshold at which each sample ends up flagged, scored like any other series.
    fn with_levels<T>(&self, series: &Series, apply: impl FnOnce(&Series) -> T) -> T {
        let (truth, reach) = (&*series.truth, self.reach(&series.truth));
        let mut padded = filled(truth.len() + reach, f64::NAN);
        series.scores.read(0, &mut padded[..truth.len()]);
        truth.runs().iter().for_each(|event| padded[event.clone()].fill(f64::NAN));
        trailing_max(&mut padded, 2 * reach + 1);
        let levels = &mut padded[reach..];
        for event in truth.runs() {
            let peak = series.scores.max_in(event.clone());
            levels[event.clone()].iter_mut().for_each(|level| *level = level.max(peak));
        }
        apply(&Series::of_equal_lengths(Cow::Borrowed(truth), (&*levels).into()))
    }
}

impl Protocol for BalancedPointAdjusted {
    type Report = PointReport;
}

impl Rules<PointReport> for BalancedPointAdjusted {
    fn options(&mut self) -> Fields<'_> {
        vec![("width", &mut self.width)]
    }

    fn check(&self) -> Result<()> {
        check_range("width", self.width.unwrap_or(1), 1..=usize::MAX)
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> PointReport {
        let false_alarms =
            flagged.overwritten(truth.runs().iter().map(|event| (event.clone(), false)));
        let reach = self.reach(truth);
        let adjusted = PointAdjusted::default().adjusted(truth, flagged);
        Pointwise.report(truth, &adjusted.overwritten(false_alarms.widened_runs(reach, reach)))
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        self.report(truth, flagged).into()
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        self.with_levels(series, |levels| Pointwise.sweep(levels, thresholds, visit));
    }

    fn candidates<'s>(&self, series: &'s Series) -> Cow<'s, [f64]> {
        self.with_levels(series, |levels| copied(&Pointwise.candidates(levels))).into()
    }
}
