//! Dusk over a sea of clouds.

use super::{Rgb, blend, length, random, rgb};

pub const WIDTH: usize = 640;
const HEIGHT: usize = 480;

/// The air's colour at each of these heights, from the top.
const AIR: [(f64, u32); 5] =
    [(0.0, 0x141438), (100.0, 0x30246C), (190.0, 0x8C3C8C), (255.0, 0xF0707C), (300.0, 0xFFC078)];

/// From the farthest bank of cloud: its height, the size of its billows, and its two colours.
const BANKS: [(f64, f64, [u32; 2]); 4] = [
    (300.0, 20.0, [0xFFC8A0, 0xE8788C]),
    (335.0, 32.0, [0xF0909C, 0xA84C90]),
    (385.0, 46.0, [0xB860A0, 0x5C3480]),
    (450.0, 62.0, [0x70449C, 0x30246C]),
];

/// Row by row from the top.
pub fn pixels() -> Vec<Rgb> {
    let tops = Vec::from_iter((0..WIDTH).map(|x| [0, 1, 2, 3].map(|bank| top(bank, x as f64))));
    let mut pixels = Vec::new();
    for y in (0..HEIGHT).map(|y| y as f64) {
        let shade = |color, &[(high, _), (low, to)]: &[_; 2]| {
            blend(color, rgb(to), (y - high) / (low - high))
        };
        let air = AIR.array_windows().fold(rgb(AIR[0].1), shade);
        for (x, tops) in tops.iter().enumerate() {
            let mut color = blend(air, rgb(0xFFF8D0), lights(x, y));
            for (top, (height, size, [rim, body])) in tops.iter().zip(BANKS).filter(|it| y > *it.0)
            {
                let cloud = blend(rgb(rim), rgb(body), (1.2 * y - 0.7 * top - 0.5 * height) / size);
                color = blend(color, cloud, y - top);
            }
            pixels.push(color);
        }
    }
    pixels
}

/// The upper edge of a row of overlapping circles.
fn top(bank: usize, x: f64) -> f64 {
    let (height, size, _) = BANKS[bank];
    let billow = |number: usize| {
        let middle = (number as f64 - 2.0 + 0.6 * random(number, bank)) * size;
        let radius = size * (0.75 + 0.6 * random(number, bank + 10));
        let rise = (radius * radius - (x - middle) * (x - middle)).max(0.0).sqrt();
        height + size * 0.4 - 0.7 * rise
    };
    let first = (x / size) as usize;
    (first..first + 5).map(billow).fold(f64::MAX, f64::min)
}

/// How much of a pixel the moon or a star covers.
fn lights(x: usize, y: f64) -> f64 {
    const CELL: usize = 40;
    let (column, row, x) = (x / CELL, y as usize / CELL, x as f64);
    let moon = (30.0 - length(x - 566.0, y - 138.0)).min(length(x - 552.0, y - 128.0) - 27.0);
    let place = |cell, seed| (cell * CELL) as f64 + 4.0 + 32.0 * random(column + 20 * row, seed);
    let size = 4.2 * random(column + 20 * row, 22) - y / 90.0 - 0.6;
    let star = size - length(x - place(column, 20), y - place(row, 21));
    moon.max(if length(x - 566.0, y - 138.0) < 36.0 { 0.0 } else { star })
}
