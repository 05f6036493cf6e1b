//! Sprites in the form of the planes.
//!
//! A *cell* is a byte of each plane, which one `movep` writes, and a *strip* is the cells under each
//! other. A sprite is kept for each place within a cell at which it has been drawn. Each of its
//! strips is runs of opaque cells and of masked ones, so transparent cells take no time.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::null;

use tinpan::raster::{Blit, Record};

use super::{Bitplanes, Planes};

pub(super) const LONGEST_RUN: usize = 16;

/// Where the asm's code for a run of each kind ends. A run whose code is at 0 ends its strip.
pub(super) const MASKED_END: usize = 16 + 12 * LONGEST_RUN;
pub(super) const OPAQUE_END: usize = MASKED_END + 16 + 6 * LONGEST_RUN;

pub(super) const BUCKETS: usize = 512;
const WORDS: usize = 30 * 1024;

/// All that a prepared sprite depends on.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Key {
    width: u16,
    height: u8,
    /// Its flips and whether it is solid, times 8, plus its place within a cell.
    variant: u8,
    pixels: *const u8,
    /// The version of its inks, or its solid index.
    inks: u32,
}

/// The start of a prepared sprite. A word for each strip follows, with the bytes from the first of
/// those words to the strip's runs.
#[repr(C)]
pub(super) struct Entry {
    /// In the same bucket.
    next: *const Entry,
    key: Key,
    /// The lowest y at which all of it is on the screen.
    lowest: u16,
    strips: u16,
}

/// What the asm needs of an image to find the key of a record.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Sheet {
    pub version: u32,
    pixels: *const u8,
    width: u16,
    height: u8,
    unused: u8,
    frame_bytes: u16,
    frames: u16,
}

/// It is emptied when it is full.
#[repr(C)]
pub(super) struct Cache {
    buckets: [*const Entry; BUCKETS],
    /// By the palette's numbers for images.
    pub sheets: [Sheet; 128],
    /// Each value of a pixel as the last of a cell, for the sprite that is being prepared.
    in_cell: [u32; 256],
    used: usize,
    words: MaybeUninit<[u16; WORDS]>,
}

impl Key {
    /// With no place within a cell, if the sprite is of a size that can be kept.
    #[inline(always)]
    pub fn of<const ZOOM: u16>(blit: &Blit) -> Option<Self> {
        let Blit { width, height, stride, pixels, .. } = *blit;
        let flags = (u8::from(blit.flip_x) * Record::FLIP_X)
            | (u8::from(blit.flip_y) * Record::FLIP_Y)
            | (u8::from(blit.solid.is_some()) * Record::SOLID);
        let (screen, inks) = (Planes::<ZOOM>::AREA, blit.solid.map_or(blit.version, u32::from));
        let fits = (1..=stride.min(2 * screen.right)).contains(&width)
            && (1..=screen.bottom).contains(&height)
            && usize::from(stride) * usize::from(height) <= pixels.len();
        let (height, variant, pixels) = (height as u8, flags << 3, pixels.as_ptr());
        fits.then_some(Self { width, height, variant, pixels, inks })
    }

    /// As the asm finds it.
    fn bucket(&self) -> usize {
        let [high, low] = (self.pixels.addr() as u16 >> 4).to_be_bytes();
        usize::from(u16::from_be_bytes([high, low.wrapping_add(self.variant)])) % BUCKETS
    }
}

impl Sheet {
    const NONE: Self = Self {
        version: 0,
        pixels: null(),
        width: 0,
        height: 0,
        unused: 0,
        frame_bytes: 0,
        frames: 0,
    };

    /// Of an image with all its frames. It has none if they cannot be kept.
    pub fn of<const ZOOM: u16>(sheet: &Blit) -> Self {
        let (version, bytes) =
            (sheet.version, usize::from(sheet.stride) * usize::from(sheet.height));
        match (Key::of::<ZOOM>(sheet), u16::try_from(bytes)) {
            (Some(Key { pixels, width, height, .. }), Ok(frame_bytes)) => {
                let frames = (sheet.pixels.len() / bytes).try_into().unwrap_or(u16::MAX);
                Self { version, pixels, width, height, unused: 0, frame_bytes, frames }
            }
            _ => Self { version, ..Self::NONE },
        }
    }
}

impl Cache {
    pub const fn new() -> Self {
        let (buckets, sheets) = ([null(); _], [Sheet::NONE; _]);
        Self { buckets, sheets, in_cell: [0; _], used: 0, words: MaybeUninit::uninit() }
    }

    /// Prepares the sprite of which `key` is [`Key::of`], unless it is too large even alone.
    #[cold]
    pub fn add<const ZOOM: u16>(&mut self, key: Key, blit: &Blit) -> bool {
        let phase = blit.x as u8 % Bitplanes::<ZOOM>::CELL_PIXELS as u8;
        let key = Key { variant: key.variant | phase, ..key };
        let inked = self.in_cell.iter_mut().zip(blit.inks).take(usize::from(blit.colors) + 1);
        for (bits, &ink) in inked.skip(1) {
            *bits = Bitplanes::<ZOOM>::IN_CELL[usize::from(blit.solid.unwrap_or(ink) % 16)];
        }
        loop {
            let was_empty = self.used == 0;
            if self.try_add::<ZOOM>(key, blit, phase.into()).is_some() {
                return true;
            }
            (self.used, self.buckets) = (0, [null(); _]);
            if was_empty {
                return false;
            }
        }
    }

    fn reserve(&mut self, words: usize) -> Option<*mut u16> {
        let start = self.words.as_mut_ptr().cast::<u16>().wrapping_add(self.used);
        (words <= WORDS - self.used).then(|| {
            self.used += words;
            start
        })
    }

