//! How each target runs the audio cases, and from that what they must put out.

use tinpan::chunky::{Bytes, WideWrites};
use tinpan::fixed::Fixed;
use tinpan::mixer::{
    Arithmetic, Frame, Interpolation, Linear, Nearest, Packed, Portable, Tables, Wide,
};
use tinpan::sample::Depth;
use tinpan::vertex::Short;
use tinpan::{Audio, Hertz};
use tinpan_atari_st_reference::Strided;
use tinpan_gba_reference::Patterned;
use tinpan_pico_reference as pwm;

use crate::graphics::{self, Drawing};
use crate::{Case, Fixture, Hash, Layout, MemoryFixture, Workload, measure};

/// The settings under which a target is measured.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// The output rate.
    pub rate: Hertz,
    /// Output frames in a period.
    pub period_frames: usize,
    /// CPU cycles in a period.
    pub period_cycles: u32,
    /// The depth of the noise in `mix/` cases.
    pub depth: Depth,
}

impl Machine {
    /// The periods that `workload` lasts.
    pub const fn periods(&self, workload: Workload) -> u32 {
        (workload.seconds() * self.rate.round()).div_ceil(self.period_frames as u32)
    }
}

/// The Atari ST, through the YM2149. A period is the frames of a video frame, rounded up.
pub const ATARI_ST: Machine = Machine {
    rate: Hertz::from_clock(2_457_600, 304),
    period_frames: 162,
    period_cycles: 160_738,
    depth: Depth::Eight,
};

/// The same with the hardware running, whose periods are whole blocks.
pub const ATARI_YM: Machine = Machine { period_frames: 160, period_cycles: 158_754, ..ATARI_ST };

/// The Atari STE, at 12,517 Hz.
pub const ATARI_STE: Machine = Machine {
    rate: Hertz::from_clock(8_010_613, 640),
    period_frames: 251,
    period_cycles: 160_853,
    depth: Depth::Eight,
};

/// The Atari STE, at 25,033 Hz.
pub const ATARI_STE_25KHZ: Machine = Machine {
    rate: Hertz::from_clock(8_010_613, 320),
    period_frames: 501,
    period_cycles: 160_533,
    depth: Depth::Eight,
};

/// The Game Boy Advance, at 18157 Hz.
pub const GBA: Machine = gba_at(304);

/// The Game Boy Advance, at the rate with so many frames in a video frame.
pub const fn gba_at(period_frames: usize) -> Machine {
    let period_cycles = 280_896;
    let rate = Hertz::from_clock(1 << 24, period_cycles / period_frames as u32);
    Machine { rate, period_frames, period_cycles, depth: Depth::Eight }
}

/// The Dreamcast, at 44.1 kHz.
pub const DREAMCAST: Machine = Machine {
    rate: Hertz::new(44_100),
    period_frames: 736,
    period_cycles: (200_000_000_u64 * 736 / 44_100) as u32,
    depth: Depth::Sixteen,
};

/// A Cortex-M0+ at 16 MHz, at 16 kHz.
pub const CORTEX_M0: Machine = Machine {
    rate: Hertz::new(16_000),
    period_frames: 256,
    period_cycles: 256_000,
    depth: Depth::Sixteen,
};

/// A Cortex-M4 at 64 MHz, at 32 kHz.
pub const CORTEX_M4: Machine =
    Machine { rate: Hertz::new(32_000), period_cycles: 512_000, ..CORTEX_M0 };

/// The Raspberry Pi Pico, through its PWM.
pub const PICO: Machine = Machine {
    rate: pwm::RATE,
    period_frames: pwm::HALF_FRAMES,
    period_cycles: pwm::PERIOD * pwm::HALF_FRAMES as u32,
    depth: Depth::Sixteen,
};

/// An ARM9 phone at 104 MHz, at 16 kHz.
pub const SYMBIAN: Machine = Machine {
    rate: Hertz::new(16_000),
    period_frames: 512,
    period_cycles: 3_328_000,
    depth: Depth::Sixteen,
};

