//! A machine's culling, sorting, filling and backdrop against the portable renderer.

use core::mem::MaybeUninit;

use tinpan::chunky::{Area, Canvas, Chunky, Format};
use tinpan::fixed::{Fixed, Vector};
use tinpan::mesh::Strips;
use tinpan::raster::{Offscreen, Renderer, Restore, Stage, Workspace};
use tinpan::vertex::{Passes, Short};
use tinpan::{Color, Graphics, Mesh, Scenery, Shading};

use crate::Random;
use crate::graphics::{RING, Unshown, pose};

/// Too small for three meshes, so that some triangles are dropped.
pub type SceneWorkspace = Workspace<220, 130>;

/// Draws seeded scenes on a [`Stage`] over `surface`, and anew each time on `reference`, which is
/// as large and has as many colours.
///
/// # Panics
/// If any pixel differs, or if the scenes never filled the workspace.
pub fn check_scenes<P: Passes<Short>, F: Format, const COLORS: usize>(
    surface: &mut impl Restore<Canvas = Chunky<'static, F>>,
    reference: Offscreen<Chunky<impl Format>, COLORS>,
    backdrop: &'static mut [MaybeUninit<u32>],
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
        (stage.scene().shading, reference.scene().shading) = (shading, shading);
        for mesh in 0..=round % 3 {
            // Mostly small and on the screen; else across its edges or the near plane.
            let reach = random.pick(&[1 << 16, 1 << 16, 3 << 16]);
            let [x, y] = [(); 2].map(|()| random.below(reach) as i32 - reach as i32 / 2);
            let z = if round % 8 == 4 { 5 << 15 } else { -(random.below(4 << 16) as i32) };
            let model = pose(round + 7 * mesh).moved(Vector::from([x, y, z].map(Fixed::from_bits)));
            let (mesh, color) = (if round % 5 == 2 { BROKEN } else { RING }, Color(random.bits()));
            stage.draw(&mesh, &model, color);
            reference.draw(&mesh, &model, color);
        }
        let [left, top, width, height] = [250, 170, 90, 9].map(|most| random.below(most) as u16);
        let area = Area::new(left, top, width, height);
        stage.draw_rectangle(area, 1);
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
    assert!(dropped == reference.dropped() && dropped > 0, "{dropped} triangles were dropped");
}

/// With strips that are too short, that name no vertex, and that run past the indices.
const BROKEN: Mesh<Short> = Mesh {
    strips: Strips {
        indices: &[0, 1, 0, 6, 1, 7, 2, 60, 3, 9, 12, 18, 13, 19, 14, 20, 30, 36, 31, 37],
        lengths: &[2, 0, 8, 6, 5, 3],
        in_order: false,
    },
    ..RING
};

/// No two neighbouring words of it are alike, across or down.
fn stripes(canvas: &mut impl Canvas) -> Area {
    for x in (0..canvas.width() as u16).step_by(3) {
        canvas.fill_area(Area::new(x, 0, 3, u16::MAX), canvas.ink((x % 7) as u8));
    }
    for y in (0..canvas.height()).step_by(5) {
        canvas.fill_span(y, 0..usize::MAX, canvas.ink(y as u8 % 16));
    }
    Area::ALL
}
