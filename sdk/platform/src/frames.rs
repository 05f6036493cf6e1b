//! The end of each frame: the picture, the song's events, the keys and the time.

use tinpan::Event;

use crate::meter::Meter;
use crate::{Clock, IS_MEASURED, Input, Platform, Present, SoundDriver, input};

/// Paces a game. Every frame ends with one call of [`present`](Self::present) or
/// [`wait`](Self::wait), which also reads the keys. The first starts the sound.
///
/// A program without sound passes [`Silence`](crate::Silence) as its `audio`.
pub struct Frames<P: Platform> {
    clock: P::Clock,
    input: P::Input,
    has_started: bool,
    milliseconds: u32,
    /// Cycles that do not yet make a millisecond.
    spare_cycles: u32,
    meter: Meter<P::Stopwatch>,
    #[cfg(feature = "report")]
    report: crate::report::Report,
}

impl<P: Platform> Frames<P> {
    pub(crate) fn new(clock: P::Clock, input: P::Input) -> Self {
        Self {
            clock,
            input,
            has_started: false,
            milliseconds: 0,
            spare_cycles: 0,
            meter: Meter::new(),
            #[cfg(feature = "report")]
            report: Default::default(),
        }
    }

    /// The time at the end of the last frame, wrapping. Frame rates differ between machines, so
    /// move things by this.
    pub fn milliseconds(&self) -> u32 {
        self.milliseconds
    }

    /// Where the last frame's cycles went. It is all zeros without the feature `meter`, except that
    /// under the `tinpan` command the sound counts as `mixer` and the rest as `idle`.
    pub fn split(&self) -> crate::Split {
        self.meter.last
    }

    /// Shows what was drawn, and ends the frame.
    pub fn present(&mut self, graphics: &mut impl Present, audio: &mut impl SoundDriver) {
        self.present_with(graphics, audio, |_| {});
    }

    /// As [`Frames::present`], and tells `on_event` of the song's rows and markers in this frame.
    pub fn present_with<G: Present>(
        &mut self,
        graphics: &mut G,
        audio: &mut impl SoundDriver,
        mut on_event: impl FnMut(Event),
    ) {
        if !self.has_started {
            // The first picture is slow, and the sound is to start before it.
            self.wait_with(audio, &mut on_event);
        }
        self.meter.game_stops(audio);
        self.meter.present(graphics, &mut self.clock, audio);
        self.end(G::HAS_PICTURE, audio, &mut on_event);
    }

    /// Ends a frame that leaves the screen as it is.
    pub fn wait(&mut self, audio: &mut impl SoundDriver) {
        self.wait_with(audio, |_| {});
    }

    /// As [`Frames::wait`], and tells `on_event` of the song's rows and markers in this frame.
    pub fn wait_with(&mut self, audio: &mut impl SoundDriver, mut on_event: impl FnMut(Event)) {
        if !core::mem::replace(&mut self.has_started, true) {
            let _rate_hz = audio.start();
            #[cfg(feature = "report")]
            self.report.start(_rate_hz, self.clock.hz());
            self.meter.start(audio);
            self.clock.start();
        }
        self.meter.game_stops(audio);
        self.clock.wait();
        self.end(false, audio, &mut on_event);
    }

    /// Ends the program. Its last picture stays, and once what has been mixed is heard, a run under
    /// the `tinpan` command is over.
    pub fn finish(mut self, audio: &mut impl SoundDriver) -> ! {
        /// Longer than any driver holds its sound.
        const DRAIN_MS: u32 = 250;
        if !self.has_started {
            self.wait(audio);
        }
        self.meter.game_stops(audio);
        let mut cycles_left = self.clock.hz() / 1000 * DRAIN_MS;
        while cycles_left != 0 {
            self.clock.wait();
            cycles_left = cycles_left.saturating_sub(self.clock.end_frame());
        }
        #[cfg(feature = "report")]
        crate::report::done();
        loop {
            self.clock.wait();
            self.clock.end_frame();
        }
    }

    fn end(
        &mut self,
        _has_picture: bool,
        audio: &mut impl SoundDriver,
        on_event: &mut dyn FnMut(Event),
    ) {
        let cycles = match IS_MEASURED {
            true => self.meter.end_frame(&mut self.clock, audio),
            false => self.clock.end_frame(),
        };
        input::publish(self.input.read());
        let mut _rows = 0_u16;
        while let Some(event) = audio.next_event() {
            _rows = _rows.saturating_add(matches!(event, Event::Row(_)).into());
            on_event(event);
        }
        #[cfg(feature = "report")]
        self.report.frame(cycles, &self.meter.last, audio.status(), [_has_picture.into(), _rows]);
        let (cycles, in_a_millisecond) =
            (self.spare_cycles.wrapping_add(cycles), self.clock.hz() / 1000);
        self.milliseconds = self.milliseconds.wrapping_add(cycles / in_a_millisecond);
        self.spare_cycles = cycles % in_a_millisecond;
        self.meter.game_starts(audio);
    }
}
