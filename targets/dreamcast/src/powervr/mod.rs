//! Drawing with the PowerVR.

mod frame;
mod room;
mod stage;
mod texture;
mod view;

use tinpan::fixed::Matrix;

use tinpan::vertex::FloatProjection;
use tinpan::{Color, Graphics, Scene, Shading, Shortage};

use crate::vertex::{Blocks, Material, Pipeline, Placed, send_through_fog};
use crate::{HEIGHT, Mesh, Packet, Screen, StoreQueues, WIDTH};
use frame::{Frames, TSP_OPAQUE};
use room::Room;
pub use stage::{BackdropMemory, Stage};
use texture::Textures;
pub use texture::{Texture, TextureError};
use view::{Layers, View};

/// The most strip vertices in a frame, so that their parameters fit in video memory.
pub const FRAME_VERTICES: usize = 45_000;

/// Starts the PowerVR and gives a [`PowerVr`](crate::PowerVr). It needs no sizes, and ignores
/// those that other machines take.
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(, $size:ident: $value:expr)* $(,)?) => {
        $crate::PowerVr::new($screen)
    };
}

/// Opaque meshes with a depth buffer, double buffered. It has the calls of [`Graphics`].
///
/// ```no_run
/// # use tinpan_dreamcast::prelude::*;
/// # fn game(dreamcast: Dreamcast, crate_mesh: &Mesh, pixels: &[u16; 64 * 64]) {
/// let mut graphics = graphics!(dreamcast.screen);
/// let wood = graphics.load_texture(64, pixels).unwrap();
/// loop {
///     graphics.draw_textured(crate_mesh, &Matrix::IDENTITY, Color::WHITE, &wood);
///     graphics.present();
/// }
/// # }
/// ```
// In this order, what every mesh needs is within reach of short offsets, in few lines of the cache.
#[repr(C)]
pub struct PowerVr {
    /// Whether the scene has been lent out since the view and the material were made from it.
    is_outdated: bool,
    /// Whether this frame has had a polygon.
    has_polygons: bool,
    placed: Placed,
    view: View,
    material: Material,
    room: Room,
    scene: Scene<f32>,
    layers: Layers,
    pipeline: Pipeline,
    frames: Frames,
    textures: Textures,
}

// The bits of a polygon's header that vary.
const GOURAUD: u32 = 1 << 1;
const OFFSET_COLORS: u32 = 1 << 2;
const FLOAT_COLORS: u32 = 1 << 4;
/// Not one of them: the mesh spans so much fog that its triangles have to be split.
const DEEP: u32 = 1 << 8;

impl PowerVr {
    /// [`graphics!`](crate::graphics!) calls this.
    pub fn new(screen: Screen) -> Self {
        let (scene, mut layers) = (Scene::new(WIDTH as f32 / HEIGHT as f32), Layers::default());
        let material = material(&scene);
        Self {
            scene,
            is_outdated: true,
            view: View::new(&scene, material.first_light(), &mut layers),
            material,
            placed: Placed::default(),
            layers,
            // SAFETY: this takes the only `Screen`.
            pipeline: unsafe { Pipeline::new(Blocks::FASTEST) },
            frames: Frames::start(screen),
            textures: Textures::NONE,
            room: Room::EMPTY,
            has_polygons: false,
        }
    }

    /// Batches vertices in another way than [`Blocks::FASTEST`].
    pub fn set_blocks(&mut self, blocks: Blocks) {
        // SAFETY: it replaces the only other one.
        self.pipeline = unsafe { Pipeline::new(blocks) };
    }

    /// Copies rows of RGB565 pixels to video memory, where they stay.
    ///
    /// # Errors
    /// If the hardware has no such size, or there is no room.
    pub fn load_texture(&mut self, width: usize, pixels: &[u16]) -> Result<Texture, TextureError> {
        self.textures.load(width, pixels)
    }

