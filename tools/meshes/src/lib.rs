//! The source of the meshes in `assets/`: tubes round closed curves, and an animated robot.
//! Also that of the example game's models and pictures.
//!
//! `cargo run -p tinpan-meshes` writes the files again.

pub mod gltf;
mod lamplighter;
mod robot;

use std::array::from_fn;
use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

pub use robot::{robot, robot_gltf};

type Point = [f64; 3];

/// Each bundled file's path and content.
pub fn bundled() -> Vec<(PathBuf, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    let files = [
        ("ring.obj", ring(10, 6)),
        ("twisted-ring.obj", tube("ring", [15, 4, 2], 0.42, circle)),
        ("coarse-knot.obj", knot(33, 5)),
        ("knot.obj", knot(48, 6)),
        ("brick-knot.obj", with_bricks(&knot(48, 6), [48, 6])),
        ("fine-knot.obj", knot(240, 23)),
    ];
    let files = files.into_iter().map(|(name, text)| (name, text.into_bytes()));
    let files = files.chain([("robot.glb", robot())]);
    let game = lamplighter::files(&folder.join("../examples/lamplighter/assets"));
    files.map(|(name, bytes)| (folder.join(name), bytes)).chain(game).collect()
}

/// A torus of `segments` times `sides` quads, as OBJ text.
pub fn ring(segments: usize, sides: usize) -> String {
    tube("ring", [segments, sides, 0], 0.42, circle)
}

fn circle(turn: f64) -> Point {
    [turn.cos(), turn.sin(), 0.0]
}

/// A trefoil knot of `segments` times `sides` quads, as OBJ text.
pub fn knot(segments: usize, sides: usize) -> String {
    tube("knot", [segments, sides, 0], 0.62, |turn| {
        let reach = 2.0 + (3.0 * turn).cos();
        [reach * (2.0 * turn).sin(), reach * (2.0 * turn).cos(), 1.1 * (3.0 * turn).sin()]
    })
}

/// The OBJ text of a tube, with `bricks.png` once round it and again every `sides` segments along it.
fn with_bricks(tube: &str, [segments, sides]: [usize; 2]) -> String {
    let (faces, rest): (Vec<_>, Vec<_>) = tube.lines().partition(|line| line.starts_with("f "));
    let mut text = rest.join("\n") + "\nmtllib bricks.mtl\nusemtl bricks\n";
    for place in 0..(sides + 1) * (sides + 1) {
        let [u, v] = [place / (sides + 1), place % (sides + 1)].map(|it| it as f64 / sides as f64);
        text += &format!("vt {u:.5} {v:.5}\n");
    }
    for (quad, face) in (0..segments * sides).zip(faces) {
        let first = quad / sides % sides * (sides + 1) + quad % sides + 1;
        let uvs = [first, first + sides + 1, first + sides + 2, first + 1];
        let corners = face.split(' ').skip(1).zip(uvs).map(|(at, uv)| format!(" {at}/{uv}"));
        text += &format!("f{}\n", corners.collect::<String>());
    }
    text
}

/// On its way round it turns by `twist` sides.
fn tube(
    name: &str,
    [segments, sides, twist]: [usize; 3],
    radius: f64,
    curve: fn(f64) -> Point,
) -> String {
    let mut text = format!("# Written by tinpan-meshes.\no {name}\n");
    for segment in 0..segments {
        let turn = TAU * segment as f64 / segments as f64;
        let [behind, middle, ahead] = [-1e-4, 0.0, 1e-4].map(|step| curve(turn + step));
        let along = unit(from_fn(|axis| ahead[axis] - behind[axis]));
        // Neither curve ever runs along z, so this frame is smooth and closes on itself.
        let out = unit(cross(along, [0.0, 0.0, 1.0]));
        let up = cross(out, along);
        for side in 0..sides {
            let (sin, cos) = ((TAU * side as f64 + turn * twist as f64) / sides as f64).sin_cos();
            let [x, y, z] = from_fn(|axis| {
                let part = middle[axis] + radius * (cos * out[axis] + sin * up[axis]);
                // Adding zero turns -0 into 0, which would otherwise depend on the maths library.
                (part * 1e4).round() / 1e4 + 0.0
            });
            text += &format!("v {x} {y} {z}\n");
        }
    }
    text += "s 1\n";
    for (segment, side) in (0..segments * sides).map(|quad| (quad / sides, quad % sides)) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, round)| {
            let (laps, segment) = ((segment + on) / segments, (segment + on) % segments);
            segment * sides + (side + round + laps * twist) % sides + 1
        });
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

fn unit(vector: Point) -> Point {
    let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    vector.map(|part| part / length)
}
