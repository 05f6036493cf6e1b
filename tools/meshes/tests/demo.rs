//! The demo's meshes show as many triangles as its manual says.

use tinpan::fixed::{Angle, Matrix, Real, Vector};
use tinpan::vertex::Stored;
use tinpan_assets::{MeshFile, MeshOptions, StoredMesh};

/// The demo's eye is never nearer, and a nearer eye sees fewer.
const DISTANCE: f32 = 3.7;

fn fewest_facing(name: &str) -> usize {
    let (_, text) = tinpan_meshes::bundled().into_iter().find(|it| it.0.ends_with(name)).unwrap();
    let prepared = MeshFile::from_bytes(&text).unwrap().prepare(&MeshOptions::default());
    let stored = StoredMesh::<f32>::new(prepared.unwrap());
    let mesh = stored.mesh();
    let place = mesh.bounds.for_positions(&Matrix::<f32>::IDENTITY);
    let planes = Vec::from_iter(mesh.strips.triangles().map(|corners| {
        let [a, b, c] = corners.map(|at| place.point(mesh.positions[usize::from(at)].load()));
        (a, (b - a).cross(c - a))
    }));
    let facing = |pose: u16| {
        let turn = Matrix::rotation_x(Angle(pose.wrapping_mul(5003)))
            * Matrix::rotation_y(Angle(pose << 8));
        let eye = turn.point(Vector::new(f32::ZERO, f32::ZERO, DISTANCE));
        planes.iter().filter(|&&(corner, normal)| normal.dot(eye - corner) > 0.0).count()
    };
    (0..256).map(facing).min().unwrap()
}

#[test]
fn enough_triangles_face_the_viewer_from_every_side() {
    for (name, least) in [
        ("twisted-ring.obj", 48),
        ("coarse-knot.obj", 130),
        ("knot.obj", 240),
        ("fine-knot.obj", 5000),
    ] {
        let fewest = fewest_facing(name);
        assert!(fewest >= least, "{name} shows {fewest}");
    }
}
