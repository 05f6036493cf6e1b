//! Music and effects, mixed by whoever asks for sound: the speaker's thread, or a headless frame.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tinpan::mixer::Frame as _;
use tinpan::{Event, LockedAudio};
use tinpan_platform::{EventQueue, SoundDriver, SoundSetup, SoundStatus, Stopwatch as _};

use crate::model::{Frame, Kernel, MODEL};
use crate::platform::Stopwatch;
use crate::{host, speaker};

/// The frames that are mixed at a time: a multiple of every arithmetic's grid.
const BLOCK_FRAMES: usize = 128;

/// Left and right.
pub(crate) type Block = [[i16; 2]; BLOCK_FRAMES];

/// Gives the sound, a block at a time.
pub(crate) type Source = Box<dyn FnMut() -> Block + Send>;

/// The right to make sound.
#[derive(Debug)]
pub struct Speakers(pub(crate) ());

/// Music and effects. [`LockedAudio`] has the calls.
pub struct Audio<const VOICES: usize>(&'static Mutex<Mixing<VOICES>>);

struct Mixing<const VOICES: usize> {
    audio: tinpan::Audio<'static, Kernel, VOICES>,
    events: EventQueue,
    cycles: u32,
}

impl<const VOICES: usize> Audio<VOICES> {
    fn mixing(&self) -> MutexGuard<'static, Mixing<VOICES>> {
        // One panic is enough to tell of.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mix(&self) -> Block {
        let Mixing { audio, events, cycles } = &mut *self.mixing();
        let mut block = [Frame::default(); BLOCK_FRAMES];
        let spent = Stopwatch::time(|| {
            audio.render_with(&mut block, |event, frame| events.push(event, frame));
        });
        *cycles = cycles.wrapping_add(spent);
        block.map(Frame::levels)
    }
}

impl<const VOICES: usize> LockedAudio<'static, VOICES> for Audio<VOICES> {
    type Kernel = Kernel;

    fn lock<R>(
        &mut self,
        calls: impl FnOnce(&mut tinpan::Audio<'static, Kernel, VOICES>) -> R,
    ) -> R {
        calls(&mut self.mixing().audio)
    }
}

impl<const VOICES: usize> SoundSetup<VOICES> for Audio<VOICES> {
    type Speakers = Speakers;
    type Memory = ();
    const MEMORY: () = ();

    fn new(_: Speakers, (): &'static mut ()) -> Self {
        let audio = tinpan::Audio::new(Kernel::new(), MODEL.rate);
        let mixing = Mixing { audio, events: EventQueue::new(), cycles: 0 };
        Self(Box::leak(Box::new(Mutex::new(mixing))))
    }
}

impl<const VOICES: usize> SoundDriver for Audio<VOICES> {
    fn start(&mut self) -> u32 {
        let audio = Self(self.0);
        host::play(Box::new(move || audio.mix()));
        MODEL.rate.round()
    }

    fn next_event(&mut self) -> Option<Event> {
        Some(self.mixing().events.pop()?.0)
    }

    fn mixing_cycles(&mut self) -> u32 {
        self.mixing().cycles
    }

    fn status(&mut self) -> SoundStatus {
        let lost_events = self.mixing().events.lost();
        SoundStatus { underruns: speaker::underruns(), lost_events, ..SoundStatus::default() }
    }
}
