//! TOS programs.
//!
//! TOS loads a program at any even address, but Rust relies on statics having their full
//! alignment. So the file's text is a loader, a table of the addresses to relocate, and the linked
//! program. The loader moves the program up to its alignment and relocates it there.

use anyhow::{Context, Result, bail, ensure};
use object::elf::{R_68K_32, R_68K_NONE, R_68K_PC8, R_68K_PC16, R_68K_PC32, SHF_ALLOC};
use object::read::elf::{ElfFile32, ElfSection32};
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags, RelocationTarget,
    SectionFlags,
};

use super::ImageFormat;

/// The format, for a program that is linked at address 0.
pub const FORMAT: ImageFormat = ImageFormat { extension: "PRG", from_elf: |elf, _| program(elf) };

const MAGIC: u16 = 0x601a;
const HEADER_BYTES: usize = 28;

/// Position-independent, and leaves the stack as TOS set it. Four longs follow it: the size of
/// the table, the size of the program, its alignment less 1, and its entry point.
#[rustfmt::skip]
const LOADER: [u16; 32] = [
    0x41fa, 0x003e, //     lea     longs(pc),a0
    0x4cd8, 0x000f, //     movem.l (a0)+,d0-d3
    0x43f0, 0x0800, //     lea     (a0,d0.l),a1    where the program is
    0x2009,         //     move.l  a1,d0
    0xd082,         //     add.l   d2,d0
    0x4682,         //     not.l   d2
    0xc082,         //     and.l   d2,d0           where it has to be
    0xb089,         //     cmp.l   a1,d0
    0x670c,         //     beq.s   2f
    0x2440,         //     move.l  d0,a2
    0xd3c1,         //     add.l   d1,a1
    0xd5c1,         //     add.l   d1,a2
    0x2521,         // 1:  move.l  -(a1),-(a2)
    0x5981,         //     subq.l  #4,d1
    0x66fa,         //     bne.s   1b
    0x2240,         // 2:  move.l  d0,a1
    0x5589,         //     subq.l  #2,a1
    0x7200,         //     moveq   #0,d1
    0x3218,         // 3:  move.w  (a0)+,d1        the distance to the next address
    0x670c,         //     beq.s   4f
    0x0881, 0x0000, //     bclr    #0,d1
    0xd3c1,         //     add.l   d1,a1
    0x66f4,         //     bne.s   3b              an odd distance only skips
    0xd191,         //     add.l   d0,(a1)
    0x60f0,         //     bra.s   3b
    0xd083,         // 4:  add.l   d3,d0
    0x2240,         //     move.l  d0,a1
    0x4ed1,         //     jmp     (a1)
];

/// The bytes of RAM that TOS needs to load a program made here, without its base page.
pub fn memory_bytes(program: &[u8]) -> Result<u32> {
    let (text, zeroed) = parse(program)?;
    Ok(text.len() as u32 + zeroed)
}

/// A copy of a program made here that leaves the `bytes` (even) after its base page unused.
pub fn with_gap(program: &[u8], bytes: u32) -> Result<Vec<u8>> {
    let (text, zeroed) = parse(program)?;
    let mut moved = vec![0x41, 0xfa, 0xff, 0xfe, 0xd1, 0xfc]; // lea .(pc),a0; add.l #bytes,a0
    moved.extend(bytes.to_be_bytes());
    moved.extend([0x4e, 0xd0]); // jmp (a0)
    ensure!(
        bytes.is_multiple_of(2) && bytes as usize >= moved.len(),
        "a gap cannot be {bytes} bytes"
    );
    moved.resize(bytes as usize, 0);
    moved.extend(text);
    Ok(file(&moved, zeroed))
}

fn parse(program: &[u8]) -> Result<(&[u8], u32)> {
    let long = |at: usize| Some(u32::from_be_bytes(*program.get(at..)?.first_chunk()?));
    let parts = || Some((program.get(HEADER_BYTES..)?.get(..long(2)? as usize)?, long(10)?));
    parts()
        .filter(|(text, zeroed)| file(text, *zeroed) == program)
        .context("not a TOS program made by Tinpan")
}

fn file(text: &[u8], zeroed: u32) -> Vec<u8> {
    let mut file = MAGIC.to_be_bytes().to_vec();
    // The sizes of the text, the data and the zeroed space. No symbols and no flags follow.
    file.extend([text.len() as u32, 0, zeroed].map(u32::to_be_bytes).concat());
    file.resize(HEADER_BYTES, 0);
    // Nothing is left for TOS to relocate.
    [&file, text, &[0; 4]].concat()
}

