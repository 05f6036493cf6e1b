//! The mixer and the sound hardware, joined by two buffers.

use core::ops::{Deref, DerefMut};

use tinpan::Event;
use tinpan::mixer::{Interpolation, Kernel, Linear};

use crate::aica::Block;
use crate::cache::CacheAligned;
use crate::mixer::Sh4;
use crate::{Aica, BLOCK_FRAMES, RATE};

/// Starts the sound hardware and gives an [`Audio`](crate::Audio): stereo, 16 bits, 44.1 kHz.
///
/// The SH-4 mixes, with an `interpolation` of `Linear` (the default) or `Nearest`. With `mixer: Aica`
/// in its place, [the sound chip's own channels](crate::voices) play, which takes the feature `rt`.
///
/// ```no_run
/// # use tinpan_dreamcast::prelude::*;
/// # fn game(dreamcast: Dreamcast) {
/// let mut audio = audio!(dreamcast.sound, voices: 32, interpolation: Nearest);
/// # }
/// ```
#[macro_export]
macro_rules! audio {
    ($sound:expr, voices: $voices:expr $(,)?) => {
        $crate::audio!($sound, voices: $voices, interpolation: Linear)
    };
    ($sound:expr, voices: $voices:expr, interpolation: $interpolation:ident $(,)?) => {
        $crate::audio!(@with $sound, $voices,
            $crate::mixer::Sh4<$crate::tinpan::mixer::$interpolation, __TINPAN_VOICES>)
    };
    ($sound:expr, voices: $voices:expr, mixer: Aica $(,)?) => {
        $crate::audio!(@with $sound, $voices, $crate::voices::AicaVoices<__TINPAN_VOICES>)
    };
    (@with $sound:expr, $voices:expr, $kernel:ty) => {{
        const __TINPAN_VOICES: usize = $voices;
        type Kernel = $kernel;
        static mut __TINPAN_MEMORY: $crate::AudioMemory<Kernel, __TINPAN_VOICES> =
            $crate::AudioMemory::new(Kernel::new());
        let sound: $crate::Aica = $sound;
        let memory = &raw mut __TINPAN_MEMORY;
        // SAFETY: this takes the only `Aica`, so it runs once.
        $crate::Audio::new(sound, unsafe { &mut *memory })
    }};
}

/// The kernel that [`audio!`](crate::audio!) picks by default, for naming an [`Audio`].
pub type DefaultKernel<const VOICES: usize> = Sh4<Linear, VOICES>;

/// A kernel that an [`Audio`] can drive. These calls are the driver's alone.
pub trait Driven: Kernel<Frame = [i16; 2], Output = [[i16; 2]]> {
    /// Blocks are about to be mixed.
    ///
    /// # Safety
    /// Every song and sound that it has been told of is `'static`, and no DMA is under way.
    #[doc(hidden)]
    unsafe fn start_update(&mut self) {}

    /// The sound has stood still, as an update came too late.
    #[doc(hidden)]
    fn recover(&mut self) {}

    /// The next block will be heard from this tick of the TMU on.
    #[doc(hidden)]
    fn start_block(&mut self, _tick: u32) {}

    /// Whether it has left that block unwritten.
    #[doc(hidden)]
    fn is_block_silent(&self) -> bool {
        false
    }

    /// The blocks have been sent.
    ///
    /// # Safety
    /// Every song that it has been told of is `'static`, and the DMA of the update before is over.
    #[doc(hidden)]
    unsafe fn finish_update(&mut self) {}
}

impl<I: Interpolation, const VOICES: usize> Driven for Sh4<I, VOICES> {}

/// All the memory that an [`Audio`] needs. In one piece, its parts cannot evict each other.
pub struct AudioMemory<K, const VOICES: usize> {
    /// The block to mix into next. DMA may still be reading the other.
    back: usize,
    engine: tinpan::Audio<'static, K, VOICES>,
    blocks: [Block; 2],
}

