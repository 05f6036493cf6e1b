//! From meshes to a picture.

use core::marker::PhantomData;
use core::ops::Range;

use super::billboards::FillLayer;
use super::sprites::SurfaceSteps;
use super::workspace::Setting;
use super::*;
use crate::chunky::{Area, Canvas};
use crate::fixed::{Fixed, Matrix, Vector};
use crate::vertex::{Color, IntegerLights, Lights, Portable, Scalar, Viewport};
use crate::{Graphics, Mesh, Scene, Shortage};

/// Fills through a depth buffer. It is a pointer so that only programs that have one link it.
type DepthFill<D> = fn(Batch, &[[u16; 4]], &mut [u16], &mut D);

/// The steps of a frame that only some programs need. Each is set by the first call that needs it,
/// so a program links no others.
#[derive(Debug)]
pub(super) struct Steps<R, D> {
    meshes: Option<fn(&mut R)>,
    bound: Option<fn(&[Face]) -> Area>,
    pub pictures: Option<fn(&mut R) -> Area>,
    pub surface: SurfaceSteps<D>,
    pub billboards: Option<fn(&mut R) -> Area>,
    pub cut: Option<FillLayer<R>>,
}

/// [`Graphics`] and [`Sprites`](crate::Sprites) in software, on the surface `D`, for meshes of the fixed-point scalar `S`, with the
/// inner loops `P`.
#[derive(Debug)]
pub struct Renderer<'m, D, S, P = Portable<S>> {
    /// The program may have changed the scene since the view was set from it.
    is_stale: bool,
    /// Some mesh of this frame was drawn in fog.
    has_fog: bool,
    /// No face of this frame is in a lower layer.
    lowest_layer: i8,
    pub(super) may_show_objects: bool,
    /// The frames in a row, up to 2, that left the canvas clear and showed only objects.
    clear_frames: u8,
    /// While a frame is filled, the link of the billboard that comes next.
    pub(super) next_billboard: u16,
    pub(super) size: [u16; 2],
    pub(super) steps: Steps<Self, D>,
    pub(super) frame: &'m mut Frame<'m>,
    pub(super) setting: &'m mut Setting,
    depth_buffer: Option<(&'m mut [u16], DepthFill<D>)>,
    pub(super) surface: D,
    pipeline: PhantomData<(S, P)>,
}

impl<'m, D: Surface, S, P: Pipeline> Renderer<'m, D, S, P> {
    /// A renderer with a lit scene and an empty frame.
    #[inline(always)]
    pub fn new<const VERTICES: usize, const TRIANGLES: usize>(
        surface: D,
        workspace: &'m mut Workspace<VERTICES, TRIANGLES>,
    ) -> Self {
        Self::from_parts(surface, &mut workspace.scratch, &mut workspace.store)
    }

    /// As [`Renderer::new`], with the workspace in two places.
    pub fn from_parts<const TRIANGLES: usize>(
        mut surface: D,
        scratch: &'m mut Scratch,
        store: &'m mut Store<TRIANGLES>,
    ) -> Self {
        let scene = Scene { shading: D::SHADING, ..Scene::new(surface.aspect()) };
        let (setting, memory) = store.open(scene);
        let viewport = Viewport::new(surface.canvas().width(), surface.canvas().height());
        Self {
            is_stale: true,
            has_fog: false,
            lowest_layer: 0,
            may_show_objects: true,
            clear_frames: 0,
            next_billboard: 0,
            size: [surface.canvas().width() as u16, surface.canvas().height() as u16],
            steps: Steps {
                meshes: None,
                bound: None,
                pictures: None,
                surface: SurfaceSteps { rectangle: None, scaled: None },
                billboards: None,
                cut: None,
            },
            frame: scratch.open(memory, viewport, D::COLORS),
            setting,
            depth_buffer: None,
            surface,
            pipeline: PhantomData,
        }
    }

    /// The surface.
    pub fn surface(&mut self) -> &mut D {
        self.clear_frames = 0;
        &mut self.surface
    }

    /// The surface, for one who leaves its canvas as it is.
    #[doc(hidden)]
    pub fn unchanged_surface(&mut self) -> &mut D {
        &mut self.surface
    }

    /// Gives the indices from 1 up these colours, for the program's own drawing. Meshes share the
    /// rest of the palette.
    pub fn reserve_colors(&mut self, colors: &[Color]) {
        self.frame.palette.reserve(colors, &mut self.surface);
    }

