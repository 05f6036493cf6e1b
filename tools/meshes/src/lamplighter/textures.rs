//! Textures of few colours, since each colour takes a share of the machine's palette.

use super::{length, opaque_png, random, rgb};

const SIDE: usize = 64;

/// The `0xRRGGBB` of the texel at so many across and down.
type Texel = fn(usize, usize) -> u32;

/// Each with the name of its file and its material.
pub const TEXTURES: [(&str, Texel); 6] = [
    ("grass", |x, y| turf(x, y, 0)),
    ("moss", |x, y| turf(x, y, 1)),
    ("plate", plate),
    ("cliff", cliff),
    ("dark", |x, y| pane(x, y, [0x6C74B0, 0x30246C, 0x30246C, 0xB0C0E0])),
    ("lit", |x, y| pane(x, y, [0xFF9A30, 0xFFD040, 0xFFF8D0, 0xFFF8D0])),
];

const GREENS: [u32; 4] = [0xA4E070, 0x7CC85A, 0x58A84E, 0x3C8848];

/// Each one's name and PNG.
pub fn all() -> [(&'static str, Vec<u8>); 6] {
    TEXTURES.map(|(name, texel)| {
        let texels = (0..SIDE * SIDE).map(|at| rgb(texel(at % SIDE, at / SIDE)));
        (name, opaque_png(SIDE, texels.collect()))
    })
}

/// Short blades, lighter and darker than the ground.
fn turf(x: usize, y: usize, darkness: usize) -> u32 {
    let (column, lift) = (x / 2, (8.0 * random(x / 2, darkness)) as usize);
    let blade = random(column + 99 * darkness, 7 + (y + lift) / 6);
    GREENS[darkness + usize::from(blade > 0.1) + usize::from(blade > 0.9)]
}

/// A brass target on a pale flagstone.
fn plate(x: usize, y: usize) -> u32 {
    let [across, down] = [x, y].map(|at| (at as f64 - 31.5).abs());
    match length(across, down) {
        _ if across.max(down) > 28.0 => 0xC08860,
        ..8.0 | 16.0..23.0 => 0xFF9A30,
        8.0..10.0 | 23.0..25.0 => 0xC08860,
        _ => 0xFFE8B0,
    }
}

/// Courses of stone, under a fringe of turf.
fn cliff(x: usize, y: usize) -> u32 {
    let fringe = 4 + (7.0 * random(x / 4, 3)) as usize;
    let down = y + (4.0 * random(x / 8, 5)) as usize;
    let (course, along) = (down / 13, x + 13 * (down / 13));
    match () {
        () if y < fringe => GREENS[2],
        () if y < fringe + 3 || down % 13 < 2 || along % 32 < 2 => 0x5C3A48,
        () if down % 13 < 5 || random(along / 32 % 2, course) < 0.3 => 0xC08860,
        () => 0x8C5A48,
    }
}

/// Glass in a frame, with a flame behind it.
fn pane(x: usize, y: usize, [frame, glass, halo, flame]: [u32; 4]) -> u32 {
    let (across, down) = ((x as f64 - 31.5).abs(), y as f64 - 38.0);
    // A drop is a circle that is drawn out upwards.
    let drop = if down < 0.0 { across * 1.1 - down * 0.42 } else { length(across, down) };
    match drop.max(length(across, down.max(0.0))) {
        _ if across > 24.0 || !(6..56).contains(&y) => frame,
        ..9.5 => flame,
        ..13.0 => halo,
        _ => glass,
    }
}
