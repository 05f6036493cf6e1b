//! Drawing with the PowerVR.

mod frame;
mod stage;
mod texture;

use tinpan::fixed::Matrix;

use tinpan::vertex::{FloatProjection, Projection, Viewport, frustum_test};
use tinpan::{Color, Graphics, Scene, Shading};

use crate::vertex::{Blocks, Material, Pipeline};
use crate::{HEIGHT, Mesh, Packet, Screen, StoreQueues, WIDTH};
use frame::{Frames, TSP_OPAQUE};
pub use stage::{BackdropMemory, Stage};
use texture::Textures;
pub use texture::{Texture, TextureError};

/// The most strip vertices in a frame, so that their parameters fit in video memory.
pub const FRAME_VERTICES: usize = 45_000;

/// Starts the PowerVR and gives a [`PowerVr`](crate::PowerVr).
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(,)?) => {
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
pub struct PowerVr {
    scene: Scene<f32>,
    pipeline: Pipeline,
    frames: Frames,
    textures: Textures,
    /// In this frame.
    vertices: usize,
    dropped: u32,
}

impl PowerVr {
    /// [`graphics!`](crate::graphics!) calls this.
    pub fn new(screen: Screen) -> Self {
        Self {
            scene: Scene::new(WIDTH as f32 / HEIGHT as f32),
            // SAFETY: this takes the only `Screen`.
            pipeline: unsafe { Pipeline::new(Blocks::FASTEST) },
            frames: Frames::start(screen),
            textures: Textures::NONE,
            vertices: 0,
            dropped: 0,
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
    /// whether the mesh is in view.
    pub fn draw_prepared(
        &mut self,
        mesh: &Mesh,
        projection: &FloatProjection,
        material: &Material,
    ) {
        self.send(mesh, projection, material, None);
    }

    /// Opens a polygon with float colours, for a program's own loop to send `vertices` to.
    /// `None` if the frame has no room for them.
    ///
    /// # Safety
    /// No more are sent, and every strip is ended before the next call here.
    pub unsafe fn raw_strips(&mut self, vertices: usize) -> Option<StoreQueues> {
        self.open(vertices, None)
    }

    /// The meshes so far that were left out because their frame had [`FRAME_VERTICES`].
    pub fn dropped_meshes(&self) -> u32 {
        self.dropped
    }

    #[inline(never)]
    fn add(&mut self, mesh: &Mesh, model: &Matrix<f32>, color: Color, texture: Option<&Texture>) {
        let Scene { camera, lighting, .. } = &self.scene;
        let to_clip = mesh.bounds.for_positions(&(*camera.to_clip() * *model));
        if frustum_test(&to_clip, camera.near, camera.far).is_some() {
            let projection =
                FloatProjection::new(&to_clip, camera.near, Viewport::new(WIDTH, HEIGHT));
            let mut material = Material::new(lighting, model, camera.backwards(), color);
            material.set_textured(texture.is_some());
            self.send(mesh, &projection, &material, texture);
        }
    }

    #[inline(always)]
    fn send(
        &mut self,
        mesh: &Mesh,
        projection: &FloatProjection,
        material: &Material,
        texture: Option<&Texture>,
    ) {
        if let Some(mut queues) = self.open(mesh.strips.indices.len(), texture) {
            self.pipeline.send(&mut queues, projection, mesh, material);
        }
    }

    /// Sends a polygon's header.
    fn open(&mut self, vertices: usize, texture: Option<&Texture>) -> Option<StoreQueues> {
        const FLOAT_COLORS: u32 = 1 << 4;
        const GOURAUD: u32 = 1 << 1;
        if vertices > FRAME_VERTICES - self.vertices {
            self.dropped += 1;
            return None;
        }
        self.vertices += vertices;
        let shading = if self.scene.shading == Shading::Gouraud { GOURAUD } else { 0 };
        Some(send_header(if texture.is_some() { shading } else { FLOAT_COLORS | shading }, texture))
    }

    /// Opens a polygon for one rectangle, with packed colours. Video memory has room to spare for
    /// those of a [`Stage`].
    fn open_packed(&mut self, texture: Option<&Texture>) -> StoreQueues {
        self.vertices = self.vertices.max(1);
        send_header(0, texture)
    }

    #[inline(always)]
    fn present_with(&mut self, between_renders: impl FnOnce()) {
        if self.vertices == 0 {
            // A list that was never opened never reports its end.
            self.open(0, None);
        }
        self.vertices = 0;
        self.frames.present(self.scene.background, between_renders);
    }
}

#[inline(always)]
fn send_header(form: u32, texture: Option<&Texture>) -> StoreQueues {
    const OPAQUE_POLYGON: u32 = 4 << 29;
    const STRIPS_OF_SIX: u32 = 1 << 23 | 3 << 18;
    const TEXTURED: u32 = 1 << 3;
    const ISP_IF_NEARER: u32 = 4 << 29;
    const ISP_CULL_CLOCKWISE: u32 = 3 << 27;
    let (textured, tsp, texture) = texture.map_or((0, 0, 0), |it| (TEXTURED, it.tsp, it.control));
    let control = OPAQUE_POLYGON | STRIPS_OF_SIX | textured | form;
    let isp = ISP_IF_NEARER | ISP_CULL_CLOCKWISE;
    let mut queues = StoreQueues::to_tile_accelerator();
    queues.send(Packet([control, isp, TSP_OPAQUE | tsp, texture, 0, 0, 0, 0]));
    queues
}

impl Graphics for PowerVr {
    type Scalar = f32;

    fn scene(&mut self) -> &mut Scene<f32> {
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
}
