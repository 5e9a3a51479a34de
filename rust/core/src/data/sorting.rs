//! Sorts that can be cancelled, and that take no memory except through [`crate::memory`].

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::cancel::{progress, progress_at};
use crate::memory::{Gather, with_room};

/// Fewer values are sorted too soon for a count of comparisons to be worth its time.
const LONG: usize = 1 << 21;

/// As `sort_unstable_by`.
pub(crate) fn sort_by<T>(values: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    if values.len() < LONG {
        progress(values.len());
        return values.sort_unstable_by(order);
    }
    let mut comparisons = 0;
    values.sort_unstable_by(|a, b| {
        comparisons += 1;
        progress_at(comparisons);
        order(a, b)
    });
}

/// As `sort_unstable_by_key`.
pub(crate) fn sort_by_key<T, K: Ord>(values: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(values, |a, b| key(a).cmp(&key(b)));
}

/// A stable sort, which takes linear time if `values` are a few sorted stretches.
pub(crate) fn merge_sort_by_key<T: Copy, K: Ord>(values: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut lengths = values.chunk_by(|a, b| key(a) <= key(b)).map(<[T]>::len).gather();
    let mut merged = with_room(if lengths.len() > 1 { values.len() } else { 0 });
    while lengths.len() > 1 {
        for pair in lengths.chunks(2) {
            let both = &values[merged.len()..][..pair.iter().sum()];
            merge(both.split_at(pair[0]), &key, &mut merged);
        }
        lengths = lengths.chunks(2).map(|pair| pair.iter().sum()).gather();
        std::mem::swap(values, &mut merged);
        merged.clear();
    }
}

/// Appends to `merged`, which has the room. Of two equal values, the left one goes first.
fn merge<T: Copy, K: Ord>((left, right): (&[T], &[T]), key: impl Fn(&T) -> K, merged: &mut Vec<T>) {
    let (mut from_left, mut from_right) = (0, 0);
    while let (Some(a), Some(b)) = (left.get(from_left), right.get(from_right)) {
        progress_at(merged.len());
        let is_left = key(a) <= key(b);
        merged.push(*select_unpredictable(is_left, a, b));
        from_left += usize::from(is_left);
        from_right += usize::from(!is_left);
    }
    merged.extend_from_slice(&left[from_left..]);
    merged.extend_from_slice(&right[from_right..]);
}
