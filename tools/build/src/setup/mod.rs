//! Installs what a target needs, and nothing that is already there.

mod apt;
mod cache;
mod gcc;
mod npm;
mod rust;

use anyhow::Result;

use crate::{Target, bridge};
pub use apt::{Evidence, Tool};
pub(crate) use gcc::command as gcc;
pub use npm::{RP2040JS_VERSION, rp2040js};
pub use rust::{cargo_make, point_at_rust_source, toolchain};

/// Provides what building for `target` needs.
pub fn compiler(target: &Target) -> Result<()> {
    toolchain()?;
    if !target.is_desktop() {
        rust::source()?;
    }
    bridge::cpu_of(target.triple).map_or(Ok(()), gcc::provide)?;
    apt::provide(target.build_tools)
}

/// Whether [`compiler`] has still to build one from source.
pub fn takes_minutes(target: &Target) -> bool {
    bridge::cpu_of(target.triple).is_some_and(gcc::is_unbuilt)
}

/// Provides what making the C library for `target` needs.
pub(crate) fn library(target: &Target) -> Result<()> {
    const BINUTILS: Tool =
        Tool { apt: "binutils-arm-none-eabi", evidence: Evidence::Program("arm-none-eabi-ld") };
    compiler(target)?;
    bridge::cpu_of(target.triple).map_or_else(|| apt::provide(&[BINUTILS]), |_| Ok(()))
}

/// Provides a gcc that can compile C to assembly for `target`, and starts it.
pub fn c_compiler(target: &Target) -> Result<std::process::Command> {
    const GCC: &str = "arm-none-eabi-gcc";
    library(target)?;
    match bridge::cpu_of(target.triple) {
        Some(cpu) => gcc(cpu),
        None => {
            apt::provide(&[Tool { apt: "gcc-arm-none-eabi", evidence: Evidence::Program(GCC) }])?;
            Ok(std::process::Command::new(GCC))
        }
    }
}

/// Provides Chromium, in which the dashboard is tested, and starts it.
pub fn browser() -> Result<std::process::Command> {
    apt::provide(&[Tool { apt: "chromium", evidence: Evidence::Program("chromium") }])?;
    Ok(std::process::Command::new("chromium"))
}

/// Provides Mednafen, in which the tests run a GBA image a second time, and starts it.
pub fn mednafen() -> Result<std::process::Command> {
    apt::provide(&[Tool { apt: "mednafen", evidence: Evidence::Program("mednafen") }])?;
    Ok(std::process::Command::new(crate::process::find("mednafen").unwrap_or("mednafen".into())))
}

/// Provides what building for `target`, and running it without a window, needs.
pub fn headless(target: &Target) -> Result<()> {
    compiler(target)?;
    apt::provide(target.headless_tools)?;
    if target.name == "pico" {
        rp2040js()?;
    }
    Ok(())
}

/// Provides what building for `target`, and running it in a window, needs.
pub fn window(target: &Target) -> Result<()> {
    compiler(target)?;
    apt::provide(target.window_tools)
}
