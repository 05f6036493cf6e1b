//! The benchmarks and checks that every target shares. They run in images, and on the host to
//! give the checksum that an image must report.
#![no_std]

pub mod chip_adpcm;
pub mod dreamcast;
pub mod graphics;
#[cfg(feature = "image")]
pub mod image;
pub mod machine;
pub mod paired;
pub mod planes;
pub mod recorded;
pub mod scene_check;
pub mod screen;
pub mod sprites;
pub mod voices;
#[cfg(feature = "arm-state")]
pub mod watch;

mod brushes;
mod commands;
mod fixture;
mod guarded;
mod hash;
mod kernel_check;
mod random;
mod sounds;
mod table;
mod workload;
mod wrapped;

pub use commands::command_hash;
pub use fixture::{Fixture, Measurement, MemoryFixture, measure};
pub use guarded::Guarded;
pub use hash::Hash;
pub use kernel_check::{CHECK_FRAMES, check_kernel};
pub use machine::Machine;
pub use random::Random;
pub use sounds::NOISE_16;
pub use table::{BROKEN, CASES};
pub use workload::{Tune, Workload};

/// One boot of an image.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// What the results call it.
    pub name: &'static str,
    /// The targets that run it.
    pub targets: &'static [&'static str],
    /// The binary, in each target's crate of images, that holds it.
    pub image: &'static str,
    /// The machine's seconds after which it counts as hung.
    pub seconds: u32,
    /// What the image is to do.
    pub job: Job,
    /// Its settings, where they are not the target's usual ones.
    pub machine: Option<Machine>,
    /// Whether it is for the target's fast mixer.
    pub is_fast: bool,
}

/// What a case does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Plays and times a workload.
    Audio(Layout, Workload),
    /// Plays and times the target's [recorded music](recorded), as [`Job::Audio`] does.
    Recorded(Layout),
    /// Runs [`recorded::decode`].
    Decode,
    /// Runs [`check_kernel`].
    Kernel(Layout),
    /// Uses the STE's fast mode.
    Paired(paired::PairedJob),
    /// Reports [`command_hash`].
    Commands,
    /// Plays a song, leaves out some buffers, and checks that they are counted.
    MissedFrames,
    /// Plays a song, and checks its reported load against the time that an idle loop loses.
    LoadMeter,
    /// Times loops of known length, to check the cycle count.
    CountedLoops,
    /// Converts pictures for a planar screen.
    Screen(screen::ScreenJob),
    /// Draws straight into the planes of such a screen.
    Planes(planes::PlanesJob),
    /// Has keys pressed for it, and leaves by the exit key.
    Keys,
    /// Checks that the operating system gets the machine back as it was.
    Desktop,
    /// Times or checks vertex passes, or draws pictures.
    Graphics(graphics::Drawing),
    /// Plays through the Symbian stream, beside a game.
    Stream(Game),
    /// Does what only the Dreamcast can.
    Dreamcast(dreamcast::Check),
    /// Plays [a song of many voices](voices) on the AICA's channels.
    Voices {
        /// Whether recorded music plays beside it.
        has_recording: bool,
    },
    /// Has the AICA [decode its own ADPCM](chip_adpcm).
    ChipAdpcm,
    /// Goes wrong.
    Broken(Fault),
}

/// A mixer's speakers and interpolation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Layout {
    Mono,
    MonoLinear,
    Stereo,
    StereoLinear,
}

/// What a game does beside the Symbian stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// It plays a song, and takes 150 ms for each frame.
    Busy {
        /// The stream has a thread of its own, and is not one of the game's active objects.
        has_thread: bool,
    },
    /// It plays a song in mono at 44.1 kHz, with nearest interpolation.
    OtherSettings,
    /// It plays effects, and times each until it is heard.
    Delay,
    /// It suspends, resumes and finishes the stream, with an active object of its own running.
    Transport,
}

/// A way for an image to go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It never ends.
    Hang,
    /// It runs an undefined instruction.
    Crash,
    /// It panics.
    Panic,
    /// It reports [`command_hash`] with one bit wrong.
    Checksum,
}

/// Whether the GBA played 30 buffers of song, 30 of silence, and then song again.
fn has_silent_gap(sound: &[i16]) -> bool {
    let buffers = sound.chunks(2 * machine::GBA.period_frames);
    let is_heard = buffers.map(|buffer| buffer.iter().any(|&level| level != 0));
    is_heard.take(80).eq((0..80).map(|buffer| buffer / 30 != 1))
}

impl Case {
    /// The test that what `target`'s sound hardware played must pass, if the case has one.
    pub fn sound_check(&self, target: &str) -> Option<fn(&[i16]) -> bool> {
        match self.job {
            Job::MissedFrames if target == "gba" => Some(has_silent_gap),
            Job::Voices { has_recording: true } => Some(voices::is_as_loud::<true>),
            Job::Voices { has_recording: false } => Some(voices::is_as_loud::<false>),
            Job::ChipAdpcm => Some(chip_adpcm::is_as_decoded),
            _ => None,
        }
    }

    /// The checksum that `target` must report, if the case has one.
    ///
    /// # Panics
    /// If the case plays audio and the target has no [`Machine`].
    pub fn expected_hash(&self, target: &str) -> Option<u32> {
        let hash = match self.job {
            Job::Audio(layout, workload) => machine::reference_hash(target, self, layout, workload)
                .unwrap_or_else(|| panic!("{target} has no reference for {}", self.name)),
            Job::Recorded(layout) => {
                let job = Job::Audio(layout, recorded::looping(recorded::of(target).0));
                return Self { job, ..*self }.expected_hash(target);
            }
            Job::Decode => {
                let is_shallow = recorded::of(target).1;
                let decode =
                    if is_shallow { recorded::decode::<u8> } else { recorded::decode::<i16> };
                let mut untimed = |work: &mut dyn FnMut()| {
                    work();
                    0
                };
                decode(&mut untimed)[0].hash
            }
            Job::Commands | Job::Broken(Fault::Checksum) => command_hash(),
            Job::Paired(job) => job.expected_hash()?,
            Job::Screen(job) => job.expected_hash()?,
            Job::Planes(job) => job.expected_hash(),
            Job::Keys | Job::Desktop => return None,
            Job::Graphics(drawing) => machine::drawing_hash(target, drawing)?,
            Job::CountedLoops => return None,
            Job::Stream(_) => return None,
            Job::Dreamcast(_) | Job::Voices { .. } | Job::ChipAdpcm => return None,
            Job::Kernel(_) | Job::MissedFrames | Job::LoadMeter | Job::Broken(_) => return None,
        };
        Some(hash.0)
    }
}
