//! Clips, as the calls of a game draw them.

use tinpan::fixed::{Fixed, Matrix, Real, Vector};
use tinpan::mesh::{Piece, Weights};
use tinpan::vertex::{Scalar, Short, Stored};
use tinpan::{Color, Graphics, Mesh, Pose, Scene};
use tinpan_assets::{ClipOptions, MeshScalar, PreparedModel};

use super::*;

/// Keeps the place of each vertex that is drawn.
struct Recorder<S: Scalar>(Vec<Point>, Scene<S::Real>);

fn plain<R: Real>(vector: Vector<R>) -> Point {
    vector.parts().map(|part| part.to_fixed().to_f64() as f32)
}

impl<S: Scalar> Graphics for Recorder<S> {
    type Scalar = S;

    fn scene(&mut self) -> &mut Scene<S::Real> {
        &mut self.1
    }

    fn draw(&mut self, mesh: &Mesh<S>, model: &Matrix<S::Real>, _: Color) {
        let (shape, stored) = (&mesh.shape, mesh.bounds.for_positions(model));
        self.0.extend(mesh.positions.iter().map(|position| plain(stored.point(position.load()))));
        for offset in shape.offsets {
            let steps = |at: usize| f64::from(offset.0[at]) * f64::from(shape.exponent - 16).exp2();
            let own = [0, 1, 2].map(|at| Fixed::new(steps(at)) + shape.origin.parts()[at]);
            self.0.push(plain(model.point(own.map(Real::from_fixed).into())));
        }
    }

    fn draw_skinned(
        &mut self,
        mesh: &Mesh<S>,
        weights: &[Weights],
        bones: &[Matrix<S::Real>],
        model: &Matrix<S::Real>,
        _: Color,
    ) {
        assert_eq!(weights.len(), mesh.positions.len());
        for (position, own) in mesh.positions.iter().zip(weights) {
            let moved = |bone: u8| {
                mesh.bounds.for_positions(&bones[usize::from(bone)]).point(position.load())
            };
            let [first, second] = own.bones.map(moved);
            let place = first + (second - first) * Real::ratio(own.second.into(), 255);
            let (center, at) = (plain(mesh.bounds.center), plain(place));
            let square: f32 = (0..3).map(|axis| (at[axis] - center[axis]).powi(2)).sum();
            assert!(f64::from(square.sqrt()) < mesh.bounds.radius.to_f64() + 1e-3, "out of bounds");
            self.0.push(plain(model.point(place)));
        }
    }

    fn present(&mut self) {}
}

fn model(file: &Gltf, clips: &ClipOptions, scalar: MeshScalar) -> Result<PreparedModel, String> {
    let options = MeshOptions { strip_order: scalar == MeshScalar::Float, ..unscaled() };
    let file = MeshFile::from_bytes(&file.glb()).unwrap();
    file.prepare_model(&options, clips, scalar).map_err(|error| error.to_string())
}

fn drawn<S: Scalar>(mesh: &Mesh<S>, pose: Pose) -> Vec<Point> {
    let mut recorder = Recorder::<S>(Vec::new(), Scene::new(Real::ONE));
    recorder.draw_posed(mesh, pose, &Matrix::IDENTITY, Color::WHITE);
    recorder.0
}

fn both(file: &Gltf) -> (Mesh<'static, Short>, Mesh<'static, f32>) {
    let of = |scalar| model(file, &ClipOptions::default(), scalar).unwrap();
    (of(MeshScalar::Short).leak(), of(MeshScalar::Float).leak())
}

/// Software and hardware must both have these vertices, so long into the clip `go`.
#[track_caller]
fn assert_posed(file: &Gltf, milliseconds: u32, wanted: &[Point]) {
    let (software, hardware) = both(file);
    assert_near(&drawn(&software, software.clip("go").once(milliseconds)), wanted);
    assert_near(&drawn(&hardware, hardware.clip("go").once(milliseconds)), wanted);
}

fn animated() -> Gltf {
    let mut file = square();
    file.push("animations", json!({"name": "go"}));
    file
}

