//! `1ST_READ.BIN`: a Dreamcast program's bytes as they lie in RAM, unscrambled.

use anyhow::{Result, ensure};

use crate::elf::Elf;
use crate::overflow;

/// Where the console loads and starts a program.
pub const LOAD_ADDRESS: u32 = 0x8C01_0000;

/// The end of RAM, less the least that is left to the stack.
const END_ADDRESS: u32 = 0x8D00_0000 - 256 * 1024;

/// The file that a disc holds.
pub fn first_read(elf: &[u8]) -> Result<Vec<u8>> {
    let elf = Elf::parse(elf)?;
    let segments = elf.segments()?;
    let start = segments.first().map(|segment| segment.address);
    ensure!(start == Some(LOAD_ADDRESS), "a Dreamcast program must start at {LOAD_ADDRESS:#x}");
    let end = elf.sections().iter().map(|section| section.end).max().unwrap_or_default();
    let (needed, room) = (end.saturating_sub(LOAD_ADDRESS.into()), END_ADDRESS - LOAD_ADDRESS);
    let note = "Of the 16 MB, 64 KB are the BIOS's and 256 KB the stack's.";
    overflow::check_ram(&elf, needed, room.into(), note)?;
    let mut program = Vec::new();
    for segment in segments {
        program.resize((segment.address - LOAD_ADDRESS) as usize, 0);
        program.extend(segment.data);
    }
    Ok(program)
}
