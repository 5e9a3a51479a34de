//! Several detectors combined row by row. NaN is "unknown" in inputs and results alike.

mod joined;
mod normalize;
mod scores;
mod verdicts;

pub use normalize::Normalize;
pub use scores::{Reduce, combine_scores};
pub use verdicts::{Rule, combine_verdicts};

use crate::cancel::progress;
use crate::data::scores::Scores;
use crate::error::{Result, check_lengths};
use crate::memory::{Grow, with_room};
use crate::simd::BLOCK;

/// The one length of all `inputs`.
fn common_len(inputs: &[Scores]) -> Result<usize> {
    let len = inputs.first().map_or(0, |input| input.len());
    inputs.iter().try_for_each(|input| check_lengths(len, input.len()))?;
    Ok(len)
}

/// `len` values, from a function that gives each block of them.
#[inline(always)]
fn by_block(len: usize, n_inputs: usize, mut block: impl FnMut(usize) -> [f64; BLOCK]) -> Vec<f64> {
    let mut values = with_room(len.next_multiple_of(BLOCK));
    for index in 0..len.div_ceil(BLOCK) {
        progress(BLOCK * n_inputs);
        values.put_all(block(index));
    }
    values.truncate(len);
    values
}
