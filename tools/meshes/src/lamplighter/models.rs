//! Islands, lanterns and a tree, as OBJ text. A tile is 1 unit square, with its top at a height of 0.

use super::{random, rgb, textures};
use crate::Point;

/// The materials that have no texture.
const PAINTS: [(&str, u32); 3] = [("needles", 0x1F8A62), ("bark", 0x8C5A48), ("iron", 0x6C74B0)];

/// A square's corners, anticlockwise as seen from above, from its near left.
const SQUARE: [[f64; 2]; 4] = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];

/// The library that all the models share.
pub fn materials() -> String {
    let paints = PAINTS.map(|(name, color)| {
        let [red, green, blue] = rgb(color).map(|part| part / 255.0);
        format!("newmtl {name}\nKd {red:.3} {green:.3} {blue:.3}\n")
    });
    let textured = |(name, _)| format!("newmtl {name}\nKd 1 1 1\nmap_Kd {name}.png\n");
    paints.concat() + &textures::TEXTURES.map(textured).concat()
}

/// The ground of a map, in which any letter but a space is a tile, with gaps for the plates at `o` and `*`. The
/// first tile of the first row is at the origin, and rows come nearer along z.
pub fn island(map: &str) -> String {
    let rows: Vec<_> = map.lines().map(str::as_bytes).collect();
    let letter = |x: usize, z: usize| *rows.get(z).and_then(|row| row.get(x)).unwrap_or(&b' ');
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let middle = [width, rows.len()].map(|tiles| (tiles as f64 - 1.0) / 2.0);
    // Cliffs lean inwards, to a ragged foot.
    let foot = |[x, _, z]: Point| {
        let depth = 0.7 + 0.9 * random((x + 1.0) as usize, (z + 1.0) as usize);
        [x + (middle[0] - x) * 0.14 * depth, -depth, z + (middle[1] - z) * 0.1 * depth]
    };
    let mut model = Model::default();
    for (x, z) in (0..width * rows.len()).map(|tile| (tile % width, tile / width)) {
        if letter(x, z) == b' ' {
            continue;
        }
        let top =
            SQUARE.map(|[across, along]| [x as f64 + across / 2.0, 0.0, z as f64 + along / 2.0]);
        if !matches!(letter(x, z), b'o' | b'*') {
            model.face(["grass", "moss"][(x + z) % 2], &top);
        }
        // The camera never sees the far side.
        for (side, x, z) in [(0, x, z + 1), (1, x + 1, z), (3, x.wrapping_sub(1), z)] {
            let (left, right) = (top[side], top[(side + 1) % 4]);
            if letter(x, z) == b' ' {
                model.face("cliff", &[foot(left), foot(right), right, left]);
            }
        }
    }
    model.text()
}

/// The top of one tile.
pub fn plate() -> String {
    let mut model = Model::default();
    model.face("plate", &SQUARE.map(|[x, z]| [x / 2.0, 0.0, z / 2.0]));
    model.text()
}

/// A box of panes under a pointed roof. `glass` is `dark` or `lit`.
pub fn lantern(glass: &str) -> String {
    let mut model = Model::default();
    model.walls(glass, (0.0, 0.31), (0.62, 0.31));
    model.walls("iron", (0.62, 0.31), (0.86, 0.0));
    model.text()
}

/// A fir, with a corner towards the viewer.
pub fn tree() -> String {
    let mut model = Model::default();
    model.walls("bark", (0.0, 0.07), (0.3, 0.07));
    model.walls("needles", (0.3, 0.36), (0.85, 0.13));
    model.walls("needles", (0.85, 0.26), (1.6, 0.0));
    for [x, _, z] in &mut model.points {
        (*x, *z) = (0.6 * *x + 0.8 * *z, 0.6 * *z - 0.8 * *x);
    }
    model.text()
}

#[derive(Default)]
struct Model {
    points: Vec<Point>,
    faces: String,
}

impl Model {
    /// Its corners go anticlockwise, from the bottom left of its texture.
    fn face(&mut self, material: &str, corners: &[Point]) {
        self.faces += &format!("usemtl {material}\nf");
        for (corner, uv) in corners.iter().zip(1..) {
            if !self.points.contains(corner) {
                self.points.push(*corner);
            }
            let number = 1 + self.points.iter().take_while(|point| *point != corner).count();
            self.faces += &format!(" {number}/{uv}");
        }
        self.faces += "\n";
    }

    /// Four faces between two level squares, each given by its height and half its width.
    fn walls(&mut self, material: &str, low: (f64, f64), high: (f64, f64)) {
        for side in 0..4 {
            let corners = [(low, side), (low, side + 1), (high, side + 1), (high, side)];
            let corners = corners.map(|((y, half), at)| {
                let [x, z] = SQUARE[at % 4];
                [x * half, y, z * half]
            });
            self.face(material, &corners[..if high.1 == 0.0 { 3 } else { 4 }]);
        }
    }

    fn text(&self) -> String {
        let mut text = "# Written by tinpan-meshes.\nmtllib materials.mtl\n".to_owned();
        for point in &self.points {
            let [x, y, z] = point.map(|part| (part * 1e3).round() / 1e3 + 0.0);
            text += &format!("v {x} {y} {z}\n");
        }
        text + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\ns off\n" + &self.faces
    }
}
