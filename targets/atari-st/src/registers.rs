//! Hardware registers. Those of the MFP have the names of the MC68901's manual.

use core::marker::PhantomData;

/// A memory-mapped register, or one of TOS's variables.
#[derive(Clone, Copy, Debug)]
pub struct Register<T>(usize, PhantomData<T>);

impl<T> Register<T> {
    /// The register at `$ff0000 + offset`, in the form that a short address reaches.
    pub(crate) const fn io(offset: u16) -> Self {
        Self::at(0xffff_0000 | offset as usize)
    }

    pub(crate) const fn at(address: usize) -> Self {
        Self(address, PhantomData)
    }

    /// Its address, for asm.
    pub const fn address(self) -> usize {
        self.0
    }

    /// Element `index` of the array of registers that starts here.
    pub(crate) const fn nth(self, index: usize) -> Self {
        Self::at(self.0 + index * size_of::<T>())
    }

    /// Reads it. A machine that lacks the register takes a bus error, which ends the program.
    #[inline(always)]
    pub fn read(self) -> T {
        // SAFETY: every `Register` is one of the machine's, and reading has no effect on memory.
        unsafe { (self.0 as *const T).read_volatile() }
    }

    /// Only this crate writes registers, and it points DMA at nothing but its own memory.
    #[inline(always)]
    pub(crate) fn write(self, value: T) {
        // SAFETY: every `Register` is one of the machine's.
        unsafe { (self.0 as *mut T).write_volatile(value) }
    }
}

macro_rules! registers {
    ($($name:ident: $type:ty = $offset:literal, $what:literal;)*) => {$(
        #[doc = $what]
        pub const $name: Register<$type> = Register::io($offset);
    )*};
}

registers! {
    VBASEHI: u8 = 0x8201, "Bits 16 to 23 of the next frame's address.";
    VBASEMID: u8 = 0x8203, "Bits 8 to 15 of the next frame's address.";
    VCOUNTMID: u8 = 0x8207, "Bits 8 to 15 of the address being shown.";
    SYNCMODE: u8 = 0x820a, "Bit 1 is set for 50 Hz.";
    VBASELO: u8 = 0x820d, "STE: bits 0 to 7 of the next frame's address.";
    LINEWID: u8 = 0x820f, "STE: words skipped after each line.";
    COLOR0: u16 = 0x8240, "The first of 16 colours.";
    SHIFTMD: u8 = 0x8260, "The resolution: 0 is low, 1 medium, 2 high.";
    HSCROLL: u8 = 0x8265, "STE: pixels skipped before each line.";

    YM_SELECT: u8 = 0x8800, "YM2149: chooses a register, and reads it.";
    YM_WRITE: u8 = 0x8802, "YM2149: writes the chosen register.";

    SND_CONTROL: u8 = 0x8901, "STE sound: bit 0 plays, bit 1 repeats.";
    SND_BASE: u8 = 0x8903, "STE sound: the first address, in three bytes two apart.";
    SND_COUNT: u8 = 0x8909, "STE sound: the address being played, likewise.";
    SND_TOP: u8 = 0x890f, "STE sound: the address after the last, likewise.";
    SND_MODE: u8 = 0x8921, "STE sound: the rate, and bit 7 for mono.";
    MW_DATA: u16 = 0x8922, "STE: a command for the LMC1992, which is sent when written.";
    MW_MASK: u16 = 0x8924, "STE: the bits of that to send. It rotates meanwhile.";

    SRC_XINC: i16 = 0x8a20, "Blitter: bytes from one source word to the next.";
    SRC_YINC: i16 = 0x8a22, "Blitter: bytes from a source line's last word to the next's first.";
    SRC_ADDR: usize = 0x8a24, "Blitter: the source.";
    ENDMASK1: u16 = 0x8a28, "Blitter: the first of three write masks.";
    DST_XINC: i16 = 0x8a2e, "Blitter: as `SRC_XINC`.";
    DST_YINC: i16 = 0x8a30, "Blitter: as `SRC_YINC`.";
    DST_ADDR: usize = 0x8a32, "Blitter: the destination.";
    X_COUNT: u16 = 0x8a36, "Blitter: words in a line.";
    Y_COUNT: u16 = 0x8a38, "Blitter: lines.";
    HOP: u8 = 0x8a3a, "Blitter: how source and halftone combine.";
    OP: u8 = 0x8a3b, "Blitter: how that and the destination combine.";
    BLIT_CONTROL: u8 = 0x8a3c, "Blitter: BUSY, HOG, SMUDGE and the halftone line.";
    SKEW: u8 = 0x8a3d, "Blitter: the source's shift.";

    GPIP: u8 = 0xfa01, "MFP: input lines.";
    AER: u8 = 0xfa03, "MFP: active edges.";
    IERA: u8 = 0xfa07, "MFP: interrupts enabled, A.";
    IERB: u8 = 0xfa09, "MFP: interrupts enabled, B.";
    IPRB: u8 = 0xfa0d, "MFP: interrupts pending, B.";
    ISRA: u8 = 0xfa0f, "MFP: interrupts in service, A.";
    IMRA: u8 = 0xfa13, "MFP: interrupts unmasked, A.";
    IMRB: u8 = 0xfa15, "MFP: interrupts unmasked, B.";
    VR: u8 = 0xfa17, "MFP: vector base, and how an interrupt ends.";
    TACR: u8 = 0xfa19, "MFP: timer A's mode.";
    TBCR: u8 = 0xfa1b, "MFP: timer B's mode.";
    TCDCR: u8 = 0xfa1d, "MFP: the modes of timers C and D.";
    TADR: u8 = 0xfa1f, "MFP: timer A's count.";
    TBDR: u8 = 0xfa21, "MFP: timer B's count.";
    TCDR: u8 = 0xfa23, "MFP: timer C's count.";
    TDDR: u8 = 0xfa25, "MFP: timer D's count.";

    KEYCTL: u8 = 0xfc00, "The keyboard ACIA's status when read, and its mode when written.";
    KEYBD: u8 = 0xfc02, "The keyboard ACIA's data.";
    MIDI: u8 = 0xfc06, "The MIDI ACIA's data.";
}
