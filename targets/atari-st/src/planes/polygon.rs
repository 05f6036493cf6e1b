//! Polygons with their corners on whole pixels.

use tinpan::chunky::Area;
use tinpan::raster::Surface;
use tinpan_atari_st_reference::polygon::Outline;
use tinpan_atari_st_reference::polygon_stream::{self, StreamScreen};

use super::{DamagedStream, Planes, PolygonStream};
use crate::Colour;

type Corner = [i16; 2];

unsafe extern "C" {
    fn tinpan_st_polygon_1(_: *const u16, _: *mut u16, _: *mut Corner, _: *mut Corner, index: u32);
    fn tinpan_st_polygon_2(_: *const u16, _: *mut u16, _: *mut Corner, _: *mut Corner, index: u32);
    fn tinpan_st_polygon_stream(
        masks: *const u16,
        page: *mut u16,
        polygons: *const u8,
        limit: *const u8,
        vertices: *const u8,
        vertex_bytes: usize,
    ) -> *const u8;
}

impl<const ZOOM: u16> Planes<ZOOM> {
    /// Fills a convex polygon whose `corners`, each an x and a y, run either way round. It covers
    /// the rows from its highest corner to just above its lowest, so polygons that share an edge
    /// neither overlap nor leave a gap.
    ///
    /// This is the fastest way to fill, as long as no corner is past the screen's edges. For
    /// clipping at full speed, dithering and corners between pixels, there is [`Surface::fill`].
    /// The first call fills a table of 64 KB.
    ///
    /// # Panics
    /// If there are more than [`MOST_CORNERS`](super::MOST_CORNERS).
    pub fn fill_polygon(&mut self, corners: &[[i16; 2]], index: u8) {
        let Some(mut outline) = Outline::new(corners) else { return };
        let Area { right, bottom, .. } = Self::AREA;
        if !corners.iter().all(|&[x, y]| x as u16 <= right && y as u16 <= bottom) {
            return outline.fill(self.canvas(), index, ZOOM);
        }
        let routine = if ZOOM == 2 { tinpan_st_polygon_2 } else { tinpan_st_polygon_1 };
        let ends = outline.corners().as_mut_ptr_range();
        // SAFETY: it is an outline, and all of it is on the page.
        unsafe { routine(self.masks(), self.page(), ends.start, ends.end, (index % 16).into()) }
    }

    /// The middle of a table that has, for each place in a column, the pixels from there on.
    fn masks(&mut self) -> *const u16 {
        static mut MASKS: [[u16; 2048]; 16] = [[0; _]; _];
        let masks = &raw mut MASKS;
        if !core::mem::replace(&mut self.has_polygon_masks, true) {
            // SAFETY: only the only `Planes` reaches it.
            for (x, run) in (0..).zip(unsafe { &mut *masks }) {
                run.fill(u16::MAX >> (x / ZOOM * ZOOM));
            }
        }
        masks.cast::<u16>().wrapping_add(0x4000)
    }
}

impl Planes<1> {
    /// Draws the next frame of `stream` in the middle of the page, and sets its colours. It tells
    /// whether there was one.
    ///
    /// # Errors
    /// If the stream ends within the frame, or names a vertex that the frame lacks.
    pub fn draw_frame(&mut self, stream: &mut PolygonStream) -> Result<bool, DamagedStream> {
        stream.draw(&mut Screen(self))
    }
}

struct Screen<'a>(&'a mut Planes<1>);

impl StreamScreen for Screen<'_> {
    fn clear(&mut self, area: Area) {
        self.0.clear_area(area);
    }

    fn set_colour(&mut self, index: u8, word: u16) {
        self.0.set_colour(index, Colour(word & 0xFFF));
    }

    fn fill(&mut self, corners: &[[i16; 2]], index: u8) {
        self.0.fill_polygon(corners, index);
    }

    fn fill_some(&mut self, polygons: &[u8], vertices: Option<&[[u8; 2]]>) -> usize {
        let starts = polygons.len().saturating_sub(polygon_stream::LONGEST_POLYGON);
        let page = self.0.page().wrapping_byte_add((polygon_stream::AREA.left / 2).into());
        let (first, vertices) = (polygons.as_ptr(), vertices.map(<[_]>::as_flattened));
        let (table, bytes) = vertices.map_or((core::ptr::null(), 0), |it| (it.as_ptr(), it.len()));
        // SAFETY: a polygon that starts before the limit is within the slice, the asm checks indices
        // and rows, and the page reaches 256 pixels to the right.
        let next = unsafe {
            tinpan_st_polygon_stream(self.0.masks(), page, first, first.add(starts), table, bytes)
        };
        next.addr() - first.addr()
    }
}
