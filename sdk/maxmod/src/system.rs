//! Starting and ending, and the two calls of every video frame.

use tinpan::sample::Aligned;
use tinpan_platform::cell::SharedWord;

use crate::bank::Soundbank;
use crate::engine::Engine;
use crate::ring::{self, RATES};
use crate::{effects, queue, songs};

/// `MM_MIX_16KHZ`.
const DEFAULT_MODE: usize = 3;

/// `mm_gba_system`.
#[repr(C)]
struct System {
    /// An enum, which for ARM compilers has one byte by default, and otherwise has this byte first.
    mixing_mode: u8,
    mod_channel_count: u32,
    mix_channel_count: u32,
    /// Too small for the engine, and so not used.
    channel_memory: [*mut u8; 3],
    mixing_memory: *mut i8,
    wave_memory: *mut i8,
    soundbank: *const u8,
}

/// `mm_voidfunc`.
type Handler = Option<unsafe extern "C" fn()>;

static VBLANK_HANDLER: SharedWord = SharedWord::new(0);

/// The songs in the low half, and the sounds in the high.
static COUNTS: SharedWord = SharedWord::new(0);

/// # Safety
/// As for [`Soundbank::at`], and `buffer` is null or has the size of the ring for `mode` until the next end.
#[inline(never)]
unsafe fn init(bank: *const u8, channels: usize, mode: usize, buffer: *mut i8) -> bool {
    // SAFETY: the caller's promise.
    let Some(bank) = (unsafe { Soundbank::at(bank) }) else {
        complain_of_bank();
        return false;
    };
    let is_usable = !buffer.is_null() && buffer.addr().is_multiple_of(4);
    let Some(rate) = RATES.get(mode).filter(|_| is_usable && mmEnd()) else { return false };
    let (songs, sounds) = bank.counts();
    COUNTS.set(songs | sounds << 16);
    // SAFETY: `mmEnd` has stopped the ring and closed the queue, and `buffer` is as promised.
    unsafe {
        queue::open(|place| {
            Engine::build(place, bank, channels, rate.hertz);
            ring::start(mode, buffer);
        });
    }
    true
}

/// Games written for devkitPro's Maxmod test no result, so a mistake in their build would only show
/// as silence. This tells of it in mGBA's log, and a console ignores it.
fn complain_of_bank() {
    const TEXT: &[u8] = b"mmInit: the soundbank is not from `tinpan mmutil`, or not word aligned";
    const ERROR: u16 = 0x0101;
    let port = core::ptr::with_exposed_provenance_mut::<u8>(0x04FF_F600);
    // SAFETY: these are mGBA's registers for a line of up to 256 bytes, and unmapped elsewhere.
    unsafe {
        port.add(0x180).cast::<u16>().write_volatile(0xC0DE);
        for (index, &byte) in TEXT.iter().enumerate() {
            port.add(index).write_volatile(byte);
        }
        port.add(0x100).cast::<u16>().write_volatile(ERROR);
    }
}

/// # Safety
/// `system` is as `mm_types.h` says.
#[unsafe(no_mangle)]
unsafe extern "C" fn mmInit(system: Option<&System>) -> bool {
    let Some(system) = system else { return false };
    // Either has the ring's size. The first is meant to be in IWRAM, and so saves time.
    let is_fast = system.mixing_memory.addr() & 0xFF00_0003 == 0x0300_0000;
    let buffer = if is_fast { system.mixing_memory } else { system.wave_memory };
    let channels = system.mix_channel_count as usize;
    // SAFETY: the caller's promise.
    unsafe { init(system.soundbank, channels, system.mixing_mode.into(), buffer) }
}

/// # Safety
/// As for [`Soundbank::at`].
#[unsafe(no_mangle)]
unsafe extern "C" fn mmInitDefault(bank: *const u8, channels: usize) -> bool {
    static mut BUFFER: Aligned<[i8; RATES[DEFAULT_MODE].bytes()]> = Aligned([0; _]);
    // SAFETY: the caller's promise, and only the ring uses the buffer.
    unsafe { init(bank, channels, DEFAULT_MODE, (&raw mut BUFFER).cast()) }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mmEnd() -> bool {
    if !queue::close() {
        return false;
    }
    ring::stop();
    songs::publish_silence();
    effects::free_all();
    true
}

#[unsafe(no_mangle)]
extern "C" fn mmVBlank() {
    ring::on_vblank();
    if let Some(handler) = mmGetVBlankHandler() {
        // SAFETY: the promise of `mmSetVBlankHandler`.
        unsafe { handler() };
    }
}

#[unsafe(no_mangle)]
extern "C" fn mmFrame() {
    queue::call_frame();
}

/// # Safety
/// `handler` may be called until another is set.
#[unsafe(no_mangle)]
unsafe extern "C" fn mmSetVBlankHandler(handler: Handler) {
    VBLANK_HANDLER.set(handler.map_or(0, |function| function as usize));
}

#[unsafe(no_mangle)]
extern "C" fn mmGetVBlankHandler() -> Handler {
    // SAFETY: the word is 0 or came from such a function.
    unsafe { core::mem::transmute::<usize, Handler>(VBLANK_HANDLER.get()) }
}

#[unsafe(no_mangle)]
extern "C" fn mmGetModuleCount() -> usize {
    COUNTS.get() & 0xFFFF
}

#[unsafe(no_mangle)]
extern "C" fn mmGetSampleCount() -> usize {
    COUNTS.get() >> 16
}
