//! The game's name, in round strokes of gold.

use super::{Rgb, blend, length, rgb};

/// Each line's text, top, and pixels to a step of the letters' grid. All of it is in the middle of
/// the picture, which is what is left on a screen of any shape.
const LINES: [(&str, f64, f64); 2] = [("LAMP", 64.0, 12.5), ("LIGHTER", 172.0, 8.4)];

/// A letter's strokes, through points of a grid that is 4 steps wide and 6 high: x, then y.
fn strokes(letter: char) -> &'static str {
    match letter {
        'A' => "06 02 10 30 42 46,04 44",
        'E' => "40 00 06 46,03 33",
        'G' => "40 10 01 05 16 46 43 33",
        'H' => "00 06,40 46,03 43",
        'I' => "00 06",
        'L' => "00 06 46",
        'M' => "06 00 23 40 46",
        'P' => "06 00 30 41 43 34 04",
        'R' => "06 00 30 41 42 33 03,23 46",
        'T' => "00 40,20 26",
        _ => unreachable!("the name has no {letter}"),
    }
}

/// Paints it over a picture.
pub fn over(mut pixels: Vec<Rgb>, width: usize) -> Vec<Rgb> {
    for (text, top, step) in LINES {
        let (radius, edge) = (0.8 * step, 4.0);
        let segments = segments(text, [width as f64 / 2.0, top], step);
        let reach = |x: f64, y: f64| {
            let near =
                segments.iter().filter(|[a, b]| (x - (a[0] + b[0]) / 2.0).abs() < 5.0 * step);
            near.map(|segment| distance([x, y], segment)).fold(f64::MAX, f64::min) - radius
        };
        for row in (top - 2.0 * step) as usize..(top + 9.0 * step) as usize {
            let y = row as f64;
            let gold = blend(rgb(0xFFF8D0), rgb(0xFFD040), (y - top + step) / (3.0 * step));
            let gold = blend(gold, rgb(0xFF9A30), (y - top) / (3.0 * step) - 1.0);
            for (x, pixel) in pixels[row * width..][..width].iter_mut().enumerate() {
                let (own, shadow) = (reach(x as f64, y), reach(x as f64, y - 5.0));
                *pixel = blend(blend(*pixel, rgb(0x141438), edge - own.min(shadow)), gold, -own);
            }
        }
    }
    pixels
}

/// The ends of each straight piece of a line of text, whose top has its middle at this point.
fn segments(text: &str, [middle, top]: [f64; 2], step: f64) -> Vec<[[f64; 2]; 2]> {
    const GAP: f64 = 2.7;
    let advance = |letter| GAP + if letter == 'I' { 0.0 } else { 4.0 };
    let mut left = middle - step * (text.chars().map(advance).sum::<f64>() - GAP) / 2.0;
    let mut segments = Vec::new();
    for letter in text.chars() {
        for stroke in strokes(letter).split(',') {
            let point = |digits: &str| {
                let [x, y] = [0, 1].map(|at| f64::from(digits.as_bytes()[at] - b'0') * step);
                [left + x, top + y]
            };
            segments.extend(Vec::from_iter(stroke.split(' ').map(point)).array_windows());
        }
        left += step * advance(letter);
    }
    segments
}

fn distance(point: [f64; 2], [from, to]: &[[f64; 2]; 2]) -> f64 {
    let (x, y) = (point[0] - from[0], point[1] - from[1]);
    let (across, down) = (to[0] - from[0], to[1] - from[1]);
    let share = ((x * across + y * down) / (across * across + down * down)).clamp(0.0, 1.0);
    length(x - share * across, y - share * down)
}
