//! The image that `tinpan play` builds.

use embedded_graphics_core::pixelcolor::Rgb565;
use tinpan::Song;
use tinpan::mixer::Kernel;
use tinpan::tracker::Repeat;
use tinpan_jukebox::{Panel, Theme, report};

use crate::{Aica, Audio, Dreamcast, FRAME_CYCLES};

/// A whole program that plays a song once, showing its title, its channels and the CPU load.
#[macro_export]
macro_rules! jukebox {
    ($path:literal) => {
        #[$crate::prelude::entry]
        fn main(dreamcast: $crate::Dreamcast) -> ! {
            const SONG: $crate::tinpan::Song = $crate::include_song!($path);
            $crate::jukebox::run(dreamcast, &SONG, |sound| {
                $crate::audio!(sound, voices: SONG.channels())
            })
        }
    };
}

/// Plays `song` on the audio that `start` gives.
pub fn run<K: Kernel<Output = [[i16; 2]]> + 'static, const VOICES: usize>(
    dreamcast: Dreamcast,
    song: &Song<'static>,
    start: impl FnOnce(Aica) -> Audio<K, VOICES>,
) -> ! {
    /// More than the stream's lead.
    const FRAMES_TO_DRAIN: u32 = 6;

    let Dreamcast { sound, mut vblank, screen, mut stopwatch, .. } = dreamcast;
    let Ok(mut panel) = Panel::new(screen.into_bitmap(), Theme::standard(Rgb565::from), song);
    let mut audio = start(sound);
    audio.set_song_repeat(Repeat::Once);
    audio.play_song(song);
    report::start(audio.rate());

    let mut ending = report::Ending::after(FRAMES_TO_DRAIN);
    loop {
        vblank.wait();
        let was_playing = audio.is_song_playing();
        let busy = stopwatch.time(|| audio.update());
        if was_playing {
            report::period(busy, FRAME_CYCLES, audio.underruns());
        } else {
            ending.count_period();
        }
        let Ok(()) = panel.show_volumes(|channel| audio.channel_volume(channel));
        let Ok(()) = panel.show_load(busy, FRAME_CYCLES);
    }
}
