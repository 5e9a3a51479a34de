//! The one error type, and the checks that many functions share.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// The result of any fallible function of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an input was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two series that are paired row by row differ in length.
    #[error("the lengths of the two series must match, but are {0} and {1}")]
    LengthMismatch(usize, usize),

    /// A label is negative. Libraries disagree on what -1 means, so it is never guessed.
    #[error("labels cannot be negative, but position {position} is {value}")]
    NegativeLabel {
        /// Where the first negative label is.
        position: usize,
        /// That label.
        value: f64,
    },

    /// Labels hold two different fractions, as when scores and labels are swapped.
    #[error("labels hold the fractions {0:?} and {1:?}: are labels and scores swapped?")]
    ScoresAsLabels(f64, f64),

    /// Labels hold two different values above 1 and at most one 0, as a list of positions does.
    #[error("labels hold {0} and {1}, and at most one 0: are they positions or scores?")]
    PositionsAsLabels(f64, f64),

    /// A range ends before it starts.
    #[error("{name}[{position}] ends at {end}, before its start at {start}")]
    ReversedRange {
        /// The argument that holds the range.
        name: &'static str,
        /// Where the range is in that argument.
        position: usize,
        /// Its start.
        start: i64,
        /// Its end.
        end: i64,
    },

    /// An option or a size is outside what the function accepts.
    #[error("{name} must be {expected}, not {value}")]
    OutOfRange {
        /// The argument at fault.
        name: &'static str,
        /// What it may be.
        expected: String,
        /// What it was.
        value: String,
    },

    /// An option that is set by its keyword got a value of the wrong kind.
    #[error("{name} must be {expected}, not {value}")]
    WrongType {
        /// The option.
        name: &'static str,
        /// What it takes.
        expected: &'static str,
        /// What it got.
        value: String,
    },

    /// A metric or protocol has no option of this keyword.
    #[error("{owner} has no option '{keyword}'; it has {valid}")]
    UnknownOption {
        /// The metric or protocol.
        owner: String,
        /// The keyword that was given.
        keyword: String,
        /// The keywords that it has.
        valid: String,
    },

    /// No metric has this name.
    #[error("there is no metric {name:?}. The nearest names are {}.", nearest.join(", "))]
    UnknownMetric {
        /// The name that was given.
        name: String,
        /// The most similar names, nearest first.
        nearest: Vec<&'static str>,
    },

    /// A time or a duration does not fit in an `i64`.
    #[error("{0} would overflow the range of 64-bit integers")]
    Overflow(&'static str),

    /// The row at this position has no stamp.
    #[error("the time of row {0} is missing (NaT or null): drop the row or fill it in")]
    MissingStamp(usize),

    /// This stamp occurs twice on an axis that is to be joined with a different one.
    #[error(
        "the stamp {0} repeats or steps back, so its rows cannot be paired with those of another axis"
    )]
    RepeatedStamp(i64),

    /// The input at this position holds just -1 and 1, both of which would count as anomalous.
    #[error("input {0} holds only -1 and 1, and both would count as anomalous")]
    SignedVerdicts(usize),

    /// A fold has no rows to train on, or none to test on.
    #[error(
        "fold {index} of {len} rows would be empty on one side: lower n_splits, or move train_ratio towards 0.5"
    )]
    EmptyFold {
        /// Which fold.
        index: usize,
        /// The number of rows that were to be split.
        len: usize,
    },

    /// The protocol cannot try every threshold in reasonable time.
    #[error(
        "this protocol has no exact sweep, and so no curve. Search it on a grid: pass n_thresholds \
         to best_threshold, or as an option of the metric."
    )]
    NoExactSweep,

    /// A threshold rule has no score to go by.
    #[error(
        "a threshold cannot be fitted, since none of the scores that it is fitted on is finite"
    )]
    NothingToFit,

    /// Too few scores lie above the start of a tail.
    #[error(
        "a tail needs {least} scores above the {level} quantile, but there are {found}. Lower \
         level, fit on more scores, or use Quantile.",
        least = crate::MIN_EXCESSES
    )]
    TooFewExcesses {
        /// How many do.
        found: usize,
        /// The quantile at which the tail starts.
        level: f64,
    },

    /// The metric of this name has no true value for an interval to cover.
    #[error(
        "{0} has no error bars, since for a weak detector its value does not settle as a series \
         grows. Use range_based_f1 with a threshold."
    )]
    DoesNotSettle(&'static str),

    /// So many incidents overlap that a sweep over thresholds would take very long.
    #[error(
        "incidents overlap too much: a page could catch {per_row} of them at the average row of \
         scores, and at most {most} are allowed here. Merge the incidents of one outage, tell \
         series apart by key, or shorten early and late."
    )]
    TooMuchOverlap {
        /// How many incidents a page could catch, on average over the rows.
        per_row: usize,
        /// The limit for this number of rows.
        most: usize,
    },

    /// The caller asked a long computation to stop.
    #[error("the computation was cancelled")]
    Cancelled,

    /// A buffer of about this many bytes does not fit in memory.
    #[error("there is not enough memory for {0} more bytes")]
    OutOfMemory(usize),
}

impl Error {
    #[cold]
    pub(crate) fn out_of_range(
        name: &'static str,
        expected: impl Display,
        value: impl Display,
    ) -> Self {
        let (expected, value) = (expected.to_string(), value.to_string());
        Self::OutOfRange { name, expected, value }
    }
}

pub(crate) fn check_lengths(first: usize, second: usize) -> Result<()> {
    if first == second { Ok(()) } else { Err(Error::LengthMismatch(first, second)) }
}

pub(crate) fn check_range<T: PartialOrd + Display>(
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let expected = format!("between {} and {}", range.start(), range.end());
    Err(Error::out_of_range(name, expected, value))
}

/// Checks that no `[start, end]` is reversed.
pub(crate) fn check_order(
    name: &'static str,
    ranges: impl Iterator<Item = [i64; 2]>,
) -> Result<()> {
    match ranges.enumerate().find(|(_, [start, end])| end < start) {
        Some((position, [start, end])) => Err(Error::ReversedRange { name, position, start, end }),
        None => Ok(()),
    }
}

pub(crate) fn check_threshold(threshold: Option<f64>) -> Result<()> {
    match threshold {
        Some(nan) if nan.is_nan() => Err(Error::out_of_range("threshold", "a number", nan)),
        _ => Ok(()),
    }
}

/// Checks a share that may be 1 but not 0.
pub(crate) fn check_positive_share(name: &'static str, value: f64) -> Result<()> {
    if value > 0.0 && value <= 1.0 {
        Ok(())
    } else {
        Err(Error::out_of_range(name, "in (0, 1]", value))
    }
}

/// Refuses a job of `passes` passes over `samples`, unless they are few or the job is small.
pub(crate) fn check_work(
    name: &'static str,
    passes: usize,
    samples: usize,
    (few, small): (usize, usize),
) -> Result<()> {
    let most = few.max(small / samples.max(1));
    if passes <= most {
        return Ok(());
    }
    let expected = format!("at most {most} here, as each takes a pass over {samples} samples");
    Err(Error::out_of_range(name, expected, passes))
}
