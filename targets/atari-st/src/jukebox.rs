//! The image that `tinpan play` builds.

use core::mem::MaybeUninit;

use tinpan::chunky::Indexed;
use tinpan::tracker::Repeat;
use tinpan::{LockedAudio, Song};
use tinpan_jukebox::{Panel, Theme, report};

use crate::mixer::TableMemory;
use crate::sound::{Audio, AudioMemory, Device, Hz8084, Hz12517, Hz50066};
use crate::{Atari, Bitmap, Palette, Screen, VBlank};

/// A whole program that plays a song once, showing its title, its channels and the CPU load. It
/// uses DMA sound on an STE, and the YM2149 on a plain ST. With `mixer: Fast` it needs an STE, and
/// plays at 50 kHz.
#[macro_export]
macro_rules! jukebox {
    ($path:literal $(, mixer: Exact)?) => {
        $crate::jukebox!(@ run, $crate::include_song!($path), Memory);
    };
    ($path:literal, mixer: Fast) => {
        $crate::jukebox!(@ run_fast, $crate::include_song!($path, mixer = Fast), FastMemory);
    };
    (@ $run:ident, $song:expr, $memory:ident) => {
        #[$crate::prelude::entry]
        fn main(atari: $crate::Atari) -> ! {
            const SONG: $crate::tinpan::Song = $song;
            // SAFETY: `main` runs once.
            let memory = unsafe { $crate::__memory!($crate::jukebox::$memory<{ SONG.channels() }>) };
            $crate::jukebox::$run(atari, &SONG, memory)
        }
    };
}

/// What [`run`] needs.
pub struct Memory<const VOICES: usize> {
    tables: MaybeUninit<TableMemory>,
    dma: MaybeUninit<AudioMemory<Hz12517, VOICES>>,
    ym: MaybeUninit<AudioMemory<Hz8084, VOICES>>,
}

/// What [`run_fast`] needs.
pub struct FastMemory<const VOICES: usize> {
    tables: MaybeUninit<<Hz50066 as Device>::Tables>,
    dma: MaybeUninit<AudioMemory<Hz50066, VOICES>>,
}

/// Plays `song` with the exact mixer.
pub fn run<const VOICES: usize>(
    atari: Atari,
    song: &Song<'static>,
    memory: &'static mut MaybeUninit<Memory<VOICES>>,
) -> ! {
    // SAFETY: none of its fields needs to be initialised.
    let Memory { tables, dma, ym } = unsafe { memory.assume_init_mut() };
    let Atari { hardware, sound, vblank, screen, palette, .. } = atari;
    let panel = panel(screen, palette, song);
    if hardware.is_ste {
        play(Audio::new(sound, dma, tables), song, panel, vblank)
    } else {
        play(Audio::new(sound, ym, tables), song, panel, vblank)
    }
}

/// Plays `song` with the fast mixer.
pub fn run_fast<const VOICES: usize>(
    atari: Atari,
    song: &Song<'static>,
    memory: &'static mut MaybeUninit<FastMemory<VOICES>>,
) -> ! {
    // SAFETY: none of its fields needs to be initialised.
    let FastMemory { tables, dma } = unsafe { memory.assume_init_mut() };
    let panel = panel(atari.screen, atari.palette, song);
    play(Audio::new(atari.sound, dma, tables), song, panel, atari.vblank)
}

fn panel(screen: Screen, mut palette: Palette, song: &Song<'static>) -> Panel<Bitmap> {
    let mut indices = 0..;
    let theme = Theme::standard(|colour| {
        let index = indices.next().unwrap_or_default();
        palette.set(index, colour.into());
        Indexed(index)
    });
    let Ok(panel) = Panel::new(crate::bitmap!(screen), theme, song);
    panel
}

fn play<D: Device, const VOICES: usize>(
    mut audio: Audio<D, VOICES>,
    song: &Song<'static>,
    mut panel: Panel<Bitmap>,
    mut vblank: VBlank,
) -> ! {
    /// What is mixed last is heard two frames later.
    const FRAMES_TO_DRAIN: u32 = 4;

    audio.set_song_repeat(Repeat::Once);
    report::start(D::RATE);
    // By the second blank the ring is steady, so the song's first sample comes at a known time.
    (0..2).for_each(|_| vblank.wait());
    audio.play_song(song);
    let (mut frame, mut mixing) = (VBlank::count(), audio.mixing_cycles());
    while audio.is_song_playing() {
        vblank.wait();
        // Beside a heavy song, drawing may take more than a frame.
        let before = (frame, mixing);
        (frame, mixing) = (VBlank::count(), audio.mixing_cycles());
        let frames = frame - before.0;
        let busy = audio.frame_cycles(mixing.wrapping_sub(before.1) / frames);
        report::period(busy * frames, VBlank::frame_cycles() * frames, audio.underruns());
        let volumes: [_; VOICES] =
            audio.lock(|audio| core::array::from_fn(|at| audio.channel_volume(at)));
        let Ok(()) = panel.show_volumes(|channel| volumes[channel]);
        let Ok(()) = panel.show_load(busy, VBlank::frame_cycles());
    }
    (0..FRAMES_TO_DRAIN).for_each(|_| vblank.wait());
    report::done();
    loop {
        vblank.wait();
    }
}
