//! The game's sound, on its way to a board's own output.
//!
//! PendSV mixes into a queue, and the output takes frames from it at its own pace. So the two need
//! no common clock.

use core::cell::RefCell;

use cortex_m::interrupt::{self, Mutex};
use embedded_hal::pwm::SetDutyCycle;
use embedded_hal::spi::SpiDevice;
use tinpan::{Event, Hertz};
use tinpan_platform::interrupt::Output;

use super::super::{FRAMES, Interpolation, Mixer, RATE_HZ, Speakers, Stopwatch};
use crate::mixer::{self, CortexM, Stereo};
use crate::output::{Drain, Feed, FrameQueue, Pwm, SpiDac, unsigned};

pub(super) const MOST_HZ: u32 = 48_000;

/// Room for 16 ms at that rate, a DMA's half of 256 frames, and the time that mixing takes.
const QUEUED_FRAMES: usize = 1536;

/// The output's end of the queue, once the game has started its sound.
static DRAIN: Mutex<RefCell<Option<Drain<'static, Stereo>>>> = Mutex::new(RefCell::new(None));

/// An output that takes one frame at a time: a [`Pwm`], a pair of them, or an [`SpiDac`]. For a
/// chip's own DAC, implement it.
pub trait Speaker: Send {
    /// Puts out the left and right level. It is called from an interrupt, and must be brief.
    fn play(&mut self, frame: Stereo);
}

fn mono([left, right]: Stereo) -> i16 {
    left.midpoint(right)
}

// A frame that an output refuses is over before anything could be done about it.
impl<P: SetDutyCycle + Send> Speaker for Pwm<P> {
    fn play(&mut self, frame: Stereo) {
        _ = self.write(mono(frame));
    }
}

impl<L: SetDutyCycle + Send, R: SetDutyCycle + Send> Speaker for (Pwm<L>, Pwm<R>) {
    fn play(&mut self, [left, right]: Stereo) {
        _ = (self.0.write(left), self.1.write(right));
    }
}

impl<D: SpiDevice + Send> Speaker for SpiDac<D, 1> {
    fn play(&mut self, frame: Stereo) {
        _ = self.write([mono(frame)]);
    }
}

impl<D: SpiDevice + Send> Speaker for SpiDac<D, 2> {
    fn play(&mut self, frame: Stereo) {
        _ = self.write(frame);
    }
}

fn next_frame() -> Stereo {
    let next = |token: &_| DRAIN.borrow(token).borrow_mut().as_mut().map(Drain::next_frame);
    interrupt::free(next).unwrap_or_default()
}

pub(super) fn play_frame(speaker: &mut dyn Speaker) {
    speaker.play(next_frame());
}

fn fill<S: mixer::Speakers, T>(half: &mut [T], word: impl Fn(i16) -> T) {
    for words in half.chunks_exact_mut(S::CHANNELS) {
        match (words, next_frame()) {
            ([left, right], frame) => [*left, *right] = frame.map(&word),
            (words, frame) => words[0] = word(mono(frame)),
        }
    }
}

/// Puts the game's next sound in a DMA's `half` of up to 256 frames, for a board that was given
/// [`dma`](super::Board::dma). `S` is `Mono`, or `Stereo` with left before right.
pub fn fill_signed<S: mixer::Speakers>(half: &mut [i16]) {
    fill::<S, _>(half, |level| level);
}

/// As [`fill_signed`], with levels from 0 to `top`: 4095 for a 12-bit DAC, or a timer's period.
pub fn fill_unsigned<S: mixer::Speakers>(half: &mut [u16], top: u16) {
    fill::<S, _>(half, |level| unsigned(level, top));
}

/// The mixer, and the queue that it fills.
pub struct Driver<const VOICES: usize> {
    audio: &'static mut Mixer<VOICES>,
    feed: Feed<'static, Stereo>,
}

// SAFETY: only `take` makes `Speakers`.
unsafe impl<const VOICES: usize> Output<VOICES> for Driver<VOICES> {
    type Kernel = CortexM<Stereo, Interpolation, VOICES>;
    type Stopwatch = Stopwatch;
    type Speakers = Speakers;
    type Memory = (Mixer<VOICES>, FrameQueue<Stereo, QUEUED_FRAMES>);
    #[expect(clippy::declare_interior_mutable_const, reason = "it only initialises a static")]
    const MEMORY: Self::Memory = (crate::audio(Hertz::new(RATE_HZ)), FrameQueue::new());

    fn period(&self) -> u32 {
        super::pace().frame_cycles()
    }

    fn new(_: Speakers, (audio, queue): &'static mut Self::Memory) -> (Self, u16) {
        if let Some(rate) = super::rate() {
            *audio = crate::audio(rate);
        }
        let (feed, drain) = queue.split();
        interrupt::free(|token| DRAIN.borrow(token).replace(Some(drain)));
        (Self { audio, feed }, 0)
    }

    fn audio(&mut self) -> &mut Mixer<VOICES> {
        self.audio
    }

    fn update(&mut self, mut on_event: impl FnMut(Event, usize)) {
        let is_heard = super::rate().is_some();
        // Two periods and a half of the DMA, so that an effect is heard soon at any rate.
        let ahead = (self.audio.rate().round() as usize / 32 + 256).min(QUEUED_FRAMES);
        self.feed.refill_to(ahead, |batch| _ = self.audio.render_with(batch, &mut on_event));
        if !is_heard {
            // The song still keeps its time, for a game that follows its events.
            (0..FRAMES).for_each(|_| _ = next_frame());
        }
    }

    fn underruns(&self) -> u32 {
        self.feed.underruns()
    }
}
