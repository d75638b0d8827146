//! Hints to the processor's cache. A large zone's tick is mostly spent waiting for memory.

const LINE: usize = 64;

/// Starts to fetch all of a value, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for line in 0..size_of_val(value).div_ceil(LINE) {
        prefetch_start(start.wrapping_add(line * LINE));
    }
    prefetch_start(start.wrapping_add(size_of_val(value).saturating_sub(1)));
}

/// Starts to fetch the first line of a value.
#[inline(always)]
pub(crate) fn prefetch_start<T: ?Sized>(value: *const T) {
    branches::prefetch_read_data::<u8, 0>(value.cast());
}
