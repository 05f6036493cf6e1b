//! Chooses a palette for a picture, among the colours that a machine can show.
//!
//! The colours are split into boxes, always where that removes the most error, and the boxes' means
//! are then refined by k-means.

use std::collections::{BTreeMap, HashMap};

use super::Picture;

type Rgb = [u8; 3];

/// How much an error in red, green and blue counts.
const WEIGHTS: [i32; 3] = [3, 5, 2];
const ROUNDS: usize = 4;

/// What a palette may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantising {
    /// The most colours, up to 255.
    pub colors: usize,
    /// Of each of red, green and blue, from 1 to 8.
    pub bits: u8,
    /// Whether each pixel passes its error on to its neighbours, by Floyd and Steinberg's shares.
    pub dither: bool,
}

/// A picture with a palette.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indexed {
    /// The pixels across.
    pub width: u32,
    /// The pixels down.
    pub height: u32,
    /// Each is in use, and no two are alike.
    pub colors: Vec<Rgb>,
    /// 0 where the picture is less than half opaque, and elsewhere a place in `colors` from 1.
    pub indices: Vec<u8>,
}

/// The nearest colour that has so many bits.
fn rounded(color: Rgb, bits: u8) -> Rgb {
    let most = (1_u32 << bits.clamp(1, 8)) - 1;
    color.map(|level| (((u32::from(level) * most + 127) / 255 * 255 + most / 2) / most) as u8)
}

fn visible([red, green, blue, alpha]: [u8; 4]) -> Option<Rgb> {
    (alpha >= 128).then_some([red, green, blue])
}

/// The picture's colours at so many bits, each with its number of pixels.
pub(super) fn histogram(picture: &Picture, bits: u8) -> Vec<(Rgb, u32)> {
    let mut counts = BTreeMap::new();
    for run in picture.pixels.chunk_by(|a, b| a == b) {
        if let Some(color) = visible(run[0]) {
            *counts.entry(rounded(color, bits)).or_default() += run.len() as u32;
        }
    }
    counts.into_iter().collect()
}

fn nearest(palette: &[Rgb], color: Rgb) -> usize {
    let (mut best, mut least) = (0, i32::MAX);
    for (place, entry) in palette.iter().enumerate() {
        let square = |part: usize| {
            let difference = i32::from(entry[part]) - i32::from(color[part]);
            WEIGHTS[part] * difference * difference
        };
        let distance = square(0) + square(1) + square(2);
        if distance < least {
            (best, least) = (place, distance);
        }
    }
    best
}

/// The sums from which some colours' mean follows.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f64,
    levels: [f64; 3],
}

impl Sums {
    fn of(colors: &[(Rgb, u32)]) -> Self {
        let mut sums = Self::default();
        colors.iter().for_each(|color| sums.add(color, 1.0));
        sums
    }

    fn add(&mut self, &(color, count): &(Rgb, u32), sign: f64) {
        // By the root of its count, so that a wide sky does not take the colours of a small face.
        let weight = sign * f64::from(count).sqrt();
        self.weight += weight;
        (0..3).for_each(|part| self.levels[part] += weight * f64::from(color[part]));
    }

    fn mean(&self) -> Rgb {
        self.levels.map(|level| (level / self.weight).round() as u8)
    }

    /// The squared error of drawing the colours as their mean is a constant less this.
    fn merit(&self) -> f64 {
        let square = |part: usize| f64::from(WEIGHTS[part]) * self.levels[part] * self.levels[part];
        (square(0) + square(1) + square(2)) / self.weight
    }
}

/// Some colours in order along the channel in which they are best split.
struct Cell {
    colors: Vec<(Rgb, u32)>,
    cut: usize,
    /// The error that the cut removes.
    gain: f64,
}

impl Cell {
    fn new(mut colors: Vec<(Rgb, u32)>) -> Self {
        let (all, mut best) = (Sums::of(&colors), (0.0, 0, 0));
        for part in 0..3 {
            colors.sort_by_key(|color| color.0[part]);
            let (mut before, mut after) = (Sums::default(), all);
            for (place, [color, next]) in colors.array_windows().enumerate() {
                before.add(color, 1.0);
                after.add(color, -1.0);
                let gain = before.merit() + after.merit() - all.merit();
                if color.0[part] != next.0[part] && gain > best.0 {
                    best = (gain, part, place + 1);
                }
            }
        }
        colors.sort_by_key(|color| color.0[best.1]);
        Self { colors, cut: best.2, gain: best.0 }
    }
}

fn choose(colors: &[(Rgb, u32)], most: usize, bits: u8) -> Vec<Rgb> {
    let mut cells = vec![Cell::new(colors.to_vec())];
    while cells.len() < most {
        let best = cells.iter_mut().max_by(|a, b| a.gain.total_cmp(&b.gain));
        let Some(best) = best.filter(|cell| cell.cut > 0) else { break };
        let upper = best.colors.split_off(best.cut);
        *best = Cell::new(std::mem::take(&mut best.colors));
        cells.push(Cell::new(upper));
    }
    let mut palette: Vec<_> = cells.iter().map(|cell| Sums::of(&cell.colors).mean()).collect();
    for _ in 0..ROUNDS {
        let mut sums = vec![Sums::default(); palette.len()];
        colors.iter().for_each(|color| sums[nearest(&palette, color.0)].add(color, 1.0));
        palette = sums.iter().filter(|sums| sums.weight > 0.0).map(Sums::mean).collect();
    }
    palette.into_iter().map(|color| rounded(color, bits)).collect()
}

impl Picture {
    /// It with a palette. If its own colours fit that, each is kept as nearly as the bits allow.
    pub fn quantised(&self, Quantising { colors, bits, dither }: Quantising) -> Indexed {
        let (most, own) = (colors.clamp(1, 255), histogram(self, bits));
        let is_exact = own.len() <= most;
        let palette = match is_exact {
            true => own.iter().map(|color| color.0).collect(),
            // Six bits are enough to choose by, and they bound the work.
            false if own.len() > 4096 && bits > 6 => choose(&histogram(self, 6), most, bits),
            false => choose(&own, most, bits),
        };
        let (mut places, mut colors, mut numbers) = (HashMap::new(), Vec::new(), [0; 255]);
        let width = self.width as usize;
        let mut errors = [vec![[0_i32; 3]; width + 2], vec![[0; 3]; width + 2]];
        let mut indices = Vec::with_capacity(self.pixels.len());
        for row in self.pixels.chunks(width.max(1)) {
            for (x, &pixel) in row.iter().enumerate() {
                let Some(color) = visible(pixel) else {
                    indices.push(0);
                    continue;
                };
                let wanted: Rgb = std::array::from_fn(|part| {
                    (i32::from(color[part]) + errors[0][x + 1][part] / 16).clamp(0, 255) as u8
                });
                let key = if is_exact && !dither { rounded(wanted, bits) } else { wanted };
                let place = *places.entry(key).or_insert_with(|| nearest(&palette, key));
                if numbers[place] == 0 {
                    colors.push(palette[place]);
                    numbers[place] = colors.len() as u8;
                }
                indices.push(numbers[place]);
                for part in (0..3).filter(|_| dither) {
                    let error = i32::from(wanted[part]) - i32::from(palette[place][part]);
                    for (down, right, share) in [(0, 2, 7), (1, 0, 3), (1, 1, 5), (1, 2, 1)] {
                        errors[down][x + right][part] += share * error;
                    }
                }
            }
            errors[0].fill([0; 3]);
            errors.swap(0, 1);
        }
        Indexed { width: self.width, height: self.height, colors, indices }
    }
}
