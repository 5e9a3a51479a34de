//! Stopping a long call from outside, as on Ctrl-C.
//!
//! Long loops report their work to [`progress`]. To stop, that unwinds to [`cancellable`], so no
//! kernel needs a way out of its own.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The clock is read after about this many samples, and the caller is asked this often.
const SAMPLES_PER_LOOK: usize = 1 << 18;
const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Watch {
    should_stop: fn() -> bool,
    /// `None` until the first look, so that a short call never reads the clock.
    asked: Option<Instant>,
}

thread_local! {
    static WATCH: Cell<Option<Watch>> = const { Cell::new(None) };
    static SAMPLES: Cell<usize> = const { Cell::new(0) };
}

struct Stop;

/// Runs `work`, during which this crate's long loops ask `should_stop` about ten times a second.
///
/// It stops by unwinding, so it needs `panic = "unwind"`, which is Rust's default.
///
/// ```
/// let auc = tsadscore::cancellable(|| false, || tsadscore::roc_auc(&[0, 1], &[0.2, 0.7]))?;
/// assert_eq!(auc, 1.0);
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// [`Error::Cancelled`] once `should_stop` says so, or the error of `work`.
pub fn cancellable<T>(should_stop: fn() -> bool, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = WATCH.replace(Some(Watch { should_stop, asked: None }));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    WATCH.set(outer);
    outcome.unwrap_or_else(|why| {
        if why.is::<Stop>() { Err(Error::Cancelled) } else { resume_unwind(why) }
    })
}

/// Notes that about this many samples have been worked on. It may not return.
#[inline]
pub(crate) fn progress(samples: usize) {
    SAMPLES.set(SAMPLES.get().saturating_add(samples));
    if SAMPLES.get() >= SAMPLES_PER_LOOK {
        look();
    }
}

/// As [`progress`], for a loop too tight to report each step. `step` counts them.
#[inline(always)]
pub(crate) fn progress_at(step: usize) {
    const STRIDE: usize = 1 << 14;
    if step % STRIDE == STRIDE - 1 {
        progress(STRIDE);
    }
}

/// [`progress_at`] for each item of an iterator.
pub(crate) trait Paced: Iterator + Sized {
    #[inline(always)]
    fn paced(self) -> impl Iterator<Item = Self::Item> {
        self.enumerate().map(|(step, item)| {
            progress_at(step);
            item
        })
    }
}

impl<I: Iterator> Paced for I {}

#[cold]
fn look() {
    SAMPLES.set(0);
    // It is taken out meanwhile, in case `should_stop` calls this crate.
    let Some(mut watch) = WATCH.take() else { return };
    if watch.asked.get_or_insert_with(Instant::now).elapsed() >= INTERVAL {
        if (watch.should_stop)() {
            resume_unwind(Box::new(Stop));
        }
        watch.asked = Some(Instant::now());
    }
    WATCH.set(Some(watch));
}
