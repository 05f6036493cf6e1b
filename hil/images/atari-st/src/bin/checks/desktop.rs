//! Whatever a desktop had set up comes back, after a program that uses everything.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tinpan_atari_st::c2p::LowTables;
use tinpan_atari_st::interrupts::{Level, masked};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::registers::*;
use tinpan_atari_st::{Display, Hardware, Screen, VBlank, system};
use tinpan_cases::Hash;
use tinpan_hil_atari_st::allocate;

static FRAMES: AtomicU32 = AtomicU32::new(0);
static TICKS: AtomicU32 = AtomicU32::new(0);
/// The tick at which the key that started the program comes up.
static RELEASE: AtomicU32 = AtomicU32::new(0);

core::arch::global_asm!(
    ".END",
    include_str!("desktop.s"),
    frames = sym FRAMES,
    ticks = sym TICKS,
    release = sym RELEASE,
);

unsafe extern "C" {
    fn tinpan_desktop_vblank();
    fn tinpan_desktop_tick();
    fn tinpan_desktop_gemdos();
    fn tinpan_desktop_bios();
    fn tinpan_desktop_xbios();
}

/// Medium resolution at 60 Hz and the 200 Hz timer, much as TOS has them.
const SETTINGS: [(Register<u8>, u8); 13] = [
    (VBASEHI, 0x07),
    (VBASEMID, 0x83),
    (SYNCMODE, 0),
    (SHIFTMD, 1),
    (AER, 0x0c),
    (VR, 0x48),
    (TCDR, 192),
    (TDDR, 2),
    (TCDCR, 0x51),
    (TBDR, 99),
    (IMRB, 0x20),
    (IERB, 0x20),
    (IMRA, 0x02),
];
const STE_SETTINGS: [(Register<u8>, u8); 2] = [(VBASELO, 0x42), (LINEWID, 5)];
const LOW_MEMORY: core::ops::Range<usize> = 0x2000..0x6000;

fn poke<T>(address: usize, value: T) {
    // SAFETY: this stands in for TOS, whose memory and registers these are.
    unsafe { (address as *mut T).write_volatile(value) }
}

fn peek(address: usize) -> u16 {
    // SAFETY: as above.
    unsafe { (address as *const u16).read_volatile() }
}

fn user_stack() -> usize {
    let address;
    // SAFETY: it only reads.
    unsafe { core::arch::asm!("move.l usp,{}", out(reg_addr) address) };
    address
}

/// The bits of the YM2149's port A that are clear while a floppy drive is selected.
fn drive_bits() -> u8 {
    poke(YM_SELECT.address(), 14_u8);
    YM_SELECT.read() & 0b110
}

fn settings() -> impl Iterator<Item = (Register<u8>, u8)> {
    SETTINGS.into_iter().chain(STE_SETTINGS.into_iter().filter(|_| Hardware::found().is_ste))
}

/// The vectors, low memory, the palette, and every register that holds still.
fn snapshot() -> [Hash; 4] {
    let mut hashes = [Hash::default(); 4];
    (8..0x140).step_by(2).for_each(|at| hashes[0].add(peek(at).into()));
    LOW_MEMORY.step_by(2).for_each(|at| hashes[1].add(peek(at).into()));
    (0..16).for_each(|at| hashes[2].add((peek(COLOR0.address() + 2 * at) & 0x777).into()));
    let counts = [TCDR, TDDR].map(Register::address);
    for register in settings().map(|setting| setting.0).chain([IERA, TACR, TBCR]) {
        if !counts.contains(&register.address()) {
            hashes[3].add(register.read().into());
        }
    }
    hashes
}

/// Ticks in 60 frames, and the highest count of timer D.
fn timers() -> (u32, u8) {
    let wait_for = |frame| while FRAMES.load(Relaxed) < frame {};
    let frame = FRAMES.load(Relaxed) + 2;
    wait_for(frame);
    let ticks = TICKS.load(Relaxed);
    let highest = (0..500).map(|_| TDDR.read()).fold(0, u8::max);
    wait_for(frame + 60);
    (TICKS.load(Relaxed) - ticks, highest)
}

pub fn check(screen: Screen) {
    masked(Level::All, || {
        // SAFETY: nothing else runs until it is taken over again.
        unsafe { system::give_back() };
        poke(0x70, tinpan_desktop_vblank as *const ());
        poke(0x114, tinpan_desktop_tick as *const ());
        poke(0x84, tinpan_desktop_gemdos as *const ());
        poke(0xb4, tinpan_desktop_bios as *const ());
        poke(0xb8, tinpan_desktop_xbios as *const ());
        poke(TCDCR.address(), 0u8);
        settings().for_each(|(register, value)| poke(register.address(), value));
    });
    LOW_MEMORY.step_by(2).for_each(|at| poke(at, at as u16));
    (0..16).for_each(|at| poke(COLOR0.address() + 2 * at, 0x123 + 0x31 * at as u16));
    let (before, user_stack_before) = (snapshot(), user_stack());
    RELEASE.store(TICKS.load(Relaxed) + 150, Relaxed);

    // SAFETY: it was given back above.
    unsafe { system::take_over() }.unwrap();
    assert!(TICKS.load(Relaxed) > RELEASE.load(Relaxed), "TOS missed a key's release");
    assert!(!VBlank::is_50_hz(), "a 60 Hz screen was changed");
    let mut display = Display::<LowTables>::new(screen, allocate());
    let picture = display.picture();
    picture.fill_area(Area::ALL, picture.ink(5));
    (0..3).for_each(|_| display.present());
    assert!(snapshot().iter().zip(&before).all(|(during, before)| during != before));
    // SAFETY: nothing uses that register here, and the display is not used again.
    unsafe {
        // As the exit key may find it in the middle of the fast mixer.
        core::arch::asm!("move.l {},usp", in(reg_addr) 0x1235);
        system::give_back();
    }
    assert!(user_stack() == user_stack_before, "TOS's Super would push through a wild pointer");

    for (part, (after, before)) in snapshot().iter().zip(&before).enumerate() {
        assert!(after == before, "part {part} was not restored");
    }
    let (ticks, highest) = timers();
    assert!(matches!((ticks, highest), (199..=201, 2)), "{ticks} ticks; D reaches {highest}");

    // A drive without a disk, whose motor never stops.
    drive_bits();
    poke(YM_WRITE.address(), 0b101_u8);
    // SAFETY: it was given back above.
    unsafe { system::take_over() }.unwrap();
    assert!(drive_bits() == 0b110, "the floppy drive stays selected");
}
