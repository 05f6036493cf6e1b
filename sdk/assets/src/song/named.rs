//! The samples of a module that its author has marked as sounds for the game, as Maxmod has it: by a
//! `#` at the start of their names. In an S3M or IT that is the sample's file name.

use tinpan::Song;

use super::module::MIDDLE_HZ;
use super::sample::Sample;
use super::{SongFile, it, s3m, xm};
use crate::{Cause, Format, SoundFile};

/// What a sample's header says of it, apart from any song.
#[derive(Clone, Copy)]
pub struct Label<'f> {
    /// Padded with zeros or spaces.
    pub name: &'f [u8],
    /// The rate at which it plays middle C.
    pub rate_hz: f64,
}

impl Label<'_> {
    pub const NONE: Self = Self { name: &[], rate_hz: MIDDLE_HZ };

    /// What follows the mark. Composers also draw lines with it and sign as `# by`, which name nothing.
    fn marked_name(&self) -> Option<Vec<u8>> {
        let name = self.name.strip_prefix(b"#")?.split(|&byte| byte == 0).next()?;
        name.first()?.is_ascii_alphanumeric().then(|| name.trim_ascii_end().to_vec())
    }
}

impl SongFile {
    /// The samples of `module`, which this was loaded from, whose names are `#` and then a letter or
    /// a digit. Each comes with the rest of its name, as a sound at the pitch of middle C.
    pub fn marked_samples(&self, module: &[u8]) -> Result<Vec<(Vec<u8>, SoundFile)>, Cause> {
        let samples = match self.format {
            Format::Xm => xm::samples(module).map_err(Cause::Module)?,
            Format::S3m => s3m::samples(module).map_err(Cause::Module)?,
            Format::It => it::samples(module).map_err(Cause::Module)?,
            Format::Mod => mod_samples(module)?,
            _ => Vec::new(),
        };
        let mut sounds = Vec::new();
        for sample in samples.iter().filter(|it| it.end() != 0) {
            let Some(name) = sample.label.marked_name() else { continue };
            if let Some(fault) = sample.fault {
                return Err(Cause::Module(fault));
            }
            let (frames, rate_hz) = (sample.played(), sample.label.rate_hz.round() as u32);
            let sound = SoundFile::from_sample(&frames, rate_hz, sample.stored_loop(), self.format);
            sounds.push((name, sound.map_err(Cause::Sound)?));
        }
        Ok(sounds)
    }
}

fn mod_samples(module: &[u8]) -> Result<Vec<Sample<'_>>, Cause> {
    const FINETUNES_IN_OCTAVE: f64 = 96.0;
    let mut samples = Vec::new();
    let found = Song::mod_samples(module, &mut |name, finetune, shape, frames| {
        let rate_hz = MIDDLE_HZ * (f64::from(finetune) / FINETUNES_IN_OCTAVE).exp2();
        let (start, end) =
            (shape.loop_start as usize, (shape.loop_start + shape.loop_frames) as usize);
        samples.push(Sample {
            data: frames.take(end).collect(),
            coding: super::sample::Coding::Unsigned,
            frames: end,
            repeat: start..end,
            label: Label { name, rate_hz },
            ..Sample::EMPTY
        });
    });
    found.map(|()| samples).map_err(Cause::Mod)
}
