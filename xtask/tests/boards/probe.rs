//! probe-rs against QEMU's nRF51.

use tinpan_boards::probe::protocol::{Memory, Request};
use tinpan_boards::probe::{Program, Qemu};
use tinpan_build::elf::Elf;
use tinpan_build::{Target, files};

use crate::Lab;

const NRF51: &str = "nRF51822_xxAA";
const QEMU: &str = "qemu = 'microbit'";
const QUICK: &str = "check/commands";
const MIX: &str = "mix/mono/8v/step1.0";

fn entry(name: &str, chip: &str, rest: &str) -> String {
    format!(
        "[boards.{name}]\ntarget = 'cortex-m0'\nchip = '{chip}'\nclock_hz = 16_000_000\n{rest}\n"
    )
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask test` runs it"]
fn cases_pass_and_qemu_is_never_taken_for_hardware() {
    // The real micro:bit's entry, set-up included, but twice as fast.
    let shipped = std::fs::read_to_string(files::sdk_root().join("hil/boards.toml")).unwrap();
    let boards = shipped[shipped.find("[boards.").unwrap()..].replacen(
        "clock_hz = 16_000_000",
        &format!("clock_hz = 32_000_000\n{QEMU}"),
        1,
    );
    let lab = Lab::new(&boards);
    let outcome = lab.hil(&format!("--board microbit-v1 --case {MIX} --case check/missed-frames"));
    assert!(outcome.succeeded, "{}", outcome.errors);
    for case in [MIX, "check/missed-frames"] {
        let result = outcome.passed("microbit-v1", case);
        assert_eq!(result["clock"], "emulated");
        assert!(result["cycles_per_item"].is_null() && result["load_mean_pct"].is_null());
    }
    // 256 frames at 16 kHz.
    let log = lab.path("out/boards/microbit-v1/cases/mix_mono_8v_step1.0.log");
    let log = std::fs::read_to_string(log).unwrap();
    assert!(log.contains("period_cycles=512000") && log.contains("@second end"), "{log}");
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask pre-release` runs it"]
fn each_broken_image_fails_with_its_own_cause_and_the_board_goes_on() {
    let outcome = Lab::new(&entry("faulty", NRF51, QEMU)).hil("--board faulty --broken");
    outcome.failed("faulty", "broken/hang", "hang", "within 5 s; the core is at 0x");
    outcome.failed("faulty", "broken/crash", "crash", "HardFault at 0x");
    outcome.failed("faulty", "broken/panic", "panic", "broken on purpose");
    outcome.failed("faulty", "broken/checksum", "checksum", "expected");
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask pre-release` runs it"]
fn a_board_that_is_absent_or_wrong_leaves_the_others_results() {
    let never = format!("{QEMU}\nset_up = [{{ wait = 0x2000_0000, mask = 0, value = 1 }}]");
    let faults = [
        ("unplugged", NRF51, "probe = 'NONE'", "no probe", "serial number NONE"),
        ("unserved", NRF51, "gdb_socket = '/dev/null/gdb'", "no probe", "/dev/null/gdb"),
        ("unknown", "nRF5199", QEMU, "wrong chip", "does not know `nRF5199`"),
        ("other-core", "STM32F103RB", QEMU, "wrong chip", "but a Cortex-M0 is attached"),
        ("more-ram", "nRF51822_xxAC", QEMU, "wrong chip", "32 KB of RAM"),
        // The stand-in probe has no control access port, whose status so reads as that of a locked chip.
        ("locked", "nRF52833_xxAA", QEMU, "locked", "--allow-erase-all"),
        ("unready", NRF51, &never, "set-up", "step 1: 0x20000000 stays at"),
    ];
    let boards: String = faults.iter().map(|fault| entry(fault.0, fault.1, fault.2)).collect();
    let lab = Lab::new(&(boards + &entry("before", NRF51, QEMU) + &entry("after", NRF51, QEMU)));
    let chosen: String = faults.iter().map(|fault| format!("--board {} ", fault.0)).collect();
    let outcome = lab.hil(&format!("--board before {chosen}--board after --case {QUICK}"));
    for (board, _, _, kind, detail) in faults {
        outcome.failed(board, QUICK, kind, detail);
    }
    outcome.passed("before", QUICK);
    outcome.passed("after", QUICK);
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask pre-release` runs it"]
fn a_probe_that_vanishes_mid_run_is_told_from_a_hang() {
    let mut qemu = Some(Qemu::start("microbit", Target::named("cortex-m0").unwrap()).unwrap());
    let socket = format!("gdb_socket = {:?}", qemu.as_ref().unwrap().socket());
    let lab = Lab::new(&(entry("pulled", NRF51, &socket) + &entry("other", NRF51, QEMU)));
    let cases = "--broken --case broken/hang --case broken/panic";
    let outcome = lab.watch(&format!("--board pulled --board other {cases}"), |line| {
        if line == "Started broken_hang" {
            qemu = None;
        }
    });
    outcome.failed("pulled", "broken/hang", "probe lost", "stopped answering");
    outcome.failed("pulled", "broken/panic", "not run", "probe lost");
    outcome.failed("other", "broken/panic", "panic", "broken on purpose");
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask pre-release` runs it"]
fn a_board_in_use_is_waited_for() {
    let name = format!("locked-{}", std::process::id());
    let mut lock = Some(files::lock(&format!("board-{name}")).unwrap());
    let lab = Lab::new(&entry(&name, NRF51, QEMU));
    let outcome = lab.watch(&format!("--board {name} --case {QUICK}"), |line| {
        if line.starts_with("Waiting") && line.contains(&name) {
            lock = None;
        }
        assert!(lock.is_none() || !line.starts_with("Started"), "it did not wait");
    });
    outcome.passed(&name, QUICK);
    std::fs::remove_file(files::cache().unwrap().join(format!("board-{name}.lock"))).unwrap();
}

#[test]
#[ignore = "needs probe-rs; `cargo xtask test` runs it"]
fn images_are_laid_out_for_the_chips_own_memory() {
    let program = Program::build().unwrap();
    let describe = |chip: &str| {
        let triple = Target::named("cortex-m4").unwrap().triple.into();
        program.ask::<Memory>(&Request::Describe { chip: chip.into(), triple })
    };
    // Both also have RAM outside the usual region, which comes first by address.
    for (chip, flash) in [("nRF52833_xxAA", 0..0x8_0000), ("STM32F407VG", 0x800_0000..0x810_0000)] {
        assert_eq!(describe(chip).unwrap(), Memory { flash, ram: 0x2000_0000..0x2002_0000 });
    }
    assert!(describe(NRF51).unwrap_err().to_string().contains("cannot run code"));
}

#[test]
#[ignore = "needs QEMU and probe-rs; `cargo xtask pre-release` runs it"]
fn another_makers_chip_with_the_same_core_is_a_wrong_chip() {
    let lab = Lab::new(&entry("nucleo", "STM32F072RB", QEMU));
    let outcome = lab.hil("--board nucleo --broken --case broken/panic");
    outcome.failed("nucleo", "broken/panic", "wrong chip", "flash at 0x08000000");
    let elf = files::read(&lab.path("out/boards/nucleo/broken.elf")).unwrap();
    assert_eq!(Elf::parse(&elf).unwrap().segments().unwrap()[0].address, 0x0800_0000);
}
