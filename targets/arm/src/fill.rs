//! Calls `fill.s`.

use core::marker::PhantomData;

use tinpan::chunky::{Bytes, Canvas, Chunky};
use tinpan::raster::{HEIGHT_RECIPROCALS, Quad};

core::arch::global_asm!(
    include_str!("fill.s"),
    DSP = const cfg!(dsp) as u8,
    THUMB = const cfg!(thumb) as u8,
    MARGIN = const Quad::MARGIN,
    RECIPROCALS = sym HEIGHT_RECIPROCALS,
);

unsafe extern "C" {
    fn tinpan_fill_bytes(start: *mut u8, end: *mut u8, index: u32);
    fn tinpan_fill_quad(quad: &Quad, rows: &Rows, index: u32);
    fn tinpan_shade_quad(quad: &Quad, rows: &Rows, indices: u32);
}

/// A picture as the asm takes it.
#[repr(C)]
pub struct Rows<'a> {
    start: *mut u8,
    width: usize,
    height: usize,
    picture: PhantomData<&'a mut u8>,
}

impl<'a> Rows<'a> {
    /// If its rows lie end to end, which makes its width even, and it is of a size that suits.
    #[inline(always)]
    pub fn of(picture: &'a mut Chunky<Bytes>) -> Option<Self> {
        let (start, width, height) = (picture.as_ptr(), picture.width(), picture.height());
        let suits = width.wrapping_sub(1) | height.wrapping_sub(1) < 2048;
        let rows = Self { start, width, height, picture: PhantomData };
        (suits && width == picture.stride().into()).then_some(rows)
    }

    pub fn clear(self) {
        // SAFETY: these are the picture's bytes, of which there are some.
        unsafe { tinpan_fill_bytes(self.start, self.start.add(self.width * self.height), 0) }
    }

    #[inline(always)]
    pub fn fill(self, quad: &Quad, index: u8) {
        // SAFETY: it stays within the picture, whatever the corners.
        unsafe { tinpan_fill_quad(quad, &self, index.into()) }
    }

    #[inline(always)]
    pub fn shade(self, quad: &Quad, indices: [u8; 4]) {
        // SAFETY: as for `fill`.
        unsafe { tinpan_shade_quad(quad, &self, u32::from_le_bytes(indices)) }
    }
}
