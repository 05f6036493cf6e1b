//! The computer's sound device, fed from a thread of its own.

#[cfg_attr(not(any(target_os = "macos", windows)), path = "alsa.rs")]
#[cfg_attr(any(target_os = "macos", windows), path = "cpal.rs")]
mod device;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::audio::{Block, Source};
use crate::model::MODEL;

static UNDERRUNS: AtomicU32 = AtomicU32::new(0);

/// How often the device has run dry.
pub(crate) fn underruns() -> u32 {
    UNDERRUNS.load(Relaxed)
}

fn count_underrun() {
    UNDERRUNS.fetch_add(1, Relaxed);
}

/// Plays `source` until the process ends.
pub(crate) fn play(mut source: Source) {
    let rate_hz = MODEL.rate.round();
    std::thread::spawn(move || {
        // A real device holds the mixer back itself, but a dummy takes all that it is given.
        let mut pace = Pace::new(rate_hz + rate_hz / 100);
        let Err(cause) = device::play(&mut || pace.pass(source()), rate_hz);
        eprintln!("warning: there is no sound device ({cause}), so the game runs in silence");
        // Songs must still keep time, for a game that follows their rows.
        let mut pace = Pace::new(rate_hz);
        loop {
            pace.pass(source());
        }
    });
}

/// Holds blocks of sound to a rate.
struct Pace {
    rate_hz: u32,
    due: Instant,
}

impl Pace {
    /// So much may pass at once, to fill a device's buffer.
    const BURST: Duration = Duration::from_millis(100);

    fn new(rate_hz: u32) -> Self {
        Self { rate_hz, due: Instant::now() }
    }

    fn pass(&mut self, block: Block) -> Block {
        let now = Instant::now();
        self.due = self.due.max(now) + Duration::from_secs(block.len() as u64) / self.rate_hz;
        std::thread::sleep((self.due - now).saturating_sub(Self::BURST));
        block
    }
}
