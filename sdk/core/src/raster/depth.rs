//! Filling through a depth buffer.

use super::order::Paint;
use super::quad::pair_step;
use super::{Batch, Brush, Face, Quad, Surface};
use crate::chunky::Canvas;

/// Fills the batch's faces where nothing nearer has been drawn. Each entry of `buffer` is the
/// reciprocal of its pixel's distance, scaled so that the nearest corner of the frame has 65535.
pub(super) fn fill<D: Surface>(
    mut batch: Batch,
    corner_depths: &[[u16; 4]],
    buffer: &mut [u16],
    surface: &mut D,
) {
    let canvas = surface.canvas();
    let depths = corner_depths.iter().take(batch.faces.len()).flatten();
    let nearest = depths.min().map_or(0, |&depth| depth);
    buffer.fill(0);
    let (mut bucket, mut link) = (0, 0);
    while let Some(index) = batch.next(&mut bucket, &mut link) {
        let face = &batch.faces[index];
        let slope = Slope::new(&face.quad, corner_depths[index].map(|it| nearness(it, nearest)));
        if face.slot != Face::TEXTURED {
            fill_face(&face.quad, Paint::of(face, &batch.paints), &slope, buffer, canvas);
        } else if let Some(brush) = &batch.paints.brush(face) {
            texture_face(&face.quad, brush, &slope, buffer, canvas);
        }
    }
}

/// The distance of `nearest` over that of `depth`, times nearly 2^30.
fn nearness(depth: u16, nearest: u16) -> i32 {
    let leading = |depth: u16| 2048 + u32::from(depth & 2047);
    let ratio = (leading(nearest) << 19) / leading(depth);
    let ratio = (ratio << 11) >> ((depth >> 11) - (nearest >> 11));
    ratio.min((1 << 30) - 1) as i32
}

/// Nearness as a plane over the screen, which is what it is for a flat face.
struct Slope {
    at_origin: i64,
    /// Its changes from pixel to pixel.
    across: i64,
    down: i64,
    /// It is held between these, since a face is a little larger than its corners.
    range: [i64; 2],
}

impl Slope {
    fn new(quad: &Quad, values: [i32; 4]) -> Self {
        let corners: [[i64; 3]; 4] = core::array::from_fn(|index| {
            [quad.0[index].x.into(), quad.0[index].y.into(), values[index].into()]
        });
        // The diagonals span the quad's mean plane, and a triangle's own.
        let diagonal = |from: usize| [0, 1, 2].map(|i| corners[from + 2][i] - corners[from][i]);
        let ([ax, ay, az], [bx, by, bz]) = (diagonal(0), diagonal(1));
        let per_pixel = |rise: i64| (16 * rise).checked_div(ax * by - ay * bx).unwrap_or(0);
        let [across, down] =
            [az * by - ay * bz, ax * bz - az * bx].map(|it| per_pixel(it).clamp(-1 << 30, 1 << 30));
        let [x, y, z] = [0, 1, 2].map(|i| corners.iter().map(|corner| corner[i]).sum::<i64>());
        let at_origin = (16 * z - across * (x - 32) - down * (y - 32)) >> 6;
        let range = values.iter().fold([i64::MAX, 0], |[least, most], &value| {
            [least.min(value.into()), most.max(value.into())]
        });
        Self { at_origin, across, down, range }
    }

    /// Gives what the buffer would hold for each pixel of row `y` in turn, from column `x`.
    fn along(&self, x: usize, y: usize) -> impl FnMut() -> u16 {
        let mut plane = self.at_origin + self.down * y as i64 + self.across * x as i64;
        move || {
            let nearness = (plane.max(self.range[0]).min(self.range[1]) >> 14) as u16;
            plane += self.across;
            nearness
        }
    }
}

/// A hole in the texture hides nothing.
fn texture_face<C: Canvas>(
    quad: &Quad,
    brush: &Brush,
    slope: &Slope,
    buffer: &mut [u16],
    canvas: &mut C,
) {
    let width = canvas.width();
    brush.runs(quad, [width, canvas.height()], |y, columns, spot, step| {
        let mut nearness = slope.along(columns.start, y);
        let mut index = brush.indices::<C>(y, columns.start, spot, step);
        canvas.paint_span(y, columns, |x| {
            let (nearness, index, entry) = (nearness(), index(x)?, buffer.get_mut(y * width + x)?);
            *entry = nearness.max(*entry);
            (*entry == nearness).then_some(index)
        });
    });
}

fn fill_face<C: Canvas>(
    quad: &Quad,
    paint: Paint,
    slope: &Slope,
    buffer: &mut [u16],
    canvas: &mut C,
) {
    let (indices, odd) = match paint {
        Paint::Flat([even, odd]) => ([even; 4], odd ^ even),
        Paint::Smooth(indices) => (indices, 0),
    };
    let width = canvas.width();
    quad.walk(&indices.map(|index| i16::from(index) << 4), canvas.height(), |rows, left, right| {
        for y in rows {
            let ((start, first), (end, last)) = (left.advance(), right.advance());
            let columns = start.max(0) as usize..end.clamp(0, width as i32) as usize;
            let entries = buffer.get_mut(y * width..).and_then(|row| row.get_mut(columns.clone()));
            let Some(entries) = entries.filter(|entries| !entries.is_empty()) else { continue };
            let step = pair_step(start..end, first, last);
            let mut nearness = slope.along(columns.start, y);
            for (x, entry) in columns.zip(entries) {
                let nearness = nearness();
                if nearness >= *entry {
                    *entry = nearness;
                    let pairs = (x as i32 >> 1) - (start >> 1);
                    let index = (first.wrapping_add(step.wrapping_mul(pairs)) >> 16) as u8;
                    let index = if (x ^ y) & 1 == 0 { index } else { index ^ odd };
                    canvas.fill_span(y, x..x + 1, canvas.ink(index));
                }
            }
        }
    });
}
