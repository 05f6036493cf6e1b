//! A whole four-channel player fits a small microcontroller.

use tinpan_build::elf::Elf;
use tinpan_build::{Build, Programs, Target, files, setup};

const CODE_BUDGET: u64 = 12 * 1024;
const RAM_BUDGET: u64 = 2 * 1024;

/// Of that RAM. `docs/cortex-m.md` has what the player uses, which is less.
const STACK_BYTES: u64 = 640;

#[test]
#[ignore = "needs the cross compiler; `cargo xtask test` runs it"]
fn the_microbit_v1_example_takes_12_kb_of_code_and_2_kb_of_ram() -> anyhow::Result<()> {
    let (target, folder) = (Target::named("cortex-m0")?, tempfile::tempdir()?);
    setup::compiler(target)?;
    let build = Build::in_workspace(target, "tinpan-microbit", Programs::Binaries, &["v1"]);
    let elf = files::read(&build.run(folder.path())?[0].elf)?;
    let elf = Elf::parse(&elf)?;
    let (code, ram) = (elf.code_bytes(), elf.ram_bytes(target.runs_from_ram));
    assert!((1..=CODE_BUDGET).contains(&code), "{code} bytes of code");
    assert!((1..=RAM_BUDGET - STACK_BYTES).contains(&ram), "{ram} bytes of RAM");
    Ok(())
}
