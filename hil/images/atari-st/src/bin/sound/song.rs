//! Songs as a game plays them, with the hardware running.

use tinpan_atari_st::c2p::TwoTables;
use tinpan_atari_st::mixer::{Frames, M68000, Quads, Slots};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, Device, Hz8084, Hz12517};
use tinpan_atari_st::{Display, FRAME_CYCLES, Instant};
use tinpan_cases::machine::ATARI_YM;
use tinpan_cases::{Hash, Machine, Tune, Workload};
use tinpan_hil_atari_st::song::{Even, VOICES, benchmark, digest_frames};
use tinpan_hil_atari_st::{finish, load};

use crate::allocate;

static JUMP: Sound = include_sound!("../../../assets/jump.wav");

pub fn on_the_ym(atari: Atari, workload: Workload, song: &Song<'static>) -> ! {
    let audio = Audio::<Hz8084, VOICES>::new(atari.sound, allocate(), allocate());
    let mix_again = |hash: &mut Hash| {
        let (mut slots, mut buffer) = (Slots::new(allocate()), Even([0; ATARI_YM.period_frames]));
        let mut again = tinpan::Audio::<_, VOICES>::new(Quads::new(allocate()), ATARI_YM.rate);
        again.play_song(song);
        let (mut first, mut mixed) = (0, 0);
        (0..ATARI_YM.periods(workload)).fold(0, |sum, _| {
            while mixed < first + buffer.0.len() {
                mixed += usize::from(slots.mix(&mut again, |_, _| {}));
            }
            buffer.0 = core::array::from_fn(|frame| slots.level(first + frame));
            first += buffer.0.len();
            hash.add_output(&buffer.0[..]);
            digest_frames(sum, &buffer.0)
        })
    };
    benchmark(audio, atari.vblank, &ATARI_YM, workload, |audio| audio.play_song(song), mix_again)
}

pub fn exact<D: Device>(
    atari: Atari,
    machine: &Machine,
    workload: Workload,
    song: &Song<'static>,
) -> ! {
    let audio = Audio::<D, VOICES>::new(atari.sound, allocate(), allocate());
    benchmark(
        audio,
        atari.vblank,
        machine,
        workload,
        |audio| audio.play_song(song),
        |hash| {
            let mut buffer = Even([D::Speakers::default(); 512]);
            let buffer = &mut buffer.0[..machine.period_frames];
            let mut again = tinpan::Audio::<_, VOICES>::new(M68000::new(allocate()), machine.rate);
            again.play_song(song);
            (0..machine.periods(workload)).fold(0, |mixed, _| {
                again.render(Frames::new(buffer).unwrap());
                hash.add_output(buffer);
                digest_frames(mixed, buffer)
            })
        },
    )
}

pub fn check_load<D: Device>(atari: Atari) -> ! {
    let start = |sound| Audio::<D, VOICES>::new(sound, allocate(), allocate());
    load::check(atari, |audio| audio.play_song(Tune::FourChannels.song()), start)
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
