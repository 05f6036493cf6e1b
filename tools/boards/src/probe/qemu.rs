//! A QEMU that stands in for a board.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tinpan_build::{Target, process, setup};
use tinpan_emulators::runners::child::Supervised;

const START_LIMIT: Duration = Duration::from_secs(20);

/// A machine with blank flash that waits for a debugger. It is killed when this drops.
pub struct Qemu {
    _process: Supervised,
    folder: TempDir,
}

impl Qemu {
    /// Starts a machine of this type, installing QEMU if need be.
    pub fn start(machine: &str, target: &Target) -> Result<Self> {
        setup::headless(target)?;
        let program = process::find("qemu-system-arm").context("QEMU is not installed")?;
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(program);
        // A doubled comma is a plain one to QEMU.
        command.current_dir(&folder).args(["-machine", &machine.replace(',', ",,")]);
        command.args(["-nodefaults", "-display", "none", "-S"]);
        // An instruction takes 64 ns, about a cycle at 16 MHz, and sleep takes no real time.
        command.args(["-icount", "shift=6,sleep=off", "-gdb", "unix:gdb,server=on,wait=off"]);
        let mut process = Supervised::start(&mut command, Duration::MAX)?;
        let start = Instant::now();
        while !folder.path().join("gdb").exists() {
            let is_coming = process.is_running() && start.elapsed() < START_LIMIT;
            ensure!(is_coming, "no probe: QEMU did not start a machine `{machine}`");
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { _process: process, folder })
    }

    /// Where its gdb stub listens.
    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("gdb")
    }
}
