//! How deep a program's stack goes, and whether that is too deep.

use std::ops::Range;

use tinpan_build::elf::Elf;

use crate::transcript::Ending;

/// The main stack, which grows down from `top` to `limit`.
#[derive(Clone, Debug)]
pub(super) struct Stack {
    pub limit: u32,
    pub top: u32,
    /// Statics called `STACK`, on which threads and interrupt handlers run.
    pub others: Vec<Range<u32>>,
    lowest: u32,
}

impl Stack {
    /// `None` if the program's linker script does not say where the stack is.
    pub(super) fn of(elf: &Elf) -> Option<Self> {
        // The second names are cortex-m-rt's.
        let top = elf.address_of("__stack_top").or_else(|| elf.address_of("_stack_start"))?;
        let limit = elf.address_of("__stack_limit").or_else(|| elf.address_of("__sheap"))?;
        let others = (elf.items().into_iter())
            .filter(|(_, name)| {
                format!("{:#}", rustc_demangle::demangle(name)).ends_with("::STACK")
            })
            // An empty stack's pointer is just past its end.
            .map(|(place, _)| place.start as u32..place.end as u32 + 1)
            .collect();
        Some(Self { limit, top, others, lowest: top })
    }

    /// The most that has been in use.
    pub(super) fn bytes(&self) -> u32 {
        self.top - self.lowest
    }

    /// Takes a value of the stack pointer. True if it is the first beyond the limit.
    pub(super) fn reaches(&mut self, pointer: u32) -> bool {
        if pointer >= self.lowest || self.others.iter().any(|other| other.contains(&pointer)) {
            return false;
        }
        std::mem::replace(&mut self.lowest, pointer) >= self.limit && pointer < self.limit
    }

    /// The ending for an overflow by the instruction at `address`, which may return to `link`.
    pub(super) fn overflow(&self, address: u32, link: Option<u32>) -> Ending {
        let caller = link.map(|link| format!(", called from {link:#010x}")).unwrap_or_default();
        Ending::Crash(format!(
            "stack overflow at {address:#010x}{caller}: the program needs at least {} bytes of \
             stack, and has {}. Keep large arrays in statics or on the heap, and bound any recursion",
            self.bytes(),
            self.top - self.limit
        ))
    }
}
