//! The Game Boy Advance's sound hardware: timer 0, and DMA 1 and 2. A program that drives them
//! itself calls tinpan_render instead. Either way, mixing uses FIQ mode's registers, and no DMA.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tinpan_gba::mixer::{Arm7, Arm7Fast, Planes};
use tinpan_gba::{DirectSound, Rate};

use crate::audio::{Audio, OnEvent, tinpan_render};
use crate::memory::{Opaque, items_mut};
use crate::settings::{CHANNELS, Choice, Frame, IS_FAST, Interpolation, VOICES};
use crate::status::*;

/// The CPU's clock, for tinpan_audio_init.
pub const GBA_CLOCK: u32 = 16_777_216;
/// The CPU's cycles in a video frame. Over the frames in a buffer, this is the divider.
pub const GBA_FRAME_CYCLES: u32 = 280_896;

/// Starts the hardware, which waits for a vertical blank. `frames` is the length of a video frame
/// at the audio's rate: 176, 192, 224, 304, 336, 352, 448 or 528. `buffers` is the library's from
/// now on: 2 * `frames` * TINPAN_CHANNELS samples, on a multiple of 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_gba_start(
    audio: Option<&mut Audio>,
    buffers: *mut Sample,
    frames: u32,
) -> Status {
    call(|| {
        let state = Opaque::get_mut(audio)?;
        let rate = Rate::ALL.into_iter().find(|rate| rate.frames() == frames as usize);
        let rate = rate.filter(|rate| rate.hertz() == state.engine.rate()).ok_or(ERROR_RANGE)?;
        // SAFETY: the header's rules.
        let first = unsafe { items_mut(buffers.cast::<Frame>(), frames)? };
        output(first).ok_or(ERROR_ALIGNMENT)?;
        let next = buffers.wrapping_add(frames as usize * CHANNELS);
        state.memory.write(Some(Buffers { back: buffers, front: next, frames }));
        hardware().start(rate, CHANNELS);
        Ok(())
    })
}

/// Starts the next buffer. Call it first in the vertical blank's interrupt handler.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_gba_vblank() {
    tinpan_gba::on_vblank();
}

/// Mixes the sound for the next video frame. Call it once in every frame, outside interrupts; a
/// second call in the same frame does nothing. `on_event` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_gba_update(
    audio: *mut Audio,
    on_event: OnEvent,
    context: *mut c_void,
) -> Status {
    call(|| {
        // SAFETY: the header's rules, and `kernel` has written the memory.
        let buffers = unsafe { Opaque::get_mut(audio.as_mut())?.memory.assume_init_mut() };
        let Buffers { back, front, frames } = buffers.as_mut().ok_or(ERROR_NOT_READY)?;
        if !hardware().is_queued() {
            core::mem::swap(back, front);
            let mixed = *front;
            // SAFETY: the header's rules, and `tinpan_gba_start` has checked the buffer.
            unsafe { tinpan_render(audio, mixed, *frames, on_event, context) };
            // SAFETY: the buffers are the library's, and `tinpan_gba_start` has checked them.
            unsafe { hardware().queue(mixed) };
        }
        Ok(())
    })
}

/// Returns the video frames that were silent because tinpan_gba_update came too late.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_gba_underruns() -> Status {
    hardware().missed().status()
}

pub(crate) type Sample = i8;
pub(crate) type Kernel = <Choice<IS_FAST> as Mixer>::Kernel;
pub(crate) type Memory = Option<Buffers>;
pub(crate) type Arithmetic = tinpan::vertex::Short;
pub(crate) type Passes = tinpan_gba::graphics::Arm7Passes;

pub(crate) trait Mixer {
    type Kernel;
}

impl Mixer for Choice<false> {
    type Kernel = Arm7<Frame, Interpolation, VOICES>;
}

impl Mixer for Choice<true> {
    type Kernel = Arm7Fast<Frame, VOICES>;
}

pub(crate) struct Buffers {
    back: *mut Sample,
    front: *mut Sample,
    frames: u32,
}

const _: () =
    assert!(GBA_CLOCK == tinpan_gba::CLOCK_HZ && GBA_FRAME_CYCLES == tinpan_gba::FRAME_CYCLES);

fn hardware() -> DirectSound {
    // SAFETY: a program that makes these calls leaves the hardware to them, and none is kept.
    unsafe { DirectSound::steal() }
}

pub(crate) fn kernel(memory: &'static mut MaybeUninit<Memory>) -> Kernel {
    memory.write(None);
    Kernel::new()
}

pub(crate) fn output(frames: &mut [Frame]) -> Option<&mut Planes<Frame>> {
    Planes::new(frames)
}
