//! Predicted ranges against labelled ones, as telemanom (Hundman et al. 2018) matches them.

use crate::cancel::{Paced, progress_at};
use crate::data::sorting::{sort_by, sort_by_key};
use crate::error::{Error, Result, check_order};
use crate::memory::{Gather, filled, within_memory, zeros};
use crate::metrics::protocols::{PointReport, weighted_mean};

/// The outcome of [`match_sequences`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SequenceMatches {
    /// Labelled ranges that a prediction was credited to.
    pub true_positives: usize,
    /// Predicted ranges that overlap no labelled range.
    pub false_positives: usize,
    /// Labelled ranges that no prediction was credited to.
    pub false_negatives: usize,
    /// For each predicted range, the position of the labelled range that it was credited to.
    pub credited: Vec<Option<usize>>,
}

/// Credits each predicted range to the first labelled range, in list order, that it overlaps.
///
/// Ranges include both ends, and may be unsorted and overlap. Log-linear time.
///
/// ```
/// let matches = tsadscore::telemetry::match_sequences(&[(10, 20), (30, 40)], &[(0, 100)])?;
/// assert_eq!((matches.true_positives, matches.false_negatives), (1, 1));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A range that ends before it starts.
pub fn match_sequences(
    true_sequences: &[(i64, i64)],
    predicted: &[(i64, i64)],
) -> Result<SequenceMatches> {
    check_order("predicted", predicted.iter().map(|&range| range.into()))?;
    check_order("true_sequences", true_sequences.iter().map(|&range| range.into()))?;
    let credited = within_memory(|| Ok(first_overlaps(true_sequences, predicted)))?;
    let mut found = within_memory(|| Ok(zeros(true_sequences.len())))?;
    credited.iter().flatten().for_each(|&position| found[position] = true);
    let true_positives = found.iter().filter(|&&found| found).count();
    Ok(SequenceMatches {
        true_positives,
        false_positives: credited.iter().filter(|position| position.is_none()).count(),
        false_negatives: true_sequences.len() - true_positives,
        credited,
    })
}

/// The result of [`sequence_prf`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SequenceReport {
    /// The pooled counts and their rates, all of which are 0 without a true positive.
    pub pooled: PointReport,
    /// The F-score in which recall counts half as much as precision.
    pub f_half: f64,
}

/// Pools the true positives, false positives and false negatives of several series.
///
/// ```
/// let report = tsadscore::telemetry::sequence_prf([[1, 0, 1], [1, 0, 1]])?;
/// assert_eq!((report.pooled.precision, report.pooled.recall), (1.0, 0.5));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A total that overflows.
pub fn sequence_prf(counts: impl IntoIterator<Item = [usize; 3]>) -> Result<SequenceReport> {
    let mut totals = [0_usize; 3];
    for row in counts {
        for (total, count) in totals.iter_mut().zip(row) {
            *total = total.checked_add(count).ok_or(Error::Overflow("a total of rows"))?;
        }
    }
    let mut pooled = PointReport::from_counts(totals[0], totals[1], totals[2]);
    if pooled.true_positives == 0 {
        (pooled.precision, pooled.recall, pooled.f1) = (0.0, 0.0, 0.0);
    }
    Ok(SequenceReport { pooled, f_half: weighted_mean(pooled.precision, pooled.recall, 0.5) })
}

/// For each query, the position of the first of `ranges` that overlaps it.
///
/// Queries are answered in order of their ends. By then every range that starts early enough has
/// entered a Fenwick tree, ordered by descending end, whose prefixes hold their least position.
fn first_overlaps(ranges: &[(i64, i64)], queries: &[(i64, i64)]) -> Vec<Option<usize>> {
    let mut ends: Vec<i64> = ranges.iter().map(|&(_, end)| end).gather();
    sort_by(&mut ends, |a, b| b.cmp(a));
    let mut waiting: Vec<usize> = (0..ranges.len()).gather();
    sort_by_key(&mut waiting, |&range| std::cmp::Reverse(ranges[range].0));
    let mut order: Vec<usize> = (0..queries.len()).gather();
    sort_by_key(&mut order, |&query| queries[query].1);

    let mut tree = filled(ranges.len() + 1, usize::MAX);
    let mut first = filled(queries.len(), None);
    for query in order.into_iter().paced() {
        let (start, end) = queries[query];
        while let Some(range) = waiting.pop_if(|&mut range| ranges[range].0 <= end) {
            progress_at(waiting.len());
            let mut node = ends.partition_point(|&other| other > ranges[range].1) + 1;
            while node < tree.len() {
                tree[node] = tree[node].min(range);
                node += node & node.wrapping_neg();
            }
        }
        let (mut node, mut least) = (ends.partition_point(|&other| other >= start), usize::MAX);
        while node > 0 {
            least = least.min(tree[node]);
            node &= node - 1;
        }
        first[query] = (least != usize::MAX).then_some(least);
    }
    first
}
