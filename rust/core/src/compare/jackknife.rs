//! Scoring a series without each of its blocks in turn.
//!
//! Neighbouring rows are far from independent, and events differ in difficulty. So the unit of
//! evidence is the event with the normal rows around it, and blocks hold whole events.

use std::cmp::Reverse;
use std::ops::Range;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::data::labels::Labels;
use crate::data::scores::Scores;
use crate::data::sorting::sort_by_key;
use crate::data::statistics::mean;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::memory::{Gather, copied, zeros};

/// More blocks cost time, and add little once Student's t is close to the normal distribution.
const MOST_BLOCKS: usize = 20;

/// The rows, cut midway between events into blocks with nearly as many events each.
pub(super) fn blocks(truth: &Labels) -> Vec<Range<usize>> {
    let events = truth.runs();
    let count = events.len().min(MOST_BLOCKS);
    // Rounding down leaves a normal row before each block's first event, so that leaving a block
    // out never joins two events.
    let border = |block: usize| match block * events.len() / count {
        0 => 0,
        next if next == events.len() => truth.len(),
        next => events[next - 1].end.midpoint(events[next].start),
    };
    (0..count).map(|block| border(block)..border(block + 1)).gather()
}

/// `measure` of the series without each of `blocks`, which follow one another from the first row.
pub(super) fn leave_each_out(
    series: &Series,
    blocks: &[Range<usize>],
    measure: impl FnMut(&Series) -> Result<f64>,
) -> Result<Vec<f64>> {
    match series.scores {
        Scores::F32(scores) => leave_each_out_of(&series.truth, scores, blocks, measure),
        Scores::F64(scores) => leave_each_out_of(&series.truth, scores, blocks, measure),
    }
}

fn leave_each_out_of<T: Copy>(
    truth: &Labels,
    scores: &[T],
    blocks: &[Range<usize>],
    mut measure: impl FnMut(&Series) -> Result<f64>,
) -> Result<Vec<f64>>
where
    for<'a> &'a [T]: Into<Scores<'a>>,
{
    // The rows after a block stay where they are, and those before it move up to meet them.
    let mut rest = copied(scores);
    let without = |block: &Range<usize>| {
        rest[block.len()..block.end].copy_from_slice(&scores[..block.start]);
        measure(&Series::new(&truth.without(block.clone()), &rest[block.len()..])?)
    };
    blocks.iter().map(without).try_gather()
}

/// `measure` of the series if the detector had given `score` to the `count` longest events.
pub(super) fn with_longest_scored(
    series: &Series,
    count: usize,
    score: f64,
    measure: impl FnOnce(&Series) -> Result<f64>,
) -> Result<f64> {
    let mut events = copied(series.truth.runs());
    sort_by_key(&mut events, |event| (Reverse(event.len()), event.start));
    let mut scores = zeros(series.truth.len());
    series.scores.read(0, &mut scores);
    for event in events.into_iter().take(count) {
        scores[event].fill(score);
    }
    measure(&Series::new(&*series.truth, &scores)?)
}

/// How far an estimate may be from the truth, judged by its values without each block.
pub(super) struct Spread {
    pub(super) standard_error: f64,
    student: StudentsT,
}

impl Spread {
    /// `None` for fewer than two values.
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        // Blocks differ far more than normal draws do, so their variance is only as sure as that of
        // half as many. With all the degrees of freedom, equal detectors differed too often.
        let student = StudentsT::new(0.0, 1.0, (count - 1.0) / 2.0).ok()?;
        Some(Self { standard_error: standard_error(values), student })
    }

    /// Half the width of an interval at this `level`.
    pub(super) fn margin(&self, level: f64) -> f64 {
        if self.standard_error == 0.0 {
            return 0.0;
        }
        self.standard_error * self.student.inverse_cdf(level.midpoint(1.0))
    }

    /// The two-sided p-value of `estimate`, if the truth is 0.
    pub(super) fn p_value(&self, estimate: f64) -> f64 {
        if estimate == 0.0 {
            return 1.0;
        }
        2.0 * self.student.sf(estimate.abs() / self.standard_error)
    }
}

/// Of an estimate, from its `values` without each part of the data in turn. There must be one.
pub(super) fn standard_error(values: &[f64]) -> f64 {
    // From the first value, so that equal values have a spread of exactly 0.
    let offsets: Vec<f64> = values.iter().map(|value| value - values[0]).gather();
    let (centre, count) = (mean(&offsets), values.len() as f64);
    let squares: f64 = offsets.iter().map(|offset| (offset - centre).powi(2)).sum();
    (squares * (count - 1.0) / count).sqrt()
}
