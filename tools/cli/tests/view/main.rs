//! `tinpan view`, and `tinpan info` for meshes and pictures.

#[expect(dead_code, reason = "there is no sound here")]
#[path = "../common/mod.rs"]
mod common;
mod models;
mod pictures;

use std::fs::{self, File};

use common::Sandbox;
use tinpan::fixed::{Angle, Matrix, Vector};
use tinpan::{Graphics, Mesh};
use tinpan_assets::{MeshFile, MeshOptions, StoredMesh};
use tinpan_build::TARGETS;
use tinpan_hil::scenes::ray_caster::RayCaster;
use tinpan_viewer::{BACKGROUND, COLOR, TILT};

/// A pixel is wrong if a channel is off by more than this, of 255. The ST's steps are 36.
const WRONG: f64 = 48.0;
/// The share of pixels that may be wrong, as some along every outline are.
const MOST_WRONG: f64 = 0.015;

fn with_ring() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("é \"$x\".OBJ"), tinpan_meshes::ring(16, 8)).unwrap();
    sandbox
}

fn screenshot(sandbox: &Sandbox) -> ([usize; 2], Vec<u8>) {
    let mut png =
        png::Decoder::new(File::open(sandbox.path("out.png")).unwrap()).read_info().unwrap();
    let mut rgb = vec![0; png.output_buffer_size()];
    let frame = png.next_frame(&mut rgb).unwrap();
    ([frame.width as usize, frame.height as usize], rgb)
}

/// The viewer's picture of `mesh` by ray casting, with nothing drawn nearer than `near`.
fn reference(
    mesh: &Mesh<f32>,
    [width, height]: [usize; 2],
    (degrees, distance): (i32, f32),
    near: f32,
    has_back_faces: bool,
) -> Vec<[f64; 3]> {
    let mut caster = RayCaster::new(width as f32 / height as f32, has_back_faces);
    caster.is_smooth = true;
    let scene = caster.scene();
    scene.camera.set_view(Matrix::translation(Vector::new(0.0, 0.0, -distance)));
    (scene.camera.near, scene.background) = (near, BACKGROUND);
    caster.draw(
        mesh,
        &(Matrix::rotation_x(TILT) * Matrix::rotation_y(Angle::degrees(degrees))),
        COLOR,
    );
    let hits = caster.picture(width, height).into_iter().flatten();
    hits.map(|hit| hit.map_or(caster.background(), |hit| hit.seen)).collect()
}

fn share_wrong(rgb: &[u8], wanted: &[[f64; 3]]) -> f64 {
    let is_wrong = |(found, wanted): &(&[u8], &[f64; 3])| {
        (0..3).any(|channel| (f64::from(found[channel]) - wanted[channel]).abs() > WRONG)
    };
    rgb.chunks(3).zip(wanted).filter(is_wrong).count() as f64 / wanted.len() as f64
}

#[test]
#[ignore = "needs the emulators; `cargo xtask pre-release` runs it"]
fn each_machine_shows_a_lit_mesh_and_a_cut_one_as_the_host_does() {
    let sandbox = with_ring();
    let file = MeshFile::load(sandbox.path("é \"$x\".OBJ")).unwrap();
    let mesh = StoredMesh::new(file.prepare(&MeshOptions::default()).unwrap());
    for target in TARGETS.iter().filter(|target| target.mesh_limit.is_some()) {
        // MAME's PowerVR draws back faces, so there a cut shows only where the inside is lit.
        let back_faces = target.name == "dreamcast";
        // In the second, the eye is beside the tube, which passes through the near plane and behind.
        // A narrow screen sees less to the side, so there the tube has to come further round.
        let beside =
            if target.name.starts_with("symbian") || target.name == "pico" { 65 } else { 62 };
        for (angle, distance) in [(40, 3.0), if back_faces { (-70, 1.0) } else { (beside, 0.9) }] {
            let figures = sandbox.json(&format!(
                "view é~\"$x\".OBJ --target {} --headless --json --seconds 0.5 --screenshot out.png \
                 --shading gouraud --angle {angle} --distance {distance}",
                target.name
            ));
            assert!(figures["fps"].as_f64() > Some(0.0), "{figures}");
            let (size, rgb) = screenshot(&sandbox);
            let wrong_with = |near| {
                share_wrong(
                    &rgb,
                    &reference(&mesh.mesh(), size, (angle, distance), near, back_faces),
                )
            };
            let wrong = wrong_with(0.125);
            assert!(distance > 1.0 || wrong_with(0.0) > 3.0 * MOST_WRONG, "no cut can be seen");
            println!(
                "{} at {distance}: {:.2}% of the pixels are wrong",
                target.name,
                100.0 * wrong
            );
            assert!(wrong <= MOST_WRONG, "{} at {distance}", target.name);
        }
    }
}

#[test]
fn info_counts_a_mesh_whatever_its_name() {
    let sandbox = with_ring();
    fs::rename(sandbox.path("é \"$x\".OBJ"), sandbox.path("ring.mod")).unwrap();
    let facts = sandbox.json("info ring.mod --json");
    assert!(facts["format"] == "obj" && facts["vertices"] == 128 && facts["triangles"] == 256);
}

#[test]
fn what_cannot_be_viewed_is_refused_before_any_build() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("big.obj"), tinpan_meshes::ring(100, 70)).unwrap();
    fs::write(sandbox.path("bad.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    for (words, causes) in [
        ("big.obj --target gba", ["big.obj on gba", "7000 vertices", "room for 6144"]),
        ("big.obj --target cortex-m0", ["big.obj", "cortex-m0", "no graphics"]),
        ("big.obj --target gba --wav a.wav", ["big.obj", "no sound", "--wav"]),
        ("bad.obj --target gba", ["bad.obj", "line 2", "no vertex 2"]),
        ("4ch.mod --target gba", ["4ch.mod", "not text", "OBJ"]),
    ] {
        let message = sandbox.fails(&format!("view {words} --headless"));
        assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
    }
}
