//! The calls that take and give plain numbers, generated from the core's table of calls.

use tinpan::calls::{Handle, Pan, Ratio, Repeat, Volume};

use super::{Audio, FULL, LEFT, RIGHT, with};
use crate::status::*;

/// A value that C passes as a 32-bit number.
pub(crate) trait Argument: Sized {
    type C;
    fn from_c(number: Self::C) -> Outcome<Self>;
}

macro_rules! arguments {
    ($($type:ident: $c:ident as $in_header:literal = $convert:expr;)*) => {
        $(impl Argument for $type {
            type C = $c;

            #[inline(always)]
            fn from_c(number: $c) -> Outcome<Self> {
                $convert(number)
            }
        })*

        macro_rules! in_header {
            $(($type) => { $in_header };)*
        }
    };
}

arguments! {
    bool: u32 as "u32" = |number| Ok(number != 0);
    u16: u32 as "u32" = narrow;
    usize: u32 as "u32" = |number| Ok(number as usize);
    Handle: u32 as "Handle" = |bits| Ok(Handle::from_bits(bits));
    Pan: i32 as "i32" = |place: i32| Ok(Pan::new(place.clamp(LEFT, RIGHT) as i16));
    Ratio: u32 as "u32" = |bits| Ok(Ratio::from_bits(bits));
    Repeat: u32 as "u32" = |loops| Ok(if loops != 0 { Repeat::Loop } else { Repeat::Once });
    Volume: u32 as "u32" = |level: u32| Ok(Volume::new(level.min(FULL) as u16));
}

impl Answer for Volume {
    fn status(self) -> Status {
        self.level().into()
    }
}

/// A command gives nothing, or false if a number was out of range.
trait CommandResult {
    fn outcome(self) -> Outcome;
}

impl CommandResult for () {
    fn outcome(self) -> Outcome {
        Ok(())
    }
}

impl CommandResult for bool {
    fn outcome(self) -> Outcome {
        require(self, ERROR_RANGE)
    }
}

macro_rules! symbol {
    (set_song_repeat) => {
        "tinpan_set_song_looping"
    };
    ($call:ident) => {
        concat!("tinpan_", stringify!($call))
    };
}

macro_rules! functions {
    (
        commands {$(
            $(#[doc = $doc:literal])* $_owner:ident::$call:ident $arguments:tt $(-> $_result:ty)?;
        )*}
        effect_commands {$(
            $(#[doc = $effect_doc:literal])* $_mixer:ident::$effect_call:ident($($values:tt)*);
        )*}
        immediate {$(
            $(#[doc = $other_doc:literal])* $_either:ident::$other:ident $inputs:tt $(-> $_answer:ty)?;
        )*}
        $($_rest:tt)*
    ) => {
        functions! {
            $([$($doc)*] $call $arguments CommandResult::outcome;)*
            $([$($effect_doc)*] $effect_call(handle: Handle, $($values)*) Ok;)*
            $([$($other_doc)*] $other $inputs Ok;)*
        }
    };
    ($([$($doc:literal)*] $call:ident($($name:ident: $type:ident),* $(,)?) $answer:path;)*) => {
        $(
            #[unsafe(export_name = symbol!($call))]
            pub extern "C" fn $call(audio: Option<&mut Audio>, $($name: <$type as Argument>::C),*) -> Status {
                with(audio, |audio| -> Outcome<_> { $answer(audio.$call($($type::from_c($name)?),*)) })
            }
        )*

        /// Their declarations as they would be written out, for the header.
        pub(crate) const SOURCE: &str = concat!(
            "//! Calls on the audio that take and give plain numbers. A result of yes is 1, and of no 0.\n",
            "//! As an argument, any number but 0 is yes.\n",
            $(
                $("///", $doc, "\n",)*
                "#[unsafe(no_mangle)] pub extern \"C\" fn ", symbol!($call), "(audio: Option<&mut Audio>",
                $(", ", stringify!($name), ": ", in_header!($type),)*
                ") -> Status {}\n",
            )*
        );
    };
}

tinpan::audio_calls!(functions);
