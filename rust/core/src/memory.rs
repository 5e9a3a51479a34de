//! Buffers that grow with the input, and an error in place of an abort when they cannot.
//!
//! Such buffers are made and grown by the functions here. When memory is refused, those unwind to
//! [`within_memory`], so no kernel needs a way out of its own.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bytemuck::Zeroable;

use crate::error::{Error, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// The number of values that did not fit.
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

#[cold]
fn refuse<T>(len: usize) -> ! {
    if IS_GUARDED.get() {
        resume_unwind(Box::new(Refused(len)));
    }
    handle_alloc_error(Layout::array::<T>(len).unwrap_or(Layout::new::<T>()))
}

/// As `Vec::with_capacity`.
#[inline]
pub(crate) fn with_room<T>(len: usize) -> Vec<T> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).unwrap_or_else(|_| refuse::<T>(len));
    values
}

/// As `vec![value; len]`.
#[inline]
pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Vec<T> {
    let mut values = with_room(len);
    values.resize(len, value);
    values
}

/// As `vec![0; len]`, whose pages cost nothing until they are used.
#[inline]
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Vec<T> {
    bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| refuse::<T>(len))
}

/// As `to_vec`.
#[inline]
pub(crate) fn copied<T: Clone>(source: &[T]) -> Vec<T> {
    let mut values = with_room(source.len());
    values.extend_from_slice(source);
    values
}

/// The ways in which a vector grows.
pub(crate) trait Grow<T> {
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
        self.try_reserve(more).unwrap_or_else(|_| refuse::<T>(self.len().saturating_add(more)));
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

pub(crate) trait Gather: Iterator + Sized {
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
