//! rp2040js counts cycles by a table of its own, so it is a check of the Cortex-M0+ model.

#[expect(dead_code, reason = "only the command is run here")]
mod common;
#[expect(dead_code, reason = "only one model is checked")]
#[path = "../../tools/cycles/src/models/mod.rs"]
mod models;

use std::fs;

use tinpan_build::elf::Elf;

#[test]
#[ignore = "needs rp2040js; `cargo xtask test` runs it"]
fn the_model_and_rp2040js_agree_on_the_mixers_kernels() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["--target", "pico", "--case", "song/4ch", "--profile"];
    let output = common::command(folder.path(), &arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let case = folder.path().join("pico/cases/song_4ch");
    let elf = fs::read(case.with_extension("elf")).unwrap();
    let elf = Elf::parse(&elf).unwrap();
    let code = elf.section_bytes(".ram_code");
    let place =
        elf.sections().into_iter().find(|it| it.end - it.start == code.len() as u64).unwrap();

    let model = models::named("cortex-m0plus").unwrap();
    let (mut emulated, mut difference) = (0, 0);
    for line in fs::read_to_string(case.with_extension("profile.tsv")).unwrap().lines().skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let address = u32::from_str_radix(fields[0], 16).unwrap();
        let [cycles, runs] = [1, 2].map(|index| fields[index].parse::<u64>().unwrap());
        if !place.contains(&address.into()) || !fields[3].starts_with("tinpan_") {
            continue;
        }
        let bytes = code[(u64::from(address) - place.start) as usize..].iter().take(4);
        let bits = bytes.rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let timing = model.block(&[models::Instruction { address, bytes: 2, bits }])[0];
        // The profile does not say how often a branch was taken.
        let [least, most] = [0, timing.if_taken].map(|more| runs * u64::from(timing.cycles + more));
        emulated += cycles;
        // rp2040js leaves `lr` and `pc` out of the registers of a push or a pop; Arm's manual does not.
        let uncounted = if matches!(bits >> 8 & 0xFF, 0xB5 | 0xBD) { runs } else { 0 };
        assert!((least..=most).contains(&(cycles + uncounted)), "{bits:08x}: {line}");
        difference += uncounted;
    }
    assert!(emulated > 1_000_000);
    // `docs/pico.md` has this figure.
    assert!(1000 * difference < emulated, "{difference} of {emulated} cycles");
}
