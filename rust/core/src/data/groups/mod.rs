//! The rows of a long table, by group.

mod key_map;
mod numbering;

use std::borrow::Cow;
use std::ops::Range;

use crate::cancel::Paced;
use crate::data::labels::{AsLabels, Labels, MAX_SAMPLES};
use crate::error::{Result, check_lengths, check_range};
use crate::memory::{Gather, Grow, filled, with_room, within_memory, zeros};
use crate::simd::BLOCK;
use numbering::{Layout, Seat, number};

/// The rows that share a key. Groups are numbered from 0, in order of first appearance.
///
/// The keys are read once, and then any number of columns can be split by them.
///
/// ```
/// let hosts = tsadscore::Groups::new(&[7, 3, 7, 3])?;
/// let labels = hosts.split_labels(&[0, 0, 1, 1])?;
/// let scores = hosts.gather(&[0.1, 0.8, 0.9, 0.2])?;
///
/// let auc = |(labels, range)| tsadscore::roc_auc(labels, &scores[range]);
/// let by_host: Result<Vec<f64>, _> = labels.iter().zip(hosts.ranges()).map(auc).collect();
/// assert_eq!(by_host?, [1.0, 0.0]);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Groups {
    first_rows: Vec<usize>,
    /// Where each group starts in a gathered column, and then the number of rows.
    starts: Vec<usize>,
    layout: Layout,
}

impl Groups {
    /// Groups rows by their keys, which are `bool` or integers of up to 64 bits.
    ///
    /// # Errors
    /// More than [`MAX_SAMPLES`] rows, or too little memory.
    pub fn new<K: Key>(keys: &[K]) -> Result<Self> {
        check_range("the number of rows", keys.len(), 0..=MAX_SAMPLES)?;
        within_memory(|| {
            let (census, layout) = number(keys);
            let mut starts = vec![0];
            starts.put_all(census.sizes.iter().scan(0, |end, &size| {
                *end += size as usize;
                Some(*end)
            }));
            Ok(Self { first_rows: census.first_rows, starts, layout })
        })
    }

    /// The number of groups.
    pub fn len(&self) -> usize {
        self.first_rows.len()
    }

    /// Whether there are no groups, and so no rows.
    pub fn is_empty(&self) -> bool {
        self.first_rows.is_empty()
    }

    /// The number of rows in all groups.
    pub fn n_rows(&self) -> usize {
        self.starts[self.len()]
    }

    /// The first row of each group, which is where to look up its key.
    ///
    /// ```
    /// assert_eq!(tsadscore::Groups::new(&[7, 7, 3, 7])?.first_rows(), [0, 2]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn first_rows(&self) -> &[usize] {
        &self.first_rows
    }

    /// The group of each row.
    ///
    /// ```
    /// assert_eq!(tsadscore::Groups::new(&[7, 7, 3, 7])?.numbers(), [0, 0, 1, 0]);
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn numbers(&self) -> Vec<usize> {
        match &self.layout {
            Layout::Blocks => {
                let mut numbers = with_room(self.n_rows());
                self.ranges()
                    .enumerate()
                    .for_each(|(group, rows)| numbers.fill_to(rows.end, group));
                numbers
            }
            Layout::Mixed(seats) => seats.iter().map(|seat| seat.group as usize).gather(),
        }
    }

    /// Where each group lies in the result of [`Self::gather`].
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// A column with one group after another, and the rows of each in their original order.
    ///
    /// It is borrowed if the rows already lie that way.
    ///
    /// ```
    /// let groups = tsadscore::Groups::new(&[7, 3, 7])?;
    /// assert_eq!(*groups.gather(&['a', 'b', 'c'])?, ['a', 'c', 'b']);
    /// assert!(groups.ranges().eq([0..2, 2..3]));
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    ///
    /// # Errors
    /// A column of another length than the keys, or too little memory.
    pub fn gather<'a, T: Copy + Default>(&self, values: &'a [T]) -> Result<Cow<'a, [T]>> {
        check_lengths(values.len(), self.n_rows())?;
        let Layout::Mixed(seats) = &self.layout else { return Ok(Cow::Borrowed(values)) };
        let mut gathered = within_memory(|| Ok(filled(values.len(), T::default())))?;
        for (&seat, &value) in seats.iter().zip(values).paced() {
            gathered[self.place(seat)] = value;
        }
        Ok(Cow::Owned(gathered))
    }

    /// The labels of each group, with its rows in their original order.
    ///
    /// # Errors
    /// Invalid labels, or labels of another length than the keys.
    pub fn split_labels(&self, labels: &(impl AsLabels + ?Sized)) -> Result<Vec<Labels>> {
        let mut labels = labels.as_labels()?;
        check_lengths(labels.len(), self.n_rows())?;
        within_memory(|| {
            if let Layout::Mixed(seats) = &self.layout {
                let mut words = zeros(labels.words().len());
                for place in labels.anomalous().paced().map(|row| self.place(seats[row])) {
                    words[place / BLOCK] |= 1 << (place % BLOCK);
                }
                labels = Cow::Owned(Labels::from_words(words, labels.len()));
            }
            Ok(self.ranges().map(|rows| labels.slice(rows)).gather())
        })
    }

    /// Where a row goes in a gathered column.
    #[inline]
    fn place(&self, seat: Seat) -> usize {
        self.starts[seat.group as usize] + seat.rank as usize
    }
}

/// A type that the keys of [`Groups`] can have: `bool`, or an integer of up to 64 bits.
pub trait Key: sealed::Key {}

mod sealed {
    pub trait Key: Copy + Ord {
        /// Differs for different keys, and a wrapping difference of two is their distance.
        fn bits(self) -> u64;
    }
}

macro_rules! key_types {
    ($($type:ty),*) => {$(
        impl Key for $type {}
        impl sealed::Key for $type {
            #[inline(always)]
            fn bits(self) -> u64 {
                self as u64
            }
        }
    )*};
}
key_types!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
