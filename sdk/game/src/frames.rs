//! The end of each frame: the picture, the sound, the keys and the time.

use tinpan::Event;

use crate::adapter::{CLOCK_HZ, Pacer};
#[cfg(feature = "meter")]
use crate::meter::{Meter, Split};
use crate::{Audio, Present};

/// What a frame took.
#[cfg_attr(
    not(any(feature = "report", feature = "meter")),
    expect(dead_code, reason = "only reports and the meter tell the load")
)]
pub(crate) struct Spent {
    /// From the end of the frame before.
    pub cycles: u32,
    /// Those of them that went to sound.
    pub sound_cycles: u32,
    /// Since the start.
    #[cfg_attr(all(feature = "meter", not(feature = "report")), expect(dead_code))]
    pub underruns: u32,
}

/// Paces a game. Every frame ends with one call of [`present`](Self::present) or
/// [`wait`](Self::wait), which also keeps the sound fed and reads the keys.
pub struct Frames {
    pacer: Pacer,
    has_started: bool,
    milliseconds: u32,
    /// Cycles that do not yet make a millisecond.
    spare_cycles: u32,
    #[cfg(feature = "meter")]
    meter: Meter,
}

impl Frames {
    pub(crate) fn new(pacer: Pacer) -> Self {
        Self {
            pacer,
            has_started: false,
            milliseconds: 0,
            spare_cycles: 0,
            #[cfg(feature = "meter")]
            meter: Meter::default(),
        }
    }

    /// The time at the end of the last frame, wrapping. Frame rates differ between machines, so
    /// move things by this.
    pub fn milliseconds(&self) -> u32 {
        self.milliseconds
    }

    /// Where the last frame's cycles went. It needs the feature `meter`.
    #[cfg(feature = "meter")]
    pub fn split(&self) -> Split {
        self.meter.last
    }

    /// Shows what was drawn, and ends the frame.
    pub fn present<const VOICES: usize>(
        &mut self,
        graphics: &mut impl Present,
        audio: &mut Audio<VOICES>,
    ) {
        self.present_with(graphics, audio, |_| {});
    }

    /// As [`Frames::present`], and tells `on_event` of the song's rows and markers in this frame.
    pub fn present_with<const VOICES: usize>(
        &mut self,
        graphics: &mut impl Present,
        audio: &mut Audio<VOICES>,
        mut on_event: impl FnMut(Event),
    ) {
        if !self.has_started {
            // The first picture is slow, and the sound is to start before it.
            self.wait_with(audio, &mut on_event);
        }
        #[cfg(feature = "meter")]
        self.meter.present(&mut self.pacer, graphics, audio);
        #[cfg(not(feature = "meter"))]
        graphics.present_after(|| {});
        self.end(cfg!(not(feature = "cortex-m0")), audio, &mut on_event);
    }

    /// Ends a frame that leaves the screen as it is.
    pub fn wait<const VOICES: usize>(&mut self, audio: &mut Audio<VOICES>) {
        self.wait_with(audio, |_| {});
    }

    /// As [`Frames::wait`], and tells `on_event` of the song's rows and markers in this frame.
    pub fn wait_with<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        mut on_event: impl FnMut(Event),
    ) {
        if core::mem::replace(&mut self.has_started, true) {
            #[cfg(feature = "meter")]
            self.meter.before_waiting(&mut self.pacer, audio);
        } else {
            #[cfg(feature = "report")]
            crate::report::start(tinpan::LockedAudio::rate(audio).round());
            self.pacer.start(audio);
        }
        self.pacer.wait();
        self.end(false, audio, &mut on_event);
    }

    fn end<const VOICES: usize>(
        &mut self,
        _has_picture: bool,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) {
        const MILLISECOND_CYCLES: u32 = CLOCK_HZ / 1000;
        let mut _rows = 0;
        let spent = self.pacer.end_frame(audio, &mut |event| {
            _rows += u8::from(matches!(event, Event::Row(_)));
            on_event(event);
        });
        #[cfg(feature = "meter")]
        self.meter.end_frame(&self.pacer, &spent);
        #[cfg(all(feature = "report", feature = "meter"))]
        crate::report::metered_frame(&spent, _has_picture, _rows, &self.meter.last);
        #[cfg(all(feature = "report", not(feature = "meter")))]
        crate::report::frame(&spent, _has_picture);
        let cycles = self.spare_cycles.wrapping_add(spent.cycles);
        self.milliseconds = self.milliseconds.wrapping_add(cycles / MILLISECOND_CYCLES);
        self.spare_cycles = cycles % MILLISECOND_CYCLES;
        #[cfg(feature = "meter")]
        self.pacer.start_lap(audio);
    }
}
