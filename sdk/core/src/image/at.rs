//! Places on a screen of any size.

use super::Image;
use crate::chunky::Area;

/// A share of the screen that is all of it.
const WHOLE: u16 = 256;

/// A place for a sprite or for text, which can suit a screen of any size.
///
/// A pair of coordinates converts to the place whose top left corner is at that pixel. The named
/// places put the same point of the thing on that point of the screen, so what is at
/// [`At::BOTTOM_RIGHT`] just fits in that corner, and what is at [`At::CENTER`] is centred.
///
/// ```
/// use tinpan::At;
///
/// let at = At::BOTTOM_RIGHT.by(-2, -2);
/// assert_eq!(at.place([16, 8], [240, 160]), [222, 150]);
/// assert_eq!(at.place([16, 8], [160, 100]), [142, 90]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At {
    /// Of the room that the thing leaves, the 256ths that are left of it and above it.
    shares: [u16; 2],
    offset: [i16; 2],
    is_zoomed: bool,
}

#[expect(missing_docs, reason = "the names say it all")]
impl At {
    pub const TOP_LEFT: Self = Self::percent(0, 0);
    pub const TOP: Self = Self::percent(50, 0);
    pub const TOP_RIGHT: Self = Self::percent(100, 0);
    pub const LEFT: Self = Self::percent(0, 50);
    pub const CENTER: Self = Self::percent(50, 50);
    pub const RIGHT: Self = Self::percent(100, 50);
    pub const BOTTOM_LEFT: Self = Self::percent(0, 100);
    pub const BOTTOM: Self = Self::percent(50, 100);
    pub const BOTTOM_RIGHT: Self = Self::percent(100, 100);
}

impl At {
    /// So far across and down the screen, from 0 at the left or top edge to 100 at the other. The
    /// thing is wholly on the screen at any of these.
    pub const fn percent(across: u8, down: u8) -> Self {
        const fn share(percent: u8) -> u16 {
            (if percent > 100 { 100 } else { percent } as u16 * WHOLE + 50) / 100
        }
        Self { shares: [share(across), share(down)], offset: [0; 2], is_zoomed: false }
    }

    /// It, moved right and down by so many pixels.
    #[must_use]
    pub const fn by(self, right: i16, down: i16) -> Self {
        let [x, y] = self.offset;
        Self { offset: [x.saturating_add(right), y.saturating_add(down)], ..self }
    }

    /// It, for a thing that is magnified on a large screen, as its offset is: once for each whole
    /// 160 pixels of the screen's shorter side. That is three times at 640x480.
    #[must_use]
    pub const fn zoomed(self) -> Self {
        Self { is_zoomed: true, ..self }
    }

    /// How many times it magnifies on a `screen` of this size.
    #[inline]
    pub fn zoom(self, [width, height]: [u16; 2]) -> u8 {
        if self.is_zoomed { (width.min(height) / 160).clamp(1, 255) as u8 } else { 1 }
    }

    /// The top left corner of a thing that takes `size` pixels of a `screen`.
    pub fn place(self, size: [u16; 2], screen: [u16; 2]) -> [i16; 2] {
        let zoom = i16::from(self.zoom(screen));
        let along = |axis: usize| {
            let room = narrowed(i32::from(screen[axis]) - i32::from(size[axis]));
            let before = (i32::from(room) * i32::from(self.shares[axis] as i16)) >> 8;
            narrowed(before + i32::from(self.offset[axis]) * i32::from(zoom))
        };
        [along(0), along(1)]
    }

    /// That corner, if it depends on neither size.
    #[inline(always)]
    pub(super) fn corner(self) -> Option<[i16; 2]> {
        (self.shares[0] | self.shares[1] == 0 && !self.is_zoomed).then_some(self.offset)
    }
}

#[inline(always)]
fn narrowed(value: i32) -> i16 {
    if value as i16 as i32 == value { value as i16 } else { (value >> 31) as i16 ^ i16::MAX }
}

impl From<(i16, i16)> for At {
    #[inline(always)]
    fn from((x, y): (i16, i16)) -> Self {
        Self { offset: [x, y], ..Self::TOP_LEFT }
    }
}

impl From<(i32, i32)> for At {
    #[inline(always)]
    fn from((x, y): (i32, i32)) -> Self {
        (narrowed(x), narrowed(y)).into()
    }
}

/// The part of a rectangle that has no negative coordinate.
#[inline]
pub(crate) fn visible([x, y]: [i16; 2], [width, height]: [u16; 2]) -> Area {
    let edge = |start: i16, length: u16| match start {
        0.. => length.saturating_add(start as u16),
        _ => length.saturating_sub(start.unsigned_abs()),
    };
    let (right, bottom) = (edge(x, width), edge(y, height));
    Area { left: x.max(0) as u16, top: y.max(0) as u16, right, bottom }
}

/// The left, top, width and height at which `image` just covers a `screen`, with its proportions
/// kept and its middle in the middle.
pub fn cover(image: &Image, screen: [u16; 2]) -> [i32; 4] {
    let [across, down, width, height] =
        [screen[0], screen[1], image.width(), image.height()].map(u32::from);
    let size = if across * height >= down * width {
        [across, (height * across).div_ceil(width)]
    } else {
        [(width * down).div_ceil(height), down]
    };
    let [across, down, width, height] = [across, down, size[0], size[1]].map(u32::cast_signed);
    [(across - width) / 2, (down - height) / 2, width, height]
}
