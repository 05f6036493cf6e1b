//! Hardware registers, under the names in the SH7750's and Sega's manuals.

use core::marker::PhantomData;

/// A memory-mapped register, or a word of a device's memory.
#[derive(Clone, Copy)]
pub(crate) struct Register<T = u32>(usize, PhantomData<T>);

impl<T> Register<T> {
    const fn at(address: usize) -> Self {
        Self(address, PhantomData)
    }

    /// The one that is `bytes` further on, in the same device.
    #[inline(always)]
    pub(crate) const fn plus(self, bytes: usize) -> Self {
        Self::at(self.0 + bytes)
    }

    #[inline(always)]
    pub(crate) fn read(self) -> T {
        // SAFETY: every `Register` is one of the machine's, and reading has no effect on memory.
        unsafe { (self.0 as *const T).read_volatile() }
    }

    /// Only this crate writes registers, and it points DMA at nothing but static buffers.
    #[inline(always)]
    pub(crate) fn write(self, value: T) {
        // SAFETY: every `Register` is one of the machine's.
        unsafe { (self.0 as *mut T).write_volatile(value) }
    }
}

impl Register {
    /// Writes this word and those after it.
    pub(crate) fn write_words(self, words: &[u32]) {
        words.iter().enumerate().for_each(|(index, &word)| self.plus(4 * index).write(word));
    }
}

pub(crate) fn write_all(settings: &[(Register, u32)]) {
    settings.iter().for_each(|&(register, value)| register.write(value));
}

/// The address by which DMA knows `pointer`.
pub(crate) fn physical<T>(pointer: *const T) -> u32 {
    pointer.expose_provenance() as u32 & 0x1FFF_FFFF
}

macro_rules! registers {
    ($base:literal: $($name:ident $(: $width:ty)? = $offset:literal),* $(,)?) => {
        $(pub(crate) const $name: Register$(<$width>)? = Register::at($base + $offset);)*
    };
}

registers!(0xFF00_0000: CCR = 0x1C, QACR0 = 0x38, QACR1 = 0x3C);
registers!(0xFF80_0000: PCTRA = 0x2C, PDTRA: u16 = 0x30);
registers!(0xFFD8_0000:
    TSTR: u8 = 0x04, TCOR0 = 0x08, TCNT0 = 0x0C, TCR0: u16 = 0x10,
    TCOR1 = 0x14, TCNT1 = 0x18, TCR1: u16 = 0x1C, TCOR2 = 0x20, TCNT2 = 0x24, TCR2: u16 = 0x28,
);

registers!(0xA05F_0000:
    SB_FFST = 0x688C, SB_ISTNRM = 0x6900, SB_IML2NRM = 0x6910,
    SB_MDSTAR = 0x6C04, SB_MDTSEL = 0x6C10, SB_MDEN = 0x6C14, SB_MDST = 0x6C18,
    SB_MSYS = 0x6C80, SB_MDAPRO = 0x6C8C,
    SB_ADSTAG = 0x7800, SB_ADSTAR = 0x7804, SB_ADLEN = 0x7808, SB_ADDIR = 0x780C,
    SB_ADTSEL = 0x7810, SB_ADEN = 0x7814, SB_ADST = 0x7818, SB_ADSUSP = 0x781C,
    SB_G2APRO = 0x78BC,
);

registers!(0xA05F_8000:
    SOFTRESET = 0x008, STARTRENDER = 0x014, PARAM_BASE = 0x020, REGION_BASE = 0x02C,
    SPAN_SORT_CFG = 0x030, VO_BORDER_COL = 0x040, FB_R_CTRL = 0x044, FB_W_CTRL = 0x048,
    FB_W_LINESTRIDE = 0x04C, FB_R_SOF1 = 0x050, FB_R_SOF2 = 0x054, FB_R_SIZE = 0x05C,
    FB_W_SOF1 = 0x060, FB_X_CLIP = 0x068, FB_Y_CLIP = 0x06C, FPU_SHAD_SCALE = 0x074,
    FPU_CULL_VAL = 0x078, FPU_PARAM_CFG = 0x07C, HALF_OFFSET = 0x080, FPU_PERP_VAL = 0x084,
    ISP_BACKGND_D = 0x088, ISP_BACKGND_T = 0x08C, ISP_FEED_CFG = 0x098, SDRAM_REFRESH = 0x0A0,
    SDRAM_CFG = 0x0A8, FOG_CLAMP_MAX = 0x0BC, FOG_CLAMP_MIN = 0x0C0, SPG_VBLANK_INT = 0x0CC,
    SPG_CONTROL = 0x0D0, SPG_HBLANK = 0x0D4, SPG_LOAD = 0x0D8, SPG_VBLANK = 0x0DC,
    SPG_WIDTH = 0x0E0, TEXT_CONTROL = 0x0E4, VO_CONTROL = 0x0E8, VO_STARTX = 0x0EC,
    VO_STARTY = 0x0F0, SCALER_CTL = 0x0F4, PAL_RAM_CTRL = 0x108, FB_BURSTCTRL = 0x110, Y_COEFF = 0x118,
    PT_ALPHA_REF = 0x11C, TA_OL_BASE = 0x124, TA_ISP_BASE = 0x128, TA_OL_LIMIT = 0x12C, TA_ISP_LIMIT = 0x130,
    TA_GLOB_TILE_CLIP = 0x13C, TA_ALLOC_CTRL = 0x140, TA_LIST_INIT = 0x144,
    TA_NEXT_OPB_INIT = 0x164, PALETTE_RAM = 0x1000,
);

registers!(0xA070_0000: AICA_CHANNELS = 0, MVOL = 0x2800, MSLC = 0x280C, CA = 0x2814, ARMRST = 0x2C00);

// Video memory, one bank after the other.
registers!(0xA500_0000: VRAM = 0);

/// A bit of `SB_ISTNRM`, which stays set until it is cleared.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    RenderDone = 1 << 2,
    VBlank = 1 << 3,
    OpaqueListDone = 1 << 7,
    TranslucentListDone = 1 << 9,
    PunchThroughListDone = 1 << 21,
}

impl Event {
    pub(crate) fn clear(self) {
        SB_ISTNRM.write(self as u32);
    }

    #[inline(never)]
    pub(crate) fn wait(self) {
        #[cfg(tinpan_cpu = "sh4")]
        macro_rules! four {
            ($text:expr) => {
                concat!($text, $text, $text, $text)
            };
        }
        while SB_ISTNRM.read() & self as u32 == 0 {
            // Between polls the bus is left to DMA. Slow instructions are less work to emulate.
            // SAFETY: it changes only MACL, which all asm may.
            unsafe { sh4!(four!(four!(four!("mul.l r15,r15\n")))) }
        }
    }
}
