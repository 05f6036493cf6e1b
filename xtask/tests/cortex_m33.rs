//! The kernels that a Pico 2 gets are right on its CPU. No emulator here has the chip itself.

use tinpan_build::elf::Elf;
use tinpan_build::{Build, PICO_2, Programs, Target, files, setup};
use tinpan_emulators::runners;
use tinpan_hil::results::Status;
use tinpan_hil::suite::{Case, Suite};

const MEMORY: &str = "MEMORY {
  FLASH : ORIGIN = 0x10000000, LENGTH = 4M
  RAM   : ORIGIN = 0x38000000, LENGTH = 128K
}
";

#[test]
#[ignore = "needs QEMU; `cargo xtask pre-release` runs it"]
fn a_cortex_m33_gets_the_dsp_kernels_and_they_equal_the_portable_ones() -> anyhow::Result<()> {
    let (m4, folder) = (Target::named("cortex-m4")?, tempfile::tempdir()?);
    let target = &Target { triple: PICO_2.triple, rustflags: PICO_2.rustflags, ..m4.clone() };
    setup::headless(target)?;
    let memory = folder.path().join("memory.x");
    files::write(&memory, MEMORY)?;
    let images =
        Build::in_workspace(target, target.hil_package, Programs::Named(&["checks"]), &["image"])
            .run_with(folder.path(), &[("TINPAN_MEMORY_X", memory.as_os_str())])?;
    let elf = files::read(&images[0].elf)?;
    assert!(Elf::parse(&elf)?.address_of("tinpan_blocks_run").is_some(), "it lacks the DSP kernel");

    let cases: Vec<_> = (tinpan_cases::CASES.iter())
        .filter(|case| case.targets.contains(&m4.name))
        .filter(|case| case.name.starts_with("check/kernel") || case.name == "check/graphics")
        .map(|case| Case {
            name: case.name,
            image: case.image,
            seconds: case.seconds,
            sound_check: None,
            expected_hash: Box::new(|| case.expected_hash(m4.name)),
        })
        .collect();
    let runner = &*runners::cortex_m33()?;
    let suite = Suite { target, runner, images, folder: folder.path(), profile: false };
    let results = suite.run_all(&cases);
    assert_eq!(results.len(), 5);
    for result in results {
        assert_eq!(result.status, Status::Pass, "{}: {:?}", result.case, result.reason);
    }
    Ok(())
}
