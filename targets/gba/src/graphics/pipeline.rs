//! The renderer's steps in IWRAM, where an instruction takes a third of the time: the busiest as
//! asm, and others as the portable code compiled for ARM state.

use core::mem::{MaybeUninit, offset_of};

use tinpan::chunky::Area;
use tinpan::fixed::{Fixed, Matrix};
use tinpan::mesh::{Offset, Polygon, Shape, TexturedPart, Uvs};
use tinpan::raster::*;
use tinpan::vertex::Normal;
use tinpan::{Color, Sprite};

use super::Arm7Passes;
use crate::cell::SharedWord;

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("place.s"),
    include_str!("vertices.s"),
    include_str!("clip.s"),
    include_str!("order.s"),
    include_str!("fit.s"),
    FRACTION = const tinpan::mesh::Texture::FRACTION,
    SHALLOW = const Fitting::SHALLOW,
    NO_LAYER = const Sorted::NO_LAYER,
    VIEW_RESIDUE = const offset_of!(View, residue),
    VIEW_RESIDUE_BITS = const offset_of!(View, residue_bits),
    VIEW_LAMPS = const offset_of!(View, lamps),
    VIEW_ROWS = const offset_of!(View, rows),
    VIEW_HALF = const offset_of!(View, half),
    DEPTH_BIAS = const offset_of!(Placement, depth_bias),
    LAMPS = const offset_of!(Placement, lamps),
    ROWS = const offset_of!(Placement, rows),
    HALF = const offset_of!(Placement, half),
    IS_MIRRORED = const offset_of!(Placement, is_mirrored),
    POINTS = const offset_of!(Assembly, points),
    FACE_BYTES = const size_of::<Face>(),
    LEFT = const Point::LEFT,
    RIGHT = const Point::RIGHT,
    ABOVE = const Point::ABOVE,
    BELOW = const Point::BELOW,
    NEAR_FLAG = const Point::NEAR,
    CLIP = const Point::CLIP,
    WALL = const Polygon::WALL,
    LEAST_W = const LEAST_W,
    SCENERY_EXPONENT = const SCENERY_EXPONENT,
    DISTANCE_RECIPROCALS = sym DISTANCE_RECIPROCALS,
    ROOT_RECIPROCALS = sym ROOT_RECIPROCALS,
);

// The asm moves these as whole words.
const _: () = {
    assert!(offset_of!(View, anchor) == 0 && offset_of!(Assembly, placement.origin) == 0);
    assert!(offset_of!(View, residue) == 12 && offset_of!(View, near) == 28);
    assert!(offset_of!(View, far) == 32 && offset_of!(View, exponent) == 36);
    assert!(offset_of!(View, half) == 78 && offset_of!(View, is_mirrored) == 82);
    assert!(offset_of!(Placement, near) == 12 && offset_of!(Placement, shift) == 16);
    assert!(offset_of!(Placement, depth_bias) == 20 && offset_of!(Placement, half) == 62);
    assert!(offset_of!(Placement, is_mirrored) == 66 && offset_of!(Placement, style) == 67);
    assert!(size_of::<Lamps>() == 20 && offset_of!(Lamps, count) == 19);
    assert!(offset_of!(Point, light) == 4 && offset_of!(Point, depth) == 6);
    assert!(offset_of!(Face, slot) == 20 && offset_of!(Face, layer) == 22);
    assert!(offset_of!(Face, depth) == 24 && size_of::<Face>() == 28);
};

unsafe extern "C" {
    fn tinpan_gba_place(
        own: &mut Placement,
        view: *const u8,
        model: &Matrix<Fixed>,
        shape: u32,
    ) -> bool;
    fn tinpan_gba_project_part(assembly: &mut Assembly, offsets: *const Offset, count: usize);
    fn tinpan_gba_transform(placement: &Placement, offset: &Offset, out: &mut [i32; 4]);
    fn tinpan_gba_clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> bool;
    fn tinpan_gba_divide(placement: &Placement, corner: &[i32; 4], out: &mut Point);
    fn tinpan_gba_fit(face: &Face, uvs: &Uvs, fitting: u32, out: *mut Slope) -> bool;
    fn tinpan_gba_bound(faces: *const Face, end: *const Face, out: &mut [i32; 4]);
    fn tinpan_gba_sort(faces: *mut Face, count: usize, layer: i32, buckets: &mut Buckets) -> u64;
}

/// The screen's edges are in the asm's instructions.
#[inline(always)]
fn is_for_the_screen(placement: &Placement) -> bool {
    placement.half[0] == 240 * 8 && placement.half[1] == 160 * 8
}

#[cold]
#[inline(never)]
fn project(assembly: &mut Assembly, offsets: &[Offset]) {
    assembly.placement.project(offsets, &mut assembly.points);
}

/// Compiles each function for ARM state and IWRAM.
macro_rules! in_iwram {
    ($($section:literal $function:item)*) => {$(
        #[cfg_attr(target_arch = "arm", instruction_set(arm::a32))]
        #[cfg_attr(target_arch = "arm", unsafe(link_section = concat!(".iwram.tinpan_gba_", $section)))]
        #[inline(never)]
        $function
    )*};
}

/// A call through a register reaches IWRAM without the linker's slow veneer in ROM.
macro_rules! through_register {
    ($function:ident) => {{
        let mut far = $function;
        // SAFETY: it is only a comment, which hides the address from the optimiser.
        unsafe { core::arch::asm!("/* {} */", inout(reg) far, options(pure, readonly, nostack)) }
        far
    }};
}

