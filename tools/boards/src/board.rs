//! What is known of one board.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tinpan_emulators::runners::Clock;

/// One entry of `boards.toml`.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// What `--board` takes.
    pub name: String,
    /// The target whose cases it runs.
    pub target: String,
    /// How images reach it, and reports come back.
    pub connection: Connection,
}

/// The way to a board.
#[derive(Clone, Debug, PartialEq)]
pub enum Connection {
    /// A debug probe flashes it and reads RTT.
    Debug(Chip),
    /// A command loads it, and it answers on a serial port.
    Serial(Console),
}

/// A microcontroller behind a debug probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chip {
    /// What probe-rs calls it.
    pub name: String,
    /// The CPU's clock once `set_up` is done.
    pub clock_hz: u32,
    /// What to do to its registers between the reset and the image's first instruction.
    pub set_up: Vec<Step>,
    /// What it is reached by.
    pub probe: Probe,
}

/// A debug probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Probe {
    /// The one with this serial number, or else the only one.
    Usb(Option<String>),
    /// A QEMU of this machine type, which the harness starts.
    Qemu(String),
    /// A QEMU that is already waiting on this Unix socket.
    GdbSocket(PathBuf),
}

/// One step of a chip's set-up, on a 32-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "a step is { write = ADDRESS, value = N } or \
                     { wait = ADDRESS, mask = N, value = N }")]
pub enum Step {
    /// Writes a register.
    Write {
        /// Its address.
        write: u32,
        /// What it is set to.
        value: u32,
    },
    /// Waits for some bits of a register.
    Wait {
        /// Its address.
        wait: u32,
        /// The bits that matter.
        mask: u32,
        /// What they must become.
        value: u32,
    },
}

/// A machine with a load command and a serial port.
#[derive(Clone, Debug, PartialEq)]
pub struct Console {
    /// The program and its arguments, with placeholders.
    pub load: Vec<String>,
    /// Where the command runs: the folder of `boards.toml`.
    pub folder: PathBuf,
    /// The time from starting the command to the image's first report.
    pub load_seconds: u32,
    /// The port's device.
    pub serial: String,
    /// The port's speed.
    pub baud: u32,
    /// Whether an emulator is at the other end.
    pub emulated: bool,
}

impl Board {
    /// Where its cycle counts come from.
    pub fn clock(&self) -> Clock {
        match &self.connection {
            Connection::Debug(Chip { probe: Probe::Usb(_), .. })
            | Connection::Serial(Console { emulated: false, .. }) => Clock::Hardware,
            _ => Clock::Emulated,
        }
    }

    /// What it is and how it is reached, in a few words.
    pub fn description(&self) -> String {
        match &self.connection {
            Connection::Serial(console) => format!("{} at {} baud", console.serial, console.baud),
            Connection::Debug(chip) => {
                let probe = match &chip.probe {
                    Probe::Usb(Some(serial)) => format!("through probe {serial}"),
                    Probe::Usb(None) => "through the only probe".into(),
                    Probe::Qemu(_) | Probe::GdbSocket(_) => "in QEMU".into(),
                };
                format!("{} at {} MHz {probe}", chip.name, f64::from(chip.clock_hz) / 1e6)
            }
        }
    }
}
