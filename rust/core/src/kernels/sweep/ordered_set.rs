//! Positions, with a quick way to the nearest one on either side.
//!
//! The set has a bit per position, so the nearest member is usually in the same word. To cross a
//! long empty stretch, a second set, 64 times smaller, says which words have any member. That set
//! has a smaller one in turn, so a search takes one step for each factor of 64 in the length.

use crate::memory::{Gather, filled};

/// A set of positions from 0 to some last one.
pub(crate) struct OrderedSet {
    words: Vec<u64>,
    /// The indices of the words that are not 0. A set of one word needs none.
    used: Option<Box<Self>>,
}

impl OrderedSet {
    /// For the positions up to and including `last`.
    pub(crate) fn empty(last: usize) -> Self {
        Self::filled(last, 0)
    }

    /// Holds the positions up to and including `last`.
    ///
    /// `last` must never be removed: the spare bits after it are set too, and a search would find
    /// them.
    pub(crate) fn full(last: usize) -> Self {
        Self::filled(last, u64::MAX)
    }

    /// Has the positions of the set bits.
    pub(crate) fn of(words: Vec<u64>) -> Self {
        let are_used =
            |group: &[u64]| group.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0));
        let used =
            (words.len() > 1).then(|| Self::of(words.chunks(64).map(are_used).gather()).into());
        Self { words, used }
    }

    fn filled(last: usize, word: u64) -> Self {
        let used = (last >= 64).then(|| Self::filled(last / 64, word).into());
        Self { words: filled(last / 64 + 1, word), used }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, position: usize, is_member: bool) {
        let (word, bit) = (&mut self.words[position / 64], 1 << (position % 64));
        let was_used = *word != 0;
        *word = if is_member { *word | bit } else { *word & !bit };
        if was_used != (*word != 0) {
            self.set_used(position / 64, is_member);
        }
    }

    #[inline(never)]
    fn set_used(&mut self, word: usize, is_used: bool) {
        if let Some(used) = &mut self.used {
            used.set(word, is_used);
        }
    }

    /// The highest member below `position`.
    #[inline(always)]
    pub(crate) fn before(&self, position: usize) -> Option<usize> {
        let (word, bits) = match self.words[position / 64] & ((1 << (position % 64)) - 1) {
            0 => self.next_word(position / 64, Self::before)?,
            bits => (position / 64, bits),
        };
        Some(word * 64 + 63 - bits.leading_zeros() as usize)
    }

    /// The lowest member above `position`.
    #[inline(always)]
    pub(crate) fn after(&self, position: usize) -> Option<usize> {
        let (word, bits) = match self.words[position / 64] & (!1 << (position % 64)) {
            0 => self.next_word(position / 64, Self::after)?,
            bits => (position / 64, bits),
        };
        Some(word * 64 + bits.trailing_zeros() as usize)
    }

    /// The index and the bits of the nearest word on one `side` of `word` that has a member.
    #[inline(never)]
    fn next_word(
        &self,
        word: usize,
        side: impl Fn(&Self, usize) -> Option<usize>,
    ) -> Option<(usize, u64)> {
        let found = side(self.used.as_ref()?, word)?;
        debug_assert_ne!(self.words[found], 0);
        Some((found, self.words[found]))
    }
}
