//! The boards that stand in for `cortex-m0` and `cortex-m4`, and for the Pico 2's CPU.

use super::Board;

/// Its timers count at 16 MHz, so an instruction of 128 ns passes for 2 cycles.
pub(in crate::runners) const MICROBIT: Board = Board {
    machine: "microbit",
    // A game on a board of its own is linked for more than the nRF51's 16 KB.
    arguments: &["-icount", "shift=7,sleep=off", "-global", "nrf51-soc.sram-size=0x20000"],
    model: "cortex-m0plus",
    clock_hz: 16e6,
};

/// Its SysTick counts at 25 MHz, so an instruction of 64 ns passes for 1.6 cycles.
pub(in crate::runners) const MPS2_AN386: Board = Board {
    machine: "mps2-an386",
    // The board has an Ethernet chip, and QEMU warns if that leads nowhere.
    arguments: &["-icount", "shift=6,sleep=off", "-nic", "user,restrict=on"],
    model: "cortex-m4",
    clock_hz: 64e6,
};

/// An M33, which starts from 0x10000000. It has no timing model of its own.
pub(in crate::runners) const MPS2_AN505: Board = Board { machine: "mps2-an505", ..MPS2_AN386 };
