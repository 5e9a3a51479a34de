//! The maximum of a sliding window, in O(n) time for any width.

/// Replaces each value by the highest of the last `width` values, ignoring NaN.
///
/// Cut into blocks of `width`, a window is the tail of one block and the head of the next, so two
/// running maxima per block answer every window.
pub(crate) fn trailing_max(values: &mut [f64], width: usize) {
    // From the back, so that the block before is still unchanged.
    for block in (0..values.len().div_ceil(width)).rev() {
        let (before, rest) = values.split_at_mut(block * width);
        let len = width.min(rest.len());
        let mut head = f64::NAN;
        for value in &mut rest[..len] {
            head = value.max(head);
            *value = head;
        }
        if block > 0 {
            let mut tail = f64::NAN;
            for (offset, &value) in before[before.len() - width + 1..].iter().enumerate().rev() {
                tail = value.max(tail);
                if offset < len {
                    rest[offset] = rest[offset].max(tail);
                }
            }
        }
    }
}
