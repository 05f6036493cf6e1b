//! The screen as two pages of palette indices.

use tinpan::Color;
use tinpan::chunky::{Area, Bytes, Chunky};
use tinpan::raster::{Blit, Brush, Quad, Restore, Surface};

use super::registers::{LCD_PALETTE, LCD_UPBASE};
use super::screen::Depth;
use super::{HEIGHT, Screen, VBlank, WIDTH};

/// The screen, double buffered. Showing a picture waits for the next frame, as [`VBlank::wait`]
/// does.
#[derive(Debug)]
pub struct Pages {
    shown: Chunky<'static, Bytes>,
    hidden: Chunky<'static, Bytes>,
    /// Colours wait here for the picture that they belong to.
    palette: [u16; 256],
    has_new_colors: bool,
    vblank: VBlank,
}

impl Screen {
    /// Shows one of two pages in 256 colours, each out of 32768.
    pub fn into_pages(self) -> Pages {
        // SAFETY: any halfword is a pair of pixels.
        let (_, memory, _) = unsafe { self.switch_on(Depth::Palette).align_to_mut::<u16>() };
        let (shown, hidden) = memory.split_at_mut(memory.len() / 2);
        let [shown, hidden] =
            [shown, hidden].map(|it| Chunky::new(it, WIDTH as u16, HEIGHT as u16));
        Pages { shown, hidden, palette: [0; _], has_new_colors: false, vblank: VBlank::new() }
    }
}

impl Surface for Pages {
    type Canvas = Chunky<'static, Bytes>;
    const COLORS: usize = 256;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.hidden
    }

    fn clear(&mut self) {
        tinpan_arm::clear(&mut self.hidden);
    }

    #[inline(always)]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        tinpan_arm::fill(&mut self.hidden, quad, ink[0]);
    }

    #[inline(always)]
    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        tinpan_arm::shade(&mut self.hidden, quad, indices);
    }

    #[inline(always)]
    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        tinpan_arm::texture(&mut self.hidden, quad, brush);
    }

    fn blit(&mut self, blit: &Blit) {
        self.blit_scaled(blit, [blit.width, blit.height]);
    }

    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        tinpan_arm::blit(&mut self.hidden, blit, size);
    }

    fn set_color(&mut self, index: u8, color: Color) {
        let [red, green, blue] = color.channels().map(|channel| u16::from(channel >> 3));
        self.palette[usize::from(index)] = blue << 10 | green << 5 | red;
        self.has_new_colors = true;
    }

    fn show(&mut self, _: Area) {
        self.vblank.wait();
        core::mem::swap(&mut self.shown, &mut self.hidden);
        LCD_UPBASE.write(self.shown.as_ptr().expose_provenance() as u32);
        if core::mem::take(&mut self.has_new_colors) {
            for (index, &[even, odd]) in self.palette.as_chunks().0.iter().enumerate() {
                LCD_PALETTE.nth(index).write(u32::from(odd) << 16 | u32::from(even));
            }
        }
    }
}

impl Restore for Pages {
    const PAGES: usize = 2;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.hidden.copy_area(backdrop, area.in_steps_of(4));
    }
}
