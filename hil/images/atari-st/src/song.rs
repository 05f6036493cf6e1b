//! Times a song as a game plays it, with the hardware running.

use tinpan_atari_st::interrupts::{self, Level};
use tinpan_atari_st::mixer::Speakers;
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, AudioMemory, Device, Engine};
use tinpan_atari_st::{FRAME_CYCLES, VBlank};
use tinpan_cases::{Hash, Machine, Measurement, Workload, image};

use crate::finish;

/// The voices of the mixers that are timed.
pub const VOICES: usize = Workload::EFFECT_VOICES;

/// Puts frames on an even address.
#[repr(align(2))]
pub struct Even<T>(pub T);

/// Adds a word to a checksum that is cheap enough to take while the hardware plays.
pub fn digest(sum: u16, word: u16) -> u16 {
    sum.rotate_left(1) ^ word
}

/// The same for frames that are whole words.
#[inline(never)]
pub fn digest_frames<S: Speakers>(sum: u16, frames: &[S]) -> u16 {
    // SAFETY: both kinds of frame are plain bytes.
    let ([], words, []) = (unsafe { frames.align_to::<u16>() }) else { panic!("not whole words") };
    words.iter().copied().fold(sum, digest)
}

/// What the hardware was given is mixed again afterwards, when there is time for the full hash.
/// `mix_again` does that, and gives the [`digest`].
pub fn benchmark<D: Device>(
    mut audio: Audio<D, VOICES>,
    mut vblank: VBlank,
    machine: &Machine,
    workload: Workload,
    start: impl FnOnce(&mut Engine<D, VOICES>),
    mix_again: impl FnOnce(&mut Hash) -> u16,
) -> ! {
    let mut buffer = Even([D::Speakers::default(); 1024]);
    let buffer = &mut buffer.0[..machine.period_frames];
    let (mut total, mut played, mut unread) =
        (Measurement::default(), 0, machine.periods(workload));

    vblank.wait();
    let mut next = audio.frames_mixed();
    audio.lock(start);
    let (mut frame, mut mixing) = (VBlank::count(), audio.mixing_cycles());
    while unread != 0 {
        // At the highest rate, one turn can take more than a frame.
        if frame == VBlank::count() {
            vblank.wait();
        }
        let before = (frame, mixing);
        (frame, mixing) =
            interrupts::masked(Level::VBlank, || (VBlank::count(), audio.mixing_cycles()));
        let frames = frame - before.0;
        let cycles = audio.frame_cycles((mixing - before.1) / frames);
        total.cycles += cycles * frames;
        total.peak = total.peak.max(cycles);
        total.periods += frames;
        for _ in 0..((audio.frames_mixed() - next) / buffer.len()).min(unread as usize) {
            audio.read_mixed(next, buffer);
            (played, next, unread) =
                (digest_frames(played, buffer), next + buffer.len(), unread - 1);
        }
    }
    image::report_underruns(audio.underruns());
    interrupts::on_vblank(None);
    interrupts::Source::TimerA.disable();

    let mixed = mix_again(&mut total.hash);
    assert!(played == mixed, "the hardware was given other frames");
    image::report(&Machine { period_cycles: FRAME_CYCLES, ..*machine }, workload, &total, 0);
    image::report_ram(size_of::<AudioMemory<D, VOICES>>() + size_of::<D::Tables>());
    finish(vblank)
}
