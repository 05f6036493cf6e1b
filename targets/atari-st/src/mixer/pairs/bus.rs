//! The loops of the fast kernel's bus: the exact kernel's, and the asm that merges their output.

use tinpan::mixer::Lane;
use tinpan::sample::SILENCE_8;
use tinpan_atari_st_reference::{BusRoutines, Source};

use crate::mixer::{M68000, Mono, Stereo};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("merge.s"), options(raw));

type Merge = unsafe extern "C" fn(u32, u32, u32, *mut Stereo, *const u8, *const u8);

unsafe extern "C" {
    fn tinpan_st_scale_frames(frames: usize, table: *const u8, out: *mut u8, from: *const u8);
    fn tinpan_st_merge_8(_: u32, _: u32, _: u32, _: *mut Stereo, _: *const u8, _: *const u8);
    fn tinpan_st_merge_16(_: u32, _: u32, _: u32, _: *mut Stereo, _: *const u8, _: *const u8);
    fn tinpan_st_merge_32(_: u32, _: u32, _: u32, _: *mut Stereo, _: *const u8, _: *const u8);
}

pub(super) struct Asm {
    pub exact: M68000<Mono>,
    /// The pairs' tables.
    pub volumes: &'static [[u8; 256]],
}

impl BusRoutines for Asm {
    #[inline(always)]
    unsafe fn scale(&mut self, from: *const u8, table: u16, out: &mut [u8]) {
        let table = self.volumes.as_ptr().wrapping_add(table.into());
        // SAFETY: the caller's promise, and no gain gives a table past `WHOLE`.
        unsafe { tinpan_st_scale_frames(out.len(), table.cast(), out.as_mut_ptr(), from) }
    }

    #[inline(always)]
    unsafe fn mix_mono(&mut self, lanes: &mut [Lane], out: &mut [Mono]) {
        // SAFETY: the caller's promises.
        unsafe { self.exact.fill(lanes, out.as_mut_ptr(), out.len()) };
    }

    #[inline(always)]
    unsafe fn mix_stereo(&mut self, lanes: &mut [Lane], out: &mut [Stereo]) {
        // SAFETY: the caller's promises.
        unsafe { self.exact.fill(lanes, out.as_mut_ptr(), out.len()) };
    }

    #[inline(always)]
    unsafe fn merge<const BLOCK: usize>(
        &self,
        source: Source,
        out: *mut Stereo,
        blocks: u16,
        adds: bool,
    ) {
        let routine: Merge = match BLOCK {
            8 => tinpan_st_merge_8,
            16 => tinpan_st_merge_16,
            _ => tinpan_st_merge_32,
        };
        let (way, bias, [left, right]) = match source {
            Source::Mono(frames, bias) => (0, bias, [frames; 2]),
            Source::Planar(planes) => (2, SILENCE_8, planes),
            Source::Stereo(frames) => (4, 0, [frames.cast(); 2]),
        };
        let eights = blocks * (BLOCK / 8) as u16;
        // SAFETY: the caller's promises.
        unsafe { routine(way + u32::from(adds), eights.into(), bias.into(), out, left, right) }
    }
}