    #[inline(never)]
    fn try_add<const ZOOM: u16>(&mut self, key: Key, blit: &Blit, phase: usize) -> Option<()> {
        let (cell_pixels, width) = (Bitplanes::<ZOOM>::CELL_PIXELS, usize::from(key.width));
        let strips = (phase + width).div_ceil(cell_pixels);
        let entry = self.reserve(size_of::<Entry>() / 2 + strips)?.cast::<Entry>();
        let (offsets, mut cells) =
            (entry.wrapping_add(1).cast::<u16>(), [MaybeUninit::uninit(); 200]);
        let cells = &mut cells[..key.height.into()];
        for strip in 0..strips {
            let offset = self.reserve(0)?.addr() - offsets.addr();
            let end = (strip + 1) * cell_pixels - phase;
            let columns = end.saturating_sub(cell_pixels)..end.min(width);
            // SAFETY: the word was reserved with the entry. `Key::of` found all the pixels there,
            // and `read_strip` writes every cell.
            let cells = unsafe {
                offsets.add(strip).write(offset as u16);
                read_strip::<ZOOM>(blit, &self.in_cell, end - columns.end, columns, cells);
                cells.assume_init_ref()
            };
            self.add_strip(cells, Planes::<ZOOM>::STRIDE)?;
        }
        let next = core::mem::replace(&mut self.buckets[key.bucket()], entry);
        let lowest = Planes::<ZOOM>::AREA.bottom - blit.height;
        // SAFETY: it was reserved.
        unsafe { entry.write_unaligned(Entry { next, key, lowest, strips: strips as u16 }) };
        Some(())
    }

    #[inline(never)]
    fn add_strip(&mut self, mut cells: &[Cell], stride: u16) -> Option<()> {
        let mut row = 0;
        while let [[_, kept], rest @ ..] = cells {
            if *kept == u32::MAX {
                (cells, row) = (rest, row + 1);
                continue;
            }
            // One opaque cell does not pay for a run of its own.
            let starts_opaque = |cells: &[Cell]| matches!(cells, [[_, 0], [_, 0], ..]);
            let (is_opaque, mut count) = (starts_opaque(cells), 1);
            while let Some(rest @ [[_, kept], ..]) = cells.get(count..)
                && count < LONGEST_RUN
                && if is_opaque { *kept == 0 } else { *kept != u32::MAX && !starts_opaque(rest) }
            {
                count += 1;
            }
            let (run, code, longs) = match is_opaque {
                true => (&cells[..count], OPAQUE_END - 6 * count, count),
                false => (&cells[..count], MASKED_END - 12 * count, 2 * count),
            };
            (cells, row) = (&cells[count..], row + count as u16);
            let head = self.reserve(3 + 2 * longs)?.cast::<[u16; 3]>();
            // SAFETY: the head and the longs have just been reserved, and the 68000 aligns nothing
            // beyond a word.
            unsafe {
                head.write([row << 8 | count as u16, code as u16, row * stride]);
                let mut next = head.add(1).cast::<u32>();
                for &[bits, kept] in run {
                    if !is_opaque {
                        next.write_volatile(kept);
                        next = next.add(1);
                    }
                    next.write_volatile(bits);
                    next = next.add(1);
                }
            }
        }
        // SAFETY: likewise.
        unsafe { self.reserve(3)?.cast::<[u16; 3]>().write([0; 3]) };
        Some(())
    }
}

/// The bits that its pixels set, and those that are left alone.
type Cell = [u32; 2];

/// Packs the `columns` of each row, and then `gap` transparent ones.
///
/// # Safety
/// The sprite has those pixels in as many rows as there are cells.
#[inline(never)]
unsafe fn read_strip<const ZOOM: u16>(
    blit: &Blit,
    in_cell: &[u32; 256],
    gap: usize,
    columns: Range<usize>,
    cells: &mut [MaybeUninit<Cell>],
) {
    let (width, stride, first) = (usize::from(blit.width), blit.stride as isize, columns.start);
    let (column, across) = if blit.flip_x { (width - 1 - first, -1) } else { (first, 1) };
    let (top, down) = if blit.flip_y { (cells.len() as isize - 1, -stride) } else { (0, stride) };
    let mut row = blit.pixels.as_ptr().wrapping_add(column).wrapping_offset(top * stride);
    let (count, shift) = (columns.len() as u16, gap as u16 * ZOOM);
    for cell in cells {
        let (mut bits, mut opaque, mut pixel) = (0, 0_u16, row);
        let mut take = || {
            // SAFETY: the caller's promise.
            let value = unsafe { pixel.read() };
            bits = bits << ZOOM | in_cell[usize::from(value)];
            opaque = opaque << ZOOM | if value == 0 { 0 } else { (1 << ZOOM) - 1 };
            pixel = pixel.wrapping_offset(across);
        };
        // Most cells are whole, and a loop of a fixed length is unrolled.
        if count == 8 / ZOOM {
            (0..8 / ZOOM).for_each(|_| take());
        } else {
            (0..count).for_each(|_| take());
            (bits, opaque) = (bits << shift, opaque << shift);
        }
        cell.write([bits, KEPT[usize::from(opaque as u8)]]);
        row = row.wrapping_offset(down);
    }
}

/// For the opaque bits of one plane, the others of all four.
static KEPT: [u32; 256] = {
    let (mut table, mut opaque) = ([0; _], 0);
    while opaque < table.len() {
        table[opaque] = u32::from_ne_bytes([!opaque as u8; 4]);
        opaque += 1;
    }
    table
};
