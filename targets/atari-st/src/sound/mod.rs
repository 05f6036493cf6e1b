//! Sound. The vertical blank's hook mixes into a ring that the hardware plays round and round, so
//! the music goes on however long a game's frame takes.

mod beside_tos;
mod dma;
mod driver;
mod exact;
mod fast;
mod volume_schedule;
mod ym;

use core::mem::MaybeUninit;

pub use beside_tos::DmaDriver;
pub use dma::SOUND_CLOCK_HZ;
use driver::{Driver, Ring};
pub use exact::{Dma, Hz12517, Hz25033};
pub use fast::{Fast, Hz50066};
use tinpan::mixer::Kernel;
use tinpan::{Event, Hertz, LockedAudio};
use tinpan_platform::interrupt::{Lock, Refill};
use tinpan_platform::{Monitor, SoundDriver, SoundSetup, SoundStatus};
pub use ym::Hz8084;

use crate::mixer::Speakers;
use crate::{Hardware, Instant, Stopwatch, VBlank, interrupts, system, vblank};

/// Starts the sound hardware and gives an [`Audio`](crate::sound::Audio).
///
/// `rate` is [`Hz8084`](crate::sound::Hz8084), mono on any ST, or
/// [`Hz12517`](crate::sound::Hz12517) or [`Hz25033`](crate::sound::Hz25033), stereo on an STE.
/// `mixer` is `Exact` (the default) or, on an STE, [`Fast`](crate::sound::Fast), which takes least
/// time for a song that is included with `mixer = Fast`. [`Hz50066`](crate::sound::Hz50066) always has
/// the fast one.
///
/// ```no_run
/// # use tinpan_atari_st::prelude::*;
/// # fn game(atari: Atari, song: &Song<'static>) {
/// let mut audio = audio!(atari.sound, voices: 6, rate: Hz12517);
/// audio.play_song(song);
/// # }
/// ```
#[macro_export]
macro_rules! audio {
    ($sound:expr, voices: $voices:expr, rate: $rate:ident $(, mixer: Exact)? $(,)?) => {
        $crate::audio!(@ $sound, $voices, $crate::sound::$rate)
    };
    ($sound:expr, voices: $voices:expr, rate: $rate:ident, mixer: Fast $(,)?) => {
        $crate::audio!(@ $sound, $voices, $crate::sound::Fast<$crate::sound::$rate>)
    };
    (@ $sound:expr, $voices:expr, $device:ty) => {{
        let sound: $crate::SoundHardware = $sound;
        // SAFETY: this takes the only `SoundHardware`, so it runs once.
        let (memory, tables) = unsafe {
            (
                $crate::__memory!($crate::sound::AudioMemory<$device, { $voices }>),
                $crate::__memory!(<$device as $crate::sound::Device>::Tables),
            )
        };
        $crate::sound::Audio::new(sound, memory, tables)
    }};
}

/// The right to use the sound chips and timer A. Give it to [`audio!`](crate::audio!).
#[derive(Debug)]
pub struct SoundHardware(pub(crate) ());

/// A way out to the speakers, named by its rate.
pub trait Device: sealed::Sealed<Ring: Ring<Self::Kernel>> + 'static {
    /// Mono or stereo.
    type Speakers: Speakers;
    /// What mixes for it.
    type Kernel: Kernel<Frame = Self::Speakers>;
    /// The memory of that.
    type Tables;
    /// The exact rate.
    const RATE: Hertz;

    /// Fills in the tables.
    fn kernel(tables: &'static mut MaybeUninit<Self::Tables>) -> Self::Kernel;
}

mod sealed {
    pub trait Sealed {
        type Ring;
        const NEEDS_STE: bool;
    }
}

/// The engine that an [`Audio`] drives.
pub type Engine<D, const VOICES: usize> = tinpan::Audio<'static, <D as Device>::Kernel, VOICES>;

/// The memory of an [`Audio`], apart from the tables.
#[repr(C)]
pub struct AudioMemory<D: Device, const VOICES: usize> {
    /// The program has asked for the cycles, or is a game.
    is_metered: bool,
    /// It is a game, which overload must not stop.
    sheds_voices: bool,
    monitor: Monitor,
    engine: Engine<D, VOICES>,
    driver: Driver<D>,
}

impl<D: Device, const VOICES: usize> Refill for AudioMemory<D, VOICES> {
    #[inline(always)]
    fn refill(&mut self) {
        if self.is_metered { self.mix_metered() } else { self.mix() }
    }
}

impl<D: Device, const VOICES: usize> AudioMemory<D, VOICES> {
    #[inline(never)]
    fn mix_metered(&mut self) {
        /// The way to the hook is not timed. It takes so much more than a reading of the clock, which is.
        const UNTIMED_CYCLES: u32 = 64;
        let start = Instant::now();
        self.mix();
        let cycles = Instant::now().cycles_since(start) + UNTIMED_CYCLES;
        let period = VBlank::frame_cycles();
        if self.monitor.count(cycles, period, self.driver.underruns()) && self.sheds_voices {
            self.monitor.shed(&mut self.engine, period);
        }
    }

    #[inline(never)]
    fn mix(&mut self) {
        let Self { monitor, engine, driver, .. } = self;
        driver.refill(engine, &mut |event, _| monitor.events.push(event, 0));
    }

    extern "C" fn on_vblank() {
        // SAFETY: the hook is set after the lock is made, and the blank cannot interrupt itself.
        unsafe { Lock::<Self>::on_interrupt() }
    }
}

