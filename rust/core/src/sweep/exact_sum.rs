//! A sum whose terms can be taken out again without leaving rounding errors behind.

/// A sum of terms in [0, 1], held in fixed point.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ExactSum(i128);

const ONE: f64 = (1_u64 << 62) as f64;

impl ExactSum {
    /// Replaces a term that was added earlier. NaN counts as 0.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: f64, new: f64) {
        self.0 += i128::from((new * ONE) as i64 - (old * ONE) as i64);
    }

    #[inline(always)]
    pub(crate) fn get(self) -> f64 {
        // In two parts, because converting 128 bits at once is a slow library call.
        let (whole, fraction) = ((self.0 >> 62) as i64, self.0 as i64 & ((1 << 62) - 1));
        whole as f64 + fraction as f64 / ONE
    }
}
