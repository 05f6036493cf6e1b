//! Drawing straight into the screen's bit planes, with no c2p.
//!
//! The Atari's screen is planar: each of a pixel's four bits is in a word of its own, beside the
//! same bit of 15 neighbours. One write therefore fills many pixels, which makes flat polygons and
//! sprites faster to draw in place than to draw as bytes and convert.
//!
//! [`Planes`] is two such pages that take turns on the screen. Its `ZOOM` is 2 for 160x100 doubled
//! pixels, or 1 for 320x200. It is a [`Surface`], so [`graphics!`](crate::graphics!) can draw
//! meshes, sprites and text on it, and it is what `tinpan-game` uses. By itself it draws 2D
//! polygons and [effects](crate::effects):
//!
//! ```no_run
//! # use tinpan_atari_st::prelude::*;
//! # fn game(atari: Atari) {
//! let mut planes = planes!(atari.screen, atari.palette, 320 x 200);
//! planes.set_colour(1, Colour::rgb(15, 8, 0));
//! for x in (0..=320).cycle() {
//!     planes.clear_area(Area::ALL);
//!     planes.fill_polygon(&[[x, 20], [60, 180], [260, 150]], 1);
//!     planes.present();
//! }
//! # }
//! ```

mod bitplanes;
mod polygon;
mod scratch;
mod sprite_cache;
mod sprites;

use core::mem::{MaybeUninit, replace};

pub use bitplanes::Bitplanes;
use tinpan::chunky::{Area, Canvas};
use tinpan::raster::{Batch, Blit, Brush, Quad, Queued, Restore, Surface};
use tinpan::{Color, Shading};
pub use tinpan_atari_st_reference::polygon::MOST_CORNERS;
pub use tinpan_atari_st_reference::polygon_stream::{DamagedStream, PolygonStream};

use crate::c2p::Job;
use crate::graphics::batch::{self, Filler};
use crate::graphics::chunky;
use crate::pages::Pages;
pub use crate::pages::PagesMemory;
use crate::palette::NextColours;
use crate::screen::LINE_BYTES;
use crate::{Colour, Doubling, Hardware, Palette, Screen};
use scratch::Scratch;

unsafe extern "C" {
    fn tinpan_st_fill_planes_1(page: *mut u16, quad: &Quad, ink: u32);
    fn tinpan_st_fill_planes_2(page: *mut u16, quad: &Quad, ink: u32);
    fn tinpan_st_fill_planes_quad_1();
    fn tinpan_st_fill_planes_quad_2();
}

/// Takes the screen and the palette and gives [`Planes`](crate::planes::Planes) of 160x100 pixels,
/// all of colour 0. `320 x 200` may follow.
#[macro_export]
macro_rules! planes {
    ($screen:expr, $palette:expr $(, 160 x 100)? $(,)?) => {
        $crate::planes!($screen, $palette, zoom: 2)
    };
    ($screen:expr, $palette:expr, 320 x 200 $(,)?) => {
        $crate::planes!($screen, $palette, zoom: 1)
    };
    ($screen:expr, $palette:expr, zoom: $zoom:expr) => {{
        let screen: $crate::Screen = $screen;
        // SAFETY: this takes the only `Screen`, so it runs once.
        let memory = unsafe { $crate::__memory!($crate::planes::PagesMemory) };
        $crate::planes::Planes::<{ $zoom }>::new(screen, $palette, memory)
    }};
}

/// Two planar pages, of which one is shown while the other is drawn on. So a page starts with the
/// picture before the last. Drawing first waits for it to leave the screen.
#[derive(Debug)]
pub struct Planes<const ZOOM: u16 = 2> {
    /// The back page, or its even lines if they are doubled.
    canvas: Bitplanes<'static, ZOOM>,
    pages: Pages,
    scratch: Scratch<ZOOM>,
    colours: NextColours,
    /// What each page has been drawn on.
    drawn: [Area; 2],
    /// How the last picture over a backdrop differed from the one before.
    changed: [Area; 2],
    has_polygon_masks: bool,
}

impl<const ZOOM: u16> Planes<ZOOM> {
    /// All of its pixels.
    pub const AREA: Area = Bitplanes::<ZOOM>::AREA;

    /// Bytes from one row to the next.
    const STRIDE: u16 = ZOOM * LINE_BYTES;

    /// Shows an empty page. [`planes!`](crate::planes!) calls this.
    pub fn new(screen: Screen, _: Palette, memory: &'static mut MaybeUninit<PagesMemory>) -> Self {
        let pages = Pages::new(screen, memory);
        Self {
            canvas: Self::canvas_of(&pages, pages.back()),
            pages,
            scratch: Scratch::new(),
            colours: NextColours::new(),
            drawn: [Self::AREA; 2],
            changed: [Area::EMPTY; 2],
            has_polygon_masks: false,
        }
    }

