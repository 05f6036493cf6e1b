//! What a game that was written for Maxmod builds with: the library, and the soundbank's maker.

pub mod mmutil;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tinpan_build::{Target, files, library};

const HEADERS: [(&str, &str); 2] =
    [("maxmod.h", include_str!("maxmod.h")), ("mm_types.h", include_str!("mm_types.h"))];

/// Writes `libmm.a` and its headers as devkitARM's `LIBDIRS` wants them, and gives their paths.
pub fn write_library(target: &Target, folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(target.name == "gba", "--maxmod is for the GBA");
    let archive = library::build_maxmod(target)?;
    let [lib, include] = ["lib", "include"].map(|name| folder.join(name));
    files::create_folder(&lib)?;
    files::create_folder(&include)?;
    let headers = HEADERS.map(|(name, text)| (include.join(name), text.as_bytes()));
    let all = [(lib.join("libmm.a"), &archive[..])].into_iter().chain(headers);
    all.map(|(path, content)| files::update(&path, content).map(|()| path)).collect()
}
