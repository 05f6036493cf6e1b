//! Calls `texture.s`.

use tinpan::chunky::{Bytes, Canvas, Chunky};
use tinpan::mesh::Texture;
use tinpan::raster::{Brush, Quad};

/// [`Brush::fill`], with the inks of the even pixels, for a texture with `HOLES` or without.
#[inline(never)]
pub fn fill<const HOLES: u8>(picture: &mut Chunky<Bytes>, quad: &Quad, brush: &Brush) {
    let (start, stride) = (picture.as_ptr(), usize::from(picture.stride()));
    let (mask, texels) = (brush.texture.mask(), brush.texture.texels().as_ptr());
    brush.runs(quad, [picture.width(), picture.height()], |y, columns, spot, step| {
        // SAFETY: the run is in the picture and not empty, the mask keeps to the texels, and each
        // of those has an ink.
        unsafe {
            core::arch::asm!(
                include_str!("texture.s"),
                out = inout(reg) start.add(y * stride + columns.start) => _,
                count = inout(reg) columns.end - columns.start => _,
                spot = inout(reg) spot => _,
                step = in(reg) step,
                mask = in(reg) mask,
                texels = in(reg) texels,
                inks = in(reg) brush.inks.as_ptr(),
                a = out(reg) _,
                b = out(reg) _,
                HOLES = const HOLES,
                THUMB = const cfg!(thumb) as u8,
                FRACTION = const Texture::FRACTION,
                options(nostack),
            );
        }
    });
}
