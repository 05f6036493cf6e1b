//! One runner for each machine: it boots an image and brings back what happened.

pub mod child;
pub mod console;
pub mod hatari;
pub mod mame;

mod atari;
mod desktop;
mod dreamcast;
mod mgba;
mod pico;
mod qemu;
mod stack;
mod watchdog;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use tinpan_build::{Image, Target};

use crate::keys::{Binding, Press};
use crate::profile::Profile;
use crate::transcript::Transcript;
pub use mgba::gba_link_port;
pub use watchdog::STALL_SECONDS;

/// Longer than any song, for a run that has no limit of its own.
const DAY_SECONDS: f64 = 86_400.0;

/// The runner for a target, whose tools must be set up.
pub fn for_target(target: &Target) -> Result<Box<dyn Runner>> {
    match target.name {
        "atari-st" => Ok(Box::new(atari::Atari::new("st")?)),
        "atari-ste" => Ok(Box::new(atari::Atari::new("ste")?)),
        "dreamcast" => Ok(Box::new(dreamcast::Dreamcast::new()?)),
        "cortex-m0" => Ok(Box::new(qemu::Qemu::new(qemu::cortex_m::MICROBIT)?)),
        "cortex-m4" => Ok(Box::new(qemu::Qemu::new(qemu::cortex_m::MPS2_AN386)?)),
        "gba" => Ok(Box::new(mgba::Mgba::new()?)),
        "pico" => Ok(Box::new(pico::Pico::new()?)),
        "symbian" => Ok(Box::new(qemu::versatile::Phone::new(qemu::versatile::ARM926)?)),
        "symbian-v4t" => Ok(Box::new(qemu::versatile::Phone::new(qemu::versatile::ARM925)?)),
        _ if target.is_desktop() => Ok(Box::new(desktop::Desktop)),
        other => bail!("no emulator runs {other}; `tinpan build` makes its image, for a board"),
    }
}

/// A bare Cortex-M33 in QEMU, to check code on. Its cycles are those of an M4.
pub fn cortex_m33() -> Result<Box<dyn Runner>> {
    Ok(Box::new(qemu::Qemu::new(qemu::cortex_m::MPS2_AN505)?))
}

/// Emulators that are libraries run in a second copy of the calling program, so that their
/// crashes and hangs stay there. In that copy this call does the work and never returns.
pub fn serve_if_worker() {
    mgba::serve_if_worker();
}

/// [`Runner::show`] for an emulator that has no window: it prints only the log.
fn show_log(runner: &dyn Runner, image: &Image, seconds: Option<f64>) -> Result<Transcript> {
    eprintln!("This machine's emulator has no screen or speaker; --wav and --screenshot save them");
    let job = Job {
        image: image.clone(),
        limit_seconds: DAY_SECONDS,
        stop_seconds: seconds,
        capture: Capture { faults: true, ..Capture::default() },
        presses: Vec::new(),
    };
    let transcript = runner.run(&job)?.transcript;
    transcript.logs().for_each(|line| eprintln!("{line}"));
    Ok(transcript)
}

/// An emulator or a board.
pub trait Runner: Sync {
    /// Its name and version.
    fn name(&self) -> String;

    /// Where its cycle counts come from.
    fn clock(&self) -> Clock;

    /// False if what its images count is not cycles. Such counts are left out of the results.
    fn counts_cycles(&self) -> bool {
        true
    }

    /// Its name in the list of boards, if it is one. A board runs one case at a time.
    fn board(&self) -> Option<&str> {
        None
    }

    /// The keys that a [`Job`] can press.
    fn keys(&self) -> &'static [Binding] {
        &[]
    }

    /// Boots the image without a window. What goes wrong inside the machine is told by the
    /// transcript's ending; an error means that there was no run.
    fn run(&self, job: &Job) -> Result<Run>;

    /// Boots the image in a window, with sound, printing its log messages. Ends with the image,
    /// when the window is closed, or after `seconds`.
    fn show(&self, image: &Image, seconds: Option<f64>) -> Result<Transcript>;
}

/// Where cycle counts come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// A real machine.
    Hardware,
    /// An emulator that counts cycles.
    Emulated,
    /// A timing model over an emulator's trace.
    Modelled,
    /// This computer's real time, which says nothing of any other machine.
    Host,
}

impl std::fmt::Display for Clock {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One boot of one image.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// What to boot.
    pub image: Image,
    /// The machine's seconds from boot after which the image has hung.
    pub limit_seconds: f64,
    /// The machine's seconds from the first `@frame` after which to stop.
    pub stop_seconds: Option<f64>,
    /// What to bring back besides the transcript.
    pub capture: Capture,
    /// What to press, through the emulator's own input.
    pub presses: Vec<Press>,
}

/// What a run is to record.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Capture {
    /// The sound.
    pub sound: bool,
    /// The last picture.
    pub screen: bool,
    /// Where the cycles went.
    pub profile: bool,
    /// The stack's depth. The run also ends if the stack overflows or the game stops ending frames.
    pub faults: bool,
}

/// What came of a [`Job`].
#[derive(Debug)]
pub struct Run {
    /// What the image said, and how it ended.
    pub transcript: Transcript,
    /// What was captured.
    pub captured: Captured,
}

/// What a run recorded.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Captured {
    /// What the sound hardware played from the song's first sample, at the rate that `@start`
    /// reported and with the target's channels interleaved, scaled to 16 bits.
    pub sound: Option<Vec<i16>>,
    /// The last picture.
    pub screen: Option<Picture>,
    /// Where the cycles went.
    pub profile: Option<Profile>,
    /// The most stack that was in use.
    pub stack_bytes: Option<u32>,
}

/// A machine's screen.
#[derive(Debug, Serialize, Deserialize)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Red, green and blue bytes, row by row from the top.
    pub rgb: Vec<u8>,
}