    /// Sets an entry of the palette, from the next picture that is shown.
    pub fn set_colour(&mut self, index: u8, colour: Colour) {
        self.colours.set(index, colour);
    }

    /// Sets `area` to index 0.
    pub fn clear_area(&mut self, area: Area) {
        let area = area.intersection(Self::AREA);
        if area == Self::whole_columns(area) {
            self.clear_columns(area);
        } else {
            self.fill_rectangle(area, 0);
        }
    }

    /// Shows the picture from the next frame on, and reads the keys.
    pub fn present(&mut self) {
        self.show(Self::AREA);
    }

    /// The palette index at (`x`, `y`) in the last picture presented, if that is on the screen.
    pub fn shown_pixel(&self, x: usize, y: usize) -> Option<u8> {
        Self::canvas_of(&self.pages, self.pages.front()).pixel(x, y)
    }

    /// The planar words of line `y` (below 200) of the last picture presented.
    ///
    /// # Panics
    /// If there is no such line.
    pub fn line(&self, y: u8) -> [u16; 80] {
        assert!(y < 200, "there is no such line");
        let page = self.pages.address(self.pages.front());
        // SAFETY: the line is in the page.
        unsafe { page.cast::<[u16; 80]>().add(y.into()).read() }
    }

    /// The back page, once it is free and has all that was drawn so far.
    #[inline(always)]
    pub(crate) fn page(&mut self) -> *mut u16 {
        let page = self.page_under_scratch();
        self.scratch.merge(page);
        page
    }

    #[inline(always)]
    fn page_under_scratch(&self) -> *mut u16 {
        self.pages.wait();
        self.pages.address(self.pages.back())
    }

    fn canvas_of(pages: &Pages, page: usize) -> Bitplanes<'static, ZOOM> {
        // SAFETY: a page holds the rows, and is only ever reached through pointers.
        unsafe { Bitplanes::from_raw(pages.address(page), Self::STRIDE) }
    }

    /// The part of `area` that is on the screen, grown to whole words of the planes.
    #[inline(never)]
    fn whole_columns(area: Area) -> Area {
        area.intersection(Self::AREA).in_steps_of(Bitplanes::<ZOOM>::COLUMN_PIXELS)
    }

    /// The job, with no source yet, for an area of whole columns.
    #[inline(always)]
    fn job(page: *mut u16, area: Area) -> Job {
        let column = |x: u16| x / Bitplanes::<ZOOM>::COLUMN_PIXELS;
        let offset = area.top * Self::STRIDE + 8 * column(area.left);
        Job {
            source: core::ptr::null(),
            table: core::ptr::null(),
            screen: page.wrapping_byte_add(offset.into()),
            history: core::ptr::null_mut(),
            columns: column(area.right - area.left),
            rows: area.bottom - area.top,
            source_stride: 0,
            screen_stride: Self::STRIDE,
        }
    }

    /// `area` is whole columns of the screen.
    fn clear_columns(&mut self, area: Area) {
        if !area.is_empty() {
            // SAFETY: the area is in the page.
            unsafe { crate::c2p::tinpan_st_clear_columns(&Self::job(self.page(), area)) }
        }
    }

    /// Copies `area`, grown to whole columns.
    fn copy_columns(from: &Bitplanes<ZOOM>, to: &mut Bitplanes<ZOOM>, area: Area) {
        let area = Self::whole_columns(area);
        if !area.is_empty() {
            let column = area.left / Bitplanes::<ZOOM>::COLUMN_PIXELS;
            let job = Job {
                source: from.column(column, area.top).cast(),
                source_stride: from.stride(),
                screen: to.column(column, area.top).cast(),
                screen_stride: to.stride(),
                ..Self::job(core::ptr::null_mut(), area)
            };
            // SAFETY: the area is in both pictures.
            unsafe { crate::c2p::tinpan_st_copy_columns(&job) }
        }
    }

    /// Doubles the rows within `changed`, and flips the pages.
    fn flip(&mut self, changed: &[Area]) {
        let page = self.page();
        for &area in if ZOOM == 2 { changed } else { &[] } {
            let area = Self::whole_columns(area);
            let doubling = match Doubling::fastest() {
                Doubling::Raster if Hardware::found().has_blitter => Doubling::Blitter,
                Doubling::Raster => Doubling::Movem,
                copying => copying,
            };
            if !area.is_empty() {
                // SAFETY: this machine can, and the area is within 100 rows of that stride.
                unsafe { doubling.apply(&Self::job(page, area)) }
            }
        }
        if let Some(colours) = self.colours.take() {
            self.pages.set_colours(colours);
        }
        self.pages.flip(false);
        self.canvas = Self::canvas_of(&self.pages, self.pages.back());
        self.scratch.end_frame();
    }
}

