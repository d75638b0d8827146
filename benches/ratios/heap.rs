//! An allocator that counts what each thread asks of it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct Usage {
    pub allocations: u64,
    pub bytes: isize,
    /// The most that it has held.
    peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, bytes: 0, peak: 0 }) };
}

/// What this thread has allocated so far, and how much of that it still holds.
pub fn usage() -> Usage {
    USAGE.get()
}

/// The most that `work` held at once.
pub fn peak_of(work: impl FnOnce()) -> isize {
    let before = usage();
    USAGE.set(Usage { peak: before.bytes, ..before });
    work();
    usage().peak - before.bytes
}

fn count(allocations: u64, bytes: isize) {
    let before = usage();
    let bytes = before.bytes + bytes;
    USAGE.set(Usage { allocations: before.allocations + allocations, bytes, peak: before.peak.max(bytes) });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
