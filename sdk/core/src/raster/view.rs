//! The scene in the renderer's own numbers, which are worked out only when it changes.

use super::Plane;
use super::arithmetic::{determinant_is_negative, product, shifted};
use super::fog::Bands;
use crate::fixed::{Fixed, Real, Vector};
use crate::mesh::Polygon;
use crate::vertex::{Lighting, MAX_LIGHTS, Viewport};
use crate::{Camera, Scene, Shading};

/// The least near plane: a corner nearer than this has too few bits left to divide.
const LEAST_NEAR: i32 = 256;

/// Ambient light and up to three lights, each reduced to its brightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Lamps {
    /// Directions whose product with a normal, if positive, adds 8192ths of a level.
    pub towards: [[i16; 3]; MAX_LIGHTS],
    /// What every surface gets.
    pub ambient: u8,
    /// How many lights shine. The others' directions are zero.
    pub count: u8,
}

impl Lamps {
    pub(super) const DARK: Self = Self { towards: [[0; 3]; _], ambient: 0, count: 0 };

    pub(super) fn new(lighting: &Lighting<Fixed>) -> Self {
        let mut lamps = Self { ambient: lighting.ambient.brightness(), ..Self::DARK };
        for (towards, light) in lamps.towards.iter_mut().zip(lighting.lights.iter().flatten()) {
            // 129 / 2 makes up for a normal's length of 127.
            let weight = (i32::from(light.color.brightness()) * 129 / 2) as i16;
            let weighed =
                |part: Fixed| (product((part.to_bits() >> 2) as i16, weight) >> 14) as i16;
            *towards = light.towards.normalized().parts().map(weighed);
            lamps.count += 1;
        }
        lamps
    }

    /// The light on a surface with this normal, from 0 to 255.
    #[inline(always)]
    pub fn brightness(&self, [x, y, z]: [i8; 3]) -> u8 {
        let (x, y, z) = (x as i16, y as i16, z as i16);
        let (mut sum, mut index) = (0, 0);
        loop {
            let [a, b, c] = self.towards[index];
            let share = product(a, x) + product(b, y) + product(c, z);
            sum += if share > 0 { share } else { 0 };
            index += 1;
            if index >= self.count as usize || index == MAX_LIGHTS {
                let level = (sum >> 13) + self.ambient as i32;
                return if level > 255 { 255 } else { level as u8 };
            }
        }
    }
}

/// The camera, as three rows that give a point's x, y and w. The point is 4096 x / w subpixels
/// right of the screen's middle and 4096 y / w below it, and w is its distance ahead.
///
/// The rows apply to offsets from an anchor near the eye, so that 16 bits serve anywhere in the
/// world. Distances here are in 65536ths of a unit, shifted right by `exponent`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct View {
    /// A point of whole units, in 16.16.
    pub anchor: [i32; 3],
    /// The anchor's own x, y and w.
    pub residue: [i32; 3],
    /// The sizes of those three, ORed together.
    pub residue_bits: u32,
    /// The near plane.
    pub near: i32,
    /// The far plane, or the end of the fog if that is nearer.
    pub far: i32,
    /// See above.
    pub exponent: i32,
    /// The lights, in the world's space.
    pub lamps: Lamps,
    /// In 16384ths. None is longer than 1.14.
    pub rows: [[i16; 3]; 3],
    /// Half the screen's width and height, in subpixels.
    pub half: [i16; 2],
    /// Whether the camera sees the world in a mirror.
    pub is_mirrored: bool,
    /// [`Polygon::SMOOTH`] under Gouraud shading, or else 0.
    pub smooth: u8,
    pub(super) layer: i8,
    pub(super) sides: [Plane; 4],
    pub(super) fog: Option<Bands>,
}

impl View {
    pub(super) fn new(viewport: Viewport) -> Self {
        let [width, height] = viewport.subpixels();
        Self {
            anchor: [0; 3],
            residue: [0; 3],
            residue_bits: 0,
            near: 0,
            far: 0,
            exponent: 0,
            lamps: Lamps::DARK,
            rows: [[0; 3]; 3],
            half: [width / 2, height / 2],
            is_mirrored: false,
            smooth: 0,
            layer: 0,
            sides: core::array::from_fn(|index| Plane::side(index, [width / 2, height / 2])),
            fog: None,
        }
    }

