//! The calls of an [`Audio`] that mixes in an interrupt or a thread.

use crate::calls::*;
use crate::mixer::Kernel;

macro_rules! forward {
    (
        commands { $($commands:tt)* }
        effect_commands { $($(#[$_doc:meta])* $owner:ident::$call:ident($($arguments:tt)*);)* }
        immediate { $($immediate:tt)* }
        others { $($others:tt)* }
    ) => {
        forward!($($commands)* $($immediate)* $($others)*);
        forward!($($owner::$call(handle: Handle, $($arguments)*);)*);
    };
    ($($(#[$_doc:meta])* $owner:ident::$call:ident($($name:ident: $type:ty),* $(,)?) $(-> $result:ty)?;)*) => {$(
        #[doc = concat!("As [`", stringify!($owner), "::", stringify!($call), "`].")]
        fn $call(&mut self, $($name: $type),*) $(-> $result)? {
            self.lock(|audio| audio.$call($($name),*))
        }
    )*};
}

/// Gives a driver whose mixing can break into the program the same calls as one that dereferences
/// to its [`Audio`]. Each call holds the mixing off while it lasts.
pub trait LockedAudio<'a, const VOICES: usize> {
    /// What mixes.
    type Kernel: Kernel;

    /// Runs `calls` with no mixing meanwhile, so that they take effect on the same frame. A buffer
    /// that falls due has to wait, so keep it short.
    fn lock<R>(&mut self, calls: impl FnOnce(&mut Audio<'a, Self::Kernel, VOICES>) -> R) -> R;

    crate::audio_calls!(forward);
}
