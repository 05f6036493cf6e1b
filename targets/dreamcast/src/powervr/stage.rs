//! A backdrop behind all else: a picture, and over it a painted texture with a palette.

use core::mem::MaybeUninit;

use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::fixed::{Matrix, Vector};
use tinpan::image::{Image, cover};
use tinpan::mesh::Weights;
use tinpan::{Backdrop, Color, Graphics, Scene, Scenery, Shortage, Sprite, Sprites};

use super::list::List;
use super::sprites::{SCREEN, edges};
use super::texture::{BACKDROP_UV, write_backdrop};
use super::{PowerVr, Texture, TextureError};
use crate::registers::PALETTE_RAM;
use crate::{HEIGHT, Mesh, WIDTH};

/// Room for a [`Stage`]'s backdrop.
pub type BackdropMemory = [MaybeUninit<u32>; WIDTH * HEIGHT / 4];

/// A [`PowerVr`] with [`Scenery`]. Meshes and sprites do not use its palette.
pub struct Stage {
    power_vr: PowerVr,
    picture: Option<&'static Image>,
    canvas: Chunky<'static, Bytes>,
    is_painted: bool,
    texture: Texture,
    palette: [Color; 256],
    /// The entries below this include all that have changed.
    changed: usize,
}

impl Stage {
    /// Gives `power_vr` a backdrop of index 0, which takes 512 KB of video memory.
    ///
    /// # Errors
    /// If textures have left no room for it.
    pub fn new(
        mut power_vr: PowerVr,
        memory: &'static mut BackdropMemory,
    ) -> Result<Self, TextureError> {
        let texture = power_vr.reserve_backdrop()?;
        let [width, height] = power_vr.size();
        memory.fill(MaybeUninit::new(0));
        // SAFETY: it has just been filled, and index 0 is stored as 0.
        let canvas = unsafe { Chunky::from_raw(memory.as_mut_ptr().cast(), width, height, width) };
        let palette = [Color::BLACK; 256];
        let changed = palette.len();
        Ok(Self { power_vr, picture: None, canvas, is_painted: false, texture, palette, changed })
    }

    /// The renderer, for textures and its counts.
    pub fn renderer(&mut self) -> &mut PowerVr {
        &mut self.power_vr
    }

    /// [`present`](Graphics::present), which calls `on_drawn` when all has been sent.
    pub fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.add_backdrop();
        let changed = &self.palette[..core::mem::replace(&mut self.changed, 1)];
        // The palette is read while a frame renders, so it changes between two.
        self.power_vr.present_with(on_drawn, || {
            for (index, color) in changed.iter().enumerate() {
                PALETTE_RAM.plus(4 * index).write(color.0);
            }
        });
    }

    fn add_backdrop(&mut self) {
        let (depth, mut list) = (self.power_vr.backdrop_depth(), List::Opaque);
        self.palette[0] = self.power_vr.scene.background;
        if let Some(picture) = self.picture {
            let [left, top, width, height] = cover(picture, self.size()).map(|it| it as f32);
            let place = [left, top, left + width, top + height];
            self.power_vr.add_sprite(&picture.into(), place, depth / 2.0, List::PunchThrough);
            (self.palette[0], list) = (Color(0), List::PunchThrough);
        }
        if self.is_painted {
            let texture = Some((self.texture, [0.0, 0.0, BACKDROP_UV[0], BACKDROP_UV[1]]));
            self.power_vr.add_rectangle(list, (edges(SCREEN), depth), texture, [Color::WHITE.0, 0]);
        }
    }
}

impl Graphics for Stage {
    type Scalar = f32;

    fn scene(&mut self) -> &mut Scene<f32> {
        self.power_vr.scene()
    }

    fn draw(&mut self, mesh: &Mesh, model: &Matrix<f32>, color: Color) {
        self.power_vr.draw(mesh, model, color);
    }

    fn draw_skinned(
        &mut self,
        mesh: &Mesh,
        weights: &[Weights],
        bones: &[Matrix<f32>],
        model: &Matrix<f32>,
        color: Color,
    ) {
        self.power_vr.draw_skinned(mesh, weights, bones, model, color);
    }

    fn present(&mut self) {
        self.present_after(|| {});
    }

    fn shortage(&self) -> Option<Shortage> {
        self.power_vr.shortage()
    }
}

impl Sprites for Stage {
    fn size(&self) -> [u16; 2] {
        self.power_vr.size()
    }

    fn put_sprite(&mut self, sprite: &Sprite, x: i16, y: i16) {
        self.power_vr.put_sprite(sprite, x, y);
    }

    fn put_box(&mut self, area: Area, color: Color, is_behind: bool) {
        self.power_vr.put_box(area, color, is_behind);
    }

    fn put_billboard(&mut self, sprite: &Sprite, foot: Vector<f32>, height: f32) {
        self.power_vr.put_billboard(sprite, foot, height);
    }

    fn free_image(&mut self, image: &Image) {
        self.power_vr.free_image(image);
    }
}

impl Scenery for Stage {
    type Backdrop = Chunky<'static, Bytes>;
    const COLORS: usize = 256;

    fn set_colors(&mut self, colors: &[Color]) {
        for (entry, color) in self.palette[1..].iter_mut().zip(colors) {
            *entry = Color(color.0 | Color::BLACK.0);
        }
        self.changed = self.changed.max(1 + colors.len()).min(self.palette.len());
    }

    fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut Self::Backdrop) -> R) -> R {
        let result = paint(&mut self.canvas);
        write_backdrop(&self.texture, &self.canvas);
        self.is_painted = true;
        result
    }

    fn draw_rectangle(&mut self, area: Area, index: u8) {
        self.palette[0] = self.power_vr.scene.background;
        self.put_box(area, self.palette[usize::from(index)], false);
    }
}

impl Backdrop for Stage {
    fn set_backdrop(&mut self, image: &'static Image) {
        if core::mem::take(&mut self.is_painted) {
            self.canvas.fill_area(SCREEN, self.canvas.ink(0));
        }
        self.picture = Some(image);
    }
}
