//! The program that `tinpan play` builds for any machine.
#![no_std]

mod panel;

use panel::{COLORS, MAX_CHANNELS, Panel};
use tinpan::Song;
use tinpan::tracker::Repeat;
use tinpan::{LockedAudio, Volume};
use tinpan_platform::{Machine, Platform, Screen};

/// Plays `song` once on the audio that `start` gives. On a machine with a bitmap it shows the
/// title, the channels and the CPU load.
pub fn play<P: Platform, const VOICES: usize>(
    machine: Machine<P>,
    song: &Song<'static>,
    start: impl FnOnce(P::Speakers) -> P::Audio<VOICES>,
) -> ! {
    let Machine { sound, screen, mut frames, .. } = machine;
    let mut panel =
        screen.into_bitmap(COLORS).map(|(bitmap, colors)| Panel::new(bitmap, colors, song));
    let mut audio = start(sound);
    audio.lock(|audio| {
        audio.set_song_repeat(Repeat::Once);
        audio.play_song(song);
    });
    let mut volumes = [Volume::SILENT; MAX_CHANNELS];
    loop {
        frames.wait(&mut audio);
        let is_playing = audio.lock(|audio| {
            let channels = volumes.iter_mut().enumerate().take(song.tracker_channels());
            channels.for_each(|(channel, volume)| *volume = audio.channel_volume(channel));
            audio.is_song_playing()
        });
        if !is_playing {
            frames.finish(&mut audio);
        }
        if let Some(panel) = &mut panel {
            let split = frames.split();
            panel.show_volumes(&volumes);
            panel.show_load(split.mixer + split.sequencer, split.parts().iter().sum());
        }
    }
}
