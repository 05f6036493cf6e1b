//! Looks at a model from all round, to find which faces hide which.

use std::collections::HashMap;
use std::f64::consts::TAU;

use crate::mesh::geometry::{Point, cross, dot};

/// The number of views, and the pixels across each.
pub const VIEWS: usize = 64;
const SIDE: usize = 56;

/// Of two faces that are no farther apart than this, in pixels, the later is in front.
const LEVEL: f32 = 1e-3;

/// A point in one view: across, down and away, all in pixels.
pub type Spot = [f32; 3];

/// A face's corners in each view. A triangle repeats its last.
pub type Outlines = [[Spot; 4]; VIEWS];

/// What brings the sphere of radius 1 into one of the views. Most of them look down, as games do.
pub fn projection(view: usize) -> impl Fn(Point) -> Spot {
    let height = 1.25 * (view as f64 + 0.5) / VIEWS as f64 - 0.3;
    let (sin, cos) = (view as f64 * 0.618_033_989 * TAU).sin_cos();
    let level = (1.0 - height * height).sqrt();
    let (right, away) = ([cos, 0.0, -sin], [-level * sin, -height, -level * cos]);
    let axes = [right, cross(away, right), away];
    move |point| axes.map(|axis| ((dot(axis, point) + 1.0) * SIDE as f64 / 2.0) as f32)
}

/// The pixels that one view covers, and for each pair of faces those where the first is seen and
/// hides the second.
pub fn overlaps<'a>(
    faces: impl Iterator<Item = &'a [Spot; 4]>,
) -> (usize, HashMap<(usize, usize), u32>) {
    let (mut nearest, mut fragments) = (vec![(f32::MAX, usize::MAX); SIDE * SIDE], Vec::new());
    for (face, &[a, b, c, d]) in faces.enumerate() {
        let mut plot = |pixel: usize, depth: f32| {
            if depth < nearest[pixel].0 + LEVEL {
                nearest[pixel] = (depth, face);
            }
            fragments.push((pixel, face));
        };
        fill([a, b, c], &mut plot);
        fill([a, c, d], &mut plot);
    }
    let mut pairs = HashMap::new();
    for (pixel, face) in fragments {
        if nearest[pixel].1 != face {
            *pairs.entry((nearest[pixel].1, face)).or_default() += 1;
        }
    }
    (nearest.iter().filter(|(_, face)| *face != usize::MAX).count(), pairs)
}

/// Plots each pixel whose corner is in a triangle that faces the viewer.
fn fill([a, b, c]: [Spot; 3], plot: &mut impl FnMut(usize, f32)) {
    let ([bx, by], [cx, cy]) = ([b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]]);
    let area = bx * cy - by * cx;
    if area > -1e-6 {
        return;
    }
    let range = |axis: usize| {
        let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        low.ceil() as usize..(high.ceil() as usize).min(SIDE)
    };
    let columns = range(0);
    for row in range(1) {
        for column in columns.clone() {
            let (x, y) = (column as f32 - a[0], row as f32 - a[1]);
            let (u, v) = ((x * cy - y * cx) / area, (y * bx - x * by) / area);
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                plot(row * SIDE + column, a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2]));
            }
        }
    }
}
