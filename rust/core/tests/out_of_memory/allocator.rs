//! An allocator that refuses one large request.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Smaller than a bit for each sample of the inputs, and larger than what is of fixed size.
const LARGE: usize = 4096;

thread_local!(static TO_GRANT: Cell<Option<usize>> = const { Cell::new(None) });

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

struct Refusing;

// SAFETY: it passes each request on to the system's allocator, or returns null.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let (true, Some(left)) = (layout.size() >= LARGE, TO_GRANT.get()) {
            TO_GRANT.set(left.checked_sub(1));
            if left == 0 {
                return std::ptr::null_mut();
            }
        }
        // SAFETY: the caller's promises are those that the system's allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: every block came from the system's allocator.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `work`, and refuses the large request that follows `granted` others. Also returns whether
/// there was one.
pub fn refusing_after<T>(granted: usize, work: impl FnOnce() -> T) -> (T, bool) {
    TO_GRANT.set(Some(granted));
    let outcome = work();
    (outcome, TO_GRANT.take().is_none())
}
