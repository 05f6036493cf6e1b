//! Filling faces on a picture of a byte to a pixel: in asm at 160x100, and portably at other sizes.

use tinpan::chunky::Chunky;
use tinpan::raster::{Brush, Quad};

use crate::c2p::{Method, TwoTables};

pub type Format = <TwoTables as Method>::Format;
pub type Picture = Chunky<'static, Format>;

unsafe extern "C" {
    fn tinpan_st_fill(pixels: *mut u8, quad: &Quad, ink: u32);
    fn tinpan_st_shade(pixels: *mut u8, quad: &Quad, indices: &[u8; 4]);
}

/// Whether it is laid out as the asm expects.
#[inline(always)]
pub(crate) fn is_whole(picture: &Picture) -> bool {
    picture.stride() == TwoTables::AREA.right && picture.area() == TwoTables::AREA
}

/// An ink as the asm takes it.
#[inline(always)]
pub(crate) fn packed(ink: [u8; 2]) -> u32 {
    (ink[0] << 4 | ink[1] & 15).into()
}

#[inline(never)]
pub(crate) fn fill(picture: &mut Picture, quad: &Quad, ink: [u8; 2]) {
    if is_whole(picture) {
        // SAFETY: whatever the corners are, it stays within a picture of this size.
        unsafe { tinpan_st_fill(picture.as_ptr(), quad, packed(ink)) }
    } else {
        quad.fill(picture, ink);
    }
}

#[inline(never)]
pub(crate) fn shade(picture: &mut Picture, quad: &Quad, indices: [u8; 4]) {
    if is_whole(picture) {
        // SAFETY: as in `fill`.
        unsafe { tinpan_st_shade(picture.as_ptr(), quad, &indices) }
    } else {
        quad.shade(picture, indices);
    }
}

#[inline(never)]
pub(crate) fn texture(picture: &mut Picture, quad: &Quad, brush: &Brush) {
    if is_whole(picture) {
        // SAFETY: it is whole.
        unsafe { super::texture::fill(picture.as_ptr(), quad, brush) }
    } else {
        brush.fill(quad, picture);
    }
}
