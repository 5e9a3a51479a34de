//! Summaries of values that hold no NaN.

use crate::data::sorting::sort_by;
use crate::memory::{Gather, zeros};

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Reorders `values`.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    middle_pair(values, f64::total_cmp).map_or(f64::NAN, |(low, high)| low.midpoint(high))
}

/// The two middle values, which are one and the same for an odd count. Reorders `values`.
pub(crate) fn middle_pair<T: Copy>(
    values: &mut [T],
    order: impl Fn(&T, &T) -> std::cmp::Ordering,
) -> Option<(T, T)> {
    let count = values.len();
    if count == 0 {
        return None;
    }
    let (lower, &mut high, _) = values.select_nth_unstable_by(count / 2, &order);
    let low = if count % 2 == 1 { high } else { lower.iter().copied().max_by(&order)? };
    Some((low, high))
}

/// The `n`-th highest of `values`, counting from 1, or minus infinity if there are fewer.
pub(crate) fn nth_highest(mut values: Vec<f64>, n: usize) -> f64 {
    if n > values.len() {
        f64::NEG_INFINITY
    } else {
        *values.select_nth_unstable_by(n - 1, |a, b| b.total_cmp(a)).1
    }
}

/// The rank of each value, from 1 for the lowest. Ties share the mean of their ranks.
pub(crate) fn midranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).gather();
    sort_by(&mut order, |&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (zeros(values.len()), 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&index| ranks[index] = rank);
        below += tied.len();
    }
    ranks
}

/// The lowest and the highest of these ticks, or zeros if there are none.
pub(crate) fn span_of(ticks: impl Iterator<Item = i64>) -> [i64; 2] {
    let widen = |[first, last]: [i64; 2], [tick, _]: [i64; 2]| [first.min(tick), last.max(tick)];
    ticks.map(|tick| [tick; 2]).reduce(widen).unwrap_or_default()
}
