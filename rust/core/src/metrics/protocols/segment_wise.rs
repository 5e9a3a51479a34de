//! Detected events against runs of alarms that touch none.

use super::report::impl_report;
use super::{Protocol, Rules, Share, Totals, weighted_mean};
use crate::data::labels::{AsLabels, Labels, RunIndex};
use crate::error::Result;
use crate::kernels::series::Series;
use crate::kernels::sweep::{Bin, Bounded, Contest, GrowingRuns, Incremental};
use crate::memory::zeros;

/// The protocol of [`segment_wise`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SegmentWise;

/// The protocol of [`event_wise`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct EventWise;

/// The result of a protocol that counts events.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EventReport {
    /// NaN without predictions.
    pub precision: f64,
    /// The share of events that hold a flag.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// True events.
    pub n_events: usize,
    /// True events that hold a flag.
    pub n_detected: usize,
}
impl_report!(EventReport);

/// Each detected event is one hit, and each run of alarms that touches no event is one false
/// alarm (Hundman et al. 2018). Flagging everything scores 1.
///
/// ```
/// let report = tsadscore::segment_wise(&[1, 1, 0, 0, 0], &[0, 1, 0, 1, 1])?;
/// assert_eq!((report.precision, report.recall), (0.5, 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn segment_wise(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<EventReport> {
    SegmentWise.score(y_true, y_pred)
}

/// As [`segment_wise`], with precision scaled by the share of normal samples that are not flagged
/// (Sehili et al. 2023). Flagging everything scores 0.
///
/// ```
/// assert_eq!(tsadscore::event_wise(&[1, 1, 0, 0], &[0, 1, 1, 0])?.precision, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn event_wise(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<EventReport> {
    EventWise.score(y_true, y_pred)
}

impl Protocol for SegmentWise {
    type Report = EventReport;
}

impl Rules<EventReport> for SegmentWise {
    const IS_INCREMENTAL: bool = true;

    fn report(&self, truth: &Labels, flagged: &Labels) -> EventReport {
        Counts::of(truth, flagged, Charge::Runs).report()
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        Counts::of(truth, flagged, Charge::Runs).totals()
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        series.sweep_incrementally(thresholds, Sweep::new(&series.truth, Charge::Runs), visit);
    }

    fn contend(&self, series: &Series, contest: &mut impl Contest) {
        series.sweep_contenders(Sweep::new(&series.truth, Charge::Runs), contest);
    }
}

impl Protocol for EventWise {
    type Report = EventReport;
}

impl Rules<EventReport> for EventWise {
    const IS_INCREMENTAL: bool = true;

    fn report(&self, truth: &Labels, flagged: &Labels) -> EventReport {
        Counts::of(truth, flagged, Charge::RunsAndSamples).report()
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        let counts = Counts::of(truth, flagged, Charge::RunsAndSamples);
        let penalty = Share::of(counts.stray_samples, truth.len() - truth.count());
        Totals { penalty, ..counts.totals() }
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        series.sweep_incrementally(
            thresholds,
            Sweep::new(&series.truth, Charge::RunsAndSamples),
            visit,
        );
    }

    fn contend(&self, series: &Series, contest: &mut impl Contest) {
        series.sweep_contenders(Sweep::new(&series.truth, Charge::RunsAndSamples), contest);
    }
}

/// Which false alarms lower precision.
#[derive(Clone, Copy)]
enum Charge {
    Runs,
    RunsAndSamples,
}

struct Counts {
    n_events: usize,
    /// What one flagged normal sample is a share of: infinite if they are not charged.
    n_normal: f64,
    detected: usize,
    stray_runs: usize,
    stray_samples: usize,
}

impl Counts {
    fn none(truth: &Labels, charge: Charge) -> Self {
        let n_normal = match charge {
            Charge::Runs => f64::INFINITY,
            Charge::RunsAndSamples => (truth.len() - truth.count()).max(1) as f64,
        };
        Self {
            n_events: truth.runs().len(),
            n_normal,
            detected: 0,
            stray_runs: 0,
            stray_samples: 0,
        }
    }