fn moved(by: f32) -> [Point; 4] {
    SQUARE.map(|[x, y, z]| [x + by, y, z])
}

#[test]
fn keys_are_interpolated_as_the_file_says_from_the_first_on() {
    let [none, start, end, fast] = [0.0, 0.0, 4.0, 8.0].map(|x| [x, 0.0, 0.0]);
    for (interpolation, values, middle) in [
        ("LINEAR", &[start, end][..], 2.0),
        ("STEP", &[start, end], 0.0),
        ("CUBICSPLINE", &[none, start, fast, none, end, none], 4.0),
    ] {
        let mut file = animated();
        file.keys(0, (0, "translation"), &[10.0, 12.0], values);
        file.json["animations"][0]["samplers"][0]["interpolation"] = interpolation.into();
        assert_posed(&file, 0, &SQUARE);
        assert_posed(&file, 1000, &moved(middle));
        assert_posed(&file, 9000, &moved(4.0));
    }
}

#[test]
fn a_turning_node_carries_its_children_the_short_way_and_leaves_the_rest() {
    let mut file = animated();
    file.json["nodes"][0] = json!({"mesh": 0, "translation": [2, 0, 0], "scale": [-1, 1, 1]});
    let parent = file.push("nodes", json!({"children": [0], "translation": [0, 0, 1]}));
    file.push("nodes", json!({"mesh": 0}));
    let (sin, cos) = 67.5_f32.to_radians().sin_cos();
    file.keys(
        0,
        (parent, "rotation"),
        &[0.0, 1.5],
        &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -sin, -cos]],
    );
    let turned = SQUARE.map(|[x, y, _]| [-y, 2.0 - x, 1.0]);
    assert_posed(&file, 1000, &[turned, SQUARE].concat());
    let pieces = both(&file).0.animation.unwrap().pieces;
    assert!(matches!(pieces, [Piece::Still(_), Piece::Rigid(..)]));
}

#[test]
fn a_node_that_is_hidden_at_rest_can_grow() {
    let mut file = animated();
    let hidden = file.push("nodes", json!({"mesh": 0, "scale": [0, 0, 0]}));
    file.keys(0, (hidden, "scale"), &[0.0, 1.0], &[[0.0; 3], [3.0; 3]]);
    assert_posed(&file, 0, &SQUARE);
    assert_posed(&file, 1000, &[SQUARE, SQUARE.map(|it| it.map(|part| 3.0 * part))].concat());
}

#[test]
fn a_skin_blends_its_joints_and_ignores_its_own_node() {
    let mut file = animated();
    let joints =
        [[0.0; 3], [1.0, 0.0, 0.0]].map(|it| file.push("nodes", json!({"translation": it})));
    let unbind = |x: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., -x, 0., 0., 1.];
    let binds = file.floats(&[0.0, 1.0].map(unbind));
    file.push("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
    file.json["nodes"][0] = json!({"mesh": 0, "skin": 0, "translation": [50, 0, 0]});
    let weights = [0.0, 1.0, 0.25, 1.0].map(|second| [1.0 - second, second, 0.0, 0.0]);
    primitive(&mut file)["attributes"]["WEIGHTS_0"] = file.floats(&weights).into();
    primitive(&mut file)["attributes"]["JOINTS_0"] = file.shorts(&[[0, 1, 0, 0]; 4]).into();
    file.keys(0, (joints[1], "rotation"), &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER]);
    assert_posed(&file, 0, &SQUARE);
    assert_posed(&file, 1000, &[SQUARE[0], SQUARE[1], [0.75, 0.75, 0.0], [0.0, -1.0, 0.0]]);
    let (software, hardware) = both(&file);
    assert!(
        matches!(software.animation.unwrap().pieces, [Piece::Baked(poses)] if poses.len() == 32)
    );
    assert!(matches!(hardware.animation.unwrap().pieces, [Piece::Skinned(..)]));
}

