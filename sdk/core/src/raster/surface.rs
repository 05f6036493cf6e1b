//! The boundary between the renderer and a machine's screen.

use super::{Batch, Culled, Culling, Restore, Triangle};
use crate::chunky::{Area, Canvas, Chunky, Format};
use crate::fixed::{Fixed, Real};
use crate::{Color, Shading};

/// A screen with a palette, and a picture for it that is not yet shown.
pub trait Surface {
    /// The picture.
    type Canvas: Canvas;

    /// Entries in the palette.
    const COLORS: usize;
    /// What suits the machine, and so what a scene starts with.
    const SHADING: Shading = Shading::Gouraud;
    /// Whether [`show`](Self::show) gains from knowing what was drawn on.
    const TRACKS_AREA: bool = false;

    /// The picture to draw on.
    fn canvas(&mut self) -> &mut Self::Canvas;

    /// The screen's width over its height.
    fn aspect(&mut self) -> Fixed {
        Fixed::ratio(self.canvas().width() as i16, self.canvas().height() as i16)
    }

    /// Sets the picture to index 0.
    fn clear(&mut self) {
        let canvas = self.canvas();
        let all = Area::new(0, 0, canvas.width() as u16, canvas.height() as u16);
        canvas.fill_area(all, canvas.ink(0));
    }

    /// Draws a triangle. A machine's own version equals [`Triangle::fill`] pixel for pixel.
    #[inline]
    fn fill(&mut self, triangle: &Triangle) {
        triangle.fill(self.canvas());
    }

    /// Finds the triangles of a mesh that are to be drawn.
    #[inline]
    fn cull<'a>(&mut self, culling: Culling<'a>) -> Culled<'a> {
        culling.run()
    }

    /// Draws the triangles of a frame. A machine's own version gives the same pixels.
    #[inline]
    fn fill_batch(&mut self, batch: Batch) {
        batch.run(|triangle| self.fill(triangle));
    }

    /// Sets an entry of the palette, from the next picture that is shown.
    fn set_color(&mut self, index: u8, color: Color);

    /// Shows the picture, which is index 0 outside `drawn`, and readies the next.
    fn show(&mut self, drawn: Area);
}

/// A surface that is only memory, for tests and for rendering on the host.
#[derive(Debug)]
pub struct Offscreen<C, const COLORS: usize> {
    /// The picture.
    pub canvas: C,
    /// The colour of each index.
    pub palette: [Color; COLORS],
}

impl<C: Canvas, const COLORS: usize> Offscreen<C, COLORS> {
    /// With a black palette.
    pub const fn new(canvas: C) -> Self {
        Self { canvas, palette: [Color::BLACK; COLORS] }
    }
}

impl<C: Canvas, const COLORS: usize> Surface for Offscreen<C, COLORS> {
    type Canvas = C;
    const COLORS: usize = COLORS;

    fn canvas(&mut self) -> &mut C {
        &mut self.canvas
    }

    fn set_color(&mut self, index: u8, color: Color) {
        if let Some(entry) = self.palette.get_mut(usize::from(index)) {
            *entry = color;
        }
    }

    fn show(&mut self, _: Area) {}
}

impl<F: Format, const COLORS: usize> Restore for Offscreen<Chunky<'_, F>, COLORS> {
    const PAGES: usize = 1;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.canvas.copy_area(backdrop, area);
    }
}
