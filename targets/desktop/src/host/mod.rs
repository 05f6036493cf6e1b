//! Where pictures and sound go, and keys come from: a window, or the `tinpan` command.

mod headless;
mod window;

use std::cell::RefCell;
use std::time::Duration;

use tinpan_platform::KeyLatch;

use crate::audio::Source;
use crate::model::{HEIGHT, MODEL, WIDTH};

/// The `tinpan` command sets this to `window`, or else to the folder of a headless run.
const RUNNER_VARIABLE: &str = "TINPAN_RUNNER";

pub(crate) static KEYS: KeyLatch = KeyLatch::new();

trait Host {
    /// The time since it opened.
    fn now(&self) -> Duration;

    /// Starts to take sound from `source`.
    fn play(&mut self, source: Source);

    /// Shows `pixels`, waits for the next frame, and tells [`KEYS`] of all that has happened. If the
    /// run is over, it ends the process.
    fn next_frame(&mut self, pixels: &[u32]);
}

thread_local! {
    static HOST: RefCell<Option<Box<dyn Host>>> = const { RefCell::new(None) };
    /// Each is `0xRRGGBB`, row by row from the top.
    static PIXELS: RefCell<Vec<u32>> = RefCell::new(vec![0; WIDTH * HEIGHT]);
}

pub(crate) fn open() {
    let runner = std::env::var_os(RUNNER_VARIABLE);
    if runner.is_some() {
        std::panic::set_hook(Box::new(|panic| {
            let (file, line) = panic.location().map_or(("?", 0), |at| (at.file(), at.line()));
            let message = panic.payload_as_str().unwrap_or_default().replace('\n', " ");
            eprintln!("@panic {file}:{line}: {message}");
        }));
    }
    HOST.set(Some(match runner.filter(|runner| runner != "window") {
        Some(folder) => Box::new(headless::Headless::new(folder.into())),
        None => Box::new(window::Window::open()),
    }));
}

fn with_host<R>(work: impl FnOnce(&mut dyn Host) -> R) -> R {
    HOST.with_borrow_mut(|host| work(&mut **host.as_mut().expect("frames end in main's thread")))
}

pub(crate) fn now() -> Duration {
    with_host(|host| host.now())
}

pub(crate) fn play(source: Source) {
    with_host(|host| host.play(source));
}

pub(crate) fn with_pixels(draw: impl FnOnce(&mut [u32])) {
    PIXELS.with_borrow_mut(|pixels| draw(pixels));
}

pub(crate) fn next_frame() {
    with_pixels(|pixels| with_host(|host| host.next_frame(pixels)));
}

/// How long so many frames take.
fn frames(count: u32) -> Duration {
    Duration::from_secs(count.into()) / MODEL.frame_hz
}

/// Ends the process, for a cause that is no fault of the game.
fn fail(cause: std::fmt::Arguments) -> ! {
    eprintln!("error: {cause}");
    std::process::exit(1)
}
