//! The display, and what can be shown on it at the end of a frame.

use core::convert::Infallible;

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::*;
use tinpan::chunky::{Area, Bytes, Chunky};
use tinpan::fixed::{Fixed, Matrix, Real, Vector};
use tinpan::raster::{Pipeline, Renderer, Restore, Stage, Surface};
use tinpan::{Backdrop, Color, Graphics, Image, Mesh, Scene, Scenery, Sprite, Sprites};

/// The right to use a machine's display.
pub trait Screen {
    /// One page that shows what is drawn on it at once, or at the latest in
    /// [`Clock::wait`](crate::Clock::wait).
    type Bitmap: DrawTarget<Error = Infallible>;

    /// Gives a bitmap for `embedded-graphics`, and its nearest to each of up to 16 `colors`. `None`
    /// if the machine has no such mode.
    #[expect(clippy::type_complexity, reason = "an alias would hide what it is")]
    fn into_bitmap<const COLORS: usize>(
        self,
        colors: [Rgb888; COLORS],
    ) -> Option<(Self::Bitmap, [<Self::Bitmap as DrawTarget>::Color; COLORS])>;
}

/// A renderer or a stage, whose picture can end a frame.
pub trait Present {
    /// False if it draws nothing, for want of a display.
    const HAS_PICTURE: bool = true;

    /// As [`Graphics::present`], and calls `on_drawn` once: after all drawing, and before any wait
    /// for the screen.
    fn present_after(&mut self, on_drawn: impl FnOnce());
}

impl<P: Present> Present for &mut P {
    const HAS_PICTURE: bool = P::HAS_PICTURE;

    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        P::present_after(self, on_drawn);
    }
}

impl<D: Surface, S, P: Pipeline> Present for Renderer<'_, D, S, P> {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}

impl<D: Restore, S, P: Pipeline> Present for Stage<'_, D, S, P> {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}

/// The [`Screen::Bitmap`] of a machine that has none.
#[derive(Debug)]
pub enum NoBitmap {}

impl OriginDimensions for NoBitmap {
    fn size(&self) -> Size {
        match *self {}
    }
}

impl DrawTarget for NoBitmap {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, _: I) -> Result<(), Infallible> {
        match *self {}
    }
}

/// The renderer and the stage of a machine with no display. It draws nothing, and its backdrop has
/// no pixels.
pub struct NoRenderer(Scene<Fixed>);

impl Default for NoRenderer {
    fn default() -> Self {
        Self(Scene::new(<Fixed as Real>::ONE))
    }
}

impl Graphics for NoRenderer {
    type Scalar = Fixed;

    fn scene(&mut self) -> &mut Scene<Fixed> {
        &mut self.0
    }

    fn draw(&mut self, _: &Mesh<Fixed>, _: &Matrix<Fixed>, _: Color) {}

    fn present(&mut self) {}
}

impl Scenery for NoRenderer {
    type Backdrop = Chunky<'static, Bytes>;
    const COLORS: usize = 256;

    fn set_colors(&mut self, _: &[Color]) {}

    fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut Self::Backdrop) -> R) -> R {
        paint(&mut Chunky::new(&mut [], 0, 0))
    }

    fn draw_rectangle(&mut self, _: Area, _: u8) {}
}

impl Sprites for NoRenderer {
    fn size(&self) -> [u16; 2] {
        [0; 2]
    }

    fn put_sprite(&mut self, _: &Sprite, _: i16, _: i16) {}

    fn put_box(&mut self, _: Area, _: Color, _: bool) {}

    fn put_billboard(&mut self, _: &Sprite, _: Vector<Fixed>, _: Fixed) {}
}

impl Backdrop for NoRenderer {
    fn set_backdrop(&mut self, _: &'static Image) {}
}

impl Present for NoRenderer {
    const HAS_PICTURE: bool = false;

    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        on_drawn();
    }
}
