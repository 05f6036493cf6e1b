//! Mode 4: two pages of 240x160 palette indices.

use tinpan::Color;
use tinpan::chunky::{Area, Chunky, WideWrites};
use tinpan::raster::{Batch, Blit, Brush, Corner, Face, Paints, Quad, Queued, Restore, Surface};

use super::flip::{self, Flipper};
use super::objects::{self, Objects};
use super::texture;
use crate::Screen;
use crate::registers::DISPCNT;

pub(super) const WIDTH: u16 = 240;
pub(super) const HEIGHT: u16 = 160;

const PAGES: [*mut u16; 2] = [0x0600_0000 as _, 0x0600_A000 as _];
const BG_PALETTE: *mut u16 = 0x0500_0000 as _;
const OBJ_PALETTE: *mut u16 = 0x0500_0200 as _;
const OBJECTS_IN_1D: u16 = 0x1040;
const MODE_4_WITH_BG2: u16 = 0x0404;
const FRAME_SELECT: u16 = 0x0010;
const LINE_CYCLES: u32 = 1232;

#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("restore.s"), options(raw));

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("fill.s"),
    include_str!("texture.s"),
    FRACTION = const tinpan::mesh::Texture::FRACTION,
    BASE = const core::mem::offset_of!(tinpan::raster::Perspective, base),
    EXPONENT = const core::mem::offset_of!(tinpan::raster::Perspective, exponent),
    LEAST_NEARNESS = const tinpan::raster::Perspective::LEAST_NEARNESS,
    DISTANCE_RECIPROCALS = sym tinpan::raster::DISTANCE_RECIPROCALS,
    MARGIN = const Quad::MARGIN,
    RECIPROCALS = sym tinpan::raster::HEIGHT_RECIPROCALS,
);

unsafe extern "C" {
    fn tinpan_gba_fill(quad: &Quad, page: *mut u8, index: u32);
    fn tinpan_gba_shade(quad: &Quad, page: *mut u8, indices: u32);
    fn tinpan_gba_fill_batch(job: &[usize; 8]);
    fn tinpan_gba_clear(page: *mut u8);
    fn tinpan_gba_restore(
        to: *mut u8,
        from: *const u8,
        bytes: usize,
        rows: usize,
        plain: *const bool,
    );
}

/// [`Objects::finish`].
type FinishObjects = fn(&mut Objects) -> bool;

/// The screen, double buffered. Showing a picture waits for the vertical blank and reads the keys,
/// as [`VBlank::wait`](crate::VBlank::wait) does. Under `tinpan-game`, a game whose pictures are
/// late waits only when it comes to fill the next.
#[derive(Debug)]
pub struct Pages {
    hidden: Chunky<'static, WideWrites>,
    hidden_index: usize,
    /// Colours wait here for the picture that they belong to.
    palette: &'static mut [u16; 256],
    /// The entries below this include all that have changed.
    changed: usize,
    flipper: Flipper,
    /// From the first sprite on. Other programs do not link them.
    objects: Option<(&'static mut Objects, FinishObjects)>,
    /// Whether each row of the backdrop has one index, as most of a sky does.
    plain_rows: &'static mut [bool; HEIGHT as usize],
}

impl Screen {
    /// Shows one of two pages of 240x160 pixels in 256 colours (mode 4).
    pub fn into_pages(self) -> Pages {
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".ewram.tinpan_gba_pages"))]
        static mut MEMORY: ([u16; 256], [bool; HEIGHT as usize]) = ([0; _], [false; _]);
        let memory = &raw mut MEMORY;
        // SAFETY: this takes the only `Screen`, so it runs once.
        let (palette, plain_rows) = unsafe { &mut *memory };
        DISPCNT.write(MODE_4_WITH_BG2);
        Pages {
            hidden: page(1),
            hidden_index: 1,
            palette,
            changed: 256,
            flipper: Flipper::default(),
            objects: None,
            plain_rows,
        }
    }
}

fn page(index: usize) -> Chunky<'static, WideWrites> {
    // SAFETY: `Pages` took the only `Screen` and holds one page at a time; any byte is an index.
    unsafe { Chunky::from_raw(PAGES[index & 1], WIDTH, HEIGHT, WIDTH) }
}

