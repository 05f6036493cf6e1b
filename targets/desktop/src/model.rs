//! The screen and the mixer: the desktop's own, or those of the machine that a feature names.

use tinpan::mixer::{self, Portable};
use tinpan::{Hertz, Shading};

pub(crate) struct Model {
    pub size: [usize; 2],
    pub colors: usize,
    /// Of each of red, green and blue.
    pub color_bits: u32,
    pub shading: Shading,
    pub frame_hz: u32,
    pub rate: Hertz,
}

const OWN: Model = Model {
    size: [320, 240],
    colors: 256,
    color_bits: 8,
    shading: Shading::Gouraud,
    frame_hz: 60,
    rate: Hertz::new(44_100),
};

pub(crate) const MODEL: Model = {
    let size = if cfg!(feature = "atari-320x200") { [320, 200] } else { [160, 100] };
    let atari = Model { size, colors: 16, shading: Shading::Flat, frame_hz: 50, ..OWN };
    if cfg!(feature = "gba") {
        Model { size: [240, 160], color_bits: 5, rate: Hertz::from_clock(1 << 24, 924), ..OWN }
    } else if cfg!(feature = "atari-st") {
        Model { color_bits: 3, rate: Hertz::from_clock(2_457_600, 304), ..atari }
    } else if cfg!(feature = "atari-ste") {
        Model { color_bits: 4, rate: Hertz::from_clock(8_010_613, 640), ..atari }
    } else if cfg!(feature = "dreamcast") {
        Model { size: [640, 480], ..OWN }
    } else if cfg!(feature = "symbian") {
        Model { size: [176, 208], color_bits: 5, rate: Hertz::new(16_000), ..OWN }
    } else if cfg!(feature = "cortex-m4") {
        Model { size: [160, 128], rate: Hertz::new(32_000), ..OWN }
    } else {
        OWN
    }
};

/// The screen's pixels across.
pub const WIDTH: usize = MODEL.size[0];
/// The screen's pixels down.
pub const HEIGHT: usize = MODEL.size[1];

cfg_select! {
    feature = "gba" => {
        pub type Frame = [i8; 2];
        pub type Kernel = Portable<mixer::Packed, Frame, mixer::Nearest>;
    }
    feature = "atari-st" => {
        pub type Frame = i8;
        pub type Kernel = Portable<mixer::Tables, Frame, mixer::Nearest>;
    }
    feature = "atari-ste" => {
        pub type Frame = [i8; 2];
        pub type Kernel = Portable<mixer::Tables, Frame, mixer::Nearest>;
    }
    _ => {
        pub type Frame = [i16; 2];
        pub type Kernel = Portable<mixer::Wide, Frame, mixer::Linear>;
    }
}

/// What a mesh's vertices are stored in.
pub type Scalar = cfg_select! {
    any(feature = "gba", feature = "atari-st", feature = "atari-ste") => tinpan::vertex::Short,
    _ => tinpan::fixed::Fixed,
};
