//! Finding out what the machine has.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::registers::{BLIT_CONTROL, Register, SHIFTMD, SND_CONTROL};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("hardware.s"), options(raw));

unsafe extern "C" {
    fn tinpan_st_answers(address: usize) -> u32;
}

static IS_STE: AtomicBool = AtomicBool::new(false);
static HAS_BLITTER: AtomicBool = AtomicBool::new(false);

/// What the machine has, as found at start-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardware {
    /// Whether it is an STE or Mega STE: DMA sound, 4096 colours and a writable video counter.
    pub is_ste: bool,
    /// Whether it has a blitter.
    pub has_blitter: bool,
}

impl Hardware {
    /// The same as [`Atari::hardware`](crate::Atari::hardware).
    #[inline]
    pub fn found() -> Self {
        Self { is_ste: IS_STE.load(Relaxed), has_blitter: HAS_BLITTER.load(Relaxed) }
    }

    /// Whether it is an STE with a 68000, for a program that has not taken it over.
    ///
    /// # Safety
    /// The CPU is in supervisor mode.
    pub(crate) unsafe fn has_dma_sound() -> bool {
        // SAFETY: the caller's promise, and the CPU is a 68000.
        is_st_or_ste() && unsafe { tinpan_st_answers(SND_CONTROL.address()) } != 0
    }

    /// Looks at the machine, or says why programs cannot run on it.
    ///
    /// The cookie jar only rules machines out. Early TOS has none and no TOS lists the blitter, so
    /// the chips themselves are asked.
    ///
    /// # Safety
    /// The CPU is in supervisor mode.
    pub(crate) unsafe fn detect() -> Result<(), &'static str> {
        const HIGH_RESOLUTION: u8 = 2;
        if !is_st_or_ste() {
            return Err("This program needs an ST or STE with a 68000.");
        }
        if SHIFTMD.read() & 3 == HIGH_RESOLUTION {
            return Err("This program needs a colour monitor.");
        }
        for (found, register) in [(&IS_STE, SND_CONTROL), (&HAS_BLITTER, BLIT_CONTROL)] {
            // SAFETY: the caller's promise, and the CPU is a 68000.
            found.store(unsafe { tinpan_st_answers(register.address()) } != 0, Relaxed);
        }
        Ok(())
    }
}

fn is_st_or_ste() -> bool {
    const STE_FAMILY: u32 = 1;
    cookie(*b"_CPU") == 0 && cookie(*b"_MCH") >> 16 <= STE_FAMILY
}

/// A cookie's value, or 0 if it or the jar is absent.
fn cookie(name: [u8; 4]) -> u32 {
    const P_COOKIES: Register<usize> = Register::at(0x5a0);
    let jar = P_COOKIES.read();
    if jar == 0 {
        return 0;
    }
    (0..)
        .map(|index| Register::<[u32; 2]>::at(jar).nth(index).read())
        .take_while(|&[id, _]| id != 0)
        .find(|&[id, _]| id == u32::from_be_bytes(name))
        .map_or(0, |[_, value]| value)
}
