//! Train and test folds that never train on the future.

use std::ops::Range;

use crate::error::{Error, Result, check_range};
use crate::memory::{Gather, within_memory};

/// The layout of the folds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SplitMode {
    /// Consecutive blocks, each cut by the ratio.
    Blocks,
    /// Ever longer prefixes, each cut by the ratio.
    Nested,
    /// Train on ever more blocks, and test on the next one.
    Expanding,
    /// Train on ever more blocks, and test on all that follows.
    ExpandingToEnd,
}

/// The rows of one fold.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Fold {
    /// Rows to train on.
    pub train: Range<usize>,
    /// Rows to test on, which follow at once.
    pub test: Range<usize>,
}

/// Splits `len` rows into `n_splits` folds. The last one takes the remainder.
///
/// ```
/// let folds = tsadscore::split_train_test(10, tsadscore::SplitMode::Expanding, 2, 0.7)?;
/// assert_eq!((folds[1].train.clone(), folds[1].test.clone()), (0..6, 6..10));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// No splits, a ratio outside (0, 1), or a fold with an empty side.
pub fn split_train_test(
    len: usize,
    mode: SplitMode,
    n_splits: usize,
    train_ratio: f64,
) -> Result<Vec<Fold>> {
    check_range("n_splits", n_splits, 1..=usize::MAX)?;
    if !(train_ratio > 0.0 && train_ratio < 1.0) {
        return Err(Error::out_of_range("train_ratio", "strictly between 0 and 1", train_ratio));
    }
    let by_ratio = matches!(mode, SplitMode::Blocks | SplitMode::Nested);
    let block = len / n_splits.saturating_add(usize::from(!by_ratio));
    let fold = |index: usize| {
        let is_last = index + 1 == n_splits || mode == SplitMode::ExpandingToEnd;
        let start = if mode == SplitMode::Blocks { index * block } else { 0 };
        let end = if is_last { len } else { (index + 1 + usize::from(!by_ratio)) * block };
        let cut = if by_ratio {
            start.saturating_add(((end - start) as f64 * train_ratio).round_ties_even() as usize)
        } else {
            (index + 1) * block
        };
        let fold = Fold { train: start..cut, test: cut..end };
        if fold.train.is_empty() || fold.test.is_empty() {
            Err(Error::EmptyFold { index, len })
        } else {
            Ok(fold)
        }
    };
    // More folds than rows are refused as empty, before they can be too many for memory.
    fold(0)?;
    within_memory(|| (0..n_splits).map(fold).try_gather())
}
