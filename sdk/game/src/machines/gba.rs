//! The Game Boy Advance. The mixer runs in the vertical blank's interrupt.

#[path = "gba_interrupt.rs"]
mod interrupt;

use core::mem::{MaybeUninit, replace};

pub use native::Screen;
use native::cell::{SharedWord, barrier};
pub use native::graphics::{Renderer, Stage};
pub(crate) use native::{CLOCK_HZ, Keys};
use native::{DirectSound, FRAME_CYCLES, Gba, Key, Rate, Stopwatch, VBlank};
use tinpan::{Event, LockedAudio};
pub use tinpan_gba as native;

use crate::frames::Spent;
use crate::{Frames, IS_MEASURED, Machine};

pub(crate) const KEYS: [Key; 7] =
    [Key::A, Key::B, Key::Start, Key::Up, Key::Down, Key::Left, Key::Right];

#[doc(hidden)]
#[macro_export]
macro_rules! __audio {
    ($sound:expr, $voices:expr) => {{
        static mut MIXING: ::core::mem::MaybeUninit<$crate::adapter::Mixing<{ $voices }>> =
            ::core::mem::MaybeUninit::uninit();
        let (sound, mixing): ($crate::Speakers, _) = ($sound, &raw mut MIXING);
        // SAFETY: this takes the only `Speakers`, so it runs once.
        $crate::Audio::new(sound, unsafe { &mut *mixing }, |sound| {
            $crate::__driver!(sound, $voices)
        })
    }};
}

#[cfg(not(feature = "fast-mixer"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __driver {
    ($sound:expr, $voices:expr) => {
        $crate::native::audio!($sound, voices: $voices, rate: Hz18157)
    };
}

