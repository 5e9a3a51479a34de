//! A detector's scores beside the truth, with the work that metrics share done once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use crate::data::labels::{AsLabels, Labels};
use crate::data::scores::Scores;
use crate::error::{Result, check_lengths};
use crate::kernels::ranking::{Order, Peaks, Ranks, Tally};
use crate::kernels::sweep::Bins;
use crate::memory::Gather;

/// Labels and scores of one series, prepared for any number of metrics.
///
/// Sorting and ranking happen when a metric first needs them, and are then kept. That makes
/// it not `Sync`: share [`Labels`] between threads, and give each its own series.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 1, 0, 1], &[0.1, 0.4, 0.5, 0.8])?;
/// assert_eq!(series.roc_auc(), 0.75);
/// assert!(series.average_precision() > 0.83);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Series<'a> {
    pub(crate) truth: Cow<'a, Labels>,
    pub(crate) scores: Scores<'a>,
    anomalous: OnceCell<Tally>,
    normal: OnceCell<Ranks>,
    all: OnceCell<Tally>,
    n_unscored: OnceCell<usize>,
    order: OnceCell<Order>,
    peaks: OnceCell<Vec<f64>>,
    bins: OnceCell<Bins<'static>>,
}

/// What is worth computing ahead of some metrics, because it can stand in for other work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    /// The samples in order of score, unless searches sort only some bins of this series. The tally
    /// of all scores then takes no sort of its own.
    pub(crate) search: bool,
}

impl Needs {
    pub(crate) fn and(self, other: Self) -> Self {
        Self { search: self.search || other.search }
    }
}

impl<'a> Series<'a> {
    /// Pairs labels with scores, row by row.
    ///
    /// # Errors
    /// Invalid labels or unequal lengths.
    pub fn new(
        y_true: &'a (impl AsLabels + ?Sized),
        scores: impl Into<Scores<'a>>,
    ) -> Result<Self> {
        let (truth, scores) = (y_true.as_labels()?, scores.into());
        check_lengths(truth.len(), scores.len())?;
        Ok(Self::of_equal_lengths(truth, scores))
    }

    pub(crate) fn of_equal_lengths(truth: Cow<'a, Labels>, scores: Scores<'a>) -> Self {
        let (anomalous, normal, all, n_unscored, order, peaks, bins) = Default::default();
        Self { truth, scores, anomalous, normal, all, n_unscored, order, peaks, bins }
    }

    /// Its labels.
    pub fn labels(&self) -> &Labels {
        &self.truth
    }

    /// Its scores.
    pub fn scores(&self) -> Scores<'a> {
        self.scores
    }

    /// Some of its rows, as a series of their own.
    pub(crate) fn rows(&self, rows: Range<usize>) -> Self {
        Self::of_equal_lengths(Cow::Owned(self.truth.slice(rows.clone())), self.scores.slice(rows))
    }

    pub(crate) fn prepare(&self, needs: Needs) {
        if needs.search && !self.is_worth_bounding() {
            self.order.get_or_init(|| Order::of(self.scores));
        }
    }

    /// The number of samples whose score is NaN.
    pub fn n_unscored(&self) -> usize {
        *self.n_unscored.get_or_init(|| self.scores.count_unscored())
    }

    pub(crate) fn order(&self) -> &Order {
        self.order.get_or_init(|| Order::of(self.scores))
    }

    /// The scores of the anomalous samples.
    pub(crate) fn anomalous(&self) -> &Tally {
        self.anomalous.get_or_init(|| Tally::of(self.scores.select_flagged(&self.truth)))
    }

    /// The scores of all samples.
    pub(crate) fn all(&self) -> &Tally {
        let unordered = || self.all.get_or_init(|| Tally::of(self.scores.scored()));
        self.order.get().map_or_else(unordered, |order| &order.tally)
    }

    pub(crate) fn bins(&self) -> &Bins<'static> {
        self.bins.get_or_init(|| Bins::of(self.scores))
    }

    pub(crate) fn peaks(&self) -> Peaks<'_> {
        Peaks::new(self.scores, &self.peaks)
    }

    /// Where the normal samples lie among the distinct anomalous scores.
    pub(crate) fn normal(&self) -> &Ranks {
        self.normal
            .get_or_init(|| Ranks::new(self.scores, self.truth.words(), self.anomalous().values()))
    }

    /// For each of `thresholds`, which descend strictly, the normal samples that it flags.
    pub(crate) fn false_alarms(&self, thresholds: &[f64]) -> Vec<u32> {
        if self.anomalous.get().is_some_and(|anomalous| anomalous.values() == thresholds) {
            return self.normal().at_least().gather();
        }
        if let Some(all) = self.all.get().or(self.order.get().map(|order| &order.tally)) {
            let hits = self.anomalous().at_thresholds(thresholds);
            return all
                .at_thresholds(thresholds)
                .zip(hits)
                .map(|(alarms, hits)| alarms - hits)
                .gather();
        }
        let Some(&lowest) = thresholds.last() else { return Vec::new() };
        let hidden = self.peaks().anomalous_or_below(&self.truth, lowest);
        Ranks::new(self.scores, &hidden, thresholds).at_least().gather()
    }
}
