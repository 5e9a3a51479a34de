//! mimalloc, with a reserve for small allocations, which abort the process if they fail.
//!
//! The system allocator hands large buffers back after each call, and faulting them in again then
//! takes up to half the time of the next. The reserve is for when Python has taken the last of the
//! memory, since even raising `MemoryError` needs a little.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use mimalloc::MiMalloc;

const SLOTS: usize = 256;

/// Larger requests go through `tsadscore::memory`, and may be refused.
#[repr(align(64))]
struct Slot(#[expect(dead_code, reason = "only reached through pointers")] [u8; 4096]);

static mut RESERVE: [Slot; SLOTS] = [const { Slot([0; 4096]) }; SLOTS];
static IS_TAKEN: [AtomicBool; SLOTS] = [const { AtomicBool::new(false) }; SLOTS];

#[global_allocator]
static ALLOCATOR: WithReserve = WithReserve;

struct WithReserve;

/// A free slot, full of zeros, or null.
#[cold]
fn take_slot(layout: Layout) -> *mut u8 {
    if layout.size() > size_of::<Slot>() || layout.align() > align_of::<Slot>() {
        return null_mut();
    }
    // Otherwise a kernel that makes many small buffers would use up the reserve.
    tsadscore::memory::note_shortage();
    let Some(free) = IS_TAKEN.iter().position(|slot| !slot.swap(true, Acquire)) else {
        return null_mut();
    };
    let slot = (&raw mut RESERVE).cast::<Slot>().wrapping_add(free);
    // SAFETY: the slot lies in the reserve, and the swap has given it to this caller alone.
    unsafe { slot.write_bytes(0, 1) };
    slot.cast()
}

/// The flag of `block`, if it is a slot.
#[inline]
fn flag_of(block: *mut u8) -> Option<&'static AtomicBool> {
    IS_TAKEN.get(block.addr().wrapping_sub((&raw const RESERVE).addr()) / size_of::<Slot>())
}

// SAFETY: a block is either mimalloc's, and goes back to it, or a slot that fits its layout and
// that nothing else gets until it is freed.
unsafe impl GlobalAlloc for WithReserve {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that mimalloc needs.
        let block = unsafe { MiMalloc.alloc(layout) };
        if block.is_null() { take_slot(layout) } else { block }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let block = unsafe { MiMalloc.alloc_zeroed(layout) };
        if block.is_null() { take_slot(layout) } else { block }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match flag_of(block) {
            Some(is_taken) => is_taken.store(false, Release),
            // SAFETY: any other block is mimalloc's.
            None => unsafe { MiMalloc.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: only its own blocks go to mimalloc, which leaves them intact if it fails. The
        // caller promises that `size` makes a valid layout, and both blocks hold what is copied.
        unsafe {
            if flag_of(block).is_none() {
                let resized = MiMalloc.realloc(block, layout, size);
                if !resized.is_null() {
                    return resized;
                }
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
