//! The asm routines keep the registers that C says they must, and the FPU's mode.

use tinpan_dreamcast::cache::CacheAligned;
use tinpan_dreamcast::{Packet, StoreQueues};

core::arch::global_asm!(".END", include_str!("registers.s"), options(raw));

type Routine = unsafe extern "C" fn();

unsafe extern "C" {
    fn changes_registers(routine: Routine, arguments: &[usize; 4]) -> bool;
    safe static WATCHED: [Routine; 19];
}

/// The queues, the next strip's length, and what is left of this strip.
#[repr(C)]
struct Cursor(StoreQueues, usize, usize);

#[derive(Clone, Copy)]
#[repr(C)]
struct Run([usize; 7], [[usize; 6]; 3]);

fn at<T>(value: &mut T) -> usize {
    core::ptr::from_mut(value).expose_provenance()
}

pub fn check() {
    static mut SENT: [Packet; 32] = [Packet([0; 8]); _];
    let (mut ones, mut out) = (CacheAligned([1.0_f32; 64]), CacheAligned([0_u32; 64]));
    let mut matrix =
        CacheAligned([[1.0_f32, 1.0, 1.0, 0.0], [1.0; 4], [1.0; 4], [1.0; 4], [0.0; 4]]);
    let mut specular = CacheAligned([1.0_f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let (ones, out) = (at(&mut ones), at(&mut out));
    // Four frames for the mixer: its `Run`, a `Stream` of each depth, and their end.
    let run = [out + 128, 4, 4, out, ones, ones, 0];
    let mut runs =
        [Run(run, [[ones, 0, 1, 0, 0, out], [ones / 2, 0, 1, 0, 1, out + 2], [!0; 6]]); 2];
    // SAFETY: no kernel sends more than eight packets.
    let mut cursor = Cursor(unsafe { StoreQueues::to_memory((&raw mut SENT).cast()) }, ones, 99);
    // One strip of four vertices with colours, and room for the ambient.
    let mut sending = CacheAligned([ones, ones, ones, 4, ones + 2, 1, 4, 0, 0, 0, 0, 0, 0, 0]);
    // Two vertices, which follow the first two of some bones.
    let mut weights = [0x0080_0100_u32; 4];
    let mut skinning = [ones, ones, at(&mut weights), 2, ones, out, out + 32];
    let mut cutting = [at(&mut cursor), 0, 1, 0];
    // SAFETY: the type is one word.
    let queue = unsafe { (&raw const cursor.0).cast::<usize>().read() };
    // In the order of `WATCHED`.
    let calls = [
        [0; 4],
        [at(&mut runs[0]), 0, 0, 0],
        [at(&mut runs[1]), 0, 0, 0],
        [at(&mut matrix), 0, 0, 0],
        [ones, 4, at(&mut cursor), 0],
        [ones, 4, at(&mut cursor), ones],
        [ones, out, 2, ones],
        [ones, out, 2, ones],
        [ones, out, 4, at(&mut specular)],
        [ones, ones, ones, out],
        [at(&mut sending), ones, ones, queue],
        [ones, out, 2, 0],
        [ones, out, 2, 0],
        [ones, out, 2, 0],
        [ones, out, 2, ones],
        [out, 2, 0, 0],
        [at(&mut skinning), 0, 0, 0],
        [at(&mut matrix), ones, out, 2],
        [ones, 4, at(&mut cutting), ones],
    ];
    for (index, (routine, arguments)) in WATCHED.iter().zip(&calls).enumerate() {
        // SAFETY: the arguments keep each routine within these arrays.
        let changes = unsafe { changes_registers(*routine, arguments) };
        assert_eq!(changes, index == 0, "routine {index}");
    }
}
