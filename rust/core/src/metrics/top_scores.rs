//! Metrics of the highest scores alone. They leave unscored samples out.

use crate::data::labels::AsLabels;
use crate::data::scores::Scores;
use crate::data::statistics::nth_highest;
use crate::error::{Error, Result, check_range};
use crate::kernels::series::Series;
use crate::memory::{Gather, within_memory};

/// The share of anomalous samples among the `k` highest scores, averaged over all orders of a tie.
///
/// The default `k` is the number of scored anomalous samples, and then the result is NaN without
/// any. A `k` above the number of scored samples takes them all.
///
/// ```
/// assert_eq!(tsadscore::precision_at_k(&[1, 0, 1, 0], &[2.0, 1.0, 1.0, 1.0], None)?, 2.0 / 3.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or a `k` of 0.
pub fn precision_at_k<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    k: Option<usize>,
) -> Result<f64> {
    Series::new(y_true, scores)?.precision_at_k(k)
}

/// The rule of the UCR archive (Wu and Keogh): 1 if the highest score lies near the one event.
///
/// Near is strictly within the larger of the event's length and `tolerance`. Tied highest scores
/// give the share that is near. Samples before `start` are ignored. NaN without an event or a
/// score after that.
///
/// ```
/// assert_eq!(tsadscore::ucr_score(&[0, 1, 0, 0, 0], &[0.0, 0.0, 9.0, 9.0, 0.0], 2, 0)?, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, a `start` past the series, or several events.
pub fn ucr_score<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    tolerance: usize,
    start: usize,
) -> Result<f64> {
    Series::new(y_true, scores)?.ucr_score(tolerance, start)
}

impl Series<'_> {
    /// See [`precision_at_k`].
    ///
    /// # Errors
    /// A `k` of 0.
    pub fn precision_at_k(&self, k: Option<usize>) -> Result<f64> {
        within_memory(|| {
            let len = self.truth.len();
            let k = match k {
                Some(0) => return Err(Error::out_of_range("k", "at least 1", 0)),
                Some(k) => k.min(len - self.n_unscored()),
                None => self.scores.select_flagged(&self.truth).len(),
            };
            if k == 0 {
                return Ok(f64::NAN);
            }
            let cut = self.kth_highest(k);
            let counts = |threshold: f64| {
                let flagged = self.peaks().flagged(threshold);
                (flagged.count() as f64, flagged.count_common(&self.truth) as f64)
            };
            let (through, hits_through) = counts(cut);
            let (above, hits_above) =
                if cut == f64::INFINITY { (0.0, 0.0) } else { counts(cut.next_up()) };
            let tied = through - above;
            Ok((hits_above * tied + (k as f64 - above) * (hits_through - hits_above))
                / (tied * k as f64))
        })
    }

    /// Selects among the scores above a floor, which a sample puts a little below the answer.
    fn kth_highest(&self, k: usize) -> f64 {
        const STRIDE: usize = 61;
        let sample: Vec<f64> =
            (0..self.truth.len()).step_by(STRIDE).map(|row| self.scores.get(row)).gather();
        let expected = k / STRIDE + 1;
        let floor = nth_highest(Scores::from(&sample).scored(), expected + 4 * expected.isqrt());
        let above: Vec<f64> =
            self.peaks().flagged(floor).anomalous().map(|row| self.scores.get(row)).gather();
        nth_highest(if above.len() >= k { above } else { self.scores.scored() }, k)
    }

    /// See [`ucr_score`].
    ///
    /// # Errors
    /// A `start` past the series, or several events.
    pub fn ucr_score(&self, tolerance: usize, start: usize) -> Result<f64> {
        within_memory(|| {
            let (len, events) = (self.truth.len(), self.truth.runs());
            check_range("start", start, 0..=len.saturating_sub(1))?;
            let event = match &events[events.partition_point(|event| event.end <= start)..] {
                [] => return Ok(f64::NAN),
                [event] => event,
                several => {
                    return Err(Error::out_of_range(
                        "the number of events in y_true",
                        1,
                        several.len(),
                    ));
                }
            };
            let highest = self.peaks().flagged(self.scores.max_in(start..len));
            let slack = event.len().max(tolerance) - 1;
            let near = event.start.saturating_sub(slack).max(start)
                ..event.end.saturating_add(slack).min(len);
            Ok(highest.count_in(near) as f64 / highest.count_in(start..len) as f64)
        })
    }
}
