//! A microcontroller behind a debug probe.

pub mod protocol;

mod program;
mod qemu;

use std::fs::File;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use tinpan_build::elf::Elf;
use tinpan_build::{Build, Image, Target, files};
use tinpan_emulators::runners::Job;
use tinpan_emulators::transcript::Transcript;

use crate::session::{Link, lock};
use crate::{Chip, Probe};
pub use program::{Program, lint};
use protocol::{Attached, Heard, Memory, Request};
pub use qemu::Qemu;

/// The static from which an image takes the length of its periods.
const CLOCK_SYMBOL: &str = "TINPAN_CLOCK_HZ";
/// The static that has an image wait for the probe when its log is full.
const LOG_WAITS_SYMBOL: &str = "TINPAN_LOG_WAITS";

pub(crate) struct DebugLink {
    program: Program,
    /// With its probe made definite.
    chip: Chip,
    memory: Memory,
    _qemu: Option<Qemu>,
    _lock: File,
}

impl DebugLink {
    pub(crate) fn open(board: &str, chip: &Chip, target: &Target) -> Result<Self> {
        let program = Program::build()?;
        let triple = target.triple.to_owned();
        let memory = program.ask(&Request::Describe { chip: chip.name.clone(), triple })?;
        let (_lock, probe, _qemu) = match &chip.probe {
            Probe::Usb(wanted) => {
                let attached: Vec<Attached> = program.ask(&Request::List)?;
                let serial = choose(&attached, wanted.as_deref())?.serial.clone();
                (lock(&serial)?, Probe::Usb(Some(serial)), None)
            }
            Probe::Qemu(machine) => {
                let (lock, qemu) = (lock(board)?, Qemu::start(machine, target)?);
                (lock, Probe::GdbSocket(qemu.socket()), Some(qemu))
            }
            Probe::GdbSocket(path) => (lock(&path.to_string_lossy())?, chip.probe.clone(), None),
        };
        let chip = Chip { probe, ..chip.clone() };
        program.ask::<()>(&Request::Check(chip.clone()))?;
        Ok(Self { program, chip, memory, _qemu, _lock })
    }
}

impl Link for DebugLink {
    fn build(&self, mut build: Build, folder: &Path) -> Result<Vec<Image>> {
        // Cargo links every layout to the same files. Apart from the emulators' builds and one at
        // a time, no build takes another's.
        build.work_folder.set_file_name("cross-boards");
        let _lock = files::lock("build-for-a-board")?;
        let Memory { flash, ram } = &self.memory;
        // Named after its content, so that only another layout causes another link.
        let name = format!("{:x}-{:x}-{:x}-{:x}.x", flash.start, flash.end, ram.start, ram.end);
        let script = build.work_folder.join(name);
        files::create_folder(&build.work_folder)?;
        files::update(&script, linker_script(&self.memory))?;
        let images = build.run_with(folder, &[("TINPAN_MEMORY_X", script.as_os_str())])?;
        let clock = self.chip.clock_hz.to_le_bytes();
        let for_this_board = |image: &Image| {
            let mut bytes = files::read(&image.elf)?;
            for (symbol, value) in [(CLOCK_SYMBOL, &clock[..]), (LOG_WAITS_SYMBOL, &[1])] {
                let elf = Elf::parse(&bytes)?;
                // A program that reports no load has no clock, and one with its own logger neither.
                if elf.address_of(symbol).is_some() {
                    bytes = elf.with_static(symbol, value)?;
                }
            }
            Image::write(build.target, &bytes, folder, &image.name)
        };
        images.iter().map(for_this_board).collect()
    }

    fn run(&mut self, job: &Job) -> Result<Transcript> {
        let Heard { lines, ending, second } =
            self.program.ask(&Request::Run(self.chip.clone(), job.clone()))?;
        if let (Probe::Usb(_), Some(second)) = (&self.chip.probe, second) {
            check_clock(self.chip.clock_hz, second)?;
        }
        Ok(Transcript { lines, ending })
    }
}

fn linker_script(Memory { flash, ram }: &Memory) -> String {
    let region = |name, range: &std::ops::Range<u64>| {
        format!("  {name} : ORIGIN = {:#x}, LENGTH = {:#x}\n", range.start, range.end - range.start)
    };
    format!("MEMORY {{\n{}{}}}\n", region("FLASH", flash), region("RAM", ram))
}

/// Loads are shares of `clock_hz`, so a chip that was left at its reset clock would flatter them.
/// `second` is the real time that `clock_hz` cycles took, give or take the link's delays.
fn check_clock(clock_hz: u32, second: f64) -> Result<()> {
    let stated = f64::from(clock_hz) / 1e6;
    ensure!(
        (0.85..1.15).contains(&second),
        "wrong clock: the chip runs at about {:.0} MHz, not {stated} MHz; \
         correct `clock_hz` or `set_up`",
        stated / second
    );
    Ok(())
}

fn choose<'a>(attached: &'a [Attached], wanted: Option<&str>) -> Result<&'a Attached> {
    let names: Vec<_> =
        attached.iter().map(|probe| format!("{} {}", probe.name, probe.serial)).collect();
    let names = if names.is_empty() { "none".into() } else { names.join(", ") };
    let is_wanted =
        |probe: &&Attached| wanted.is_none_or(|w| w.eq_ignore_ascii_case(&probe.serial));
    let mut matching = attached.iter().filter(is_wanted);
    let Some(probe) = matching.next() else {
        let which = wanted.map(|serial| format!(" with serial number {serial}"));
        bail!("no probe: found none{} (attached: {names})", which.unwrap_or_default());
    };
    // One probe may be listed once for each of its interfaces.
    ensure!(
        matching.all(|other| (&other.serial, &other.usb_id) == (&probe.serial, &probe.usb_id)),
        "no probe: several are attached, so give the board a `probe` (attached: {names})"
    );
    ensure!(
        probe.is_accessible,
        "no probe: this user may not open {} ({}); docs/boards.md has the udev rule",
        probe.name,
        probe.usb_id
    );
    Ok(probe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probe_is_chosen_only_if_there_is_no_doubt() {
        let probe = |serial: &str, is_accessible| Attached {
            name: "DAPLink".into(),
            usb_id: "0d28:0204".into(),
            serial: serial.into(),
            is_accessible,
        };
        let two = [probe("a1", false), probe("b2", true)];
        assert_eq!(choose(&two, Some("B2")).unwrap().serial, "b2");
        assert_eq!(choose(&two[1..], None).unwrap().serial, "b2");
        for (attached, wanted, cause) in [
            (&two[..0], None, "found none (attached: none)"),
            (&two[1..], Some("c3"), "serial number c3 (attached: DAPLink b2)"),
            (&two[..], None, "several"),
            (&two[..], Some("a1"), "may not open"),
        ] {
            let error = choose(attached, wanted).unwrap_err().to_string();
            assert!(error.starts_with("no probe") && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_chip_at_another_clock_is_refused() {
        assert!(check_clock(64_000_000, 1.04).is_ok());
        let error = check_clock(168_000_000, 10.5).unwrap_err().to_string();
        assert!(error.contains("about 16 MHz, not 168 MHz"), "{error}");
        assert!(check_clock(16_000_000, 0.25).is_err());
    }
}
