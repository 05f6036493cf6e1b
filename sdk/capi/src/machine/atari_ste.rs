//! The Atari STE's DMA sound. TOS may go on running, but these calls are made in supervisor mode. A
//! program that drives the hardware itself calls tinpan_render instead. The fast mixer cannot be
//! used that way, since it also sets the volume chip: there tinpan_render gives TINPAN_ERROR_RANGE.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tinpan_atari_st::mixer::Frames;
use tinpan_atari_st::sound::{Device, Dma, DmaDriver, Fast, Hz25033};

use crate::audio::{Audio, OnEvent, reporter};
use crate::memory::Opaque;
use crate::settings::{Choice, Frame, IS_FAST};
use crate::status::*;

/// The clock of the DMA, for tinpan_audio_init.
pub const STE_CLOCK: u32 = 8_010_613;
/// The divider for 25,033 Hz.
pub const STE_25_KHZ: u32 = 320;
/// The divider for 12,517 Hz, which only the exact mixer takes.
pub const STE_12_KHZ: u32 = 640;

/// The ring of frames that the DMA plays. It must not move until it is stopped.
pub type Ste = Opaque<AnyDriver>;

export_layouts!(Ste);

/// Starts the hardware on silence, at the rate of `audio`, which is one of those above. The fast
/// mixer also takes timer A, trap 0 and the volume chip. It gives TINPAN_ERROR_HARDWARE unless the
/// machine is an STE or a Mega STE. Stop `ste` before it is started again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_ste_start(ste: *mut Ste, audio: Option<&Audio>) -> Status {
    let fill = |driver: *mut AnyDriver| {
        let rate = Opaque::get(audio)?.engine.rate();
        require(rate == High::RATE || rate == Low::RATE, ERROR_RANGE)?;
        // SAFETY: the header's rules. This writes the flag, and the driver that it names.
        let has_started = unsafe {
            (&raw mut (*driver).is_high).write(rate == High::RATE);
            let memory = &raw mut (*driver).memory;
            match rate == High::RATE {
                true => DmaDriver::start(&mut *memory).is_some(),
                false => DmaDriver::<Low>::start(&mut *memory.cast()).is_some(),
            }
        };
        require(has_started, ERROR_HARDWARE)
    };
    // SAFETY: the header's rules, and `fill` writes all that must be.
    unsafe { Opaque::init_in_place(ste, fill) }
}

/// Mixes in place of what has been played. Call it once in every video frame, from the program or
/// from the vertical blank's handler. `on_event` may be null. An event is heard within three video
/// frames, and its frame is given as 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_ste_update(
    ste: *mut Ste,
    audio: *mut Audio,
    on_event: OnEvent,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules, and only `tinpan_ste_start` makes it ready.
    call(|| unsafe {
        let report = reporter(on_event, context);
        Opaque::locked(ste, |driver| {
            Opaque::locked(audio, |state| {
                let rate = if driver.is_high { High::RATE } else { Low::RATE };
                require(state.engine.rate() == rate, ERROR_RANGE)?;
                match driver.get() {
                    Either::High(driver) => driver.refill(&mut state.engine, report),
                    Either::Low(driver) => driver.refill(&mut state.engine, report),
                }
                Ok(())
            })
        })
    })
}

/// Returns how often the DMA ran out of sound because tinpan_ste_update came too late.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_ste_underruns(ste: Option<&mut Ste>) -> Status {
    // SAFETY: only `tinpan_ste_start` makes it ready.
    call(|| match unsafe { Opaque::get_mut(ste)?.get() } {
        Either::High(driver) => Ok(driver.underruns() as usize),
        Either::Low(driver) => Ok(driver.underruns() as usize),
    })
}

/// Stops the hardware, and gives back what tinpan_ste_start took. Call it before the program ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_ste_stop(mut ste: Option<&mut Ste>) -> Status {
    // SAFETY: only `tinpan_ste_start` makes it ready, and it is forgotten here.
    call(|| unsafe {
        match Opaque::get_mut(ste.as_deref_mut())?.get() {
            Either::High(driver) => driver.stop(),
            Either::Low(driver) => driver.stop(),
        }
        given(ste).map(Opaque::forget)
    })
}

pub(crate) type Sample = i8;
pub(crate) type Kernel = <High as Device>::Kernel;
pub(crate) type Memory = <High as Device>::Tables;

type High = <Choice<IS_FAST> as Mixer>::High;
type Low = <Choice<IS_FAST> as Mixer>::Low;
type Output = <Kernel as tinpan::mixer::Kernel>::Output;

/// A mixer's devices, for the higher and the lower of its rates.
pub(crate) trait Mixer {
    type High: Device;
    type Low: Device;

    fn output(
        frames: &mut [Frame],
    ) -> Option<&mut <<Self::High as Device>::Kernel as tinpan::mixer::Kernel>::Output>;
}

impl Mixer for Choice<false> {
    type High = Dma<Frame, STE_25_KHZ>;
    type Low = Dma<Frame, STE_12_KHZ>;

    fn output(frames: &mut [Frame]) -> Option<&mut Frames<Frame>> {
        Frames::new(frames)
    }
}

impl Mixer for Choice<true> {
    type High = Fast<Hz25033>;
    type Low = Fast<Hz25033>;

    fn output(_: &mut [Frame]) -> Option<&mut tinpan_atari_st::mixer::RingBuffer<16>> {
        None
    }
}

/// Room for either device's driver.
#[repr(C)]
pub(crate) struct AnyDriver {
    is_high: bool,
    memory: MaybeUninit<DmaDriver<High>>,
}

impl AnyDriver {
    /// # Safety
    /// `tinpan_ste_start` has succeeded.
    unsafe fn get(&mut self) -> Either<'_> {
        const { assert!(size_of::<DmaDriver<Low>>() == size_of::<DmaDriver<High>>()) };
        // SAFETY: it wrote the driver that the flag names.
        unsafe {
            match IS_FAST || self.is_high {
                true => Either::High(self.memory.assume_init_mut()),
                false => Either::Low(&mut *self.memory.as_mut_ptr().cast()),
            }
        }
    }
}

enum Either<'a> {
    High(&'a mut DmaDriver<High>),
    Low(&'a mut DmaDriver<Low>),
}

const _: () = assert!(STE_CLOCK == tinpan_atari_st::sound::SOUND_CLOCK_HZ);

pub(crate) fn kernel(memory: &'static mut MaybeUninit<Memory>) -> Kernel {
    High::kernel(memory)
}

pub(crate) fn output(frames: &mut [Frame]) -> Option<&mut Output> {
    Choice::<IS_FAST>::output(frames)
}
