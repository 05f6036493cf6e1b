//! Adds up cycles a block of instructions at a time.

use std::fmt::Write;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::models::{Access, Instruction, Model, Timing};
use crate::watch::Watch;

/// Instructions that run from first to last.
struct Block {
    /// The index of the first and of the one after the last.
    instructions: std::ops::Range<usize>,
    cycles: u64,
    /// The address after it.
    end: u32,
    if_taken: u64,
    runs: u64,
}

/// One instruction of one block.
struct Entry {
    address: u32,
    cycles: u32,
    /// What its taken branches and its accesses have added.
    extra: u64,
}

pub struct Counter {
    model: Box<dyn Model>,
    limit: u64,
    count_file: File,
    cycles: u64,
    blocks: Vec<Block>,
    entries: Vec<Entry>,
    last_block: Option<usize>,
    pub watch: Option<Watch>,
}

/// What to call back with when a block runs.
pub struct Translated {
    pub block: usize,
    /// The entry and the timing of each instruction.
    pub instructions: Vec<(usize, Timing)>,
}

impl Counter {
    pub fn new(model: Box<dyn Model>, limit: u64, watch: Option<Watch>) -> std::io::Result<Self> {
        let count_file = File::create("cycles")?;
        let (blocks, entries) = (Vec::new(), Vec::new());
        Ok(Self { model, limit, count_file, cycles: 0, blocks, entries, last_block: None, watch })
    }

    pub fn translate(&mut self, instructions: &[Instruction]) -> Translated {
        let timings = self.model.block(instructions);
        let first = self.entries.len();
        self.entries.extend(instructions.iter().zip(&timings).map(|(instruction, timing)| Entry {
            address: instruction.address,
            cycles: timing.cycles,
            extra: 0,
        }));
        self.blocks.push(Block {
            instructions: first..self.entries.len(),
            cycles: timings.iter().map(|timing| u64::from(timing.cycles)).sum(),
            end: instructions.last().map_or(0, |last| last.address + last.bytes),
            if_taken: timings.last().map_or(0, |last| last.if_taken.into()),
            runs: 0,
        });
        Translated { block: self.blocks.len() - 1, instructions: (first..).zip(timings).collect() }
    }

    /// Counts a block that starts to run. False once the limit is passed.
    pub fn enter(&mut self, index: usize) -> bool {
        let start = self.entries[self.blocks[index].instructions.start].address;
        if let Some(last) = self.last_block.replace(index).map(|last| &self.blocks[last])
            && last.end != start
        {
            self.charge(last.instructions.end - 1, last.if_taken);
        }
        let block = &mut self.blocks[index];
        block.runs += 1;
        self.cycles += block.cycles;
        if let Some(watch) = &mut self.watch {
            watch.on_block(self.cycles, start);
        }
        self.cycles <= self.limit
    }

    pub fn access(&mut self, entry: usize, access: Access) {
        let cycles = self.model.access(access);
        self.charge(entry, cycles.into());
    }

    fn charge(&mut self, entry: usize, cycles: u64) {
        self.entries[entry].extra += cycles;
        self.cycles += cycles;
    }

    /// Shows the guest the count. False if the run is to end.
    pub fn publish(&self) -> std::io::Result<bool> {
        self.count_file.write_all_at(&self.cycles.to_le_bytes(), 0)?;
        Ok(!Path::new("stop").exists())
    }

    pub fn write_profile(&self) -> std::io::Result<()> {
        let mut text = String::new();
        for Block { instructions, runs, .. } in self.blocks.iter().filter(|block| block.runs > 0) {
            for Entry { address, cycles, extra } in &self.entries[instructions.clone()] {
                let _ = writeln!(text, "{address} {} {runs}", u64::from(*cycles) * runs + extra);
            }
        }
        fs::write("profile", text)
    }
}
