//! Starts the image that is in flash, and follows its log and its core.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use probe_rs::rtt::{self, Rtt, ScanRegion};
use probe_rs::{Core, CoreStatus, MemoryInterface};
use tinpan_boards::Step;
use tinpan_boards::listener::Listener;
use tinpan_boards::probe::protocol::Heard;
use tinpan_build::elf::Elf;
use tinpan_emulators::decoder::Strings;
use tinpan_emulators::runners::Job;
use tinpan_emulators::transcript::Ending;

use crate::report_alive;

pub const HALT_LIMIT: Duration = Duration::from_secs(5);
const WAIT_LIMIT: Duration = Duration::from_secs(2);
/// Each poll takes a few cycles of the chip's bus from the code being timed.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub fn run(core: &mut Core, set_up: &[Step], elf: &Elf, job: &Job) -> Result<Heard> {
    let control_block = elf.address_of("_SEGGER_RTT").context("the image does not log over RTT")?;
    let control_block = u64::from(control_block);
    let strings = Strings::of(&job.image)?;
    core.reset_and_halt(HALT_LIMIT)?;
    // RAM outlasts a reset, and with it the end of the last image's log.
    Rtt::clear_control_block(core, &ScanRegion::Exact(control_block))?;
    for (index, step) in set_up.iter().enumerate() {
        take(core, *step).with_context(|| format!("set-up: step {}", index + 1))?;
    }
    core.run()?;
    eprintln!("Started {}", job.image.name);

    let mut listener = Listener::new(&strings, job);
    let (mut rtt, mut buffer) = (None, [0; 1024]);
    let ending = loop {
        // Before the log is read, so that an image's last words are not missed.
        let status = core.status()?;
        let count = match read_log(core, control_block, &mut rtt, &mut buffer) {
            Err(rtt::Error::Probe(error)) => return Err(error.into()),
            // The image has not opened its log yet, or the chip hides its RAM while it sleeps.
            other => other.unwrap_or(0),
        };
        match (listener.hear(&buffer[..count]), status) {
            (Some(Ending::Hang(limit)), _) => break diagnose(core, elf, &limit)?,
            (Some(ending), _) => break ending,
            _ if count > 0 => {}
            (_, CoreStatus::LockedUp) => break crash(core, elf, "the core locked up")?,
            (_, CoreStatus::Halted(why)) => break crash(core, elf, &format!("halted ({why:?})"))?,
            _ => std::thread::sleep(POLL_INTERVAL),
        }
        report_alive();
    };
    let marks = listener.arrival("@second start").zip(listener.arrival("@second end"));
    let transcript = listener.finish(ending);
    let second = marks.map(|(start, end)| (end - start).as_secs_f64());
    Ok(Heard { lines: transcript.lines, ending: transcript.ending, second })
}

fn take(core: &mut Core, step: Step) -> Result<()> {
    match step {
        Step::Write { write, value } => core.write_word_32(write.into(), value)?,
        Step::Wait { wait, mask, value } => {
            let start = Instant::now();
            loop {
                let read = core.read_word_32(wait.into())?;
                if read & mask == value {
                    break;
                }
                ensure!(start.elapsed() < WAIT_LIMIT, "{wait:#010x} stays at {read:#010x}");
            }
        }
    }
    Ok(())
}

fn read_log(
    core: &mut Core,
    control_block: u64,
    rtt: &mut Option<Rtt>,
    buffer: &mut [u8],
) -> Result<usize, rtt::Error> {
    let mut attached = rtt.take().map_or_else(|| Rtt::attach_at(core, control_block), Ok)?;
    let Some(channel) = attached.up_channel(0) else { return Ok(0) };
    let count = channel.read(core, buffer)?;
    *rtt = Some(attached);
    Ok(count)
}

/// Halts the core, and says where it is.
fn place(core: &mut Core, elf: &Elf) -> Result<String> {
    let address = core.halt(HALT_LIMIT)?.pc;
    let symbols = elf.code_symbols();
    let symbol = symbols.iter().rfind(|(start, _)| u64::from(*start) <= address);
    let name = rustc_demangle::demangle(symbol.map_or("?", |(_, name)| name));
    Ok(format!("{address:#010x} in {name:#}"))
}

fn crash(core: &mut Core, elf: &Elf, cause: &str) -> Result<Ending> {
    Ok(Ending::Crash(format!("{cause} at {}", place(core, elf)?)))
}

/// Tells a hang from a HardFault that the image could not report.
fn diagnose(core: &mut Core, elf: &Elf, limit: &str) -> Result<Ending> {
    const XPSR: u16 = 16;
    const HARD_FAULT: u32 = 3;
    let place = place(core, elf)?;
    Ok(match core.read_core_reg::<u32>(XPSR)? & 0x1FF {
        HARD_FAULT => Ending::Crash(format!("HardFault, unreported; the core is at {place}")),
        _ => Ending::Hang(format!("{limit}; the core is at {place}")),
    })
}
