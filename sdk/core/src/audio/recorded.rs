//! How a deck plays [recorded music](crate::recorded).

use core::ops::Range;

use super::deck::{NO_TICK, Transport};
use super::{Audio, Deck};
use crate::mixer::{Arithmetic, Kernel, Lane, Mixer, UNITY_GAIN};
use crate::recorded::yamaha::Stream;
use crate::recorded::{Mixing, Playback};
use crate::tracker::{Command, Repeat, Voices};

/// A recording has ticks only while its level moves, and this many frames apart. It is on every grid.
const FADE_TICK: usize = 256;

struct Target<'m, 'a, K: Kernel, const VOICES: usize> {
    mixer: &'m mut Mixer<'a, K, VOICES>,
    out: &'m mut K::Output,
    done: usize,
}

impl<K: Kernel, const VOICES: usize> Mixing for Target<'_, '_, K, VOICES> {
    fn lanes(&mut self) -> &mut [Lane] {
        self.mixer.voice_lanes()
    }

    fn mix(&mut self, frames: usize) {
        let start = self.done;
        self.done += frames;
        self.mixer.render_range(self.out, start..self.done);
    }

    fn stream(&mut self, stream: &Stream, voices: Range<usize>) -> bool {
        self.mixer.offer_stream(stream, voices, self.done)
    }

    fn smooth_start(&mut self, voices: Range<usize>) {
        self.mixer.smooth_start(voices);
    }
}

impl<'a, K: Kernel, const VOICES: usize> Audio<'a, K, VOICES> {
    /// Mixes `frames` of `out`, and gives where it stopped: short of their end if a recording needs
    /// a tick.
    #[inline(always)]
    pub(super) fn mix(&mut self, out: &mut K::Output, frames: Range<usize>) -> usize {
        let has_recording = |deck: &Deck<VOICES>| deck.recording.is_some();
        if has_recording(&self.first) || self.second.as_deref().is_some_and(has_recording) {
            return self.mix_recordings(out, frames);
        }
        let end = frames.end;
        self.mixer.render_range(out, frames);
        end
    }

    #[inline(never)]
    fn mix_recordings(&mut self, out: &mut K::Output, frames: Range<usize>) -> usize {
        let now = self.mixer.clock();
        let first = self.first.playing_recording(&self.mixer, &mut self.next_tick);
        let second = self
            .second
            .as_mut()
            .and_then(|it| it.playing_recording(&self.mixer, &mut self.next_tick));
        let mut target = Target { mixer: &mut self.mixer, out, done: frames.start };
        match first.as_ref().or(second.as_ref()).map(|playback| playback.driver) {
            _ if self.next_tick == now => {}
            Some(driver) => {
                (driver.mix)([first, second], &mut target, frames.len(), K::Arithmetic::GRID);
            }
            None => target.mix(frames.len()),
        }
        target.done
    }
}

impl<'a, const VOICES: usize> Deck<'a, VOICES> {
    /// Its recording, if that is playing. If it has ended or begun to fade, a tick is due at once.
    #[inline]
    fn playing_recording<K: Kernel>(
        &mut self,
        mixer: &Mixer<'a, K, VOICES>,
        next_tick: &mut usize,
    ) -> Option<&mut Playback<'a>> {
        let (now, voices) = (mixer.clock(), self.voices());
        let is_late = self.is_fading() && self.due.wrapping_sub(now) > FADE_TICK;
        let playback = self.recording.get_mut().filter(|_| self.transport == Transport::Playing)?;
        playback.repeats = self.player.repeat() == Repeat::Loop;
        // A program can take its one or two voices away through the mixer, and then it is over.
        if !(mixer.is_reserved(voices.start) && mixer.is_reserved(voices.end - 1)) {
            playback.is_over = true;
        }
        if playback.is_over || is_late {
            (self.due, *next_tick) = (now, now);
        }
        Some(playback)
    }

    #[inline]
    fn is_fading(&self) -> bool {
        self.fade.is_moving() | self.duck.is_moving()
    }

    /// Gives the voices that were just reserved the recording's rate, and its level so that they
    /// start without a click.
    pub(super) fn cue_recording<K: Kernel>(&self, mixer: &mut Mixer<'a, K, VOICES>) {
        let Some(playback) = self.recording.get() else { return };
        self.voices().for_each(|voice| mixer.command(voice, Command::Pitch(playback.rate())));
        if self.transport == Transport::Playing {
            (playback.driver.park)(playback, mixer.voice_lanes());
        }
        self.apply_level(mixer, true);
    }

    /// The tick of a deck whose player has stopped: the song is over, unless it is a recording that
    /// is not. Gives the frames until the next.
    #[inline]
    pub(super) fn tick_without_player<K: Kernel>(
        &mut self,
        mixer: &mut Mixer<'a, K, VOICES>,
    ) -> usize {
        if self.recording.get().is_none_or(|playback| playback.is_over) {
            self.stop(mixer);
            return NO_TICK;
        }
        self.due = self.due.wrapping_add(if self.is_fading() { FADE_TICK } else { NO_TICK });
        self.advance_ramps(FADE_TICK, mixer)
    }

    /// Sets a recording's gains for a `level` of up to 65536. At that it is as loud as its file.
    pub(super) fn apply_recording_level<K: Kernel>(
        &self,
        level: u32,
        mixer: &mut Mixer<'a, K, VOICES>,
        smoothly: bool,
    ) {
        let voices = self.voices();
        for (channel, voice) in voices.clone().enumerate() {
            let is_muted = self.is_muted(channel);
            let gain = if is_muted { 0 } else { ((level * u32::from(UNITY_GAIN)) >> 16) as u16 };
            // The first channel is the left and the last the right, so mono is both.
            let gains =
                [voices.start, voices.end - 1].map(|side| if voice == side { gain } else { 0 });
            mixer.set_recording_gains(voice, gains, smoothly);
        }
    }
}
