//! A kernel that is interrupted by another of its kind, and by a game's own copy on DMA 3.

use tinpan::mixer::{Frame, Kernel, Lane, Output, UNIT_STEP, UNITY_GAIN};
use tinpan::sample::Aligned;
use tinpan_cases::{CHECK_FRAMES, check_kernel};
use tinpan_gba::mixer::{Buffer, Planes, Speakers};
use tinpan_platform::cell::SharedWord;

const BIOS_HANDLER: *mut usize = 0x0300_7FFC as _;
const DMA3: *mut usize = 0x0400_00D4 as _;
const STACK_BYTES: usize = 16 * 1024;

#[unsafe(link_section = ".noinit.nested")]
static mut STACK: core::mem::MaybeUninit<[u64; STACK_BYTES / 8]> = core::mem::MaybeUninit::uninit();
static PREVIOUS: SharedWord = SharedWord::new(0);
static HOOK: SharedWord = SharedWord::new(0);
static INTERRUPTS: SharedWord = SharedWord::new(0);
static FAULTS: SharedWord = SharedWord::new(0);

core::arch::global_asm!(
    include_str!("nested.s"),
    previous = sym PREVIOUS,
    hook = sym HOOK,
    stack = sym STACK,
    stack_bytes = const STACK_BYTES,
);

unsafe extern "C" {
    fn hil_nested_interrupt();
}

/// Checks `K` while every eighth interrupt mixes with another. Interrupts come on every line.
#[inline(never)]
pub fn check<S: Speakers, K: Kernel<Frame = S, Output = Planes<S>> + Default>() {
    static SOURCE: usize = 0x1234_5678;
    let mut copy = 0_usize;
    HOOK.set(mix::<S, K> as *const () as usize);
    // SAFETY: the new handler does all that the old one did, and the copy is of one word of ours.
    unsafe {
        PREVIOUS.set(BIOS_HANDLER.read_volatile());
        BIOS_HANDLER.write_volatile(hil_nested_interrupt as *const () as usize);
        // A game that is interrupted here has set a copy up, and has yet to start it.
        DMA3.write_volatile((&raw const SOURCE).expose_provenance());
        DMA3.add(1).write_volatile((&raw mut copy).expose_provenance());
        check_kernel(K::default(), Buffer::<S, CHECK_FRAMES>::new().planes(), 60);
        DMA3.add(2).write_volatile(0x8400_0001);
        BIOS_HANDLER.write_volatile(PREVIOUS.get());
        assert!((&raw const copy).read_volatile() == SOURCE, "mixing lost a copy on DMA 3");
    }
    assert!(INTERRUPTS.get() > 1000 && FAULTS.get() == 0, "the kernel in the interrupt was wrong");
}

extern "C" fn mix<S: Speakers, K: Kernel<Frame = S, Output = Planes<S>> + Default>() {
    static FRAMES: Aligned<[u8; 32]> = Aligned([0xC0; 32]);
    INTERRUPTS.set(INTERRUPTS.get() + 1);
    if !INTERRUPTS.get().is_multiple_of(8) {
        return;
    }
    let core::ops::Range { start: cursor, end } = FRAMES.0.as_ptr_range();
    let (step, gains) =
        (UNIT_STEP / 2, [UNITY_GAIN / 2, UNITY_GAIN / 2 * (S::CHANNELS as u16 - 1)]);
    let mut lanes = [Lane { fraction: 0, flags: 0, step, gains, cursor, end, rewind: 0 }];
    let mut out = Buffer::<S, 16>::new();
    // SAFETY: the lane moves by 8 of its 32 frames.
    unsafe { K::default().mix(&mut lanes, out.planes(), 0..16) };
    if out.planes().frame(15).map(Frame::levels) != Some([0x2000; 2]) {
        FAULTS.set(FAULTS.get() + 1);
    }
}
