//! From meshes to a picture.

use core::marker::PhantomData;

use super::cut::Cutter;
use super::palette::Ramps;
use super::queue::{Faces, Paint, Vertices};
use super::{Culling, Surface, Workspace};
use crate::chunky::{Area, Canvas};
use crate::fixed::{Fixed, Matrix};
use crate::mesh::Strips;
use crate::vertex::*;
use crate::{Graphics, Mesh, Scene, Shading};

/// The least near plane: a corner nearer than this has too few bits left to divide.
const LEAST_NEAR: Fixed = Fixed::new(1.0 / 256.0);

/// [`Graphics`] in software, on the surface `D`, with the passes `P` of a fixed-point scalar `S`.
///
/// Each colour in a frame gets a ramp of the palette, and light chooses the place on it.
#[derive(Debug)]
pub struct Renderer<'m, D, S, P = Portable<S>> {
    surface: D,
    scene: Scene<Fixed>,
    viewport: Viewport,
    vertices: Vertices<'m>,
    faces: Faces<'m>,
    meshes: usize,
    ramps: Ramps,
    /// What the surface's palette was last set from.
    applied: Option<(Ramps, Color)>,
    passes: PhantomData<(S, P)>,
}

impl<'m, D: Surface, S, P> Renderer<'m, D, S, P> {
    /// A renderer with a lit scene and an empty frame.
    pub fn new<const VERTICES: usize, const TRIANGLES: usize>(
        mut surface: D,
        workspace: &'m mut Workspace<VERTICES, TRIANGLES>,
    ) -> Self {
        let (vertices, faces) = workspace.split();
        Self {
            scene: Scene { shading: D::SHADING, ..Scene::new(surface.aspect()) },
            viewport: Viewport::new(surface.canvas().width(), surface.canvas().height()),
            surface,
            vertices,
            faces,
            meshes: 0,
            ramps: Ramps::new(1, D::COLORS),
            applied: None,
            passes: PhantomData,
        }
    }

    /// The surface.
    pub fn surface(&mut self) -> &mut D {
        &mut self.surface
    }

    /// Gives the indices from 1 up these colours, for the program's own drawing. Meshes share the
    /// rest of the palette.
    pub fn reserve_colors(&mut self, colors: &[Color]) {
        let last = self.ramps.move_to(1 + colors.len(), D::COLORS);
        for paint in &mut self.vertices.paints[..self.vertices.count] {
            paint.ramp = paint.ramp.min(last);
        }
        for (index, &color) in (1..self.ramps.first()).zip(colors) {
            self.surface.set_color(index, color);
        }
    }

    /// The triangles in this frame so far that face the viewer.
    pub fn queued(&self) -> usize {
        self.faces.len()
    }

    /// The triangles that were ever left out because the [`Workspace`] was full.
    pub fn dropped(&self) -> u32 {
        self.faces.dropped
    }

    /// [`present`](Graphics::present), with the program's own drawing `behind` the meshes and
    /// `in_front` of them. Each returns the area that it drew on.
    pub fn present_with(
        &mut self,
        behind: impl FnOnce(&mut D::Canvas) -> Area,
        in_front: impl FnOnce(&mut D::Canvas) -> Area,
    ) {
        self.surface.clear();
        let [width, height] = self.viewport.size().map(i16::cast_unsigned);
        let meshes =
            if D::TRACKS_AREA { self.covered_area() } else { Area::new(0, 0, width, height) };
        let drawn = behind(self.surface.canvas()).union(meshes);
        self.fill_meshes();
        let drawn = drawn.union(in_front(self.surface.canvas()));
        self.surface.show(drawn);
    }

    /// Draws what is queued, and empties the queue.
    pub(super) fn fill_meshes(&mut self) {
        self.apply_palette();
        self.fill_faces();
        self.ramps.clear();
        (self.vertices.count, self.meshes) = (0, 0);
    }

    fn apply_palette(&mut self) {
        let wanted = Some((self.ramps, self.scene.background));
        if self.applied != wanted {
            self.applied = wanted;
            self.surface.set_color(0, self.scene.background);
            self.ramps.apply(&mut self.surface);
        }
    }

    /// An area of the screen that holds every queued triangle.
    #[inline(never)]
    pub(super) fn covered_area(&self) -> Area {
        let [width, height] = self.viewport.size();
        let (mut least, mut most) = ([i16::MAX; 2], [i16::MIN; 2]);
        for point in &self.vertices.points[..self.vertices.count] {
            if !point.clip.any(Clip::NEAR | Clip::GUARD) {
                least = [least[0].min(point.x), least[1].min(point.y)];
                most = [most[0].max(point.x), most[1].max(point.y)];
            }
        }
        let pixel =
            |subpixels: i16, past, side| ((subpixels >> 4) + past as i16).clamp(0, side) as u16;
        Area {
            left: pixel(least[0], false, width),
            top: pixel(least[1], false, height),
            right: pixel(most[0], true, width),
            bottom: pixel(most[1], true, height),
        }
    }

    #[inline(never)]
    fn fill_faces(&mut self) {
        let finely = self.meshes > 1 || self.faces.len() > 512;
        let ramps = [self.ramps.first(), self.ramps.levels()];
        if let Some(batch) = self.faces.take(finely, &self.vertices, ramps) {
            self.surface.fill_batch(batch);
        }
    }
}

