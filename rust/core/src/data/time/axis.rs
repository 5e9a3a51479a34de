//! The stamps of a series' rows, and the period between them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::data::sorting::sort_by_key;
use crate::data::statistics::middle_pair;
use crate::error::{Error, Result, check_range};
use crate::memory::{Gather, copied};
use crate::simd::vectorised;

/// When each row of a series was sampled, in the ticks of [`Events`](crate::Events).
///
/// ```
/// use tsadscore::TimeAxis;
///
/// let seconds = TimeAxis::new(&[0, 60, 120, 180], 1_000_000_000)?;
/// assert_eq!(seconds.period(), Some(60_000_000_000));
/// assert_eq!(TimeAxis::positions(4).period(), Some(1));
/// assert!(TimeAxis::regular(0, 0, 4).is_err());
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct TimeAxis<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) len: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rows<'a> {
    /// A positive step from the first tick on.
    Regular {
        first: i64,
        step: i64,
    },
    Listed {
        stamps: &'a [i64],
        unit: i64,
    },
}

/// A period that is not constant needs at least this many steps near it.
const LEAST_STEADY_STEPS: usize = 10;

impl<'a> TimeAxis<'a> {
    /// Stamps in any unit, each worth `ticks_per_unit` ticks. They are not copied.
    ///
    /// # Errors
    /// A unit below 1.
    pub fn new(stamps: &'a [i64], ticks_per_unit: i64) -> Result<Self> {
        check_range("ticks_per_unit", ticks_per_unit, 1..=i64::MAX)?;
        Ok(Self { rows: Rows::Listed { stamps, unit: ticks_per_unit }, len: stamps.len() })
    }

    /// `len` rows that are `step` ticks apart. No method needs a pass over them.
    ///
    /// # Errors
    /// A step below 1.
    pub fn regular(first: i64, step: i64, len: usize) -> Result<Self> {
        check_range("step", step, 1..=i64::MAX)?;
        Ok(Self { rows: Rows::Regular { first, step }, len })
    }

    /// The axis 0, 1, 2, … of a series without stamps.
    pub fn positions(len: usize) -> Self {
        Self { rows: Rows::Regular { first: 0, step: 1 }, len }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first tick and the step, if it was built as regular, or if three or more rows all rise
    /// by the same step.
    pub fn as_regular(&self) -> Option<(i64, i64)> {
        let (first, step) = match self.rows {
            Rows::Regular { first, step } => (first, step),
            Rows::Listed { stamps: stamps @ &[first, second, _, ..], .. } => {
                let (step, last) = (self.tick(1) - self.tick(0), self.tick(self.len - 1));
                let [start, step, end] = [self.tick(0), step, last].map(|tick| narrow(tick).ok());
                // Checking the ends first spares most irregular axes the pass, and rules out wrapping.
                let ends_fit = i128::from(end?)
                    == i128::from(start?) + i128::from(step?) * (self.len - 1) as i128;
                let is_regular = first != i64::MIN
                    && ends_fit
                    && vectorised!(all_step_by(stamps, second.wrapping_sub(first)));
                is_regular.then_some((start?, step?))?
            }
            Rows::Listed { .. } => return None,
        };
        (step > 0).then_some((first, step))
    }

    /// The sampling period in ticks, if the rows have one.
    ///
    /// It is the constant step of three or more rows. With dropouts or jitter it is the median
    /// step, provided that over half of the steps, and at least ten, are within 10% of it.
    pub fn period(&self) -> Option<i64> {
        if let Some((_, step)) = self.as_regular() {
            return Some(step);
        }
        let Rows::Listed { stamps, unit } = self.rows else { return None };
        let mut steps: Vec<i64> =
            stamps.iter().zip(stamps.get(1..)?).map(|(a, b)| b.saturating_sub(*a)).gather();
        let (low, high) = middle_pair(&mut steps, i64::cmp)?;
        let median = low.midpoint(high);
        let steady =
            steps.iter().filter(|step| step.abs_diff(median) <= median.unsigned_abs() / 10).count();
        let period =
            (i128::from(low) * i128::from(unit)).midpoint(i128::from(high) * i128::from(unit));
        narrow(period).ok().filter(|&period| {
            period > 0 && steady >= LEAST_STEADY_STEPS && 2 * steady > steps.len()
        })
    }

    /// The number of rows minus the number of distinct stamps, in whatever order they come.
    ///
    /// ```
    /// assert_eq!(tsadscore::TimeAxis::new(&[10, 20, 10, 10], 1)?.n_repeats(), 2);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn n_repeats(&self) -> usize {
        let Rows::Listed { stamps, .. } = self.rows else { return 0 };
        if self.is_sorted() {
            return vectorised!(count_ties(stamps));
        }
        let mut sorted = copied(stamps);
        sort_by_key(&mut sorted, |&x| x);
        vectorised!(count_ties(&sorted))
    }

    /// Whether the two axes hold the same instants in the same rows, whatever their units.
    pub fn matches(&self, other: &Self) -> bool {
        self.len == other.len
            && (self.rows == other.rows
                || (0..self.len).all(|row| self.tick(row) == other.tick(row)))
    }

    /// Wide, so that sums and differences cannot overflow before [`narrow`] checks them.
    #[inline]
    pub(crate) fn tick(&self, row: usize) -> i128 {
        match self.rows {
            Rows::Regular { first, step } => {
                i128::from(first) + i128::from(step) * i128::from(row as i64)
            }
            Rows::Listed { stamps, unit } => i128::from(stamps[row]) * i128::from(unit),
        }
    }

    /// Checks that time never steps back, and that every row, with its period, lies within `i64`.
    pub(crate) fn check_forward(&self, period: i64) -> Result<()> {
        check_period(Some(period))?;
        if !self.is_sorted() {
            return Err(Error::out_of_range("the axis", "in time order", "one that steps back"));
        }
        if let Some(last) = self.len.checked_sub(1) {
            narrow(self.tick(0))?;
            narrow(self.tick(last) + i128::from(period))?;
        }
        Ok(())
    }

    /// Whether time never steps back.
    pub(super) fn is_sorted(&self) -> bool {
        match self.rows {
            Rows::Regular { .. } => true,
            Rows::Listed { stamps, .. } => vectorised!(never_falls(stamps)),
        }
    }
}

pub(super) fn check_period(period: Option<i64>) -> Result<()> {
    check_range("period", period.unwrap_or(1), 1..=i64::MAX)
}

pub(super) fn narrow(tick: i128) -> Result<i64> {
    i64::try_from(tick)
        .map_err(|_| Error::Overflow("a time in nanoseconds (the years 1678 to 2262)"))
}

#[simd]
fn all_step_by<S: Simd>(_: S, stamps: &[i64], step: i64) -> bool {
    let mut differences = 0;
    for (a, b) in stamps.iter().zip(&stamps[1..]) {
        differences |= b.wrapping_sub(*a) ^ step;
    }
    differences == 0
}

#[simd]
fn count_ties<S: Simd>(_: S, stamps: &[i64]) -> usize {
    let mut ties = 0;
    for (a, b) in stamps.iter().zip(stamps.get(1..).unwrap_or_default()) {
        ties += usize::from(a == b);
    }
    ties
}

#[simd]
fn never_falls<S: Simd>(_: S, stamps: &[i64]) -> bool {
    let mut falls = 0;
    for (a, b) in stamps.iter().zip(stamps.get(1..).unwrap_or_default()) {
        falls |= i64::from(b < a);
    }
    falls == 0
}
