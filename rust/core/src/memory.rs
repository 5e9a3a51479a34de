//! Buffers that grow with the input, and an error in place of an abort when they cannot.
//!
//! Such buffers are made and grown by the functions here. When memory is refused, those unwind to
//! [`within_memory`], so no kernel needs a way out of its own. They also report to
//! `progress`, since a new buffer means a pass over it.
//!
//! Small allocations abort if they fail, as everywhere in Rust. So a buffer is also refused if it
//! would leave no room for them.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::collections::{HashMap, TryReserveError};
use std::hash::Hash;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bytemuck::Zeroable;

use crate::cancel::progress;
use crate::error::{Error, Result};

/// The bytes that are kept free. That is checked whenever a quarter as many have been taken.
const HEADROOM: usize = 4 << 20;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static TAKEN: Cell<usize> = const { Cell::new(0) };
}

/// The number of bytes that did not fit.
struct Refused(usize);

/// Runs `work`, in which this crate's calls give an error if memory runs out.
///
/// Functions that return a [`Result`] do that by themselves. This is for those that cannot, such as
/// [`Series::roc_auc`](crate::Series::roc_auc), which otherwise abort as `Vec` does. It needs
/// `panic = "unwind"`, which is Rust's default.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 1], &[0.2, 0.7])?;
/// assert_eq!(tsadscore::within_memory(|| Ok(series.roc_auc()))?, 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// [`Error::OutOfMemory`], or the error of `work`.
pub fn within_memory<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|why| match why.downcast::<Refused>() {
        Ok(refused) => Err(Error::OutOfMemory(refused.0)),
        Err(other) => resume_unwind(other),
    })
}

/// What `attempt` gives, which takes memory for about `len` values. It may not return.
#[inline]
fn allocate<T, R>(len: usize, attempt: impl FnOnce() -> Option<R>) -> R {
    let bytes = len.saturating_mul(size_of::<T>());
    progress(len);
    TAKEN.set(TAKEN.get().saturating_add(bytes));
    let outcome = if TAKEN.get() < HEADROOM / 4 { attempt() } else { with_headroom(attempt) };
    outcome.unwrap_or_else(|| refuse(bytes))
}

/// Makes this thread's next buffer check the headroom, however small it is.
pub fn note_shortage() {
    TAKEN.set(HEADROOM);
}

#[cold]
fn with_headroom<R>(attempt: impl FnOnce() -> Option<R>) -> Option<R> {
    TAKEN.set(0);
    let mut held = Vec::<u8>::new();
    held.try_reserve_exact(HEADROOM).ok()?;
    black_box(&mut held); // or else the compiler drops an allocation that is never used
    attempt()
}

#[cold]
fn refuse(bytes: usize) -> ! {
    if IS_GUARDED.get() {
        resume_unwind(Box::new(Refused(bytes)));
    }
    handle_alloc_error(Layout::array::<u8>(bytes).unwrap_or(Layout::new::<u8>()))
}

/// Call this before `len` values, of at most a megabyte in all, are allocated by code that cannot
/// be refused, such as a `BTreeMap`.
#[inline]
pub(crate) fn room_for<T>(len: usize) {
    allocate::<T, _>(len, || Some(()));
}

/// For any collection: `try_reserve` is to make room for about `len` values in all.
#[inline]
pub(crate) fn reserve<T>(
    len: usize,
    try_reserve: impl FnOnce() -> std::result::Result<(), TryReserveError>,
) {
    allocate::<T, _>(len, || try_reserve().ok());
}

/// Call this before each insertion.
#[inline]
pub(crate) fn make_room_in_map<K: Eq + Hash, V>(map: &mut HashMap<K, V>) {
    if map.len() == map.capacity() {
        reserve::<(K, V)>(2 * map.len(), || map.try_reserve(1));
    }
}

/// As `Vec::with_capacity`.
#[inline]
pub fn with_room<T>(len: usize) -> Vec<T> {
    let mut values = Vec::new();
    reserve::<T>(len, || values.try_reserve_exact(len));
    values
}

/// As `vec![value; len]`.
#[inline]
pub fn filled<T: Clone>(len: usize, value: T) -> Vec<T> {
    let mut values = with_room(len);
    values.resize(len, value);
    values
}

/// As `vec![0; len]`, whose pages cost nothing until they are used.
#[inline]
pub fn zeros<T: Zeroable>(len: usize) -> Vec<T> {
    allocate::<T, _>(len, || bytemuck::try_zeroed_vec(len).ok())
}

/// As `to_vec`.
#[inline]
pub fn copied<T: Clone>(source: &[T]) -> Vec<T> {
    let mut values = with_room(source.len());
    values.extend_from_slice(source);
    values
}

/// The ways in which a vector grows.
pub trait Grow<T> {
    /// As `reserve`.
    fn make_room(&mut self, more: usize);

    /// As `push`.
    fn put(&mut self, value: T);

    /// As `extend`.
    fn put_all(&mut self, values: impl IntoIterator<Item = T>);

    /// As `resize`.
    fn fill_to(&mut self, len: usize, value: T)
    where
        T: Clone;

    /// As `clone_into`.
    fn set_to(&mut self, source: &[T])
    where
        T: Clone;
}

impl<T> Grow<T> for Vec<T> {
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if more > self.capacity() - self.len() {
            grow(self, more);
        }
    }

    #[inline(always)]
    fn put(&mut self, value: T) {
        self.make_room(1);
        self.push(value);
    }

    #[inline(always)]
    fn put_all(&mut self, values: impl IntoIterator<Item = T>) {
        let values = values.into_iter();
        let (least, most) = values.size_hint();
        self.make_room(least);
        if most == Some(least) {
            self.extend(values);
        } else {
            values.for_each(|value| self.put(value));
        }
    }

    #[inline(always)]
    fn fill_to(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.make_room(len.saturating_sub(self.len()));
        self.resize(len, value);
    }

    #[inline(always)]
    fn set_to(&mut self, source: &[T])
    where
        T: Clone,
    {
        self.clear();
        self.make_room(source.len());
        self.extend_from_slice(source);
    }
}

#[cold]
#[inline(never)]
fn grow<T>(values: &mut Vec<T>, more: usize) {
    let len = values.len().saturating_add(more).max(2 * values.capacity());
    reserve::<T>(len, || values.try_reserve(more));
}

/// The ways in which an iterator becomes a vector.
pub trait Gather: Iterator + Sized {
    /// As `collect`.
    #[inline(always)]
    fn gather(self) -> Vec<Self::Item> {
        let mut values = Vec::new();
        values.put_all(self);
        values
    }

    /// As `collect` into a `Result`.
    fn try_gather<T, E>(self) -> std::result::Result<Vec<T>, E>
    where
        Self: Iterator<Item = std::result::Result<T, E>>,
    {
        let mut values = with_room(self.size_hint().0);
        for value in self {
            values.put(value?);
        }
        Ok(values)
    }

    /// As `unzip`.
    #[inline(always)]
    fn gather_pairs<A, B>(self) -> (Vec<A>, Vec<B>)
    where
        Self: Iterator<Item = (A, B)>,
    {
        let least = self.size_hint().0;
        let (mut firsts, mut seconds) = (with_room(least), with_room(least));
        self.for_each(|(first, second)| {
            firsts.put(first);
            seconds.put(second);
        });
        (firsts, seconds)
    }
}

impl<I: Iterator> Gather for I {}
