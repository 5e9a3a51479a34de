//! Putting the scores of different detectors on one scale.

use crate::cancel::Paced;
use crate::data::labels::MAX_SAMPLES;
use crate::data::scores::Scores;
use crate::data::statistics::median;
use crate::error::{Result, check_range};
use crate::kernels::ranking::Order;
use crate::memory::{Grow, filled, within_memory};

/// Turns the median absolute deviation of a normal distribution into its standard deviation.
const MAD_TO_DEVIATION: f64 = 1.482602218505602;

/// A scale that does not depend on a detector's units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Normalize {
    /// The midrank among the scored samples, from 0 to 1. A single sample gets 0.5.
    Rank,
    /// Robust standard deviations from the median, or plain distance where most scores tie.
    Robust,
}

impl Normalize {
    /// The scores on this scale. NaN stays NaN.
    ///
    /// ```
    /// assert_eq!(tsadscore::Normalize::Rank.apply(&[30.0, 10.0, 10.0])?, [1.0, 0.25, 0.25]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// More than [`MAX_SAMPLES`] scores.
    pub fn apply<'a>(self, scores: impl Into<Scores<'a>>) -> Result<Vec<f64>> {
        let scores = scores.into();
        check_range("the length of a series", scores.len(), 0..=MAX_SAMPLES)?;
        within_memory(|| {
            Ok(match self {
                Self::Rank => midranks(scores),
                Self::Robust => deviations(scores),
            })
        })
    }
}

fn midranks(scores: Scores) -> Vec<f64> {
    let order = Order::of(scores);
    let (mut ranks, last) = (filled(scores.len(), f64::NAN), order.samples.len() as f64 - 1.0);
    let mut highest = last;
    for tied in order.ties().paced() {
        let count = f64::from(tied.len() as u32);
        let midrank = if last == 0.0 { 0.5 } else { (highest - (count - 1.0) / 2.0) / last };
        tied.iter().for_each(|&sample| ranks[sample as usize] = midrank);
        highest -= count;
    }
    ranks
}

fn deviations(scores: Scores) -> Vec<f64> {
    let mut values = scores.scored();
    let centre = median(&mut values);
    values.iter_mut().for_each(|x| *x = (*x - centre).abs());
    let spread = MAD_TO_DEVIATION * median(&mut values);
    let scale = if spread.is_finite() && spread > 0.0 { spread } else { 1.0 };
    values.fill_to(scores.len(), 0.0);
    scores.read(0, &mut values);
    // An infinite median is at no distance from itself.
    values.iter_mut().for_each(|x| *x = if *x == centre { 0.0 } else { (*x - centre) / scale });
    values
}
