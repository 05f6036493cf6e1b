//! Sprites that are drawn on a page or on the backdrop.

use tinpan::raster::{Blit, Sampling};
use tinpan::sample::Aligned;

use super::pages::{HEIGHT, WIDTH};

#[cfg(target_arch = "arm")]
core::arch::global_asm!(include_str!("blit.s"), options(raw));

type Job = [usize; 11];

unsafe extern "C" {
    fn tinpan_gba_blit(job: &Job);
    fn tinpan_gba_magnify(job: &Job);
}

/// [`Blit::draw_in`]. The routine for magnifying is linked only where it `MAY_MAGNIFY`.
///
/// # Safety
/// `picture` is a multiple of 4, and is writable for the screen's size.
#[inline(always)]
pub(super) unsafe fn draw<const MAY_MAGNIFY: bool>(picture: *mut u8, blit: &Blit, place: [i32; 4]) {
    let Some(Sampling { area, start, step }) = blit.sampling(place, [WIDTH, HEIGHT]) else {
        return;
    };
    let corner = area.rows().start * usize::from(WIDTH) + area.columns().start;
    let run = |inks: &[u8; 256]| {
        let job = [
            picture.expose_provenance() + corner,
            usize::from(area.right - area.left),
            usize::from(area.bottom - area.top),
            blit.pixels.as_ptr().expose_provenance(),
            blit.stride.into(),
            inks.as_ptr().expose_provenance(),
            start[0] as usize,
            step[0] as usize,
            start[1] as usize,
            step[1] as usize,
            blit.colors.into(),
        ];
        // SAFETY: the area is in the picture, and a sampling stays within the image. What magnifying
        // reads beside its rows is ROM or RAM, which this machine does not guard, and goes nowhere.
        unsafe {
            match MAY_MAGNIFY && step[1].unsigned_abs() < 3 << 14 {
                true => tinpan_gba_magnify(&job),
                false => tinpan_gba_blit(&job),
            }
        }
    };
    match blit.solid {
        None => run(blit.inks),
        Some(index) => run(&Aligned([index; 256]).0),
    }
}
