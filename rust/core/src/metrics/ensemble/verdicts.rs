//! Or, and, and vote, in Kleene's logic of three values.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{by_block, common_len};
use crate::data::scores::Scores;
use crate::data::time::{OuterJoin, TimeAxis};
use crate::error::{Error, Result, check_lengths, check_range};
use crate::memory::{Gather, filled, within_memory};
use crate::simd::{BLOCK, vectorised};

/// When a row of verdicts is anomalous.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// If any input is. Otherwise unknown if any input is unknown.
    Or,
    /// Not if any input is normal. Otherwise unknown if any input is unknown.
    And,
    /// If at least this share of the known inputs is. Unknown only if all are.
    Vote(f64),
}

/// Combines verdicts into 1, 0 or NaN per row. Any known value but 0 is anomalous.
///
/// ```
/// let inputs = [(&[1.0, 0.0]).into(), (&[f64::NAN, 0.0]).into()];
/// assert_eq!(tsadscore::combine_verdicts(&inputs, tsadscore::Rule::Or)?, [1.0, 0.0]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Unequal lengths, a share outside [0, 1], or an input that holds just -1 and 1.
pub fn combine_verdicts(inputs: &[Scores], rule: Rule) -> Result<Vec<f64>> {
    check(inputs, rule)?;
    let len = common_len(inputs)?;
    within_memory(|| Ok(vectorised!(combine(inputs, len, rule))))
}

impl OuterJoin {
    /// [`combine_verdicts`] of the [spread](Self::spread) inputs, without the memory for them.
    ///
    /// # Errors
    /// As [`combine_verdicts`], or inputs that do not fit their axes.
    pub fn combine_verdicts(
        &self,
        axes: &[TimeAxis],
        inputs: &[Scores],
        rule: Rule,
    ) -> Result<Vec<f64>> {
        check(inputs, rule)?;
        check_lengths(axes.len(), inputs.len())?;
        within_memory(|| {
            let mut counts = filled(self.ticks().len(), (0.0, 0.0));
            for (axis, input) in axes.iter().zip(inputs) {
                check_lengths(axis.len(), input.len())?;
                for (row, place) in self.places(axis) {
                    let (votes, known) = &mut counts[place];
                    count(input.get(row), votes, known);
                }
            }
            Ok(counts
                .iter()
                .map(|&(votes, known)| rule.decide(votes, known, inputs.len() as f64))
                .gather())
        })
    }
}

impl Rule {
    #[inline(always)]
    fn decide(self, votes: f64, known: f64, all: f64) -> f64 {
        let (is_anomalous, is_normal) = match self {
            Self::Or => (votes > 0.0, known == all),
            Self::And => (votes == all, votes < known),
            Self::Vote(threshold) => (votes / known >= threshold, known > 0.0),
        };
        let otherwise = if is_normal { 0.0 } else { f64::NAN };
        if is_anomalous { 1.0 } else { otherwise }
    }
}

#[inline(always)]
fn count(verdict: f64, votes: &mut f64, known: &mut f64) {
    *known += if verdict.is_nan() { 0.0 } else { 1.0 };
    *votes += if verdict.abs() > 0.0 { 1.0 } else { 0.0 };
}

fn check(inputs: &[Scores], rule: Rule) -> Result<()> {
    if let Rule::Vote(threshold) = rule {
        check_range("threshold", threshold, 0.0..=1.0)?;
    }
    let signed = inputs.iter().position(|&input| is_signed(input));
    signed.map_or(Ok(()), |position| Err(Error::SignedVerdicts(position)))
}

/// scikit-learn's spelling, in which every row would count as anomalous.
fn is_signed(input: Scores) -> bool {
    let known = || (0..input.len()).map(|row| input.get(row)).filter(|x| !x.is_nan());
    known().all(|x| x.abs() == 1.0) && known().any(|x| x < 0.0) && known().any(|x| x > 0.0)
}

#[simd]
fn combine<S: Simd>(_: S, inputs: &[Scores], len: usize, rule: Rule) -> Vec<f64> {
    let (mut spare, all) = ([0.0; BLOCK], inputs.len() as f64);
    by_block(
        len,
        inputs.len(),
        #[inline(always)]
        |index| {
            let (mut known, mut votes) = ([0.0; BLOCK], [0.0; BLOCK]);
            for input in inputs {
                for (row, &x) in input.block(index, 0, &mut spare).iter().enumerate() {
                    count(x, &mut votes[row], &mut known[row]);
                }
            }
            for (votes, known) in votes.iter_mut().zip(known) {
                *votes = rule.decide(*votes, known, all);
            }
            votes
        },
    )
}