    /// As [`reserve_colors`](Self::reserve_colors), and meshes are drawn in these colours alone.
    pub fn set_palette(&mut self, colors: &[Color]) {
        self.frame.palette.fix(colors, &mut self.surface);
    }

    /// The halfwords that [`set_depth_buffer`](Self::set_depth_buffer) needs: one for each pixel,
    /// and four for each face that there is room for.
    pub fn depth_buffer_len(&mut self) -> usize {
        let canvas = self.surface.canvas();
        canvas.width() * canvas.height() + 4 * self.frame.queue.capacity()
    }

    /// From now on, decides pixel by pixel which face of a layer is nearest, so that faces may pass
    /// through each other. That is several times slower. It empties the frame.
    ///
    /// # Panics
    /// If `memory` is shorter than [`depth_buffer_len`](Self::depth_buffer_len).
    pub fn set_depth_buffer(&mut self, memory: &'m mut [u16]) {
        let needed = self.depth_buffer_len();
        assert!(memory.len() >= needed, "the depth buffer is too short");
        let (corners, pixels) = memory[..needed].split_at_mut(4 * self.frame.queue.capacity());
        self.frame.queue.clear();
        self.frame.queue.corner_depths = corners.as_chunks_mut().0;
        self.depth_buffer = Some((pixels, depth::fill));
        self.is_stale = true;
    }

    /// The faces in this frame so far, which are in view and face the viewer.
    pub fn queued(&self) -> usize {
        self.frame.queue.count
    }

    /// The faces and rectangles that were ever left out because the [`Workspace`] was full.
    pub fn dropped(&self) -> u32 {
        self.frame.queue.dropped()
    }

    /// [`present`](Graphics::present), with the program's own drawing `behind` the meshes and
    /// `in_front` of them. Each returns the area that it drew on.
    pub fn present_with(
        &mut self,
        behind: impl FnOnce(&mut D::Canvas) -> Area,
        in_front: impl FnOnce(&mut D::Canvas) -> Area,
    ) {
        self.surface().clear();
        let meshes = if D::TRACKS_AREA { self.covered_area() } else { Area::ALL };
        let drawn = behind(self.surface.canvas()).union(meshes);
        // Objects would cover what is drawn in front.
        self.may_show_objects = false;
        let drawn = drawn.union(self.fill_frame());
        self.may_show_objects = true;
        let drawn = drawn.union(in_front(self.surface.canvas())).intersection(self.whole());
        self.surface.show(drawn);
    }

    /// [`present`](Graphics::present), which calls `on_drawn` between drawing the picture and
    /// showing it.
    pub fn present_after(&mut self, on_drawn: impl FnOnce()) {
        if !D::HAS_OBJECTS || self.clear_frames < 2 {
            self.surface.clear();
        }
        let meshes = match self.queued() {
            0 => Area::EMPTY,
            _ if D::TRACKS_AREA => self.covered_area(),
            _ => self.whole(),
        };
        let drawn = meshes.union(self.fill_frame());
        if D::HAS_OBJECTS {
            self.clear_frames = if drawn.is_empty() { 2.min(self.clear_frames + 1) } else { 0 };
        }
        on_drawn();
        self.surface.show(drawn);
    }

    pub(super) fn whole(&self) -> Area {
        Area::new(0, 0, self.size[0], self.size[1])
    }

    /// An area of the screen that holds every queued face.
    pub(super) fn covered_area(&mut self) -> Area {
        let Some(bound) = self.steps.bound else { return Area::EMPTY };
        bound(self.frame.queue.faces().0).intersection(self.whole())
    }

    /// Draws what is queued, and empties the queue. It gives the area of all but the faces.
    #[inline(never)]
    pub(super) fn fill_frame(&mut self) -> Area {
        let mut covered = Area::EMPTY;
        if let Some(fill) = self.steps.pictures {
            covered = fill(self);
        } else {
            self.fill_meshes();
            for record in self.frame.queue.drawn().iter().rev().filter(|record| record.is_drawn()) {
                self.steps.surface.fill_rectangle(&mut self.surface, record, record.color);
                covered = covered.union(record.rectangle());
            }
        }
        self.frame.queue.clear();
        covered.intersection(self.whole())
    }

    #[inline(always)]
    pub(super) fn fill_meshes(&mut self) {
        let background = self.setting.scene.background;
        match self.steps.meshes {
            Some(fill) => fill(self),
            None => self.frame.palette.prepare_background(background, &mut self.surface),
        }
    }

