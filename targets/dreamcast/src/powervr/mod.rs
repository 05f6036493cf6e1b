//! Drawing with the PowerVR.
//!
//! The PowerVR draws the screen in *tiles* of 32 by 32 pixels. Its *tile accelerator* takes a whole
//! frame's polygons, as *packets* of 32 bytes, and notes which tiles each one touches. The frame
//! is then rendered while the program draws the next.

mod frame;
mod list;
mod memory;
mod meshes;
mod room;
mod sprites;
mod stage;
mod texture;
mod view;

use core::mem::MaybeUninit;

use tinpan::fixed::Matrix;
use tinpan::mesh::Weights;
use tinpan::{Color, Graphics, Scene, Shortage};

use crate::vertex::{Blocks, Material, Pipeline, Placed};
use crate::{HEIGHT, Mesh, Screen, WIDTH};
use frame::{Frames, SHARED_BYTES};
use list::{List, Lists};
use memory::Memory;
use meshes::Drawing;
use room::Room;
pub use stage::{BackdropMemory, Stage};
pub use texture::{Texture, TextureError};
use view::{Layers, View};

/// The most strip vertices in a frame. A textured one takes the room of 1.4.
pub const FRAME_VERTICES: usize = 80_000;

/// Starts the PowerVR and gives a [`PowerVr`](crate::PowerVr). It needs no sizes, and ignores
/// those that other machines take.
#[macro_export]
macro_rules! graphics {
    ($screen:expr $(, $size:ident: $value:expr)* $(,)?) => {
        $crate::PowerVr::new($screen)
    };
}

/// Meshes and sprites with a depth buffer, double buffered. It has the calls of [`Graphics`] and
/// [`Sprites`](tinpan::Sprites), which load the textures of a mesh or an image when it is first drawn.
/// A program can also make textures as it runs:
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
    lists: Lists,
    placed: Placed,
    view: View,
    material: Material,
    room: Room,
    scene: Scene<f32>,
    layers: Layers,
    /// The sprites and boxes that this frame has had, in front of the meshes and behind them.
    steps: [u32; 2],
    pipeline: Pipeline,
    frames: Frames,
    textures: &'static mut Memory,
}

impl PowerVr {
    /// [`graphics!`](crate::graphics!) calls this.
    #[inline(never)]
    pub fn new(screen: Screen) -> Self {
        let (scene, mut layers) = (Scene::new(WIDTH as f32 / HEIGHT as f32), Layers::default());
        let material = Material::new(
            &scene.lighting,
            &Matrix::IDENTITY,
            scene.camera.backwards(),
            Color::WHITE,
        );
        static mut TEXTURES: MaybeUninit<Memory> = MaybeUninit::uninit();
        // SAFETY: this takes the only `Screen`.
        let (lists, pipeline, textures) = unsafe {
            (Lists::new(), Pipeline::new(Blocks::FASTEST), (&raw mut TEXTURES).as_mut_unchecked())
        };
        Self {
            scene,
            is_outdated: true,
            view: View::new(&scene, material.first_light(), &mut layers),
            material,
            placed: Placed::default(),
            layers,
            steps: [0; 2],
            lists,
            pipeline,
            frames: Frames::start(screen),
            textures: textures.write(Memory::new(2 * SHARED_BYTES)),
            room: Room::new(SHARED_BYTES as usize),
        }
    }

    /// Batches vertices in another way than [`Blocks::FASTEST`].
    pub fn set_blocks(&mut self, blocks: Blocks) {
        // SAFETY: it replaces the only other one.
        self.pipeline = unsafe { Pipeline::new(blocks) };
    }

    /// The meshes so far that were left out because their frame had [`FRAME_VERTICES`].
    pub fn dropped_meshes(&self) -> u32 {
        self.room.lost_meshes
    }

    /// [`present`](Graphics::present), which calls `on_drawn` when all has been sent.
    pub fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_with(on_drawn, || {});
    }

    #[inline(never)]
    fn follow_scene(&mut self) {
        self.is_outdated = false;
        self.material.relight(&self.scene.lighting, self.scene.camera.backwards());
        self.view = View::new(&self.scene, self.material.first_light(), &mut self.layers);
    }

    #[inline(always)]
    fn present_with(&mut self, on_drawn: impl FnOnce(), between_renders: impl FnOnce()) {
        self.lists.end();
        on_drawn();
        let needs_tidying = self.room.is_short() && self.textures.is_untidy();
        self.textures.end_frame();
        self.frames.present(self.scene.background, between_renders);
        if needs_tidying {
            self.frames.wait_for_render();
            self.textures.evict_all();
        }
        let polygon_bytes = self.textures.lowest() / 2;
        self.room.end_frame(polygon_bytes as usize);
        self.frames.begin(polygon_bytes);
        self.steps = [0; 2];
    }
}

impl Graphics for PowerVr {
    type Scalar = f32;

    fn scene(&mut self) -> &mut Scene<f32> {
        self.is_outdated = true;
        &mut self.scene
    }

    #[inline(never)]
    #[cfg_attr(tinpan_cpu = "sh4", unsafe(link_section = ".text.tinpan_mesh_draw"))]
    fn draw(&mut self, mesh: &Mesh, model: &Matrix<f32>, color: Color) {
        let Some(is_mirrored) = self.place(mesh, model) else { return };
        let drawing = || Drawing { mesh, weights: &[], model, color, texture: None };
        if mesh.groups.is_empty() {
            self.add(&drawing(), List::Opaque, is_mirrored);
        } else {
            self.add_groups(&drawing(), is_mirrored);
        }
    }

    #[inline(never)]
    fn draw_skinned(
        &mut self,
        mesh: &Mesh,
        weights: &[Weights],
        bones: &[Matrix<f32>],
        model: &Matrix<f32>,
        color: Color,
    ) {
        if let Some(is_mirrored) = self.place(mesh, model) {
            self.pipeline.pose(bones, &mesh.bounds);
            self.add_groups(&Drawing { mesh, weights, model, color, texture: None }, is_mirrored);
        }
    }

    /// Waits for the vertical blank and reads the controller. The frame renders during the next
    /// one, and the call after this shows it.
    fn present(&mut self) {
        self.present_after(|| {});
    }

    /// Its `triangles` are the strip vertices of the fullest frame.
    fn shortage(&self) -> Option<Shortage> {
        self.room.shortage
    }
}
