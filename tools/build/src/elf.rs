//! What the tools read from, and change in, a linked program.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use object::elf::{PF_W, PT_LOAD, SHF_ALLOC};
use object::read::elf::{ElfFile32, ElfSection32, ProgramHeader, SectionHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind};

/// Bytes that a loader puts at an address.
#[derive(Debug)]
pub struct Segment<'a> {
    /// Where they are stored, which for initialised RAM is not where they are used.
    pub address: u32,
    /// The bytes.
    pub data: &'a [u8],
}

/// A linked 32-bit program.
#[derive(Debug)]
pub struct Elf<'a> {
    bytes: &'a [u8],
    file: ElfFile32<'a, Endianness>,
}

impl<'a> Elf<'a> {
    /// Reads the headers.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { bytes, file: ElfFile32::parse(bytes).context("not a 32-bit ELF file")? })
    }

    /// The stored bytes, by rising address.
    pub fn segments(&self) -> Result<Vec<Segment<'a>>> {
        let endian = self.file.endian();
        let mut segments = Vec::new();
        for header in self.file.elf_program_headers() {
            if header.p_type(endian) == PT_LOAD && header.p_filesz(endian) > 0 {
                let data = header.data(endian, self.bytes).ok().context("the ELF is cut short")?;
                segments.push(Segment { address: header.p_paddr(endian), data });
            }
        }
        segments.sort_by_key(|segment| segment.address);
        Ok(segments)
    }

    /// The bytes of RAM taken before the stack: variables, and code that is copied or loaded there.
    pub fn ram_bytes(&self, runs_from_ram: bool) -> u64 {
        let endian = self.file.endian();
        let headers = self.file.elf_program_headers().iter();
        headers
            .filter(|header| header.p_type(endian) == PT_LOAD)
            .filter(|header| {
                runs_from_ram
                    || header.p_flags(endian) & PF_W != 0
                    || header.p_vaddr(endian) != header.p_paddr(endian)
            })
            .map(|header| u64::from(header.p_memsz(endian)))
            .sum()
    }

    /// The bytes of instructions, with the constants that lie among them.
    pub fn code_bytes(&self) -> u64 {
        let code = self.file.sections().filter(|section| section.kind() == SectionKind::Text);
        code.map(|section| section.size()).sum()
    }

    /// The address and mangled name of each function and asm label, by rising address.
    pub fn code_symbols(&self) -> Vec<(u32, &'a str)> {
        let in_code = |index| {
            self.file.section_by_index(index).is_ok_and(|found| found.kind() == SectionKind::Text)
        };
        let mut symbols: Vec<_> = (self.file.symbols())
            .filter(|symbol| symbol.section_index().is_some_and(in_code))
            // Bit 0 marks Thumb code. Of names for one address, the one with a size comes last.
            .filter_map(|symbol| {
                Some((symbol.address() as u32 & !1, symbol.size(), symbol.name().ok()?))
            })
            .filter(|(.., name)| !name.is_empty() && !name.starts_with(['$', '.']))
            .collect();
        symbols.sort_unstable();
        symbols.into_iter().map(|(address, _, name)| (address, name)).collect()
    }

    /// The addresses of each section that takes memory as the program runs.
    pub fn sections(&self) -> Vec<Range<u64>> {
        let loaded = self.file.sections().filter(|section| self.is_loaded(section));
        loaded.map(|section| section.address()..section.address() + section.size()).collect()
    }

    fn is_loaded(&self, section: &ElfSection32<'a, '_, Endianness>) -> bool {
        section.elf_section_header().sh_flags(self.file.endian()) & SHF_ALLOC != 0
    }

    /// The content of a section, or nothing if the program has none of that name.
    pub fn section_bytes(&self, name: &str) -> &'a [u8] {
        self.file.section_by_name(name).and_then(|section| section.data().ok()).unwrap_or_default()
    }

    /// Whether a word's lowest byte comes first.
    pub fn is_little_endian(&self) -> bool {
        self.file.is_little_endian()
    }

    /// The addresses and mangled name of each function and static whose size is known.
    pub fn items(&self) -> Vec<(Range<u64>, &'a str)> {
        let is_loaded =
            |index| self.file.section_by_index(index).is_ok_and(|it| self.is_loaded(&it));
        let mut items: Vec<_> = (self.file.symbols())
            .filter(|symbol| symbol.size() > 0 && symbol.section_index().is_some_and(is_loaded))
            .filter_map(|it| Some((it.address()..it.address() + it.size(), it.name().ok()?)))
            .collect();
        items.sort_by_key(|(place, name)| (place.start, *name));
        items.dedup_by_key(|(place, _)| place.start);
        items
    }

    /// Where a symbol is.
    pub fn address_of(&self, symbol: &str) -> Option<u32> {
        Some(self.file.symbol_by_name(symbol)?.address() as u32)
    }

    /// A copy of the program in which the static `symbol` holds `value`, padded with NULs.
    pub fn with_static(&self, symbol: &str, value: &[u8]) -> Result<Vec<u8>> {
        let found = (self.file.symbol_by_name(symbol))
            .with_context(|| format!("the program has no static {symbol}"))?;
        let size = found.size() as usize;
        ensure!(value.len() <= size, "{symbol} holds {size} bytes, not {}", value.len());
        let place = || {
            let section = self.file.section_by_index(found.section_index()?).ok()?;
            let start = section.file_range()?.0 + found.address().checked_sub(section.address())?;
            Some(start as usize..start as usize + size)
        };
        let mut copy = self.bytes.to_vec();
        let stored = (place().and_then(|range| copy.get_mut(range)))
            .with_context(|| format!("{symbol} is not stored in the program"))?;
        stored.fill(0);
        stored[..value.len()].copy_from_slice(value);
        Ok(copy)
    }
}
