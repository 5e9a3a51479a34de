//! A sum whose terms can be taken out again without rounding errors building up.
//!
//! A sweep replaces terms of a sum millions of times, and in a plain float each replacement would
//! leave a rounding error behind. Here a term is split into a multiple of 2^-21 and a tiny rest.
//! Sums of those multiples fit in a float exactly, so only the sum of the rests is ever rounded.

/// A sum of terms in [0, 1].
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ExactSum {
    leading: f64,
    rest: f64,
}

/// Adding and then subtracting this rounds a term to 21 binary places. The other 32 bits of a
/// float leave room for a sum of 2^32 terms.
const ROUNDER: f64 = (1_u64 << 31) as f64;

impl ExactSum {
    /// Replaces a term that was added earlier.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: f64, new: f64) {
        // A term may stray from [0, 1] by its own rounding.
        debug_assert!([old, new].iter().all(|term| (-1e-6..=1.0 + 1e-6).contains(term)));
        let [old_leading, new_leading] = [old, new].map(|term| (term + ROUNDER) - ROUNDER);
        self.leading += new_leading - old_leading;
        self.rest += (new - new_leading) - (old - old_leading);
    }

    #[inline(always)]
    pub(crate) fn get(self) -> f64 {
        self.leading + self.rest
    }
}
