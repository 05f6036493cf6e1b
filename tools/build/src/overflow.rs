//! The message for a program that does not fit one of its machine's memories.

use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result, bail};

use crate::elf::Elf;

const ITEMS_SHOWN: usize = 6;

const SMALLER_ASSETS: &str = "Store songs and sounds with `bits = 8`, give sounds a lower `rate`, \
                              and include songs that share samples in one list";

/// What LLD says of a memory that is too small.
#[derive(Debug, PartialEq)]
pub(crate) struct Excess {
    memory: String,
    /// The last section that does not fit, and how far it ends past the memory.
    section: String,
    bytes: u64,
}

/// Finds each memory that overflowed in the linker's output.
pub(crate) fn excesses(output: &str) -> Vec<Excess> {
    let excess = |line: &str| {
        let (section, rest) =
            line.split_once("section '")?.1.split_once("' will not fit in region '")?;
        let (memory, rest) = rest.split_once("': overflowed by ")?;
        let bytes = rest.split(' ').next()?.parse().ok()?;
        Some(Excess { memory: memory.into(), section: section.into(), bytes })
    };
    let mut all: Vec<_> = output.lines().filter_map(excess).collect();
    all.sort_by(|one, other| one.memory.cmp(&other.memory).then(other.bytes.cmp(&one.bytes)));
    all.dedup_by(|later, first| later.memory == first.memory);
    all
}

/// An output section in LLD's map.
struct Section<'a> {
    name: &'a str,
    used: Range<u64>,
    stored: Range<u64>,
    items: Vec<Item<'a>>,
}

/// The size and name of a function or a static.
type Item<'a> = (u64, &'a str);

/// A line has two addresses, a size, an alignment and a name. The name of an input section is
/// indented by 8 spaces, and that of a symbol by 16.
fn sections(map: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in map.lines() {
        let mut rest = line;
        let numbers = [(); 4].map(|()| {
            let (word, after) = rest.trim_start().split_once(' ')?;
            rest = after;
            u64::from_str_radix(word, 16).ok()
        });
        let [Some(used), Some(stored), Some(size), _] = numbers else { continue };
        match (rest.len() - rest.trim_start().len(), sections.last_mut()) {
            (0, _) if !rest.contains(" = ") => {
                let (used, stored) = (used..used + size, stored..stored + size);
                sections.push(Section { name: rest, used, stored, items: Vec::new() });
            }
            (16, Some(section)) => section.items.push((size, rest.trim_start())),
            _ => {}
        }
    }
    // These take no memory, and all start at 0.
    let notes =
        [".debug", ".defmt", ".comment", ".ARM.attributes", ".symtab", ".strtab", ".shstrtab"];
    sections.retain(|section| !notes.iter().any(|note| section.name.starts_with(note)));
    sections
}

impl Excess {
    /// The message, given the map of the link that failed.
    pub(crate) fn explain(&self, map: &str) -> Result<String> {
        /// Sections of one memory lie closer together than this, and memories further apart.
        const LARGEST_GAP: u64 = 64 << 10;
        let is_rom = matches!(&*self.memory, "ROM" | "FLASH");
        let place = |it: &Section| if is_rom { it.stored.clone() } else { it.used.clone() };
        let mut sections = sections(map);
        let last = sections.iter().find(|section| section.name == self.section);
        let mut span = place(last.with_context(|| format!("the map has no {}", self.section))?);
        sections.sort_by_key(|section| std::cmp::Reverse(place(section).start));
        let mut items = Vec::new();
        for section in sections {
            let Range { start, end } = place(&section);
            if end <= span.end && end + LARGEST_GAP > span.start {
                span.start = span.start.min(start);
                items.extend(section.items);
            }
        }
        let needed = span.end - span.start;
        let room = needed.saturating_sub(self.bytes);
        let advice = match &*self.memory {
            "ROM" | "FLASH" => format!("{SMALLER_ASSETS}."),
            "IWRAM" => "Move large statics to the 256 KB of EWRAM with \
                        `#[unsafe(link_section = \".ewram\")]`, or ask `audio!` for fewer voices."
                .to_owned(),
            _ => "Shrink the largest statics, or ask `audio!` and `graphics!` for less room. A \
                  static that never changes takes no RAM without `mut`."
                .to_owned(),
        };
        Ok(message(&self.memory, needed, room, &items, &advice))
    }
}

