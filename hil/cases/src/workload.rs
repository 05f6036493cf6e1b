//! What the audio cases ask of the public API.

use tinpan::mixer::{Arithmetic, Kernel};
use tinpan::sample::Depth;
use tinpan::{Audio, Effect, Handle, Hertz, Pan, Ratio, Song, Sound, Volume};

use crate::recorded::Recording;
use crate::{Random, sounds};

/// A bundled song.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tune {
    /// Sampled instruments.
    FourChannels,
    /// Loops of at most 32 bytes.
    Chip,
    /// An XM of eight channels, with envelopes.
    Xm,
}

impl Tune {
    /// The prepared song.
    pub fn song(self) -> &'static Song<'static> {
        match self {
            Self::FourChannels => &sounds::FOUR_CHANNELS,
            Self::Chip => &sounds::CHIP,
            Self::Xm => &sounds::XM,
        }
    }
}

/// Something to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Looping noise on every voice, each detuned from `step` and panned differently.
    Mix {
        /// How many sound.
        voices: usize,
        /// Sample frames per output frame, in hundredths.
        step: u32,
        /// Every voice at full volume, not a share of it.
        loud: bool,
    },
    /// Eight voices of [`Workload::Mix`], each of which takes another detuning before every buffer.
    Vibrato {
        /// Sample frames per output frame, in hundredths.
        step: u32,
    },
    /// 20 seconds of a song.
    Song(Tune),
    /// Five seconds of recorded music, which loops.
    Recorded(Recording),
    /// A song under seeded calls that start, steer, stop and steal effects with tiny loops. What
    /// is stolen depends on the mixer's size, which is [`Workload::EFFECT_VOICES`].
    Effects,
}

/// From 0.3 to 5%, up and down in turn, in thousandths.
const DETUNES: [i32; 16] = [3, -9, 16, -23, 30, -37, 43, -50, 50, -43, 37, -30, 23, -16, 9, -3];

const VIBRATO_VOICES: usize = 8;

impl Workload {
    /// The voices of the mixer that plays [`Workload::Effects`].
    pub const EFFECT_VOICES: usize = 8;

    /// How long it plays.
    pub const fn seconds(self) -> u32 {
        match self {
            Self::Mix { .. } | Self::Vibrato { .. } => 2,
            Self::Song(_) => 20,
            Self::Effects | Self::Recorded(_) => 5,
        }
    }

    /// The voices that sound throughout, where that is what cycles are divided by.
    pub const fn steady_voices(self) -> Option<usize> {
        match self {
            Self::Mix { voices, .. } => Some(voices),
            Self::Vibrato { .. } => Some(VIBRATO_VOICES),
            _ => None,
        }
    }
}

/// A workload under way.
pub(crate) struct Performance {
    workload: Workload,
    random: Random,
    handles: [Option<Handle>; VIBRATO_VOICES],
    buffers: usize,
}

impl Performance {
    #[inline(always)]
    pub(crate) fn start<K: Kernel, const VOICES: usize>(
        workload: Workload,
        depth: Depth,
        audio: &mut Audio<'static, K, VOICES>,
    ) -> Self {
        let loops: &[Sound] =
            if depth == Depth::Eight { &sounds::LOOPS_8 } else { &sounds::LOOPS_16 };
        let mut handles = [None; _];
        match workload {
            Workload::Mix { voices, step, loud } => {
                start_mix(audio, loops, voices, step, loud, &mut []);
            }
            Workload::Vibrato { step } => {
                start_mix(audio, loops, VIBRATO_VOICES, step, false, &mut handles);
            }
            Workload::Recorded(Recording(song)) => audio.play_song(song),
            Workload::Song(Tune::FourChannels) => audio.play_song(Tune::FourChannels.song()),
            // Beside the 16-bit noise, the XM would not fit a Cortex-M0's flash.
            Workload::Song(Tune::Xm) => {
                assert!(depth == Depth::Eight, "the XM is linked only with the 8-bit noise");
                // Only the GBA has the case, and only its kernels gain by resampling.
                let is_gba = <K::Arithmetic as Arithmetic>::UNIT_STEP_SNAP != 0;
                audio.play_song(if is_gba { &sounds::GBA_XM } else { Tune::Xm.song() });
            }
            Workload::Song(Tune::Chip) | Workload::Effects => audio.play_song(Tune::Chip.song()),
        }
        Self { handles, ..Self::new(workload) }
    }

    /// For a workload whose song has been started.
    pub(crate) fn new(workload: Workload) -> Self {
        Self { workload, random: Random::new(7), handles: [None; _], buffers: 0 }
    }

