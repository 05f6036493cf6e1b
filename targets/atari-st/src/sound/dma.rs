//! The STE's DMA sound.

use tinpan::mixer::Frame;

use crate::hatari;
use crate::registers::{MW_DATA, MW_MASK, SND_BASE, SND_CONTROL, SND_COUNT, SND_MODE, SND_TOP};

/// What the sample rates are divided from.
pub const SOUND_CLOCK_HZ: u32 = 8_010_613;

/// At every rate a block of the fast mixer lasts so many periods of that clock: 0.64 ms.
pub(super) const BLOCK_PERIODS: u32 = 5120;

/// Plays `ring` over and over, at the clock's rate over 640, 320 or 160.
pub(super) fn start<F: Frame>(ring: &[F], divider: u32) {
    const PLAY_AND_REPEAT: u8 = 3;
    const MONO: u8 = 0x80;
    stop();
    if hatari::is_present() {
        open_volume();
    }
    SND_MODE.write((1280 / divider).ilog2() as u8 | if F::CHANNELS == 1 { MONO } else { 0 });
    let ring = ring.as_ptr_range();
    for (register, address) in [(SND_BASE, ring.start), (SND_TOP, ring.end)] {
        for (index, byte) in
            (address.expose_provenance() as u32).to_be_bytes()[1..].iter().enumerate()
        {
            register.nth(2 * index).write(*byte);
        }
    }
    SND_CONTROL.write(PLAY_AND_REPEAT);
}

pub(super) fn stop() {
    SND_CONTROL.write(0);
}

/// What TOS does at boot, which Hatari without a ROM leaves undone. On a machine these are the
/// user's settings, and cannot be read back.
fn open_volume() {
    /// Master, left and right at 0 dB; treble and bass flat; the YM2149 mixed in.
    const COMMANDS: [u16; 6] = [0x4E8, 0x554, 0x514, 0x486, 0x446, 0x401];
    send(&COMMANDS);
}

/// The Microwire's mask. It rotates during a transfer, and reads as this again after it.
pub(super) const ELEVEN_BITS: u16 = 0x07FF;

/// Gives the LMC1992 commands, and waits until it has them.
pub(super) fn send(commands: &[u16]) {
    // A command takes 128 cycles of the bus, and a read at least 4, however fast the CPU is.
    let wait = || (0..34).for_each(|_| _ = MW_MASK.read());
    wait();
    for &command in commands {
        MW_MASK.write(ELEVEN_BITS);
        MW_DATA.write(command);
        wait();
    }
}

/// The frame of `ring` that plays next.
#[inline(always)]
pub(super) fn playing<F: Frame>(ring: &[F]) -> u16 {
    // The counter may move between the reads of its bytes.
    let mut place = position();
    if place as u8 <= 8 {
        place = position();
    }
    place.wrapping_sub(ring.as_ptr().addr() as u16) / F::CHANNELS as u16
}

/// The low half of the DMA's address. Just after its low byte has wrapped, the other may be stale.
#[inline(always)]
fn position() -> u16 {
    let _counter = SND_COUNT.nth(2).address();
    #[cfg(target_arch = "m68k")]
    {
        let place;
        // SAFETY: it only reads the machine's register.
        unsafe {
            core::arch::asm!("movep.w 0({}),{}", in(reg_addr) _counter, lateout(reg_data) place);
        }
        place
    }
    #[cfg(not(target_arch = "m68k"))]
    0
}

/// Copies from `slot` on, round the ring.
pub(super) fn read<S: Copy>(ring: &[S], slot: usize, frames: &mut [S]) {
    let (wrapped, unwrapped) = ring.split_at(slot);
    let (early, late) = frames.split_at_mut(unwrapped.len().min(frames.len()));
    for (to, from) in [(early, unwrapped), (late, wrapped)] {
        let count = to.len().min(from.len());
        to[..count].copy_from_slice(&from[..count]);
    }
}