    /// As [`Graphics::draw`], for a mesh that was included with `uvs = true`.
    pub fn draw_textured(
        &mut self,
        mesh: &Mesh,
        model: &Matrix<f32>,
        color: Color,
        texture: &Texture,
    ) {
        self.add(mesh, model, color, Some(texture));
    }

    /// As [`Graphics::draw`], with the matrices and lights worked out beforehand and no test of
    /// whether the mesh is in view. It has no fog, layer or mirror.
    pub fn draw_prepared(
        &mut self,
        mesh: &Mesh,
        projection: &FloatProjection,
        material: &Material,
    ) {
        if let Some(mut queues) = self.open_plain(mesh.strips.indices.len()) {
            self.pipeline.send(&mut queues, projection, mesh, material);
        }
    }

    /// Opens a polygon with float colours, for a program's own loop to send `vertices` to.
    /// `None` if the frame has no room for them.
    ///
    /// # Safety
    /// No more are sent, and every strip is ended before the next call here.
    pub unsafe fn raw_strips(&mut self, vertices: usize) -> Option<StoreQueues> {
        self.open_plain(vertices)
    }

    /// The meshes so far that were left out because their frame had [`FRAME_VERTICES`].
    pub fn dropped_meshes(&self) -> u32 {
        self.room.lost_meshes
    }

    /// As [`Graphics::draw`], but the vertices go to `queues`, without a header. If there are any,
    /// it tells whether the mesh is mirrored. For checks.
    #[doc(hidden)]
    pub fn record(
        &mut self,
        queues: &mut StoreQueues,
        mesh: &Mesh,
        model: &Matrix<f32>,
        color: Color,
    ) -> Option<bool> {
        let (form, is_mirrored) = self.begin(mesh, model, color, false)?;
        self.send(queues, mesh, model, form);
        Some(is_mirrored)
    }

    #[inline(never)]
    fn add(&mut self, mesh: &Mesh, model: &Matrix<f32>, color: Color, texture: Option<&Texture>) {
        if let Some((form, is_mirrored)) = self.begin(mesh, model, color, texture.is_some()) {
            self.has_polygons = true;
            self.send(&mut send_header(form & !DEEP, is_mirrored, texture), mesh, model, form);
        }
    }

    /// Places a mesh and takes room for it. If it is to be drawn, gives the form of its polygon and
    /// whether it is mirrored.
    #[inline(always)]
    fn begin(
        &mut self,
        mesh: &Mesh,
        model: &Matrix<f32>,
        color: Color,
        is_textured: bool,
    ) -> Option<(u32, bool)> {
        /// Fog is blended between the vertices of a mesh that spans less than this share of it.
        const SHALLOW: f32 = 0.25;
        if self.is_outdated {
            self.follow_scene();
        }
        let view = &self.view;
        let is_mirrored = view.lens.place(&mesh.bounds, model, &mut self.placed)?;
        let [nearest, farthest] = self.placed.depths();
        if !self.room.take(mesh.strips.indices.len(), nearest * view.to_world_units) {
            self.room.lose_mesh(mesh.strips.triangle_count());
            return None;
        }
        let fog = view.fog.as_ref().filter(|fog| farthest > fog.start);
        self.material.change(color, is_textured, fog);
        let mut form = self.shading() | if is_textured { 0 } else { FLOAT_COLORS };
        if let Some(fog) = fog {
            let is_deep = farthest - nearest > SHALLOW * (fog.end - fog.start);
            form |= if is_deep { DEEP | GOURAUD } else { 0 };
            form |= if is_textured { OFFSET_COLORS } else { 0 };
        }
        Some((form, is_mirrored != view.is_mirrored))
    }

    #[inline(never)]
    fn follow_scene(&mut self) {
        (self.material, self.is_outdated) = (material(&self.scene), false);
        self.view = View::new(&self.scene, self.material.first_light(), &mut self.layers);
    }

    #[inline(always)]
    fn send(&mut self, queues: &mut StoreQueues, mesh: &Mesh, model: &Matrix<f32>, form: u32) {
        let is_clear = self.placed.depths()[0] > self.view.near;
        if !(is_clear && self.placed.send(queues, mesh, &self.material)) {
            self.send_in_passes(queues, mesh, model, form & DEEP != 0);
        }
    }

