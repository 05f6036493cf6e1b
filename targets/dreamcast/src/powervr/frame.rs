//! Two sets of buffers in video memory: the tile accelerator fills one while the other renders.

use tinpan::Color;

use super::list::{List, TSP_OPAQUE};
use crate::registers::*;
use crate::screen::{PICTURE_BYTES, ROW_BYTES};
use crate::{HEIGHT, Screen, WIDTH, keys};

// Offsets in each 4 MB bank. The polygons come first, on the 1 MB boundary that they need.
const BANK_BYTES: u32 = 4 << 20;
const PICTURE: u32 = BANK_BYTES - PICTURE_BYTES;
const BACKGROUND: u32 = PICTURE - 0x100;
const REGIONS: u32 = PICTURE - 0x2000;
const OBJECT_LISTS: u32 = REGIONS - 0x8_0000;

/// What polygons and textures share of each bank. The addresses of textures take the banks in turn,
/// so they end at twice this.
pub(super) const SHARED_BYTES: u32 = OBJECT_LISTS;
/// What textures always leave of that.
pub(super) const LEAST_POLYGON_BYTES: u32 = 0x18_0000;

const TILES: [u32; 2] = [WIDTH as u32 / 32, HEIGHT as u32 / 32];
/// Each tile's first block of object pointers, for each list.
const POINTER_BLOCK_BYTES: u32 = 128;
const FIRST_BLOCKS_BYTES: u32 = TILES[0] * TILES[1] * POINTER_BLOCK_BYTES;
/// The background's 1 / w: behind all that is drawn.
const FARTHEST: f32 = 1e-30;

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
        const ARGB8888: u32 = 3;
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
            (PAL_RAM_CTRL, ARGB8888),
            (PT_ALPHA_REF, 128),
            // Any other factor turns on the filter that calms an interlaced picture.
            (SCALER_CTL, UNSCALED + u32::from(screen.is_interlaced)),
            (Y_COEFF, 0x8040),
        ]);
        [0, BANK_BYTES].into_iter().for_each(write_regions);
        let frames = Self { screen, bank: 0, is_rendering: false };
        frames.begin(SHARED_BYTES);
        frames
    }

    /// Returns once no frame is being rendered.
    pub(super) fn wait_for_render(&self) {
        if self.is_rendering {
            Event::RenderDone.wait();
        }
    }

    /// Follows the end of every list. At the next vertical blank it shows the frame before, calls
    /// `between`, and starts to render this one.
    pub(super) fn present(&mut self, background: Color, between: impl FnOnce()) {
        /// One word after x, y and z in each of the background's vertices.
        const SKIP_ONE: u32 = 1 << 24;
        keys::request();
        write_background(self.bank, background);
        List::ALL.iter().for_each(|list| list.done().wait());
        self.wait_for_render();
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
        keys::latch();
    }

    /// Readies the tile accelerator for a frame whose polygons may take so many bytes.
    pub(super) fn begin(&self, polygon_bytes: u32) {
        let blocks_of_32 = List::ALL.iter().fold(0, |all, &list| all | 3 << (4 * list as u32));
        let lists = self.bank + OBJECT_LISTS;
        List::ALL.iter().for_each(|list| list.done().clear());
        write_all(&[
            (TA_ISP_BASE, self.bank),
            (TA_ISP_LIMIT, self.bank + polygon_bytes),
            (TA_OL_BASE, lists),
            (TA_NEXT_OPB_INIT, lists + List::ALL.len() as u32 * FIRST_BLOCKS_BYTES),
            (TA_OL_LIMIT, self.bank + REGIONS - POINTER_BLOCK_BYTES),
            (TA_GLOB_TILE_CLIP, (TILES[1] - 1) << 16 | (TILES[0] - 1)),
            (TA_ALLOC_CTRL, blocks_of_32),
            (TA_LIST_INIT, 1 << 31),
        ]);
        // The start has to land before any vertex does.
        TA_LIST_INIT.read();
    }
}

/// The list of tiles, each with its objects, of which the translucent ones are to be sorted.
/// It opens with one that draws nothing.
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
        let first = bank + OBJECT_LISTS + tile * POINTER_BLOCK_BYTES;
        let [opaque, translucent, holed] = [0, 1, 2].map(|list| first + list * FIRST_BLOCKS_BYTES);
        region(1 + tile).write_words(&[control, opaque, NONE, translucent, NONE, holed]);
    }
}

fn write_background(bank: u32, Color(color): Color) {
    const ISP_GOURAUD_IF_NEARER: u32 = 4 << 29 | 1 << 23;
    let [right, bottom, z] = [WIDTH as f32, HEIGHT as f32, FARTHEST].map(f32::to_bits);
    let plane = VRAM.plus((bank + BACKGROUND) as usize);
    plane.write_words(&[ISP_GOURAUD_IF_NEARER, TSP_OPAQUE, 0]);
    plane.plus(12).write_words(&[0, bottom, z, color, 0, 0, z, color, right, bottom, z, color]);
}
