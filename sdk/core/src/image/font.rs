//! The built-in font.

use super::Image;
use crate::Color;
use crate::sample::Aligned;

const LETTERS: usize = 96;
const IN_A_LINE: usize = 16;
const WIDTH: usize = 6;
const HEIGHT: usize = 8;
const STRIDE: usize = 8;

/// The built-in font, as a sheet with a frame of 6 by 8 pixels for each ASCII letter from the space
/// on. The last, `'\x7f'`, is a heart.
pub static FONT: Image = Image::indexed([WIDTH as u16, HEIGHT as u16], &[Color::WHITE], &PIXELS);

static PIXELS: Aligned<[u8; LETTERS * HEIGHT * STRIDE]> = {
    // Each letter is drawn in five columns, and a space or the line's end follows it.
    const DRAWING: &[u8] = include_bytes!("font.txt");
    let (mut pixels, mut place, mut line, mut column) = ([0; _], 0, 0, 0);
    while place < DRAWING.len() {
        match DRAWING[place] {
            b'\n' => (line, column) = (line + 1, 0),
            mark => {
                if mark == b'#' {
                    let letter = line / (HEIGHT + 1) * IN_A_LINE + column / WIDTH;
                    pixels[(letter * HEIGHT + line % (HEIGHT + 1)) * STRIDE + column % WIDTH] = 1;
                }
                column += 1;
            }
        }
        place += 1;
    }
    Aligned(pixels)
};
