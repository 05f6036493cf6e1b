//! Samples through the YM2149. With its tones off, its three volumes together are a converter.

use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use tinpan::Hertz;

use super::ring::{Player, exact_device};
use crate::interrupts::{self, Source};
use crate::mixer::Mono;
use crate::registers::{TACR, TADR, YM_SELECT, YM_WRITE};
use crate::system;

static RING: AtomicUsize = AtomicUsize::new(0);
static TOS_REGISTERS: AtomicU32 = AtomicU32::new(0);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(
    ".END",
    include_str!("ym.s"),
    include_str!(concat!(env!("OUT_DIR"), "/ym_levels.s")),
    ring = sym RING,
    YM_SELECT = const YM_SELECT.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_sample();
}

const MFP_CLOCK_HZ: u32 = 2_457_600;
const TIMER_COUNT: u8 = 76;

/// The mixer's register, then the three volumes.
const REGISTERS: [u8; 4] = [7, 8, 9, 10];

/// Mono through the YM2149 at 8,084 Hz, on any ST.
#[derive(Debug)]
pub struct Hz8084;

exact_device!(Hz8084, Mono, Hertz::from_clock(MFP_CLOCK_HZ, 4 * TIMER_COUNT as u32));

impl Player for Hz8084 {
    fn start(ring: *const i8, _: usize) {
        const TONES_AND_NOISE_OFF: u8 = 0x3F;
        const DIVIDE_BY_4: u8 = 1;
        let found = REGISTERS.map(|number| {
            YM_SELECT.write(number);
            YM_SELECT.read()
        });
        TOS_REGISTERS.store(u32::from_ne_bytes(found), Relaxed);
        system::at_exit(|| write_registers(TOS_REGISTERS.load(Relaxed).to_ne_bytes()));

        // The mixer's top bits steer the floppy's and the printer's ports.
        write_registers([found[0] | TONES_AND_NOISE_OFF, 0, 0, 0]);
        RING.store(ring.expose_provenance(), Relaxed);
        TADR.write(TIMER_COUNT);
        // SAFETY: it is a handler, and reads the ring that USP now points at.
        unsafe {
            interrupts::set_user_stack(ring.expose_provenance());
            Source::TimerA.enable(tinpan_st_on_sample);
        }
        TACR.write(DIVIDE_BY_4);
    }

    #[inline]
    fn position() -> u16 {
        interrupts::user_stack() as u16
    }
}

fn write_registers(values: [u8; 4]) {
    for (number, value) in REGISTERS.into_iter().zip(values) {
        YM_SELECT.write(number);
        YM_WRITE.write(value);
    }
}
