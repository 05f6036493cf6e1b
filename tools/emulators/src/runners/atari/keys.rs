//! Key presses, which reach the emulated keyboard through Hatari's command FIFO. A breakpoint
//! holds the machine while each is written, so a busy host does not move it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tinpan_build::files;

use super::{COMMAND_FIFO, FRAMES_PER_SECOND};
use crate::keys::{Binding, Press, Schedule, bind};

/// The codes are scan codes.
pub(super) const KEYS: &[Binding] = &[
    bind("A", "0x39", "Space"),
    bind("B", "0x38", "Left Alt"),
    bind("Start", "0x1c", "Return"),
    bind("Up", "0x48", "Up"),
    bind("Down", "0x50", "Down"),
    bind("Left", "0x4b", "Left"),
    bind("Right", "0x4d", "Right"),
    bind("Select", "0x0f", "Tab"),
    bind("L", "0x26", "L"),
    bind("R", "0x13", "R"),
    bind("X", "0x2d", "X"),
    bind("Y", "0x15", "Y"),
];

pub(super) struct Typist {
    schedule: Schedule,
    fifo: PathBuf,
    /// Video frames from the first `@frame` to the next stop, once there has been one.
    frame: Option<u32>,
}

impl Typist {
    pub(super) fn new(presses: &[Press], folder: &Path) -> Result<Self> {
        Ok(Self {
            schedule: Schedule::new(presses, KEYS)?,
            fifo: folder.join(COMMAND_FIFO),
            frame: None,
        })
    }

    pub(super) fn has_started(&self) -> bool {
        self.frame.is_some()
    }

    /// Whether this line of Hatari's says that it has stopped at the breakpoint.
    pub(super) fn is_called_by(&self, line: &str) -> bool {
        self.has_started() && line.contains("breakpoint condition(s) matched")
    }

    /// Sends the keys that are due, at the first `@frame` or at the breakpoint. Gives the
    /// debugger's command for the next breakpoint.
    pub(super) fn type_keys(&mut self) -> Result<Option<String>> {
        let frame = *self.frame.get_or_insert(0);
        for change in self.schedule.take_due((f64::from(frame) + 0.5) / FRAMES_PER_SECOND) {
            let event = if change.is_down { "keydown" } else { "keyup" };
            files::write(&self.fifo, format!("hatari-event {event} {}\n", change.code))?;
        }
        Ok(self.schedule.next_seconds().map(|seconds| {
            let next = ((seconds * FRAMES_PER_SECOND).round() as u32).max(frame + 1);
            self.frame = Some(next);
            format!("breakpoint VBL = \"VBL + #{}\" :once", next - frame)
        }))
    }
}
