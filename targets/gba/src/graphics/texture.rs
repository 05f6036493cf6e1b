//! Textured faces. Their code is in IWRAM only in a program that has a textured mesh.

use tinpan::raster::{Brush, Face, Mapping, Quad};

use super::pages::{FillFace, Others, fill_face};

unsafe extern "C" {
    #[expect(improper_ctypes, reason = "the asm is told where the fields are")]
    fn tinpan_gba_texture(quad: &Quad, page: *mut u8, brush: &Brush, mask: u32, texels: *const u8);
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
    let is_perspective = matches!(brush.mapping, Mapping::Perspective(_));
    let flags = texture.has_holes() as u32 | (is_perspective as u32) << 1 | texture.v_shift() << 2;
    // SAFETY: it stays within the page, and the mask keeps it within the texels.
    unsafe {
        tinpan_gba_texture(quad, page, brush, texture.mask() | flags, texture.texels().as_ptr())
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
