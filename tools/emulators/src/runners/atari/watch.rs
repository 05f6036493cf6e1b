//! Hangs and the stack's depth, from breakpoints in Hatari's debugger.
//!
//! The debugger prints the value of each quoted expression that it meets, as `- 'pc' -> $1a2c`. Each
//! breakpoint runs a script that quotes a value, and then the program counter.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tinpan_build::elf::Elf;
use tinpan_build::files;

use super::COMMAND_FIFO;
use crate::runners::Job;
use crate::runners::stack::Stack;
use crate::runners::watchdog::Watchdog;
use crate::transcript::Ending;

/// Instructions from one sample to the next: a prime, and about two video frames.
const SAMPLE_EVERY: u32 = 20_011;
/// What the start-up code fills the stack with.
const PAINT: u8 = 0xCC;
const STACK_FILE: &str = "stack.bin";

enum Hit {
    Sample { frame: u32 },
    Overflow { pointer: u32 },
}

pub(super) struct Watch {
    pub watchdog: Watchdog,
    stack: Stack,
    folder: PathBuf,
    /// Where the program stops after a message, from its start.
    stop_offset: u32,
    load_address: Option<u32>,
    is_set: bool,
    /// The first value of the script that is running.
    hit: Option<Hit>,
}

impl Watch {
    /// `None` if the job does not ask for one.
    pub(super) fn of(job: &Job, elf: &Elf, stop_offset: u32, folder: &Path) -> Option<Self> {
        let (watchdog, stack, folder) = (Watchdog::of(job)?, Stack::of(elf)?, folder.to_owned());
        Some(Self {
            watchdog,
            stack,
            folder,
            stop_offset,
            load_address: None,
            is_set: false,
            hit: None,
        })
    }

    /// The commands that set the breakpoints, at the stop after the first message.
    pub(super) fn commands(&mut self) -> Result<Option<String>> {
        if std::mem::replace(&mut self.is_set, true) {
            return Ok(None);
        }
        files::write(&self.folder.join("sample.ini"), "evaluate \"VBL + 0\" + \"pc + 0\"\n")?;
        files::write(&self.folder.join("overflow.ini"), "evaluate \"a7\" + \"pc + 0\"\n")?;
        let to_limit = self.stack.limit - self.stop_offset;
        // Asm may keep anything in a7 in user mode, or with all interrupts masked.
        Ok(Some(format!(
            "breakpoint pc > 0 :{SAMPLE_EVERY} :quiet :trace :noinit :file sample.ini\n\
             breakpoint a7 < \"#{to_limit} + pc\" && sr & $2000 > 0 && sr & $700 < $700 \
             :quiet :once :file overflow.ini"
        )))
    }

    /// Takes a line of the debugger's. If it gives an ending, the machine stops in the debugger.
    pub(super) fn hear(&mut self, line: &str, frames_per_second: f64) -> Result<Option<Ending>> {
        let quoted = line.split_once("- '").and_then(|(_, rest)| rest.split_once("' -> $"));
        let Some((expression, digits)) = quoted else { return Ok(None) };
        let value = u32::from_str_radix(digits.trim(), 16)?;
        let start = self.load_address.unwrap_or(0);
        match (expression, self.hit.take()) {
            ("VBL + 0", _) => self.hit = Some(Hit::Sample { frame: value }),
            ("a7", _) => self.hit = Some(Hit::Overflow { pointer: value }),
            ("pc + 0", Some(Hit::Sample { frame })) => {
                let seconds = f64::from(frame) / frames_per_second;
                let ending = self.watchdog.sample(seconds, value.wrapping_sub(start));
                if ending.is_some() {
                    let stop = "hatari-debug breakpoint pc > 0 :quiet :once\n";
                    files::write(&self.folder.join(COMMAND_FIFO), stop)?;
                }
                return Ok(ending);
            }
            ("pc + 0", Some(Hit::Overflow { pointer })) => {
                // A frame may be so large that it starts below the program.
                self.stack.reaches(pointer.saturating_sub(start));
                return Ok(Some(self.stack.overflow(value.wrapping_sub(start), None)));
            }
            _ if expression.ends_with("+ pc") => self.load_address = Some(value - self.stack.limit),
            _ => {}
        }
        Ok(None)
    }

    /// The command that saves the stack, for [`Self::stack_bytes`].
    pub(super) fn save_stack(&self) -> Option<String> {
        let Stack { limit, top, .. } = self.stack;
        Some(format!("savebin {STACK_FILE} ${:x} #{}", self.load_address? + limit, top - limit))
    }

    pub(super) fn stack_bytes(&self) -> Option<u32> {
        let stack = std::fs::read(self.folder.join(STACK_FILE)).ok()?;
        Some(stack.iter().skip_while(|&&byte| byte == PAINT).count() as u32)
    }
}
