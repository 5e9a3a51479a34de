//! The pass over the keys that gives each row its group.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Key;
use super::key_map::{KeyMap, UNSEEN};
use crate::cancel::progress_at;
use crate::memory::{Gather, Grow, filled};

use crate::simd::{BLOCK, pack, vectorised};

/// How the groups lie in the table.
#[derive(Debug, Clone)]
pub(super) enum Layout {
    /// One after another, so nothing need be kept for each row.
    Blocks,
    Mixed(Vec<Seat>),
}

/// A row's group, and the number of earlier rows in that group.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub(super) group: u32,
    pub(super) rank: u32,
}

/// The first row and the size of each group.
#[derive(Default)]
pub(super) struct Census {
    pub(super) first_rows: Vec<usize>,
    pub(super) sizes: Vec<u32>,
}

pub(super) fn number<K: Key>(keys: &[K]) -> (Census, Layout) {
    if let Some(census) = vectorised!(count_blocks(keys)) {
        return (census, Layout::Blocks);
    }
    let (lowest, highest) = vectorised!(extremes(keys));
    let span = highest.bits().wrapping_sub(lowest.bits());
    // A table with a slot for every possible key is quickest, unless it outgrows the rows.
    if span < keys.len() as u64 {
        let mut table = filled(span as usize + 1, UNSEEN);
        seat_rows(keys, |key, next| {
            let slot = &mut table[key.bits().wrapping_sub(lowest.bits()) as usize];
            if *slot == UNSEEN {
                *slot = next;
            }
            *slot
        })
    } else {
        let mut map = KeyMap::new();
        seat_rows(keys, |key, next| map.number(key.bits(), next))
    }
}

/// `group_of(key, next)` must give the group of a key, which is `next` if the key is new.
#[inline]
fn seat_rows<K: Key>(keys: &[K], mut group_of: impl FnMut(K, u32) -> u32) -> (Census, Layout) {
    let mut census = Census::default();
    let seats = keys
        .iter()
        .enumerate()
        .map(|(row, &key)| {
            progress_at(row);
            let group = group_of(key, census.sizes.len() as u32);
            if let Some(size) = census.sizes.get_mut(group as usize) {
                *size += 1;
                Seat { group, rank: *size - 1 }
            } else {
                census.add(row, 1);
                Seat { group, rank: 0 }
            }
        })
        .gather();
    (census, Layout::Mixed(seats))
}

impl Census {
    #[cold]
    fn add(&mut self, first_row: usize, size: usize) {
        self.first_rows.put(first_row);
        self.sizes.put(size as u32);
    }
}

/// The census if each key has one run of rows. It gives up at the first key that comes back.
#[simd]
fn count_blocks<S: Simd, K: Key>(simd: S, keys: &[K]) -> Option<Census> {
    let (mut census, mut seen) = (Census::default(), KeyMap::new());
    let mut row = 0;
    while let Some(&key) = keys.get(row) {
        progress_at(census.sizes.len());
        let next = census.sizes.len() as u32;
        if seen.number(key.bits(), next) != next {
            return None;
        }
        let size = leading_run(simd, &keys[row..], key);
        census.add(row, size);
        row += size;
    }
    Some(census)
}

/// How many of the first keys equal `key`.
#[inline(always)]
fn leading_run<S: Simd, K: Key>(simd: S, keys: &[K], key: K) -> usize {
    let (blocks, rest) = keys.as_chunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate() {
        let others = pack(simd, block, |other| other != key);
        if others != 0 {
            return index * BLOCK + others.trailing_zeros() as usize;
        }
    }
    blocks.len() * BLOCK + rest.iter().take_while(|&&other| other == key).count()
}

/// The lowest and the highest key. There must be one.
#[simd]
fn extremes<S: Simd, K: Key>(_: S, keys: &[K]) -> (K, K) {
    let (mut lowest, mut highest) = (keys[0], keys[0]);
    for &key in keys {
        (lowest, highest) = (lowest.min(key), highest.max(key));
    }
    (lowest, highest)
}
