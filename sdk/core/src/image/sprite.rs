//! One frame of an image, and the way to draw it.

use super::Image;
use crate::Color;

/// A frame of an [`Image`], with the way to draw it. [`Image::frame`] gives one.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// The picture or the sheet.
    pub image: &'static Image,
    /// Which of its frames. A sprite of a frame that the image lacks is not drawn.
    pub frame: u16,
    /// Whether left and right are exchanged.
    pub flip_x: bool,
    /// Whether it is upside down.
    pub flip_y: bool,
    /// Whether it is behind the meshes. It is still in front of the backdrop.
    pub is_behind: bool,
    /// The screen's pixels across and down each of its own, from 1.
    pub zoom: u8,
    /// The one colour of all its opaque pixels, if they do not have their own.
    pub color: Option<Color>,
}

impl Sprite {
    pub(super) const fn new(image: &'static Image, frame: u16) -> Self {
        Self { image, frame, flip_x: false, flip_y: false, is_behind: false, zoom: 1, color: None }
    }

    /// It, with left and right exchanged if `flip_x`.
    #[must_use]
    pub const fn flipped_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// It, upside down if `flip_y`.
    #[must_use]
    pub const fn flipped_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// It, behind the meshes.
    #[must_use]
    pub const fn behind(self) -> Self {
        Self { is_behind: true, ..self }
    }

    /// It, so many times as large.
    #[must_use]
    pub const fn zoom(self, zoom: u8) -> Self {
        Self { zoom, ..self }
    }

    /// Its shape in one colour, as for a shadow or the flash of a hit.
    #[must_use]
    pub const fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The pixels that it takes on the screen, across and down.
    #[inline]
    pub const fn size(&self) -> [u16; 2] {
        let zoom = self.zoom as u16;
        [self.image.width().saturating_mul(zoom), self.image.height().saturating_mul(zoom)]
    }

    /// Calls `put` with each of `frames` and its left edge, for a row that starts at `x`.
    pub(crate) fn each_in_row(&self, frames: &[u8], mut x: i16, mut put: impl FnMut(&Self, i16)) {
        for &frame in frames {
            put(&Self { frame: frame.into(), ..*self }, x);
            x = x.saturating_add_unsigned(self.size()[0]);
        }
    }
}

impl From<&'static Image> for Sprite {
    #[inline]
    fn from(image: &'static Image) -> Self {
        Self::new(image, 0)
    }
}
