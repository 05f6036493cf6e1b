//! A rotozoomer and a tunnel, which fill the [`Planes`] of 160x100 with a repeating texture.
//!
//! Both take each texel from a [`Texture`] that is stored ready for the c2p, so there is no chunky
//! picture in between. A [`Rotozoom`] turns and scales the texture. A [`Warp`] is a table with a
//! texel for each pixel, across which the texture slides: a tunnel, a floor or a lens.
//! `examples/effects.rs` shows both.
//!
//! ```no_run
//! # use core::mem::MaybeUninit;
//! # use tinpan_atari_st::prelude::*;
//! use tinpan_atari_st::effects::{Rotozoom, Texture, TextureMemory};
//!
//! # fn game(atari: Atari, memory: &mut MaybeUninit<TextureMemory>) {
//! let mut planes = planes!(atari.screen, atari.palette);
//! let texture = Texture::new(memory, |u, v| (u ^ v) / 4);
//! planes.rotozoom(&texture, &Rotozoom::new([32, 32], Angle::degrees(30), Fixed::ONE));
//! planes.present();
//! # }
//! ```

use core::marker::PhantomData;
use core::mem::MaybeUninit;

pub use tinpan_atari_st_reference::effects::{Rotozoom, SIDE, tunnel};

use crate::c2p::doubled;
use crate::planes::Planes;

/// The code for four pixels, where in it each one's offset is, and what is added to that offset.
const CELL_BYTES: usize = 24;
const PLACES: [usize; 4] = [2, 6, 10, 16];
const OFFSETS: [i16; 4] = [0, 1, 2, 512];

/// The code for 40 cells, and the step to the next row.
type RowCode = [u16; 40 * CELL_BYTES / 2 + 2];

/// The planes of three pixels, by their indices.
type Table = [u32; 4096];

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("effects.s"),
    corner = const core::mem::offset_of!(Rotozoom, corner),
    across = const core::mem::offset_of!(Rotozoom, across),
    down = const core::mem::offset_of!(Rotozoom, down),
    cell_bytes = const CELL_BYTES,
    place_0 = const PLACES[0],
    place_1 = const PLACES[1],
    place_2 = const PLACES[2],
    place_3 = const PLACES[3],
    offset_1 = const OFFSETS[1],
    offset_2 = const OFFSETS[2],
    offset_3 = const OFFSETS[3],
);

unsafe extern "C" {
    static tinpan_st_texel_row: RowCode;
    fn tinpan_st_rotozoom(turn: &Rotozoom, page: *mut u16, middle: *const u8, table: *const Table);
    fn tinpan_st_warp(code: *const u16, page: *mut u16, first: *const u8, table: *const Table);
}

/// The 160 KB that a [`Texture`] takes.
#[repr(C)]
pub struct TextureMemory {
    /// The texture two times across and down, so that no sum of two offsets has to wrap. Each row
    /// has its texels as the first three pixels of a cell, and then as the fourth.
    rows: [[[u32; 128]; 2]; 128],
    /// Room for a table that starts on a multiple of its size.
    tables: [Table; 2],
}

/// 64x64 palette indices, in the form that the effects read.
#[derive(Debug)]
pub struct Texture<'m> {
    /// The texel (0, 0) that has 64 rows above it.
    middle: *const u8,
    table: *const Table,
    memory: PhantomData<&'m TextureMemory>,
}

impl<'m> Texture<'m> {
    /// Gives each texel the `index` for its u and v. It takes about a third of a second.
    pub fn new(
        memory: &'m mut MaybeUninit<TextureMemory>,
        mut index: impl FnMut(u8, u8) -> u8,
    ) -> Self {
        let planes: [u32; 16] = core::array::from_fn(|index| doubled(index as u8));
        let rows = memory.as_mut_ptr().cast::<[[u32; 64]; 4]>();
        let table = rows.wrapping_add(128).cast::<Table>();
        let table = table.map_addr(|at| at.next_multiple_of(size_of::<Table>()));
        for at in 0..4096 {
            let entry = planes[at >> 8] << 6 | planes[at & 15] << 4 | planes[at >> 4 & 15] << 2;
            // SAFETY: the table is within the room for two.
            unsafe { table.cast::<u32>().add(at).write(entry) };
        }
        for v in 0..SIDE {
            let indices: [_; 64] = core::array::from_fn(|u| u16::from(index(u as u8, v) % 16));
            // A word whose upper byte is for the first pixel and whose lower is for the second, and
            // a word for the third: parts of the address of their entry.
            let parts = indices.map(|index| {
                u32::from(table.addr() as u16 | index << 10 | index << 2) << 16
                    | u32::from(index << 6)
            });
            let last = indices.map(|index| planes[usize::from(index)]);
            for row in [v, v + SIDE] {
                // SAFETY: it is one of the 128.
                unsafe { rows.add(row.into()).write([parts, parts, last, last]) };
            }
        }
        Self { middle: rows.wrapping_add(64).cast(), table, memory: PhantomData }
    }
}

/// The bytes from a texel to the one so far on, with v taken as -32 to 31.
fn offset([u, v]: [u8; 2]) -> i16 {
    (u16::from(v) << 10 | u16::from(u % SIDE) << 2) as i16
}

/// The 94 KB that a [`Warp`] takes.
#[repr(C)]
pub struct WarpMemory {
    rows: [RowCode; 100],
    end: u16,
}

/// A texel for each pixel of the screen, kept as the code that draws it.
#[derive(Debug)]
pub struct Warp<'m> {
    code: *const u16,
    memory: PhantomData<&'m WarpMemory>,
}

impl<'m> Warp<'m> {
    /// Gives each pixel the u and v that `texel` has for its x and y. [`tunnel`] is such a function,
    /// with which this takes about two seconds.
    pub fn new(
        memory: &'m mut MaybeUninit<WarpMemory>,
        mut texel: impl FnMut(u8, u8) -> [u8; 2],
    ) -> Self {
        const RTS: u16 = 0x4E75;
        let rows = memory.as_mut_ptr().cast::<RowCode>();
        for y in 0..100 {
            // SAFETY: only `rotozoom` writes to that code, and no interrupt handler calls it.
            let mut code = unsafe { (&raw const tinpan_st_texel_row).read_volatile() };
            for (cell, x) in code.chunks_exact_mut(CELL_BYTES / 2).zip((0..160).step_by(4)) {
                for pixel in 0..4 {
                    cell[PLACES[pixel] / 2] =
                        (offset(texel(x + pixel as u8, y)) + OFFSETS[pixel]) as u16;
                }
            }
            // SAFETY: it is one of the 100.
            unsafe { rows.add(y.into()).write(code) };
        }
        // SAFETY: that is the last field.
        unsafe { rows.add(100).cast::<u16>().write(RTS) };
        Self { code: rows.cast(), memory: PhantomData }
    }
}

impl Planes<2> {
    /// Fills the page with `texture`, turned and scaled.
    pub fn rotozoom(&mut self, texture: &Texture, turn: &Rotozoom) {
        // SAFETY: any two offsets from the middle are in the texture, whose parts are in its table.
        unsafe { tinpan_st_rotozoom(turn, self.page(), texture.middle, texture.table) }
    }

    /// Fills the page with `texture` through `warp`, with `shift` added to each pixel's u and v.
    pub fn warp(&mut self, texture: &Texture, warp: &Warp, shift: [u8; 2]) {
        let first = texture.middle.wrapping_offset(offset(shift).into());
        // SAFETY: as above, and `Warp::new` wrote the code.
        unsafe { tinpan_st_warp(warp.code, self.page(), first, texture.table) }
    }
}
