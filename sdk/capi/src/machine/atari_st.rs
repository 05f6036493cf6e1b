//! The Atari ST's chunky to planar in asm, for a screen of 320x200 in four planes.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tinpan::c2p::{C2p, Layout, Planar};
use tinpan::chunky::{self, Chunky, words_for};
use tinpan_atari_st::c2p::{
    ColourMap, Converter, FullResolution, Method, NibbleTable, PairTable, TwoTables, WordTable,
};

use crate::c2p::{Area, or_all};
use crate::memory::{Opaque, check, items, items_mut};
use crate::status::*;

/// 160x100 pixels, doubled. Each is a byte that holds its colour times 4, and nothing else.
pub const ST_SHIFTED: u32 = 0;
/// 320x200 such pixels.
pub const ST_FULL: u32 = 1;
/// 160x100 pixels, doubled, two to a byte with the left one on top. It needs the large table.
pub const ST_NIBBLES: u32 = 2;
/// 160x100 bytes, doubled, mapped from 256 colours to 16. It needs the large table.
pub const ST_MAPPED: u32 = 3;
/// The bytes of the small table.
pub const ST_SMALL_TABLE: u32 = 16_384;
/// The bytes of the large table.
pub const ST_LARGE_TABLE: u32 = 262_144;

/// A way of storing pixels, with its table filled.
pub type StC2p = Opaque<AnyConverter>;

export_layouts!(StC2p);

/// Fills `table`, of `size` bytes, for one of the four methods. It is the library's from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_st_c2p_init(
    c2p: *mut StC2p,
    method: u32,
    table: *mut c_void,
    size: u32,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        Opaque::init(c2p, || match method {
            ST_SHIFTED => prepare(table, size).map(AnyConverter::Shifted),
            ST_FULL => prepare(table, size).map(AnyConverter::Full),
            ST_NIBBLES => prepare(table, size).map(AnyConverter::Nibbles),
            ST_MAPPED => prepare(table, size).map(AnyConverter::Mapped),
            _ => Err(ERROR_RANGE),
        })
    }
}

/// With TINPAN_ST_MAPPED, shows pixel i as `map[i]` from now on, for 256 entries. At first a pixel
/// shows as its low four bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_st_c2p_set_map(c2p: Option<&mut StC2p>, map: *const u8) -> Status {
    call(|| {
        let AnyConverter::Mapped(converter) = Opaque::get_mut(c2p)? else {
            return Err(ERROR_RANGE);
        };
        // SAFETY: the header's rules.
        let map = unsafe { items(map.cast::<[u8; 256]>(), 1)? };
        converter.set_map(&map[0]);
        Ok(())
    })
}

/// Converts `area` of `pixels`, or all if that is null, to the 32000 bytes of `screen`. Both are at
/// even addresses. A doubled row goes to the even line, and to the odd one too if `both_lines` is
/// not 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_st_c2p_convert(
    c2p: Option<&StC2p>,
    pixels: *const c_void,
    screen: *mut c_void,
    area: Option<&Area>,
    both_lines: u32,
) -> Status {
    let (pixels, area, both_lines) = (pixels.cast::<u16>(), or_all(area), both_lines != 0);
    // SAFETY: the header's rules.
    call(|| unsafe {
        check(pixels)?;
        let screen = items_mut(screen.cast::<u16>(), 16_000)?;
        match Opaque::get(c2p)? {
            AnyConverter::Shifted(it) => convert(it, pixels, screen, area, both_lines),
            AnyConverter::Full(it) => convert(it, pixels, screen, area, both_lines),
            AnyConverter::Nibbles(it) => convert(it, pixels, screen, area, both_lines),
            AnyConverter::Mapped(it) => convert(it, pixels, screen, area, both_lines),
        }
        Ok(())
    })
}

pub(crate) type Arithmetic = tinpan::vertex::Short;
pub(crate) type Passes = tinpan_atari_st::graphics::M68kPasses;

pub(crate) enum AnyConverter {
    Shifted(Converter<'static, TwoTables>),
    Full(Converter<'static, FullResolution>),
    Nibbles(Converter<'static, NibbleTable>),
    Mapped(Converter<'static, ColourMap>),
}

const _: () = assert!(ST_SMALL_TABLE as usize == size_of::<PairTable>());
const _: () = assert!(ST_LARGE_TABLE as usize == size_of::<WordTable>());

/// # Safety
/// `table` is null, or has `size` bytes that are ours for good.
unsafe fn prepare<M: Method>(table: *mut c_void, size: u32) -> Outcome<Converter<'static, M>> {
    let table = table.cast::<MaybeUninit<M::Table>>();
    check(table)?;
    require(size as usize >= size_of::<M::Table>(), ERROR_RANGE)?;
    // SAFETY: the caller's promise, and the checks.
    Ok(Converter::new(unsafe { &mut *table }))
}

/// # Safety
/// `pixels` is a whole picture in the method's format.
#[inline(always)]
unsafe fn convert<M: Method>(
    converter: &Converter<M>,
    pixels: *const u16,
    screen: &mut [u16],
    area: chunky::Area,
    both_lines: bool,
) {
    let chunky::Area { right: width, bottom: height, .. } = M::AREA;
    let stride = 2 * words_for::<M::Format>(width, 1) as u16;
    // SAFETY: the caller's promise. The picture is only read.
    let picture = unsafe { Chunky::from_raw(pixels.cast_mut(), width, height, stride) };
    let lines = Layout::interleaved(320, height, 4).padded(80 * (M::ZOOM - 1));
    converter.convert(&picture, area, &mut Planar::new(screen, lines));
    if both_lines && M::ZOOM == 2 {
        converter.double_lines(&picture, area, screen);
    }
}
