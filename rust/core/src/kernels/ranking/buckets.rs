//! An order-preserving map from scores to buckets, shaped to the scores at hand.
//!
//! Sorting and searching by bucket are quick only if the buckets are about equally full. Buckets of
//! equal width would put nearly all of a heavy-tailed series into one. So a few scales are tried on
//! the quantiles of the scores, and the one that spreads them best is cut into equal steps.

use crate::data::scores::Scores;

/// Sends higher scores to earlier buckets.
///
/// The bits of a positive float grow like its logarithm, and linearly within one power of two.
/// So the bits of `|x - centre| + width` are a scale that is linear within `width` of the centre
/// and logarithmic beyond: one formula serves bell curves, heavy tails and scores piled up at 1.
/// Every step is monotonic, so a poor fit costs time but never changes a result.
#[derive(Debug, Clone, Copy)]
pub(super) struct Buckets {
    /// Scores are clamped to `low..=high`.
    low: f64,
    high: f64,
    centre: f64,
    width: f64,
    /// The position of `high` on the scale, where bucket 0 begins.
    top: u64,
    /// Each bucket spans `2^shift` positions.
    shift: u32,
}

/// How many evenly spaced quantiles a fit looks at.
pub(super) const QUANTILES: usize = 17;

/// The scales to try, as the quantile at their centre and the one that sets their width.
/// Quantile 0 is the highest score, 8 the median and 16 the lowest.
const SHAPES: [(usize, usize); 5] = [
    (16, 0),  // linear throughout, for evenly spread scores
    (8, 12),  // linear around the median, for a bell with two tails
    (16, 8),  // linear up to the median, for a long upper tail
    (16, 15), // logarithmic almost throughout, for scores of many magnitudes
    (0, 2),   // finest near the top, for scores piled up below a limit
];

impl Buckets {
    /// Between `most / 2` and `most + 1` buckets, as evenly filled as the quantiles allow.
    ///
    /// The quantiles descend, and run from the highest score to the lowest.
    #[inline(always)]
    pub(super) fn fit(quantiles: &[f64; QUANTILES], most: usize) -> Self {
        debug_assert!(quantiles.is_sorted_by(|a, b| a >= b));
        debug_assert!(most >= 2, "one bucket could need a shift by all 64 bits");
        // Infinite scores join the end buckets, in place of stretching the scale.
        let mut finite = quantiles.iter().copied().filter(|x| x.is_finite());
        let high = finite.next().unwrap_or(0.0);
        let low = finite.next_back().unwrap_or(high);

        let mut best = Self { low, high, centre: low, width: 0.0, top: 0, shift: 0 };
        let mut least_crowding = f32::INFINITY;
        for (centre, edge) in SHAPES {
            let centre = quantiles[centre].clamp(low, high);
            let width = (quantiles[edge].clamp(low, high) - centre).abs().min(f64::MAX);
            let mut buckets = Self { centre, width, ..best };
            buckets.top = buckets.position(high);
            let span = buckets.top.wrapping_sub(buckets.position(low));
            let crowding = buckets.crowding(quantiles, span, most);
            if crowding < least_crowding {
                buckets.shift = u64::BITS - (span / most as u64).leading_zeros();
                (best, least_crowding) = (buckets, crowding);
            }
        }
        debug_assert!(best.of(high) == 0 && best.len() <= most + 1);
        best
    }

    /// How badly this scale would fill its buckets: lower is better.
    ///
    /// Equally many scores lie between any two neighbouring quantiles. The fewer buckets such a
    /// stretch gets, the more scores share each, so this adds up one over those numbers of buckets.
    #[inline(always)]
    fn crowding(&self, quantiles: &[f64; QUANTILES], span: u64, most: usize) -> f32 {
        let buckets_per_step = most as f32 / (span as f32 + 1.0);
        let mut crowding = 0.0;
        for pair in quantiles.windows(2) {
            let steps = self.position(pair[0]).wrapping_sub(self.position(pair[1]));
            crowding += 1.0 / (steps as f32 * buckets_per_step + 1.0);
        }
        crowding
    }

    pub(super) fn len(&self) -> usize {
        self.of(self.low) as usize + 1
    }

    /// With up to `most + 1` buckets, and a centre that can be subtracted at the width of `scores`.
    pub(super) fn narrowed(&self, scores: Scores, most: usize) -> NarrowBuckets {
        let centre = scores.at_own_width(self.centre.clamp(f32::MIN.into(), f32::MAX.into()));
        let [low, high] = [self.low, self.high].map(|x| (x - centre) as f32);
        let mut narrow =
            NarrowBuckets { centre, low, high, width: self.width as f32, top: 0, shift: 0 };
        narrow.top = narrow.position(high);
        let span = narrow.top.wrapping_sub(narrow.position(low));
        narrow.shift = usize::BITS - (span as usize / most).leading_zeros();
        narrow
    }

    /// The bucket of `x`, without a branch, so that loops over it vectorise.
    #[inline(always)]
    pub(super) fn of(&self, x: f64) -> u32 {
        (self.top.wrapping_sub(self.position(x)) >> self.shift) as u32
    }

    /// The place of `x` on the scale, in two's complement with 0 at the centre.
    #[inline(always)]
    fn position(&self, x: f64) -> u64 {
        // Unlike `f64::max`, this is a single instruction. It sends NaN to `low`.
        let max = |a: f64, b: f64| if a > b { a } else { b };
        let x = max(x, self.low);
        let distance = if x < self.high { x } else { self.high } - self.centre;
        // One of these two is just `width`, so the difference of their bits has the sign of
        // `distance`.
        let above = max(self.width + distance, self.width);
        let below = max(self.width - distance, self.width);
        above.to_bits().wrapping_sub(below.to_bits())
    }
}

/// The same scale in single precision, of which a vector holds twice as many.
///
/// It tells fewer scores apart, but is just as monotonic.
#[derive(Debug, Clone, Copy)]
pub(super) struct NarrowBuckets {
    /// A score's *offset* is its difference from this, rounded to `f32`.
    pub(super) centre: f64,
    /// Offsets are clamped to `low..=high`.
    low: f32,
    high: f32,
    width: f32,
    top: u32,
    shift: u32,
}

impl NarrowBuckets {
    pub(super) fn len(&self) -> usize {
        self.of_offset(self.low) as usize + 1
    }

    #[inline(always)]
    pub(super) fn of_offset(&self, offset: f32) -> u32 {
        self.top.wrapping_sub(self.position(offset)) >> self.shift
    }

    #[inline(always)]
    fn position(&self, offset: f32) -> u32 {
        let offset = if offset > self.low { offset } else { self.low };
        let offset = if offset < self.high { offset } else { self.high };
        let steps = (self.width + offset.abs()).to_bits() - self.width.to_bits();
        if offset < 0.0 { steps.wrapping_neg() } else { steps }
    }
}

/// Evenly spaced values, from the first to the last.
pub(super) fn spaced(values: &[f64]) -> [f64; QUANTILES] {
    std::array::from_fn(|i| {
        values[((values.len() - 1) as u64 * i as u64 / (QUANTILES as u64 - 1)) as usize]
    })
}

/// Replaces each count by the sum of those up to and including it.
pub(super) fn accumulate(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += *count;
        *count = sum;
    }
}
