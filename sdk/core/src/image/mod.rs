//! Pictures, sprites and text.
//!
//! An [`Image`] is a PNG that `include_image!` has converted for the machine. It has one or more
//! *frames* of one size, which are the cells of a sprite sheet. A [`Sprite`] is one frame with the
//! way to draw it, and an [`At`] is a place on the screen. Every renderer has the calls of
//! [`Sprites`], which add to the frame that `present` then shows.
//!
//! ```
//! use tinpan::{At, Color, Image, Sprites};
//!
//! fn draw_hud(graphics: &mut impl Sprites, hero: &'static Image, step: u16, score: u32) {
//!     graphics.draw_sprite(hero.frame(step).flipped_x(true), (40, 100));
//!     write!(graphics.text(At::TOP_RIGHT.by(-4, 4)).color(Color::grey(200)), "SCORE {score:06}");
//! }
//! ```

mod at;
mod font;
mod overlay;
mod sprite;
mod text;

pub use at::{At, cover};
pub use font::FONT;
pub use overlay::{Mask, Overlay};
pub use sprite::Sprite;
pub use text::Text;

use crate::chunky::Area;
use crate::fixed::Vector;
use crate::{Color, Graphics, RealOf, Scenery};

/// The most pixels across or down an image's frame.
pub const MAX_SIDE: u16 = 1024;

/// How an image's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A byte for each pixel, with the frames one below another. A pixel of 0 is transparent, and
    /// any other is a place in [`Image::colors`], counted from 1.
    Indexed,
    /// A texture for the machine's own graphics hardware. Software renderers do not draw it.
    Native,
}

/// A picture or a sprite sheet, which is drawn from where it is stored.
///
/// Keep it in a `static`: a renderer knows an image by its address.
#[derive(Debug)]
pub struct Image {
    width: u16,
    height: u16,
    frames: u16,
    columns: u16,
    form: Form,
    colors: &'static [Color],
    pixels: &'static [u8],
}

impl Image {
    /// An image of [`Form::Indexed`], with as many frames as `pixels` holds. Each row is padded with
    /// zeros to a multiple of 4 bytes. The alpha of a colour tells how much of the image has it,
    /// which decides what is kept when a palette is too small.
    ///
    /// # Panics
    /// If a side is 0 or over [`MAX_SIDE`], there are over 255 colours, or the pixels are not from 1
    /// to 65535 whole frames.
    pub const fn indexed<const BYTES: usize>(
        [width, height]: [u16; 2],
        colors: &'static [Color],
        pixels: &'static crate::sample::Aligned<[u8; BYTES]>,
    ) -> Self {
        assert!(width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE, "a bad size");
        assert!(colors.len() <= 255, "an image has at most 255 colours");
        let frame = width.next_multiple_of(4) as usize * height as usize;
        assert!(BYTES > 0 && BYTES.is_multiple_of(frame) && BYTES / frame <= 0xFFFF, "bad frames");
        let frames = (BYTES / frame) as u16;
        Self { width, height, frames, columns: 1, form: Form::Indexed, colors, pixels: &pixels.0 }
    }

    /// An image of [`Form::Native`], whose texture has so many `columns` of frames.
    ///
    /// # Panics
    /// If any of the numbers is 0.
    pub const fn native(
        [width, height]: [u16; 2],
        frames: u16,
        columns: u16,
        texture: &'static [u8],
    ) -> Self {
        assert!(width > 0 && height > 0 && frames > 0 && columns > 0, "the image is empty");
        Self { width, height, frames, columns, form: Form::Native, colors: &[], pixels: texture }
    }

    /// The pixels across one frame.
    pub const fn width(&self) -> u16 {
        self.width
    }

    /// The pixels down one frame.
    pub const fn height(&self) -> u16 {
        self.height
    }

    /// The number of frames, which is 1 unless it is a sheet.
    pub const fn frames(&self) -> u16 {
        self.frames
    }

    /// One frame, counted from 0 along the sheet's rows. The number wraps round, so a counter plays
    /// an animation in a loop.
    #[inline]
    pub const fn frame(&'static self, number: u16) -> Sprite {
        Sprite::new(self, if number < self.frames { number } else { number % self.frames })
    }

    /// How its pixels are stored.
    pub const fn form(&self) -> Form {
        self.form
    }

    /// The colours of an indexed image.
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// The pixels of all frames, in its [form](Self::form).
    pub const fn pixels(&self) -> &'static [u8] {
        self.pixels
    }

    /// The bytes from one row of an indexed image to the next.
    pub const fn stride(&self) -> usize {
        (self.width as usize + 3) & !3
    }

    /// Where a frame is among the stored pixels.
    pub const fn source(&self, frame: u16) -> Area {
        let (column, row) = (frame % self.columns, frame / self.columns);
        let (left, top) = (column.saturating_mul(self.width), row.saturating_mul(self.height));
        Area::new(left, top, self.width, self.height)
    }

    /// The rows of one frame of an indexed image. There are none if it has no such frame.
    #[inline]
    pub fn frame_pixels(&self, frame: u16) -> &'static [u8] {
        let bytes = usize::from(self.stride() as u16) * usize::from(self.height);
        let start = bytes.wrapping_mul(frame.into());
        self.pixels.get(start..start.wrapping_add(bytes)).unwrap_or_default()
    }
}

