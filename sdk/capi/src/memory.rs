//! The caller's memory.

use core::mem::MaybeUninit;
use core::slice;

use crate::status::*;

/// Leaves the size and alignment of each type in the library, where the header's generator reads
/// them. That makes them right for the machine, whose layouts the host does not know.
macro_rules! export_layouts {
    ($($name:ident),*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("tinpan_layout_", stringify!($name)))]
            static LAYOUT: [u32; 2] = [size_of::<$name>() as u32, align_of::<$name>() as u32];
        };
    )*};
}

const READY: u32 = u32::from_be_bytes(*b"Tinp");
const BUSY: u32 = READY + 1;

/// A value of ours in memory that C declares and does not look into.
#[repr(C)]
pub struct Opaque<T> {
    state: u32,
    value: MaybeUninit<T>,
}

impl<T> Opaque<T> {
    /// Has `fill` write a value to `place`, which stays unusable if that fails.
    ///
    /// # Safety
    /// `place` is null or writable, and `fill` initialises all that must be when it succeeds.
    #[inline(always)]
    pub(crate) unsafe fn init_in_place(
        place: *mut Self,
        fill: impl FnOnce(*mut T) -> Outcome,
    ) -> Status {
        call(|| {
            check(place)?;
            // SAFETY: the caller's promise, and it is aligned.
            unsafe {
                (*place).state = 0;
                fill((&raw mut (*place).value).cast())?;
                (*place).state = READY;
            }
            Ok(())
        })
    }

    /// Writes what `make` gives to `place`, which stays unusable if that fails.
    ///
    /// # Safety
    /// `place` is null or writable.
    #[inline(always)]
    pub(crate) unsafe fn init(place: *mut Self, make: impl FnOnce() -> Outcome<T>) -> Status {
        // SAFETY: the caller's promise, and the whole value is written.
        unsafe { Self::init_in_place(place, |value| make().map(|made| value.write(made))) }
    }

    /// Makes it unusable until it is initialised again.
    #[allow(dead_code, reason = "not every machine has something to stop")]
    pub(crate) fn forget(&mut self) {
        self.state = 0;
    }

    #[inline(always)]
    fn check_state(&self) -> Outcome {
        match self.state {
            READY => Ok(()),
            BUSY => Err(ERROR_BUSY),
            _ => Err(ERROR_NOT_READY),
        }
    }

    #[inline(always)]
    pub(crate) fn get(this: Option<&Self>) -> Outcome<&T> {
        let this = given(this)?;
        // SAFETY: only initialising makes it ready.
        this.check_state().map(|()| unsafe { this.value.assume_init_ref() })
    }

    #[inline(always)]
    pub(crate) fn get_mut(this: Option<&mut Self>) -> Outcome<&mut T> {
        let this = given(this)?;
        // SAFETY: only initialising makes it ready.
        this.check_state().map(|()| unsafe { this.value.assume_init_mut() })
    }

    /// Runs `work`, which calls back into C, and meanwhile refuses other calls on `this`.
    ///
    /// # Safety
    /// `this` is null or valid.
    #[inline(always)]
    pub(crate) unsafe fn locked<R>(
        this: *mut Self,
        work: impl FnOnce(&mut T) -> Outcome<R>,
    ) -> Outcome<R> {
        // SAFETY: the caller's promise. Only the value stays borrowed, and not the state.
        unsafe {
            Self::get(this.as_ref())?;
            (*this).state = BUSY;
            let outcome = work((*this).value.assume_init_mut());
            (*this).state = READY;
            outcome
        }
    }
}

#[inline(always)]
pub(crate) fn check<T>(pointer: *const T) -> Outcome {
    require(!pointer.is_null(), ERROR_NULL)?;
    require(pointer.is_aligned(), ERROR_ALIGNMENT)
}

#[inline(always)]
fn check_array<T>(start: *const T, count: u32) -> Outcome {
    check(start)?;
    require(count as usize <= isize::MAX as usize / size_of::<T>(), ERROR_RANGE)
}

/// # Safety
/// `start` is null, or has `count` items that last for `'a`.
#[inline(always)]
pub(crate) unsafe fn items<'a, T>(start: *const T, count: u32) -> Outcome<&'a [T]> {
    // SAFETY: the caller's promise, and the check.
    check_array(start, count).map(|()| unsafe { slice::from_raw_parts(start, count as usize) })
}

/// # Safety
/// As for [`items`], and nothing else uses them.
#[inline(always)]
pub(crate) unsafe fn items_mut<'a, T>(start: *mut T, count: u32) -> Outcome<&'a mut [T]> {
    // SAFETY: the caller's promise, and the check.
    check_array(start, count).map(|()| unsafe { slice::from_raw_parts_mut(start, count as usize) })
}
