//! The boundary between the renderer and a machine's screen.

use super::{Batch, Blit, Brush, Quad, Queued, Restore};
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
    /// Whether the machine has *objects*: sprites that its hardware shows in front of the picture.
    /// Such a surface has at most two pictures that take turns.
    const HAS_OBJECTS: bool = false;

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

    /// [`Quad::fill`], which a machine's own version equals pixel for pixel. With 256 colours, the
    /// two indices of an ink are always alike.
    #[inline]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        quad.fill(self.canvas(), ink);
    }

    /// [`Quad::shade`], likewise.
    #[inline]
    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        quad.shade(self.canvas(), indices);
    }

    /// [`Brush::fill`], likewise.
    #[inline]
    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        brush.fill(quad, self.canvas());
    }

    /// [`Batch::fill`], for a [`Pipeline`](super::Pipeline) that leaves the whole loop to the surface.
    #[inline]
    fn fill_batch(&mut self, batch: Batch)
    where
        Self: Sized,
    {
        batch.fill(self);
    }

    /// Fills what is on the screen of `area`.
    #[inline]
    fn fill_rectangle(&mut self, area: Area, index: u8) {
        let canvas = self.canvas();
        canvas.fill_area(area, canvas.ink(index));
    }

    /// [`Blit::draw`], for a sprite of which some part is on the screen.
    #[inline]
    fn blit(&mut self, blit: &Blit) {
        blit.draw(self.canvas());
    }

    /// [`blit`](Self::blit) for [each in a row](Blit::each_in_row), such as the letters of a line.
    #[inline]
    fn blit_row(&mut self, sheet: &Blit, frames: &[u8]) {
        let width = self.canvas().width() as u16;
        sheet.each_in_row(frames, width, |blit| self.blit(blit));
    }

    /// [`Blit::draw_scaled`].
    #[inline]
    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        blit.draw_scaled(self.canvas(), size);
    }

    /// Draws sprites and rows from the last record towards the first, for as long as it has a
    /// faster way than one by one. It skips those whose flags within the first of `flags` are not
    /// the second. It gives the number of records that are left, and an area round what it drew.
    #[inline(always)]
    fn blit_queued(&mut self, queued: &Queued, _flags: [u8; 2]) -> (usize, Area) {
        (queued.records().len(), Area::EMPTY)
    }

    /// Shows sprites and rows with the next picture as [objects](Self::HAS_OBJECTS), each behind
    /// those so far. It starts at the first record, skips those that are not
    /// [in front](super::Record::is_in_front), and gives the number before the first that it cannot
    /// show. Each must look as [`blit`](Self::blit) would make it.
    #[inline]
    fn show_objects(&mut self, _queued: &Queued) -> usize {
        0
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
