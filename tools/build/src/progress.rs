//! Progress as plain lines on standard error, which read the same in a terminal and in a CI log.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const REMINDER_INTERVAL: Duration = Duration::from_secs(10);

/// Announces `work`, runs it, and keeps saying so for as long as it lasts.
pub fn step<T>(what: &str, work: impl FnOnce() -> T) -> T {
    eprintln!("{what}");
    remind(what, work)
}

/// Like [`step`], but silent if the work is quick.
pub fn remind<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let (running, watch) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while watch.recv_timeout(REMINDER_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                eprintln!("{what} ({} s so far)", start.elapsed().as_secs());
            }
        });
        let _running = running;
        work()
    })
}
