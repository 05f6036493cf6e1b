//! Chooses a few entries for many colours, and finds the entries that come nearest to a shade.

use core::ops::Range;

use super::{MATCHED_SLOTS, shaded};
use crate::Color;

/// A palette of up to this size is dithered.
pub const PAIRED_ENTRIES: usize = 16;

/// The lights under which a colour may get an entry, and how much an error in each counts.
const LIGHTS: [(u8, u16); 6] = [(255, 16), (160, 16), (208, 8), (112, 14), (64, 4), (24, 1)];

/// A new colour that is this near to an entry never has the palette chosen again.
const NEAR: u16 = 36;

/// A colour as brightness and two differences, weighted so that a wrong hue is farther off than a
/// wrong shade. A step is about four levels of 255.
#[derive(Clone, Copy, Debug)]
pub struct Point([i8; 3]);

impl Point {
    pub const ZERO: Self = Self([0; 3]);

    pub fn of(color: Color) -> Self {
        let [red, green, blue] = color.channels().map(i16::from);
        Self([
            ((5 * red + 9 * green + 2 * blue + 32) >> 6) as i8,
            ((5 * (red - blue) + 16) >> 5) as i8,
            ((7 * (2 * green - red - blue) + 32) >> 6) as i8,
        ])
    }

    /// The square of the distance, which is below 2^15.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u16 {
        let square = |part: usize| {
            let difference = i16::from(self.0[part]) - i16::from(other.0[part]);
            (difference * difference) as u16
        };
        square(0) + square(1) + square(2)
    }

    /// That distance, if it is below `limit`. Brightness alone tells for most.
    #[inline(always)]
    pub fn distance_below(self, other: Self, limit: u16) -> Option<u16> {
        let brighter = i16::from(self.0[0]) - i16::from(other.0[0]);
        if (brighter * brighter) as u16 >= limit {
            return None;
        }
        Some(self.distance(other)).filter(|&distance| distance < limit)
    }
}

/// The entries of the palette, and which of them meshes may use.
#[derive(Clone, Debug)]
pub struct Matcher {
    pub entries: [Color; 256],
    usable: Range<u16>,
    /// The entries of pictures, which are usable too.
    pub shared: Range<u16>,
    /// Whether index 0 is usable too. In fog it always is.
    has_background: bool,
    /// How far from an entry the worst served colour is.
    worst: u16,
    /// In a small palette, each usable entry's point, and its distance from the others.
    points: [Point; PAIRED_ENTRIES],
    distances: [[u16; PAIRED_ENTRIES]; PAIRED_ENTRIES],
}

impl Matcher {
    pub const fn new() -> Self {
        Self {
            entries: [Color(0); _],
            usable: 0..0,
            shared: 0..0,
            has_background: false,
            worst: 0,
            points: [Point([0; 3]); _],
            distances: [[0; _]; _],
        }
    }

    /// Whether the entries should be chosen again for this new colour.
    pub fn lacks(&self, color: Color) -> bool {
        let nearest = self.entries[usize::from(self.nearest(color, false))];
        Point::of(nearest).distance(Point::of(color)) > NEAR.max(self.worst)
    }

