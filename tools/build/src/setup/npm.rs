//! rp2040js, the Pico's emulator, which comes as an npm package.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use super::apt::{self, Evidence, Tool};
use super::cache::cached;
use crate::{files, process, progress};

/// The release of rp2040js that the runner is written for.
pub const RP2040JS_VERSION: &str = "1.4.3";

/// npm refuses a download that has another hash.
const INTEGRITY: &str = "sha512-XCRBHPuwO45o+iJHsGToxqMucDgKVXKIJSjB4dGpeZHgz3oG5H5m+EFsWyq1AHyFjRSq/aREgQROZoM12dH9yA==";

/// Provides rp2040js, and gives its package's folder in the cache.
pub fn rp2040js() -> Result<PathBuf> {
    let name = format!("rp2040js-{RP2040JS_VERSION}");
    cached(&name, install).context("cannot install rp2040js")?;
    Ok(files::cache()?.join(name))
}

fn install(work: &Path) -> Result<PathBuf> {
    apt::provide(&[Tool { apt: "npm", evidence: Evidence::Program("npm") }])?;
    let manifest = json!({ "dependencies": { "rp2040js": RP2040JS_VERSION } });
    let package = json!({ "version": RP2040JS_VERSION, "integrity": INTEGRITY });
    let packages = json!({ "": manifest, "node_modules/rp2040js": package });
    let lock = json!({ "lockfileVersion": 3, "packages": packages });
    files::write(&work.join("package.json"), manifest.to_string())?;
    files::write(&work.join("package-lock.json"), lock.to_string())?;
    let mut npm = Command::new("npm");
    npm.current_dir(work).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]);
    let what = format!("Installing rp2040js {RP2040JS_VERSION}");
    progress::step(&what, || process::output(&mut npm))?;
    Ok(work.join("node_modules/rp2040js"))
}