/// [`Graphics`] with sprites, text and shapes. What is drawn later covers what was drawn earlier.
///
/// A machine implements the calls that have no body here. Programs use `draw_sprite`,
/// `draw_billboard`, `draw_box`, `text` and `overlay`.
pub trait Sprites: Graphics {
    /// The screen's pixels across and down.
    fn size(&self) -> [u16; 2];

    /// Adds a sprite whose top left corner is at (`x`, `y`), which may be off the screen.
    fn put_sprite(&mut self, sprite: &Sprite, x: i16, y: i16);

    /// Adds a rectangle, in front of the meshes or behind them.
    fn put_box(&mut self, area: Area, color: Color, is_behind: bool);

    /// What [`draw_billboard`](Self::draw_billboard) calls.
    fn put_billboard(&mut self, sprite: &Sprite, foot: Vector<RealOf<Self>>, height: RealOf<Self>);

    /// Adds these frames of the sprite's image side by side, as the letters of a line are.
    fn put_row(&mut self, sprite: &Sprite, frames: &[u8], x: i16, y: i16) {
        sprite.each_in_row(frames, x, |sprite, x| self.put_sprite(sprite, x, y));
    }

    /// Adds a few pixels of one colour.
    fn put_mask(&mut self, mask: &Mask, color: Color, is_behind: bool) {
        mask.each_run(|area| self.put_box(area, color, is_behind));
    }

    /// Frees the video memory that holds `image`, on a machine that copies it there. Drawing it
    /// again loads it again.
    fn free_image(&mut self, _image: &Image) {}

    /// Adds a sprite, or an image's first frame, at a place or at a pair of coordinates.
    #[inline]
    fn draw_sprite(&mut self, sprite: impl Into<Sprite>, at: impl Into<At>)
    where
        Self: Sized,
    {
        let (sprite, at) = (sprite.into(), at.into());
        if let Some([x, y]) = at.corner() {
            return self.put_sprite(&sprite, x, y);
        }
        let sprite = sprite.zoom(sprite.zoom.saturating_mul(at.zoom(self.size())));
        let [x, y] = at.place(sprite.size(), self.size());
        self.put_sprite(&sprite, x, y);
    }

    /// Adds a sprite that stands in the world and faces the eye. The middle of its bottom edge is
    /// at `foot`, and it is `height` units high. It is sorted with the meshes of the scene's layer.
    /// It is not lit, and fog hides it only from the fog's end on.
    #[inline]
    fn draw_billboard(
        &mut self,
        sprite: impl Into<Sprite>,
        foot: Vector<RealOf<Self>>,
        height: RealOf<Self>,
    ) where
        Self: Sized,
    {
        self.put_billboard(&sprite.into(), foot, height);
    }

    /// Adds a rectangle of one colour in front of the meshes, such as a health bar.
    fn draw_box(&mut self, at: impl Into<At>, size: [u16; 2], color: Color)
    where
        Self: Sized,
    {
        let (at, screen) = (at.into(), self.size());
        let size = size.map(|side| side.saturating_mul(at.zoom(screen).into()));
        self.put_box(at::visible(at.place(size, screen), size), color, false);
    }

    /// Starts some white text in the built-in [`FONT`], for `write!`.
    fn text(&mut self, at: impl Into<At>) -> Text<'_, Self>
    where
        Self: Sized,
    {
        Text::new(self, at.into())
    }

    /// The frame as a target for the fonts and shapes of `embedded-graphics`.
    fn overlay(&mut self) -> Overlay<'_, Self>
    where
        Self: Sized,
    {
        Overlay::new(self)
    }
}

/// [`Scenery`] whose backdrop can be a picture.
pub trait Backdrop: Scenery {
    /// Makes the first frame of `image` the backdrop. If it is not the screen's size, it is scaled
    /// to [`cover`] the screen. Its transparent pixels show the scene's background, and
    /// [`paint_backdrop`](Scenery::paint_backdrop) paints over it.
    fn set_backdrop(&mut self, image: &'static Image);

    /// Adds the meshes that `draw` draws, one layer behind the scene's. They are those that never
    /// move, such as a level. Call it once in each frame, after setting the camera and before
    /// drawing anything else.
    ///
    /// With a picture as the backdrop and a [palette of your own](Scenery::set_palette), a software
    /// renderer keeps their pixels in the backdrop while the camera stands still, and does not call
    /// `draw`. So give another `key` whenever they, or their light, are to look different.
    fn draw_still(&mut self, key: u32, mut draw: impl FnMut(&mut Self))
    where
        Self: Sized,
    {
        _ = key;
        in_lower_layer(self, &mut draw);
    }
}

pub(crate) fn in_lower_layer<G: Graphics>(graphics: &mut G, draw: &mut dyn FnMut(&mut G)) {
    let layer = graphics.scene().layer;
    graphics.scene().layer = layer.saturating_sub(1);
    draw(graphics);
    graphics.scene().layer = layer;
}

pub(crate) use at::visible;
