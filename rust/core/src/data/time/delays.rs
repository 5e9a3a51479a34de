//! How long after its start each labelled event is flagged.

use std::ops::Range;

use super::TimeAxis;
use crate::data::labels::AsLabels;
use crate::error::{Result, check_lengths};
use crate::memory::{Gather, within_memory};

impl TimeAxis<'_> {
    /// For each run of true rows, the ticks from its first row to its first flagged one, or NaN.
    ///
    /// ```
    /// let minutes = tsadscore::TimeAxis::new(&[0, 5, 10, 16, 20], 1)?;
    /// assert_eq!(minutes.detection_delays(&[0, 1, 1, 1, 0], &[0, 0, 0, 1, 0])?, [11.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Invalid labels or unequal lengths.
    pub fn detection_delays(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<Vec<f64>> {
        let (truth, flagged) = (y_true.as_labels()?, y_pred.as_labels()?);
        check_lengths(truth.len(), self.len).and(check_lengths(truth.len(), flagged.len()))?;
        // A clock that is set back inside an event must not make its delay negative.
        let delay = |event: &Range<usize>| match flagged.first_in(event.clone()) {
            Some(row) => (self.tick(row) - self.tick(event.start)).max(0) as f64,
            None => f64::NAN,
        };
        within_memory(|| Ok(truth.runs().iter().map(delay).gather()))
    }
}