impl<D: Surface, S, P: Passes<S>> Renderer<'_, D, S, P>
where
    S: Scalar<Real = Fixed, Position = Position, Projected = Projected>,
{
    /// Lights the vertices from `first` on, and gives each a ramp.
    #[inline(never)]
    fn paint(&mut self, mesh: &Mesh<S>, model: &Matrix<Fixed>, color: Color, first: usize) {
        let Scene { lighting, camera, .. } = &self.scene;
        let lights = S::Lights::new(lighting, model, camera.backwards());
        let paints = &mut self.vertices.paints[first..self.vertices.count];
        let ramp = if mesh.colors.is_empty() { self.ramps.find(color) } else { 0 };
        let mut brightness = [0; BLOCK];
        for (paints, normals) in paints.chunks_mut(BLOCK).zip(mesh.normals.chunks(BLOCK)) {
            if lighting.highlight.is_some() {
                Self::shine(&lights, normals, &mut brightness);
            } else {
                P::brightness(&lights, normals, &mut brightness);
            }
            for (paint, &brightness) in paints.iter_mut().zip(&brightness) {
                *paint = Paint { brightness, ramp };
            }
        }
        let mut last = None;
        for (paint, &own) in paints.iter_mut().zip(mesh.colors) {
            paint.ramp = match last {
                Some((known, ramp)) if known == own => ramp,
                _ => self.ramps.find(own.tinted(color)),
            };
            last = Some((own, paint.ramp));
        }
    }

    /// Brightness with highlights.
    #[inline(never)]
    fn shine(lights: &S::Lights, normals: &[S::Normal], out: &mut [u8; BLOCK]) {
        let (mut shades, mut colors) = ([S::Shade::default(); BLOCK], [Color::BLACK; BLOCK]);
        P::diffuse(lights, normals, &mut shades);
        P::specular(lights, normals, &mut shades);
        P::pack(&shades[..normals.len()], &mut colors);
        for (out, color) in out.iter_mut().zip(colors) {
            *out = color.brightness();
        }
    }

    /// Queues the triangles that are in view and face the viewer.
    #[inline(never)]
    fn queue(&mut self, strips: &Strips, projection: &S::Projection, cutter: &Cutter) {
        let first_vertex = cutter.first_vertex;
        let points = &self.vertices.points[first_vertex.into()..][..cutter.positions.len()];
        let room = self.faces.room();
        let culled = self.surface.cull(Culling { points, strips: *strips, first_vertex, room }).0;
        // A face's distance is the sum of a quarter of each corner's.
        let distance = |depth| projection.distance(&Projected { depth, ..Projected::default() });
        let excess = distance(0).to_bits() as u32 / 4;
        let of_depths = |depths: u32| distance((depths / 4) as u16).to_bits() as u32 - excess;
        self.faces.keep(culled, of_depths, cutter.is_flat);
        if culled.has_cuts {
            let sides = Clip::LEFT | Clip::RIGHT | Clip::TOP | Clip::BOTTOM;
            let rejects = if projection.near_is_exact() { sides | Clip::NEAR } else { sides };
            self.queue_cut(strips, rejects, cutter);
        }
    }

    /// A second walk, so that the first stays small and fast.
    #[inline(never)]
    fn queue_cut(&mut self, strips: &Strips, rejects: Clip, cutter: &Cutter) {
        strips.for_each_triangle(cutter.positions, |corners, _| {
            let flags =
                |corner| self.vertices.points[usize::from(cutter.first_vertex + corner)].clip;
            let [a, b, c]: [Clip; 3] = corners.map(flags);
            if (a | b | c).any(Clip::NEAR | Clip::GUARD) && !(a & b & c).any(rejects) {
                cutter.queue(corners, &mut self.vertices, &mut self.faces);
            }
        });
    }
}

impl<D: Surface, S, P: Passes<S>> Graphics for Renderer<'_, D, S, P>
where
    S: Scalar<Real = Fixed, Position = Position, Projected = Projected>,
{
    type Scalar = S;

    fn scene(&mut self) -> &mut Scene<Fixed> {
        &mut self.scene
    }

    fn draw(&mut self, mesh: &Mesh<S>, model: &Matrix<Fixed>, color: Color) {
        let (camera, viewport) = (&self.scene.camera, self.viewport);
        let to_clip = &mesh.bounds.for_positions(&(*camera.to_clip() * *model));
        let near = camera.near.max(LEAST_NEAR);
        if frustum_test(to_clip, near, camera.far).is_none() {
            return;
        }
        let positions = &mesh.positions[..mesh.positions.len().min(mesh.normals.len())];
        let first = self.vertices.count;
        let Some(points) = self.vertices.points.get_mut(first..first + positions.len()) else {
            let triangles = mesh.strips.triangle_count() as u32;
            self.faces.dropped = self.faces.dropped.saturating_add(triangles);
            return;
        };
        let projection = S::Projection::new(to_clip, near, viewport);
        P::project(&projection, positions, points);
        self.vertices.count += positions.len();
        self.meshes += 1;
        self.paint(mesh, model, color, first);
        let (first_vertex, is_flat) = (first as u16, self.scene.shading == Shading::Flat);
        let cutter = Cutter { to_clip, near, viewport, positions, first_vertex, is_flat };
        self.queue(&mesh.strips, &projection, &cutter);
    }

    fn present(&mut self) {
        self.present_with(|_| Area::EMPTY, |_| Area::EMPTY);
    }
}
