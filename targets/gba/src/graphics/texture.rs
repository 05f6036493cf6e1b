//! Textured faces. Their code is in IWRAM only in a program that has a textured mesh.

use core::mem::transmute;

use tinpan::mesh::Texture;
use tinpan::raster::{Brush, Face, Mapping, Quad, Slope};

use super::pages::{FillFace, Others, fill_face};

/// A flag in the low bits of the mask.
const IS_PERSPECTIVE: u32 = 2;

/// The asm's arguments on the stack, where it goes on reading them.
#[repr(C)]
struct Job {
    inks: [u32; Texture::COLORS / 4],
    /// The spot's step to the next row or, in perspective, the mapping's address.
    down: i32,
    across: i32,
    texels: *const u8,
}

unsafe extern "C" {
    fn tinpan_gba_texture(quad: &Quad, page: *mut u8, origin: i32, mask: u32, job: Job);
}

/// What [`link_textures`] links.
#[derive(Clone, Copy)]
pub(super) struct Routines {
    pub face: FillFace,
    pub quad: unsafe fn(&Quad, *mut u8, &Brush),
}

#[cfg_attr(target_arch = "arm", unsafe(link_section = ".ewram.tinpan_gba_texture"))]
static mut ROUTINES: Option<&Routines> = None;

/// Has [`Pages`](super::Pages) fill textured quads with asm, which takes 3 KB of IWRAM. Drawing a
/// textured mesh calls this, so only a program that makes its own [`Brush`]es needs to.
#[inline(always)]
pub fn link_textures() {
    // SAFETY: a word is written in one piece, and there is no reference to it.
    unsafe { (&raw mut ROUTINES).write_volatile(Some(&Routines { face, quad })) }
}

#[inline(always)]
pub(super) fn linked() -> Option<&'static Routines> {
    // SAFETY: as above.
    unsafe { (&raw const ROUTINES).read_volatile() }
}

/// # Safety
/// `page` is a whole page.
#[inline(always)]
unsafe fn quad(quad: &Quad, page: *mut u8, brush: &Brush) {
    let texture = brush.texture;
    // SAFETY: both are 16 bytes of integers.
    let inks = unsafe { transmute::<[u8; Texture::COLORS], [u32; 4]>(brush.inks[0]) };
    let (mask, texels) = (texture.mask() | texture.has_holes() as u32, texture.texels().as_ptr());
    // SAFETY: it stays within the page, the mask keeps it within the texels, and a mapping in
    // perspective outlives the call.
    unsafe {
        match brush.mapping {
            Mapping::Affine(Slope { origin, across, down }) => {
                tinpan_gba_texture(quad, page, origin, mask, Job { inks, down, across, texels });
            }
            // Only a copy is lent to the asm, so that `face` need not build its brush in memory.
            Mapping::Perspective(own) => {
                let down = (&raw const own).expose_provenance() as i32;
                let mask = mask | IS_PERSPECTIVE | texture.v_shift() << 2;
                tinpan_gba_texture(quad, page, 0, mask, Job { inks, down, across: 0, texels });
            }
        }
    }
}

#[cfg_attr(target_arch = "arm", instruction_set(arm::a32))]
#[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_gba_textured_face"))]
extern "C" fn face(face: &Face, others: &mut Others) {
    if face.slot != Face::TEXTURED {
        return fill_face(face, others);
    }
    if let Some(brush) = &others.paints.brush(face) {
        // SAFETY: it is a page.
        unsafe { quad(&face.quad, others.pages.hidden_page(), brush) }
    }
}
