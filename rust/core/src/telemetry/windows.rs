//! From a verdict or score per window back to one per sample.

use crate::error::{Error, Result, check_range, filled};
use crate::labels::AsLabels;
use crate::scores::Scores;
use crate::sliding::trailing_max;

/// The longest series that windows are expanded to.
pub const MAX_POINTS: usize = 1_000_000_000;

/// Sliding windows over a series: window `i` spans `i * step..i * step + window_size`.
///
/// Windows are clipped to the series. Both expansions take O(n) time for any window size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Windows {
    /// The length of the series, at most [`MAX_POINTS`].
    pub n_points: usize,
    /// Samples per window, at least 1.
    pub window_size: usize,
    /// Samples from one window's start to the next, at least 1.
    pub step: usize,
}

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
            done = (last * self.step).saturating_add(self.window_size).min(self.n_points);
            points[start..done].fill(true);
        };
        for run in flags.runs() {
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
        let Some(last) = scores.len().checked_sub(1) else { return self.allocate(0, 0.0) };
        let mut points = self.allocate(scores.len(), f64::NAN)?;
        scores.read(0, &mut points[..=last]);
        let lowest = points[..=last].iter().fold(f64::NAN, |lowest, &score| score.min(lowest));
        if self.step > 1 {
            (1..=last).rev().for_each(|window| points.swap(window, window * self.step));
        }

        let end = (last * self.step).saturating_add(self.window_size).min(self.n_points);
        let (covered, beyond) = points.split_at_mut(end);
        trailing_max(covered, self.window_size);
        beyond.fill(lowest);
        if self.step > self.window_size {
            for stride in covered.chunks_mut(self.step) {
                stride.iter_mut().skip(self.window_size).for_each(|gap| *gap = lowest);
            }
        }
        Ok(points)
    }

    /// Checks that `n_windows` fit the series, and returns a `value` per sample.
    fn allocate<T: Clone>(&self, n_windows: usize, value: T) -> Result<Vec<T>> {
        check_range("n_points", self.n_points, 0..=MAX_POINTS)?;
        for (name, size) in [("window_size", self.window_size), ("step", self.step)] {
            if size == 0 {
                return Err(Error::out_of_range(name, "at least 1", size));
            }
        }
        if let Some(last) = n_windows.checked_sub(1)
            && last.saturating_mul(self.step) >= self.n_points
        {
            let start = last as u128 * self.step as u128;
            let expected = format!("above {start}, where the last of {n_windows} windows starts");
            return Err(Error::out_of_range("n_points", expected, self.n_points));
        }
        filled(self.n_points, value)
    }
}
