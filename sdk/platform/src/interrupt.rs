//! Mixing in an interrupt, on a machine with one core.
//!
//! The program and the handler share the mixer without masking interrupts. If the handler finds
//! the program in an audio call it leaves a note, and the program mixes when the call is over.

use core::mem::MaybeUninit;

use tinpan::mixer::Kernel;
use tinpan::{Event, LockedAudio};

use crate::cell::{SharedWord, barrier};
use crate::{Monitor, SoundDriver, SoundSetup, SoundStatus, Stopwatch};

/// The address of what is shared.
static SHARED: SharedWord = SharedWord::new(0);
/// The program is using it.
static IS_LOCKED: SharedWord = SharedWord::new(0);
/// The interrupt came meanwhile, and left its work to the program.
static IS_DUE: SharedWord = SharedWord::new(0);
/// The address of [`InterruptAudio`]'s handler, once that has started.
static HANDLER: SharedWord = SharedWord::new(0);

/// Work that an interrupt does.
pub trait Refill: 'static {
    /// Mixes what is due, which may be nothing.
    fn refill(&mut self);
}

/// The program's side of a `T` that an interrupt refills.
pub struct Lock<T>(*mut T);

impl<T: Refill> Lock<T> {
    /// # Safety
    /// A program makes only one.
    pub unsafe fn new(shared: &'static mut T) -> Self {
        let shared = core::ptr::from_mut(shared);
        SHARED.set(shared.expose_provenance());
        Self(shared)
    }

    /// The interrupt's side.
    ///
    /// # Safety
    /// The `Lock` has been made. This is called on the program's core, and not from within itself.
    pub unsafe extern "C" fn on_interrupt() {
        if IS_LOCKED.get() != 0 {
            return IS_DUE.set(1);
        }
        // SAFETY: `new` set the address, and the program is not using the memory.
        unsafe { &mut *core::ptr::with_exposed_provenance_mut::<T>(SHARED.get()) }.refill();
    }

    /// Runs `work` with the interrupt's refills put off.
    #[inline]
    pub fn with<R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        IS_LOCKED.set(1);
        barrier();
        // SAFETY: the interrupt keeps out while the lock is held.
        let result = work(unsafe { &mut *self.0 });
        IS_LOCKED.set(0);
        if IS_DUE.get() != 0 {
            self.catch_up();
        }
        result
    }

    #[cold]
    #[inline(never)]
    fn catch_up(&mut self) {
        while IS_DUE.get() != 0 {
            IS_LOCKED.set(1);
            IS_DUE.set(0);
            barrier();
            // SAFETY: as in `with`.
            unsafe { &mut *self.0 }.refill();
            IS_LOCKED.set(0);
        }
    }
}

/// A machine's sound hardware and the mixer that feeds it, for [`InterruptAudio`].
///
/// # Safety
/// A program can make only one value of `Speakers`.
pub unsafe trait Output<const VOICES: usize>: Sized + 'static {
    /// What mixes.
    type Kernel: Kernel;
    /// What times it.
    type Stopwatch: Stopwatch;
    /// As [`SoundSetup::Speakers`].
    type Speakers;
    /// As [`SoundSetup::Memory`].
    type Memory: 'static;
    /// As [`SoundSetup::MEMORY`].
    const MEMORY: Self::Memory;

    /// The cycles from one call of [`mix`] to the next.
    fn period(&self) -> u32;

    /// Sets the hardware up, in silence. Also gives the [`SoundDriver::background_share`].
    fn new(speakers: Self::Speakers, memory: &'static mut Self::Memory) -> (Self, u16);

    /// The mixer.
    fn audio(&mut self) -> &mut tinpan::Audio<'static, Self::Kernel, VOICES>;

    /// Mixes what is due, which may be nothing, and hands it to the hardware. It must not wait.
    fn update(&mut self, on_event: impl FnMut(Event, usize));

    /// Buffers that were not ready in time, so far.
    fn underruns(&self) -> u32;

    /// The cycles that any interrupt of its own has taken so far, wrapping.
    #[inline(always)]
    fn interrupt_cycles(&self) -> u32 {
        0
    }
}

/// Mixes for the [`InterruptAudio`], if one has started. The machine calls it once in each
/// [`Output::period`].
///
/// # Safety
/// It is called from an interrupt on the program's core, and not from within itself.
#[inline]
pub unsafe fn mix() {
    let address = core::ptr::with_exposed_provenance::<()>(HANDLER.get());
    if !address.is_null() {
        // SAFETY: it is the `on_interrupt` of a `Lock` that was made, and the caller's promise.
        unsafe { core::mem::transmute::<*const (), unsafe extern "C" fn()>(address)() }
    }
}

/// What an [`InterruptAudio`] shares with its interrupt.
pub struct Mixing<O, const VOICES: usize> {
    output: O,
    monitor: Monitor,
}

impl<O: Output<VOICES>, const VOICES: usize> Refill for Mixing<O, VOICES> {
    #[inline(never)]
    fn refill(&mut self) {
        let Self { output, monitor } = self;
        let cycles = O::Stopwatch::time(|| {
            output.update(|event, frame| monitor.events.push(event, frame));
        });
        let period = output.period();
        if monitor.count(cycles, period, output.underruns()) {
            monitor.shed(output.audio(), period);
        }
    }
}

/// Music and effects that an interrupt mixes for an [`Output`]. [`LockedAudio`] has the calls.
pub struct InterruptAudio<O, const VOICES: usize> {
    lock: Lock<Mixing<O, VOICES>>,
    background_share: u16,
}

impl<O: Output<VOICES>, const VOICES: usize> SoundSetup<VOICES> for InterruptAudio<O, VOICES> {
    type Speakers = O::Speakers;
    type Memory = (O::Memory, MaybeUninit<Mixing<O, VOICES>>);
    const MEMORY: Self::Memory = (O::MEMORY, MaybeUninit::uninit());

    fn new(speakers: O::Speakers, (memory, mixing): &'static mut Self::Memory) -> Self {
        let (output, background_share) = O::new(speakers, memory);
        let mixing = mixing.write(Mixing { output, monitor: Monitor::new() });
        // SAFETY: that took the only speakers.
        Self { lock: unsafe { Lock::new(mixing) }, background_share }
    }
}

impl<O: Output<VOICES>, const VOICES: usize> SoundDriver for InterruptAudio<O, VOICES> {
    fn start(&mut self) -> u32 {
        let rate = self.rate().round();
        HANDLER.set((Lock::<Mixing<O, VOICES>>::on_interrupt as *const ()).expose_provenance());
        rate
    }

    fn next_event(&mut self) -> Option<Event> {
        self.lock.with(|mixing| Some(mixing.monitor.events.pop()?.0))
    }

    fn mixing_cycles(&mut self) -> u32 {
        self.lock.with(|Mixing { output, monitor }| {
            monitor.mixing_cycles().wrapping_add(output.interrupt_cycles())
        })
    }

    fn background_share(&self) -> u16 {
        self.background_share
    }

    fn status(&mut self) -> SoundStatus {
        self.lock.with(|mixing| mixing.monitor.status(mixing.output.underruns()))
    }
}

impl<O: Output<VOICES>, const VOICES: usize> LockedAudio<'static, VOICES>
    for InterruptAudio<O, VOICES>
{
    type Kernel = O::Kernel;

    fn lock<R>(
        &mut self,
        calls: impl FnOnce(&mut tinpan::Audio<'static, O::Kernel, VOICES>) -> R,
    ) -> R {
        self.lock.with(|mixing| calls(mixing.output.audio()))
    }
}
