//! The area under PA%K, which spares the choice of `k`.

use super::PointAdjusted;
use crate::cancel::progress;
use crate::data::labels::{AsLabels, RunIndex};
use crate::data::scores::Scores;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::kernels::sweep::Steps;
use crate::memory::{filled, within_memory};

/// The area under the best PA%K F1 as `k` goes from 0 to 1 in tenths. NaN without events.
///
/// ```
/// assert_eq!(tsadscore::point_adjusted_area(&[0, 1, 1], &[0.1, 0.8, 0.9])?, 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn point_adjusted_area<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
) -> Result<f64> {
    within_memory(|| Ok(Series::new(y_true, scores)?.point_adjusted_area()))
}

impl Series<'_> {
    /// See [`point_adjusted_area`].
    pub fn point_adjusted_area(&self) -> f64 {
        const SHARES: usize = 11;
        let (events, n_anomalous) = (RunIndex::new(&self.truth), self.truth.count() as f64);
        let protocols: [_; SHARES] =
            std::array::from_fn(|tenths| PointAdjusted { k: tenths as f64 / 10.0, delay: None });
        // Per event: its flagged samples, and the number of protocols that have filled it.
        let mut states = filled(events.runs.len(), (0_u32, 0_u32));
        // Per protocol: the samples that filling adds to the flagged ones.
        let (mut added, mut best) = ([0.0; SHARES], [0.0; SHARES]);
        for (step, samples) in Steps::new(self, &self.truth, None).iter() {
            progress(samples.len());
            for &sample in samples {
                let event = events.started_before(sample as usize + 1) - 1;
                let ((count, filled), len) = (&mut states[event], events.runs[event].len());
                *count += 1;
                for (tenths, added) in (0..).zip(&mut added) {
                    *added -= f64::from(tenths < *filled);
                }
                // The last, with k = 1, never fills.
                while protocols[*filled as usize].fills(*count as usize, len) {
                    added[*filled as usize] += (len - *count as usize) as f64;
                    *filled += 1;
                }
            }
            for (best, added) in best.iter_mut().zip(added) {
                let (hits, alarms) =
                    (f64::from(step.flagged) + added, f64::from(step.alarms) + added);
                let f1 = 2.0 * hits / (alarms + n_anomalous);
                *best = if f1 > *best { f1 } else { *best };
            }
        }
        let area = best.windows(2).map(|pair| pair[0].midpoint(pair[1])).sum::<f64>() / 10.0;
        if self.truth.count() == 0 { f64::NAN } else { area }
    }
}
