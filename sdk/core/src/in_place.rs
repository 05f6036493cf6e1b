//! Builds a struct with an array for each voice where it is to stay. Returned by value, it would take
//! twice its size of the stack on the way.
//!
//! Such a struct is `repr(C)`, so all that comes before its first array is laid out alike for any
//! number of voices. That *head* is copied from the struct for one voice, which is small.

/// Copies the first `bytes` of `small` to `place`.
///
/// # Safety
/// `place` is writable, and both types have the same fields up to there.
#[inline(always)]
pub(crate) unsafe fn copy_head<Small, Large>(small: &Small, place: *mut Large, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe { place.cast::<u8>().copy_from_nonoverlapping(core::ptr::from_ref(small).cast(), bytes) }
}

/// Writes `value` to each element.
///
/// # Safety
/// `array` is writable.
#[inline(always)]
pub(crate) unsafe fn fill<T: Copy, const N: usize>(array: *mut [T; N], value: T) {
    // SAFETY: the caller's promise.
    (0..N).for_each(|index| unsafe { array.cast::<T>().add(index).write(value) });
}
