//! The program that `tinpan view` builds for any machine.
#![no_std]

mod picture;

pub use picture::view_picture;
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
use tinpan::vertex::Scalar;
use tinpan::{Color, Graphics, Mesh, Pose, Shading};
use tinpan_platform::{Frames, Platform, Silence};

/// The colour of a mesh that has none of its own.
pub const COLOR: Color = Color::rgb(255, 186, 84);

/// The colour round the mesh.
pub const BACKGROUND: Color = Color::rgb(0, 36, 73);

/// How far the mesh leans towards the viewer.
pub const TILT: Angle = Angle::degrees(25);

/// Steps of an [`Angle`] in a millisecond: a turn takes about eight seconds.
const SPIN: u16 = 8;

/// What the options of `tinpan view` set.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// From the eye to the middle of the mesh, in 65536ths of its radius.
    pub distance: i32,
    /// The angle at which the mesh stands still, if it does not spin.
    pub angle: Option<u16>,
    /// Gouraud or flat shading, if not the machine's own choice.
    pub smooth: Option<bool>,
    /// Whether the mesh has colours of its own.
    pub is_painted: bool,
}

/// The faces that a software renderer needs room for, to show `mesh` even where the near plane cuts
/// it. About half of a large mesh faces away, and a small machine has no room for more.
pub const fn room<S: Scalar>(mesh: &Mesh<S>) -> usize {
    let (all, most) = (mesh.shape.polygons.len() * 9 / 8, mesh.strips.triangle_count() * 5 / 8);
    let most = if most < 900 { 900 } else { most };
    // A textured face takes up to two more places, and its texture one.
    let (mut extra, mut part) = (0, 0);
    if let Some(texturing) = &mesh.shape.texturing {
        while part < texturing.parts.len() {
            (extra, part) = (extra + texturing.parts[part].uvs.len() * 5 / 4 + 1, part + 1);
        }
    }
    extra + if all < most { all } else { most }
}

/// Shows `mesh` for ever, spinning at the same rate on every machine. If it has clips, the first plays.
pub fn view<P: Platform>(
    mut frames: Frames<P>,
    mut graphics: P::Renderer,
    mesh: &Mesh<<P::Renderer as Graphics>::Scalar>,
    settings: Settings,
) -> ! {
    let scene = graphics.scene();
    let distance = Real::from_fixed(Fixed::from_bits(-settings.distance));
    scene.camera.set_view(Matrix::translation(Vector::new(Real::ZERO, Real::ZERO, distance)));
    scene.background = BACKGROUND;
    if let Some(smooth) = settings.smooth {
        scene.shading = if smooth { Shading::Gouraud } else { Shading::Flat };
    }
    let color = if settings.is_painted { Color::WHITE } else { COLOR };
    let draw = |graphics: &mut P::Renderer, milliseconds: u32| {
        let spun = Angle::degrees(20) + Angle((milliseconds as u16).wrapping_mul(SPIN));
        let turn = Matrix::rotation_y(settings.angle.map_or(spun, Angle));
        let pose = mesh.clips().first().map_or(Pose::REST, |(_, clip)| clip.looped(milliseconds));
        graphics.draw_posed(mesh, pose, &(Matrix::rotation_x(TILT) * turn), color);
    };
    // The first picture also sets the palette and fills the whole screen, so it is not timed.
    draw(&mut graphics, 0);
    graphics.present();
    frames.wait(&mut Silence);
    loop {
        draw(&mut graphics, frames.milliseconds());
        frames.present(&mut graphics, &mut Silence);
    }
}
