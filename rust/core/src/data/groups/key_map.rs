//! A hash map from keys to the numbers of their groups.

use crate::cancel::Paced;
use crate::memory::filled;

/// The number of a key that has not come up yet.
pub(super) const UNSEEN: u32 = u32::MAX;

/// Open addressing in a sparse table, where most keys are in the first slot tried.
///
/// The standard map, even with this hash, takes up to twice as long when groups are few.
pub(super) struct KeyMap {
    /// Keys with their numbers. The length is a power of two.
    slots: Vec<(u64, u32)>,
}

impl KeyMap {
    pub(super) fn new() -> Self {
        Self { slots: filled(64, (0, UNSEEN)) }
    }

    /// The number of `key`. A new key gets `next`, which must be the number of keys so far.
    #[inline]
    pub(super) fn number(&mut self, key: u64, next: u32) -> u32 {
        let slot = self.find(key);
        match self.slots[slot].1 {
            UNSEEN => {
                self.insert(slot, key, next);
                next
            }
            number => number,
        }
    }

    /// The slot that holds `key`, or else the free one where it belongs.
    #[inline]
    fn find(&self, key: u64) -> usize {
        // Folding the halves of the product lets every bit of the key reach the low bits.
        let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
        let mask = self.slots.len() - 1;
        let mut slot = ((product >> 64) ^ product) as usize & mask;
        while self.slots[slot].0 != key && self.slots[slot].1 != UNSEEN {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn insert(&mut self, slot: usize, key: u64, number: u32) {
        /// Up to this many slots the table stays in the cache, so it can afford to be sparser.
        const SMALL: usize = 1 << 15;
        self.slots[slot] = (key, number);
        let slots_per_key = if self.slots.len() < SMALL { 32 } else { 3 };
        if number as usize >= self.slots.len() / slots_per_key {
            let larger = filled(2 * self.slots.len(), (0, UNSEEN));
            for (key, number) in std::mem::replace(&mut self.slots, larger).into_iter().paced() {
                if number != UNSEEN {
                    let slot = self.find(key);
                    self.slots[slot] = (key, number);
                }
            }
        }
    }
}
