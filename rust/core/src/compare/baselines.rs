//! Detectors that never see the data.

use fastrand::Rng;

use crate::memory::{Gather, filled};

/// A detector that any real one has to beat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Baseline {
    /// Independent scores from 0 to 1.
    UniformRandom,
    /// One score throughout, and so always an alarm.
    Constant,
    /// The row number, which does well where anomalies come late.
    TimeRamp,
}

impl Baseline {
    /// Its scores for a series of `len` samples. Only [`Self::UniformRandom`] uses the seed.
    ///
    /// A threshold in a detector's units means nothing for these scores.
    /// [`matching_threshold`](crate::controls::matching_threshold) gives one that flags as many.
    ///
    /// ```
    /// let ramp = tsadscore::Baseline::TimeRamp.scores(3, 0);
    /// assert_eq!(tsadscore::roc_auc(&[0, 0, 1], &ramp)?, 1.0);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn scores(self, len: usize, seed: u64) -> Vec<f64> {
        let mut rng = Rng::with_seed(seed);
        match self {
            Self::UniformRandom => (0..len).map(|_| rng.f64()).gather(),
            Self::Constant => filled(len, 1.0),
            Self::TimeRamp => (0..len).map(|row| row as f64).gather(),
        }
    }
}
