//! The frames between the exact mixer and the hardware.

use core::mem::MaybeUninit;

use tinpan::Event;
use tinpan::mixer::Frame;

use super::Device;
use super::sealed::Queue;
use crate::mixer::{Frames, M68000};

/// Hardware that plays a ring.
pub trait Player {
    /// Plays the `bytes` from `ring` over and over. The byte after them is -128.
    fn start(ring: *const i8, bytes: usize);

    /// The low half of the address that plays next.
    fn position() -> u16;
}

/// Makes a [`Device`] of a [`Player`].
macro_rules! exact_device {
    ($name:ident, $speakers:ty, $rate:expr) => {
        impl super::Device for $name {
            type Speakers = $speakers;
            type Kernel = crate::mixer::M68000<$speakers>;
            type Tables = crate::mixer::TableMemory;
            const RATE: Hertz = $rate;

            fn kernel(tables: &'static mut core::mem::MaybeUninit<Self::Tables>) -> Self::Kernel {
                Self::Kernel::new(tables)
            }
        }

        impl super::sealed::Driver for $name {
            type Queue = super::ring::Ring<Self>;
        }
    };
}
pub(super) use exact_device;

const FRAMES: usize = 4096;

#[repr(C)]
pub struct Ring<D: Device> {
    /// Frames mixed so far.
    mixed: usize,
    /// The slot that frame 0 would have.
    origin: usize,
    underruns: u32,
    /// Mixing cannot keep up, so it leaves the next turn to the program, which would never run.
    is_overloaded: bool,
    even: [u16; 0],
    frames: [D::Speakers; FRAMES],
    /// No mixed frame has this value, so a sample timer knows the end by it.
    end_mark: i8,
}

impl<D: Device + Player> Ring<D> {
    const PER_VIDEO_FRAME: usize = D::RATE.round() as usize / 50;

    /// How far from `LEAD` mixing may stop, to end on a tick. A kernel call is 2% of the CPU.
    const SLACK: usize = Self::PER_VIDEO_FRAME / 3;

    /// Mixing keeps this far ahead: enough to play while the next video frame's worth is mixed.
    const LEAD: usize = 2 * (Self::PER_VIDEO_FRAME + Self::SLACK);

    /// Makes the next frame to be mixed play `ahead` frames from now.
    fn catch_up(&mut self, ahead: usize) {
        self.origin = (self.playing() + ahead).wrapping_sub(self.mixed);
    }

    /// The hardware has passed the mixer, and is playing the last lap again.
    #[cold]
    fn recover(&mut self) {
        self.underruns += 1;
        self.silence_ahead();
        self.catch_up(Self::LEAD / 2);
    }

    #[cold]
    fn silence_ahead(&mut self) {
        let playing = self.playing();
        let (wrapped, unwrapped) = self.frames.split_at_mut(playing % FRAMES);
        unwrapped
            .iter_mut()
            .chain(wrapped)
            .take(Self::LEAD)
            .for_each(|frame| *frame = D::Speakers::default());
    }

    fn ahead_of(&self, frame: usize) -> usize {
        self.slot(frame).wrapping_sub(self.playing()) % FRAMES
    }

    fn slot(&self, frame: usize) -> usize {
        self.origin.wrapping_add(frame) % FRAMES
    }

    fn playing(&self) -> usize {
        let bytes = D::position().wrapping_sub(self.frames.as_ptr().addr() as u16);
        usize::from(bytes) / D::Speakers::CHANNELS
    }
}

impl<D: Device + Player> Queue<M68000<D::Speakers>, D::Speakers> for Ring<D> {
    fn start(memory: &mut MaybeUninit<Self>) -> &mut Self {
        // SAFETY: every field is plain numbers.
        let ring = unsafe {
            memory.as_mut_ptr().write_bytes(0, 1);
            memory.assume_init_mut()
        };
        ring.end_mark = i8::MIN;
        D::start(ring.frames.as_ptr().cast(), size_of_val(&ring.frames));
        ring
    }

    fn begin(&mut self) {
        self.catch_up(Self::LEAD);
    }

    #[inline(always)]
    fn refill<const VOICES: usize>(
        &mut self,
        engine: &mut tinpan::Audio<'static, M68000<D::Speakers>, VOICES>,
        mut on_event: impl FnMut(Event, usize),
    ) {
        if core::mem::take(&mut self.is_overloaded) {
            return self.silence_ahead();
        }
        let mut ahead = self.ahead_of(self.mixed);
        if ahead > Self::LEAD + Self::SLACK {
            self.recover();
            ahead = Self::LEAD / 2;
        }
        let first = self.mixed;
        while ahead < Self::LEAD - Self::SLACK {
            let (start, wanted) = (self.slot(self.mixed), Self::LEAD - ahead);
            let (end, slack) = match start + wanted + Self::SLACK {
                end @ ..=FRAMES => (end, Self::SLACK),
                _ => ((start + wanted).min(FRAMES), 0),
            };
            let Some(frames) = Frames::new(&mut self.frames[start..end]) else { break };
            let written = engine.render_about(frames, slack, &mut on_event);
            self.mixed = self.mixed.wrapping_add(written);
            ahead += written;
        }
        // The hardware may have reached the new frames before they were all there.
        if self.ahead_of(first) > Self::LEAD + Self::SLACK {
            (self.underruns, self.is_overloaded) = (self.underruns + 1, true);
        }
    }

    fn underruns(&self) -> u32 {
        self.underruns
    }

    fn mixed(&self) -> usize {
        self.mixed
    }

    fn read(&self, first: usize, frames: &mut [D::Speakers]) {
        read(&self.frames, self.slot(first), frames);
    }
}

/// Copies from `slot` on, round the ring.
pub(super) fn read<S: Copy>(ring: &[S], slot: usize, frames: &mut [S]) {
    let (wrapped, unwrapped) = ring.split_at(slot);
    let (early, late) = frames.split_at_mut(unwrapped.len().min(frames.len()));
    for (to, from) in [(early, unwrapped), (late, wrapped)] {
        let count = to.len().min(from.len());
        to[..count].copy_from_slice(&from[..count]);
    }
}
