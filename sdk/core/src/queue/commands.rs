//! What travels in the queue. All but the two starts are generated from the table of calls.

use super::{Full, Remote};
use crate::calls::*;
use crate::mixer::Kernel;

pub(super) enum Command<'a> {
    Play {
        slot: u16,
        sound: &'a Sound<'a>,
        effect: Effect,
    },
    /// `stops` is how often the game had stopped the song before it asked for this one.
    PlaySong {
        song: Song<'a>,
        stops: u32,
    },
    Call(Call),
    EffectCall {
        slot: u16,
        call: EffectCall,
    },
}

macro_rules! commands {
    (
        commands {$(
            $(#[$doc:meta])* $_owner:ident::$call:ident($($name:ident: $type:ty),*) $(-> $_result:ty)?;
        )*}
        effect_commands {$(
            $(#[$effect_doc:meta])* $_mixer:ident::$effect_call:ident($($value:ident: $kind:ty),*);
        )*}
        $($_rest:tt)*
    ) => {
        #[expect(non_camel_case_types, reason = "each is named as its call")]
        pub(super) enum Call {
            $($call($($type),*),)*
        }

        #[expect(non_camel_case_types, reason = "each is named as its call")]
        pub(super) enum EffectCall {
            $($effect_call($($kind),*),)*
        }

        impl Call {
            pub(super) fn make<K: Kernel, const VOICES: usize>(self, audio: &mut Audio<K, VOICES>) {
                match self {
                    $(Self::$call($($name),*) => _ = audio.$call($($name),*),)*
                }
            }
        }

        impl EffectCall {
            pub(super) fn make<K: Kernel, const VOICES: usize>(
                self,
                audio: &mut Audio<K, VOICES>,
                handle: Handle,
            ) {
                match self {
                    $(Self::$effect_call($($value),*) => audio.$effect_call(handle, $($value),*),)*
                }
            }
        }

        impl Remote<'_, '_> {
            $(
                $(#[$doc])*
                pub fn $call(&mut self, $($name: $type),*) -> Result<(), Full> {
                    self.send(Command::Call(Call::$call($($name),*)))
                }
            )*
            $(
                $(#[$effect_doc])*
                pub fn $effect_call(&mut self, handle: Handle, $($value: $kind),*) -> Result<(), Full> {
                    self.send_for(handle, EffectCall::$effect_call($($value),*))
                }
            )*
        }
    };
}

crate::audio_calls!(commands);
