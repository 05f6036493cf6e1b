//! What a frame holds besides faces.

use core::mem::offset_of;

use super::palette::Pictures;
use super::{Blit, Face};
use crate::Image;
use crate::chunky::Area;

/// A rectangle, a sprite or the like that waits to be drawn. It takes the room of one face.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Record {
    /// What its kind says.
    pub body: [u16; 8],
    /// Its left edge.
    pub x: i16,
    /// Its top edge.
    pub y: i16,
    /// The palette's number for its image.
    pub image: u8,
    /// The palette's number for its one colour, if it has the flag `SOLID`.
    pub color: u8,
    /// Any of those below.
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

    /// Left and right are exchanged.
    pub const FLIP_X: u8 = 1;
    /// It is upside down.
    pub const FLIP_Y: u8 = 2;
    /// It has one colour.
    pub const SOLID: u8 = 4;
    /// It is not drawn in front of the meshes: it is behind them, among them, or an object.
    pub const NOT_IN_FRONT: u8 = 8;
    /// It is drawn behind them.
    pub const BEHIND: u8 = 16;

    /// The most frames in a row.
    pub const ROW_FRAMES: usize = 16;

    #[inline(always)]
    pub(super) fn all(faces: &mut [Face]) -> &mut [Self] {
        // SAFETY: both types are only integers with no padding, and are laid out as is asserted.
        unsafe { core::slice::from_raw_parts_mut(faces.as_mut_ptr().cast(), faces.len()) }
    }

    /// Whether it is of one of these kinds.
    #[inline(always)]
    pub fn is_drawn(&self) -> bool {
        self.kind <= Self::BILLBOARD
    }

    /// Whether it is still to be drawn in front of the meshes.
    #[inline(always)]
    pub fn is_in_front(&self) -> bool {
        self.is_drawn() && self.flags & Self::NOT_IN_FRONT == 0
    }

    /// Its image with all its frames, if it is of a kind that has one.
    #[inline(always)]
    pub(super) fn sheet<'a>(&self, pictures: &'a Pictures) -> Option<(&'static Image, Blit<'a>)> {
        let (image, inks, version) = pictures.inked(self.image)?;
        let blit = Blit {
            x: self.x,
            y: self.y,
            flip_x: self.flags & Self::FLIP_X != 0,
            flip_y: self.flags & Self::FLIP_Y != 0,
            solid: self.solid(pictures),
            ..Blit::of(image, inks, version)
        };
        Some((image, blit))
    }

    /// The index of its one colour, if it has one.
    #[inline(always)]
    pub(super) fn solid(&self, pictures: &Pictures) -> Option<u8> {
        (self.flags & Self::SOLID != 0).then(|| pictures.ink(self.color))
    }

    pub(super) fn set_rectangle(&mut self, area: Area, flags: u8, color: u8) {
        (self.kind, self.flags, self.color) = (Self::RECTANGLE, flags, color);
        (self.x, self.y) = (area.left as i16, area.top as i16);
        (self.body[0], self.body[1]) = (area.right, area.bottom);
    }

    pub(super) fn rectangle(&self) -> Area {
        Area { left: self.x as u16, top: self.y as u16, right: self.body[0], bottom: self.body[1] }
    }

    /// Those of a row.
    #[inline(always)]
    pub fn frames(&self) -> &[u8] {
        let frames: &[u8] = bytemuck::cast_slice(&self.body);
        frames.get(..self.frame.into()).unwrap_or(frames)
    }
}

/// Some of a frame's records, for a surface that takes many at once.
#[derive(Clone, Copy, Debug)]
pub struct Queued<'a> {
    pub(super) records: &'a [Record],
    pub(super) pictures: &'a Pictures,
}

impl<'a> Queued<'a> {
    /// From the latest to the first. They are aligned as faces are.
    pub fn records(&self) -> &'a [Record] {
        self.records
    }

    /// For each image's number, its [version](Blit::version), which no earlier image of that number had.
    pub fn versions(&self) -> &'a [u32; 128] {
        &self.pictures.versions
    }

    /// For each colour's number, its index.
    pub fn lone_inks(&self) -> &'a [u8; 128] {
        &self.pictures.lone_inks
    }

    /// A record's image with all its frames.
    pub fn sheet(&self, record: &Record) -> Option<Blit<'a>> {
        Some(record.sheet(self.pictures)?.1)
    }

    /// One frame of a record's image. It has no pixels if the image lacks the frame.
    pub fn blit(&self, record: &Record, frame: u16) -> Option<Blit<'a>> {
        let (image, sheet) = record.sheet(self.pictures)?;
        Some(Blit { pixels: image.frame_pixels(frame), ..sheet })
    }
}
