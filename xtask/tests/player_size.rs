//! A whole four-channel player fits a small microcontroller.

use std::process::Command;
use std::time::Duration;

use tinpan_build::elf::Elf;
use tinpan_build::{Build, Programs, Target, files, setup};
use tinpan_emulators::runners::child::{Output, Supervised};

const CODE_BUDGET: u64 = 12 * 1024;
const RAM_BUDGET: u64 = 2 * 1024;

/// Of that RAM. `docs/cortex-m.md` has what the player uses, which is less.
const STACK_BYTES: u64 = 640;

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn the_microbit_v1_example_takes_12_kb_of_code_and_2_kb_of_ram() -> anyhow::Result<()> {
    let (target, folder) = (Target::named("cortex-m0")?, tempfile::tempdir()?);
    setup::headless(target)?;
    let build = Build::in_workspace(target, "tinpan-microbit", Programs::Binaries, &["v1"]);
    let image = build.run(folder.path())?.remove(0);
    let elf = files::read(&image.elf)?;
    let elf = Elf::parse(&elf)?;
    let (code, ram) = (elf.code_bytes(), elf.ram_bytes(target.runs_from_ram));
    assert!((1..=CODE_BUDGET).contains(&code), "{code} bytes of code");
    assert!((1..=RAM_BUDGET - STACK_BYTES).contains(&ram), "{ram} bytes of RAM");

    // QEMU has no nRF51 anomaly 73, but tells of a write to the hidden register that cures it.
    let mut qemu = Command::new("qemu-system-arm");
    qemu.args("-machine microbit -display none -d unimp,guest_errors -kernel".split(' '));
    let mut qemu = Supervised::start_with_errors(qemu.arg(&image.elf), Duration::from_secs(60))?;
    loop {
        match qemu.next()? {
            Output::Line(line) if line.contains("timer") && line.contains("0xc0c") => return Ok(()),
            Output::Line(_) => {}
            end => panic!("the timer was not kept awake: {end:?}"),
        }
    }
}
