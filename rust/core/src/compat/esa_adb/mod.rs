//! The scores of ESA-ADB, the European Space Agency's benchmark for satellite telemetry.
//!
//! Time is continuous, and ticks are nanoseconds. A label includes both of its ends. Each value of
//! a prediction holds until the next, so an alarm includes its start but not its end.

mod affiliation;
mod channels;
mod events;
mod timeline;

use crate::data::intervals::Events;
use crate::data::labels::Labels;
use crate::data::time::TimeAxis;
use crate::error::Result;
use crate::memory::{Gather, within_memory};
use crate::metrics::protocols::{check_beta, weighted_mean};
use timeline::Timeline;

/// A row of the label table: one stretch of one event on one channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    /// Rows with the same number are one event.
    pub event: usize,
    /// The place of its channel among the predictions, or `None` if that channel has none.
    pub channel: Option<usize>,
    /// Its first instant.
    pub start: i64,
    /// Its last instant, which may be the first.
    pub end: i64,
    /// Whether it is to be found. An alarm on any other row is neither right nor wrong.
    pub is_selected: bool,
}

/// The alarms of one channel.
#[derive(Debug, Clone, Copy)]
pub struct Prediction<'a> {
    /// In time order, at any spacing.
    pub axis: TimeAxis<'a>,
    /// A verdict for each row of the axis.
    pub flags: &'a Labels,
    /// Channels with the same number are one subsystem.
    pub subsystem: usize,
}

/// Options of [`score`]. The default is the benchmark's, with its defect corrected.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// The first and last instant tested. Labels that do not lie wholly inside are left out. By
    /// default it is the shortest that holds all labels and predictions.
    pub span: Option<[i64; 2]>,
    /// How many times as much recall counts as precision.
    pub beta: f64,
    /// Keep the benchmark's defect, by which affiliation recall may take an earlier false alarm
    /// for the nearest one.
    pub as_published: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { span: None, beta: 0.5, as_published: false }
    }
}

/// A precision, a recall and their F-score.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FScore {
    /// How many of the alarms are right.
    pub precision: f64,
    /// How much of the truth is found.
    pub recall: f64,
    /// Their weighted harmonic mean.
    pub f: f64,
}

impl FScore {
    fn new(precision: f64, recall: f64, beta: f64) -> Self {
        Self { precision, recall, f: weighted_mean(precision, recall, beta) }
    }
}

/// The result of [`score`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The corrected event-wise score, whose precision is scaled by the share of quiet time.
    pub event: FScore,
    /// Detected events, over those and the alarms that repeat one.
    pub alarming_precision: f64,
    /// How near alarms are to events. NaN if no event has a zone of its own.
    pub affiliation: FScore,
    /// Whether the right channels are flagged. Each of the three is a mean over events.
    pub channel: FScore,
    /// The same for subsystems.
    pub subsystem: FScore,
    /// The mean quality of the detections' timing (ADTQC). NaN without any.
    pub timing: f64,
    /// Detected events whose first alarm started before them.
    pub n_early: usize,
    /// The other detected events.
    pub n_late: usize,
}

/// Scores a prediction for each channel. The scores that ignore channels use the union of all.
///
/// ```
/// use tsadscore::esa_adb::{self, Label, Options, Prediction};
/// use tsadscore::{Labels, TimeAxis};
///
/// let label = Label { event: 0, channel: Some(0), start: 60, end: 70, is_selected: true };
/// let (axis, flags) = (TimeAxis::new(&[0, 60, 70, 100], 1)?, &Labels::new(&[0, 1, 0, 0])?);
/// let report = esa_adb::score(&[label], &[Prediction { axis, flags, subsystem: 0 }], Options::default())?;
/// assert_eq!((report.event.f, report.timing), (1.0, 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A label or span that ends before it starts, a channel without a prediction, an axis that steps
/// back or does not fit its flags, a `beta` out of range, or a span of over 146 years.
pub fn score(labels: &[Label], predictions: &[Prediction], options: Options) -> Result<Report> {
    check_beta(options.beta)?;
    within_memory(|| {
        let timeline = Timeline::new(labels, predictions, options.span)?;
        let by_channel: Vec<Events> = predictions.iter().map(|own| timeline.alarms(own)).gather();
        let alarms =
            Events::merged(by_channel.iter().flat_map(|own| own.bounds()).copied().gather());

        let found = events::detect(&timeline, &alarms);
        let subsystems: Vec<usize> = predictions.iter().map(|own| own.subsystem).gather();
        let [channel, subsystem] =
            channels::score(&timeline, &by_channel, &subsystems, options.beta);
        Ok(Report {
            event: FScore::new(found.precision, found.recall, options.beta),
            alarming_precision: found.alarming_precision,
            affiliation: affiliation::score(&timeline, &alarms, options),
            channel,
            subsystem,
            timing: found.timing,
            n_early: found.n_early,
            n_late: found.n_late,
        })
    })
}

/// 0 if `whole` is.
fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
