//! Holds the load that sound reports against the time that a program really loses to it.

use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, Device, Engine};
use tinpan_atari_st::{FRAME_CYCLES, SoundHardware, VBlank};

use crate::finish;
use crate::song::VOICES;

const FRAMES: u32 = 200;

/// The turns that an idle loop makes in [`FRAMES`].
#[inline(never)]
fn idle_turns() -> u32 {
    let (end, mut turns) = (VBlank::count() + FRAMES, 0);
    while VBlank::count() != end {
        turns += 1;
    }
    turns
}

/// Idles in silence, then under what `play` starts, and then under that with the meter on.
pub fn check<D: Device>(
    atari: Atari,
    play: impl Fn(&mut Engine<D, VOICES>),
    start: impl FnOnce(SoundHardware) -> Audio<D, VOICES>,
) -> ! {
    let mut vblank = atari.vblank;
    vblank.wait();
    let in_silence = idle_turns();

    let mut audio = start(atari.sound);
    vblank.wait();
    audio.lock(&play);
    vblank.wait();
    let lost_turns = in_silence - idle_turns();
    let lost = (u64::from(lost_turns) * u64::from(FRAME_CYCLES) / u64::from(in_silence)) as u32;

    audio.mixing_cycles();
    vblank.wait();
    audio.lock(&play);
    vblank.wait();
    let before = audio.mixing_cycles();
    idle_turns();
    let mixing = audio.mixing_cycles() - before;
    let reported = audio.frame_cycles(mixing / FRAMES);

    defmt::println!("a frame lost {=u32} cycles, and {=u32} were reported", lost, reported);
    assert!(reported >= lost, "the load is understated");
    assert!(reported <= lost + lost / 32, "the load is overstated");
    finish(vblank)
}
