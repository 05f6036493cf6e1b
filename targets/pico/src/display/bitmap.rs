//! Drawing straight on the display, with no page in RAM.

use core::convert::Infallible;

use embedded_graphics_core::pixelcolor::Rgb565;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;
use tinpan::chunky::Area;

use super::{Panel, SIDE, panel};

/// The display as a target for `embedded-graphics`. Each call waits while its pixels are sent.
#[derive(Debug)]
pub struct Bitmap(());

impl Bitmap {
    /// Starts the display. It lights up after the first [`clear`](DrawTarget::clear).
    pub fn new(panel: Panel) -> Self {
        panel.start();
        Self(())
    }
}

impl OriginDimensions for Bitmap {
    fn size(&self) -> Size {
        Size::new_equal(SIDE.into())
    }
}

impl DrawTarget for Bitmap {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb565>>,
    {
        pixels.into_iter().try_for_each(|Pixel(at, color)| {
            self.fill_solid(&Rectangle::new(at, Size::new_equal(1)), color)
        })
    }

    #[inline(never)]
    fn fill_solid(&mut self, area: &Rectangle, color: Rgb565) -> Result<(), Infallible> {
        let Rectangle { top_left: at, size } = area.intersection(&self.bounding_box());
        if size.width != 0 && size.height != 0 {
            panel::open(Area::new(at.x as u16, at.y as u16, size.width as u16, size.height as u16));
            (0..size.width * size.height).for_each(|_| panel::send(color.into_storage()));
        }
        Ok(())
    }

    fn clear(&mut self, color: Rgb565) -> Result<(), Infallible> {
        self.fill_solid(&self.bounding_box(), color)?;
        panel::light();
        Ok(())
    }
}
