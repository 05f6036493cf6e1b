//! Where a run's cycles went.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files};

use crate::table::{self, Align};

const SYMBOLS_SHOWN: usize = 25;

/// Cycles by address.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// The cost of each instruction that ran.
    pub instructions: BTreeMap<u32, Cost>,
    /// Cycles spent waiting for an interrupt.
    pub halted: u64,
    /// Cycles taken from a running CPU by DMA and by entering interrupts.
    pub stalled: u64,
}

/// What one instruction cost in all.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    /// Its cycles.
    pub cycles: u64,
    /// How often it ran.
    pub runs: u64,
}

impl Profile {
    /// Counts one run of the instruction at `address`.
    pub fn add(&mut self, address: u32, cycles: u64) {
        let cost = self.instructions.entry(address).or_default();
        cost.cycles += cycles;
        cost.runs += 1;
    }

    /// Writes each instruction's cost beside the image, and returns a table of the costliest
    /// symbols that says where.
    pub fn report(&self, image: &Image) -> Result<String> {
        let elf = files::read(&image.elf)?;
        let symbols = Elf::parse(&elf)?.code_symbols();
        let path: PathBuf = image.elf.with_extension("profile.tsv");
        files::write(&path, self.by_address(&symbols))?;
        Ok(format!("{}By instruction: {}\n", self.by_symbol(&symbols), path.display()))
    }

    fn by_address(&self, symbols: &[(u32, &str)]) -> String {
        let mut text = String::from("address\tcycles\truns\tsymbol\n");
        for (&address, Cost { cycles, runs }) in &self.instructions {
            let _ = writeln!(text, "{address:08x}\t{cycles}\t{runs}\t{}", name(symbols, address));
        }
        text
    }

    fn by_symbol(&self, symbols: &[(u32, &str)]) -> String {
        let mut sums = BTreeMap::from([("(DMA and interrupt entry)".to_owned(), self.stalled)]);
        for (&address, cost) in &self.instructions {
            *sums.entry(name(symbols, address)).or_default() += cost.cycles;
        }
        let busy: u64 = sums.values().sum();
        let mut sums: Vec<_> = sums.into_iter().filter(|sum| sum.1 > 0).collect();
        sums.sort_by_key(|sum| Reverse(sum.1));
        let share = |cycles, whole| format!("{:.2}", 100.0 * cycles as f64 / whole as f64);
        let rows = sums.into_iter().take(SYMBOLS_SHOWN).map(|(name, cycles)| {
            [cycles.to_string(), share(cycles, busy), share(cycles, busy + self.halted), name]
        });
        let columns = [
            ("cycles", Align::Right),
            ("% of busy", Align::Right),
            ("% of run", Align::Right),
            ("symbol", Align::Left),
        ];
        table::text(columns, rows)
    }
}

/// The name of the last symbol at or before an address.
fn name(symbols: &[(u32, &str)], address: u32) -> String {
    match symbols[..symbols.partition_point(|symbol| symbol.0 <= address)].last() {
        Some((_, name)) => format!("{:#}", rustc_demangle::demangle(name)),
        None => "(firmware)".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles_are_summed_by_symbol_with_the_costliest_first() {
        let mut profile = Profile { halted: 100, ..Profile::default() };
        for (address, cycles) in [(0x18, 5), (0x100, 15), (0x200, 30), (0x204, 25), (0x204, 25)] {
            profile.add(address, cycles);
        }
        let table = profile.by_symbol(&[(0x100, "_ZN4game4mainE"), (0x200, "mix")]);
        let rows: Vec<_> = (table.lines().skip(1))
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        assert_eq!(
            rows,
            ["80 80.00 40.00 mix", "15 15.00 7.50 game::main", "5 5.00 2.50 (firmware)"]
        );
    }
}