    /// Chooses the `usable` entries from `first_free` on. Each goes to the shade of `colors` that
    /// is served worst so far, which leaves the others between entries, where dithering reaches.
    pub fn choose(
        &mut self,
        colors: &[Color],
        usable: Range<u16>,
        first_free: u16,
        has_background: bool,
        set: &mut dyn FnMut(u8, Color),
    ) {
        (self.usable, self.has_background) = (usable.clone(), has_background);
        let shade = |color, light: usize| shaded(color, LIGHTS[light].0.into(), Color::BLACK, 0);
        let mut shades = [[(Point([0; 3]), u16::MAX); LIGHTS.len()]; MATCHED_SLOTS];
        let count = if first_free < usable.end { colors.len().min(shades.len()) } else { 0 };
        let shades = &mut shades[..count];
        for (shades, &color) in shades.iter_mut().zip(colors) {
            for (light, (point, _)) in shades.iter_mut().enumerate() {
                *point = Point::of(shade(color, light));
            }
        }
        for index in self.indices(false) {
            if (first_free..usable.end).contains(&index) {
                let mut worst = (0, Color::BLACK, 0);
                for (shades, &color) in shades.iter().zip(colors) {
                    for (light, &(_, distance)) in shades.iter().enumerate() {
                        let error = u32::from(distance) * u32::from(LIGHTS[light].1);
                        if error > worst.0 {
                            worst = (error, color, light);
                        }
                    }
                }
                self.entries[usize::from(index)] = shade(worst.1, worst.2);
                set(index as u8, self.entries[usize::from(index)]);
            }
            let entry = Point::of(self.entries[usize::from(index)]);
            for (point, distance) in shades.as_flattened_mut() {
                *distance = point.distance(entry).min(*distance);
            }
        }
        self.worst = shades.iter().map(|shades| shades[0].1).max().unwrap_or(0);
        for a in 0..PAIRED_ENTRIES {
            self.points[a] = Point::of(self.entries[a]);
            for b in 0..a {
                self.distances[a][b] = self.points[a].distance(self.points[b]);
                self.distances[b][a] = self.distances[a][b];
            }
        }
    }

    fn indices(&self, in_fog: bool) -> impl Iterator<Item = u16> + use<> {
        let background = (self.has_background || in_fog).then_some(0);
        background.into_iter().chain(self.shared.clone()).chain(self.usable.clone())
    }

    /// The index of the entry that is nearest to `color`.
    pub fn nearest(&self, color: Color, in_fog: bool) -> u8 {
        let point = Point::of(color);
        let distance = |&index: &u16| Point::of(self.entries[usize::from(index)]).distance(point);
        self.indices(in_fog).min_by_key(distance).unwrap_or(0) as u8
    }

    /// The entries of a small palette whose checkerboard looks most like `color`.
    pub fn nearest_pair(&self, color: Color, in_fog: bool) -> [u8; 2] {
        let (point, background) = (Point::of(color), Point::of(self.entries[0]));
        let (mut near, mut count, mut best) = ([(0, 0); PAIRED_ENTRIES], 0, (i32::MAX, [0; 2]));
        // The background may have changed since the tables were made.
        let point_of = |index: u8| match usize::from(index) % PAIRED_ENTRIES {
            0 => background,
            index => self.points[index],
        };
        for (entry, index) in near.iter_mut().zip(self.indices(in_fog)) {
            *entry = (index as u8, i32::from(point_of(index as u8).distance(point)));
            if 16 * entry.1 < best.0 {
                best = (16 * entry.1, [index as u8; 2]);
            }
            count += 1;
        }
        // A pattern with the background is what fog is expected to look like, so it counts less.
        for &(index, distance) in &near[1..if in_fog { count } else { 1 }] {
            let apart = i32::from(point_of(index).distance(background));
            let error = 8 * (distance + near[0].1) - 4 * apart + (apart >> 3);
            if error < best.0 {
                best = (error, [0, index]);
            }
        }
        // A pair's error is at least twice the sum of its distances, which rules most entries out.
        let (limit, mut kept) = (best.0 >> 1, 0);
        for place in 0..count {
            let (index, distance) = near[place];
            if distance > limit {
                continue;
            }
            for &(other, other_distance) in &near[..kept] {
                let [a, b] = [index, other].map(|index| usize::from(index) % PAIRED_ENTRIES);
                let apart = if b == 0 {
                    point_of(index).distance(background)
                } else {
                    self.distances[a][b]
                };
                // 16 times the distance from their middle, which follows from the three sides,
                // plus once the distance between them, since a harsh pattern is an error too.
                let error = 8 * (distance + other_distance) - 3 * i32::from(apart);
                if error < best.0 {
                    best = (error, [other, index]);
                }
            }
            (near[kept], kept) = ((index, distance), kept + 1);
        }
        best.1
    }
}