in_iwram! {
    "sprite" fn push_sprite(frame: &mut Frame, sprite: &Sprite, corner: Corner) -> bool {
        frame.push_plain_sprite(sprite, corner)
    }

    "draw" fn draw(frame: &mut Frame, shape: &Shape, model: &Matrix<Fixed>, color: Color) {
        frame.draw::<Arm7Passes>(shape, model, color);
    }
}

impl Pipeline for Arm7Passes {
    fn take_fast_work() -> Option<&'static mut Work> {
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_gba_work"))]
        static mut WORK: Work = Work::ZERO;
        static IS_TAKEN: SharedWord = SharedWord::new(0);
        let is_free = IS_TAKEN.get() == 0;
        IS_TAKEN.set(1);
        // SAFETY: only the first call gets it, and no interrupt draws.
        unsafe { is_free.then_some(&raw mut WORK)?.as_mut() }
    }

    #[inline(always)]
    fn place(own: &mut Placement, view: &View, model: &Matrix<Fixed>, shape: &Shape) -> bool {
        let shape = (shape.reach as u32) << 16 | shape.exponent as u8 as u32;
        // SAFETY: it writes only the placement, whatever the numbers.
        unsafe { tinpan_gba_place(own, (&raw const *view).cast(), model, shape) }
    }

    #[inline(always)]
    fn vertices(assembly: &mut Assembly, offsets: &[Offset], normals: &[Normal]) {
        let placement = &assembly.placement;
        let suits = is_for_the_screen(placement) && placement.near >= LEAST_W;
        if suits && offsets.len().wrapping_sub(1) < 64 {
            // SAFETY: there is a point for each offset, and each divisor has its 13 bits.
            unsafe { tinpan_gba_project_part(assembly, offsets.as_ptr(), offsets.len()) }
        } else {
            project(assembly, offsets);
        }
        tinpan_arm::light(assembly, normals);
    }

    #[inline(always)]
    fn assemble(assembly: &Assembly, polygons: &[Polygon], faces: &mut [Face]) -> Progress {
        tinpan_arm::assemble(assembly, polygons, faces)
    }

    #[inline(always)]
    fn fit(own: Fitting, face: &Face, uvs: &Uvs) -> Option<Slope> {
        let own = own.exponent as u32 | (own.v_shift as u32) << 8 | (own.is_mirrored as u32) << 16;
        let mut slope = MaybeUninit::uninit();
        // SAFETY: it writes only the slope, and says whether it has.
        unsafe {
            if tinpan_gba_fit(face, uvs, own, slope.as_mut_ptr()) {
                Some(slope.assume_init())
            } else {
                None
            }
        }
    }

    #[inline(always)]
    fn transform(placement: &Placement, offset: &Offset, corner: &mut [i32; 4]) {
        // SAFETY: it writes three words.
        unsafe { tinpan_gba_transform(placement, offset, corner) }
    }

    #[inline(always)]
    fn clip(outline: &Outline, plane: &Plane, inside: &mut Outline) -> bool {
        // SAFETY: no outline counts more corners than it has, and a plane's axis is one of three.
        unsafe { tinpan_gba_clip(outline, plane, inside) }
    }

    #[inline(always)]
    fn divide(placement: &Placement, corner: &[i32; 4], point: &mut Point) {
        if is_for_the_screen(placement) {
            // SAFETY: it writes one point.
            unsafe { tinpan_gba_divide(placement, corner, point) }
        } else {
            *point = placement.divide_clipped(corner);
        }
    }

    fn bound(faces: &[Face]) -> Area {
        if faces.is_empty() {
            return Area::EMPTY;
        }
        let (range, mut ends) = (faces.as_ptr_range(), [0; 4]);
        // SAFETY: it reads those faces.
        unsafe { tinpan_gba_bound(range.start, range.end, &mut ends) };
        let [left, right, top, bottom] = ends.map(|word| (word >> 16) as i16);
        let (first, last) = (Corner { x: left, y: top }, Corner { x: right, y: bottom });
        bound(&[Face { quad: Quad([first, last, last, last]), ..Face::ZERO }])
    }

    fn sort(faces: &mut [Face], layer: i32, buckets: &mut Buckets) -> Sorted {
        let count = faces.len().min(u16::MAX.into());
        if count == 0 {
            return Sorted { buckets: 0, next_layer: Sorted::NO_LAYER };
        }
        // SAFETY: it keeps to those faces, whatever links the buckets hold.
        let words = unsafe { tinpan_gba_sort(faces.as_mut_ptr(), count, layer, buckets) };
        Sorted { buckets: words as usize, next_layer: (words >> 32) as i32 }
    }

    #[inline(always)]
    fn fill(batch: Batch, surface: &mut impl Surface) {
        surface.fill_batch(batch);
    }

    #[inline(always)]
    fn draw(frame: &mut Frame, shape: &Shape, model: &Matrix<Fixed>, color: Color) {
        let far: fn(&mut Frame, &Shape, &Matrix<Fixed>, Color) = draw;
        through_register!(far)(frame, shape, model, color);
    }

    #[inline(always)]
    fn push_sprite(frame: &mut Frame, sprite: &Sprite, corner: Corner) -> bool {
        let far: fn(&mut Frame, &Sprite, Corner) -> bool = push_sprite;
        through_register!(far)(frame, sprite, corner)
    }

    in_iwram! {
        "part" fn draw_part(frame: &mut Frame, part: &Shape, color: Color) {
            frame.draw_part::<Self>(part, color);
        }

        "textured_part"
        fn draw_textured_part(frame: &mut Frame, part: &Shape, own: &TexturedPart, color: Color) {
            super::link_textures();
            frame.draw_textured_part::<Self>(part, own, color);
        }
    }
}
