//! A tin robot of 116 triangles, with a skin, a painted face and chest, and three clips.
//!
//! It is 2 units tall, stands on its origin and looks along z.

use std::array::from_fn;
use std::f64::consts::TAU;

use serde_json::json;

use crate::gltf::{Gltf, png};
use crate::{Point, cross, unit};

/// The face and the chest, over a row of swatches.
const PICTURE: [&str; 16] = [
    "ssssssssssssssssrrrrrrrrrrrrrrrr",
    "ssssssssssssssssrrrrrrrrrrrrrrrr",
    "ssddddssssddddssrrddddddddddddrr",
    "ssssssssssssssssrrdwwwwwwwwwwdrr",
    "sswwwwsssswwwwssrrdwwwwwwwdwwdrr",
    "sswddwsssswddwssrrdwwwwwwdwwwdrr",
    "sswddwsssswddwssrrdwwwwwdwwwwdrr",
    "sswwwwsssswwwwssrrdwwwwddwwwwdrr",
    "sssssssrrsssssssrrddddddddddddrr",
    "sssssssrrsssssssrrrrrrrrrrrrrrrr",
    "ssssssssssssssssrrryyrryyrryyrrr",
    "sssdssssssssdsssrrryyrryyrryyrrr",
    "sssdwwdwwdwwdsssrrrrrrrrrrrrrrrr",
    "ssssddddddddssssrrrrrrrrrrrrrrrr",
    "ssssssssssssssssrrrrrrrrrrrrrrrr",
    "ssssssssssssssssrrrrrrrrrrrrrrrr",
];
const SIDE: usize = 32;

/// Steel, red, yellow, dark and white.
const INKS: [(u8, [u8; 3]); 5] = [
    (b's', [176, 192, 208]),
    (b'r', [216, 56, 48]),
    (b'y', [248, 200, 56]),
    (b'd', [40, 44, 60]),
    (b'w', [248, 248, 240]),
];
const STEEL: usize = 0;
const RED: usize = 1;
const YELLOW: usize = 2;

/// Each joint's name, parent and place at rest.
const JOINTS: [(&str, usize, Point); 11] = [
    ("hips", 0, [0.0, 0.8, 0.0]),
    ("head", 0, [0.0, 1.42, 0.0]),
    ("left_leg", 0, [0.17, 0.8, 0.0]),
    ("left_knee", 2, [0.17, 0.42, 0.0]),
    ("right_leg", 0, [-0.17, 0.8, 0.0]),
    ("right_knee", 4, [-0.17, 0.42, 0.0]),
    ("left_arm", 0, [0.45, 1.34, 0.0]),
    ("left_elbow", 6, [0.45, 1.04, 0.0]),
    ("right_arm", 0, [-0.45, 1.34, 0.0]),
    ("right_elbow", 8, [-0.45, 1.04, 0.0]),
    ("right_hand", 9, [-0.45, 0.76, 0.0]),
];

/// A level rectangle through a column: its height, its half width and depth, and its two joints.
type Ring = (f64, [f64; 2], [u16; 2]);

/// The lift of the hips, and the angle of each joint round x, at a share of the way through a clip.
type Motion = fn(f64) -> (f64, [f64; 10]);

#[derive(Default)]
struct Body {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
}

/// The robot as a GLB file.
pub fn robot() -> Vec<u8> {
    robot_gltf().glb()
}

