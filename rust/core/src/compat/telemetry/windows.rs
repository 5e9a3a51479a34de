//! The source's two ways from a verdict or score per window back to one per sample.

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::error::Result;
use crate::kernels::windows::{WindowReduce, Windows};
use crate::memory::within_memory;

impl Windows {
    /// Flags each sample that lies in a flagged window.
    ///
    /// ```
    /// let windows = tsadscore::telemetry::Windows { n_points: 4, window_size: 2, step: 1 };
    /// assert_eq!(windows.flag_points(&[0, 1, 0])?, [false, true, true, false]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// Invalid flags, a field out of range, or a window that starts past the series.
    pub fn flag_points(&self, window_flags: &(impl AsLabels + ?Sized)) -> Result<Vec<bool>> {
        let flags = window_flags.as_labels()?;
        let mut points = self.allocate(flags.len(), false)?;
        let mut done = 0;
        let mut fill = |first: usize, last: usize| {
            let start = done.max(first * self.step);
            done = self.end_of(last);
            points[start..done].fill(true);
        };
        for run in within_memory(|| Ok(flags.runs()))? {
            if self.step <= self.window_size {
                fill(run.start, run.end - 1);
            } else {
                run.clone().for_each(|window| fill(window, window));
            }
        }
        Ok(points)
    }

    /// Gives each sample the highest score of the windows that cover it.
    ///
    /// A NaN window abstains, so a sample covered by no other is NaN. Samples outside all windows
    /// take the lowest window score, or 0 if there are no windows.
    ///
    /// ```
    /// let windows = tsadscore::telemetry::Windows { n_points: 4, window_size: 2, step: 1 };
    /// assert_eq!(windows.score_points(&[3.0, 5.0])?, [3.0, 5.0, 5.0, 3.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A field out of range, or a window that starts past the series.
    pub fn score_points<'a>(&self, window_scores: impl Into<Scores<'a>>) -> Result<Vec<f64>> {
        let scores = window_scores.into();
        let mut points = self.to_points(scores, WindowReduce::Max)?;
        let Some(last) = scores.len().checked_sub(1) else {
            points.fill(0.0);
            return Ok(points);
        };
        let lowest = (0..=last).fold(f64::NAN, |lowest, window| scores.get(window).min(lowest));
        let (covered, beyond) = points.split_at_mut(self.end_of(last));
        beyond.fill(lowest);
        if self.step > self.window_size {
            for stride in covered.chunks_mut(self.step) {
                stride.iter_mut().skip(self.window_size).for_each(|gap| *gap = lowest);
            }
        }
        Ok(points)
    }
}
