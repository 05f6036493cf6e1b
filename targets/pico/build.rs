//! Provides the chip's `memory.x`.

use std::env;
use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=memory");
    let chip = match (cfg!(feature = "rp2040"), cfg!(feature = "rp2350")) {
        (true, _) => include_str!("memory/rp2040.x"),
        (_, true) => include_str!("memory/rp2350.x"),
        _ => return Ok(()),
    };
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rustc-link-search={}", folder.display());
    std::fs::write(folder.join("memory.x"), [chip, include_str!("memory/common.x")].concat())
}
