//! The mean, maximum or median of several detectors' scores.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Normalize, by_block, common_len};
use crate::data::scores::Scores;
use crate::data::statistics::median;
use crate::error::Result;
use crate::memory::{Gather, filled, within_memory};
use crate::simd::{BLOCK, vectorised};

/// How the known scores of a row become one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduce {
    /// Asks for consensus.
    Mean,
    /// Keeps whatever any input noticed.
    Max,
    /// Is unmoved by one input.
    Median,
}

/// Up to this many inputs, sorting whole blocks by exchanges beats selecting in each row.
const FEW_INPUTS: usize = 48;

/// Normalises each input, then reduces each row. A row is NaN if all its inputs are, or if it
/// averages opposite infinities.
///
/// ```
/// use tsadscore::{Normalize, Reduce};
///
/// let inputs = [(&[1.0, 2.0, 3.0]).into(), (&[10.0, 900.0, 20.0]).into()];
/// let combined = tsadscore::combine_scores(&inputs, Reduce::Mean, Some(Normalize::Rank))?;
/// assert_eq!(combined, [0.0, 0.75, 0.75]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Unequal lengths, or inputs too long to normalise.
pub fn combine_scores(
    inputs: &[Scores],
    how: Reduce,
    normalize: Option<Normalize>,
) -> Result<Vec<f64>> {
    let len = common_len(inputs)?;
    within_memory(|| {
        if let Some(normalize) = normalize {
            let scaled = inputs.iter().map(|&input| normalize.apply(input)).try_gather()?;
            return combine_scores(&scaled.iter().map(Scores::from).gather(), how, None);
        }
        Ok(vectorised!(reduce(inputs, len, how)))
    })
}

#[simd]
fn reduce<S: Simd>(_: S, inputs: &[Scores], len: usize, how: Reduce) -> Vec<f64> {
    let (mut blocks, mut spare) = (filled(inputs.len(), [0.0; BLOCK]), [0.0; BLOCK]);
    // What an unknown score is replaced by, so that it changes nothing.
    let neutral = if how == Reduce::Mean { 0.0 } else { f64::NEG_INFINITY };
    by_block(
        len,
        inputs.len(),
        #[inline(always)]
        |index| {
            let mut known = [0.0; BLOCK];
            for (block, input) in blocks.iter_mut().zip(inputs) {
                for (row, &x) in input.block(index, 0, &mut spare).iter().enumerate() {
                    known[row] += if x.is_nan() { 0.0 } else { 1.0 };
                    block[row] = if x.is_nan() { neutral } else { x };
                }
            }
            let mut reduced = match how {
                Reduce::Mean => fold(&blocks, |sum, x| sum + x),
                Reduce::Max => fold(&blocks, higher),
                Reduce::Median => medians(&mut blocks, &known),
            };
            for (value, known) in reduced.iter_mut().zip(known) {
                let divisor = if how == Reduce::Mean { known } else { 1.0 };
                *value = if known > 0.0 { *value / divisor } else { f64::NAN };
            }
            reduced
        },
    )
}

#[inline(always)]
pub(super) fn higher(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn fold(blocks: &[[f64; BLOCK]], step: impl Fn(f64, f64) -> f64) -> [f64; BLOCK] {
    let mut folded = blocks[0];
    for block in &blocks[1..] {
        for (value, &x) in folded.iter_mut().zip(block) {
            *value = step(*value, x);
        }
    }
    folded
}

/// The median of the `known` highest values in each row.
#[inline(always)]
fn medians(blocks: &mut [[f64; BLOCK]], known: &[f64; BLOCK]) -> [f64; BLOCK] {
    if blocks.len() > FEW_INPUTS {
        return std::array::from_fn(|row| {
            let mut values: Vec<f64> = blocks.iter().map(|block| block[row]).gather();
            let unknown = values.len() - known[row] as usize;
            values.select_nth_unstable_by(unknown.saturating_sub(1), f64::total_cmp);
            median(&mut values[unknown..])
        });
    }
    for pass in 0..blocks.len() {
        for [high, low] in blocks[pass % 2..].as_chunks_mut().0 {
            for (a, b) in high.iter_mut().zip(low) {
                (*a, *b) = (higher(*a, *b), if *a < *b { *a } else { *b });
            }
        }
    }
    std::array::from_fn(|row| {
        let count = known[row] as u8 as usize;
        blocks[count.saturating_sub(1) / 2][row].midpoint(blocks[count / 2][row])
    })
}
