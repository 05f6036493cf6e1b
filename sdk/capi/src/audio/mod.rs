//! The mixer. A volume runs from 0 to TINPAN_FULL, and a pan from TINPAN_LEFT to TINPAN_RIGHT;
//! numbers beyond are taken as the limit. Pitch and tempo are factors in 16.16.

pub(crate) mod calls;
mod effects;
mod songs;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tinpan::mixer::{MAX_RATE, MIN_RATE};
use tinpan::{Hertz, Volume};

use crate::machine::{self, Sample};
use crate::memory::{Opaque, items_mut};
use crate::settings::{Frame, VOICES};
use crate::status::*;

#[cfg(test)]
pub(crate) use {effects::*, songs::*};

/// The recorded level.
pub const FULL: u32 = 256;
/// The left speaker alone.
pub const LEFT: i32 = -128;
/// The right speaker alone.
pub const RIGHT: i32 = 128;
/// Pitch or tempo as recorded.
pub const UNCHANGED: u32 = 0x10000;

/// A row of the song starts.
pub const EVENT_ROW: u32 = 0;
/// The row has a marker.
pub const EVENT_MARKER: u32 = 1;
/// The song has played out or faded out.
pub const EVENT_END: u32 = 2;

/// Songs and effects on TINPAN_VOICES voices. It must not move once it is initialised.
pub type Audio = Opaque<State>;

/// Something that the first song has come to.
#[repr(C)]
#[derive(Default)]
pub struct Event {
    /// One of TINPAN_EVENT_*.
    pub kind: u32,
    /// The frame of the buffer at which it falls.
    pub frame: u32,
    /// For a row, its place in the order list.
    pub order: u32,
    /// The row's number, or the marker's value.
    pub value: u32,
}

/// Is told of each event while a buffer is mixed. Calls on the same audio are refused meanwhile.
pub type OnEvent = Option<unsafe extern "C" fn(event: *const Event, context: *mut c_void)>;

export_layouts!(Audio, Event);

type Engine = tinpan::Audio<'static, machine::Kernel, VOICES>;

#[repr(C)]
pub(crate) struct State {
    pub(crate) engine: Engine,
    pub(crate) memory: MaybeUninit<machine::Memory>,
}

/// Makes `audio` silent, at an output rate of `clock` / `divider`: from 4000 to 192000 Hz. Give
/// the hardware's own two numbers, or a rate and 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_audio_init(audio: *mut Audio, clock: u32, divider: u32) -> Status {
    let fill = |state: *mut State| {
        let whole = clock.checked_div(divider).ok_or(ERROR_RANGE)?;
        require((MIN_RATE.round()..=MAX_RATE.round()).contains(&whole), ERROR_RANGE)?;
        // SAFETY: the state is writable, and stays where it is for as long as it is used.
        unsafe {
            let kernel = machine::kernel(&mut (*state).memory);
            (&raw mut (*state).engine)
                .write(Engine::new(kernel, Hertz::from_clock(clock, divider)));
        }
        Ok(())
    };
    // SAFETY: the header's rules, and `fill` writes the engine.
    unsafe { Opaque::init_in_place(audio, fill) }
}

/// Mixes the next `frames` frames to `out`, which starts on a multiple of 4 (of 2 on the ST) and
/// has room for `frames` * TINPAN_CHANNELS samples. Stereo is left, right, left, right; but on the
/// GBA it is all of the left and then all of the right, and `frames` is a multiple of 16.
/// `on_event` may be null. Returns the frames in which the first song played.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn tinpan_render(
    audio: *mut Audio,
    out: *mut Sample,
    frames: u32,
    on_event: OnEvent,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    call(|| unsafe {
        let frames = items_mut(out.cast::<Frame>(), frames)?;
        require(out.addr().is_multiple_of(align_of::<u32>()), ERROR_ALIGNMENT)?;
        let out = machine::output(frames).ok_or(ERROR_RANGE)?;
        Opaque::locked(audio, |state| {
            Ok(state.engine.render_with(out, reporter(on_event, context)))
        })
    })
}

/// Passes events on to C.
///
/// # Safety
/// `on_event` can be called with `context`.
#[inline(always)]
pub(crate) unsafe fn reporter(
    on_event: OnEvent,
    context: *mut c_void,
) -> impl FnMut(tinpan::Event, usize) {
    move |event, frame: usize| {
        let Some(on_event) = on_event else { return };
        let (kind, order, value) = match event {
            tinpan::Event::Row(at) => (EVENT_ROW, at.order as u32, at.row as u32),
            tinpan::Event::Marker(value) => (EVENT_MARKER, 0, value.into()),
            tinpan::Event::End => (EVENT_END, 0, 0),
        };
        // SAFETY: the caller's promise.
        unsafe { on_event(&Event { kind, frame: frame as u32, order, value }, context) }
    }
}

#[inline(always)]
fn with<T: Answer>(audio: Option<&mut Audio>, action: impl FnOnce(&mut Engine) -> T) -> Status {
    call(|| Ok(action(&mut Opaque::get_mut(audio)?.engine)))
}

const _: () = {
    assert!(FULL == Volume::FULL.level() as u32 && UNCHANGED == tinpan::Ratio::ONE.to_bits());
    assert!(LEFT == tinpan::Pan::LEFT.place() as i32 && RIGHT == tinpan::Pan::RIGHT.place() as i32);
};