    /// Follows the camera's place and lens.
    pub(super) fn aim(&mut self, camera: &Camera<Fixed>) {
        let anchor =
            eye(camera).parts().map(|part| part.to_bits().saturating_add(0x8000) & !0xFFFF);
        let at = camera.view().point(anchor.map(Fixed::from_bits).into()).parts();
        let (mut rows, lens) = (camera.view().rows, &camera.lens().rows);
        let span = |half: i16| Fixed::from_bits(i32::from(half) << 4);
        let scales = [lens[0][0] * span(self.half[0]), lens[1][1] * span(-self.half[1])];
        let mut bits = 0;
        for (index, row) in rows.iter_mut().enumerate() {
            row[3] = at[index];
            for cell in row.iter_mut() {
                *cell = scales.get(index).map_or(-*cell, |&scale| *cell * scale);
            }
            bits = row[..3].iter().fold(bits, |bits, cell| bits | cell.to_bits().unsigned_abs());
        }
        let mut shift = 2;
        while shifted(bits as i32 & i32::MAX, -shift) < 1 << 13 && shift > -8 {
            shift -= 1;
        }
        while shifted(bits as i32 & i32::MAX, -shift) >= 1 << 15 {
            shift += 1;
        }
        loop {
            let mut longest = 0;
            for (own, row) in self.rows.iter_mut().zip(&rows) {
                let mut square = 0;
                for (own, cell) in own.iter_mut().zip(row) {
                    *own = shifted(cell.to_bits(), -shift) as i16;
                    square += product(*own, *own) as u32;
                }
                longest = longest.max(square);
            }
            if longest <= (1 << 28) / 10 * 13 {
                break;
            }
            shift += 1;
        }
        (self.anchor, self.exponent) = (anchor, shift - 2);
        self.residue = rows.map(|row| shifted(row[3].to_bits(), -self.exponent));
        self.residue_bits = self.residue.iter().fold(0, |bits, part| bits | part.unsigned_abs());
        self.is_mirrored = is_mirrored(camera);
    }

    /// Follows the rest of the scene but its light.
    pub(super) fn set(&mut self, scene: &Scene<Fixed>) {
        let own = |distance: i32| shifted(distance, -self.exponent);
        self.near = own(scene.camera.near.to_bits().max(LEAST_NEAR));
        self.fog = scene.fog.map(|fog| Bands::new(&fog, self.exponent));
        let end = scene.fog.map_or(Fixed::MAX, |fog| fog.end);
        self.far = own(scene.camera.far.min(end).to_bits().max(0));
        self.smooth = if scene.shading == Shading::Gouraud { Polygon::SMOOTH } else { 0 };
        self.layer = scene.layer;
    }
}

/// Where the eye is, if the view scales all axes alike. An error here costs only precision.
fn eye(camera: &Camera<Fixed>) -> Vector<Fixed> {
    let [x, y, z] = camera.view().rows;
    let back = [z[0], z[1], z[2]];
    let square = Fixed::dot(back, back, Fixed::ZERO);
    let is_rigid = square.to_bits().abs_diff(1 << 16) < 64;
    let part = |axis: usize| {
        let part = -Fixed::dot([x[axis], y[axis], z[axis]], [x[3], y[3], z[3]], Fixed::ZERO);
        if is_rigid { part } else { part / square }
    };
    Vector::new(part(0), part(1), part(2))
}

fn is_mirrored(camera: &Camera<Fixed>) -> bool {
    determinant_is_negative(&camera.view().rows.map(|[x, y, z, _]| {
        let mut row = [x, y, z].map(Fixed::to_bits);
        let mut bits = row.iter().fold(1, |bits, cell| bits | cell.unsigned_abs());
        while bits >= 1 << 14 {
            (bits, row) = (bits >> 3, row.map(|cell| cell >> 3));
        }
        while bits < 1 << 11 {
            (bits, row) = (bits << 3, row.map(|cell| cell << 3));
        }
        row.map(|cell| cell as i16)
    }))
}
