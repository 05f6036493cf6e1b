//! Songs as a game plays them, with the hardware running.

use tinpan_atari_st::c2p::TwoTables;
use tinpan_atari_st::interrupts::{self, Level};
use tinpan_atari_st::mixer::{Frames, M68000, Speakers};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, AudioMemory, Device, Hz8084, Hz12517};
use tinpan_atari_st::{Display, FRAME_CYCLES, Instant, VBlank};
use tinpan_cases::{Hash, Machine, Measurement, Tune, Workload, image};
use tinpan_hil_atari_st::finish;

use crate::kernel::Even;
use crate::{VOICES, allocate};

static JUMP: Sound = include_sound!("../../assets/jump.wav");

/// Adds a word to a checksum that is cheap enough to take while the hardware plays.
pub fn digest(sum: u16, word: u16) -> u16 {
    sum.rotate_left(1) ^ word
}

#[inline(never)]
fn digest_frames<S: Speakers>(sum: u16, frames: &[S]) -> u16 {
    // SAFETY: both kinds of frame are plain bytes.
    let ([], words, []) = (unsafe { frames.align_to::<u16>() }) else { panic!("not whole words") };
    words.iter().copied().fold(sum, digest)
}

pub fn exact<D: Device>(atari: Atari, machine: &Machine, tune: Tune) -> ! {
    benchmark::<D>(atari, machine, tune, tune.song(), |hash| {
        let mut buffer = Even([D::Speakers::default(); 512]);
        let buffer = &mut buffer.0[..machine.period_frames];
        let mut again = tinpan::Audio::<_, VOICES>::new(M68000::new(allocate()), machine.rate);
        again.play_song(tune.song());
        (0..machine.periods(Workload::Song(tune))).fold(0, |mixed, _| {
            again.render(Frames::new(buffer).unwrap());
            hash.add_output(buffer);
            digest_frames(mixed, buffer)
        })
    })
}

/// What the hardware was given is mixed again afterwards, when there is time for the full hash.
/// `mix_again` does that, and gives the [`digest`].
pub fn benchmark<D: Device>(
    mut atari: Atari,
    machine: &Machine,
    tune: Tune,
    song: &Song<'static>,
    mix_again: impl FnOnce(&mut Hash) -> u16,
) -> ! {
    let mut audio = Audio::<D, VOICES>::new(atari.sound, allocate(), allocate());
    let workload = Workload::Song(tune);
    let mut buffer = Even([D::Speakers::default(); 1024]);
    let buffer = &mut buffer.0[..machine.period_frames];
    let (mut total, mut played, mut unread) =
        (Measurement::default(), 0, machine.periods(workload));

    atari.vblank.wait();
    audio.play_song(song);
    let (mut next, mut frame, mut mixing) =
        (audio.frames_mixed(), VBlank::count(), audio.mixing_cycles());
    while unread != 0 {
        // At the highest rate, one turn can take more than a frame.
        if frame == VBlank::count() {
            atari.vblank.wait();
        }
        let before = (frame, mixing);
        (frame, mixing) =
            interrupts::masked(Level::VBlank, || (VBlank::count(), audio.mixing_cycles()));
        let frames = frame - before.0;
        let cycles = audio.frame_cycles((mixing - before.1) / frames);
        total.cycles += cycles * frames;
        total.peak = total.peak.max(cycles);
        if cycles > 55_000 || frames > 1 { defmt::println!("PEAK {=u32} {=u32} {=u32}", total.periods, cycles, frames); }
        total.periods += frames;
        for _ in 0..((audio.frames_mixed() - next) / buffer.len()).min(unread as usize) {
            audio.read_mixed(next, buffer);
            (played, next, unread) = (digest_frames(played, buffer), next + buffer.len(), unread - 1);
        }
    }
    image::report_underruns(audio.underruns());
    interrupts::on_vblank(None);
    interrupts::Source::TimerA.disable();

    let mixed = mix_again(&mut total.hash);
    assert!(played == mixed, "the hardware was given other frames");
    image::report(&Machine { period_cycles: FRAME_CYCLES, ..*machine }, workload, &total, 0);
    image::report_ram(size_of::<AudioMemory<D, VOICES>>() + size_of::<D::Tables>());
    finish(atari.vblank)
}

pub fn hold_off_mixing(atari: Atari) -> ! {
    if atari.hardware.is_ste { hold_off::<Hz12517>(atari) } else { hold_off::<Hz8084>(atari) }
}

/// Neither c2p nor a call that spans a vertical blank loses any sound, and a call that spans four is an underrun.
fn hold_off<D: Device>(mut atari: Atari) -> ! {
    let mut audio = Audio::<D, VOICES>::new(atari.sound, allocate(), allocate());
    audio.play_song(Tune::Chip.song());
    let mut display = Display::<TwoTables>::new(atari.screen, allocate());
    let mut rows = 0;
    for (blanks, underruns) in [(1, 0), (1, 0), (4, 1), (1, 1)] {
        (0..6).for_each(|_| display.present());
        audio.update_with(|event, _| rows += u32::from(matches!(event, Event::Row(_))));
        atari.vblank.wait();
        let start = Instant::now();
        audio.lock(|_| (0..blanks).for_each(|_| atari.vblank.wait()));
        assert!(Instant::now().cycles_since(start) > (blanks - 1) * FRAME_CYCLES);
        (0..2).for_each(|_| atari.vblank.wait());
        assert_eq!(audio.underruns(), underruns);
    }
    // More than the CPU can mix must leave the program time to take it back.
    audio.set_song_tempo(Ratio::new(8, 1));
    (0..4).for_each(|_| _ = audio.play_with(&JUMP, Effect::new().looping()));
    (0..10).for_each(|_| atari.vblank.wait());
    audio.stop_effects();
    assert!(audio.underruns() > 1, "the mixer was not overloaded");
    assert!(rows > 10, "only {rows} rows were reported");
    finish(atari.vblank)
}
