//! `1ST_READ.BIN`: a Dreamcast program's bytes as they lie in RAM, unscrambled.

use anyhow::{Result, ensure};

use crate::elf::Elf;

/// Where the console loads and starts a program.
pub const LOAD_ADDRESS: u32 = 0x8C01_0000;

/// The file that a disc holds.
pub fn first_read(elf: &[u8]) -> Result<Vec<u8>> {
    let segments = Elf::parse(elf)?.segments()?;
    let start = segments.first().map(|segment| segment.address);
    ensure!(start == Some(LOAD_ADDRESS), "a Dreamcast program must start at {LOAD_ADDRESS:#x}");
    let mut program = Vec::new();
    for segment in segments {
        program.resize((segment.address - LOAD_ADDRESS) as usize, 0);
        program.extend(segment.data);
    }
    Ok(program)
}
