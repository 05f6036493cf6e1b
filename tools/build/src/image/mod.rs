//! The files that machines load.

pub mod dreamcast;
pub(crate) mod gba;
pub(crate) mod hex;
pub mod prg;
pub(crate) mod uf2;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::elf::Elf;
use crate::{Target, files};

/// How a linked program becomes the file that a machine loads.
#[derive(Clone, Debug)]
pub struct ImageFormat {
    /// The file's extension.
    pub extension: &'static str,
    /// Makes the file's content from the program and its name.
    pub from_elf: fn(&[u8], &str) -> Result<Vec<u8>>,
}

/// A program on disk, ready to run.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Image {
    /// The program's name.
    pub name: String,
    /// What the machine loads.
    pub file: PathBuf,
    /// The same program with its symbols and log strings.
    pub elf: PathBuf,
}

/// The memory that an image takes.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// Bytes of code and data to store.
    pub stored: u64,
    /// Bytes of RAM, without the stack.
    pub ram: u64,
}

impl Image {
    /// Writes a linked program into `folder`, as an ELF and in the machine's format.
    pub fn write(target: &Target, elf: &[u8], folder: &Path, name: &str) -> Result<Self> {
        let content = (target.format.from_elf)(elf, name)
            .with_context(|| format!("cannot make a {} image of {name}", target.name))?;
        let path = |extension| folder.join(format!("{name}.{extension}"));
        let image =
            Self { name: name.to_owned(), file: path(target.format.extension), elf: path("elf") };
        files::create_folder(folder)?;
        files::update(&image.elf, elf)?;
        files::update(&image.file, content)?;
        #[cfg(unix)]
        if target.is_desktop() {
            let program = std::os::unix::fs::PermissionsExt::from_mode(0o755);
            std::fs::set_permissions(&image.file, program)?;
        }
        Ok(image)
    }

    /// Measures the image.
    pub fn size(&self, target: &Target) -> Result<Size> {
        let bytes = files::read(&self.elf)?;
        let elf = Elf::parse(&bytes)?;
        let stored = elf.segments()?.iter().map(|segment| segment.data.len() as u64).sum();
        Ok(Size { stored, ram: elf.ram_bytes(target.runs_from_ram) })
    }
}
