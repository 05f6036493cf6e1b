//! Seeded brushes, for comparing a machine's texture spans with the portable ones.

use tinpan::Color;
use tinpan::mesh::Texture;
use tinpan::raster::{Brush, Mapping, Perspective, Slope};

use crate::Random;

static NOISE: [u8; 4096] = {
    let (mut texels, mut place) = ([0; 4096], 0);
    while place < texels.len() {
        let mixed = (place as u32).wrapping_mul(0x9E37_79B9);
        texels[place] = ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 28) as u8;
        place += 1;
    }
    texels
};

static COLORS: [Color; 16] = {
    let (mut colors, mut place) = ([Color::BLACK; 16], 0);
    while place < 16 {
        colors[place as usize] = Color::rgb(120 + 9 * place, 40 + 13 * place, 200 - 11 * place);
        place += 1;
    }
    colors
};

const fn noise(width: usize, height: usize, has_holes: bool) -> Texture {
    Texture::new(width, NOISE.split_at(width * height).0, &COLORS, has_holes)
}

pub(crate) static TEXTURES: [Texture; 4] =
    [noise(64, 64, false), noise(32, 1, false), noise(128, 16, false), noise(64, 32, true)];

/// A slope that starts below 2^`bits`, and changes by little or by any amount.
fn slope(random: &mut Random, bits: u32) -> Slope {
    let [across, down] = [(); 2].map(|()| random.bits() as i32 >> random.pick(&[0, 9, 13, 16, 31]));
    Slope { origin: (random.bits() >> (32 - bits)) as i32, across, down }
}

/// A brush for a screen of so many `colors`. Some have numbers that no face would.
pub(crate) fn any(random: &mut Random, colors: usize) -> Brush {
    let mut inks = [(); 2].map(|()| [(); _].map(|()| random.below(colors) as u8));
    if colors > 16 {
        inks[1] = inks[0];
    }
    let mapping = match random.below(2) {
        0 => Mapping::Affine(slope(random, 32)),
        _ => Mapping::Perspective(Perspective {
            nearness: slope(random, 27),
            scaled: [slope(random, 27), slope(random, 27)],
            base: random.bits(),
            exponent: random.pick(&[0, 1, 3, 15]),
        }),
    };
    Brush { inks, texture: &TEXTURES[random.below(TEXTURES.len())], mapping }
}
