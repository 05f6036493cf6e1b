//! Textured faces, written straight in the form that the c2p reads.

use core::mem::MaybeUninit;

use tinpan::chunky::Format as _;
use tinpan::mesh::Texture;
use tinpan::raster::{Brush, Quad};

use super::chunky::Format;
use crate::c2p::{Method, TwoTables};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("texture.s"),
    texels = const core::mem::offset_of!(Job, texels),
    column_mask = const core::mem::offset_of!(Job, column_mask),
    row_mask = const core::mem::offset_of!(Job, row_mask),
    has_holes = const core::mem::offset_of!(Job, has_holes),
    runs = const core::mem::offset_of!(Job, runs),
);

/// The runs that share the cost of one call.
const RUNS: usize = 16;

/// A byte for each value of a texel.
type Inks = [u32; Texture::COLORS / 4];

/// The asm reads these fields in turn.
#[repr(C, packed(2))]
struct Run {
    /// A run of no pixels ends the list.
    pixels: u16,
    start: *mut u8,
    step: u32,
    spot: u32,
    /// Those of its last pixel but one, and of its last.
    inks: [*const Inks; 2],
}

#[repr(C)]
struct Job {
    texels: *const u8,
    column_mask: u16,
    row_mask: u16,
    has_holes: u16,
    runs: [MaybeUninit<Run>; RUNS + 1],
}

unsafe extern "C" {
    fn tinpan_st_texture(job: &Job);
}

/// [`Brush::fill`]. It reads no pixel.
///
/// # Safety
/// `pixels` is a whole picture, with its rows end to end.
#[inline(never)]
pub(super) unsafe fn fill(pixels: *mut u8, quad: &Quad, brush: &Brush) {
    const WIDTH: u16 = TwoTables::AREA.right;
    // SAFETY: a brush starts with its inks, and is aligned for words.
    let [a, b, c, d, e, f, g, h] = unsafe { &*(&raw const brush.inks).cast::<[u32; 8]>() };
    let stored = |four: &u32| (four & 0x0F0F_0F0F) * (Format::ink(1) & 0xFF);
    let inks = [
        [stored(a), stored(b), stored(c), stored(d)],
        [stored(e), stored(f), stored(g), stored(h)],
    ];
    let (texture, even, odd) = (brush.texture, &raw const inks[0], &raw const inks[1]);
    let mut job = Job {
        texels: texture.texels().as_ptr(),
        column_mask: texture.width() as u16 - 1,
        row_mask: (texture.texels().len() - texture.width()) as u16,
        has_holes: texture.has_holes().into(),
        runs: [const { MaybeUninit::uninit() }; _],
    };
    let finish = |job: &mut Job, count: usize| {
        // SAFETY: the list is ended by a first field of zero. Its runs are in the picture, the masks
        // keep to the texels, and each of those has an ink.
        unsafe {
            job.runs[count].as_mut_ptr().cast::<u16>().write(0);
            tinpan_st_texture(job);
        }
    };
    let mut count = 0;
    brush.runs(quad, [WIDTH.into(), TwoTables::AREA.bottom.into()], |y, columns, spot, step| {
        if count >= RUNS {
            finish(&mut job, core::mem::take(&mut count));
        }
        job.runs[count % RUNS].write(Run {
            pixels: (columns.end - columns.start) as u16,
            start: pixels.wrapping_add(usize::from(y as u16 * WIDTH + columns.start as u16)),
            step,
            spot,
            inks: if (columns.end ^ y) & 1 == 0 { [even, odd] } else { [odd, even] },
        });
        count += 1;
    });
    finish(&mut job, count);
}
