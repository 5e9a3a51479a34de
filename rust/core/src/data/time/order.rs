//! Putting rows in time order, without shuffling an hour that the clock repeats.

use super::TimeAxis;
use super::axis::{Rows, narrow};
use crate::cancel::progress_at;
use crate::data::sorting::sort_by_key;
use crate::error::{Error, Result};
use crate::memory::{Gather, Grow, with_room, within_memory};

impl TimeAxis<'_> {
    /// The rows in time order, or `None` if they already are.
    ///
    /// The sort is stable. A step back to a stamp that has just been passed, as at a clock change,
    /// keeps its place.
    ///
    /// ```
    /// use tsadscore::TimeAxis;
    ///
    /// assert_eq!(TimeAxis::new(&[30, 10, 20], 1)?.order()?, Some(vec![1, 2, 0]));
    /// assert_eq!(TimeAxis::new(&[10, 20, 10, 20, 30], 1)?.order()?, None);
    /// assert_eq!(TimeAxis::new(&[30, 20, 10, 20, 10], 1)?.order()?, Some(vec![4, 3, 2, 1, 0]));
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A stamp that is `i64::MIN`, which is how NumPy and pandas mark a missing one, or whose
    /// ticks do not fit in an `i64`.
    pub fn order(&self) -> Result<Option<Vec<usize>>> {
        let Rows::Listed { stamps: stamps @ ([first, .., last] | [first @ last]), unit } =
            self.rows
        else {
            return Ok(None);
        };
        let is_sorted = self.is_sorted();
        let extremes = |(low, high): (i64, i64), &stamp: &i64| (low.min(stamp), high.max(stamp));
        let (low, high) =
            if is_sorted { (*first, *last) } else { stamps.iter().fold((*first, *last), extremes) };
        if low == i64::MIN {
            return Err(Error::MissingStamp(
                stamps.iter().position(|&stamp| stamp == low).unwrap_or(0),
            ));
        }
        narrow(i128::from(low) * i128::from(unit))
            .and(narrow(i128::from(high) * i128::from(unit)))?;
        if is_sorted {
            return Ok(None);
        }
        within_memory(|| {
            let mut keys = sort_keys(stamps);
            if keys.is_sorted() {
                return Ok(None);
            }
            // Newest first, a repeated hour can only be told from disorder by reading backwards.
            let backwards: Vec<i64> = stamps.iter().rev().copied().gather();
            if first > last && !backwards.is_sorted() && sort_keys(&backwards).is_sorted() {
                return Ok(Some((0..stamps.len()).rev().gather()));
            }
            sort_by_key(&mut keys, |&x| x);
            Ok(Some(keys.into_iter().map(|(_, row)| row).gather()))
        })
    }
}

/// Each row with its stamp, except that a replayed stretch takes the latest stamp before it.
///
/// A stretch is a replay if it starts on a stamp just passed and mostly repeats such stamps.
/// Otherwise it is rows that arrived late.
fn sort_keys(stamps: &[i64]) -> Vec<(i64, usize)> {
    let mut keys: Vec<(i64, usize)> = with_room(stamps.len());
    // The keys from `rising` on ascend, and end in `peak`.
    let (mut rising, mut peak) = (0, i64::MIN);
    for stretch in stamps.chunk_by(|a, b| a <= b) {
        let is_seen =
            |stamp: &i64| keys[rising..].binary_search_by_key(stamp, |&(key, _)| key).is_ok();
        let behind = &stretch[..stretch.partition_point(|&stamp| stamp <= peak)];
        if !(is_seen(&stretch[0])
            && 2 * behind.iter().filter(|stamp| is_seen(stamp)).count() > behind.len())
        {
            (rising, peak) = (keys.len(), i64::MIN);
        }
        for &stamp in stretch {
            peak = peak.max(stamp);
            progress_at(keys.len());
            keys.put((peak, keys.len()));
        }
    }
    keys
}
