//! What differs between machines. Each gives its `Sample`, its mixing `Kernel` with the `Memory`
//! beside it and the `output` that it writes to, and its vertex `Arithmetic` and `Passes`.

core::cfg_select! {
    feature = "tinpan-gba" => {
        mod gba;
        pub(crate) use gba::*;
    }
    feature = "tinpan-atari-st" => {
        mod atari_st;
        mod atari_ste;
        pub(crate) use {atari_st::*, atari_ste::*};
    }
    _ => {
        mod wide;
        pub(crate) use wide::*;
    }
}
