//! `cargo xtask build-all`.

use anyhow::Result;
use tinpan_build::{Build, PICO_2, Programs, Target, files, setup};
use tinpan_emulators::table::{self, Align};

/// Programs for one board: target, package and features.
const BOARD_EXAMPLES: [(&str, &str, &[&str]); 5] = [
    ("gba", "tinpan-gba-own-start-up", &["image"]),
    ("cortex-m0", "tinpan-microbit", &["v1"]),
    ("cortex-m4", "tinpan-microbit", &["v2"]),
    ("cortex-m4", "tinpan-lamplighter", &["microbit-v2"]),
    ("pico2", "tinpan-lamplighter", &["pico2"]),
];

/// Everything in the repository that is built for a machine: its cases, then its examples.
pub fn builds(target: &Target) -> Vec<Build<'_>> {
    let mut builds = vec![
        Build::in_workspace(target, target.hil_package, Programs::Binaries, &["image"]),
        Build::in_workspace(target, target.package, Programs::Examples, &["rt"]),
    ];
    // A machine that no emulator runs has no cases.
    builds.retain(|_| !target.hil_package.is_empty());
    for (_, package, features) in BOARD_EXAMPLES.into_iter().filter(|row| row.0 == target.name) {
        builds.push(Build::in_workspace(target, package, Programs::Binaries, features));
    }
    builds
}

/// The `chosen` machines, or else all that something is built for.
pub fn machines(chosen: &[&Target]) -> Vec<&'static Target> {
    let mut machines = Target::chosen_or_all(chosen);
    machines.extend(chosen.is_empty().then_some(&PICO_2));
    machines
}

pub fn build_all(chosen: &[&Target]) -> Result<()> {
    let root = files::sdk_root();
    let mut rows = Vec::new();
    for target in machines(chosen) {
        setup::compiler(target)?;
        for build in builds(target) {
            for image in build.run(&root.join("target/images").join(target.name))? {
                let size = image.size(target)?;
                let path = image.file.strip_prefix(root)?.display();
                rows.push([path.to_string(), size.stored.to_string(), size.ram.to_string()]);
            }
        }
    }
    let columns =
        [("image", Align::Left), ("stored bytes", Align::Right), ("RAM bytes", Align::Right)];
    print!("{}", table::text(columns, rows));
    Ok(())
}