impl<K: Driven, const VOICES: usize> AudioMemory<K, VOICES> {
    /// For a `static`.
    pub const fn new(kernel: K) -> Self {
        let blocks = [CacheAligned([[0; 2]; BLOCK_FRAMES]); 2];
        Self { back: 0, engine: tinpan::Audio::new(kernel, RATE), blocks }
    }
}

/// Music and effects on the AICA. It dereferences to [`tinpan::Audio`], which has the calls for
/// songs and effects.
pub struct Audio<K: 'static, const VOICES: usize> {
    sound: Aica,
    memory: &'static mut AudioMemory<K, VOICES>,
}

impl<K: Driven, const VOICES: usize> Audio<K, VOICES> {
    /// [`audio!`](crate::audio!) calls this. The stream starts at the first update.
    pub fn new(mut sound: Aica, memory: &'static mut AudioMemory<K, VOICES>) -> Self {
        sound.rewind(&mut memory.blocks[0]);
        Self { sound, memory }
    }

    /// Mixes what is due: one block of [`BLOCK_FRAMES`] if it is called in every video frame, and
    /// two if in every other. It never waits for the sound to play.
    #[inline]
    pub fn update(&mut self) {
        self.update_with(|_, _| {});
    }

    /// As [`Audio::update`], and tells `on_event` of the song's rows and markers, each with its
    /// frame in what this call mixes. Gives the number of frames that it mixed.
    #[inline(never)]
    pub fn update_with(&mut self, mut on_event: impl FnMut(Event, usize)) -> usize {
        let AudioMemory { back, engine, blocks } = self.memory;
        let missed = self.sound.missed_blocks();
        let due = self.sound.blocks_due(&mut blocks[*back & 1]) as usize;
        if self.sound.missed_blocks() != missed {
            kernel(engine).recover();
        }
        if due != 0 {
            // SAFETY: the engine takes only what is `'static`, and `blocks_due` has waited for DMA.
            unsafe { kernel(engine).start_update() };
        }
        for start in (0..due).map(|block| block * BLOCK_FRAMES) {
            let block = &mut blocks[*back & 1];
            kernel(engine).start_block(self.sound.next_block_tick());
            engine.render_with(&mut block.0, |event, frame| on_event(event, start + frame));
            if kernel(engine).is_block_silent() {
                self.sound.send_silence(block);
            } else {
                self.sound.send(block);
            }
            *back ^= 1;
        }
        // SAFETY: the engine takes only what is `'static`, and `blocks_due` has waited for DMA.
        unsafe { kernel(engine).finish_update() };
        self.sound.set_watchdog();
        due * BLOCK_FRAMES
    }

    /// Blocks' worth of silence that played because [`Audio::update`] was not called in time.
    pub fn underruns(&self) -> u32 {
        self.sound.missed_blocks()
    }

    /// The last block that [`Audio::update`] mixed, for scopes and meters. It lacks what the AICA's
    /// own channels play.
    pub fn last_mixed(&self) -> &[[i16; 2]] {
        &self.memory.blocks[!self.memory.back & 1].0
    }

    /// The cycles that the timer's interrupt has taken for those channels so far, wrapping.
    pub fn interrupt_cycles(&self) -> u32 {
        crate::voices::timer_cycles()
    }
}

#[inline(always)]
fn kernel<'e, K: Driven, const VOICES: usize>(
    engine: &'e mut tinpan::Audio<K, VOICES>,
) -> &'e mut K {
    // SAFETY: this module makes only the calls of `Driven` on it.
    unsafe { engine.kernel_mut() }
}

impl<K, const VOICES: usize> Deref for Audio<K, VOICES> {
    type Target = tinpan::Audio<'static, K, VOICES>;

    fn deref(&self) -> &Self::Target {
        &self.memory.engine
    }
}

impl<K, const VOICES: usize> DerefMut for Audio<K, VOICES> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.memory.engine
    }
}
