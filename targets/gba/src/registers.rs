//! Hardware registers, under the names that GBATEK gives them.

use core::marker::PhantomData;

/// A memory-mapped register.
pub(crate) struct Register<T>(usize, PhantomData<T>);

impl<T> Register<T> {
    const fn at(offset: usize) -> Self {
        Self(0x0400_0000 + offset, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0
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

pub(crate) const DISPCNT: Register<u16> = Register::at(0x000);
pub(crate) const VCOUNT: Register<u16> = Register::at(0x006);
pub(crate) const SOUNDCNT_H: Register<u16> = Register::at(0x082);
pub(crate) const SOUNDCNT_X: Register<u16> = Register::at(0x084);
pub(crate) const FIFO_A: Register<u32> = Register::at(0x0A0);
pub(crate) const FIFO_B: Register<u32> = Register::at(0x0A4);
pub(crate) const DMA1DAD: Register<usize> = Register::at(0x0C0);
pub(crate) const DMA1CNT_H: Register<u16> = Register::at(0x0C6);
pub(crate) const DMA2DAD: Register<usize> = Register::at(0x0CC);
pub(crate) const DMA2CNT_H: Register<u16> = Register::at(0x0D2);
pub(crate) const TM0CNT_L: Register<u16> = Register::at(0x100);
pub(crate) const TM0CNT_H: Register<u16> = Register::at(0x102);
pub(crate) const TM2CNT_L: Register<u16> = Register::at(0x108);
pub(crate) const TM2CNT_H: Register<u16> = Register::at(0x10A);
pub(crate) const TM3CNT_L: Register<u16> = Register::at(0x10C);
pub(crate) const TM3CNT_H: Register<u16> = Register::at(0x10E);
pub(crate) const KEYINPUT: Register<u16> = Register::at(0x130);

#[cfg(all(feature = "serial-log", target_arch = "arm"))]
pub(crate) mod link_port {
    use super::Register;

    pub(crate) const SIOCNT: Register<u16> = Register::at(0x128);
    pub(crate) const SIODATA8: Register<u16> = Register::at(0x12A);
    pub(crate) const RCNT: Register<u16> = Register::at(0x134);
}

#[cfg(all(feature = "rt", target_arch = "arm"))]
pub(crate) use runtime::*;

#[cfg(all(feature = "rt", target_arch = "arm"))]
mod runtime {
    use super::Register;

    pub(crate) const IME: Register<u16> = Register::at(0x208);

    /// The first colour of the palette, which shows where no layer does.
    pub(crate) const BACKDROP: Register<u16> = Register::at(0x100_0000);

    // mGBA's debug port.
    pub(crate) const DEBUG_STRING: Register<u16> = Register::at(0xFF_F600);
    pub(crate) const DEBUG_FLAGS: Register<u16> = Register::at(0xFF_F700);
    pub(crate) const DEBUG_ENABLE: Register<u16> = Register::at(0xFF_F780);

    impl Register<u16> {
        /// The halfword `bytes` further into an array of registers.
        pub(crate) fn plus(self, bytes: usize) -> Self {
            Self(self.0 + bytes, self.1)
        }
    }
}
