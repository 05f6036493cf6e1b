//! The viewer's scene by ray casting in `f64`. It shares no arithmetic with the pipeline, and has
//! no clipper, fill rule or sort to get wrong.

use std::array::from_fn;

use tinpan::vertex::Short;
use tinpan_assets::{PreparedMesh, StoredMesh};
use tinpan_viewer::{BACKGROUND, COLOR};

type Point = [f64; 3];

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// The colour of each pixel of a screen of `size`, with the mesh at `degrees` and `distance`,
/// and nothing drawn nearer than `near`. With `back_faces`, triangles are seen from both sides.
pub fn render(
    mesh: &PreparedMesh,
    size: [usize; 2],
    degrees: f64,
    distance: f64,
    near: f64,
    back_faces: bool,
) -> Vec<Point> {
    let ((sin, cos), (lean, upright)) =
        (degrees.to_radians().sin_cos(), 25_f64.to_radians().sin_cos());
    let turn = |[x, y, z]: Point| {
        let (x, z) = (cos * x + sin * z, cos * z - sin * x);
        [x, upright * y - lean * z, lean * y + upright * z]
    };
    let corner = |index: u16| {
        let [position, normal] =
            [&mesh.positions, &mesh.normals].map(|it| it[usize::from(index)].map(f64::from));
        let [x, y, z] =
            turn(position.map(|part| (2.0 * part - 1.0) * mesh.bounds.half_edge.to_f64()));
        let facing = dot(turn(normal), [-2.0, 3.0, 4.0]) / 29_f64.sqrt();
        ([x, y, z - distance], (48.0 + 207.0 * facing.max(0.0)) / 255.0)
    };
    // For each: the planes through the eye and its edges, its volume with the eye, and its light.
    let stored = StoredMesh::<Short>::new(mesh.clone());
    let triangles: Vec<_> = (stored.mesh().strips.triangles().map(|it| it.map(corner)))
        .flat_map(|[a, b, c]| [[a, b, c], [b, a, c]].into_iter().take(1 + usize::from(back_faces)))
        .map(|[a, b, c]| {
            ([cross(b.0, c.0), cross(c.0, a.0), cross(a.0, b.0)], a.0, [a.1, b.1, c.1])
        })
        .map(|(planes, first, light)| (planes, dot(planes[0], first), light))
        .filter(|&(_, volume, _)| volume < 0.0)
        .collect();
    let [width, height] = size.map(|side| side as f64);
    let pitch = 2.0 * 22.5_f64.to_radians().tan() / width.min(height);
    let color = |pixel: usize| {
        let [x, y] = [pixel % size[0], pixel / size[0]].map(|at| at as f64 + 0.5);
        let ray = [(x - width / 2.0) * pitch, (height / 2.0 - y) * pitch, -1.0];
        let mut nearest = (f64::MAX, BACKGROUND.channels().map(f64::from));
        for ([a, b, c], volume, light) in &triangles {
            if dot(*a, ray) <= 0.0 && dot(*b, ray) <= 0.0 && dot(*c, ray) <= 0.0 {
                let weights = [dot(*a, ray), dot(*b, ray), dot(*c, ray)];
                let sum = dot(weights, [1.0; 3]);
                if (near..nearest.0).contains(&(volume / sum)) {
                    let lit = |channel| f64::from(channel) * dot(weights, *light) / sum;
                    nearest = (volume / sum, COLOR.channels().map(lit));
                }
            }
        }
        nearest.1
    };
    (0..size[0] * size[1]).map(color).collect()
}
