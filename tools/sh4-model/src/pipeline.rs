//! When each instruction issues, if memory never makes it wait.

use crate::instruction::{Access, Group, Instruction, Registers, Unit};

/// The last write to a register.
#[derive(Clone, Copy, Default)]
struct Result {
    ready: u64,
    /// The same for the vector unit, which moves and loads are not forwarded to.
    ready_for_vectors: u64,
}

pub(crate) struct Pipeline {
    results: [Result; 64],
    /// The cycle and group of the last instruction, if another may join it.
    unpaired: Option<(u64, Group)>,
    /// The first cycle in which nothing has issued.
    next: u64,
    /// When the target of a jump can issue, while its delay slot is still to come.
    landing: Option<u64>,
    /// The cycles of the last three loads.
    loads: [u64; 3],
    scalar_free: u64,
    vector_free: u64,
    divider_free: u64,
}

fn each(mut registers: Registers) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (registers != 0).then(|| registers.trailing_zeros() as usize);
        registers &= registers.wrapping_sub(1);
        lowest
    })
}

impl Pipeline {
    pub(crate) fn new() -> Self {
        Self {
            results: [Result::default(); 64],
            unpaired: None,
            next: 0,
            landing: None,
            loads: [0; 3],
            scalar_free: 0,
            vector_free: 0,
            divider_free: 0,
        }
    }

    /// The cycle in which `instruction` issues.
    pub(crate) fn issue(&mut self, instruction: &Instruction, jumps: bool) -> u64 {
        let group = if jumps { Group::Co } else { instruction.group };
        let mut ready = self.ready(instruction);
        if instruction.unit == Unit::Shifter {
            ready = ready.max(self.unpaired.map_or(self.next, |(cycle, group)| {
                if group == Group::Ex { self.next } else { cycle }
            }));
            while self.loads.iter().any(|&load| load + 2 == ready) {
                ready += 1;
            }
        }
        let partner = self.unpaired.filter(|&(cycle, other)| {
            cycle >= ready && group != Group::Co && (group != other || group == Group::Mt)
        });
        let cycle = partner.map_or(ready.max(self.next), |(cycle, _)| cycle);
        self.next = cycle + u64::from(instruction.issue_cycles);
        self.unpaired = (partner.is_none() && group != Group::Co).then_some((cycle, group));
        if let Some(landing) = self.landing.take() {
            (self.next, self.unpaired) = (self.next.max(landing), None);
        }
        if jumps && instruction.has_delay_slot {
            self.landing = Some(self.next + 1);
        } else if jumps {
            self.next += 1;
        }
        self.occupy(instruction, cycle);
        cycle
    }

    /// The first cycle that its registers and its unit allow.
    fn ready(&self, instruction: &Instruction) -> u64 {
        let result = |register: usize| self.results[register];
        let reads = each(instruction.reads).map(result).map(|result| match instruction.unit {
            Unit::Vector(_) => result.ready_for_vectors,
            _ => result.ready,
        });
        let early = |registers, by: u64| {
            each(registers).map(move |register| result(register).ready.saturating_sub(by))
        };
        let written = instruction.writes.iter().fold(0, |all, (registers, _)| all | registers);
        let unit = match instruction.unit {
            Unit::None | Unit::Shifter => 0,
            Unit::Scalar => self.scalar_free,
            Unit::Vector(_) => self.vector_free,
            Unit::Divider(_) => self.scalar_free.max(self.divider_free),
        };
        // A write may not overtake an earlier one to the same register.
        reads.chain(early(instruction.stores, 1)).chain(early(written, 2)).fold(unit, u64::max)
    }

    fn occupy(&mut self, instruction: &Instruction, cycle: u64) {
        match instruction.unit {
            Unit::Vector(cycles) => {
                self.vector_free = cycle + u64::from(cycles);
                self.scalar_free = self.vector_free + 1;
            }
            Unit::Divider(cycles) => self.divider_free = cycle + u64::from(cycles),
            // The multiplier goes on for two cycles after it has issued.
            Unit::Scalar if instruction.group == Group::Co => self.vector_free = cycle + 3,
            _ => {}
        }
        if let Some((Access::Load, _)) = instruction.access {
            self.loads = [cycle, self.loads[0], self.loads[1]];
        }
        for (registers, latency) in instruction.writes {
            let ready = cycle + u64::from(latency);
            let result = Result { ready, ready_for_vectors: ready.max(cycle + 3) };
            each(registers).for_each(|register| self.results[register] = result);
        }
    }
}
