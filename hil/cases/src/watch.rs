//! A check that asm in ARM state keeps the registers that C says it must.

core::arch::global_asm!(include_str!("watch.s"), options(raw));

unsafe extern "C" {
    fn watch_call(routine: *const (), arguments: &[usize; 4], kept: &mut [usize; 8]) -> usize;
}

/// Calls `routine` and gives its result.
///
/// # Safety
/// It is a C function that may be called with these arguments.
///
/// # Panics
/// If it changed any of r4-r11.
pub unsafe fn watched_call(routine: *const (), arguments: [usize; 4]) -> usize {
    let mut kept = [0; 8];
    // SAFETY: the caller's promise.
    let result = unsafe { watch_call(routine, &arguments, &mut kept) };
    assert!(kept == [4, 5, 6, 7, 8, 9, 10, 11], "r4-r11 came back as {kept:?}");
    result
}
