//! From a score per window to one per sample.
//!
//! Each window's score is written at one sample, and all other samples are NaN. For the mean and
//! the maximum that sample is the window's first. The windows that cover a sample are then those
//! whose scores lie within the last `window_size` samples, so a sliding mean or maximum gives the
//! answer.

use crate::data::scores::Scores;
use crate::error::{Error, Result, check_range};
use crate::kernels::sliding::{trailing_max, trailing_mean};
use crate::memory::{filled, within_memory};

/// The longest series that windows are expanded to.
pub const MAX_POINTS: usize = 1_000_000_000;

/// Sliding windows over a series: window `i` spans `i * step..i * step + window_size`.
///
/// Windows are clipped to the series. Every expansion takes O(n) time for any window size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Windows {
    /// The length of the series, at most [`MAX_POINTS`](crate::telemetry::MAX_POINTS).
    pub n_points: usize,
    /// Samples per window, at least 1.
    pub window_size: usize,
    /// Samples from one window's start to the next, at least 1.
    pub step: usize,
}

/// How the scores of windows become the score of a sample.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WindowReduce {
    /// The mean of the windows that cover the sample.
    #[default]
    Mean,
    /// The highest of the windows that cover the sample.
    Max,
    /// The last sample of each window takes its score.
    Last,
    /// The sample `window_size / 2` after the start of each window takes its score.
    Centre,
}

impl Windows {
    /// One score per sample, from one per window.
    ///
    /// A NaN window abstains, and a sample that gets no window's score is NaN.
    ///
    /// ```
    /// use tsadscore::{WindowReduce, Windows};
    ///
    /// let windows = Windows { n_points: 4, window_size: 2, step: 1 };
    /// assert_eq!(windows.to_points(&[1.0, 3.0, 7.0], WindowReduce::Mean)?, [1.0, 2.0, 5.0, 7.0]);
    ///
    /// let at_ends = windows.to_points(&[1.0, 3.0, 7.0], WindowReduce::Last)?;
    /// assert!(at_ends[0].is_nan() && at_ends[1..] == [1.0, 3.0, 7.0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A field out of range, or a window whose score would be lost: one that starts past the
    /// series, or whose one sample under `Last` or `Centre` lies past it.
    pub fn to_points<'a>(
        &self,
        window_scores: impl Into<Scores<'a>>,
        reduce: WindowReduce,
    ) -> Result<Vec<f64>> {
        let scores = window_scores.into();
        let mut points = self.allocate(scores.len(), f64::NAN)?;
        let Some(last) = scores.len().checked_sub(1) else { return Ok(points) };
        let offset = match reduce {
            WindowReduce::Mean | WindowReduce::Max => 0,
            WindowReduce::Last => self.check_reach(last, self.window_size - 1, "ends")?,
            WindowReduce::Centre => self.check_reach(last, self.window_size / 2, "is centred")?,
        };
        if self.step == 1 {
            scores.read(0, &mut points[offset..=offset + last]);
        } else {
            (0..=last).for_each(|window| points[offset + window * self.step] = scores.get(window));
        }
        within_memory(|| {
            let covered = &mut points[..self.end_of(last)];
            match reduce {
                WindowReduce::Mean => trailing_mean(covered, self.window_size),
                WindowReduce::Max => trailing_max(covered, self.window_size),
                WindowReduce::Last | WindowReduce::Centre => {}
            }
            Ok(points)
        })
    }

    /// The sample after the last that `window` covers.
    pub(crate) fn end_of(&self, window: usize) -> usize {
        debug_assert!(window * self.step < self.n_points, "`allocate` refuses later windows");
        (window * self.step).saturating_add(self.window_size).min(self.n_points)
    }

    /// Checks that `n_windows` fit the series, and returns a `value` per sample.
    pub(crate) fn allocate<T: Clone>(&self, n_windows: usize, value: T) -> Result<Vec<T>> {
        check_range("n_points", self.n_points, 0..=MAX_POINTS)?;
        for (name, size) in [("window_size", self.window_size), ("step", self.step)] {
            if size == 0 {
                return Err(Error::out_of_range(name, "at least 1", size));
            }
        }
        if let Some(last) = n_windows.checked_sub(1) {
            self.check_reach(last, 0, "starts")?;
        }
        within_memory(|| Ok(filled(self.n_points, value)))
    }

    /// Returns `offset` if the sample that far into window `last` is in the series.
    fn check_reach(&self, last: usize, offset: usize, verb: &str) -> Result<usize> {
        let sample = last as u128 * self.step as u128 + offset as u128;
        if sample < self.n_points as u128 {
            return Ok(offset);
        }
        let expected = format!("above {sample}, where the last of {} windows {verb}", last + 1);
        Err(Error::out_of_range("n_points", expected, self.n_points))
    }
}
