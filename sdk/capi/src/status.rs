//! Results.

use core::ffi::c_char;

/// What a call returns: a negative error, or else TINPAN_OK or the number that was asked for.
pub type Status = i32;

/// The call did its work.
pub const OK: Status = 0;
/// A pointer is null.
pub const ERROR_NULL: Status = -1;
/// Memory is not aligned as the call needs.
pub const ERROR_ALIGNMENT: Status = -2;
/// An object has not been through its init or load call, or that call failed.
pub const ERROR_NOT_READY: Status = -3;
/// A number is out of range, or a buffer is too small.
pub const ERROR_RANGE: Status = -4;
/// The call came from within the same audio's event callback.
pub const ERROR_BUSY: Status = -5;
/// There are too few voices.
pub const ERROR_VOICES: Status = -6;
/// The bytes are not from `tinpan pack`.
pub const ERROR_NOT_A_PACK: Status = -7;
/// The pack is in another version of the format.
pub const ERROR_VERSION: Status = -8;
/// The pack holds another kind of asset.
pub const ERROR_KIND: Status = -9;
/// The pack is for a machine with another byte order or arithmetic.
pub const ERROR_TARGET: Status = -10;
/// The pack is cut short, or contradicts itself.
pub const ERROR_DAMAGED: Status = -11;
/// The machine lacks the hardware.
pub const ERROR_HARDWARE: Status = -12;

/// A few words of English for a status. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_status_text(status: Status) -> *const c_char {
    let text = match status {
        OK.. => c"no error",
        ERROR_NULL => c"null pointer",
        ERROR_ALIGNMENT => c"misaligned memory",
        ERROR_NOT_READY => c"not initialised or not loaded",
        ERROR_RANGE => c"out of range",
        ERROR_BUSY => c"called from an event callback",
        ERROR_VOICES => c"too few voices",
        ERROR_NOT_A_PACK => c"not made by tinpan pack",
        ERROR_VERSION => c"packed by another version of Tinpan",
        ERROR_KIND => c"another kind of asset",
        ERROR_TARGET => c"packed for another machine",
        ERROR_DAMAGED => c"truncated or damaged pack",
        ERROR_HARDWARE => c"no such hardware",
        _ => c"unknown error",
    };
    text.as_ptr()
}

pub(crate) type Outcome<T = ()> = Result<T, Status>;

/// What a call can answer with.
pub(crate) trait Answer {
    fn status(self) -> Status;
}

impl Answer for () {
    fn status(self) -> Status {
        OK
    }
}

impl Answer for bool {
    fn status(self) -> Status {
        self.into()
    }
}

impl Answer for usize {
    fn status(self) -> Status {
        self.try_into().unwrap_or(Status::MAX)
    }
}

impl<T: Answer> Answer for Outcome<T> {
    fn status(self) -> Status {
        self.map_or_else(|error| error, T::status)
    }
}

/// Runs the body of a call, in which `?` returns an error to C.
#[inline(always)]
pub(crate) fn call<T: Answer>(body: impl FnOnce() -> Outcome<T>) -> Status {
    body().status()
}

#[inline(always)]
pub(crate) fn require(condition: bool, error: Status) -> Outcome {
    if condition { Ok(()) } else { Err(error) }
}

#[inline(always)]
pub(crate) fn given<T>(pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or(ERROR_NULL)
}

/// `number` as a smaller type, if it fits.
#[inline(always)]
pub(crate) fn narrow<T: TryFrom<u32>>(number: u32) -> Outcome<T> {
    number.try_into().map_err(|_| ERROR_RANGE)
}