    #[inline(never)]
    fn send_in_passes(
        &mut self,
        queues: &mut StoreQueues,
        mesh: &Mesh,
        model: &Matrix<f32>,
        is_deep: bool,
    ) {
        self.material.turn(model);
        let projection = &self.placed.projection(self.view.near);
        if !is_deep {
            return self.pipeline.send(queues, projection, mesh, &self.material);
        }
        let (taken, first) = (mesh.strips.indices.len(), queues.place());
        let limits = (self.scene.shading == Shading::Flat, taken + self.room.left());
        let lost = send_through_fog(queues, projection, mesh, &self.material, limits);
        self.room.overrun((queues.place() - first + 3 * lost).saturating_sub(taken));
        self.room.lose(lost);
    }

    fn shading(&self) -> u32 {
        if self.scene.shading == Shading::Gouraud { GOURAUD } else { 0 }
    }

    /// Opens a polygon with float colours, if there is room.
    #[inline(always)]
    fn open_plain(&mut self, vertices: usize) -> Option<StoreQueues> {
        if !self.room.take(vertices, 0.0) {
            self.room.lose_mesh(vertices.saturating_sub(2));
            return None;
        }
        self.has_polygons = true;
        Some(send_header(FLOAT_COLORS | self.shading(), false, None))
    }

    /// Opens a polygon for one rectangle, with packed colours. Video memory has room to spare for
    /// those of a [`Stage`].
    fn open_packed(&mut self, texture: Option<&Texture>) -> StoreQueues {
        self.has_polygons = true;
        send_header(0, false, texture)
    }

    #[inline(always)]
    fn present_with(&mut self, between_renders: impl FnOnce()) {
        if !core::mem::take(&mut self.has_polygons) {
            // A list that was never opened never reports its end.
            send_header(0, false, None);
        }
        self.room.end_frame();
        self.frames.present(self.scene.background, between_renders);
    }
}

fn material(scene: &Scene<f32>) -> Material {
    Material::new(&scene.lighting, &Matrix::IDENTITY, scene.camera.backwards(), Color::WHITE)
}

#[inline(always)]
fn send_header(form: u32, is_mirrored: bool, texture: Option<&Texture>) -> StoreQueues {
    const OPAQUE_POLYGON: u32 = 4 << 29;
    const STRIPS_OF_SIX: u32 = 1 << 23 | 3 << 18;
    const TEXTURED: u32 = 1 << 3;
    const ISP_IF_NEARER: u32 = 4 << 29;
    const ISP_CULL_CLOCKWISE: u32 = 3 << 27;
    const ISP_CULL_ANTICLOCKWISE: u32 = 2 << 27;
    let (textured, tsp, texture) = texture.map_or((0, 0, 0), |it| (TEXTURED, it.tsp, it.control));
    let control = OPAQUE_POLYGON | STRIPS_OF_SIX | textured | form;
    let isp = ISP_IF_NEARER | if is_mirrored { ISP_CULL_ANTICLOCKWISE } else { ISP_CULL_CLOCKWISE };
    let mut queues = StoreQueues::to_tile_accelerator();
    queues.send(Packet([control, isp, TSP_OPAQUE | tsp, texture, 0, 0, 0, 0]));
    queues
}

impl Graphics for PowerVr {
    type Scalar = f32;

    fn scene(&mut self) -> &mut Scene<f32> {
        self.is_outdated = true;
        &mut self.scene
    }

    fn draw(&mut self, mesh: &Mesh, model: &Matrix<f32>, color: Color) {
        self.add(mesh, model, color, None);
    }

    /// Waits for the vertical blank and reads the controller. The frame renders during the next
    /// one, and the call after this shows it.
    fn present(&mut self) {
        self.present_with(|| {});
    }

    /// Its `triangles` are the strip vertices of the fullest frame.
    fn shortage(&self) -> Option<Shortage> {
        self.room.shortage
    }
}