/// The robot, for a test to change before it is saved.
pub fn robot_gltf() -> Gltf {
    let mut body = Body::default();
    body.column(0.0, &[(0.8, [0.3, 0.2], [0; 2]), (1.4, [0.34, 0.22], [0; 2])], &[RED], Some(0.5));
    let head = [(1.42, [0.27, 0.24], [1; 2]), (1.88, [0.27, 0.24], [1; 2])];
    body.column(0.0, &head, &[STEEL], Some(0.0));
    // Its hat is an upturned pan.
    body.column(0.0, &[(1.88, [0.33, 0.3], [1; 2]), (2.0, [0.24, 0.21], [1; 2])], &[YELLOW], None);
    for upper in [2, 4, 6, 8] {
        let [x, top, _] = JOINTS[usize::from(upper)].2;
        let (middle, lower) = (JOINTS[usize::from(upper) + 1].2[1], upper + 1);
        let (end, size, tip) =
            if upper < 6 { (0.0, 0.1, [0.13, 0.17]) } else { (0.72, 0.08, [0.1; 2]) };
        let rings = [
            (end, tip, [lower; 2]),
            (middle, [size; 2], [upper, lower]),
            (top, [size; 2], [upper; 2]),
        ];
        body.column(x, &rings, &[YELLOW, STEEL], None);
    }

    let mut file = Gltf::default();
    for (index, (name, parent, place)) in JOINTS.into_iter().enumerate() {
        let from = if index == 0 { [0.0; 3] } else { JOINTS[parent].2 };
        let mut node = json!({"name": name, "translation": rounded::<3>(from_fn(|at| place[at] - from[at])).map(f64::from)});
        let children: Vec<_> = (1..JOINTS.len()).filter(|&it| JOINTS[it].1 == index).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        file.push("nodes", node);
    }
    let unbind = |[x, y, z]: Point| {
        rounded([1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., -x, -y, -z, 1.])
    };
    let binds = file.floats(&JOINTS.map(|joint| unbind(joint.2)));
    file.push(
        "skins",
        json!({"joints": Vec::from_iter(0..JOINTS.len()), "inverseBindMatrices": binds}),
    );
    body.write(&mut file);
    let skin = file.push("nodes", json!({"name": "robot", "mesh": 0, "skin": 0}));
    file.json["scene"] = file.push("scenes", json!({"nodes": [0, skin]})).into();
    for (name, seconds, motion) in
        [("idle", 1.6, idle as Motion), ("walk", 0.8, walk), ("jump", 0.6, jump)]
    {
        add_clip(&mut file, name, seconds, motion);
    }
    file
}

fn idle(share: f64) -> (f64, [f64; 10]) {
    let sway = (TAU * share).sin();
    let (arm, elbow) = (0.08 * sway, -0.25 + 0.1 * sway);
    (0.0, [0.02 * sway, -0.08 * sway, -0.02 * sway, 0.0, -0.02 * sway, 0.0, arm, elbow, arm, elbow])
}

fn walk(share: f64) -> (f64, [f64; 10]) {
    let (swing, speed) = (TAU * share).sin_cos();
    // A knee bends while its leg swings forwards.
    let [left, right] = [speed, -speed].map(|speed| 0.1 + 0.9 * speed.max(0.0));
    let (leg, arm) = (0.6 * swing, 0.7 * swing);
    (-0.08 * swing * swing, [0.06, -0.06, -leg, left, leg, right, arm, -0.5, -arm, -0.5])
}

fn jump(share: f64) -> (f64, [f64; 10]) {
    let tuck = (TAU * share / 2.0).sin();
    let [leg, knee, arm, elbow] = [-0.9, 1.4, -2.4, -0.4].map(|most| most * tuck);
    (0.0, [0.1 * tuck, -0.25 * tuck, leg, knee, leg, knee, arm, elbow, arm, elbow])
}

fn add_clip(file: &mut Gltf, name: &str, seconds: f64, motion: Motion) {
    let shares: [f64; 9] = from_fn(|key| key as f64 / 8.0);
    let (times, keys) = (rounded(shares.map(|share| share * seconds)), shares.map(motion));
    let clip = file.push("animations", json!({"name": name}));
    let places = keys.map(|(lift, _)| rounded([0.0, JOINTS[0].2[1] + lift, 0.0]));
    file.keys(clip, (0, "translation"), &times, &places);
    for joint in 0..keys[0].1.len() {
        let turn = |angle: f64| [(angle / 2.0).sin(), 0.0, 0.0, (angle / 2.0).cos()];
        file.keys(clip, (joint, "rotation"), &times, &keys.map(|it| rounded(turn(it.1[joint]))));
    }
}

