//! The sound hardware: timer 0 paces two FIFOs, which DMA 1 and 2 feed a video frame at a time.

use core::mem::offset_of;

use tinpan::Hertz;

use crate::cell::SharedWord;
use crate::registers::{
    DMA1CNT_H, DMA1DAD, DMA2CNT_H, DMA2DAD, FIFO_A, FIFO_B, SOUNDCNT_H, SOUNDCNT_X, TM0CNT_H,
    TM0CNT_L, VCOUNT,
};
use crate::{CLOCK_HZ, FRAME_CYCLES};

const VBLANK_LINE: u16 = 160;

/// The bits of `SOUNDCNT_H` that belong to the four Game Boy channels.
const GAME_BOY_VOLUME: u16 = 0x0003;

/// The output rates at which a video frame is a whole number of DMA transfers, so that buffers
/// follow each other without a click. The value is the frames in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Rate {
    Hz10512 = 176,
    Hz11468 = 192,
    Hz13379 = 224,
    Hz18157 = 304,
    Hz20068 = 336,
    Hz21024 = 352,
    Hz26758 = 448,
    Hz31536 = 528,
}

impl Rate {
    /// Every rate, from the lowest.
    pub const ALL: [Self; 8] = {
        use Rate::*;
        [Hz10512, Hz11468, Hz13379, Hz18157, Hz20068, Hz21024, Hz26758, Hz31536]
    };

    /// Output frames in one video frame.
    pub const fn frames(self) -> usize {
        self as usize
    }

    /// The exact rate.
    pub const fn hertz(self) -> Hertz {
        Hertz::from_clock(CLOCK_HZ, self.cycles())
    }

    const fn cycles(self) -> u32 {
        FRAME_CYCLES / self as u32
    }
}

/// What the program and the vertical blank tell each other. The asm loads the first three at once.
#[repr(C)]
struct Stream {
    /// FIFOs in use; 0 while the hardware is off.
    channels: SharedWord,
    /// The buffer to play next, or 0.
    ready: SharedWord,
    right_offset: SharedWord,
    /// Not 0 once a buffer has played. Blanks before that are not missed.
    begun: SharedWord,
    missed: SharedWord,
    /// Not in ROM, where DMA cannot keep to one address.
    silence: SharedWord,
}

#[unsafe(export_name = "tinpan_gba_stream")]
#[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_data.stream"))]
static STREAM: Stream = Stream {
    channels: SharedWord::new(0),
    ready: SharedWord::new(0),
    right_offset: SharedWord::new(0),
    begun: SharedWord::new(0),
    missed: SharedWord::new(0),
    silence: SharedWord::new(0),
};

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    ".equ TINPAN_STREAM_READY, {ready}",
    ".equ TINPAN_STREAM_MISSED, {missed}",
    ".equ TINPAN_STREAM_SILENCE, {silence}",
    ".equ TINPAN_STREAM_BEGUN, {begun}",
    include_str!("direct_sound.s"),
    begun = const offset_of!(Stream, begun),
    ready = const offset_of!(Stream, ready),
    missed = const offset_of!(Stream, missed),
    silence = const offset_of!(Stream, silence),
);

const _: () = assert!(offset_of!(Stream, ready) == size_of::<usize>());

unsafe extern "C" {
    /// Starts the next buffer. Without the `rt` feature, call it first in the vertical blank's
    /// interrupt handler.
    #[link_name = "tinpan_gba_sound_vblank"]
    pub safe fn on_vblank();
}

/// The right to use Direct Sound, timer 0, and DMA 1 and 2. Give it to [`audio!`](crate::audio!).
#[derive(Debug)]
pub struct DirectSound(());

impl DirectSound {
    /// For programs without the `rt` feature.
    ///
    /// # Safety
    /// There is no other, and the program leaves that hardware alone.
    pub const unsafe fn steal() -> Self {
        Self(())
    }

    /// Starts playing silence on 1 or 2 `channels`, for a program that mixes into buffers of its
    /// own. It waits for a vertical blank.
    pub fn start(&mut self, rate: Rate, channels: usize) {
        self.connect(channels, rate.frames());
        // Or the division would sink to after the wait, and hold up the timer.
        let period = core::hint::black_box(rate.cycles() as u16);
        while VCOUNT.read() != VBLANK_LINE - 1 {}
        STREAM.channels.set(channels);
        while VCOUNT.read() == VBLANK_LINE - 1 {}
        self.start_timer(period);
    }

