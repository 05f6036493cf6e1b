//! Sprites and letters, which are turned into planes once and then drawn from a cache.
//!
//! A *cell* is a byte of each plane, which one `movep` writes, and a *strip* is the cells under each
//! other. A sprite is kept for each place within a cell at which it has been drawn. Each of its
//! strips is runs of opaque cells and of masked ones, and transparent cells take no time.

use core::mem::MaybeUninit;

use tinpan::raster::{Blit, Surface};

use super::{Bitplanes, Planes};

const LONGEST_RUN: usize = 16;

/// Where the asm's code for a run of each kind ends. A run that starts at 0 ends its strip.
const MASKED_END: usize = 32 + 12 * LONGEST_RUN;
const OPAQUE_END: usize = MASKED_END + 16 + 6 * LONGEST_RUN;

const CACHE_WORDS: usize = 30 * 1024;
const BUCKETS: usize = 256;

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("sprites.s"),
    longest_run = const LONGEST_RUN,
    masked_end = const MASKED_END,
    opaque_end = const OPAQUE_END,
);

unsafe extern "C" {
    fn tinpan_st_sprite_1(runs: *const u16, cell: *mut u8, count: usize, y: i32);
    fn tinpan_st_sprite_2(runs: *const u16, cell: *mut u8, count: usize, y: i32);
    fn tinpan_st_clipped_sprite_1(runs: *const u16, cell: *mut u8, count: usize, y: i32);
    fn tinpan_st_clipped_sprite_2(runs: *const u16, cell: *mut u8, count: usize, y: i32);
}

/// All that a prepared sprite depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
struct Key {
    pixels: *const u8,
    /// The version of its inks, or its solid index.
    inks: u32,
    /// Its place within a cell, its flips, and whether it is solid.
    variant: u16,
    width: u16,
    height: u16,
}

/// The start of a prepared sprite. A word for each strip follows, with the bytes from here to its runs.
#[repr(C)]
struct Entry {
    key: Key,
    strips: u16,
    /// In the same bucket.
    next: *const Entry,
}

/// It is emptied when it is full.
struct Cache {
    buckets: [*const Entry; BUCKETS],
    used: usize,
    words: MaybeUninit<[u16; CACHE_WORDS]>,
}

static mut CACHE: Cache =
    Cache { buckets: [core::ptr::null(); _], used: 0, words: MaybeUninit::uninit() };

impl Key {
    #[inline(always)]
    fn of(blit: &Blit) -> Self {
        let flags = u8::from(blit.flip_x) << 3 | u8::from(blit.flip_y) << 4;
        let (inks, flags) = blit.solid.map_or((blit.version, flags), |it| (it.into(), flags | 32));
        let (width, height) = (blit.width, blit.height);
        Self { pixels: blit.pixels.as_ptr(), inks, variant: flags.into(), width, height }
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        // Frames are often a power of two apart.
        let address = self.pixels.addr() as u16;
        usize::from((address >> 2 ^ address >> 8).wrapping_add(self.variant)) % BUCKETS
    }
}

impl Cache {
    #[inline(always)]
    fn find(&self, key: &Key) -> Option<&Entry> {
        let mut next = self.buckets[key.bucket()];
        loop {
            // SAFETY: a link is null or leads to an entry.
            let entry = unsafe { next.as_ref() }?;
            if entry.key == *key {
                return Some(entry);
            }
            next = entry.next;
        }
    }

    fn push(&mut self, words: [u16; 2]) -> Option<()> {
        let start = self.reserve(2)?;
        // SAFETY: they have just been reserved.
        unsafe { start.cast::<[u16; 2]>().write(words) };
        Some(())
    }

    fn reserve(&mut self, words: usize) -> Option<*mut u16> {
        let start = self.words.as_mut_ptr().cast::<u16>().wrapping_add(self.used);
        (words <= CACHE_WORDS - self.used).then(|| {
            self.used += words;
            start
        })
    }

    /// Prepares a sprite that is `phase` pixels into its first cell, if there is room.
    #[inline(never)]
    fn add<const ZOOM: u16>(&mut self, key: Key, blit: &Blit, phase: usize) -> Option<*mut Entry> {
        let cell_pixels = Bitplanes::<ZOOM>::CELL_PIXELS;
        let (width, height) = (usize::from(key.width), usize::from(key.height));
        let strips = (phase + width).div_ceil(cell_pixels);
        let entry = self.reserve(size_of::<Entry>() / 2 + strips)?.cast::<Entry>();
        let cells = &mut [[0; 2]; 200][..height];
        for strip in 0..strips {
            let offset = self.reserve(0)?.addr() - entry.addr();
            // SAFETY: it is among the words after the entry.
            unsafe { entry.add(1).cast::<u16>().add(strip).write(offset as u16) };
            for (cell, row) in cells.iter_mut().zip(blit.pixels.chunks(blit.stride.into())) {
                let row = &row[..width];
                *cell = Bitplanes::<ZOOM>::pack(|place| {
                    let x = (strip * cell_pixels + place).wrapping_sub(phase);
                    let pixel =
                        *row.get(if blit.flip_x { (width - 1).wrapping_sub(x) } else { x })?;
                    (pixel != 0).then(|| blit.solid.unwrap_or(blit.inks[usize::from(pixel)]))
                });
            }
            if blit.flip_y {
                cells.reverse();
            }
            self.add_strip(cells, Planes::<ZOOM>::STRIDE)?;
        }
        let next = core::mem::replace(&mut self.buckets[key.bucket()], entry);
        // SAFETY: it was reserved, and the 68000 aligns nothing beyond a word.
        unsafe { entry.write(Entry { key, strips: strips as u16, next }) };
        Some(entry)
    }

