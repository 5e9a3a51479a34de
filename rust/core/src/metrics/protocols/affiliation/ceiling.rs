//! The highest precision that a zone can have in a bin of thresholds.
//!
//! Credit falls with the distance from the event. So the best prediction adds to the sure samples
//! the nearest possible ones, for as long as they raise the mean. Samples are counted in rings
//! around the event, and each is given the credit of its ring's inner edge.

use super::zone::Zone;
use crate::kernels::sweep::Bin;
use crate::simd::BLOCK;

const MOST_RINGS: usize = 24;
/// Finer rings would cost more than the sweep that they might save.
const LEAST_WIDTH: usize = 24;

#[inline(always)]
pub(super) fn precision_ceiling(zone: &Zone, bin: &Bin) -> f64 {
    let [low, start, end, high] =
        [zone.low.ceil(), zone.start, zone.end, zone.high].map(|x| x as u32 as usize);
    let reach = (start - low).max(high - end);
    let width = reach.div_ceil(MOST_RINGS).max(LEAST_WIDTH);
    let n_rings = reach.div_ceil(width);

    // The event is ring 0, with full credit.
    let mut counts = [[0; 2]; MOST_RINGS + 1];
    let mut reader = Reader::new(bin, low);
    for ring in (1..=(start - low).div_ceil(width)).rev() {
        reader.count_up_to(start - (ring - 1) * width, &mut counts[ring]);
    }
    for (ring, counts) in counts[..=(high - end).div_ceil(width)].iter_mut().enumerate() {
        reader.count_up_to(high.min(end + ring * width), counts);
    }

    // A zone from 4.5 to 9.5 also has halves of the samples 4 and 9, which no ring counts. To start
    // with one sample of full credit raises the mean at least as much as those two could.
    let (mut total, mut count) = (zone.len(), 1.0);
    let credit = |ring: usize| match ring {
        0 => zone.len(),
        _ => zone.credit_at(f64::from(((ring - 1) * width) as u32)),
    };
    for (ring, &[sure, _]) in counts[..=n_rings].iter().enumerate() {
        (total, count) = (total + credit(ring) * f64::from(sure), count + f64::from(sure));
    }
    for (ring, &[sure, possible]) in counts[..=n_rings].iter().enumerate() {
        if credit(ring) * count < total {
            break;
        }
        let more = f64::from(possible - sure);
        (total, count) = (total + credit(ring) * more, count + more);
    }
    total / (count * zone.len())
}

/// Counts the sure and the possible samples of one stretch after another.
struct Reader<'a> {
    masks: [&'a [u64]; 2],
    /// The block in which the last stretch ended, and the counts of that block up to there.
    block: usize,
    counted: [u32; 2],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn new(bin: &Bin<'a>, start: usize) -> Self {
        let masks = [bin.sure.words(), bin.possible.words()];
        let mut reader = Self { masks, block: start / BLOCK, counted: [0; 2] };
        reader.count_up_to(start, &mut [0; 2]);
        reader
    }

    #[inline(always)]
    fn count_up_to(&mut self, end: usize, counts: &mut [u32; 2]) {
        let (first, last) = (std::mem::replace(&mut self.block, end / BLOCK), end / BLOCK);
        for ((mask, counted), count) in self.masks.iter().zip(&mut self.counted).zip(counts) {
            let part =
                mask.get(last).map_or(0, |word| (word & ((1 << (end % BLOCK)) - 1)).count_ones());
            *count += part;
            for word in &mask[first..last] {
                *count += word.count_ones();
            }
            *count -= std::mem::replace(counted, part);
        }
    }
}
