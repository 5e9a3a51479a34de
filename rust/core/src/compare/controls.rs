//! Scores that are like a detector's own in every way, except that they have not seen the series.
//!
//! No fixed baseline is as good as every blind detector: smooth noise, regular spikes and a bump
//! where anomalies tend to be each win on some metric. A detector's own scores at the wrong time
//! share its texture, and its scores for another series share its liking for a position.

use std::ops::Range;

use fastrand::Rng;

use crate::data::intervals::Events;
use crate::data::labels::{Labels, MAX_SAMPLES};
use crate::data::scores::Scores;
use crate::data::statistics::nth_highest;
use crate::error::{Result, check_range};
use crate::memory::{within_memory, zeros};

/// The scores, shifted in a circle by a number of rows that is drawn from `seed`.
///
/// ```
/// let mut control = tsadscore::controls::shifted(&[1.0, 2.0, 3.0], 7)?;
/// control.sort_by(f64::total_cmp);
/// assert_eq!(control, [1.0, 2.0, 3.0]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Too little memory.
pub fn shifted<'a>(scores: impl Into<Scores<'a>>, seed: u64) -> Result<Vec<f64>> {
    let scores = scores.into();
    let mut control = within_memory(|| Ok(zeros(scores.len())))?;
    let shift = Rng::with_seed(seed).u64(..scores.len().max(1) as u64) as usize;
    let (head, tail) = control.split_at_mut(scores.len() - shift);
    scores.read(shift, head);
    scores.read(0, tail);
    Ok(control)
}

/// The scores of another series on `len` rows, each taken from the nearest of its own.
///
/// ```
/// assert_eq!(tsadscore::controls::stretched(&[1.0, 2.0], 4)?, [1.0, 1.0, 2.0, 2.0]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// No scores, or too many rows.
pub fn stretched<'a>(scores: impl Into<Scores<'a>>, len: usize) -> Result<Vec<f64>> {
    let scores = scores.into();
    check_range("the length of the other series", scores.len(), 1..=MAX_SAMPLES)?;
    check_range("the length of a series", len, 0..=MAX_SAMPLES)?;
    let mut control = within_memory(|| Ok(zeros(len)))?;
    let rows_per_row = scores.len() as f64 / len as f64;
    for (row, score) in control.iter_mut().enumerate() {
        *score = scores.get(
            (((f64::from(row as u32) + 0.5) * rows_per_row) as u32 as usize).min(scores.len() - 1),
        );
    }
    Ok(control)
}

/// The threshold at which `control` raises as many alarms as `scores` do at `threshold`, or as
/// nearly as its ties allow.
///
/// ```
/// let matched = tsadscore::controls::matching_threshold(&[1.0, 9.0, 2.0], 5.0, &[0.3, 0.1, 0.2]);
/// assert_eq!(matched, 0.3);
/// ```
pub fn matching_threshold<'a, 'b>(
    scores: impl Into<Scores<'a>>,
    threshold: f64,
    control: impl Into<Scores<'b>>,
) -> f64 {
    let (scores, control) = (scores.into(), control.into());
    let wanted = alarms(scores, scores.at_own_width(threshold));
    if wanted == 0 {
        return f64::INFINITY;
    }
    let cut = nth_highest(control.scored(), wanted);
    let above = control.round_up(cut.next_up());
    let [with_ties, without] = [cut, above].map(|threshold| alarms(control, threshold));
    if with_ties.abs_diff(wanted) <= without.abs_diff(wanted) { cut } else { above }
}

fn alarms(scores: Scores, threshold: f64) -> usize {
    (0..scores.len()).filter(|&row| scores.get(row) >= threshold).count()
}

/// Where the events of a series lie. It is small enough to keep for a whole corpus.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Outline {
    events: Events,
    len: usize,
}

impl Outline {
    /// Of these labels.
    pub fn new(truth: &Labels) -> Self {
        Self { events: Events::of_runs(truth), len: truth.len() }
    }

    /// The rows of each event.
    pub fn events(&self) -> impl Iterator<Item = Range<usize>> {
        self.events.bounds().iter().map(|&[first, last]| first as usize..last as usize + 1)
    }

    /// Whether another series' scores can be a control for this one.
    ///
    /// They cannot if its events, stretched to this length, meet over half of those here, as when
    /// hosts share an outage. A good detector's scores for it would be good here too.
    ///
    /// ```
    /// use tsadscore::{Labels, controls::Outline};
    ///
    /// let own = Outline::new(&Labels::new(&[0, 0, 1, 0])?);
    /// assert!(own.can_borrow_from(&Outline::new(&Labels::new(&[1, 0])?)));
    /// assert!(!own.can_borrow_from(&Outline::new(&Labels::new(&[0, 1])?)));
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn can_borrow_from(&self, donor: &Self) -> bool {
        let is_met = |event: &Range<usize>| {
            let [start, end] = [event.start, event.end].map(|row| row as u64 * donor.len as u64);
            let (first, past) = (start / self.len as u64, end.div_ceil(self.len as u64));
            donor.events.first_within([first as i64, past as i64 - 1]).is_some()
        };
        donor.len > 0 && 2 * self.events().filter(is_met).count() <= self.events.len()
    }
}
