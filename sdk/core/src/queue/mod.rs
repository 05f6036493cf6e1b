//! A lock-free queue that carries a game's calls to an [`Audio`](crate::Audio) in an interrupt or
//! another thread. The game holds its [`Remote`] end, and the code that mixes holds its
//! [`Receiver`]. Neither side ever waits or masks interrupts.
//!
//! A call that finds the queue full returns [`Full`] and does nothing. Stops do not travel in the
//! queue, so they cannot fail and are never lost.
//!
//! ```
//! use tinpan::mixer::{Nearest, Portable, Wide};
//! use tinpan::queue::{Full, Queue};
//! use tinpan::{Audio, Hertz, Sound};
//!
//! fn example(engine: &Sound) -> Result<(), Full> {
//!     let mut audio = Audio::<_, 8>::new(Portable::<Wide, i16, Nearest>::new(), Hertz::new(32_000));
//!     let mut queue = Queue::<8, 16>::new();
//!     let (mut remote, mut receiver) = queue.split();
//!
//!     // In the game:
//!     let handle = remote.play(engine)?;
//!     remote.stop(handle);
//!
//!     // In the audio interrupt:
//!     receiver.apply(&mut audio);
//!     audio.render(&mut [0; 256]);
//!     Ok(())
//! }
//! ```

mod commands;
mod receiver;
mod remote;

use core::fmt;

use heapless::spsc;
use portable_atomic::{AtomicBool, AtomicU32};
pub use receiver::Receiver;
pub use remote::Remote;

use crate::tracker::Position;
use commands::Command;

/// The queue had no room, so the call did nothing. There is room again after the next
/// [`Receiver::apply`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Full;

impl fmt::Display for Full {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the audio queue is full")
    }
}

impl core::error::Error for Full {}

/// The memory that both sides share, for an audio of `VOICES` voices. Up to `SIZE - 1` calls can
/// wait in it.
pub struct Queue<'a, const VOICES: usize, const SIZE: usize> {
    commands: spsc::Queue<Command<'a>, SIZE>,
    /// One for each effect that can be playing, and for each that can be waiting.
    slots: ([Slot; VOICES], [Slot; SIZE]),
    song: SongState,
}

impl<'a, const VOICES: usize, const SIZE: usize> Queue<'a, VOICES, SIZE> {
    /// An empty queue.
    pub const fn new() -> Self {
        Self {
            commands: spsc::Queue::new(),
            slots: ([const { Slot::new() }; _], [const { Slot::new() }; _]),
            song: SongState::new(),
        }
    }

    /// Empties the queue, and gives the game's end and the audio's end.
    pub fn split(&mut self) -> (Remote<'_, 'a>, Receiver<'_, 'a, VOICES>) {
        *self = Self::new();
        let (producer, consumer) = self.commands.split();
        let shared = Shared { slots: [&self.slots.0, &self.slots.1], song: &self.song };
        (Remote::new(producer, shared), Receiver::new(consumer, shared))
    }
}

impl<const VOICES: usize, const SIZE: usize> Default for Queue<'_, VOICES, SIZE> {
    fn default() -> Self {
        Self::new()
    }
}

/// Every atomic here has one writer, since small CPUs have only atomic loads and stores.
#[derive(Clone, Copy)]
struct Shared<'q> {
    slots: [&'q [Slot]; 2],
    song: &'q SongState,
}

impl<'q> Shared<'q> {
    fn slots(&self) -> impl Iterator<Item = &'q Slot> + use<'q> {
        self.slots[0].iter().chain(self.slots[1])
    }

    fn slot(&self, index: u16) -> Option<&'q Slot> {
        self.slots().nth(index.into())
    }
}

/// One effect, from the game's call until the audio has seen it end. Free while `ended` equals
/// `issued`.
struct Slot {
    /// From the game: the handle that it was given.
    issued: AtomicU32,
    /// From the game.
    is_stopped: AtomicBool,
    /// From the audio: the last `issued` that is over.
    ended: AtomicU32,
    /// The audio's own: the mixer's handle, which counts if `is_started`.
    playing: AtomicU32,
    is_started: AtomicBool,
}

impl Slot {
    const fn new() -> Self {
        Self {
            issued: AtomicU32::new(0),
            is_stopped: AtomicBool::new(false),
            ended: AtomicU32::new(0),
            playing: AtomicU32::new(0),
            is_started: AtomicBool::new(false),
        }
    }
}

/// The game writes `stops`, and the audio the rest.
struct SongState {
    stops: AtomicU32,
    stops_taken: AtomicU32,
    songs_taken: AtomicU32,
    is_playing: AtomicBool,
    /// As [`pack`] gives it.
    position: AtomicU32,
}

impl SongState {
    const fn new() -> Self {
        Self {
            stops: AtomicU32::new(0),
            stops_taken: AtomicU32::new(0),
            songs_taken: AtomicU32::new(0),
            is_playing: AtomicBool::new(false),
            position: AtomicU32::new(0),
        }
    }
}

/// In one word, so that the parts are of one moment: 10 bits of order, 10 of row and 12 of tick.
fn pack(Position { order, row, tick }: Position) -> u32 {
    (order.min(0x3FF) << 22 | row.min(0x3FF) << 12 | tick.min(0xFFF)) as u32
}

fn unpack(bits: u32) -> Position {
    let bits = bits as usize;
    Position { order: bits >> 22, row: (bits >> 12) & 0x3FF, tick: bits & 0xFFF }
}
