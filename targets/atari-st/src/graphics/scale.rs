//! Scaled sprites on a picture of a byte to a pixel.

use tinpan::chunky::{Canvas, Format as _};
use tinpan::raster::{Blit, Sampling};

use super::chunky::{Format, Picture};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("scale.s"),
    column = const core::mem::offset_of!(Job, column),
    across = const core::mem::offset_of!(Job, across),
    row = const core::mem::offset_of!(Job, row),
    down = const core::mem::offset_of!(Job, down),
    columns = const core::mem::offset_of!(Job, columns),
    rows = const core::mem::offset_of!(Job, rows),
    stride = const core::mem::offset_of!(Job, stride),
    gap = const core::mem::offset_of!(Job, gap),
);

/// A [`Sampling`], as the asm takes it.
#[repr(C)]
struct Job {
    first: *mut u8,
    /// As the picture stores them.
    inks: *const u8,
    pixels: *const u8,
    column: i32,
    across: i32,
    row: i32,
    down: i32,
    /// Both are less 1.
    columns: u16,
    rows: u16,
    /// Of the image.
    stride: u16,
    /// From the end of a row of the area to the start of the next.
    gap: u16,
}

unsafe extern "C" {
    fn tinpan_st_scale(job: &Job);
}

/// [`Blit::draw_scaled`].
#[inline(never)]
pub(crate) fn draw(picture: &mut Picture, blit: &Blit, size: [u16; 2]) {
    let (mut inks, screen) = ([0; 32], [picture.width() as u16, picture.height() as u16]);
    let (Some(used), ..0x8000) = (inks.get_mut(..=blit.colors.into()), picture.stride()) else {
        return blit.draw_scaled(picture, size);
    };
    let Some(Sampling { area, start, step }) = blit.sampling(blit.place(size), screen) else {
        return;
    };
    for (own, &index) in used.iter_mut().zip(blit.inks) {
        *own = Format::ink(blit.solid.unwrap_or(index)) as u8;
    }
    let corner = usize::from(area.top) * usize::from(picture.stride()) + usize::from(area.left);
    let job = Job {
        first: picture.as_ptr().wrapping_add(corner),
        inks: inks.as_ptr(),
        pixels: blit.pixels.as_ptr(),
        column: start[0],
        across: step[0],
        row: start[1],
        down: step[1],
        columns: area.right - area.left - 1,
        rows: area.bottom - area.top - 1,
        stride: blit.stride,
        gap: picture.stride() - (area.right - area.left),
    };
    // SAFETY: the area is in the picture, a sampling stays within the image, and each of the 32 inks
    // is one that the format allows.
    unsafe { tinpan_st_scale(&job) }
}
