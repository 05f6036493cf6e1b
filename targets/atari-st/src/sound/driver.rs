//! Keeps a ring of frames filled as the hardware plays it, a song's tick at a time.
//!
//! A kernel call costs 1 to 2% of the CPU, so mixing never stops within a tick that fits one.

use core::mem::MaybeUninit;

use tinpan::Event;
use tinpan::mixer::{Arithmetic, Kernel};

use super::{Device, Engine};

/// Frames that the hardware plays round and round. A *slot* is a frame's place in it.
pub trait Ring<K: Kernel>: Sized + 'static {
    /// Its length, a power of two.
    const FRAMES: u16;
    /// The most frames that [`Ring::mix`] gives: a little more than play in a video frame.
    const PORTION: u16;
    /// Whether it sets timer A's vector, or a trap's.
    const TAKES_VECTORS: bool = true;

    /// Starts the hardware on silence.
    ///
    /// # Safety
    /// The machine has the hardware, and nothing else uses it. The memory stays as it is until
    /// [`Ring::stop`].
    unsafe fn start(memory: *mut Self);

    /// Stops the hardware, and leaves it as TOS does.
    fn stop();

    /// The slot that is playing.
    fn playing(&self) -> u16;

    /// The slot of the next frame to be mixed.
    fn next(&self) -> u16;

    /// Plays so many silent `frames` from about now, and then what is mixed next. They are on the
    /// arithmetic's grid.
    fn restart(&mut self, frames: u16);

    /// Mixes as far as the song's next tick, or a whole portion if that is less. Gives the frames.
    fn mix<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, K, VOICES>,
        on_event: impl FnMut(Event, usize),
    ) -> u16;

    /// Copies `frames` from `slot` on, round the ring.
    fn read(&self, slot: usize, frames: &mut [K::Frame]);
}

/// A device's ring, and how far it is mixed.
#[repr(C)]
pub struct Driver<D: Device> {
    /// Frames mixed so far.
    mixed: usize,
    underruns: u32,
    /// Mixing cannot keep up, so it leaves the next turn to the program, which would never run.
    is_overloaded: bool,
    /// The hardware is not where the mixing is, and has been counted if that was an underrun.
    is_lost: bool,
    ring: D::Ring,
}

impl<D: Device> Driver<D> {
    const GRID: u16 = <D::Kernel as Kernel>::Arithmetic::GRID as u16;
    const VIDEO_FRAME: u16 = (D::RATE.round() / 50) as u16;

    /// Mixing keeps this far ahead: enough to play while the next tick is mixed, a video frame later.
    const LEAD: u16 = Self::VIDEO_FRAME * 13 / 6;

    /// From so far ahead, a vertical blank mixes nothing. The margin keeps a song whose ticks are a
    /// video frame long from swinging between none and two.
    const AMPLE: u16 = Self::LEAD + Self::VIDEO_FRAME / 10 + Self::GRID;

    /// Mixing starts so far ahead that two portions later it is five thirds of a video frame ahead.
    const FRESH: u16 = (Self::VIDEO_FRAME * 11 / 3 - 2 * D::Ring::PORTION) & !(Self::GRID - 1);

    /// Starts the hardware on silence. It is made in place, being larger than a stack.
    ///
    /// # Safety
    /// As for [`Ring::start`].
    pub unsafe fn start(memory: &mut MaybeUninit<Self>) -> &mut Self {
        let driver = memory.as_mut_ptr();
        // SAFETY: this writes every field, and the caller's promises.
        unsafe {
            (&raw mut (*driver).mixed).write(0);
            (&raw mut (*driver).underruns).write(0);
            (&raw mut (*driver).is_overloaded).write(false);
            (&raw mut (*driver).is_lost).write(true);
            D::Ring::start(&raw mut (*driver).ring);
            &mut *driver
        }
    }

    /// Mixes in place of what has been played since the last time.
    #[inline(always)]
    pub fn refill<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<D, VOICES>,
        on_event: &mut impl FnMut(Event, usize),
    ) {
        let mut ahead = self.ahead_of(self.ring.next());
        if ahead >= Self::AMPLE || self.is_lost {
            if ahead < Self::AMPLE + D::Ring::PORTION && !self.is_lost || !self.recover() {
                return;
            }
            ahead = Self::FRESH;
        }
        loop {
            ahead += self.mix(engine, on_event);
            if ahead >= Self::LEAD {
                return;
            }
        }
    }

    /// How often the hardware ran out of sound.
    pub fn underruns(&self) -> u32 {
        self.underruns
    }

    /// Frames mixed so far, wrapping.
    pub fn mixed(&self) -> usize {
        self.mixed
    }

    /// Copies frames that were mixed, from number `first` on.
    pub fn read(&self, first: usize, frames: &mut [D::Speakers]) {
        let slot = usize::from(self.ring.next()).wrapping_add(first.wrapping_sub(self.mixed));
        self.ring.read(slot % usize::from(D::Ring::FRAMES), frames);
    }

    /// Gives the frames, or enough to end the turn if they came too late.
    // Within the caller's loop, the compiler would first put a dozen addresses on the stack.
    #[inline(never)]
    fn mix<const VOICES: usize>(
        &mut self,
        engine: &mut Engine<D, VOICES>,
        on_event: &mut impl FnMut(Event, usize),
    ) -> u16 {
        let first = self.ring.next();
        let frames = self.ring.mix(engine, on_event);
        self.mixed = self.mixed.wrapping_add(frames.into());
        if self.ahead_of(first) < Self::AMPLE {
            return frames;
        }
        (self.underruns, self.is_overloaded, self.is_lost) = (self.underruns + 1, true, true);
        Self::LEAD
    }

    /// The frames that play before `slot`.
    #[inline(always)]
    fn ahead_of(&self, slot: u16) -> u16 {
        slot.wrapping_sub(self.ring.playing()) % D::Ring::FRAMES
    }

    /// Deals with an underrun. False if this turn is the program's.
    #[cold]
    #[inline(never)]
    fn recover(&mut self) -> bool {
        self.underruns += u32::from(!self.is_lost);
        self.ring.restart(Self::FRESH);
        self.is_lost = self.is_overloaded;
        !core::mem::take(&mut self.is_overloaded)
    }
}