/// Refuses a program that is loaded whole into RAM, and needs more than the `room` there.
pub(crate) fn check_ram(elf: &Elf, needed: u64, room: u64, note: &str) -> Result<()> {
    if needed <= room {
        return Ok(());
    }
    let items: Vec<_> =
        elf.items().into_iter().map(|(at, name)| (at.end - at.start, name)).collect();
    let advice = format!("{SMALLER_ASSETS}. Shrink the largest statics. {note}");
    bail!(message("RAM", needed, room, &items, &advice))
}

fn message(memory: &str, needed: u64, room: u64, items: &[Item], advice: &str) -> String {
    let mut items: Vec<_> = items.iter().map(|&(bytes, name)| (bytes, plain_name(name))).collect();
    let unnamed = needed.saturating_sub(items.iter().map(|item| item.0).sum());
    items.push((unnamed, "(all that has no name, such as constants and `include_bytes!`)".into()));
    items.sort_by(|one, other| other.cmp(one));
    let mut text = format!(
        "{memory} overflow: the program needs {needed} bytes of {memory}, but the machine has \
         {room}. The largest items are:\n"
    );
    for (bytes, name) in items.iter().take(ITEMS_SHOWN).filter(|item| item.0 > 0) {
        let _ = writeln!(text, "{bytes:>10}  {name}");
    }
    text + advice
}

/// An asset goes by the name of its static, without what the macros put inside that.
fn plain_name(symbol: &str) -> String {
    let path = format!("{:#}", rustc_demangle::demangle(symbol));
    let parts: Vec<_> = path.split("::").filter(|part| !part.starts_with('{')).collect();
    parts
        .join("::")
        .replace("tinpan_main::__tinpan_entry", "main")
        .trim_end_matches("::DATA")
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_memory_is_reported_once_by_its_last_section() {
        let line = |section, memory, bytes| {
            format!(
                "  = note: rust-lld: error: section '{section}' will not fit in region \
                 '{memory}': overflowed by {bytes} bytes\n"
            )
        };
        let output =
            [line(".iwram", "IWRAM", 8), line(".text", "ROM", 5), line(".bss", "IWRAM", 90)];
        let found = excesses(&output.concat());
        let found: Vec<_> = found.iter().map(|it| (&*it.memory, &*it.section, it.bytes)).collect();
        assert_eq!(found, [("IWRAM", ".bss", 90), ("ROM", ".text", 5)]);
        assert_eq!(excesses("error: undefined symbol: main"), []);
    }

    #[test]
    fn flash_holds_the_code_the_assets_and_the_first_values_of_statics() {
        let map = "     VMA      LMA     Size Align Out     In      Symbol
       0        0      400     4 .text
       1        1      100     1                 game::main
     400      400    50000     4 .rodata
     400      400    4ff00     4         game.o:(.rodata.x)
     400      400    4ff00     1                 game::SONG::{constant#0}::DATA
20000000    50400       10     4 .data
20000010 20000010     2000     4 .bss
20000010 20000010     2000     1                 game::MAP
       0        0    60000     1 .debug_info";
        let excess = Excess { memory: "FLASH".into(), section: ".data".into(), bytes: 0x10410 };
        let text = excess.explain(map).unwrap();
        let parts = ["needs 328720 bytes", "has 262144", "327424  game::SONG\n", "bits = 8"];
        assert!(parts.iter().all(|part| text.contains(part)) && !text.contains("MAP"), "{text}");
    }
}
