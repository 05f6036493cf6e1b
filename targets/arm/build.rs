//! Picks the routines for the CPU.

fn main() {
    // Stable Rust does not show Arm's target features to `cfg`.
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    // ARMv8-M's DSP extension is optional, so the program has to ask for it.
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").expect("cargo sets the flags");
    let has_dsp = flags.contains("cortex-m33") || flags.contains("+dsp");
    let names: &[&str] = match target.split('-').next() {
        Some("thumbv7em") => &["fill", "dsp", "thumb"],
        Some("thumbv8m.main") if has_dsp => &["fill", "dsp", "thumb"],
        Some("armv5te") => &["fill", "dsp"],
        Some("thumbv4t") => &["iwram"],
        Some("armv4t") => &["fill"],
        _ => &[],
    };
    println!("cargo::rustc-check-cfg=cfg(fill, dsp, thumb, iwram)");
    names.iter().for_each(|name| println!("cargo::rustc-cfg={name}"));
    println!("cargo::rerun-if-changed=build.rs");
}
