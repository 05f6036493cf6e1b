//! The machines that mix to plain 16-bit frames, and need no memory beside their kernel.

use core::mem::MaybeUninit;

use crate::settings::{self, Frame};

core::cfg_select! {
    feature = "tinpan-cortex-m" => {
        pub(crate) type Kernel =
            tinpan_cortex_m::mixer::CortexM<Frame, settings::Interpolation, { settings::VOICES }>;
        pub(crate) type Arithmetic = tinpan::fixed::Fixed;
        pub(crate) type Passes = tinpan_cortex_m::graphics::CortexPasses;
    }
    feature = "tinpan-dreamcast" => {
        pub(crate) type Kernel =
            tinpan_dreamcast::mixer::Sh4<settings::Interpolation, { settings::VOICES }>;
        pub(crate) type Arithmetic = f32;
        pub(crate) type Passes = tinpan_dreamcast::vertex::Sh4Passes;
    }
    feature = "tinpan-symbian" => {
        pub(crate) type Kernel = tinpan_symbian::mixer::Arm9<Frame, settings::Interpolation>;
        pub(crate) type Arithmetic = tinpan::fixed::Fixed;
        pub(crate) type Passes = tinpan_symbian::graphics::Arm9Passes;
    }
    _ => {
        pub(crate) type Kernel =
            tinpan::mixer::Portable<tinpan::mixer::Wide, Frame, settings::Interpolation>;
        pub(crate) type Arithmetic = tinpan::fixed::Fixed;
        pub(crate) type Passes = tinpan::vertex::Portable<Arithmetic>;
    }
}

pub(crate) type Sample = i16;
pub(crate) type Memory = ();

pub(crate) fn kernel(_: &'static mut MaybeUninit<Memory>) -> Kernel {
    Kernel::new()
}

pub(crate) fn output(frames: &mut [Frame]) -> Option<&mut [Frame]> {
    Some(frames)
}
