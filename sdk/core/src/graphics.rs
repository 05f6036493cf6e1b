//! The drawing calls, which are the same on every machine.

use crate::chunky::{Area, Canvas};
use crate::fixed::{Angle, Matrix, Real, Vector};
use crate::mesh::{Mesh, Pose, Weights, animation};
use crate::vertex::{Color, Lighting, Scalar};

/// The number in which the matrices of `G` are built.
pub type RealOf<G> = <<G as Graphics>::Scalar as Scalar>::Real;

/// The calls that draw lit 3D meshes. A machine's `graphics!` gives a renderer that has them.
///
/// Nothing stays from one frame to the next: a game draws every mesh again, and then presents the
/// frame. [`Scene`] holds the [`Camera`] and the lights, and [`fixed`](crate::fixed) explains the
/// matrix that places a mesh.
///
/// ```
/// use tinpan::fixed::{Angle, Matrix};
/// use tinpan::{Color, Graphics, Mesh};
///
/// fn spin<G: Graphics>(graphics: &mut G, mesh: &Mesh<G::Scalar>) -> ! {
///     let mut angle = Angle(0);
///     loop {
///         graphics.draw(mesh, &Matrix::rotation_y(angle), Color::rgb(255, 160, 40));
///         graphics.present();
///         angle += Angle::degrees(2);
///     }
/// }
/// ```
pub trait Graphics {
    /// The arithmetic of its meshes.
    type Scalar: Scalar;

    /// The camera, the light and the background. They apply to the meshes drawn after a change.
    fn scene(&mut self) -> &mut Scene<RealOf<Self>>;

    /// Adds `mesh` to the frame, placed by `model` and with its vertex colours multiplied by
    /// `color`. Triangles that face away are left out.
    fn draw(&mut self, mesh: &Mesh<Self::Scalar>, model: &Matrix<RealOf<Self>>, color: Color);

    /// As [`draw`](Self::draw), in a `pose` from one of the mesh's [clips](crate::Clip).
    fn draw_posed(
        &mut self,
        mesh: &Mesh<Self::Scalar>,
        pose: Pose,
        model: &Matrix<RealOf<Self>>,
        color: Color,
    ) {
        animation::draw(self, mesh, pose, model, color);
    }

    /// As [`draw`](Self::draw), once each vertex has been moved by the `bones` that its `weights`
    /// name. The mesh's bounds must hold the result.
    ///
    /// A renderer of `f32` implements this. The others are given skins that were baked at build
    /// time, and by this call they draw the mesh at rest.
    fn draw_skinned(
        &mut self,
        mesh: &Mesh<Self::Scalar>,
        weights: &[Weights],
        bones: &[Matrix<RealOf<Self>>],
        model: &Matrix<RealOf<Self>>,
        color: Color,
    ) {
        _ = (weights, bones);
        self.draw(mesh, model, color);
    }

    /// Finishes the frame, shows it, and starts an empty one.
    fn present(&mut self);

    /// What has been left out for lack of room, if anything ever was.
    fn shortage(&self) -> Option<Shortage> {
        None
    }
}

/// What a renderer had no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The faces and rectangles that were left out, in all frames together.
    pub dropped: u32,
    /// The room, as `graphics!` takes it, that would have held the fullest frame.
    pub triangles: u32,
}

/// Tells `tinpan run` that a frame lost so many faces and rectangles, and that room for so many
/// `triangles` would have held it. A renderer calls this.
#[cold]
#[inline(never)]
#[cfg_attr(not(feature = "defmt"), expect(unused_variables, reason = "there is no log"))]
pub fn report_lost(count: u32, triangles: u32) {
    #[cfg(feature = "defmt")]
    defmt::println!("@lost count={=u32} triangles={=u32}", count, triangles);
}

/// The rectangles in a frame that always have room. In software, more share that of the faces.
pub const MAX_RECTANGLES: usize = 32;

/// [`Graphics`] with a picture behind the meshes and rectangles in front of them, both in the
/// colours of a palette. Index 0 is the scene's background.
pub trait Scenery: Graphics {
    /// The picture, which is as large as the screen.
    type Backdrop: Canvas;

    /// Entries in the palette. In software, meshes share those that have no colour of their own.
    const COLORS: usize;

    /// Gives the indices from 1 up these colours. Call it before a frame's first rectangle, which on
    /// the Dreamcast takes its colour at once.
    fn set_colors(&mut self, colors: &[Color]);

    /// As [`set_colors`](Self::set_colors), and in software meshes are drawn in these colours and
    /// the background alone. With none, the renderer chooses colours for them again.
    fn set_palette(&mut self, colors: &[Color]) {
        self.set_colors(colors);
    }

    /// Lets `paint` change the backdrop, which keeps its pixels from frame to frame. This is slow,
    /// so animate the colours instead.
    fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut Self::Backdrop) -> R) -> R;

    /// Adds a rectangle to the frame, in front of the meshes and of earlier rectangles.
    fn draw_rectangle(&mut self, area: Area, index: u8);
}

