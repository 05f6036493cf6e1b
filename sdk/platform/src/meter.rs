//! Where a frame's cycles go.

use crate::cell::SharedWord;
use crate::{Clock, Present, SoundDriver, Stopwatch};

/// The cycles of one frame, by the kind of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Split {
    /// All that sound takes but the sequencer, interrupts and DMA included.
    pub mixer: u32,
    /// The songs' ticks.
    pub sequencer: u32,
    /// All that the program does before `present`: its own work, and every `draw`.
    pub vertices: u32,
    /// Sorting and filling triangles, and the backdrop.
    pub raster: u32,
    /// Converting the picture for a planar screen.
    pub c2p: u32,
    /// The rest.
    pub idle: u32,
}

impl Split {
    /// The fields, in their order.
    pub const fn parts(&self) -> [u32; 6] {
        [self.mixer, self.sequencer, self.vertices, self.raster, self.c2p, self.idle]
    }
}

/// Without the feature, only the sound as a whole is counted.
const SPLITS: bool = cfg!(feature = "meter");

/// A count that wraps. Only the mixing writes it.
static SEQUENCER_CYCLES: SharedWord = SharedWord::new(0);

/// Runs a song's tick, and counts it as the sequencer's.
#[cfg(feature = "meter")]
pub fn time_sequencer<W: Stopwatch>(tick: &mut dyn FnMut()) {
    let cycles = W::time(tick);
    SEQUENCER_CYCLES.set(SEQUENCER_CYCLES.get().wrapping_add(cycles as usize));
}

/// A stretch of the program's own work, and the count of mixing cycles at its start.
struct Lap<W: Stopwatch>(u32, W::Started);

// Inlined, so that a timing model can tell one kind of lap from another by its address.
impl<W: Stopwatch> Lap<W> {
    #[inline(always)]
    fn start(audio: &mut impl SoundDriver) -> Self {
        Self(audio.mixing_cycles(), W::start())
    }

    #[inline(always)]
    fn stop(self, audio: &mut impl SoundDriver) -> u32 {
        let cycles = W::stop(self.1);
        without_sound(cycles, audio.mixing_cycles().wrapping_sub(self.0), audio.background_share())
    }
}

/// What sound leaves of `cycles`.
#[inline(never)]
fn without_sound(cycles: u32, mixing_cycles: u32, background_share: u16) -> u32 {
    // In halves, since a 68000 has no wider multiply.
    let share_of = |half: u32| u32::from(half as u16) * u32::from(background_share);
    let rest = cycles.saturating_sub(mixing_cycles);
    rest - share_of(rest >> 16) - (share_of(rest) >> 16)
}

pub(crate) struct Meter<W: Stopwatch> {
    pub last: Split,
    current: Split,
    /// The game's own part of the frame.
    lap: Option<Lap<W>>,
    /// The counts when the last frame ended.
    mixing_cycles: u32,
    sequencer_cycles: u32,
}

impl<W: Stopwatch> Meter<W> {
    pub fn new() -> Self {
        let (last, current) = Default::default();
        Self { last, current, lap: None, mixing_cycles: 0, sequencer_cycles: 0 }
    }

    /// Leaves out what was mixed before the first frame.
    pub fn start(&mut self, audio: &mut impl SoundDriver) {
        self.mixing_cycles = audio.mixing_cycles();
    }

    #[inline(always)]
    pub fn game_starts(&mut self, audio: &mut impl SoundDriver) {
        if SPLITS {
            self.lap = Some(Lap::start(audio));
        }
    }

    #[inline(always)]
    pub fn game_stops(&mut self, audio: &mut impl SoundDriver) {
        if SPLITS && let Some(lap) = self.lap.take() {
            self.current.vertices = lap.stop(audio);
        }
    }

    #[inline(always)]
    pub fn present(
        &mut self,
        graphics: &mut impl Present,
        clock: &mut impl Clock,
        audio: &mut impl SoundDriver,
    ) {
        if !SPLITS {
            return graphics.present_after(|| {});
        }
        let (raster, mut c2p) = (Lap::<W>::start(audio), None);
        graphics.present_after(|| {
            self.current.raster = raster.stop(audio);
            c2p = clock.wait_to_convert().then(|| Lap::<W>::start(audio));
        });
        self.current.c2p = c2p.map_or(0, |lap| lap.stop(audio));
    }

    /// Ends a frame, and gives its cycles.
    pub fn end_frame<C: Clock>(&mut self, clock: &mut C, audio: &mut impl SoundDriver) -> u32 {
        let before = C::RUNS_FREELY.then(|| audio.mixing_cycles());
        let (mut cycles, mixed) = (clock.end_frame(), audio.mixing_cycles());
        if before.is_some_and(|before| before != mixed) {
            // Sound was mixed just as the frame ended, and the frame has to include that time.
            cycles += clock.end_frame();
        }
        let since = |before: &mut u32, now: u32| now.wrapping_sub(core::mem::replace(before, now));
        let mixing = since(&mut self.mixing_cycles, mixed);
        let sound = mixing.max(cycles - without_sound(cycles, mixing, audio.background_share()));
        let sequencer = since(&mut self.sequencer_cycles, SEQUENCER_CYCLES.get() as u32).min(sound);
        let Split { vertices, raster, c2p, .. } = core::mem::take(&mut self.current);
        let idle = [sound, vertices, raster, c2p].into_iter().fold(cycles, u32::saturating_sub);
        self.last = Split { mixer: sound - sequencer, sequencer, vertices, raster, c2p, idle };
        cycles
    }
}
