//! Drawing on a frame with `embedded-graphics`.

use core::convert::Infallible;

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

use super::Sprites;
use crate::Color;
use crate::chunky::Area;

/// Any of the pixels in a block of 16 by 8. It takes the room of one face in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Mask {
    /// The block's left edge.
    pub left: u16,
    /// The block's top edge.
    pub top: u16,
    /// A bit for each pixel, with the leftmost in bit 0.
    pub rows: [u16; 8],
}

impl Mask {
    /// Calls `fill` with each run of pixels in a row.
    pub fn each_run(&self, mut fill: impl FnMut(Area)) {
        for (y, &row) in (0..).zip(&self.rows) {
            let (mut rest, mut x) = (row, self.left);
            while rest != 0 {
                let start = x;
                while rest & 1 != 0 {
                    (rest, x) = (rest >> 1, x.saturating_add(1));
                }
                if x != start {
                    fill(Area::new(start, self.top.saturating_add(y), x - start, 1));
                }
                (rest, x) = (rest >> 1, x.saturating_add(1));
            }
        }
    }

    /// Adds a pixel, if it is in the block.
    fn add(&mut self, x: u16, y: u16) -> bool {
        let (column, row) = (x.wrapping_sub(self.left), y.wrapping_sub(self.top));
        let row = self.rows.get_mut(usize::from(row)).filter(|_| column < 16);
        row.map(|row| *row |= 1 << column).is_some()
    }

    fn remove(&mut self, x: u16, y: u16) {
        let (column, row) = (x.wrapping_sub(self.left), y.wrapping_sub(self.top));
        if let Some(row) = self.rows.get_mut(usize::from(row)).filter(|_| column < 16) {
            *row &= !(1 << column);
        }
    }
}

/// The blocks that are gathered at once, such as those of a large letter and its background.
const OPEN_MASKS: usize = 6;

/// A frame as an `embedded-graphics` target, in front of the meshes. [`Sprites::overlay`] gives one.
///
/// ```
/// use embedded_graphics_core::{pixelcolor::Rgb888, prelude::*, primitives::Rectangle};
///
/// fn draw_bar(graphics: &mut impl tinpan::Sprites, health: u32) {
///     let bar = Rectangle::new(Point::new(4, 4), Size::new(health, 3));
///     let Ok(()) = graphics.overlay().fill_solid(&bar, Rgb888::RED);
/// }
/// ```
#[derive(Debug)]
pub struct Overlay<'g, G> {
    graphics: &'g mut G,
    is_behind: bool,
}

impl<'g, G: Sprites> Overlay<'g, G> {
    pub(super) fn new(graphics: &'g mut G) -> Self {
        Self { graphics, is_behind: false }
    }

    /// It, behind the meshes.
    #[must_use]
    pub fn behind(self) -> Self {
        Self { is_behind: true, ..self }
    }

    fn put(&mut self, open: Option<(Mask, Rgb888)>) {
        if let Some((mask, color)) = open {
            self.graphics.put_mask(&mask, own(color), self.is_behind);
        }
    }
}

fn own(color: Rgb888) -> Color {
    Color::rgb(color.r(), color.g(), color.b())
}

impl<G: Sprites> OriginDimensions for Overlay<'_, G> {
    fn size(&self) -> Size {
        let [width, height] = self.graphics.size();
        Size::new(width.into(), height.into())
    }
}

impl<G: Sprites> DrawTarget for Overlay<'_, G> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb888>>,
    {
        let [width, height] = self.graphics.size();
        let mut open: [Option<(Mask, Rgb888)>; OPEN_MASKS] = [None; _];
        let mut oldest = 0;
        for Pixel(point, color) in pixels {
            if point.x as u32 >= width.into() || point.y as u32 >= height.into() {
                continue;
            }
            let (x, y, mut is_added) = (point.x as u16, point.y as u16, false);
            // No pixel is in open blocks of two colours, so their order does not matter.
            for (mask, own) in open.iter_mut().flatten() {
                if *own != color {
                    mask.remove(x, y);
                } else if !is_added {
                    is_added = mask.add(x, y);
                }
            }
            if !is_added {
                let mut mask = Mask { left: x.saturating_sub(6), top: y, rows: [0; _] };
                mask.add(x, y);
                self.put(open[oldest].replace((mask, color)));
                oldest = if oldest + 1 == OPEN_MASKS { 0 } else { oldest + 1 };
            }
        }
        open.into_iter().for_each(|mask| self.put(mask));
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), Infallible> {
        self.graphics.put_box((*area).into(), own(color), self.is_behind);
        Ok(())
    }
}