    /// The first half of [`DirectSound::start`] in stereo, for a driver that may not wait. A buffer's
    /// right side will lie `right_offset` bytes after its left.
    ///
    /// # Safety
    /// Each buffer that is queued is laid out so.
    pub unsafe fn prepare(&mut self, right_offset: usize) {
        self.connect(2, right_offset);
    }

    /// The second half, to be called from the vertical blank's handler. A frame lasts `period` cycles.
    ///
    /// # Safety
    /// Each buffer that is queued holds all that plays before the next [`on_vblank`].
    #[inline]
    pub unsafe fn start_now(&mut self, period: u16) {
        STREAM.channels.set(2);
        self.start_timer(period);
    }

    /// Changes the cycles that a frame lasts.
    ///
    /// # Safety
    /// As for [`DirectSound::start_now`].
    #[inline]
    pub unsafe fn set_period(&mut self, period: u16) {
        TM0CNT_L.write(period.wrapping_neg());
    }

    /// Stops the sound, timer 0, and DMA 1 and 2. The Game Boy channels play on.
    pub fn stop(&mut self) {
        STREAM.channels.set(0);
        STREAM.ready.set(0);
        // With the timer stopped no FIFO asks, so DMA can be turned off at once.
        TM0CNT_H.write(0);
        SOUNDCNT_H.write(SOUNDCNT_H.read() & GAME_BOY_VOLUME);
        DMA1CNT_H.write(0);
        DMA2CNT_H.write(0);
    }

    /// Whether the vertical blank began less than a line ago.
    #[inline]
    pub fn is_blank_starting(&self) -> bool {
        VCOUNT.read() == VBLANK_LINE
    }

    fn connect(&mut self, channels: usize, right_offset: usize) {
        const MASTER_ENABLE: u16 = 0x0080;
        /// Both FIFOs at full volume from timer 0, and emptied.
        const FIFOS: u16 = 0x880C;
        const A_TO_BOTH: u16 = 0x0300;
        const A_LEFT_B_RIGHT: u16 = 0x1200;

        let speakers = if channels == 1 { A_TO_BOTH } else { A_LEFT_B_RIGHT };
        SOUNDCNT_X.write(MASTER_ENABLE);
        SOUNDCNT_H.write(SOUNDCNT_H.read() & GAME_BOY_VOLUME | FIFOS | speakers);
        DMA1DAD.write(FIFO_A.address());
        DMA2DAD.write(FIFO_B.address());
        STREAM.right_offset.set(right_offset);
    }

    /// It is called as a vertical blank starts.
    #[inline(always)]
    fn start_timer(&mut self, period: u16) {
        const TIMER_ENABLE: u16 = 0x0080;
        /// A FIFO asks for data every 16 frames, the first few after the timer starts. This delay
        /// puts the blank just after a request, so its handler may be about ten frames late.
        const DELAY_FRAMES: u16 = 11;

        TM0CNT_L.write((DELAY_FRAMES * period).wrapping_neg());
        TM0CNT_H.write(TIMER_ENABLE);
        // The timer takes two cycles to load the first count.
        VCOUNT.read();
        TM0CNT_L.write(period.wrapping_neg());
    }

    /// Whether the last buffer queued has yet to start.
    #[inline]
    pub fn is_queued(&self) -> bool {
        STREAM.ready.get() != 0
    }

    /// Plays the planes at `left` from the next vertical blank. DMA reads them for one frame.
    ///
    /// ```compile_fail,E0133
    /// # fn any_address(sound: &mut tinpan_gba::DirectSound) {
    /// sound.queue(0x0400_0000 as *const i8);
    /// # }
    /// ```
    ///
    /// # Safety
    /// `left` is word aligned, and has [`Rate::frames`] bytes for each channel that was started.
    /// They stay there until the vertical blank after the next.
    #[inline]
    pub unsafe fn queue(&mut self, left: *const i8) {
        STREAM.ready.set(left.expose_provenance());
    }

    /// Vertical blanks that found no buffer.
    #[inline]
    pub fn missed(&self) -> usize {
        STREAM.missed.get()
    }
}
