//! A sum whose terms can be taken out again without rounding errors building up.

/// A sum of terms in [0, 1], never NaN. Their leading bits add up exactly, and the rest is so small
/// that its rounding does not show.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ExactSum {
    leading: f64,
    rest: f64,
}

/// Adding this rounds a term to 21 bits, which leaves 32 for the number of terms.
const ROUNDER: f64 = (1_u64 << 31) as f64;

impl ExactSum {
    /// Replaces a term that was added earlier.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: f64, new: f64) {
        let [old_leading, new_leading] = [old, new].map(|term| (term + ROUNDER) - ROUNDER);
        self.leading += new_leading - old_leading;
        self.rest += (new - new_leading) - (old - old_leading);
    }

    #[inline(always)]
    pub(crate) fn get(self) -> f64 {
        self.leading + self.rest
    }
}