impl Pages {
    /// The cycles for which the last picture waited to be shown, to within a scan line.
    pub fn idle_cycles(&self) -> u32 {
        u32::from(self.flipper.idle_lines) * LINE_CYCLES
    }

    /// Shows the objects so far at once, and tells whether there are any. It is for timing them
    /// without a wait for the vertical blank.
    #[doc(hidden)]
    pub fn show_objects_now(&mut self) -> bool {
        let has_objects = self.has_objects();
        objects::copy_to_oam();
        has_objects
    }

    /// Ends the picture's objects, and tells whether it has any.
    #[inline(always)]
    fn has_objects(&mut self) -> bool {
        self.objects.as_mut().is_some_and(|(objects, finish)| {
            self.flipper.settle();
            finish(objects)
        })
    }

    /// The asm's target. Not the canvas's own, which a program could swap for a smaller one.
    #[inline(always)]
    pub(super) fn hidden_page(&self) -> *mut u8 {
        PAGES[self.hidden_index & 1].cast()
    }
}

pub(super) type FillFace = extern "C" fn(&Face, &mut Others);

/// How to fill the faces that the asm has no ramp for.
#[repr(C)]
pub(super) struct Others<'a> {
    fill: FillFace,
    pub pages: &'a mut Pages,
    pub paints: Paints<'a>,
}

#[inline(never)]
pub(super) extern "C" fn fill_face(face: &Face, others: &mut Others) {
    face.fill(&others.paints, others.pages);
}

impl Surface for Pages {
    type Canvas = Chunky<'static, WideWrites>;
    const COLORS: usize = 256;
    const HAS_OBJECTS: bool = true;

    fn canvas(&mut self) -> &mut Self::Canvas {
        self.flipper.settle();
        &mut self.hidden
    }

    fn clear(&mut self) {
        self.flipper.settle();
        // SAFETY: it writes one whole page.
        unsafe { tinpan_gba_clear(self.hidden_page()) }
    }

    #[inline(always)]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        // SAFETY: it stays within the page, whatever the corners.
        unsafe { tinpan_gba_fill(quad, self.hidden_page(), ink[0] as u32) }
    }

    #[inline(always)]
    fn shade(&mut self, quad: &Quad, [a, b, c, d]: [u8; 4]) {
        let indices = a as u32 | (b as u32) << 8 | (c as u32) << 16 | (d as u32) << 24;
        // SAFETY: as for `fill`.
        unsafe { tinpan_gba_shade(quad, self.hidden_page(), indices) }
    }

    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        match texture::linked() {
            // SAFETY: it is a page.
            Some(routines) => unsafe { (routines.quad)(quad, self.hidden_page(), brush) },
            None => brush.fill(quad, &mut self.hidden),
        }
    }

    fn fill_batch(&mut self, batch: Batch) {
        self.flipper.settle();
        let (faces, buckets, paints) = batch.into_parts();
        let ([first, levels], [second, _]) = (paints.ramp(0), paints.ramp(1));
        let (page, buckets) = (self.hidden_page(), buckets.as_mut_ptr_range());
        let fill = texture::linked().map_or(fill_face as FillFace, |routines| routines.face);
        let mut others = Others { fill, pages: self, paints };
        let job = [
            faces.as_ptr().expose_provenance(),
            faces.len(),
            buckets.start.expose_provenance(),
            buckets.end.expose_provenance(),
            page.expose_provenance(),
            usize::from(second.wrapping_sub(first)) << 8 | usize::from(first),
            // The asm works on four levels in a word.
            if levels <= 128 { levels.into() } else { 0 },
            (&raw mut others).expose_provenance(),
        ];
        // SAFETY: it checks each link, stays within the page, and gives `others` to its `fill`.
        unsafe { tinpan_gba_fill_batch(&job) }
    }

    fn fill_rectangle(&mut self, area: Area, index: u8) {
        let Area { left, top, right, bottom } = area.intersection(ALL);
        if left < right && top < bottom {
            self.flipper.settle();
            let corner = |x: u16, y: u16| Corner { x: (x << 4) as i16, y: (y << 4) as i16 };
            let corners = [
                corner(left, top),
                corner(left, bottom),
                corner(right, bottom),
                corner(right, top),
            ];
            self.fill(&Quad(corners), [index; 2]);
        }
    }

    #[inline(never)]
    fn blit(&mut self, blit: &Blit) {
        self.flipper.settle();
        let place = blit.place([blit.width, blit.height]);
        // SAFETY: it is a page.
        unsafe { super::blit::draw::<false>(self.hidden_page(), blit, place) }
    }

    #[inline(never)]
    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        self.flipper.settle();
        // SAFETY: it is a page.
        unsafe { super::blit::draw::<true>(self.hidden_page(), blit, blit.place(size)) }
    }

    fn show_objects(&mut self, queued: &Queued) -> usize {
        self.flipper.settle();
        let (objects, _) = self.objects.get_or_insert_with(|| {
            // The objects' palette is a copy of the page's.
            self.changed = self.palette.len();
            flip::call_at_change(objects::copy_to_oam);
            // SAFETY: there is one `Pages`, which keeps them.
            (unsafe { Objects::take() }, Objects::finish)
        });
        objects.add(queued)
    }

    fn set_color(&mut self, index: u8, color: Color) {
        let [red, green, blue] = color.channels().map(|channel| u16::from(channel >> 3));
        let entry = blue << 10 | green << 5 | red;
        if core::mem::replace(&mut self.palette[usize::from(index)], entry) != entry {
            self.changed = self.changed.max(usize::from(index) + 1);
        }
    }

    fn show(&mut self, _: Area) {
        let changed = core::mem::take(&mut self.changed);
        let objects = if self.has_objects() { OBJECTS_IN_1D } else { 0 };
        let control = MODE_4_WITH_BG2 | objects | (FRAME_SELECT * self.hidden_index as u16);
        self.flipper.flip(control, changed > 0);
        for (index, &color) in self.palette.iter().enumerate().take(changed) {
            // SAFETY: the background palette has 256 entries, and the screen is ours.
            unsafe { BG_PALETTE.add(index).write_volatile(color) }
            if self.objects.is_some() {
                // SAFETY: so has that of the objects.
                unsafe { OBJ_PALETTE.add(index).write_volatile(color) }
            }
        }
        self.hidden_index ^= 1;
        self.hidden = page(self.hidden_index);
    }
}