    /// Decides what a game would ask for before the next buffer. That is the game's own work.
    pub(crate) fn plan(&mut self, rate: Hertz) -> Option<Plan> {
        self.buffers += 1;
        match self.workload {
            Workload::Vibrato { step } => {
                let bend = |voice: usize| {
                    let handle = self.handles[voice].expect("every voice was started");
                    (handle, detuned(rate, step, voice + self.buffers))
                };
                Some(Plan::Pitches(core::array::from_fn(bend)))
            }
            Workload::Effects => Some(Plan::Steer(Steering::new(&mut self.random))),
            Workload::Mix { .. } | Workload::Song(_) | Workload::Recorded(_) => None,
        }
    }

    /// Makes the calls of `plan`.
    #[inline(never)]
    pub(crate) fn act<K: Kernel, const VOICES: usize>(
        &mut self,
        plan: &Plan,
        audio: &mut Audio<'static, K, VOICES>,
    ) {
        match plan {
            Plan::Pitches(pitches) => {
                for &(handle, pitch) in pitches {
                    audio.set_pitch(handle, pitch);
                }
            }
            Plan::Steer(steering) => steering.apply(audio, &mut self.handles[steering.slot]),
        }
    }
}

/// The calls between two buffers.
pub(crate) enum Plan {
    /// One for each voice.
    Pitches([(Handle, Ratio); VIBRATO_VOICES]),
    Steer(Steering),
}

/// A seeded call, and all that any call may need.
pub(crate) struct Steering {
    choice: usize,
    slot: usize,
    sound: &'static Sound<'static>,
    volume: Volume,
    pan: Pan,
    pitch: Ratio,
}

impl Steering {
    fn new(random: &mut Random) -> Self {
        Self {
            choice: random.below(16),
            slot: random.below(6),
            sound: &sounds::SHORT[random.below(sounds::SHORT.len())],
            volume: Volume::new(random.below(320) as u16),
            pan: Pan::new(random.below(400) as i16 - 200),
            pitch: Ratio::semitones(random.below(85) as i8 - 48),
        }
    }

    #[inline(never)]
    fn apply<K: Kernel, const VOICES: usize>(
        &self,
        audio: &mut Audio<'static, K, VOICES>,
        slot: &mut Option<Handle>,
    ) {
        let Self { choice, sound, volume, pan, pitch, .. } = *self;
        match (choice, *slot) {
            (0, Some(handle)) => audio.stop(handle),
            (1, Some(handle)) => audio.set_volume(handle, volume),
            (2, Some(handle)) => audio.set_pan(handle, pan),
            (3, Some(handle)) => audio.set_pitch(handle, pitch),
            (4..=6, Some(handle)) => audio.set_looping(handle, choice == 4),
            (7, _) => audio.pause_song(),
            (8 | 9, _) => audio.resume_song(),
            (10, _) => audio.stop_effects(),
            _ => {
                let effect = Effect::new().volume(volume).pan(pan).pitch(pitch);
                let effect = if choice % 2 == 0 { effect } else { effect.looping() };
                *slot = Some(audio.play_with(sound, effect));
            }
        }
    }
}

/// The pitch at which the noise has `step`, in hundredths, with one of the [`DETUNES`].
fn detuned(rate: Hertz, step: u32, detune: usize) -> Ratio {
    let unit = (u64::from(rate.to_bits()) << 16) / u64::from(sounds::RATE.to_bits());
    let thousandths = 1000 + DETUNES[detune % DETUNES.len()];
    Ratio::from_bits((unit * u64::from(step) * thousandths as u64 / 100_000) as u32)
}

fn start_mix<K: Kernel, const VOICES: usize>(
    audio: &mut Audio<'static, K, VOICES>,
    loops: &'static [Sound<'static>],
    voices: usize,
    step: u32,
    loud: bool,
    handles: &mut [Option<Handle>],
) {
    assert!(voices <= VOICES, "the image has too few voices for the case");
    let volume =
        if loud { Volume::FULL } else { Volume::new(Volume::FULL.level() / voices as u16) };
    let stereo = <K::Frame as tinpan::mixer::Frame>::CHANNELS == 2;
    for (voice, sound) in loops.iter().cycle().take(voices).enumerate() {
        let place = (240 * voice / voices.max(2).saturating_sub(1)) as i16 - 120;
        let pan = if stereo { Pan::new(place) } else { Pan::CENTRE };
        let effect = Effect::new().looping().volume(volume).pan(pan);
        let pitch = detuned(audio.rate(), step, voice);
        let handle = audio.play_with(sound, effect.pitch(pitch));
        if let Some(slot) = handles.get_mut(voice) {
            *slot = Some(handle);
        }
    }
}
