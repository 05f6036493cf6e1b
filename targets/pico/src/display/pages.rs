//! The two pages that the renderer draws on in turn.

use embedded_graphics_core::pixelcolor::{IntoStorage, Rgb565, Rgb888};
use tinpan::Color;
use tinpan::chunky::{Area, Bytes, Chunky};
use tinpan::raster::{Restore, Surface};

use super::{PIXELS, Panel, SIDE, transfer};

/// The display as the renderer's [`Surface`]: a byte to a pixel, and a palette of 256 colours.
#[derive(Debug)]
pub struct Pages {
    drawn: Chunky<'static, Bytes>,
    shown: Chunky<'static, Bytes>,
    palette: [u16; 256],
}

impl Pages {
    /// Starts the display. It lights up with the first picture.
    pub fn new(panel: Panel) -> Self {
        static mut MEMORY: [[u32; PIXELS / 4]; 2] = [[0; _]; _];
        panel.start();
        transfer::set_up();
        let page = |number: usize| {
            // SAFETY: that took the only `Panel`, so this runs once. Any bytes are pixels.
            unsafe { Chunky::from_raw((&raw mut MEMORY[number]).cast(), SIDE, SIDE, SIDE) }
        };
        Self { drawn: page(0), shown: page(1), palette: [0; _] }
    }
}

impl Surface for Pages {
    type Canvas = Chunky<'static, Bytes>;
    const COLORS: usize = 256;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.drawn
    }

    tinpan_arm::surface_methods!();

    fn set_color(&mut self, index: u8, color: Color) {
        let [red, green, blue] = color.channels();
        self.palette[usize::from(index)] =
            Rgb565::from(Rgb888::new(red, green, blue)).into_storage();
    }

    fn show(&mut self, _: Area) {
        core::mem::swap(&mut self.drawn, &mut self.shown);
        transfer::book_cycles();
        // SAFETY: the page is a word-aligned static. It is next drawn on after the next `send`,
        // which first waits for this one.
        unsafe { transfer::send(self.shown.as_ptr(), &self.palette) }
    }
}

impl Restore for Pages {
    const PAGES: usize = 2;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.drawn.copy_area(backdrop, area.in_steps_of(4));
    }
}