#[cfg(feature = "fast-mixer")]
#[doc(hidden)]
#[macro_export]
macro_rules! __driver {
    ($sound:expr, $voices:expr) => {
        $crate::native::audio!($sound, voices: $voices, rate: Hz18157, mixer: Fast)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __graphics {
    ($screen:expr, $vertices:expr, $triangles:expr) => {
        $crate::native::graphics!($screen, vertices: $vertices, triangles: $triangles)
    };
}

/// The right to make sound.
pub struct Speakers(DirectSound, Stopwatch);

#[cfg(not(feature = "fast-mixer"))]
type Kernel<const VOICES: usize> = native::DefaultKernel<VOICES>;
#[cfg(feature = "fast-mixer")]
type Kernel<const VOICES: usize> = native::mixer::Arm7Fast<native::mixer::Stereo, VOICES>;

type Driver<const VOICES: usize> =
    native::Audio<Kernel<VOICES>, VOICES, { Rate::Hz18157.frames() }>;

/// The address of the [`Mixing`].
static MIXING: SharedWord = SharedWord::new(0);
/// The program is using it.
static IS_LOCKED: SharedWord = SharedWord::new(0);
/// The interrupt came meanwhile, and left its work to the program.
static IS_DUE: SharedWord = SharedWord::new(0);
static VBLANKS: SharedWord = SharedWord::new(0);
/// A count that wraps.
static MIXING_CYCLES: SharedWord = SharedWord::new(0);

const EVENTS: usize = 16;

/// The song's last events. heapless has no queue for a CPU without atomics.
#[derive(Default)]
struct Events {
    ring: [Option<Event>; EVENTS],
    oldest: usize,
    count: usize,
}

impl Events {
    fn push(&mut self, event: Event) {
        if self.count == EVENTS {
            self.pop();
        }
        self.ring[(self.oldest + self.count) % EVENTS] = Some(event);
        self.count += 1;
    }

    fn pop(&mut self) -> Option<Event> {
        let event = self.ring[self.oldest % EVENTS].take()?;
        (self.oldest, self.count) = ((self.oldest + 1) % EVENTS, self.count - 1);
        Some(event)
    }
}

/// What the program and the interrupt share.
pub struct Mixing<const VOICES: usize> {
    driver: Driver<VOICES>,
    events: Events,
}

impl<const VOICES: usize> Mixing<VOICES> {
    #[inline(never)]
    fn mix(&mut self) {
        let Self { driver, events } = self;
        let cycles = time(&mut || driver.update_with(|event, _| events.push(event)));
        MIXING_CYCLES.set(MIXING_CYCLES.get().wrapping_add(cycles as usize));
    }

    extern "C" fn on_vblank() {
        VBLANKS.set(VBLANKS.get().wrapping_add(1));
        if IS_LOCKED.get() != 0 {
            return IS_DUE.set(1);
        }
        // SAFETY: the address was set before this hook, and the program is not using the memory.
        unsafe { &mut *core::ptr::with_exposed_provenance_mut::<Self>(MIXING.get()) }.mix();
    }
}

/// Music and effects. [`LockedAudio`] has the calls.
pub struct Audio<const VOICES: usize> {
    mixing: *mut Mixing<VOICES>,
    /// What DMA and the interrupt itself take of each video frame.
    background_cycles: u32,
}

impl<const VOICES: usize> Audio<VOICES> {
    #[doc(hidden)]
    pub fn new(
        Speakers(sound, mut stopwatch): Speakers,
        memory: &'static mut MaybeUninit<Mixing<VOICES>>,
        start: impl FnOnce(DirectSound) -> Driver<VOICES>,
    ) -> Self {
        let driver = start(sound);
        let background_cycles = if IS_MEASURED { stopwatch.background_cycles() } else { 0 };
        stopwatch.run_freely();
        let mixing: *mut _ = memory.write(Mixing { driver, events: Events::default() });
        MIXING.set(mixing.expose_provenance());
        Self { mixing, background_cycles }
    }

    fn with_mixing<R>(&mut self, work: impl FnOnce(&mut Mixing<VOICES>) -> R) -> R {
        IS_LOCKED.set(1);
        barrier();
        // SAFETY: the interrupt keeps out while the lock is held.
        let result = work(unsafe { &mut *self.mixing });
        IS_LOCKED.set(0);
        while IS_DUE.get() != 0 {
            IS_LOCKED.set(1);
            IS_DUE.set(0);
            barrier();
            // SAFETY: as above.
            unsafe { &mut *self.mixing }.mix();
            IS_LOCKED.set(0);
        }
        result
    }
}

impl<const VOICES: usize> LockedAudio<'static, VOICES> for Audio<VOICES> {
    type Kernel = Kernel<VOICES>;

    fn lock<R>(
        &mut self,
        calls: impl FnOnce(&mut tinpan::Audio<'static, Self::Kernel, VOICES>) -> R,
    ) -> R {
        self.with_mixing(|mixing| calls(&mut mixing.driver))
    }
}

/// # Safety
/// It is called once.
pub unsafe fn stage(renderer: Renderer) -> Stage {
    #[cfg_attr(target_arch = "arm", unsafe(link_section = ".noinit.backdrop"))]
    static mut BACKDROP: [MaybeUninit<u32>; 240 * 160 / 4] = [MaybeUninit::uninit(); _];
    let backdrop = &raw mut BACKDROP;
    // SAFETY: the caller's promise.
    Stage::new(renderer, unsafe { &mut *backdrop })
}

#[inline(always)]
pub(crate) fn time(work: &mut dyn FnMut()) -> u32 {
    let start = Stopwatch::now();
    work();
    Stopwatch::now().wrapping_sub(start)
}

pub(crate) struct Pacer {
    vblank: VBlank,
    /// The counts when the last frame ended.
    vblanks: usize,
    mixing_cycles: usize,
    /// [`cycles_outside_mixing`] when the lap started.
    #[cfg(feature = "meter")]
    lap: u32,
}

impl Pacer {
    pub fn start<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        // SAFETY: there is one `Pacer`, and this is its first frame.
        unsafe { interrupt::on_vblank(Mixing::<VOICES>::on_vblank) };
    }

    pub fn wait(&mut self) {
        self.vblank.wait();
    }

    pub fn end_frame<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) -> Spent {
        let since = |before: &mut usize, now: usize| now.wrapping_sub(replace(before, now)) as u32;
        let frames = since(&mut self.vblanks, VBLANKS.get());
        let mixing_cycles = since(&mut self.mixing_cycles, MIXING_CYCLES.get());
        while let Some(event) = audio.with_mixing(|mixing| mixing.events.pop()) {
            on_event(event);
        }
        Spent {
            cycles: frames.wrapping_mul(FRAME_CYCLES),
            sound_cycles: mixing_cycles + frames * audio.background_cycles,
            underruns: audio.with_mixing(|mixing| mixing.driver.underruns()),
        }
    }
}

#[cfg(feature = "meter")]
fn cycles_outside_mixing() -> u32 {
    loop {
        let (mixed, now) = (MIXING_CYCLES.get(), Stopwatch::now());
        if mixed == MIXING_CYCLES.get() {
            return now.wrapping_sub(mixed as u32);
        }
    }
}

#[cfg(feature = "meter")]
impl Pacer {
    pub fn start_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.lap = cycles_outside_mixing();
    }

    pub fn end_lap<const VOICES: usize>(&mut self, audio: &mut Audio<VOICES>) -> u32 {
        let cycles = cycles_outside_mixing().wrapping_sub(self.lap);
        cycles - cycles / 1024 * audio.background_cycles / (FRAME_CYCLES / 1024)
    }
}

pub(crate) unsafe fn steal() -> Machine {
    // SAFETY: the caller's promise.
    let Gba { sound, keys, vblank, screen, stopwatch, .. } = unsafe { Gba::steal() };
    let frames = Frames::new(Pacer {
        vblank,
        vblanks: 0,
        mixing_cycles: 0,
        #[cfg(feature = "meter")]
        lap: 0,
    });
    Machine { sound: Speakers(sound, stopwatch), screen, keys: crate::Keys(keys), frames }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_events_make_way() {
        let mut events = Events::default();
        (0..20).for_each(|value| events.push(Event::Marker(value)));
        assert!(core::iter::from_fn(|| events.pop()).eq((4..20).map(Event::Marker)));
    }
}
