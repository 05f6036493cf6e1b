//! A machine's whole pipeline and its backdrop against the portable renderer.

use core::mem::MaybeUninit;

use tinpan::chunky::{Area, Canvas, Chunky, Format};
use tinpan::fixed::{Fixed, Matrix, Real, Vector};
use tinpan::raster::{Offscreen, Pipeline, Renderer, Restore, Stage, Workspace};
use tinpan::vertex::{Light, Portable, Short};
use tinpan::{Color, Fog, Graphics, Mesh, Scenery, Shading};

use crate::Random;
use crate::brushes::TEXTURES;
use crate::graphics::{RING, TETRAHEDRON, Unshown, pose};
use crate::wrapped::{Wrapped, wrapped};

/// Too small for the fullest scenes, so that some faces are dropped.
pub type SceneWorkspace = Workspace<0, 8>;

static ROAD: Mesh<Short> = tinpan_macros::mesh!(tinpan, Short, 24, 8, "road.obj", scale = 1.0);
static PAVED_ROAD: Wrapped = wrapped!(ROAD, TEXTURES[2], 2700);
static PIERCED_RING: Wrapped = wrapped!(RING, TEXTURES[3], 300);

/// Draws seeded scenes on a [`Stage`] over `surface`, and anew each time on `reference`, which is
/// as large and has as many colours.
///
/// # Panics
/// If any pixel differs, or if the scenes never filled the workspace.
pub fn check_scenes<'c, P: Pipeline, F: Format, const COLORS: usize>(
    surface: &mut impl Restore<Canvas = Chunky<'c, F>>,
    reference: Offscreen<Chunky<impl Format>, COLORS>,
    backdrop: &'c mut [MaybeUninit<u32>],
    [own, other]: &mut [SceneWorkspace; 2],
    rounds: u16,
) {
    let mut stage = Stage::<_, Short, P>::new(Renderer::new(Unshown(surface), own), backdrop);
    let mut reference = Renderer::<_, Short>::new(reference, other);
    reference.scene().camera = stage.scene().camera;
    stage.paint_backdrop(stripes);
    let mut random = Random::new(10);
    for round in 0..rounds {
        let shading = if round % 4 == 3 { Shading::Gouraud } else { Shading::Flat };
        let scene = stage.scene();
        scene.shading = shading;
        scene.fog =
            (round % 7 == 5).then_some(Fog { start: Fixed::whole(2), end: Fixed::whole(9) });
        scene.lighting.lights[1 + usize::from(round / 6 % 2)] = (round % 3 == 0)
            .then_some(Light { towards: Vector::whole(3, -1, 1), color: Color::grey(90) });
        let eye = [0, 0, 3 << 16].map(|part| part + random.below(1 << 16) as i32 - (1 << 15));
        scene.camera.look_at(Vector::from(eye.map(Fixed::from_bits)), Vector::ZERO);
        *reference.scene() = *scene;
        let mut most_faces = 64;
        for mesh in 0..2 + round % 3 * 2 {
            // Mostly small and on the screen; else across its edges or the near plane.
            let reach = random.pick(&[1 << 16, 1 << 16, 3 << 16, 12 << 16]);
            let [x, y] = [(); 2].map(|()| random.below(reach) as i32 - reach as i32 / 2);
            let z = if round % 8 == 4 { 5 << 15 } else { -(random.below(4 << 16) as i32) };
            let stretch = [(); 3].map(|()| random.pick(&[1 << 16, -1 << 16, 5000, 150_000]));
            let turn = match random.below(4) {
                0 => Matrix::IDENTITY,
                1 => pose(round) * Matrix::stretch(stretch.map(Fixed::from_bits).into()),
                _ => pose(round + 7 * mesh),
            };
            let model = turn.moved(Vector::from([x, y, z].map(Fixed::from_bits)));
            let [mesh, portable] =
                match random.pick(&[None, None, Some(&PAVED_ROAD), Some(&PIERCED_RING)]) {
                    Some(wrapped) => [wrapped.mesh::<P>(), wrapped.mesh::<Portable<Short>>()],
                    None => [random.pick(&[RING, RING, TETRAHEDRON, ROAD]); 2],
                };
            if mesh.shape.texturing.is_some() {
                // Its faces take up to three places each.
                most_faces = 20;
            }
            let color =
                random.pick(&[Color::WHITE, Color::rgb(255, 90, 0), Color::rgb(0, 90, 255)]);
            let layer = random.pick(&[0, 0, 0, 0, -3, 1]);
            (stage.scene().layer, reference.scene().layer) = (layer, layer);
            stage.draw(&mesh, &model, color);
            reference.draw(&portable, &model, color);
        }
        let [left, top, width, height] = [250, 170, 90, 9].map(|most| random.below(most) as u16);
        let area = Area::new(left, top, width, height);
        // A rectangle would take the room of a face that the reference keeps.
        let area = if reference.queued() > most_faces { Area::EMPTY } else { area };
        if !area.is_empty() {
            stage.draw_rectangle(area, 1);
        }
        stage.present();
        reference.present_with(stripes, |canvas| {
            canvas.fill_area(area, canvas.ink(1));
            area
        });
        let (own, other) = (stage.renderer().surface().0.canvas(), &reference.surface().canvas);
        for y in 0..other.height() {
            let is_alike = (0..other.width()).all(|x| own.pixel(x, y) == other.pixel(x, y));
            assert!(is_alike, "round {round} differs in row {y}");
        }
    }
    let dropped = stage.renderer().dropped();
    assert!(dropped == reference.dropped() && dropped > 0, "{dropped} faces were dropped");
}

/// No two neighbouring words of it are alike, across or down.
pub(crate) fn stripes(canvas: &mut impl Canvas) -> Area {
    for x in (0..canvas.width() as u16).step_by(3) {
        canvas.fill_area(Area::new(x, 0, 3, u16::MAX), canvas.ink((x % 7) as u8));
    }
    for y in (0..canvas.height()).step_by(5) {
        canvas.fill_span(y, 0..usize::MAX, canvas.ink(y as u8 % 16));
    }
    Area::ALL
}