/// How light is spread over a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// One shade, which is faster in software.
    Flat,
    /// Blended between the corners.
    Gouraud,
}

/// The settings with which meshes are drawn: the camera, the lights, the background and the fog.
/// They last from frame to frame.
#[derive(Clone, Copy, Debug)]
pub struct Scene<R> {
    /// The viewpoint.
    pub camera: Camera<R>,
    /// The ambient light, and up to three directional lights.
    pub lighting: Lighting<R>,
    /// Whether a face has one shade, or a blend between its corners.
    pub shading: Shading,
    /// The colour where nothing is drawn.
    pub background: Color,
    /// How distant faces fade into the background, if they do.
    pub fog: Option<Fog<R>>,
    /// A mesh in a higher layer is in front of one in a lower, however far away. It starts as 0.
    pub layer: i8,
}

/// Fog of the background's colour, which thickens evenly with the distance ahead of the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog<R> {
    /// What is nearer than this is clear.
    pub start: R,
    /// What is farther than this is not drawn.
    pub end: R,
}

impl<R: Real> Scene<R> {
    /// A lit scene on black, for a screen `aspect` times as wide as it is high.
    pub fn new(aspect: R) -> Self {
        Self {
            camera: Camera::new(aspect),
            lighting: Lighting::default(),
            shading: Shading::Gouraud,
            background: Color::BLACK,
            fog: None,
            layer: 0,
        }
    }
}

/// The viewpoint from which meshes are drawn, and its field of view. It is `graphics.scene().camera`.
///
/// The camera starts at (0, 0, 3) and looks at the origin, along -z. [`look_at`](Self::look_at) moves
/// and aims it, and [`set_field`](Self::set_field) zooms it. A change applies to the meshes that are
/// drawn after it, so move the camera before a frame's first `draw`.
///
/// This one follows a player from behind and above:
///
/// ```
/// use tinpan::fixed::{Angle, Matrix, Vector};
/// use tinpan::{Graphics, RealOf};
///
/// fn follow<G: Graphics>(graphics: &mut G, player: Vector<RealOf<G>>, heading: Angle) {
///     let behind = Matrix::rotation_y(heading).direction(Vector::whole(0, 2, -5));
///     graphics.scene().camera.look_at(player + behind, player);
/// }
/// ```
///
/// The *view matrix* takes a point from the world to the camera's own space, where the camera is at
/// the origin and looks along -z. For a camera that rolls, build that matrix yourself and pass it to
/// [`set_view`](Self::set_view).
#[derive(Clone, Copy, Debug)]
pub struct Camera<R> {
    /// What is nearer than this is cut away. It starts as 1/8.
    pub near: R,
    /// A mesh that is wholly farther than this is left out. It starts as 1000.
    pub far: R,
    aspect: R,
    lens: Matrix<R>,
    view: Matrix<R>,
    to_clip: Matrix<R>,
}

impl<R: Real> Camera<R> {
    /// At (0, 0, 3), looking at the origin with a field of 45 degrees: a sphere of radius 1 fits.
    pub fn new(aspect: R) -> Self {
        let (near, far, none) = (R::ratio(1, 8), R::whole(1000), Matrix::IDENTITY);
        let view = Matrix::translation(Vector::whole(0, 0, -3));
        let mut camera = Self { near, far, aspect, lens: none, view, to_clip: none };
        camera.set_field(Angle::degrees(45));
        camera
    }

    /// Sets the field of view: the angle that the screen's shorter side spans. It starts as 45
    /// degrees, and a smaller angle zooms in.
    pub fn set_field(&mut self, field: Angle) {
        self.lens = Matrix::perspective(field, self.aspect);
        if self.aspect < R::ONE {
            self.lens = Matrix::stretch(Vector::new(self.aspect, self.aspect, R::ONE)) * self.lens;
        }
        self.set_view(self.view);
    }

    /// Puts the camera at `eye` and aims it at `target`, with +y upwards on the screen.
    pub fn look_at(&mut self, eye: Vector<R>, target: Vector<R>) {
        self.set_view(Matrix::look_at(eye, target, Vector::UP));
    }

    /// Sets the view matrix, which is the inverse of the camera's own place in the world.
    pub fn set_view(&mut self, view: Matrix<R>) {
        (self.view, self.to_clip) = (view, self.lens * view);
    }

    /// The view matrix, from the world to the camera's own space.
    pub fn view(&self) -> &Matrix<R> {
        &self.view
    }

    /// The projection matrix, from the camera's own space to clip space. It only scales the axes.
    pub fn lens(&self) -> &Matrix<R> {
        &self.lens
    }

    /// The product of the projection and view matrices, from the world to clip space.
    pub fn to_clip(&self) -> &Matrix<R> {
        &self.to_clip
    }

    /// The unit vector that points straight behind the camera.
    pub fn backwards(&self) -> Vector<R> {
        let [x, y, z, _] = self.view.rows[2];
        Vector::new(x, y, z)
    }
}