/// Music and effects on the ST's speakers. [`LockedAudio`], which is in the prelude, has the calls.
pub struct Audio<D: Device, const VOICES: usize> {
    memory: Lock<AudioMemory<D, VOICES>>,
    /// The 65536ths of the time that the hardware's own interrupts take.
    background_share: u16,
}

impl<D: Device, const VOICES: usize> Audio<D, VOICES> {
    /// Builds the tables and starts the hardware. [`audio!`](crate::audio!) calls this.
    ///
    /// # Panics
    /// If the machine lacks the hardware for this rate.
    pub fn new(
        _: SoundHardware,
        memory: &'static mut MaybeUninit<AudioMemory<D, VOICES>>,
        tables: &'static mut MaybeUninit<D::Tables>,
    ) -> Self {
        assert!(!D::NEEDS_STE || Hardware::found().is_ste, "this program's sound needs an STE");
        let engine = tinpan::Audio::new(D::kernel(tables), D::RATE);
        system::at_exit(D::Ring::stop);
        let memory = memory.as_mut_ptr();
        // SAFETY: this writes every field, in place because the ring is larger than a stack.
        // The machine has the hardware, and this took the only right to it.
        unsafe {
            (&raw mut (*memory).is_metered).write(false);
            (&raw mut (*memory).sheds_voices).write(false);
            (&raw mut (*memory).monitor).write(Monitor::new());
            (&raw mut (*memory).engine).write(engine);
            Driver::<D>::start(&mut *(&raw mut (*memory).driver).cast());
        }
        let background_cycles = Stopwatch(()).background_cycles();
        let background_share = ((background_cycles << 12) / (VBlank::frame_cycles() >> 4)) as u16;
        // SAFETY: it is all written, and this took the only `SoundHardware`.
        let memory = unsafe { Lock::new(&mut *memory) };
        interrupts::on_vblank(Some(AudioMemory::<D, VOICES>::on_vblank));
        Self { memory, background_share }
    }

    /// Does nothing here, where an interrupt mixes. Other machines need it once in a video frame.
    #[inline]
    pub fn update(&mut self) {}

    /// Tells `on_event` of the song's rows and markers that were mixed since the last call.
    /// Each is heard within three video frames of being mixed; its frame is given as 0.
    pub fn update_with(&mut self, mut on_event: impl FnMut(Event, usize)) {
        while let Some(event) = self.next_event() {
            on_event(event, 0);
        }
    }

    /// How often the hardware ran out of sound because mixing came too late.
    pub fn underruns(&mut self) -> u32 {
        self.memory.with(|memory| memory.driver.underruns())
    }

    /// A count of the cycles spent on mixing since its first call, which wraps. With
    /// [`Audio::frame_cycles`] it gives the CPU load.
    pub fn mixing_cycles(&mut self) -> u32 {
        self.memory.with(|memory| {
            memory.is_metered = true;
            memory.monitor.mixing_cycles()
        })
    }

    /// All that sound takes of a video frame in which `mixing_cycles` went to mixing: the
    /// interrupts in the rest of the frame are added.
    pub fn frame_cycles(&self, mixing_cycles: u32) -> u32 {
        let rest = VBlank::frame_cycles().saturating_sub(mixing_cycles) / 16;
        mixing_cycles + ((rest * u32::from(self.background_share)) >> 12)
    }

    /// Frames mixed since the start, wrapping.
    pub fn frames_mixed(&mut self) -> usize {
        self.memory.with(|memory| memory.driver.mixed())
    }

    /// Copies frames that were mixed, from number `first` on, for scopes and meters. The last 4096
    /// are there, or at [`Hz8084`] the last 800. In the fast mode they are as the DMA reads them, before the volume chip.
    pub fn read_mixed(&mut self, first: usize, frames: &mut [D::Speakers]) {
        self.memory.with(|memory| memory.driver.read(first, frames));
    }
}

impl<D: Device, const VOICES: usize> LockedAudio<'static, VOICES> for Audio<D, VOICES> {
    type Kernel = D::Kernel;

    fn lock<R>(&mut self, calls: impl FnOnce(&mut Engine<D, VOICES>) -> R) -> R {
        self.memory.with(|memory| calls(&mut memory.engine))
    }
}

impl<D: Device, const VOICES: usize> SoundSetup<VOICES> for Audio<D, VOICES> {
    type Speakers = SoundHardware;
    type Memory = (MaybeUninit<AudioMemory<D, VOICES>>, MaybeUninit<D::Tables>);
    const MEMORY: Self::Memory = (MaybeUninit::uninit(), MaybeUninit::uninit());

    fn new(sound: SoundHardware, (memory, tables): &'static mut Self::Memory) -> Self {
        let audio = Self::new(sound, memory, tables);
        // By the second blank the ring is steady, so a song's first sample comes at a known time.
        (0..2).for_each(|_| vblank::wait());
        audio
    }
}

impl<D: Device, const VOICES: usize> SoundDriver for Audio<D, VOICES> {
    fn start(&mut self) -> u32 {
        self.memory.with(|memory| (memory.is_metered, memory.sheds_voices) = (true, true));
        const { D::RATE.round() }
    }

    fn next_event(&mut self) -> Option<Event> {
        self.memory.with(|memory| Some(memory.monitor.events.pop()?.0))
    }

    fn mixing_cycles(&mut self) -> u32 {
        self.mixing_cycles()
    }

    fn background_share(&self) -> u16 {
        self.background_share
    }

    fn status(&mut self) -> SoundStatus {
        self.memory.with(|memory| memory.monitor.status(memory.driver.underruns()))
    }
}
