//! The output: for each speaker, a ring of two video frames. One half plays while the other is mixed.
//!
//! DMA fetches 16 frames at a time, and at 8 and 16 kHz a video frame is not a multiple of that. So
//! there the first half is 8 frames short and the second 8 long, and at every rate DMA runs on from
//! the first into the second. It is started again only at the first, or after a half that was not
//! mixed in time and so was replaced by silence.

use tinpan::Hertz;
use tinpan::mixer::{Arithmetic, Packed};
use tinpan_gba::{CLOCK_HZ, DirectSound, FRAME_CYCLES};
use tinpan_platform::cell::SharedWord;

use crate::kernel::Sides;

/// One of Maxmod's mixing rates.
pub struct Rate {
    pub hertz: Hertz,
    /// Output frames in a video frame.
    frames: u16,
    /// The cycles that each lasts, and those that this leaves over in a video frame.
    period: u16,
    spare_cycles: u16,
}

impl Rate {
    const fn of(frames: u16) -> Self {
        let (count, cycles) = (frames as u64, FRAME_CYCLES as u64);
        let hertz =
            Hertz::from_bits(((CLOCK_HZ as u64 * 256 * count + cycles / 2) / cycles) as u32);
        Self {
            hertz,
            frames,
            period: (cycles / count) as u16,
            spare_cycles: (cycles % count) as u16,
        }
    }

    /// The size of the ring.
    pub const fn bytes(&self) -> usize {
        4 * self.frames as usize
    }

    /// Where a half starts in each side, and its length.
    #[inline(always)]
    fn half(&self, blank: usize) -> (usize, usize) {
        let first = usize::from(self.frames) & !(Packed::GRID - 1);
        if blank.is_multiple_of(2) { (0, first) } else { (first, self.right_offset() - first) }
    }

    #[inline(always)]
    fn right_offset(&self) -> usize {
        2 * usize::from(self.frames)
    }
}

/// In the order of `mm_mixmode`.
pub static RATES: [Rate; 8] = {
    let of = Rate::of;
    [of(136), of(176), of(224), of(264), of(304), of(352), of(448), of(528)]
};

/// In `Ring::blank`. The timer starts at the first vertical blank whose handler is on time, or else
/// at the second.
const OFF: usize = 0;
const STARTING: usize = 1;
const LAST_TRY: usize = 2;
/// The number of the first blank that plays.
const FIRST: usize = 4;

struct Ring {
    /// The number of the last vertical blank. The even ones play the first half.
    blank: SharedWord,
    /// The last blank whose half has been mixed, or is being.
    mixed: SharedWord,
    /// The last blank that played its half.
    played: SharedWord,
    /// An index into `RATES`.
    mode: SharedWord,
    buffer: SharedWord,
    /// Spare cycles that the timer has yet to make up for.
    owed: SharedWord,
}

static RING: Ring = Ring {
    blank: SharedWord::new(OFF),
    mixed: SharedWord::new(0),
    played: SharedWord::new(0),
    mode: SharedWord::new(0),
    buffer: SharedWord::new(0),
    owed: SharedWord::new(0),
};

fn hardware() -> DirectSound {
    // SAFETY: a game that calls Maxmod leaves that hardware to it, and none is kept.
    unsafe { DirectSound::steal() }
}

#[inline(always)]
fn rate() -> &'static Rate {
    &RATES[RING.mode.get() % RATES.len()]
}

/// Plays from the next vertical blank, at the rate with the index `mode`.
///
/// # Safety
/// The ring is stopped. `buffer` is word aligned, has that rate's [`Rate::bytes`], and is the ring's
/// until [`stop`].
pub unsafe fn start(mode: usize, buffer: *mut i8) {
    RING.mode.set(mode);
    RING.buffer.set(buffer.expose_provenance());
    RING.mixed.set(0);
    RING.played.set(0);
    // SAFETY: the ring is laid out so.
    unsafe { hardware().prepare(rate().right_offset()) };
    RING.blank.set(STARTING);
}

/// The hardware may be running even if the ring is not, as after a game's soft reset.
pub fn stop() {
    RING.blank.set(OFF);
    hardware().stop();
}

/// The half that plays from the next vertical blank, unless it has been given out before.
///
/// It plays even if that blank comes while it is being mixed, since mixing is the quicker.
///
/// # Safety
/// The result is dropped before the next call or a [`stop`].
#[inline(always)]
pub unsafe fn next_half() -> Option<Sides> {
    let last = RING.blank.get();
    let blank = (last + 1).max(FIRST);
    if last == OFF || RING.mixed.get() == blank {
        return None;
    }
    RING.mixed.set(blank);
    let (start, frames) = rate().half(blank);
    let left = core::ptr::with_exposed_provenance_mut(RING.buffer.get() + start);
    // SAFETY: the promise of `start`, and the halves are whole blocks.
    Some(unsafe { Sides::new(left, rate().right_offset(), frames) })
}

/// Turns to the next half. It is called as each vertical blank starts.
#[inline(always)]
pub fn on_vblank() {
    let (mut sound, rate, mut blank) = (hardware(), rate(), RING.blank.get() + 1);
    if blank < FIRST {
        match blank - 1 {
            OFF => return,
            STARTING if !sound.is_blank_starting() => return RING.blank.set(LAST_TRY),
            // SAFETY: at that period the ring lasts two video frames.
            _ => unsafe { sound.start_now(rate.period) },
        }
        blank = FIRST;
    }
    if RING.mixed.get() != blank {
        tinpan_gba::on_vblank();
    } else {
        if blank.is_multiple_of(2) || RING.played.get() != blank - 1 {
            let left = RING.buffer.get() + rate.half(blank).0;
            // SAFETY: the promise of `start`.
            unsafe { sound.queue(core::ptr::with_exposed_provenance(left)) };
            tinpan_gba::on_vblank();
        }
        RING.played.set(blank);
    }
    RING.blank.set(blank);
    if rate.spare_cycles != 0 {
        keep_in_step(rate);
    }
}

/// No period divides a video frame at 8 kHz, so the sound would drift against the ring and click.
/// Some video frames therefore get a period that is one cycle longer.
#[inline(never)]
fn keep_in_step(rate: &Rate) {
    let owed = RING.owed.get() + usize::from(rate.spare_cycles);
    let rest = owed.checked_sub(rate.frames.into());
    RING.owed.set(rest.unwrap_or(owed));
    // SAFETY: in the mean the ring lasts exactly two video frames.
    unsafe { hardware().set_period(rate.period + u16::from(rest.is_some())) };
}