    fn fill_layers(&mut self) {
        self.frame.palette.prepare(self.setting.scene.background, self.has_fog, &mut self.surface);
        self.has_fog &= self.setting.scene.fog.is_some();
        let mut layer = core::mem::replace(&mut self.lowest_layer, self.setting.scene.layer).into();
        while layer < Sorted::NO_LAYER {
            let Frame { scratch, queue, .. } = &mut *self.frame;
            let sorted = P::sort(queue.faces().0, layer, &mut scratch.buckets);
            match self.steps.cut {
                Some(cut) => cut(self, layer, sorted.buckets, Self::fill_buckets),
                None => self.fill_buckets(0..sorted.buckets),
            }
            layer = sorted.next_layer;
        }
        self.frame.palette.finish(&mut self.surface);
    }

    #[inline(never)]
    fn fill_buckets(&mut self, buckets: Range<usize>) {
        let Frame { scratch, queue, palette, .. } = &mut *self.frame;
        let (faces, corner_depths, records) = queue.faces();
        let paints = Paints { palette, records };
        let batch = Batch { faces, buckets: &mut scratch.buckets[buckets], paints };
        match &mut self.depth_buffer {
            Some((buffer, fill)) => fill(batch, corner_depths, buffer, &mut self.surface),
            None => P::fill(batch, &mut self.surface),
        }
    }

    #[cold]
    fn start_meshes(&mut self) {
        self.steps.meshes = Some(Self::fill_layers);
        self.steps.bound = Some(P::bound);
        if let Some(work) = P::take_fast_work() {
            self.frame.scratch = work;
        }
    }

    /// Brings the view up to date with the scene.
    #[inline(never)]
    fn follow_scene(&mut self) {
        if self.steps.meshes.is_none() {
            self.start_meshes();
        }
        let (scene, frame) = (&self.setting.scene, &mut *self.frame);
        let (view, zoom) = (scene.camera.view(), scene.camera.lens().rows[1][1]);
        if !self.setting.aimed.as_ref().is_some_and(|known| known.0 == *view && known.1 == zoom) {
            self.setting.aimed = Some((*view, zoom));
            frame.view.aim(&scene.camera);
        }
        if self.setting.lit.as_ref() != Some(&scene.lighting) {
            self.setting.lit = Some(scene.lighting);
            frame.view.lamps = Lamps::new(&scene.lighting);
        }
        frame.view.set(scene);
        frame.follow_view(scene.lighting.highlight.is_some());
        self.lowest_layer = self.lowest_layer.min(scene.layer);
        frame.shine = None;
        self.has_fog |= scene.fog.is_some();
        // Highlights are set up for each mesh.
        self.is_stale = scene.lighting.highlight.is_some();
    }

    /// What few meshes need: a scene that has changed, highlights, or a shape far from its origin.
    #[inline(never)]
    fn draw_slowly(&mut self, shape: &crate::mesh::Shape, model: &Matrix<Fixed>, color: Color) {
        if self.is_stale {
            self.follow_scene();
        }
        let Scene { lighting, camera, .. } = &self.setting.scene;
        if lighting.highlight.is_some() {
            self.frame.shine = Some(IntegerLights::new(lighting, model, camera.backwards()));
        }
        let mut model = *model;
        if shape.origin != Vector::ZERO {
            let origin = model.point(shape.origin).parts();
            model.rows.iter_mut().zip(origin).for_each(|(row, part)| row[3] = part);
        }
        P::draw(self.frame, shape, &model, color);
    }
}

impl<D: Surface, S: Scalar<Real = Fixed>, P: Pipeline> Graphics for Renderer<'_, D, S, P> {
    type Scalar = S;

    fn scene(&mut self) -> &mut Scene<Fixed> {
        self.is_stale = true;
        &mut self.setting.scene
    }

    #[inline]
    fn draw(&mut self, mesh: &Mesh<S>, model: &Matrix<Fixed>, color: Color) {
        if self.is_stale || mesh.shape.origin != Vector::ZERO {
            self.draw_slowly(&mesh.shape, model, color);
        } else {
            P::draw(self.frame, &mesh.shape, model, color);
        }
    }

    fn present(&mut self) {
        self.present_after(|| {});
    }

    fn shortage(&self) -> Option<Shortage> {
        self.frame.queue.shortage
    }
}