#[test]
fn morph_targets_have_their_weights_at_rest_and_in_clips() {
    let mut file = animated();
    let target = file.floats(&[[2.0, 0.0, 0.0]; 4]);
    primitive(&mut file)["targets"] = json!([{"POSITION": target}]);
    file.json["meshes"][0]["weights"] = json!([0.25]);
    file.keys(0, (0, "weights"), &[0.0, 1.0], &[[0.0], [1.0]]);
    assert_near(&places(&prepare(&file)), &moved(0.5));
    assert_posed(&file, 500, &moved(1.0));
}

#[test]
fn the_robot_walks_alike_baked_and_skinned_and_rests_as_it_was_saved() {
    let file = MeshFile::from_bytes(&tinpan_meshes::robot()).unwrap();
    let clips = ClipOptions { rate_hz: Some(5), ..ClipOptions::default() };
    let of = |scalar| file.prepare_model(&MeshOptions::default(), &clips, scalar).unwrap();
    let software = of(MeshScalar::Short).leak::<Short>();
    let options = MeshOptions { strip_order: true, ..MeshOptions::default() };
    let hardware = file.prepare_model(&options, &clips, MeshScalar::Float).unwrap().leak::<f32>();
    assert_eq!(Vec::from_iter(software.clips().iter().map(|it| it.0)), ["idle", "walk", "jump"]);
    let saved = Mesh { animation: None, ..hardware };
    assert_near(&drawn(&hardware, Pose::REST), &drawn(&saved, Pose::REST));
    // Software has more vertices, where faces were cut.
    let poses = [200, 600, 0].map(|milliseconds| software.clip("walk").looped(milliseconds));
    assert!(poses.iter().all(|&pose| are_among(&drawn(&hardware, pose), &drawn(&software, pose))));
    assert_ne!(drawn(&software, poses[0]), drawn(&software, poses[1]));
    assert!(drawn(&software, Pose(9999)).is_empty() && drawn(&hardware, Pose(9999)).is_empty());
}

#[test]
fn a_socket_follows_its_node() {
    let mut file = animated();
    let hand = file.push("nodes", json!({"name": "hand \"1\"", "translation": [0, 1, 0]}));
    file.json["nodes"][0]["children"] = json!([hand]);
    file.keys(0, (0, "translation"), &[0.0, 1.0], &[[0.0; 3], [4.0, 0.0, 0.0]]);
    let sockets = ClipOptions { sockets: vec!["hand \"1\"".into()], ..ClipOptions::default() };
    let prepared = model(&file, &sockets, MeshScalar::Short).unwrap();
    assert!(prepared.source(MeshScalar::Short).contains(r#"("hand \"1\"", Socket(1))"#));
    let mesh = prepared.leak::<Short>();
    let place = mesh.place(mesh.socket("hand \"1\""), mesh.clip("go").looped(2500));
    assert_near(&[plain(place.point(Vector::ZERO))], &[[2.0, 1.0, 0.0]]);
}

#[test]
fn the_rate_falls_to_fit_the_budget_and_past_that_both_sizes_are_given() {
    let mut file = animated();
    file.keys(0, (0, "translation"), &[0.0, 10.0], &[[0.0; 3], [4.0, 0.0, 0.0]]);
    file.push("animations", json!({}));
    file.keys(1, (0, "translation"), &[0.0, 10.0], &[[0.0; 3]; 2]);
    let poses = |most_bytes, clips: Option<&str>| {
        let clips = clips.map(|name| vec![name.into()]);
        let options = ClipOptions { most_bytes, clips, ..ClipOptions::default() };
        model(&file, &options, MeshScalar::Fixed).map(|model| model.bones.len())
    };
    assert_eq!(
        [1 << 20, 4 * 48 * 202, 48 * 82].map(|it| poses(it, None)),
        [Ok(602), Ok(202), Ok(82)]
    );
    let refusal = poses(3000, None).unwrap_err();
    assert!(refusal.contains("3936 bytes") && refusal.contains("3000 bytes"), "{refusal}");
    assert_eq!(poses(3000, Some("1")), Ok(0));
    assert_eq!(
        poses(3000, Some("run")).unwrap_err(),
        r#"the mesh has no clip "run": it has ["go", "1"]"#
    );
}