const ALL: Area = Area::new(0, 0, WIDTH, HEIGHT);

fn check_size(backdrop: &Chunky<WideWrites>) {
    let is_aligned = backdrop.as_ptr().cast::<u32>().is_aligned();
    let is_whole = backdrop.area() == ALL && backdrop.stride() == WIDTH;
    assert!(is_whole && is_aligned, "the backdrop is not laid out as the screen is");
}

impl Restore for Pages {
    const PAGES: usize = 2;

    fn inspect(&mut self, backdrop: &Self::Canvas) {
        check_size(backdrop);
        for (y, is_plain) in self.plain_rows.iter_mut().enumerate() {
            // SAFETY: this is one of its rows, which start on multiples of 4.
            let row: &[u32; WIDTH as usize / 4] =
                unsafe { &*backdrop.as_ptr().add(y * usize::from(WIDTH)).cast() };
            let first = row[0];
            *is_plain = first == first.rotate_left(8) && row.iter().all(|&word| word == first);
        }
    }

    fn paint(&mut self, backdrop: &mut Self::Canvas, blit: &Blit, place: [i32; 4]) {
        check_size(backdrop);
        // SAFETY: that has been checked.
        unsafe { super::blit::draw::<false>(backdrop.as_ptr(), blit, place) }
    }

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        check_size(backdrop);
        self.flipper.settle();
        let area = area.intersection(ALL);
        if !area.is_empty() {
            let bytes = (area.columns().end - (area.columns().start & !3)).next_multiple_of(16);
            let left = (area.columns().start & !3).min(usize::from(WIDTH) - bytes);
            let start = area.rows().start * usize::from(WIDTH) + left;
            // SAFETY: the rectangle is in both pictures.
            unsafe {
                let (to, from) = (self.hidden_page().add(start), backdrop.as_ptr().add(start));
                tinpan_gba_restore(
                    to,
                    from,
                    bytes,
                    area.rows().len(),
                    self.plain_rows[area.rows()].as_ptr(),
                );
            }
        }
    }
}
