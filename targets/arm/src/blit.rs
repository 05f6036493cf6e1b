//! Calls `blit.s`.

use tinpan::chunky::{Bytes, Canvas, Chunky};
use tinpan::raster::{Blit, Sampling};

core::arch::global_asm!(include_str!("blit.s"));

/// A [`Sampling`], as the asm takes it.
#[repr(C)]
struct Job {
    first: *mut u8,
    across: i32,
    /// The address of the inks, or the one index.
    ink: usize,
    rows: usize,
    row: i32,
    pixels: *const u8,
    column: i32,
    columns: usize,
    /// Of the image.
    stride: usize,
    /// From the end of a row of the area to the start of the next.
    gap: usize,
    down: i32,
}

unsafe extern "C" {
    fn tinpan_blit_plain(job: &Job);
    fn tinpan_blit_plain_solid(job: &Job);
    fn tinpan_blit_stepped(job: &Job);
    fn tinpan_blit_stepped_solid(job: &Job);
}

pub fn draw(picture: &mut Chunky<Bytes>, blit: &Blit, size: [u16; 2]) {
    let screen = [picture.width() as u16, picture.height() as u16];
    let Some(Sampling { area, start, step }) = blit.sampling(blit.place(size), screen) else {
        return;
    };
    let (stride, columns) = (usize::from(picture.stride()), usize::from(area.right - area.left));
    let job = Job {
        first: picture.as_ptr().wrapping_add(area.rows().start * stride + area.columns().start),
        across: step[0],
        ink: blit.solid.map_or(blit.inks.as_ptr().expose_provenance(), usize::from),
        rows: usize::from(area.bottom - area.top),
        row: start[1],
        pixels: blit.pixels.as_ptr(),
        column: start[0],
        columns,
        stride: blit.stride.into(),
        gap: stride - columns,
        down: step[1],
    };
    // SAFETY: the area is in the picture and is not empty, and a sampling stays within the image.
    unsafe {
        match (step[0] == 1 << 16, blit.solid) {
            (true, None) => tinpan_blit_plain(&job),
            (true, Some(_)) => tinpan_blit_plain_solid(&job),
            (false, None) => tinpan_blit_stepped(&job),
            (false, Some(_)) => tinpan_blit_stepped_solid(&job),
        }
    }
}
