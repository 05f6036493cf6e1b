//! Tinpan's music and effects in a game that is written with [agb](https://agbrs.dev).
//!
//! agb keeps the screen, the keys, start-up and the interrupts. [`audio!`] takes the sound hardware
//! from it, and gives an [`Audio`] in place of agb's mixer and tracker. The project's toolchain,
//! linker script and `cargo build` stay as they are.
//!
//! ```ignore
//! use agb::input::{Button, ButtonController};
//! use tinpan_agb::prelude::*;
//!
//! static SONG: Song = include_song!("assets/title.mod");
//! static JUMP: Sound = include_sound!("assets/jump.wav");
//!
//! #[agb::entry]
//! fn main(mut gba: agb::Gba) -> ! {
//!     let (mut graphics, mut buttons) = (gba.graphics.get(), ButtonController::new());
//!     let mut audio = audio!(gba.mixer, voices: 8, rate: Hz18157);
//!     audio.play_song(&SONG);
//!     loop {
//!         buttons.update();
//!         if buttons.is_just_pressed(Button::A) {
//!             audio.play(&JUMP);
//!         }
//!         graphics.frame().commit();
//!         audio.update();
//!     }
//! }
//! ```
#![no_std]

#[doc(hidden)]
pub use tinpan_gba as __gba;
pub use tinpan_gba::{Audio, DefaultKernel, Rate, include_song, include_sound, mixer, tinpan};

/// What most games need. None of its names is one of agb's.
pub mod prelude {
    pub use tinpan_gba::tinpan::tracker::Repeat;
    pub use tinpan_gba::tinpan::{Deck, Effect, Event, Handle, Pan, Ratio, Song, Sound, Volume};

    pub use crate::{audio, include_song, include_sound};
}

/// Starts the sound hardware and gives an [`Audio`], with its memory in IWRAM.
///
/// It takes `gba.mixer` for good, so agb's own mixer can no longer be made. The settings after that
/// are those of [`tinpan_gba::audio!`]. It waits for a vertical blank, with interrupts off.
///
/// agb calls the vertical blank's handlers in the order in which they were added, and the one that
/// this adds may be about 9,000 cycles late at 18157 Hz. So add any slow handler afterwards.
#[macro_export]
macro_rules! audio {
    ($mixer:expr, $($settings:tt)*) => {{
        let _taken: ::agb::sound::mixer::MixerController = $mixer;
        // SAFETY: the handler allocates nothing, which is what agb asks of it.
        let handler = unsafe {
            ::agb::interrupt::add_interrupt_handler(::agb::interrupt::Interrupt::VBlank, |_| {
                $crate::__gba::on_vblank()
            })
        };
        ::core::mem::forget(handler);
        // SAFETY: agb makes one controller, and safe code has no other way to that hardware.
        let sound = unsafe { $crate::__gba::DirectSound::steal() };
        // The timer starts in step with a blank, and a handler of the game's would hold it up.
        ::agb::external::critical_section::with(|_| $crate::__gba::audio!(sound, $($settings)*))
    }};
}
