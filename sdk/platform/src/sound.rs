//! What a game's frame asks of the sound driver.

use tinpan::{Event, LockedAudio};

/// Mixes in an interrupt or a thread, so that no frame is too slow for it.
pub trait SoundDriver {
    /// The first frame is about to start. Mixing starts now at the latest, so a song that the game
    /// has started is heard from its first sample. Gives the output rate in whole hertz.
    fn start(&mut self) -> u32;

    /// The oldest of the song's events that the game has not had. Keep them in an
    /// [`EventQueue`](crate::EventQueue).
    fn next_event(&mut self) -> Option<Event>;

    /// The [`Stopwatch`](crate::Stopwatch)'s cycles that have gone to mixing, wrapping.
    fn mixing_cycles(&mut self) -> u32;

    /// The 65536ths of all other time that the sound hardware takes, by DMA or by interrupts.
    fn background_share(&self) -> u16 {
        0
    }

    /// What has gone wrong so far.
    fn status(&mut self) -> SoundStatus;
}

/// Running totals of what a [`SoundDriver`] has lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoundStatus {
    /// Buffers that were not ready in time.
    pub underruns: u32,
    /// Effects stopped and channels muted because mixing left the game no time.
    pub dropped_voices: u32,
    /// Song events for which the queue had no room.
    pub lost_events: u32,
}

/// How a game's `audio!` makes a [`SoundDriver`] of `VOICES` voices, at the machine's usual rate.
pub trait SoundSetup<const VOICES: usize>: SoundDriver + LockedAudio<'static, VOICES> {
    /// The right to make sound.
    type Speakers;
    /// All that is too large for a stack. `audio!` keeps it in a `static`.
    type Memory: 'static;
    /// That static's first value.
    const MEMORY: Self::Memory;

    /// Sets the hardware up, in silence.
    fn new(speakers: Self::Speakers, memory: &'static mut Self::Memory) -> Self;
}

impl<D: SoundDriver> SoundDriver for &mut D {
    fn start(&mut self) -> u32 {
        D::start(self)
    }

    fn next_event(&mut self) -> Option<Event> {
        D::next_event(self)
    }

    fn mixing_cycles(&mut self) -> u32 {
        D::mixing_cycles(self)
    }

    fn background_share(&self) -> u16 {
        D::background_share(self)
    }

    fn status(&mut self) -> SoundStatus {
        D::status(self)
    }
}

/// Stands for the audio in the frames of a program that makes no sound.
#[derive(Debug)]
pub struct Silence;

impl SoundDriver for Silence {
    fn start(&mut self) -> u32 {
        0
    }

    fn next_event(&mut self) -> Option<Event> {
        None
    }

    fn mixing_cycles(&mut self) -> u32 {
        0
    }

    fn status(&mut self) -> SoundStatus {
        SoundStatus::default()
    }
}
