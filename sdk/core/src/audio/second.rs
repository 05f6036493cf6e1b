//! A second song beside the first, and jingles.

use core::fmt;

use super::deck::{NO_TICK, Transport};
use super::{Audio, Deck};
use crate::mixer::Kernel;
use crate::tracker::{Repeat, TooManyChannels};
use crate::{Song, Volume};

/// The first song's level under a jingle, and the milliseconds to get there and back.
const DUCKED: Volume = Volume::new(64);
const DUCK_MS: u16 = 100;
const RECOVER_MS: u16 = 400;

/// Why a second song does not play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum SecondSongError {
    /// [`Audio::add_deck`] has not been called.
    NoDeck,
    /// The first song and any streams leave too few voices.
    TooManyChannels(TooManyChannels),
}

impl fmt::Display for SecondSongError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDeck => f.write_str("a second song needs a second deck"),
            Self::TooManyChannels(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for SecondSongError {}

impl<'a, K: Kernel, const VOICES: usize> Audio<'a, K, VOICES> {
    /// Lends the memory for a second song or a jingle, which other programs need not pay for.
    ///
    /// ```
    /// # use tinpan::{Audio, Deck, Song, mixer::Kernel};
    /// fn win<'a, K: Kernel>(audio: &mut Audio<'a, K, 8>, deck: &'a mut Deck<'a, 8>, fanfare: &Song<'a>) {
    ///     audio.add_deck(deck);
    ///     audio.play_jingle(fanfare).unwrap();
    /// }
    /// ```
    pub fn add_deck(&mut self, deck: &'a mut Deck<'a, VOICES>) {
        self.stop_second_song();
        // SAFETY: it is borrowed, and has nothing to drop.
        unsafe { Deck::init(deck, self.mixer.rate()) };
        self.second = Some(deck);
    }

    /// Plays `song` beside the first song, on voices of its own, in place of any second song.
    ///
    /// # Errors
    /// Without a second deck, or enough voices. What was playing goes on.
    pub fn play_second_song(
        &mut self,
        song: &Song<'a>,
        repeat: Repeat,
    ) -> Result<(), SecondSongError> {
        self.play_second_song_from(song, repeat, VOICES)
    }

    /// As [`Audio::play_second_song`], on the voices from `first_voice` or as near to it as there is
    /// room. A kernel looks at every voice up to the last in use, so with many spare ones low voices
    /// are quicker. A first song that needs them later stops the second.
    ///
    /// # Errors
    /// As [`Audio::play_second_song`].
    #[inline]
    pub fn play_second_song_from(
        &mut self,
        song: &Song<'a>,
        repeat: Repeat,
        first_voice: usize,
    ) -> Result<(), SecondSongError> {
        let available = VOICES.saturating_sub(self.first.voices().end + self.mixer.streams());
        let needed = song.channels();
        let deck = self.second.as_deref_mut().ok_or(SecondSongError::NoDeck)?;
        if needed > available {
            return Err(SecondSongError::TooManyChannels(TooManyChannels { needed, available }));
        }
        deck.player.set_repeat(repeat);
        let first_voice = first_voice.max(self.first.voices().end).min(VOICES - needed);
        deck.start(song, first_voice, &mut self.mixer).map_err(SecondSongError::TooManyChannels)?;
        self.duck(Volume::FULL, RECOVER_MS);
        self.reschedule();
        Ok(())
    }

    /// Plays `song` once as the second song, and turns the first down until it is over.
    ///
    /// # Errors
    /// As [`Audio::play_second_song`].
    pub fn play_jingle(&mut self, song: &Song<'a>) -> Result<(), SecondSongError> {
        self.play_second_song(song, Repeat::Once)?;
        self.duck(DUCKED, DUCK_MS);
        Ok(())
    }

    /// Whether a second song or a jingle is under way.
    pub fn is_second_song_playing(&self) -> bool {
        self.second.as_ref().is_some_and(|deck| deck.transport == Transport::Playing)
    }

    /// Holds the second song where it is, or lets it go on.
    pub fn set_second_song_paused(&mut self, paused: bool) {
        if let Some(deck) = &mut self.second {
            deck.set_paused(paused, &mut self.mixer);
            self.reschedule();
        }
    }

    /// The last marker that the second song has passed since this was called before.
    pub fn take_second_song_marker(&mut self) -> Option<u8> {
        self.second.as_mut()?.marker.take()
    }

    /// Ends the second song or the jingle without a click.
    pub fn stop_second_song(&mut self) {
        self.fade_second(None, 0);
    }

    /// As [`Audio::fade_song`], for the second song.
    pub fn fade_second_song(&mut self, volume: Volume, milliseconds: u16) {
        self.fade_second(Some(volume), milliseconds);
    }

    /// As [`Audio::fade_out_song`], for the second song.
    pub fn fade_out_second_song(&mut self, milliseconds: u16) {
        self.fade_second(None, milliseconds);
    }

    /// Runs the second song's tick if it is due, and gives the frames until its next.
    #[cold]
    pub(super) fn tick_second(&mut self) -> usize {
        let Some(deck) = &mut self.second else { return NO_TICK };
        let wait = deck.wait(self.mixer.clock());
        if wait != 0 {
            return wait;
        }
        let wait = deck.tick(&mut self.mixer);
        deck.marker = self.mixer.take_marker().or(deck.marker);
        self.recover_if_over();
        wait
    }

    fn fade_second(&mut self, target: Option<Volume>, milliseconds: u16) {
        if let Some(deck) = &mut self.second {
            deck.start_fade(target, milliseconds, &mut self.mixer);
            self.recover_if_over();
        }
    }

    fn recover_if_over(&mut self) {
        if !self.is_second_song_playing() {
            self.duck(Volume::FULL, RECOVER_MS);
        }
    }

    /// A level ramps only while its song plays, so a silent song's is set at once. So is one that is
    /// there already, as each tick of a ramp takes time.
    fn duck(&mut self, level: Volume, milliseconds: u16) {
        let moves = self.is_song_playing() && self.first.duck.volume() != level.level().into();
        let milliseconds = if moves { milliseconds } else { 0 };
        self.first.duck.aim(level, milliseconds, self.mixer.rate());
        self.first.apply_level(&mut self.mixer, false);
    }
}
