//! The image that `tinpan play` builds.

use embedded_graphics_core::pixelcolor::Bgr555;
use tinpan::Song;
use tinpan::mixer::Kernel;
use tinpan::tracker::Repeat;
use tinpan_jukebox::{Panel, Theme, report};

use crate::mixer::{Planes, Speakers};
use crate::{Audio, DirectSound, FRAME_CYCLES, Gba};

/// A whole program that plays a song once, showing its title, its channels and the CPU load.
/// `mixer` is as for [`audio!`](crate::audio!).
#[macro_export]
macro_rules! jukebox {
    ($path:literal $(, mixer: $mixer:ident)?) => {
        #[$crate::prelude::entry]
        fn main(gba: $crate::Gba) -> ! {
            const SONG: $crate::tinpan::Song = $crate::include_song!($path);
            $crate::jukebox::run(gba, &SONG, |sound| {
                $crate::audio!(sound, voices: SONG.channels(), rate: Hz18157 $(, mixer: $mixer)?)
            })
        }
    };
}

/// Plays `song` on the audio that `start` gives.
pub fn run<S, K, const VOICES: usize, const FRAMES: usize>(
    gba: Gba,
    song: &Song<'static>,
    start: impl FnOnce(DirectSound) -> Audio<K, VOICES, FRAMES>,
) -> !
where
    S: Speakers,
    K: Kernel<Frame = S, Output = Planes<S>> + 'static,
{
    /// The last buffer waits a frame, plays for one, and leaves the FIFO in the next.
    const FRAMES_TO_DRAIN: u32 = 3;

    let Gba { sound, mut vblank, screen, mut stopwatch, .. } = gba;
    let Ok(mut panel) = Panel::new(screen.into_bitmap(), Theme::standard(Bgr555::from), song);
    let mut audio = start(sound);
    let background = stopwatch.background_cycles();
    audio.set_song_repeat(Repeat::Once);
    audio.play_song(song);
    report::start(audio.rate());

    let mut ending = report::Ending::after(FRAMES_TO_DRAIN);
    loop {
        vblank.wait();
        let was_playing = audio.is_song_playing();
        let busy = background + stopwatch.time(|| audio.update());
        if was_playing {
            report::period(busy, FRAME_CYCLES, audio.underruns());
        } else {
            ending.count_period();
        }
        let Ok(()) = panel.show_volumes(|channel| audio.channel_volume(channel));
        let Ok(()) = panel.show_load(busy, FRAME_CYCLES);
    }
}
