//! UF2, which a Pico's USB drive takes: 256 bytes of flash in each block of 512.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::elf::{Elf, Segment};

/// The family of the RP2040. A chip ignores blocks of another.
pub(crate) const RP2040: u32 = 0xE48B_FF56;
/// The family of the RP2350's secure Arm images.
pub(crate) const RP2350: u32 = 0xE48B_FF59;

const PAGE_BYTES: u32 = 256;
const BLOCK_BYTES: usize = 512;
const START_MAGIC: [u32; 2] = [0x0A32_4655, 0x9E5D_5157];
const END_MAGIC: u32 = 0x0AB1_6F30;
const HAS_FAMILY: u32 = 0x2000;

pub(crate) fn file(elf: &[u8], family: u32) -> Result<Vec<u8>> {
    Ok(blocks(&Elf::parse(elf)?.segments()?, family))
}

fn blocks(segments: &[Segment], family: u32) -> Vec<u8> {
    let mut pages = BTreeMap::new();
    for segment in segments {
        for (address, &byte) in (segment.address..).zip(segment.data) {
            let page = pages.entry(address / PAGE_BYTES).or_insert([0; PAGE_BYTES as usize]);
            page[(address % PAGE_BYTES) as usize] = byte;
        }
    }
    // The RP2040's boot ROM tells which sector to erase by a block's number, so none is left out.
    let first = pages.keys().next().copied().unwrap_or(0);
    let count = pages.keys().next_back().map_or(0, |last| last + 1 - first);
    let mut file = Vec::new();
    for number in 0..count {
        let (page, end) = (first + number, file.len() + BLOCK_BYTES);
        let header = [HAS_FAMILY, page * PAGE_BYTES, PAGE_BYTES, number, count, family];
        file.extend(START_MAGIC.into_iter().chain(header).flat_map(u32::to_le_bytes));
        file.extend(pages.get(&page).into_iter().flatten());
        file.resize(end - size_of::<u32>(), 0);
        file.extend(END_MAGIC.to_le_bytes());
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_share_pages_and_gaps_are_filled() {
        let segments = [(0x1000_00FF, &[1, 2][..]), (0x1000_0104, &[3]), (0x1000_0300, &[4])];
        let file = blocks(&segments.map(|(address, data)| Segment { address, data }), RP2040);
        let (blocks, []) = file.as_chunks::<512>() else { panic!("a block is cut short") };
        assert_eq!(blocks.len(), 4);
        let header =
            b"UF2\nWQ]\x9e\0\x20\0\0\0\x01\0\x10\0\x01\0\0\x01\0\0\0\x04\0\0\0\x56\xff\x8b\xe4";
        assert_eq!(blocks[1][..32], *header);
        assert_eq!(blocks[2][508..], *b"\x30\x6f\xb1\x0a");
        assert_eq!([blocks[0][287], blocks[1][32], blocks[1][36], blocks[3][32]], [1, 2, 3, 4]);
    }
}
