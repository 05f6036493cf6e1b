//! The traits that a machine implements so that any Tinpan game runs on it. A game does not depend
//! on this crate itself: it gets [`Machine`], [`Keys`] and [`Frames`] through `tinpan-game`.
//!
//! A machine is a crate that implements [`Platform`] and the small traits that it names:
//!
//! | Trait | Provides | Ready-made parts |
//! |---|---|---|
//! | [`Clock`] | Frame pacing and real time | |
//! | [`Stopwatch`] | A count of CPU cycles | |
//! | [`Input`] | Buttons and stick | [`KeyLatch`] |
//! | [`Screen`] | The display, as a plain bitmap | [`NoBitmap`] |
//! | [`Present`] | The renderer | Done for any `tinpan::raster::Surface`; [`NoRenderer`] |
//! | [`SoundDriver`] | Mixing, in an interrupt or a thread | [`InterruptAudio`], [`Monitor`] |
//!
//! The rest is written once, here: the [`Machine`] that a game gets, with its [`Frames`] and
//! [`Keys`], the queue of song events, the frame meter, and the reports to `tinpan run`.
//!
//! # Writing a machine
//!
//! Give the crate a module `platform` with a type `Native` that implements [`Platform`]. A trait can
//! neither size a `static` from a call's arguments nor read a file at build time, so the module also
//! has five macros: `graphics!(screen, ...)`, which gives the renderer, and `include_song!`,
//! `include_sound!`, `include_mesh!` and `include_image!`. `tinpan-game` picks one such module by a
//! feature.
//!
//! [`Frames`] calls the traits in this order:
//!
//! ```text
//! once:        SoundDriver::start, Clock::start
//! each frame:  Present::present_after or Clock::wait
//!              Clock::end_frame, Input::read, SoundDriver::next_event
//! ```
#![no_std]

pub mod cell;
pub mod interrupt;

mod clock;
mod events;
mod frames;
mod input;
mod meter;
mod monitor;
#[cfg(feature = "report")]
mod report;
mod screen;
mod sound;

pub use clock::{Clock, Stopwatch};
pub use events::EventQueue;
pub use frames::Frames;
pub use input::{Buttons, Input, Key, KeyLatch, Keys};
pub use interrupt::InterruptAudio;
pub use meter::Split;
#[cfg(feature = "meter")]
pub use meter::time_sequencer;
pub use monitor::Monitor;
pub use screen::{NoBitmap, NoRenderer, Present, Screen};
pub use sound::{Silence, SoundDriver, SoundSetup, SoundStatus};
use tinpan::{Backdrop, Sprites};

/// Whether anyone asks what sound and drawing cost. If not, a machine can skip measuring them.
pub const IS_MEASURED: bool = cfg!(any(feature = "meter", feature = "report"));

/// A machine that games run on.
pub trait Platform: Sized + 'static {
    /// Paces its frames.
    type Clock: Clock;
    /// Counts its cycles.
    type Stopwatch: Stopwatch;
    /// Reads its buttons.
    type Input: Input;
    /// The right to make sound, of which there is one.
    type Speakers;
    /// What a game's `audio!` makes of the speakers.
    type Audio<const VOICES: usize>: SoundSetup<VOICES, Speakers = Self::Speakers>;
    /// The right to draw, of which there is one.
    type Screen: Screen;
    /// What a game's `graphics!` makes of the screen.
    type Renderer: Sprites + Present;
    /// A renderer with a backdrop.
    type Stage: Backdrop + Sprites + Present;

    /// Starts the machine, and gives its parts by [`Machine::new`].
    ///
    /// # Safety
    /// It is called once, by the start-up code.
    unsafe fn take() -> Machine<Self>;

    /// Gives `renderer` a backdrop.
    ///
    /// # Safety
    /// It is called once, so the backdrop can be a `static`.
    unsafe fn stage(renderer: Self::Renderer) -> Self::Stage;
}

/// The machine, as `#[entry]` hands it to `main`.
#[non_exhaustive]
pub struct Machine<P: Platform> {
    /// For `audio!`.
    pub sound: P::Speakers,
    /// For `graphics!` or `stage!`.
    pub screen: P::Screen,
    /// The buttons and the stick.
    pub keys: Keys,
    /// Ends each frame, and tells the time.
    pub frames: Frames<P>,
}

impl<P: Platform> Machine<P> {
    /// For [`Platform::take`].
    pub fn new(sound: P::Speakers, screen: P::Screen, clock: P::Clock, input: P::Input) -> Self {
        Self { sound, screen, keys: Keys(()), frames: Frames::new(clock, input) }
    }

    /// What `#[entry]` calls.
    ///
    /// # Safety
    /// It is called once, by the start-up code.
    pub unsafe fn steal() -> Self {
        // SAFETY: the caller's promise.
        let machine = unsafe { P::take() };
        #[cfg(feature = "report")]
        report::boot();
        machine
    }
}
