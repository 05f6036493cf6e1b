//! Lets a program tell the sequencer's time from the mixer's.

/// Runs `tick`, which is the sequencer's work.
#[cfg(feature = "meter")]
#[inline(always)]
pub(super) fn sequencing<R: Default>(mut tick: impl FnMut() -> R) -> R {
    unsafe extern "Rust" {
        safe fn tinpan_time_sequencer(work: &mut dyn FnMut());
    }
    let mut result = R::default();
    tinpan_time_sequencer(&mut || result = tick());
    result
}

#[cfg(not(feature = "meter"))]
#[inline(always)]
pub(super) fn sequencing<R>(tick: impl FnOnce() -> R) -> R {
    tick()
}
