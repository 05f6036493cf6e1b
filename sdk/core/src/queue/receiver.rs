//! The audio's end.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use heapless::spsc::Consumer;

use super::{Command, Shared, Slot, pack};
use crate::mixer::Kernel;
use crate::{Audio, Handle};

/// Makes the calls that a [`Remote`](super::Remote) asked for.
pub struct Receiver<'q, 'a, const VOICES: usize> {
    commands: Consumer<'q, Command<'a>>,
    shared: Shared<'q>,
    stops_taken: u32,
    songs_taken: u32,
}

impl<'q, 'a, const VOICES: usize> Receiver<'q, 'a, VOICES> {
    pub(super) fn new(commands: Consumer<'q, Command<'a>>, shared: Shared<'q>) -> Self {
        Self { commands, shared, stops_taken: 0, songs_taken: 0 }
    }

    /// Makes the calls that are waiting, and tells the game what still plays. Call it before each
    /// [`Audio::render`], always with the same audio.
    pub fn apply<K: Kernel>(&mut self, audio: &mut Audio<'a, K, VOICES>) {
        // Counted first, so that every stop made before one of these calls is seen before it.
        let waiting = self.commands.len();
        portable_atomic::fence(Acquire);
        let song = self.shared.song;
        let stops = song.stops.load(Acquire);
        if core::mem::replace(&mut self.stops_taken, stops) != stops {
            audio.stop_song();
        }
        self.sweep(audio);
        for _ in 0..waiting {
            if let Some(command) = self.commands.dequeue() {
                self.obey(command, audio);
            }
        }
        if waiting != 0 {
            // Effects may have lost their voices.
            self.sweep(audio);
        }
        song.is_playing.store(audio.is_song_playing(), Relaxed);
        song.position.store(pack(audio.song_position()), Relaxed);
        song.songs_taken.store(self.songs_taken, Release);
        song.stops_taken.store(stops, Release);
    }

    /// Stops what the game has stopped, and frees the slots of effects that are over.
    fn sweep<K: Kernel>(&self, audio: &mut Audio<'a, K, VOICES>) {
        for slot in self.shared.slots() {
            let Some(handle) = slot.handle() else { continue };
            if slot.is_stopped.load(Relaxed) {
                audio.stop(handle);
            }
            if !audio.is_playing(handle) {
                slot.free();
            }
        }
    }

    fn obey<K: Kernel>(&mut self, command: Command<'a>, audio: &mut Audio<'a, K, VOICES>) {
        match command {
            Command::Play { slot, sound, effect } => match self.shared.slot(slot) {
                Some(slot) if slot.is_stopped.load(Relaxed) => slot.free(),
                Some(slot) => {
                    slot.playing.store(audio.play_with(sound, effect).0, Relaxed);
                    slot.is_started.store(true, Relaxed);
                }
                None => {}
            },
            // If the slot has a new effect by now, that one's start is still behind in the queue.
            Command::EffectCall { slot, call } => {
                if let Some(handle) = self.shared.slot(slot).and_then(Slot::handle) {
                    call.make(audio, handle);
                }
            }
            Command::PlaySong { song, stops } => {
                self.songs_taken = self.songs_taken.wrapping_add(1);
                if stops == self.stops_taken {
                    audio.play_song(&song);
                }
            }
            Command::Call(call) => call.make(audio),
        }
    }
}

impl Slot {
    fn handle(&self) -> Option<Handle> {
        self.is_started.load(Relaxed).then(|| Handle(self.playing.load(Relaxed)))
    }

    fn free(&self) {
        self.is_started.store(false, Relaxed);
        self.ended.store(self.issued.load(Relaxed), Release);
    }
}
