//! Game Boy Advance cartridge images.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::elf::{Elf, Segment};

const ROM_START: u32 = 0x0800_0000;
const ROM_SIZE: usize = 32 << 20;

const HEADER_SIZE: usize = 0xC0;
const LOGO: Range<usize> = 0x04..0xA0;
const TITLE: Range<usize> = 0xA0..0xAC;
const FIXED_VALUE: usize = 0xB2;
const COMPLEMENT_CHECK: usize = 0xBD;

/// The BIOS compares these bytes with its own copy, and boots nothing that differs.
const BOOT_LOGO: [u8; LOGO.end - LOGO.start] = [
    0x24, 0xFF, 0xAE, 0x51, 0x69, 0x9A, 0xA2, 0x21, 0x3D, 0x84, 0x82, 0x0A, 0x84, 0xE4, 0x09, 0xAD,
    0x11, 0x24, 0x8B, 0x98, 0xC0, 0x81, 0x7F, 0x21, 0xA3, 0x52, 0xBE, 0x19, 0x93, 0x09, 0xCE, 0x20,
    0x10, 0x46, 0x4A, 0x4A, 0xF8, 0x27, 0x31, 0xEC, 0x58, 0xC7, 0xE8, 0x33, 0x82, 0xE3, 0xCE, 0xBF,
    0x85, 0xF4, 0xDF, 0x94, 0xCE, 0x4B, 0x09, 0xC1, 0x94, 0x56, 0x8A, 0xC0, 0x13, 0x72, 0xA7, 0xFC,
    0x9F, 0x84, 0x4D, 0x73, 0xA3, 0xCA, 0x9A, 0x61, 0x58, 0x97, 0xA3, 0x27, 0xFC, 0x03, 0x98, 0x76,
    0x23, 0x1D, 0xC7, 0x61, 0x03, 0x04, 0xAE, 0x56, 0xBF, 0x38, 0x84, 0x00, 0x40, 0xA7, 0x0E, 0xFD,
    0xFF, 0x52, 0xFE, 0x03, 0x6F, 0x95, 0x30, 0xF1, 0x97, 0xFB, 0xC0, 0x85, 0x60, 0xD6, 0x80, 0x25,
    0xA9, 0x63, 0xBE, 0x03, 0x01, 0x4E, 0x38, 0xE2, 0xF9, 0xA2, 0x34, 0xFF, 0xBB, 0x3E, 0x03, 0x44,
    0x78, 0x00, 0x90, 0xCB, 0x88, 0x11, 0x3A, 0x94, 0x65, 0xC0, 0x7C, 0x63, 0x87, 0xF0, 0x3C, 0xAF,
    0xD6, 0x25, 0xE4, 0x8B, 0x38, 0x0A, 0xAC, 0x72, 0x21, 0xD4, 0xF8, 0x07,
];

/// Lays a program out as a cartridge, and fills in the header that follows its first branch.
pub(crate) fn rom(elf: &[u8], title: &str) -> Result<Vec<u8>> {
    cartridge(&Elf::parse(elf)?.segments()?, title)
}

fn cartridge(segments: &[Segment], title: &str) -> Result<Vec<u8>> {
    let mut rom = Vec::new();
    for &Segment { address, data } in segments {
        let start = address.wrapping_sub(ROM_START) as usize;
        ensure!(start < ROM_SIZE, "it stores data at {address:#010x}, outside the cartridge");
        let end = start + data.len();
        ensure!(end <= ROM_SIZE, "it takes {end} bytes, and a cartridge holds {ROM_SIZE}");
        rom.resize(start, 0);
        rom.extend_from_slice(data);
    }
    const ARM_BRANCH: u8 = 0xEA;
    ensure!(
        rom.len() >= HEADER_SIZE && rom[3] == ARM_BRANCH,
        "it does not begin with start-up code; is the feature `rt` on?"
    );
    write_header(&mut rom, title);
    Ok(rom)
}

fn write_header(rom: &mut [u8], title: &str) {
    rom[LOGO.start..HEADER_SIZE].fill(0);
    rom[LOGO].copy_from_slice(&BOOT_LOGO);
    let letters = title.bytes().filter(|byte| (b' '..=b'~').contains(byte));
    for (place, letter) in rom[TITLE].iter_mut().zip(letters) {
        *place = letter.to_ascii_uppercase();
    }
    rom[FIXED_VALUE] = 0x96;
    let checked = &rom[TITLE.start..COMPLEMENT_CHECK];
    rom[COMPLEMENT_CHECK] =
        checked.iter().fold(0x19_u8, |sum, byte| sum.wrapping_add(*byte)).wrapping_neg();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start_up() -> Vec<u8> {
        let mut code = vec![0x55; 200];
        code[..4].copy_from_slice(&0xEA00_002E_u32.to_le_bytes());
        code
    }

    #[test]
    fn the_header_passes_the_checks_of_the_bios() {
        let code = start_up();
        let segments = [Segment { address: ROM_START, data: &code }];
        let rom = cartridge(&segments, "café-jukebox-deluxe").unwrap();
        assert_eq!(rom[..4], code[..4]);
        assert_eq!(rom[4..8], [0x24, 0xFF, 0xAE, 0x51]);
        assert_eq!(rom[4..0xA0].iter().map(|&byte| u32::from(byte)).sum::<u32>(), 0x4B1B);
        assert_eq!(&rom[0xA0..0xAC], b"CAF-JUKEBOX-");
        assert_eq!(rom[0xB2..0xBD], [0x96, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let sum: u32 = rom[0xA0..=0xBD].iter().map(|&byte| u32::from(byte)).sum();
        assert_eq!((sum + 0x19) % 256, 0);
        assert_eq!(rom[0xC0..], code[0xC0..]);
    }

    #[test]
    fn segments_keep_their_addresses() {
        let code = start_up();
        let segments = [
            Segment { address: ROM_START, data: &code },
            Segment { address: ROM_START + 204, data: &[1, 2] },
        ];
        assert_eq!(cartridge(&segments, "").unwrap()[199..], [0x55, 0, 0, 0, 0, 1, 2]);
    }

    #[test]
    fn what_no_console_would_boot_is_refused() {
        let error = |address, data: &[u8]| {
            cartridge(&[Segment { address, data }], "").unwrap_err().to_string()
        };
        assert!(error(0x0300_0000, &start_up()).contains("0x03000000"));
        assert!(error(0x09FF_FFFF, &[0; 2]).contains("33554433 bytes"));
        assert!(error(ROM_START, &[0; 200]).contains("start-up code"));
    }
}