    fn add_strip(&mut self, cells: &[[u32; 2]], stride: u16) -> Option<()> {
        let halves = |long: u32| [(long >> 16) as u16, long as u16];
        let kept = |row: usize| cells.get(row).map_or(u32::MAX, |&[_, kept]| kept);
        // One opaque cell does not pay for a run of its own.
        let starts_opaque = |row: usize| kept(row) == 0 && kept(row + 1) == 0;
        let mut row = 0;
        while row < cells.len() {
            let is_opaque = starts_opaque(row);
            let belongs = |&row: &usize| match is_opaque {
                true => kept(row) == 0,
                false => kept(row) != u32::MAX && !starts_opaque(row),
            };
            let count = (row..row + LONGEST_RUN).take_while(belongs).count();
            if count > 0 {
                let code = if is_opaque { OPAQUE_END - 6 * count } else { MASKED_END - 12 * count };
                self.push([code as u16, (row + count) as u16 * stride])?;
            }
            for &[bits, kept] in &cells[row..row + count] {
                if !is_opaque {
                    self.push(halves(kept))?;
                }
                self.push(halves(bits))?;
            }
            row += count.max(1);
        }
        self.push([0; 2])
    }
}

impl<const ZOOM: u16> Planes<ZOOM> {
    #[inline(never)]
    pub(super) fn blit_sprite(&mut self, blit: &Blit) {
        let page = self.page();
        self.draw_cached(page, Key::of(blit), blit.x, blit.y, || *blit);
    }

    #[inline(never)]
    pub(super) fn blit_sprites(&mut self, sheet: &Blit, frames: &[u8]) {
        let (page, key) = (self.page(), Key::of(sheet));
        sheet.each_in_row(frames, Self::AREA.right, |&Blit { pixels, x, y, .. }| {
            let key = Key { pixels: pixels.as_ptr(), ..key };
            self.draw_cached(page, key, x, y, || Blit { pixels, x, ..*sheet });
        });
    }

    #[inline(always)]
    fn draw_cached<'a>(
        &mut self,
        page: *mut u16,
        key: Key,
        x: i16,
        y: i16,
        blit: impl Fn() -> Blit<'a>,
    ) {
        let cell_pixels = Bitplanes::<ZOOM>::CELL_PIXELS as i16;
        let key = Key { variant: key.variant | (x & (cell_pixels - 1)) as u16, ..key };
        let cache = &raw const CACHE;
        // SAFETY: only the only `Planes` reaches the cache.
        let Some(entry) = unsafe { &*cache }.find(&key).or_else(|| self.prepare(&key, &blit()))
        else {
            return;
        };
        let first = x >> cell_pixels.ilog2();
        let (left, right) = (first.max(0), (first + entry.strips as i16).min(40));
        let (height, rows) = (key.height as i16, Self::AREA.bottom as i16);
        let routine = match (y as u16 <= (rows - height) as u16, ZOOM) {
            _ if left >= right => return,
            (true, 1) => tinpan_st_sprite_1,
            (true, _) => tinpan_st_sprite_2,
            _ if y <= -height || y >= rows => return,
            (false, 1) => tinpan_st_clipped_sprite_1,
            (false, _) => tinpan_st_clipped_sprite_2,
        };
        let offset = y * Self::STRIDE as i16 + ((left & !1) << 2 | left & 1);
        let (entry, cell) = (&raw const *entry, page.cast::<u8>().wrapping_offset(offset.into()));
        // SAFETY: those strips are the entry's and on the page, and so are the rows that it draws.
        unsafe {
            let runs = entry.add(1).cast::<u16>().add(usize::from((left - first) as u16)).read();
            routine(entry.byte_add(runs.into()).cast(), cell, (right - left) as usize, y.into());
        }
    }

    /// Adds a sprite to the cache. One that can never be there is drawn instead.
    #[cold]
    #[inline(never)]
    fn prepare(&mut self, key: &Key, blit: &Blit) -> Option<&'static Entry> {
        let Blit { width, height, stride, pixels, x, .. } = *blit;
        let is_whole = (1..=stride).contains(&width)
            && usize::from(stride) * usize::from(height) <= pixels.len();
        if is_whole && height <= Self::AREA.bottom && width <= 2 * Self::AREA.right {
            let (cache, phase) = (&raw mut CACHE, x as usize % Bitplanes::<ZOOM>::CELL_PIXELS);
            // SAFETY: only the only `Planes` reaches the cache, and it keeps no entry across this.
            let cache = unsafe { &mut *cache };
            loop {
                let was_empty = cache.used == 0;
                if let Some(entry) = cache.add::<ZOOM>(*key, blit, phase) {
                    // SAFETY: it has just been written.
                    return Some(unsafe { &*entry });
                }
                (cache.used, cache.buckets) = (0, [core::ptr::null(); _]);
                if was_empty {
                    break;
                }
            }
        }
        blit.draw(self.canvas());
        None
    }
}