/// What the portable kernel puts out on the host. `None` for an unknown target.
pub(crate) fn reference_hash(
    target: &str,
    case: &Case,
    layout: Layout,
    workload: Workload,
) -> Option<Hash> {
    let own = case.machine;
    match target {
        "atari-st" if workload.steady_voices().is_none() => {
            Some(for_kernel::<Strided, i8, Nearest>(&ATARI_YM, workload))
        }
        "atari-st" => Some(for_layout::<Tables, i8>(&ATARI_ST, layout, workload)),
        "atari-ste" => Some(for_layout::<Tables, i8>(&own.unwrap_or(ATARI_STE), layout, workload)),
        "dreamcast" => Some(for_layout::<Wide, i16>(&DREAMCAST, layout, workload)),
        "cortex-m0" => Some(for_layout::<Wide, i16>(&CORTEX_M0, layout, workload)),
        "cortex-m4" => Some(for_layout::<Wide, i16>(&CORTEX_M4, layout, workload)),
        "gba" if case.is_fast => Some(for_layout::<Patterned, i8>(&GBA, layout, workload)),
        "gba" => Some(for_layout::<Packed, i8>(&own.unwrap_or(GBA), layout, workload)),
        "pico" => Some(measure(&mut PwmLevels::new(), &PICO, workload).hash),
        "symbian" | "symbian-v4t" => Some(for_layout::<Wide, i16>(&SYMBIAN, layout, workload)),
        _ => None,
    }
}

/// What the portable passes and rasteriser give on the host, for the screen of `target`.
pub(crate) fn drawing_hash(target: &str, drawing: Drawing) -> Option<Hash> {
    match target {
        "gba" => graphics::reference_hash::<Short, WideWrites, 256>(drawing, [240, 160]),
        "atari-st" | "atari-ste" => {
            graphics::reference_hash::<Short, Bytes, 16>(drawing, [160, 100])
        }
        "cortex-m4" => graphics::reference_hash::<Fixed, Bytes, 256>(drawing, [160, 128]),
        "symbian" | "symbian-v4t" => {
            graphics::reference_hash::<Fixed, Bytes, 256>(drawing, [176, 208])
        }
        _ => panic!("{target} has no reference for graphics"),
    }
}

fn for_layout<A: Arithmetic, Side: Frame>(
    machine: &Machine,
    layout: Layout,
    workload: Workload,
) -> Hash
where
    [Side; 2]: Frame,
{
    let run = match layout {
        Layout::Mono => for_kernel::<A, Side, Nearest>,
        Layout::MonoLinear => for_kernel::<A, Side, Linear>,
        Layout::Stereo => for_kernel::<A, [Side; 2], Nearest>,
        Layout::StereoLinear => for_kernel::<A, [Side; 2], Linear>,
    };
    run(machine, workload)
}

fn for_kernel<A: Arithmetic, F: Frame, I: Interpolation>(
    machine: &Machine,
    workload: Workload,
) -> Hash {
    match workload {
        Workload::Effects => for_voices::<A, F, I, { Workload::EFFECT_VOICES }>(machine, workload),
        _ => for_voices::<A, F, I, 32>(machine, workload),
    }
}

fn for_voices<A: Arithmetic, F: Frame, I: Interpolation, const VOICES: usize>(
    machine: &Machine,
    workload: Workload,
) -> Hash {
    const LONGEST_PERIOD: usize = 2048;
    let mut fixture = MemoryFixture {
        audio: Audio::<_, VOICES>::new(Portable::<A, F, I>::new(), machine.rate),
        buffer: &mut [F::default(); LONGEST_PERIOD][..machine.period_frames],
        time: |work: &mut dyn FnMut()| {
            work();
            0
        },
    };
    measure(&mut fixture, machine, workload).hash
}

type PicoAudio = Audio<'static, Portable<Wide, [i16; 2], Nearest>, { Workload::EFFECT_VOICES }>;

/// Mixes on the host, and puts out the levels of the Pico's PWM.
struct PwmLevels(PicoAudio, [[i16; 2]; pwm::HALF_FRAMES]);

impl PwmLevels {
    fn new() -> Self {
        Self(Audio::new(Portable::new(), PICO.rate), [[0; 2]; _])
    }
}

impl Fixture<{ Workload::EFFECT_VOICES }> for PwmLevels {
    type Kernel = Portable<Wide, [i16; 2], Nearest>;

    fn audio(&mut self) -> &mut PicoAudio {
        &mut self.0
    }

    fn time(&mut self, mut calls: impl FnMut(&mut PicoAudio)) -> u32 {
        calls(&mut self.0);
        0
    }

    fn period(&mut self) -> (u32, &[[i16; 2]]) {
        self.0.render(&mut self.1);
        self.1.as_flattened_mut().iter_mut().for_each(|it| *it = pwm::level(*it).cast_signed());
        (0, &self.1)
    }
}
