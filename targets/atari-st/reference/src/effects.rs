//! Which texel each pixel of a rotozoomer or a tunnel takes, on a screen of 160x100.

use tinpan::fixed::{Angle, Fixed, Real};

/// The texels along each side of a texture. It repeats without end.
pub const SIDE: u8 = 64;

/// A texture turned and scaled. Each pair is a u and a v in 1024ths of a texel, so that it wraps
/// with the texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Rotozoom {
    /// Where the screen's top left pixel is.
    pub corner: [u16; 2],
    /// The step from one pixel to the next.
    pub across: [i16; 2],
    /// The step from one row to the next.
    pub down: [i16; 2],
}

impl Rotozoom {
    /// With the texel at `centre` in the middle of the screen, and so many `texels` to a pixel. The
    /// picture turns anticlockwise as the `angle` grows.
    pub fn new(centre: [u8; 2], angle: Angle, texels: Fixed) -> Self {
        let step = |part: Fixed| ((part * texels).to_bits() >> 6) as i16;
        let (cos, sin) = (step(Fixed::cos(angle)), step(Fixed::sin(angle)));
        let (across, down) = ([cos, sin], [sin.wrapping_neg(), cos]);
        let corner = [0, 1].map(|axis| {
            let way = across[axis].wrapping_mul(80).wrapping_add(down[axis].wrapping_mul(50));
            (u16::from(centre[axis]) << 10 | 512).wrapping_sub(way as u16)
        });
        Self { corner, across, down }
    }

    /// The u and v of a pixel's texel. Every row has the same offsets from its first texel.
    pub fn texel(&self, x: u8, y: u8) -> [u8; 2] {
        [0, 1].map(|axis| {
            let first =
                self.corner[axis].wrapping_add((self.down[axis] as u16).wrapping_mul(y.into()));
            let offset = (self.across[axis] as u16).wrapping_mul(x.into()).wrapping_add(512);
            ((first >> 10) + (offset >> 10)) as u8 % SIDE
        })
    }
}

/// The texel of a pixel that looks down a round tunnel: u goes twice round it, and v into it.
pub fn tunnel(x: u8, y: u8) -> [u8; 2] {
    // From the middle, in halves of a pixel.
    let (right, below) = (2 * i16::from(x) - 159, 2 * i16::from(y) - 99);
    let (across, down) = (right.unsigned_abs(), below.unsigned_abs());
    let (short, long) = (across.min(down), across.max(down));
    // In 256ths, the arctangent of t is t + 0.348 t (1 - t) eighths of a turn, and the distance is
    // the longer side times 1 + 0.43 t².
    let slope = (short << 8) / long;
    let eighth = slope + slope * (256 - slope) / 256 * 89 / 256;
    let quarter = (if across >= down { eighth } else { 512 - eighth } / 16) as u8;
    let distance = long * (128 + (slope / 2).pow(2) / 298) / 8;
    let u = if (right < 0) == (below < 0) { quarter } else { 63 - quarter };
    [u % SIDE, (60_000 / distance) as u8 % SIDE]
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    fn apart(texel: u8, exact: f64) -> f64 {
        let difference = (f64::from(texel) + 0.5 - exact).rem_euclid(64.0);
        difference.min(64.0 - difference)
    }

    #[test]
    fn texels_are_where_geometry_puts_them() {
        let turn = Rotozoom::new([5, 60], Angle::degrees(200), Fixed::new(0.7));
        let (sin, cos) = 200_f64.to_radians().sin_cos();
        for (x, y) in (0..100).flat_map(|y| (0..160).map(move |x| (x, y))) {
            let (right, below) = (f64::from(x) - 80.0, f64::from(y) - 50.0);
            let [u, v] = turn.texel(x, y);
            assert!(apart(u, 5.5 + 0.7 * (right * cos - below * sin)) < 1.2, "{x},{y}");
            assert!(apart(v, 60.5 + 0.7 * (right * sin + below * cos)) < 1.2, "{x},{y}");
            let ([u, v], right, below) = (tunnel(x, y), right + 0.5, below + 0.5);
            let depth = 1875.0 / right.hypot(below);
            assert!(apart(u, below.atan2(right) * 64.0 / core::f64::consts::PI) < 0.8, "{x},{y}");
            assert!(apart(v, depth) < 0.6 + depth * 0.03, "{x},{y}");
        }
    }
}
