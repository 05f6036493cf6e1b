//! All that Tinpan does with probe-rs. `cargo xtask` builds and calls it.

mod chip;
mod flash;
#[cfg(unix)]
mod gdb;
#[cfg(unix)]
mod qemu_core;
#[cfg(unix)]
mod qemu_probe;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use probe_rs::Session;
use probe_rs::probe::list::{Accessibility, Lister};
use serde::Serialize;
use tinpan_boards::probe::protocol::{Attached, Event, Heard, Request};
use tinpan_boards::{Chip, Probe};
use tinpan_build::elf::Elf;
use tinpan_build::{files, process};
use tinpan_emulators::runners::Job;

fn main() -> ExitCode {
    process::exit_code(serve())
}

fn serve() -> Result<()> {
    let request = std::env::args().nth(1).context("run `cargo xtask hil --board NAME` instead")?;
    match serde_json::from_str(&request)? {
        Request::List => answer(Ok(list())),
        Request::Describe { chip, triple } => answer(chip::describe(&chip, &triple)),
        Request::Check(chip) => answer(with_session(&chip, |_| Ok(()))),
        Request::Run(chip, job) => answer(run(&chip, &job)),
    }
}

fn answer<T: Serialize>(outcome: Result<T>) -> Result<()> {
    send(&outcome.map_or_else(|error| Event::Failed(format!("{error:#}")), Event::Answer))
}

fn send<T: Serialize>(event: &Event<T>) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(event)?)?)
}

/// Tells the caller that the probe still answers. If the caller has gone, so has its lock on the
/// board, and this program must leave the board alone.
fn report_alive() {
    if send(&Event::<()>::Alive).is_err() {
        std::process::exit(1);
    }
}

fn list() -> Vec<Attached> {
    let probes = Lister::new().list_all_with_access().into_iter();
    probes
        .map(|probe| Attached {
            usb_id: format!("{:04x}:{:04x}", probe.info.vendor_id, probe.info.product_id),
            name: probe.info.identifier,
            serial: probe.info.serial_number.unwrap_or_default(),
            is_accessible: probe.accessibility == Accessibility::Accessible,
        })
        .collect()
}

fn open(probe: &Probe) -> Result<probe_rs::probe::Probe> {
    match probe {
        Probe::Usb(Some(serial)) => {
            let mut probes = Lister::new().list_all().into_iter();
            let found = probes.find(|probe| probe.serial_number.as_deref().unwrap_or("") == serial);
            let found = found.with_context(|| format!("probe lost: {serial} is not attached"))?;
            found.open().with_context(|| format!("no probe: cannot open {serial}"))
        }
        #[cfg(unix)]
        Probe::GdbSocket(socket) => {
            let probe = gdb::Gdb::connect(socket).and_then(qemu_probe::QemuProbe::new);
            let probe = probe.with_context(|| format!("no probe: at {}", socket.display()))?;
            Ok(probe_rs::probe::Probe::new(probe))
        }
        other => anyhow::bail!("no probe: {other:?} cannot be opened here"),
    }
}

fn run(chip: &Chip, job: &Job) -> Result<Heard> {
    let bytes = files::read(&job.image.elf)?;
    let elf = Elf::parse(&bytes)?;
    with_session(chip, |session| {
        flash::write(session, &elf).map_err(|error| chip::explain_flash_failure(session, error))?;
        watch::run(&mut session.core(0)?, &chip.set_up, &elf, job)
    })
}

/// Works on a chip that was checked. After `open`, nothing knows whether the probe is real.
fn with_session<T>(chip: &Chip, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
    let mut session = chip::attach(open(&chip.probe)?, &chip.name)?;
    let outcome = chip::check(&mut session).and_then(|()| work(&mut session));
    // Whatever failed, the cause that matters is that nothing answers any more.
    outcome.map_err(|error| match chip::answers(&mut session) {
        true => error,
        false => {
            anyhow::anyhow!(
                "probe lost: it, or the chip, stopped answering ({})",
                error.root_cause()
            )
        }
    })
}
