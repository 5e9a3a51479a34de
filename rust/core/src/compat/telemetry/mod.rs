//! What the `telemetry-anomdet` package adds, and its conventions where they are not this crate's.

mod sequences;
mod windows;

pub use sequences::{SequenceMatches, SequenceReport, match_sequences, sequence_prf};

pub use crate::kernels::windows::{MAX_POINTS, Windows};

use crate::data::scores::Scores;
use crate::error::Result;
use crate::kernels::grid::{observed, quantile_grid};
use crate::kernels::series::Series;
use crate::memory::{copied, within_memory};
use crate::metrics::protocols::{PointAdjusted, PointReport, Rules};
use crate::metrics::search::{Best, winners};

/// Average precision, but 0 without anomalous samples and 1 with nothing else.
///
/// ```
/// let series = tsadscore::Series::new(&[1, 1], &[0.2, 0.7])?;
/// assert_eq!(tsadscore::telemetry::pr_auc(&series), 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
pub fn pr_auc(series: &Series) -> f64 {
    match series.average_precision() {
        undefined if undefined.is_nan() => f64::from(series.anomalous().total() > 0),
        area => area,
    }
}

/// The best point-adjusted F1, at the *lowest* of equally good thresholds.
///
/// With `n_thresholds` the candidates are that many quantiles of the scores, and otherwise all
/// distinct scores. `None` if no threshold finds anything.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 1, 1, 0], &[0.1, 0.9, 0.5, 0.2])?;
/// let best = tsadscore::telemetry::best_point_adjusted_f1(&series, None)?;
/// assert_eq!(best.map(|best| best.threshold), Some(0.5));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// `n_thresholds` outside 1 to [`MAX_THRESHOLDS`](crate::MAX_THRESHOLDS).
pub fn best_point_adjusted_f1(
    series: &Series,
    n_thresholds: Option<usize>,
) -> Result<Option<Best<PointReport>>> {
    within_memory(|| {
        let protocol = PointAdjusted::default();
        let candidates = match (n_thresholds, series.scores) {
            (None, _) => copied(&protocol.candidates(series)),
            (Some(size), Scores::F64(_)) => quantile_grid(series.all(), size)?,
            // A threshold between two `f32` would flag other samples once rounded to that width.
            (Some(size), Scores::F32(_)) => {
                observed(series.all(), quantile_grid(series.all(), size)?)
            }
        };
        let winner = winners(&protocol, series, &candidates, 1.0).next_back();
        Ok(winner.map(|winner| {
            let threshold =
                if n_thresholds.is_some() { winner } else { lowest_equivalent(series, winner) };
            let report = protocol.report(&series.truth, &series.peaks().flagged(threshold));
            Best { threshold, f_beta: report.f1, report }
        }))
    })
}

/// Lowers the best threshold past every anomalous score that adds no false alarm.
fn lowest_equivalent(series: &Series, best: f64) -> f64 {
    let false_alarm = series.peaks().highest_normal_below(&series.truth, best);
    let anomalous = series.scores.select_flagged(&series.truth);
    let is_free = |score: f64| false_alarm.is_nan() | (score > false_alarm);
    anomalous
        .into_iter()
        .fold(best, |lowest, score| if score < lowest && is_free(score) { score } else { lowest })
}
