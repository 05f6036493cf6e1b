//! What only makes sense on the machine. Each check asserts, and the program ends in a panic whose
//! location is checked too.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

#[cfg_attr(tinpan_cpu = "m68000", path = "m68000.rs")]
#[cfg_attr(tinpan_cpu = "sh4", path = "sh4.rs")]
mod cpu;

use core::hint::black_box;
use core::mem::{MaybeUninit, offset_of};

use tinpan_hil_bridge as _;

#[unsafe(no_mangle)]
fn program() {
    alignment();
    stack_sharing();
    sections();
    calls_with_c();
    cpu::assembly();
    cpu::interrupts();
    logging();
    let _ = black_box(b"abc"[black_box(3)]); // The last line.
}

#[repr(align(4))]
struct Align4([u8; 3]);

#[repr(align(256))]
struct Align256(u8);

fn alignment() {
    static ODD: u8 = 1;
    static SAMPLE: Align4 = Align4([1, 2, 3]);
    static mut SCREEN: Align256 = Align256(0);
    static TABLE: [&u8; 2] = [&ODD, &SAMPLE.0[2]];

    let (small, large) = (Align4([4; 3]), Align256(5));
    assert_eq!(black_box(&raw const SAMPLE).addr() % 4, 0);
    assert_eq!(black_box(&raw const SCREEN).addr() % 256, 0);
    assert_eq!(black_box(&raw const small).addr() % 4, 0);
    assert_eq!(black_box(&raw const large).addr() % 256, 0);
    assert_eq!(black_box(&TABLE).map(|byte| *byte), [1, 3]);
    assert_eq!((black_box(&small).0, black_box(&large).0), ([4; 3], 5));
}

#[inline(never)]
fn stack_sharing() {
    fn address<const N: usize>() -> usize {
        black_box(&raw const *black_box(&mut [7u8; N])).addr()
    }
    let outer = [1u8; 500];
    let outer = black_box(&outer);
    let first = {
        let mut buffer = [2u8; 1000];
        black_box(&mut buffer).as_ptr().addr()
    };
    let second = {
        let mut buffer = [3u8; 900];
        black_box(&mut buffer).as_ptr().addr()
    };
    assert_eq!(black_box(first), black_box(second));
    assert_ne!(address::<600>(), outer.as_ptr().addr());
    assert!(black_box(outer).iter().all(|byte| *byte == 1));
}

fn sections() {
    #[unsafe(link_section = ".data.custom")]
    static mut COUNT: [u16; 3] = [5, 6, 7];
    #[unsafe(link_section = ".bss.custom")]
    static mut ZEROED: MaybeUninit<[u32; 4]> = MaybeUninit::zeroed();
    #[unsafe(link_section = ".text.custom")]
    fn placed(x: u16) -> u16 {
        x + 1
    }
    // SAFETY: nothing else uses the statics, and zeros are valid.
    unsafe {
        (&raw mut COUNT).write_volatile(
            (&raw const COUNT).read_volatile().map(black_box(placed as fn(_) -> _)),
        );
        assert_eq!(*black_box(&raw const COUNT), [6, 7, 8]);
        assert_eq!((&raw const ZEROED).read_volatile().assume_init(), [0; 4]);
    }
}

#[repr(C)]
#[derive(Debug, PartialEq)]
struct Three([i16; 2], i32, u32);

#[repr(C)]
#[derive(Debug, PartialEq)]
struct Two(u32, u32);

/// The other side is `partner.c`.
fn calls_with_c() {
    #[repr(C)]
    struct Mixed(u8, u16, u32, f32, u32, u64);

    unsafe extern "C" {
        safe fn c_scalars(a: i8, b: u16, c: f32, d: i64, e: f64, f: i16) -> i16;
        safe fn c_three() -> extern "C" fn(i32) -> Three;
        safe fn c_two() -> extern "C" fn(u32) -> Two;
        safe fn c_calls_back(
            three: extern "C" fn(i32) -> Three,
            two: extern "C" fn(u32) -> Two,
        ) -> u32;
        safe fn c_offset_of_last() -> usize;
    }
    #[unsafe(no_mangle)]
    extern "C" fn rust_scalars(a: i8, b: f32, c: u64) -> i8 {
        a - b as i8 - (c >> 40) as i8
    }
    extern "C" fn three(x: i32) -> Three {
        Three([1, 2], x, 4)
    }
    extern "C" fn two(x: u32) -> Two {
        Two(x, 20)
    }
    #[cfg(feature = "odd-struct")]
    {
        #[repr(C)]
        struct Odd([u8; 3], u8, u32);
        extern "C" fn odd(x: u32) -> Odd {
            Odd([1; 3], 2, x)
        }
        core::hint::black_box(odd as extern "C" fn(u32) -> Odd);
    }
    assert_eq!(c_scalars(-3, 60_000, 1.5, -1 << 40, 2.25, -7), -9);
    assert_eq!(c_three()(9), Three([-1, -2], 9, 10));
    assert_eq!(c_two()(5), Two(5, 6));
    assert_eq!(c_calls_back(three, two), 1 + 2 + 300 + 4 + 5000 + 20);
    assert_eq!(c_offset_of_last(), offset_of!(Mixed, 5));
}

#[derive(defmt::Format)]
struct Voice {
    period: u16,
    volume: Option<i8>,
}

fn logging() {
    defmt::println!("say \"{=u32:#x}\" \\ {=str} {=f32} é", 0x1234_5678, "from Rust", 1.5);
    defmt::error!("{} {=[u8]}", Voice { period: 428, volume: Some(-3) }, [1, 2, 3]);
}
