//! The mixer and the sound hardware, joined by two buffers.

use core::ops::{Deref, DerefMut};

use tinpan::Event;
use tinpan::mixer::Kernel;

use crate::mixer::{Arm7, Buffer, Planes, Speakers};
use crate::{DirectSound, Rate};

/// Starts the sound hardware and gives an [`Audio`](crate::Audio), with its memory in IWRAM.
///
/// `speakers` is `Stereo` (the default) or `Mono`; `interpolation` is `Nearest` (the default) or
/// `Linear`. `rate` is a [`Rate`](crate::Rate). `mixer` is `Exact` (the default) or `Fast`, which
/// is [`Arm7Fast`](crate::mixer::Arm7Fast) and does not interpolate.
///
/// ```no_run
/// # use tinpan_gba::prelude::*;
/// # fn game(gba: Gba) {
/// let mut audio = audio!(gba.sound, voices: 4, rate: Hz21024, speakers: Mono);
/// # }
/// ```
#[macro_export]
macro_rules! audio {
    ($sound:expr, voices: $voices:expr, rate: $rate:ident
        $(, speakers: $speakers:ident)? $(, interpolation: $interpolation:ident)?
        $(, mixer: $mixer:ident)? $(,)?) => {{
        const __TINPAN_VOICES: usize = $voices;
        const __TINPAN_RATE: $crate::Rate = $crate::Rate::$rate;
        type Speakers = $crate::__first!($($crate::mixer::$speakers,)? $crate::mixer::Stereo);
        type Kernel = $crate::__kernel!([$($mixer)?] [$($interpolation)?] Speakers, __TINPAN_VOICES);
        // Other linker scripts put plain statics in EWRAM, where mixing takes half as long again.
        #[cfg_attr(target_arch = "arm", unsafe(link_section = ".iwram.tinpan_data.audio"))]
        static mut __TINPAN_MEMORY: $crate::AudioMemory<Kernel, __TINPAN_VOICES, { __TINPAN_RATE.frames() }> =
            $crate::AudioMemory::new(Kernel::new(), __TINPAN_RATE);
        let sound: $crate::DirectSound = $sound;
        let memory = &raw mut __TINPAN_MEMORY;
        // SAFETY: this takes the only `DirectSound`, so it runs once.
        $crate::Audio::new(sound, unsafe { &mut *memory })
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first {
    ($first:ty $(, $rest:ty)?) => {
        $first
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    ([$(Exact)?] [$($interpolation:ident)?] $speakers:ty, $voices:ident) => {
        $crate::mixer::Arm7<
            $speakers,
            $crate::__first!($($crate::tinpan::mixer::$interpolation,)? $crate::tinpan::mixer::Nearest),
            $voices,
        >
    };
    ([Fast] [$(Nearest)?] $speakers:ty, $voices:ident) => {
        $crate::mixer::Arm7Fast<$speakers, $voices>
    };
    ($($other:tt)*) => {
        compile_error!("`mixer` is `Exact` or `Fast`, and `Fast` takes only `interpolation: Nearest`")
    };
}

/// The kernel that [`audio!`](crate::audio!) picks by default, for naming an [`Audio`].
pub type DefaultKernel<const VOICES: usize> =
    Arm7<crate::mixer::Stereo, tinpan::mixer::Nearest, VOICES>;

/// All the memory that an [`Audio`] needs. `FRAMES` is its rate's [`Rate::frames`].
#[repr(C)]
pub struct AudioMemory<K: Kernel, const VOICES: usize, const FRAMES: usize> {
    /// The buffer to mix into next.
    back: usize,
    rate: Rate,
    engine: tinpan::Audio<'static, K, VOICES>,
    buffers: [Buffer<K::Frame, FRAMES>; 2],
}

impl<S, K, const VOICES: usize, const FRAMES: usize> AudioMemory<K, VOICES, FRAMES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = Planes<S>>,
{
    /// For a `static`, where a `rate` that does not match `FRAMES` is a compile error.
    pub const fn new(kernel: K, rate: Rate) -> Self {
        assert!(rate.frames() == FRAMES, "FRAMES must be the rate's");
        Self {
            back: 0,
            rate,
            engine: tinpan::Audio::new(kernel, rate.hertz()),
            buffers: [Buffer::new(), Buffer::new()],
        }
    }
}

/// Music and effects on the GBA's speakers. It dereferences to [`tinpan::Audio`], which has the
/// calls for songs and effects.
pub struct Audio<K: Kernel + 'static, const VOICES: usize, const FRAMES: usize> {
    sound: DirectSound,
    memory: &'static mut AudioMemory<K, VOICES, FRAMES>,
}

impl<S, K, const VOICES: usize, const FRAMES: usize> Audio<K, VOICES, FRAMES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = Planes<S>>,
{
    /// Starts the hardware, which waits for a vertical blank. [`audio!`](crate::audio!) calls this.
    pub fn new(
        mut sound: DirectSound,
        memory: &'static mut AudioMemory<K, VOICES, FRAMES>,
    ) -> Self {
        sound.start(memory.rate, S::CHANNELS);
        Self { sound, memory }
    }

    /// Mixes the sound for the next video frame. Call it once in every frame, early enough to
    /// return before the next blank. A second call in the same frame does nothing.
    #[inline]
    pub fn update(&mut self) {
        self.update_with(|_, _| {});
    }

    /// As [`Audio::update`], and tells `on_event` of the song's rows and markers, each with its
    /// frame in the buffer that plays from the next vertical blank.
    #[inline(never)]
    pub fn update_with(&mut self, on_event: impl FnMut(Event, usize)) {
        if self.sound.is_queued() {
            core::hint::cold_path();
            return;
        }
        let AudioMemory { back, engine, buffers, .. } = self.memory;
        let planes = buffers[*back & 1].planes();
        engine.render_with(planes, on_event);
        // SAFETY: the buffer is static, as long as the rate asks, and left alone while it plays.
        unsafe { self.sound.queue(planes.sides()[0].as_ptr()) };
        *back ^= 1;
    }

    /// Video frames that played silence because [`Audio::update`] was not called in time,
    /// since its first call.
    pub fn underruns(&self) -> u32 {
        self.sound.missed() as u32
    }

    /// What [`Audio::update`] mixed last, for scopes and meters.
    pub fn last_mixed(&mut self) -> &Planes<S> {
        self.memory.buffers[!self.memory.back & 1].planes()
    }
}

impl<K: Kernel, const VOICES: usize, const FRAMES: usize> Deref for Audio<K, VOICES, FRAMES> {
    type Target = tinpan::Audio<'static, K, VOICES>;

    fn deref(&self) -> &Self::Target {
        &self.memory.engine
    }
}

impl<K: Kernel, const VOICES: usize, const FRAMES: usize> DerefMut for Audio<K, VOICES, FRAMES> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.memory.engine
    }
}
