//! The Atari ST that programs are built for and run on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};

use crate::elf::Elf;
use crate::{ImageFormat, overflow, prg};

/// What is left to TOS: its variables and buffers, the desktop and the desktop's screen.
pub const TOS_BYTES: u32 = 128 * 1024;

/// The sizes of RAM, in KB, that an ST or STE can have.
const RAM_SIZES: [u32; 5] = [512, 1024, 2048, 2560, 4096];

/// A TOS program that fits the machine.
pub(crate) const FORMAT: ImageFormat = ImageFormat {
    extension: prg::FORMAT.extension,
    from_elf: |elf, name| {
        let program = (prg::FORMAT.from_elf)(elf, name)?;
        let ram_kb = Fittings::chosen().ram_kb;
        let (needed, room) = (prg::memory_bytes(&program)?, ram_kb * 1024 - TOS_BYTES);
        let note = format!(
            "The machine has {ram_kb} KB, of which {} are left to TOS; --ram chooses another size.",
            TOS_BYTES / 1024
        );
        overflow::check_ram(&Elf::parse(elf)?, needed.into(), room.into(), &note)?;
        Ok(program)
    },
};

static CHOSEN: OnceLock<Fittings> = OnceLock::new();

/// What differs between one person's machine and another's.
#[derive(Debug)]
pub struct Fittings {
    ram_kb: u32,
    tos: Option<PathBuf>,
}

impl Fittings {
    /// The RAM of a 1040ST, in KB.
    const USUAL_RAM_KB: u32 = 1024;

    /// Sets the machine for every build and run of this process, before the first of them.
    pub fn choose(ram_kb: Option<u32>, tos: Option<&Path>) -> Result<()> {
        let ram_kb = ram_kb.unwrap_or(Self::USUAL_RAM_KB);
        ensure!(RAM_SIZES.contains(&ram_kb), "an ST cannot have {ram_kb} KB, only {RAM_SIZES:?}");
        if let Some(tos) = &tos {
            ensure!(tos.is_file(), "there is no file {}", tos.display());
        }
        let tos = tos.map(std::path::absolute).transpose()?;
        CHOSEN.set(Self { ram_kb, tos }).map_err(|_| anyhow!("the machine is already chosen"))
    }

    /// What was chosen, or else 1 MB and no ROM.
    pub fn chosen() -> &'static Self {
        CHOSEN.get_or_init(|| Self { ram_kb: Self::USUAL_RAM_KB, tos: None })
    }

    /// The RAM, in KB.
    pub fn ram_kb(&self) -> u32 {
        self.ram_kb
    }

    /// The user's ROM, as an absolute path.
    pub fn tos(&self) -> Option<&PathBuf> {
        self.tos.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_that_cannot_exist_is_refused() {
        assert!(Fittings::choose(Some(1), None).unwrap_err().to_string().contains("512"));
        let error = Fittings::choose(None, Some("no such.img".as_ref())).unwrap_err();
        assert!(error.to_string().contains("no such.img"));
    }
}
