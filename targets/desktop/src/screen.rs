//! What a game draws on: a picture of palette indices, or a plain bitmap.

use std::convert::Infallible;
use std::marker::PhantomData;

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::*;
use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::raster::{Restore, Surface, Workspace};
use tinpan::{Color, Shading};

use crate::host;
use crate::model::{HEIGHT, MODEL, Scalar, WIDTH};

/// [`Graphics`](tinpan::Graphics) in the window.
pub type Renderer = tinpan::raster::Renderer<'static, Pictures, Scalar>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pictures, Scalar>;

/// The right to draw. It stays in the thread that has the window.
#[derive(Debug)]
pub struct Screen(PhantomData<*const ()>);

impl Screen {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }

    /// What [`graphics!`](crate::graphics) calls.
    pub fn into_renderer<const VERTICES: usize, const TRIANGLES: usize>(
        self,
        workspace: &'static mut Workspace<VERTICES, TRIANGLES>,
    ) -> Renderer {
        let canvas = Chunky::new(vec![0; WIDTH * HEIGHT / 2].leak(), WIDTH as u16, HEIGHT as u16);
        Renderer::new(Pictures { canvas, palette: [0; _], _screen: self }, workspace)
    }
}

impl tinpan_platform::Screen for Screen {
    type Bitmap = Bitmap;

    fn into_bitmap<const N: usize>(self, colors: [Rgb888; N]) -> Option<(Bitmap, [Rgb888; N])> {
        Some((Bitmap { _screen: self }, colors))
    }
}

/// The colour as the machine shows it, as `0xRRGGBB`.
fn pixel(channels: [u8; 3]) -> u32 {
    let levels = channels.map(|channel| u32::from(channel) >> (8 - MODEL.color_bits));
    let [red, green, blue] = levels.map(|level| level * 255 / ((1 << MODEL.color_bits) - 1));
    red << 16 | green << 8 | blue
}

/// A picture with a byte to a pixel, and its palette.
#[derive(Debug)]
pub struct Pictures {
    canvas: Chunky<'static, Bytes>,
    palette: [u32; 256],
    _screen: Screen,
}

impl Surface for Pictures {
    type Canvas = Chunky<'static, Bytes>;
    const COLORS: usize = MODEL.colors;
    const SHADING: Shading = MODEL.shading;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.canvas
    }

    fn set_color(&mut self, index: u8, color: Color) {
        self.palette[usize::from(index)] = pixel(color.channels());
    }

    fn show(&mut self, _: Area) {
        let count = usize::from(self.canvas.stride()) * self.canvas.height();
        // SAFETY: these are the canvas's rows, which nothing writes while we borrow it.
        let indices = unsafe { std::slice::from_raw_parts(self.canvas.as_ptr(), count) };
        host::with_pixels(|pixels| {
            for (pixel, &index) in pixels.iter_mut().zip(indices) {
                *pixel = self.palette[usize::from(index) % MODEL.colors];
            }
        });
        host::next_frame();
    }
}

impl Restore for Pictures {
    const PAGES: usize = 1;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.canvas.copy_area(backdrop, area);
    }
}

/// The screen for `embedded-graphics`. What is drawn shows when the frame ends.
#[derive(Debug)]
pub struct Bitmap {
    _screen: Screen,
}

impl OriginDimensions for Bitmap {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
    }
}

impl DrawTarget for Bitmap {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        all: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, color) in all.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            let place = at.y as usize * WIDTH + at.x as usize;
            host::with_pixels(|pixels| pixels[place] = pixel([color.r(), color.g(), color.b()]));
        }
        Ok(())
    }
}