/// Rounding, and adding zero to -0, keep the file the same with any maths library.
fn rounded<const N: usize>(parts: [f64; N]) -> [f32; N] {
    parts.map(|part| ((part * 1e5).round() / 1e5 + 0.0) as f32)
}

impl Body {
    /// A closed column through `rings` from the bottom up, with one of `inks` between each two. Its
    /// front may have the picture that starts at this u.
    fn column(&mut self, x: f64, rings: &[Ring], inks: &[usize], picture: Option<f64>) {
        let corner = |&(y, [width, depth], joints): &Ring, corner: usize| {
            let [across, along] = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]][corner % 4];
            ([x + across * width, y, along * depth], joints)
        };
        let swatch = |ink: usize| [[(4 * ink + 2) as f64 / SIDE as f64, 0.75]; 4];
        for ([low, high], &ink) in rings.array_windows().zip(inks) {
            for side in 0..4 {
                let painted = |u| [[u, 0.5], [u + 0.5, 0.5], [u + 0.5, 0.0], [u, 0.0]];
                let uvs = picture.filter(|_| side == 0).map_or(swatch(ink), painted);
                let ends = [(low, side), (low, side + 1), (high, side + 1), (high, side)];
                self.quad(ends.map(|(ring, at)| corner(ring, at)), uvs);
            }
        }
        self.quad([3, 2, 1, 0].map(|at| corner(&rings[0], at)), swatch(inks[0]));
        self.quad(from_fn(|at| corner(&rings[inks.len()], at)), swatch(inks[inks.len() - 1]));
    }

    fn quad(&mut self, corners: [(Point, [u16; 2]); 4], uvs: [[f64; 2]; 4]) {
        let edge = |to: usize| from_fn(|axis| corners[to].0[axis] - corners[0].0[axis]);
        let normal = rounded(unit(cross(edge(1), edge(2))));
        for ((position, [first, second]), uv) in corners.into_iter().zip(uvs) {
            let (second, share) = if first == second { (0, 0.0) } else { (second, 0.5) };
            self.positions.push(rounded(position));
            self.normals.push(normal);
            self.uvs.push(rounded(uv));
            self.joints.push([first, second, 0, 0]);
            self.weights.push([1.0 - share, share, 0.0, 0.0]);
        }
    }

    fn write(&self, file: &mut Gltf) {
        let texel = |place: usize| {
            let (x, y) = (place % SIDE, place / SIDE);
            let letter = PICTURE.get(y).map(|row| row.as_bytes()[x]);
            let ink = INKS.iter().find(|ink| Some(ink.0) == letter);
            let [red, green, blue] = ink.unwrap_or(&INKS[x / 4 % INKS.len()]).1;
            [red, green, blue, 255]
        };
        let texture = file.texture(&png(SIDE, &Vec::from_iter((0..SIDE * SIDE).map(texel))));
        file.json["textures"][texture]["sampler"] =
            file.push("samplers", json!({"magFilter": 9728})).into();
        let paint = json!({"baseColorTexture": {"index": texture}, "metallicFactor": 0});
        file.push("materials", json!({"name": "paint", "pbrMetallicRoughness": paint}));
        let quads = (0..self.positions.len() as u16).step_by(4);
        let indices = quads.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| [first + corner]));
        let primitive = json!({
            "attributes": {
                "POSITION": file.floats(&self.positions),
                "NORMAL": file.floats(&self.normals),
                "TEXCOORD_0": file.floats(&self.uvs),
                "JOINTS_0": file.shorts(&self.joints),
                "WEIGHTS_0": file.floats(&self.weights),
            },
            "indices": file.shorts(&Vec::from_iter(indices)),
            "material": 0,
        });
        file.push("meshes", json!({"name": "robot", "primitives": [primitive]}));
    }
}
