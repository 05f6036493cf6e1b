//! A voice as a kernel sees it.

use crate::sample::{Depth, GUARD, SILENCE_8};

/// A gain that leaves the level unchanged. No gain is larger.
pub const UNITY_GAIN: u16 = 1 << 10;

/// A step of one sample frame per output frame.
pub const UNIT_STEP: u32 = 1 << 16;

/// The largest step. Higher pitches are held here.
pub const MAX_STEP: u32 = 12 * UNIT_STEP - 1;

/// Where one voice reads, how fast and how loud.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Lane {
    /// How far the position is past `cursor`, in 65536ths of a frame.
    pub fraction: u16,
    /// Zero for a sounding 8-bit lane, else a union of the flags below.
    pub flags: u16,
    /// Sample frames per output frame, in 16.16.
    pub step: u32,
    /// Left and right. In a mono mixer the second is zero.
    pub gains: [u16; 2],
    /// The current frame.
    pub cursor: *const u8,
    /// Where the lane loops or ends.
    pub end: *const u8,
    /// Bytes to move back on reaching `end`; 0 if the mixer has to decide what comes next.
    pub rewind: u32,
}

// SAFETY: the pointers stand for the mixer's shared borrow of plain integers.
unsafe impl Send for Lane {}

impl Lane {
    /// The frames are `i16`.
    pub const SIXTEEN_BIT: u16 = 1;
    /// There is nothing to play, and the pointers mean nothing.
    pub const IDLE: u16 = 2;
    /// The lane neither sounds nor moves.
    pub const PAUSED: u16 = 4;
    /// It plays an [ADPCM effect](crate::Sound::adpcm). Its pointers count a byte for each frame from
    /// the start of the codes, and are never read. The kernel clears the flag when it ends.
    pub const ADPCM: u16 = 8;
    /// A kernel that [offloads](super::Kernel::OFFLOADS) has sound hardware play it, and may use the
    /// high byte of the flags. The mixer does not smooth its changes, and clears both at a jump.
    pub const OFFLOADED: u16 = 16;

    /// Set in a gain other than 0, for an arithmetic that
    /// [wants it](super::Arithmetic::MARKS_SEVEN_BITS): the frames fill half of their range.
    pub const SEVEN_BIT_GAIN: u16 = 1 << 15;

    pub(super) const UNUSED: Self = Self {
        fraction: 0,
        flags: Self::IDLE,
        step: 0,
        gains: [0; 2],
        cursor: core::ptr::null(),
        end: core::ptr::null(),
        rewind: 0,
    };

    /// Whether a kernel has to advance this lane.
    #[inline]
    pub const fn is_moving(&self) -> bool {
        self.flags <= Self::SIXTEEN_BIT
    }

    /// The same lane, but not [`Lane::OFFLOADED`].
    #[inline]
    #[must_use]
    pub const fn in_software(&self) -> Self {
        Self { flags: self.flags & (Self::OFFLOADED - 1), ..*self }
    }

    /// Whether a kernel has to mix this lane.
    #[inline]
    pub const fn is_audible(&self) -> bool {
        self.is_moving() && self.gains[0] | self.gains[1] != 0
    }

    /// How the lane's frames are stored.
    #[inline]
    pub const fn depth(&self) -> Depth {
        if self.flags & Self::SIXTEEN_BIT == 0 { Depth::Eight } else { Depth::Sixteen }
    }

    /// Moves on by `frames` output frames and takes the loop. True if the lane is now at or past
    /// an end that it cannot rewind from.
    #[inline]
    pub fn advance(&mut self, frames: u32) -> bool {
        let travel = u32::from(self.fraction) + self.step * frames;
        self.fraction = travel as u16;
        self.cursor = self.cursor.wrapping_add(((travel >> 16) as usize) << self.depth() as u8);
        if self.cursor < self.end {
            return false;
        }
        self.cursor = self.cursor.wrapping_sub(self.rewind as usize);
        self.rewind == 0
    }

    /// The frame `index` past the cursor, on a 16-bit scale.
    ///
    /// # Safety
    /// The lane is not idle, `depth` is its depth, and `index` is within the guard.
    #[inline(always)]
    pub unsafe fn frame(&self, depth: Depth, index: usize) -> i32 {
        // SAFETY: the cursor is before the end, and the guard follows that; both are aligned.
        unsafe {
            match depth {
                Depth::Eight => (i32::from(*self.cursor.add(index)) - i32::from(SILENCE_8)) << 8,
                Depth::Sixteen => i32::from(*self.cursor.cast::<i16>().add(index)),
            }
        }
    }

    /// Points the lane at `cursor..end`, keeping its fraction, pitch and gains.
    #[inline]
    pub(crate) fn enter(&mut self, depth: Depth, cursor: *const u8, end: *const u8, rewind: u32) {
        self.flags = depth as u16;
        self.cursor = cursor;
        self.end = end;
        self.rewind = rewind << depth as u8;
    }

    #[inline]
    pub(super) const fn is_idle(&self) -> bool {
        self.flags & Self::IDLE != 0
    }

    #[inline]
    pub(super) fn has_ended(&self) -> bool {
        self.is_moving() && self.cursor >= self.end
    }

    /// The output frames until the lane has ended, at least 1, if that is within `limit`.
    #[inline]
    pub(super) fn frames_to_end(&self, limit: u32) -> Option<u32> {
        if self.has_ended() {
            return Some(1);
        }
        let frames_left = self.end.addr().wrapping_sub(self.cursor.addr()) >> self.depth() as u8;
        if !self.is_moving() || frames_left > GUARD as usize {
            return None;
        }
        let distance = ((frames_left as u32) << 16) - u32::from(self.fraction);
        (self.step != 0 && distance <= self.step * limit).then(|| distance.div_ceil(self.step))
    }

    /// How many sample frames the cursor is past `address`.
    #[inline]
    pub(super) fn frames_past(&self, address: *const u8) -> u32 {
        (self.cursor.addr().wrapping_sub(address.addr()) >> self.depth() as u8) as u32
    }
}
