//! The highest precision that a zone can have in a bin of thresholds.
//!
//! Credit falls with the distance from the event. So the best prediction adds to the sure samples
//! the nearest possible ones, for as long as they raise the mean. Samples are counted in rings
//! around the event, and each is given the credit of its ring's inner edge.

use super::zone::Zone;
use crate::kernels::sweep::Bin;

const RINGS: usize = 24;

#[inline(always)]
pub(super) fn precision_ceiling(zone: &Zone, bin: &Bin) -> f64 {
    let [low, start, end, high] =
        [zone.low.ceil(), zone.start, zone.end, zone.high].map(|x| x as usize);
    let width = (start - low).max(high - end).div_ceil(RINGS);
    // The event comes first, with full credit.
    let mut rings = [(1.0, [0; 2]); RINGS + 1];
    rings[0].1 = [bin.sure.count_in(start..end), bin.possible.count_in(start..end)];
    for (place, (credit, counts)) in rings[1..].iter_mut().enumerate() {
        let (near, far) = (place * width, (place + 1) * width);
        let before = start.saturating_sub(far).max(low)..start.saturating_sub(near).max(low);
        let after = (end + near).min(high)..(end + far).min(high);
        *credit = zone.precision_at(near as f64);
        for (count, flags) in counts.iter_mut().zip([bin.sure, bin.possible]) {
            *count = flags.count_in(before.clone()) + flags.count_in(after.clone());
        }
    }

    // Half a sample may lie on each border. One with full credit is as good as both could be.
    let (mut total, mut count) = (1.0, 1.0);
    for &(credit, [sure, _]) in &rings {
        (total, count) = (total + credit * sure as f64, count + sure as f64);
    }
    for &(credit, [sure, possible]) in &rings {
        if credit * count > total {
            let more = (possible - sure) as f64;
            (total, count) = (total + credit * more, count + more);
        }
    }
    total / count
}