fn program(elf: &[u8]) -> Result<Vec<u8>> {
    let elf = ElfFile32::<Endianness>::parse(elf).context("not a 32-bit ELF file")?;
    let (mut image, mut addresses, mut end, mut align) = (Vec::new(), Vec::new(), 0, 4);
    let start = elf.sections().filter(is_loaded).map(|section| section.address()).min();
    ensure!(start == Some(0), "a TOS program must be linked at address 0");
    for section in elf.sections().filter(is_loaded) {
        let (at, data) = (section.address() as usize, section.data()?);
        if !data.is_empty() {
            image.resize(image.len().max((at + data.len()).next_multiple_of(4)), 0);
            image[at..][..data.len()].copy_from_slice(data);
        }
        end = end.max(at + section.size() as usize);
        align = align.max(section.align() as u32);
        for (offset, relocation) in section.relocations() {
            let moves = moves_with_the_program(&elf, offset, &relocation);
            if moves.with_context(|| format!("cannot relocate {}", describe(&elf, offset)))? {
                addresses.push(offset as u32);
            }
        }
    }
    addresses.sort_unstable();
    let table = table(&addresses);
    let longs = [2 * table.len() as u32, image.len() as u32, align - 1, elf.entry() as u32];
    let mut text: Vec<u8> = LOADER.iter().flat_map(|word| word.to_be_bytes()).collect();
    text.extend(longs.map(u32::to_be_bytes).concat());
    text.extend(table.iter().flat_map(|word| word.to_be_bytes()));
    text.extend(&image);
    Ok(file(&text, end.saturating_sub(image.len()).next_multiple_of(2) as u32 + align - 2))
}

fn is_loaded(section: &ElfSection32) -> bool {
    let has = |flag| matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(flag) != 0);
    has(SHF_ALLOC) && section.size() > 0
}

/// Whether the long at `offset` is an address within the program.
fn moves_with_the_program(elf: &ElfFile32, offset: u64, relocation: &Relocation) -> Result<bool> {
    let section = match relocation.target() {
        RelocationTarget::Symbol(index) => elf.symbol_by_index(index)?.section_index(),
        _ => None,
    };
    // defmt's symbols are numbers, in a section that is not loaded.
    let flags = section
        .map(|index| elf.section_by_index(index))
        .transpose()?
        .map(|section| section.flags());
    let is_inside = matches!(flags, Some(SectionFlags::Elf { sh_flags }) if sh_flags & u64::from(SHF_ALLOC) != 0);
    let RelocationFlags::Elf { r_type } = relocation.flags() else { bail!("it is not ELF") };
    match (r_type, is_inside) {
        (R_68K_PC8 | R_68K_PC16 | R_68K_PC32, false) => bail!("it is relative to a fixed address"),
        (R_68K_NONE | R_68K_PC8 | R_68K_PC16 | R_68K_PC32, _) | (_, false) => Ok(false),
        (R_68K_32, _) if offset.is_multiple_of(2) => Ok(true),
        (R_68K_32, _) => bail!("it is at an odd address, as in a packed struct"),
        _ => bail!("it has fewer than 32 bits"),
    }
}

fn describe(elf: &ElfFile32, offset: u64) -> String {
    let holder = elf
        .symbols()
        .find(|symbol| (symbol.address()..symbol.address() + symbol.size()).contains(&offset));
    let name = holder.and_then(|symbol| symbol.name().ok()).map(rustc_demangle::demangle);
    format!(
        "the pointer at {offset:#x}{}",
        name.map(|name| format!(" in `{name:#}`")).unwrap_or_default()
    )
}

/// The distances between rising, even offsets, as [`LOADER`] reads them.
fn table(offsets: &[u32]) -> Vec<u16> {
    const LONGEST: u32 = 0xfffe;
    let (mut table, mut previous) = (Vec::new(), 2u32.wrapping_neg());
    for &offset in offsets {
        let mut distance = offset.wrapping_sub(previous);
        while distance > LONGEST {
            table.push(LONGEST as u16 | 1);
            distance -= LONGEST;
        }
        table.push(distance as u16);
        previous = offset;
    }
    table.push(0);
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_distances_are_split_into_skips() {
        assert_eq!(table(&[0, 4, 0x1_0002, 0x3_0000]), [2, 4, 0xfffe, 0xffff, 0xffff, 2, 0]);
    }

    #[test]
    fn a_gap_adds_to_the_memory_needed() {
        let program = file(&[0x4e, 0x75], 100);
        assert_eq!(memory_bytes(&with_gap(&program, 1000).unwrap()).unwrap(), 1102);
        assert!(with_gap(&program[..29], 1000).is_err());
    }
}
