//! Two sets of buffers in video memory: the tile accelerator fills one while the other renders.

use tinpan::Color;

use crate::registers::*;
use crate::screen::{PICTURE_BYTES, ROW_BYTES};
use crate::{HEIGHT, Packet, Screen, StoreQueues, WIDTH, keys};

// Offsets in each 4 MB bank. The parameters come first, on the 1 MB boundary that they need.
const BANK_BYTES: u32 = 4 << 20;
const BACKGROUND: u32 = OBJECT_LISTS - 0x100;
const OBJECT_LISTS: u32 = 0x18_0000;
const REGIONS: u32 = 0x20_0000;
const PICTURE: u32 = REGIONS + 0x2000;

/// Where textures start. Their addresses take the two banks in turn.
pub(super) const TEXTURES: u32 = 2 * (PICTURE + PICTURE_BYTES);
pub(super) const TEXTURES_END: u32 = 2 * BANK_BYTES;

const TILES: [u32; 2] = [WIDTH as u32 / 32, HEIGHT as u32 / 32];
/// Each tile's first block of object pointers.
const POINTER_BLOCK_BYTES: u32 = 128;
/// The background's 1 / w: behind all that is drawn.
const FARTHEST: f32 = 1e-30;

/// No blending and no fog.
pub(super) const TSP_OPAQUE: u32 = 1 << 29 | 2 << 22;

pub(super) struct Frames {
    screen: Screen,
    /// The bank that the tile accelerator fills.
    bank: u32,
    is_rendering: bool,
}

impl Frames {
    pub(super) fn start(screen: Screen) -> Self {
        const RESET_TA_AND_CORE: u32 = 3;
        const RGB565_DITHERED: u32 = 1 << 3 | 1;
        const SIX_WORD_REGIONS: u32 = 0x0027_DF77;
        const UNSCALED: u32 = 0x400;
        write_all(&[
            (SOFTRESET, RESET_TA_AND_CORE),
            (SOFTRESET, 0),
            (FB_W_CTRL, RGB565_DITHERED),
            (FB_W_LINESTRIDE, ROW_BYTES / 8),
            (FB_X_CLIP, (WIDTH as u32 - 1) << 16),
            (FB_Y_CLIP, (HEIGHT as u32 - 1) << 16),
            (FPU_PARAM_CFG, SIX_WORD_REGIONS),
            (FPU_SHAD_SCALE, 0),
            (FPU_CULL_VAL, 0),
            (FPU_PERP_VAL, 0),
            (HALF_OFFSET, 7),
            (SPAN_SORT_CFG, 0x101),
            (ISP_FEED_CFG, 0x0080_0408),
            (ISP_BACKGND_D, FARTHEST.to_bits()),
            (FOG_CLAMP_MIN, 0),
            (FOG_CLAMP_MAX, !0),
            (TEXT_CONTROL, 0),
            // Any other factor turns on the filter that calms an interlaced picture.
            (SCALER_CTL, UNSCALED + u32::from(screen.is_interlaced)),
            (Y_COEFF, 0x8040),
        ]);
        [0, BANK_BYTES].into_iter().for_each(write_regions);
        let frames = Self { screen, bank: 0, is_rendering: false };
        frames.begin_list();
        frames
    }

    /// Ends the list, which must have had a polygon's header. At the next vertical blank it shows
    /// the frame before, calls `between`, and starts to render this one.
    pub(super) fn present(&mut self, background: Color, between: impl FnOnce()) {
        const END_OF_LIST: Packet = Packet([0; 8]);
        /// One word after x, y and z in each of the background's vertices.
        const SKIP_ONE: u32 = 1 << 24;
        StoreQueues::to_tile_accelerator().send(END_OF_LIST);
        keys::request();
        write_background(self.bank, background);
        Event::OpaqueListDone.wait();
        if self.is_rendering {
            Event::RenderDone.wait();
        }
        let _held = crate::vblank::wait();
        let other = self.bank ^ BANK_BYTES;
        if self.is_rendering {
            self.screen.show(other + PICTURE);
        }
        between();
        Event::RenderDone.clear();
        write_all(&[
            (PARAM_BASE, self.bank),
            (REGION_BASE, self.bank + REGIONS),
            (FB_W_SOF1, self.bank + PICTURE),
            (ISP_BACKGND_T, SKIP_ONE | (BACKGROUND / 4) << 3),
            (STARTRENDER, 1),
        ]);
        (self.bank, self.is_rendering) = (other, true);
        self.begin_list();
        keys::latch();
    }

    fn begin_list(&self) {
        const OPAQUE_BLOCKS_OF_32: u32 = 3;
        let lists = self.bank + OBJECT_LISTS;
        Event::OpaqueListDone.clear();
        write_all(&[
            (TA_ISP_BASE, self.bank),
            (TA_ISP_LIMIT, self.bank + BACKGROUND),
            (TA_OL_BASE, lists),
            (TA_NEXT_OPB_INIT, lists + TILES[0] * TILES[1] * POINTER_BLOCK_BYTES),
            (TA_OL_LIMIT, self.bank + REGIONS - POINTER_BLOCK_BYTES),
            (TA_GLOB_TILE_CLIP, (TILES[1] - 1) << 16 | (TILES[0] - 1)),
            (TA_ALLOC_CTRL, OPAQUE_BLOCKS_OF_32),
            (TA_LIST_INIT, 1 << 31),
        ]);
        // The start has to land before any vertex does.
        TA_LIST_INIT.read();
    }
}

/// The list of tiles, each with its opaque objects. It opens with one that draws nothing.
fn write_regions(bank: u32) {
    const NONE: u32 = 1 << 31;
    const LAST: u32 = 1 << 31;
    const NO_FLUSH: u32 = 1 << 28;
    let region = |index: u32| VRAM.plus((bank + REGIONS + 24 * index) as usize);
    region(0).write_words(&[NO_FLUSH, NONE, NONE, NONE, NONE, NONE]);
    let count = TILES[0] * TILES[1];
    for tile in 0..count {
        let place = (tile / TILES[0]) << 8 | (tile % TILES[0]) << 2;
        let control = if tile + 1 == count { place | LAST } else { place };
        let objects = bank + OBJECT_LISTS + tile * POINTER_BLOCK_BYTES;
        region(1 + tile).write_words(&[control, objects, NONE, NONE, NONE, NONE]);
    }
}

fn write_background(bank: u32, Color(color): Color) {
    const ISP_GOURAUD_IF_NEARER: u32 = 4 << 29 | 1 << 23;
    let [right, bottom, z] = [WIDTH as f32, HEIGHT as f32, FARTHEST].map(f32::to_bits);
    let plane = VRAM.plus((bank + BACKGROUND) as usize);
    plane.write_words(&[ISP_GOURAUD_IF_NEARER, TSP_OPAQUE, 0]);
    plane.plus(12).write_words(&[0, bottom, z, color, 0, 0, z, color, right, bottom, z, color]);
}
