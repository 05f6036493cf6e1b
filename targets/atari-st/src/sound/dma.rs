//! The STE's DMA sound.

use tinpan::Hertz;

use super::ring::{Player, exact_device};
use crate::mixer::Stereo;
use crate::registers::{MW_DATA, MW_MASK, SND_BASE, SND_CONTROL, SND_COUNT, SND_MODE, SND_TOP};
use crate::{Hardware, hatari, system};

/// What the sample rates are divided from.
pub(super) const SOUND_CLOCK_HZ: u32 = 8_010_613;

macro_rules! dma_rate {
    ($name:ident, $doc:literal, divider: $divider:literal, mode: $mode:literal) => {
        #[doc = $doc]
        #[derive(Debug)]
        pub struct $name;

        exact_device!($name, Stereo, Hertz::from_clock(SOUND_CLOCK_HZ, $divider));

        impl Player for $name {
            fn start(ring: *const i8, bytes: usize) {
                start(ring.expose_provenance(), bytes, $mode);
            }

            #[inline]
            fn position() -> u16 {
                position()
            }
        }
    };
}

dma_rate!(Hz12517, "Stereo DMA at 12,517 Hz, on an STE.", divider: 640, mode: 1);
dma_rate!(Hz25033, "Stereo DMA at 25,033 Hz, on an STE.", divider: 320, mode: 2);

pub(super) fn start(ring: usize, bytes: usize, mode: u8) {
    const PLAY_AND_REPEAT: u8 = 3;
    assert!(Hardware::found().is_ste, "this program's sound needs an STE");
    system::at_exit(|| SND_CONTROL.write(0));
    SND_CONTROL.write(0);
    if hatari::is_present() {
        open_volume();
    }
    SND_MODE.write(mode);
    for (register, address) in [(SND_BASE, ring), (SND_TOP, ring + bytes)] {
        for (index, byte) in (address as u32).to_be_bytes()[1..].iter().enumerate() {
            register.nth(2 * index).write(*byte);
        }
    }
    SND_CONTROL.write(PLAY_AND_REPEAT);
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

#[inline]
pub(super) fn position() -> u16 {
    // The counter moves between the reads of its bytes.
    loop {
        let (middle, low) = (SND_COUNT.nth(2).read(), SND_COUNT.nth(4).read());
        if SND_COUNT.nth(2).read() == middle {
            return u16::from_be_bytes([middle, low]);
        }
    }
}
