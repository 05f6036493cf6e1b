//! A machine's two kinds of time. On hardware they agree, but an emulator may count the CPU's
//! cycles by a model and pace the screen and the sound by a clock of its own.

/// Paces frames, and tells the time as the screen and the speakers see it.
pub trait Clock {
    /// True if a frame may end at any moment, and [`Clock::end_frame`] never waits.
    const RUNS_FREELY: bool = false;

    /// Cycles in a second, for this and for the [`Stopwatch`]. At least 1000.
    fn hz(&self) -> u32;

    /// The first frame is about to start. A machine starts its frame interrupt here.
    fn start(&mut self);

    /// Sleeps until the screen's next frame. It is called in place of showing a picture.
    fn wait(&mut self);

    /// Gives the cycles since the last call, or since [`Clock::start`]: at least 1. If showing a
    /// picture does not wait for the screen, this waits in its place.
    fn end_frame(&mut self) -> u32;

    /// A machine that converts each picture after drawing it waits here until it can do so without
    /// a further wait, and gives true. The meter then counts the conversion apart.
    fn wait_to_convert(&mut self) -> bool {
        false
    }
}

/// Counts the CPU's cycles, from the program or from an interrupt. The count may stand still while
/// the CPU sleeps.
///
/// Every count is stopped once, and one that starts within another stops first.
pub trait Stopwatch {
    /// A count that is under way.
    type Started;

    /// Starts a count.
    fn start() -> Self::Started;

    /// Gives the cycles since the start, interrupts included.
    fn stop(started: Self::Started) -> u32;

    /// The cycles that `work` takes.
    #[inline(always)]
    fn time(work: impl FnOnce()) -> u32 {
        let started = Self::start();
        work();
        Self::stop(started)
    }
}
