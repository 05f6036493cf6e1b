//! glTF files and textured OBJ files, which the tests write themselves.

mod clips;
mod files;
mod order;
mod paint;
mod refusals;

use std::fs;

use serde_json::{Value, json};
use tinpan_assets::{MeshFile, MeshOptions, PreparedMesh};
use tinpan_meshes::gltf::Gltf;

type Point = [f32; 3];

/// From the origin to (1, 1, 0), looking along z.
const SQUARE: [Point; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

/// A quarter turn that takes x to y.
const QUARTER: [f32; 4] =
    [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

/// A file whose one node has a mesh of [`SQUARE`].
fn square() -> Gltf {
    let mut file = Gltf::default();
    let (positions, indices) = (file.floats(&SQUARE), file.shorts(&[[0], [1], [2], [0], [2], [3]]));
    let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices});
    file.push("meshes", json!({"primitives": [primitive]}));
    file.push("nodes", json!({"mesh": 0}));
    file
}

fn primitive(file: &mut Gltf) -> &mut Value {
    &mut file.json["meshes"][0]["primitives"][0]
}

/// In the file's own coordinates.
fn unscaled() -> MeshOptions {
    MeshOptions { scale: Some(1.0), ..MeshOptions::default() }
}

fn prepare(file: &Gltf) -> PreparedMesh {
    MeshFile::from_bytes(&file.glb()).unwrap().prepare(&unscaled()).unwrap()
}

/// Loads the first of `files` from a folder that has them all.
fn load(files: &[(&str, &[u8])]) -> Result<MeshFile, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    MeshFile::load(folder.path().join(files[0].0)).map_err(|error| error.cause.to_string())
}

fn places(mesh: &PreparedMesh) -> Vec<Point> {
    let (center, half) = (mesh.bounds.center.parts(), mesh.bounds.half_edge.to_f64() as f32);
    let part = |own: &Point, at: usize| center[at].to_f64() as f32 + (2.0 * own[at] - 1.0) * half;
    mesh.positions.iter().map(|own| [0, 1, 2].map(|at| part(own, at))).collect()
}

/// Whether each of `some` is within a hundredth of one of `all`.
fn are_among(some: &[Point], all: &[Point]) -> bool {
    let is_near = |a: &Point, b: &Point| (0..3).all(|at| (a[at] - b[at]).abs() < 0.01);
    some.iter().all(|a| all.iter().any(|b| is_near(a, b)))
}

#[track_caller]
fn assert_near(found: &[Point], wanted: &[Point]) {
    assert!(are_among(found, wanted) && are_among(wanted, found), "{found:?} is not {wanted:?}");
}