impl<const ZOOM: u16> Surface for Planes<ZOOM> {
    type Canvas = Bitplanes<'static, ZOOM>;
    const COLORS: usize = 16;
    const SHADING: Shading = Shading::Flat;
    const TRACKS_AREA: bool = true;

    #[inline]
    fn canvas(&mut self) -> &mut Self::Canvas {
        self.page();
        &mut self.canvas
    }

    fn clear(&mut self) {
        self.clear_columns(Self::whole_columns(self.drawn[self.pages.back()]));
    }

    #[inline(never)]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        let page = self.page_under_scratch();
        if let Some(picture) = self.scratch.take_flat(page, quad) {
            return chunky::fill(picture, quad, ink);
        }
        let routine = if ZOOM == 2 { tinpan_st_fill_planes_2 } else { tinpan_st_fill_planes_1 };
        // SAFETY: whatever the corners are, it stays within the page.
        unsafe { routine(page, quad, chunky::packed(ink)) }
    }

    #[inline(never)]
    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        let page = self.page_under_scratch();
        chunky::shade(self.scratch.take(page, scratch::bound(quad)), quad, indices);
    }

    #[inline(never)]
    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        let page = self.page_under_scratch();
        chunky::texture(self.scratch.take(page, scratch::bound(quad)), quad, brush);
    }

    fn fill_batch(&mut self, faces: Batch) {
        batch::fill(self, faces);
    }

    #[inline(always)]
    fn blit(&mut self, blit: &Blit) {
        self.blit_cached(blit);
    }

    #[inline(always)]
    fn blit_row(&mut self, sheet: &Blit, frames: &[u8]) {
        sheet.each_in_row(frames, Self::AREA.right, |blit| self.blit_cached(blit));
    }

    #[inline(always)]
    fn blit_queued(&mut self, queued: &Queued, flags: [u8; 2]) -> (usize, Area) {
        self.blit_all_cached(queued, flags)
    }

    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        let screen = [Self::AREA.right, Self::AREA.bottom];
        if let Some(sampling) = blit.sampling(blit.place(size), screen) {
            let page = self.page_under_scratch();
            crate::graphics::scale::draw(self.scratch.take(page, sampling.area), blit, size);
        }
    }

    #[inline(never)]
    fn fill_rectangle(&mut self, area: Area, index: u8) {
        let canvas = self.canvas();
        canvas.fill_area(area, canvas.ink(index));
    }

    fn set_color(&mut self, index: u8, color: Color) {
        self.colours.set(index, color.into());
    }

    fn show(&mut self, drawn: Area) {
        let before = replace(&mut self.drawn[self.pages.back()], drawn);
        self.flip(&[drawn.union(before)]);
    }
}

// SAFETY: both routines stay within a page.
unsafe impl<const ZOOM: u16> Filler for Planes<ZOOM> {
    const FLAT: unsafe extern "C" fn() =
        if ZOOM == 2 { tinpan_st_fill_planes_quad_2 } else { tinpan_st_fill_planes_quad_1 };
    const SHADES: bool = false;

    #[inline(always)]
    fn pixels(&mut self) -> Option<*mut u8> {
        self.scratch.is_empty().then(|| self.page_under_scratch().cast())
    }
}

impl<const ZOOM: u16> Restore for Planes<ZOOM> {
    const PAGES: usize = 2;

    fn paint(&mut self, backdrop: &mut Self::Canvas, blit: &Blit, place: [i32; 4]) {
        if place != blit.place([Self::AREA.right, Self::AREA.bottom]) {
            return blit.draw_in(backdrop, place);
        }
        // By way of the hidden page, whose c2p is faster. A new backdrop is restored whole anyway.
        self.restore(backdrop, Self::AREA);
        self.blit_scaled(blit, [Self::AREA.right, Self::AREA.bottom]);
        self.keep(backdrop, Self::AREA);
    }

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        Self::copy_columns(backdrop, self.canvas(), area);
    }

    fn keep(&mut self, backdrop: &mut Self::Canvas, area: Area) {
        Self::copy_columns(self.canvas(), backdrop, area);
    }

    fn show_changes(&mut self, changed: [Area; 2]) {
        // This page also lacks the changes that the other one got.
        let [first, second] = replace(&mut self.changed, changed);
        let [first, second] = [first.union(changed[0]), second.union(changed[1])];
        self.drawn = [Self::AREA; 2];
        self.flip(&[first, if first.contains(second) { Area::EMPTY } else { second }]);
    }
}
