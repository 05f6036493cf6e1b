//! Where a frame's cycles go.

use crate::adapter::{self, Pacer};
use crate::frames::Spent;
use crate::{Audio, Present};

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

/// A count that wraps. Only the mixing writes it, and a word is written in one piece.
static mut SEQUENCER_CYCLES: u32 = 0;

fn sequencer_cycles() -> u32 {
    // SAFETY: see the static.
    unsafe { (&raw const SEQUENCER_CYCLES).read_volatile() }
}

#[unsafe(no_mangle)]
fn tinpan_time_sequencer(work: &mut dyn FnMut()) {
    let cycles = adapter::time(work);
    // SAFETY: see the static.
    unsafe { (&raw mut SEQUENCER_CYCLES).write_volatile(sequencer_cycles().wrapping_add(cycles)) }
}

#[derive(Default)]
pub(crate) struct Meter {
    pub last: Split,
    current: Split,
    /// The count when the last frame ended.
    sequencer_cycles: u32,
}

impl Meter {
    #[inline(always)]
    pub fn before_waiting<const VOICES: usize>(
        &mut self,
        pacer: &mut Pacer,
        audio: &mut Audio<VOICES>,
    ) {
        self.current.vertices = pacer.end_lap(audio);
    }

    #[inline(always)]
    pub fn present<const VOICES: usize>(
        &mut self,
        pacer: &mut Pacer,
        graphics: &mut impl Present,
        audio: &mut Audio<VOICES>,
    ) {
        self.before_waiting(pacer, audio);
        pacer.start_lap(audio);
        graphics.present_after(|| {
            self.current.raster = pacer.end_lap(audio);
            #[cfg(feature = "atari-st")]
            {
                pacer.wait_until_shown();
                pacer.start_lap(audio);
            }
        });
        if cfg!(feature = "atari-st") {
            self.current.c2p = pacer.end_lap(audio);
        }
    }

    pub fn end_frame(&mut self, _pacer: &Pacer, spent: &Spent) {
        let count = sequencer_cycles();
        let counted = count.wrapping_sub(core::mem::replace(&mut self.sequencer_cycles, count));
        #[cfg(feature = "dreamcast")]
        let counted = _pacer.as_modelled(counted, spent.sound_cycles);
        let sequencer = counted.min(spent.sound_cycles);
        let Split { vertices, raster, c2p, .. } = core::mem::take(&mut self.current);
        let busy = [vertices, raster, c2p].into_iter().fold(spent.sound_cycles, u32::wrapping_add);
        let (mixer, idle) = (spent.sound_cycles - sequencer, spent.cycles.saturating_sub(busy));
        self.last = Split { mixer, sequencer, vertices, raster, c2p, idle };
    }
}
