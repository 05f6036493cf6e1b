//! What a frame holds besides faces.

use core::mem::offset_of;

use super::Face;
use crate::chunky::Area;

/// A rectangle, a sprite or the like that waits to be drawn. It takes the room of one face.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Record {
    pub body: [u16; 8],
    pub x: i16,
    pub y: i16,
    /// The palette's number for its image.
    pub image: u8,
    /// The palette's number for its one colour, if it has the flag `SOLID`.
    pub color: u8,
    pub flags: u8,
    /// One of the kinds below, which says what the body holds. The records of textured faces have
    /// higher kinds, and none of the other fields.
    pub kind: u8,
    /// The frame of a sprite, or the number of frames in a row.
    pub frame: u16,
    unused: u16,
}

const _: () = assert!(offset_of!(Record, kind) == offset_of!(Face, spare));
const _: () =
    assert!(size_of::<Record>() == size_of::<Face>() && align_of::<Record>() <= align_of::<Face>());

impl Record {
    /// Its body is the right and bottom edges. Without the flag `SOLID`, `color` is an index.
    pub const RECTANGLE: u8 = 0;
    /// The rows of a [`Mask`](crate::image::Mask).
    pub const MASK: u8 = 1;
    /// Nothing.
    pub const SPRITE: u8 = 2;
    /// The width and height on the screen.
    pub const SCALED: u8 = 3;
    /// A byte for each frame.
    pub const ROW: u8 = 4;
    /// As `SCALED`, and then its depth, its layer, and the next billboard from 1.
    pub const BILLBOARD: u8 = 5;

    pub const FLIP_X: u8 = 1;
    pub const FLIP_Y: u8 = 2;
    pub const SOLID: u8 = 4;
    /// It is not drawn in front of the meshes: it is behind them, among them, or an object.
    pub const NOT_IN_FRONT: u8 = 8;
    /// It is drawn behind them.
    pub const BEHIND: u8 = 16;

    /// The most frames in a row.
    pub const ROW_FRAMES: usize = 16;

    #[inline(always)]
    pub fn all(faces: &mut [Face]) -> &mut [Self] {
        // SAFETY: both types are only integers with no padding, and are laid out as is asserted.
        unsafe { core::slice::from_raw_parts_mut(faces.as_mut_ptr().cast(), faces.len()) }
    }

    /// Whether it is of one of these kinds.
    #[inline(always)]
    pub fn is_drawn(&self) -> bool {
        self.kind <= Self::BILLBOARD
    }

    pub fn set_rectangle(&mut self, area: Area, flags: u8, color: u8) {
        (self.kind, self.flags, self.color) = (Self::RECTANGLE, flags, color);
        (self.x, self.y) = (area.left as i16, area.top as i16);
        (self.body[0], self.body[1]) = (area.right, area.bottom);
    }

    pub fn rectangle(&self) -> Area {
        Area { left: self.x as u16, top: self.y as u16, right: self.body[0], bottom: self.body[1] }
    }

    #[inline(always)]
    pub fn frames(&self) -> &[u8] {
        let frames: &[u8] = bytemuck::cast_slice(&self.body);
        frames.get(..self.frame.into()).unwrap_or(frames)
    }
}
