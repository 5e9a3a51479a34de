//! The score of SKAB's change-point leaderboard.
//!
//! Ticks are doubled here, so that half a window is a whole number.

use std::f64::consts::{FRAC_PI_2, PI};

use super::nab::Profile;
use crate::cancel::Paced;
use crate::data::labels::Labels;
use crate::data::statistics::mean;
use crate::data::time::TimeAxis;
use crate::error::{Result, check_lengths, check_range};
use crate::memory::{Gather, Grow, within_memory};

/// The reward falls in this many steps across a window.
const STEPS: f64 = 1000.0;

/// Where the window of a change point lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Placement {
    /// It starts at the change point, as on SKAB's leaderboard.
    #[default]
    After,
    /// It ends there.
    Before,
    /// It is centred there.
    Around,
}

/// The true and the predicted change points of one series: each flagged row is one.
#[derive(Debug, Clone, Copy)]
pub struct ChangePoints<'a> {
    /// In time order.
    pub axis: TimeAxis<'a>,
    /// A label for each row.
    pub truth: &'a Labels,
    /// A verdict for each row.
    pub flagged: &'a Labels,
}

/// The result of [`change_point_score`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ChangePointScore {
    /// 0 for silence, and 100 for a flag at the start of every window. NaN without change points.
    pub score: f64,
    /// Windows without a flag.
    pub n_missed: usize,
    /// Flagged rows outside all windows.
    pub n_false: usize,
    /// The mean ticks to a window's first flag from its start, or for [`Placement::Before`] from
    /// the flag to its end, or for [`Placement::Around`] from its middle. NaN if all are missed.
    pub mean_delay: f64,
}

/// One score for all series. Each change point has a window of `window` ticks, with both ends.
///
/// A window that would overlap the one before starts where that ends. Its first flag earns more
/// the earlier it comes, and later ones are ignored.
///
/// ```
/// use tsadscore::{ChangePoints, Labels, Placement, Profile, TimeAxis};
///
/// let (truth, flagged) = (&Labels::new(&[0, 1, 0, 0, 0])?, &Labels::new(&[0, 1, 1, 0, 0])?);
/// let series = ChangePoints { axis: TimeAxis::positions(5), truth, flagged };
/// let result = tsadscore::change_point_score(&[series], 2, Placement::After, Profile::Standard)?;
/// assert_eq!((result.score, result.n_false), (100.0, 0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Unequal lengths, an axis that steps back, or a window below 1.
pub fn change_point_score(
    corpus: &[ChangePoints],
    window: i64,
    placement: Placement,
    profile: Profile,
) -> Result<ChangePointScore> {
    check_range("window", window, 1..=i64::MAX)?;
    within_memory(|| {
        let (false_cost, miss_cost) = profile.costs();
        let (mut rewards, mut delays, mut n_missed, mut n_false) = (0.0, Vec::new(), 0, 0);
        for &ChangePoints { axis, truth, flagged } in corpus {
            check_lengths(truth.len(), flagged.len())?;
            check_lengths(truth.len(), axis.len())?;
            axis.check_forward(1)?;
            let [points, flags] = [truth, flagged]
                .map(|rows| rows.anomalous().map(|row| 2 * axis.tick(row)).gather());
            n_false += flags.len();
            let mut n_passed = 0;
            for [start, end] in windows(points, window.into(), placement).paced() {
                let inside =
                    flags.partition_point(|&x| x < start)..flags.partition_point(|&x| x <= end);
                n_false -= inside.end - inside.start.max(n_passed);
                n_passed = inside.end;
                let Some(&first) = flags[inside].first() else {
                    n_missed += 1;
                    continue;
                };
                rewards += reward((first - start) as f64 / (end - start) as f64, false_cost);
                delays.put(match placement {
                    Placement::After => (first - start) as f64 / 2.0,
                    Placement::Before => (end - first) as f64 / 2.0,
                    Placement::Around => (2 * first - start - end) as f64 / 4.0,
                });
            }
        }
        let (n_hit, n_windows) = (delays.len() as f64, (delays.len() + n_missed) as f64);
        let above_silence = rewards + miss_cost * n_hit - false_cost * n_false as f64;
        let score = 100.0 * above_silence / (n_windows * (1.0 + miss_cost));
        let score = if n_windows > 0.0 { score } else { f64::NAN };
        Ok(ChangePointScore { score, n_missed, n_false, mean_delay: mean(&delays) })
    })
}

fn windows(
    mut points: Vec<i128>,
    width: i128,
    placement: Placement,
) -> impl Iterator<Item = [i128; 2]> {
    let lead = match placement {
        Placement::After => 0,
        Placement::Around => width,
        Placement::Before => 2 * width,
    };
    points.dedup();
    let mut previous_end = i128::MIN;
    points.into_iter().map(move |point| {
        let start = previous_end.max(point - lead);
        previous_end = point - lead + 2 * width;
        [start, previous_end]
    })
}

/// From 1 at the start of a window to the cost of a false alarm at its end.
fn reward(share: f64, false_cost: f64) -> f64 {
    let step = (share * STEPS).floor().min(STEPS - 1.0);
    let fall = (PI * step / (STEPS - 1.0) - FRAC_PI_2).tanh() / FRAC_PI_2.tanh();
    1.0 - (1.0 + false_cost) * (1.0 + fall) / 2.0
}
