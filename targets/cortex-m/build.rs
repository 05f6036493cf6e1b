//! Picks the kernel for the CPU and, for the `rt` feature alone, provides `memory.x`.

use std::env;
use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    // Stable Rust does not show Arm's target features to `cfg`.
    let target = env::var("TARGET").expect("cargo sets TARGET");
    // ARMv8-M's DSP extension is optional, so the program has to ask for it.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").expect("cargo sets the flags");
    let has_dsp = flags.contains("cortex-m33") || flags.contains("+dsp");
    let kernel = match target.split('-').next() {
        Some("thumbv7em") => "dsp",
        Some("thumbv8m.main") if has_dsp => "dsp",
        Some("thumbv6m" | "thumbv7m" | "thumbv8m.base" | "thumbv8m.main") => "armv6m",
        _ => "portable",
    };
    println!(r#"cargo::rustc-check-cfg=cfg(kernel, values("dsp", "armv6m", "portable"))"#);
    println!(r#"cargo::rustc-cfg=kernel="{kernel}""#);

    println!("cargo::rerun-if-env-changed=TINPAN_MEMORY_X");
    if !cfg!(feature = "rt") {
        return Ok(());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rustc-link-search={}", folder.display());
    let heap = include_str!("memory/heap.x");
    if cfg!(feature = "own-chip") {
        return std::fs::write(folder.join("tinpan-heap.x"), heap);
    }
    let own = match kernel {
        _ if cfg!(feature = "board") => "memory/game.x",
        "dsp" if cfg!(feature = "platform") => "memory/game.x",
        "dsp" => "memory/cortex-m4.x",
        _ => "memory/cortex-m0.x",
    };
    let script = env::var_os("TINPAN_MEMORY_X").map_or(own.into(), PathBuf::from);
    println!("cargo::rerun-if-changed={}", script.display());
    std::fs::write(folder.join("memory.x"), std::fs::read_to_string(script)? + heap)
}