    #[inline(always)]
    fn rates(&self) -> (f64, f64) {
        let float = |count: usize| f64::from(count as u32);
        let precision = float(self.detected) / float(self.detected + self.stray_runs);
        (
            precision * (1.0 - float(self.stray_samples) / self.n_normal),
            float(self.detected) / float(self.n_events),
        )
    }

    fn of(truth: &Labels, flagged: &Labels, charge: Charge) -> Self {
        Self {
            detected: truth.runs_met_by(flagged),
            stray_runs: flagged.n_runs_holding(flagged, truth),
            stray_samples: flagged.count() - flagged.count_common(truth),
            ..Self::none(truth, charge)
        }
    }

    fn totals(&self) -> Totals {
        let precision = Share::of(self.detected, self.detected + self.stray_runs);
        Totals::new(precision, Share::of(self.detected, self.n_events))
    }

    fn report(&self) -> EventReport {
        let (precision, recall) = self.rates();
        let f1 = weighted_mean(precision, recall, 1.0);
        EventReport { precision, recall, f1, n_events: self.n_events, n_detected: self.detected }
    }
}

struct Sweep<'a> {
    truth: &'a Labels,
    events: RunIndex<'a>,
    is_detected: Vec<bool>,
    runs: GrowingRuns,
    hit_runs: usize,
    counts: Counts,
}

impl<'a> Sweep<'a> {
    fn new(truth: &'a Labels, charge: Charge) -> Self {
        Self {
            truth,
            events: RunIndex::new(truth),
            is_detected: zeros(truth.runs().len()),
            runs: GrowingRuns::new(truth.len()),
            hit_runs: 0,
            counts: Counts::none(truth, charge),
        }
    }
}

impl Incremental for Sweep<'_> {
    #[inline(always)]
    fn flag(&mut self, sample: usize) {
        let is_anomalous = self.truth.get(sample);
        if let Some([left, right, _]) = self.runs.flag(sample, is_anomalous) {
            self.hit_runs =
                self.hit_runs + 1 - usize::from(left.is_hit) - usize::from(right.is_hit);
            if is_anomalous {
                let event = self.events.started_before(sample + 1) - 1;
                self.counts.detected +=
                    usize::from(!std::mem::replace(&mut self.is_detected[event], true));
            }
        }
        self.counts.stray_runs = self.runs.count - self.hit_runs;
        self.counts.stray_samples += usize::from(!is_anomalous);
    }

    #[inline(always)]
    fn rates(&self) -> (f64, f64) {
        self.counts.rates()
    }
}

impl Bounded for Sweep<'_> {
    /// As many detections as possible, with as few false alarms as are sure.
    fn ceiling(&self, bin: &Bin) -> (f64, f64) {
        let in_events = self.events.runs.iter().map(|event| bin.sure.count_in(event.clone()));
        let best = Counts {
            detected: self.truth.runs_met_by(bin.possible),
            stray_runs: bin.least_stray_runs(self.truth),
            stray_samples: bin.sure.count() - in_events.sum::<usize>(),
            ..self.counts
        };
        best.rates()
    }

    fn restart(&mut self, flagged: &Labels) {
        let hits = flagged.runs_meeting(self.truth);
        (self.runs, self.hit_runs) = (GrowingRuns::of(flagged, &hits), hits.len());
        for (is_detected, event) in self.is_detected.iter_mut().zip(self.events.runs) {
            *is_detected = flagged.first_in(event.clone()).is_some();
        }
        self.counts.detected = self.is_detected.iter().filter(|&&is_detected| is_detected).count();
        self.counts.stray_runs = self.runs.count - self.hit_runs;
        self.counts.stray_samples = flagged.count() - flagged.count_common(self.truth);
    }
}
