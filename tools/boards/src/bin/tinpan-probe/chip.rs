//! What probe-rs knows of a chip, and whether the attached one agrees.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use probe_rs::architecture::arm::ArmError;
use probe_rs::config::{MemoryRegion, Registry};
use probe_rs::probe::Probe;
use probe_rs::{CoreType, Error, MemoryInterface, Permissions, Session, Target};
use tinpan_boards::probe::protocol::Memory;

use crate::watch::HALT_LIMIT;

const CPUID: u64 = 0xE000_ED00;
/// The architecture's region for on-chip RAM.
const SRAM: Range<u64> = 0x2000_0000..0x4000_0000;

fn look_up(name: &str) -> Result<Target> {
    let target = Registry::from_builtin_families().get_target_by_name(name);
    target.with_context(|| format!("wrong chip: probe-rs does not know `{name}` as one chip"))
}

pub fn describe(name: &str, triple: &str) -> Result<Memory> {
    let target = look_up(name)?;
    let core = target.default_core().core_type;
    let runs_it = match triple.split('-').next() {
        Some("thumbv7em") => matches!(core, CoreType::Armv7em | CoreType::Armv8m),
        Some("thumbv8m.main") => core == CoreType::Armv8m,
        _ => core.is_cortex_m(),
    };
    ensure!(runs_it, "wrong chip: {name} is {core:?}, and cannot run code for {triple}");
    memory(&target)
}

fn memory(target: &Target) -> Result<Memory> {
    let core = &target.default_core().name;
    let regions = || target.memory_map.iter().filter(|region| region.cores().contains(core));
    let flash = (regions().filter_map(MemoryRegion::as_nvm_region))
        .min_by_key(|flash| (!flash.is_boot_memory(), flash.is_alias, flash.range.start))
        .with_context(|| format!("wrong chip: {} has no flash", target.name))?;
    let mut banks: Vec<_> =
        regions().filter(|region| region.is_ram()).map(MemoryRegion::address_range).collect();
    banks.sort_by_key(|bank| (!SRAM.contains(&bank.start), bank.start));
    let ram = (banks.into_iter())
        .reduce(|ram, bank| if bank.start == ram.end { ram.start..bank.end } else { ram })
        .with_context(|| format!("wrong chip: {} has no RAM", target.name))?;
    Ok(Memory { flash: flash.range.clone(), ram })
}

/// Never erases a locked chip to get in.
pub fn attach(probe: Probe, name: &str) -> Result<Session> {
    let session = probe.attach(look_up(name)?, Permissions::default());
    session.map_err(|error| explain_attach_failure(name, error))
}

fn explain_attach_failure(name: &str, error: Error) -> anyhow::Error {
    match error {
        // probe-rs asks for leave to erase everything when it finds the access port locked.
        Error::MissingPermissions(_) | Error::Arm(ArmError::MissingPermissions(_)) => anyhow!(
            "locked: the {name} is protected from debuggers. `probe-rs erase --chip {name} \
             --allow-erase-all` unlocks it, and erases all that it holds"
        ),
        other => anyhow::Error::new(other).context(format!(
            "wrong chip: nothing answers as {name}; is it another, or without power?"
        )),
    }
}

pub fn answers(session: &mut Session) -> bool {
    session.core(0).and_then(|mut core| core.read_word_32(CPUID)).is_ok()
}

/// Compares the core and the size of RAM before any flash routine runs. Leaves the chip halted.
pub fn check(session: &mut Session) -> Result<()> {
    let target = session.target().clone();
    let (name, expected) = (&target.name, target.default_core().core_type);
    let mut core = session.core(0)?;
    let (found, architecture) = match core.read_word_32(CPUID)? >> 4 & 0xFFF {
        0xC20 => ("Cortex-M0", CoreType::Armv6m),
        0xC60 => ("Cortex-M0+", CoreType::Armv6m),
        0xC23 => ("Cortex-M3", CoreType::Armv7m),
        0xC24 => ("Cortex-M4", CoreType::Armv7em),
        0xC27 => ("Cortex-M7", CoreType::Armv7em),
        0xD20..=0xD2F => ("Cortex-M23 or later", CoreType::Armv8m),
        other => bail!("wrong chip: the attached core's part number {other:#x} is no Cortex-M's"),
    };
    // Some of probe-rs's descriptions call an M4 plain ARMv7-M.
    let agrees = architecture == expected
        || (architecture, expected) == (CoreType::Armv7em, CoreType::Armv7m);
    ensure!(agrees, "wrong chip: {name} is {expected:?}, but a {found} is attached");

    core.reset_and_halt(HALT_LIMIT)?;
    let ram = memory(&target)?.ram;
    // Missing RAM faults, reads as something else, or repeats the RAM that is there.
    let marks = [(ram.end - 4, 0x7150_A4A1), (ram.start.midpoint(ram.end) - 4, 0x8EAF_5B5E)];
    let is_there = marks.iter().all(|&(at, mark)| core.write_word_32(at, mark).is_ok())
        && marks.iter().all(|&(at, mark)| core.read_word_32(at).is_ok_and(|read| read == mark));
    let size = (ram.end - ram.start) / 1024;
    ensure!(
        is_there,
        "wrong chip: {name} has {size} KB of RAM at {:#x}, but the attached {found} has not",
        ram.start
    );
    Ok(())
}

/// Another maker's chip with the same core and enough RAM shows only here. Flash that cannot be
/// read proves nothing sooner, since on some chips that is how erased flash behaves.
pub fn explain_flash_failure(session: &mut Session, error: anyhow::Error) -> anyhow::Error {
    let name = session.target().name.clone();
    let start = memory(session.target()).map_or(0, |memory| memory.flash.start);
    match session.core(0).and_then(|mut core| core.read_word_32(start)) {
        Ok(_) => error.context(format!("flash: failed; is the chip protected, or not a {name}?")),
        Err(_) => anyhow!("{}", error.root_cause()).context(format!(
            "wrong chip: {name} has flash at {start:#010x}, where the attached chip can be neither \
             read nor programmed"
        )),
    }
}
