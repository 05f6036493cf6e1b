//! Critical sections, by the interrupt mask in SR.

/// SR's interrupt mask at level 15, which lets nothing through.
const ALL_MASKED: u32 = 0xF0;

struct InterruptsOff;
critical_section::set_impl!(InterruptsOff);

// SAFETY: there is one core, and the mask holds off every interrupt.
unsafe impl critical_section::Impl for InterruptsOff {
    unsafe fn acquire() -> u32 {
        let before: u32;
        // SAFETY: only the mask changes.
        unsafe {
            core::arch::asm!("stc sr, {}", out(reg) before, options(nostack));
            core::arch::asm!("ldc {}, sr", in(reg) before | ALL_MASKED, options(nostack));
        }
        before
    }

    unsafe fn release(before: u32) {
        // SAFETY: it is SR from before `acquire`, and the compiler keeps nothing in its flags.
        unsafe { core::arch::asm!("ldc {}, sr", in(reg) before, options(nostack)) };
    }
}
