//! The game's end.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use heapless::spsc::Producer;

use super::commands::EffectCall;
use super::{Command, Full, Shared, Slot, unpack};
use crate::tracker::Position;
use crate::{Effect, Handle, Song, Sound};

/// The calls of [`Audio`](crate::Audio), made from afar. They take effect at the next
/// [`Receiver::apply`](super::Receiver::apply). Its handles work only here.
///
/// Starting a second song, streams and events stay on the audio's side.
pub struct Remote<'q, 'a> {
    commands: Producer<'q, Command<'a>>,
    shared: Shared<'q>,
    effects_sent: u32,
    songs_sent: u32,
    /// No stop has followed the last song.
    wants_song: bool,
}

impl<'q, 'a> Remote<'q, 'a> {
    pub(super) fn new(commands: Producer<'q, Command<'a>>, shared: Shared<'q>) -> Self {
        Self { commands, shared, effects_sent: 0, songs_sent: 0, wants_song: false }
    }

    /// Plays `sound` once, as recorded.
    pub fn play(&mut self, sound: &'a Sound<'a>) -> Result<Handle, Full> {
        self.play_with(sound, Effect::new())
    }

    /// Plays `sound` as `effect` says. The handle works at once.
    pub fn play_with(&mut self, sound: &'a Sound<'a>, effect: Effect) -> Result<Handle, Full> {
        let mut slots = (0..=u16::MAX).zip(self.shared.slots());
        let free = slots.find(|(_, slot)| slot.is_free());
        let (index, slot) = free.filter(|_| self.commands.ready()).ok_or(Full)?;
        self.effects_sent = self.effects_sent.wrapping_add(1);
        if self.effects_sent == slot.issued.load(Relaxed) {
            // The count has come round, and the same number would leave the slot free.
            self.effects_sent = self.effects_sent.wrapping_add(1);
        }
        // The queue publishes both with the command.
        slot.is_stopped.store(false, Relaxed);
        slot.issued.store(self.effects_sent, Relaxed);
        self.send(Command::Play { slot: index, sound, effect })?;
        Ok(Handle(self.effects_sent))
    }

    /// Whether the effect waits to start, or still sounded when the audio last looked.
    pub fn is_playing(&self, handle: Handle) -> bool {
        self.slot_of(handle).is_some()
    }

    /// Ends the effect, however full the queue is.
    pub fn stop(&mut self, handle: Handle) {
        if let Some((_, slot)) = self.slot_of(handle) {
            slot.is_stopped.store(true, Relaxed);
        }
    }

    /// Ends every effect that was started here, however full the queue is.
    pub fn stop_effects(&mut self) {
        self.shared.slots().for_each(|slot| slot.is_stopped.store(true, Relaxed));
    }

    /// As [`Audio::play_song`](crate::Audio::play_song).
    pub fn play_song(&mut self, song: &Song<'a>) -> Result<(), Full> {
        self.send(Command::PlaySong { song: *song, stops: self.shared.song.stops.load(Relaxed) })?;
        (self.songs_sent, self.wants_song) = (self.songs_sent.wrapping_add(1), true);
        Ok(())
    }

    /// Ends the song, and any that waits to start, however full the queue is.
    pub fn stop_song(&mut self) {
        let stops = &self.shared.song.stops;
        stops.store(stops.load(Relaxed).wrapping_add(1), Release);
        self.wants_song = false;
    }

    /// Whether a song is under way and not paused. A start or a stop shows at once, and anything
    /// else when the audio has looked.
    pub fn is_song_playing(&self) -> bool {
        let song = self.shared.song;
        let is_waiting = song.songs_taken.load(Acquire) != self.songs_sent
            || song.stops_taken.load(Acquire) != song.stops.load(Relaxed);
        if is_waiting { self.wants_song } else { song.is_playing.load(Relaxed) }
    }

    /// How far the song had been mixed when the audio last looked.
    pub fn song_position(&self) -> Position {
        unpack(self.shared.song.position.load(Relaxed))
    }

    pub(super) fn send_for(&mut self, handle: Handle, call: EffectCall) -> Result<(), Full> {
        self.slot_of(handle)
            .map_or(Ok(()), |(slot, _)| self.send(Command::EffectCall { slot, call }))
    }

    fn slot_of(&self, handle: Handle) -> Option<(u16, &'q Slot)> {
        (0..=u16::MAX).zip(self.shared.slots()).find(|(_, slot)| {
            slot.issued.load(Relaxed) == handle.0
                && !slot.is_free()
                && !slot.is_stopped.load(Relaxed)
        })
    }

    pub(super) fn send(&mut self, command: Command<'a>) -> Result<(), Full> {
        self.commands.enqueue(command).map_err(|_| Full)
    }
}

impl Slot {
    fn is_free(&self) -> bool {
        self.ended.load(Acquire) == self.issued.load(Relaxed)
    }
}
