//! Range-AUC and the volume under its surface (Paparrizos et al. 2022).
//!
//! Only samples near an event change anything but the number of alarms. So the series is ranked
//! once, and the curves of all widths are drawn from the near samples alone.

mod areas;
mod near;
mod zones;

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::error::{Result, check_range};
use crate::kernels::grid::MAX_THRESHOLDS;
use crate::kernels::series::Series;
use crate::memory::within_memory;
use crate::options::Choice;

/// The widest buffer. Time grows with its product with the number of samples near events.
pub const MAX_WINDOW: usize = 10_000;

/// Options of [`vus`] and [`range_auc`]. The default is TSB-AD's definition with a window of 100,
/// at every distinct score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Buffer {
    /// The buffer's width, half of it on each side of an event. At most [`MAX_WINDOW`].
    pub window: usize,
    /// Use only the scores at this many evenly spaced ranks (the benchmarks use 250).
    pub n_thresholds: Option<usize>,
    /// Whose definition to follow.
    pub variant: Variant,
}

impl Default for Buffer {
    fn default() -> Self {
        Self { window: 100, n_thresholds: None, variant: Variant::default() }
    }
}

impl Buffer {
    pub(crate) fn check(self) -> Result<()> {
        check_range("window", self.window, 0..=MAX_WINDOW)?;
        check_range("n_thresholds", self.n_thresholds.unwrap_or(2), 2..=MAX_THRESHOLDS)
    }
}

/// The published implementations differ in soft labels, zones and the rule for areas.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// TSB-AD 1.5.
    #[default]
    TsbAd,
    /// The `vus` package 0.0.4, and aeon.
    Original,
    /// The default of TimeEval and dtaianomaly.
    TimeEval,
}

impl Choice for Variant {
    const WORDS: &[(&str, Self)] =
        &[("tsb_ad", Self::TsbAd), ("original", Self::Original), ("timeeval", Self::TimeEval)];
}

/// Areas under the ROC curve and the precision-recall curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Areas {
    /// Under the ROC curve.
    pub roc: f64,
    /// Under the precision-recall curve.
    pub pr: f64,
}

/// The mean of [`range_auc`] over the widths from 0 to `buffer.window`.
///
/// NaN unless both classes occur and something is scored. An unscored sample is never flagged.
///
/// ```
/// let buffer = tsadscore::Buffer { window: 2, ..Default::default() };
/// let areas = tsadscore::vus(&[0, 0, 1, 0, 0], &[0.1, 0.2, 0.9, 0.3, 0.1], buffer)?;
/// assert_eq!((areas.roc, areas.pr), (1.0, 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or an option out of range.
pub fn vus<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    buffer: Buffer,
) -> Result<Areas> {
    Series::new(y_true, scores)?.vus(buffer)
}

/// ROC and precision-recall areas in which alarms in a buffer around an event earn partial credit.
///
/// ```
/// let buffer = tsadscore::Buffer { window: 4, ..Default::default() };
/// let near_miss = tsadscore::range_auc(&[0, 0, 1, 0, 0, 0], &[0., 1., 0., 0., 0., 0.], buffer)?;
/// assert!(near_miss.roc > 0.75);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or an option out of range.
pub fn range_auc<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    buffer: Buffer,
) -> Result<Areas> {
    Series::new(y_true, scores)?.range_auc(buffer)
}

impl Series<'_> {
    /// See [`vus`].
    ///
    /// # Errors
    /// An option out of range.
    pub fn vus(&self, buffer: Buffer) -> Result<Areas> {
        self.mean_areas(0, buffer)
    }

    /// See [`range_auc`].
    ///
    /// # Errors
    /// An option out of range.
    pub fn range_auc(&self, buffer: Buffer) -> Result<Areas> {
        self.mean_areas(buffer.window, buffer)
    }

    fn mean_areas(&self, narrowest: usize, buffer: Buffer) -> Result<Areas> {
        buffer.check()?;
        let has_both = (1..self.truth.len()).contains(&self.truth.count());
        within_memory(|| {
            Ok(match has_both.then(|| near::Surface::new(self, buffer)) {
                Some(surface) if surface.n_scored > 0.0 => {
                    let zones = zones::Zones::new(self, buffer.variant);
                    surface.mean_areas(zones, narrowest..buffer.window + 1)
                }
                _ => Areas { roc: f64::NAN, pr: f64::NAN },
            })
        })
    }
}
