//! A backdrop as a texture with a palette, and rectangles as polygons.

use core::mem::MaybeUninit;

use tinpan::chunky::{Area, Bytes, Chunky};
use tinpan::fixed::Matrix;
use tinpan::{Color, Graphics, Scene, Scenery, Shortage};

use super::texture::{self, INDEXED_SIDES};
use super::{PowerVr, Texture, TextureError};
use crate::registers::{PAL_RAM_CTRL, PALETTE_RAM};
use crate::{HEIGHT, Mesh, Packet, WIDTH};

/// As 1 / w: behind any mesh, and before the background.
const BEHIND: f32 = 1e-8;
/// Before any mesh. Each rectangle is a step nearer than the last, in the bits of this number.
const IN_FRONT: f32 = 1e5;
const RECTANGLE_STEP: u32 = 1536;

/// Video memory has room for so many beside a frame's meshes.
const MOST_RECTANGLES: u32 = 4000;

// Flycast's depth buffer tells values apart only within these. The console has no such limit.
const _: () = assert!(
    BEHIND >= 1e-9
        && f32::from_bits(IN_FRONT.to_bits() + RECTANGLE_STEP * MOST_RECTANGLES) <= 1.7e5
);

/// Room for a [`Stage`]'s backdrop.
pub type BackdropMemory = [MaybeUninit<u32>; WIDTH * HEIGHT / 4];

/// A [`PowerVr`] with [`Scenery`]. Meshes do not use its palette.
pub struct Stage {
    power_vr: PowerVr,
    backdrop: Chunky<'static, Bytes>,
    texture: Texture,
    palette: [Color; 256],
    /// The entries below this include all that have changed.
    changed: usize,
    rectangles: u32,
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
        const ARGB8888: u32 = 3;
        let texture = power_vr.textures.reserve_indexed()?;
        let [width, height] = [WIDTH as u16, HEIGHT as u16];
        memory.fill(MaybeUninit::new(0));
        // SAFETY: it has just been filled, and index 0 is stored as 0.
        let backdrop =
            unsafe { Chunky::from_raw(memory.as_mut_ptr().cast(), width, height, width) };
        texture::write_indexed(&texture, &backdrop);
        PAL_RAM_CTRL.write(ARGB8888);
        let palette = [Color::BLACK; 256];
        Ok(Self { power_vr, backdrop, texture, palette, changed: palette.len(), rectangles: 0 })
    }

    /// The renderer, for textures and its counts.
    pub fn renderer(&mut self) -> &mut PowerVr {
        &mut self.power_vr
    }

    /// [`present`](Graphics::present), which calls `on_drawn` when all has been sent.
    pub fn present_after(&mut self, on_drawn: impl FnOnce()) {
        let farthest = self.power_vr.layers.depths[0];
        let behind =
            if farthest > 0.0 && farthest < 8.0 * BEHIND { farthest / 8.0 } else { BEHIND };
        self.send(self.backdrop.area(), behind, Some(self.texture), Color::WHITE);
        self.palette[0] = self.power_vr.scene.background;
        let changed = &self.palette[..core::mem::replace(&mut self.changed, 1)];
        self.rectangles = 0;
        on_drawn();
        // The palette is read while a frame renders, so it changes between two.
        self.power_vr.present_with(|| {
            for (index, color) in changed.iter().enumerate() {
                PALETTE_RAM.plus(4 * index).write(color.0);
            }
        });
    }

    fn send(&mut self, area: Area, depth: f32, texture: Option<Texture>, color: Color) {
        let mut queues = self.power_vr.open_packed(texture.as_ref());
        let Area { left, top, right, bottom } = area;
        let corners = [[left, top], [left, bottom], [right, top], [right, bottom]];
        for (corner, [x, y]) in corners.map(|corner| corner.map(f32::from)).into_iter().enumerate()
        {
            let [u, v] = [x / INDEXED_SIDES[0] as f32, y / INDEXED_SIDES[1] as f32];
            queues.send(Packet::vertex(
                corner == 3,
                [x, y, depth],
                [u.to_bits(), v.to_bits(), color.0, 0],
            ));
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

    fn present(&mut self) {
        self.present_after(|| {});
    }

    fn shortage(&self) -> Option<Shortage> {
        self.power_vr.shortage()
    }
}

impl Scenery for Stage {
    type Backdrop = Chunky<'static, Bytes>;
    const COLORS: usize = 256;

    fn set_colors(&mut self, colors: &[Color]) {
        self.palette[1..].iter_mut().zip(colors).for_each(|(entry, &color)| *entry = color);
        self.changed = self.changed.max(1 + colors.len()).min(self.palette.len());
    }

    fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut Self::Backdrop) -> R) -> R {
        let result = paint(&mut self.backdrop);
        texture::write_indexed(&self.texture, &self.backdrop);
        result
    }

    fn draw_rectangle(&mut self, area: Area, index: u8) {
        let area = area.intersection(self.backdrop.area());
        if area.is_empty() {
            return;
        }
        if self.rectangles == MOST_RECTANGLES {
            return self.power_vr.room.lose(1);
        }
        self.rectangles += 1;
        self.palette[0] = self.power_vr.scene.background;
        let nearest = 1.5 * self.power_vr.layers.depths[1];
        let in_front = if nearest > IN_FRONT { nearest } else { IN_FRONT };
        let depth = f32::from_bits(in_front.to_bits() + RECTANGLE_STEP * self.rectangles);
        self.send(area, depth, None, self.palette[usize::from(index)]);
    }
}
