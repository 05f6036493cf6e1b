//! A module's options and its prepared song, as they pass between programs in a
//! [`Job::Module`](crate::job::Job::Module).

use tinpan::sample::Depth;
use tinpan::tracker::Timing;

use super::{SongFile, SongOptions, to_words};
use crate::Format;

const TIMINGS: [Timing; 3] = [Timing::Detect, Timing::Cia, Timing::VBlank];
const FORMATS: [Format; 5] = [Format::Mod, Format::Xm, Format::S3m, Format::It, Format::Pack];

impl SongOptions {
    /// Those that bear on a module.
    pub(crate) fn to_words(self) -> Vec<String> {
        let Self { depth, timing, efx_marks, narrowing, level, voices, music: _, output_hz } = self;
        let optional = |number: Option<u32>| number.map_or("none".into(), |it| it.to_string());
        vec![
            (depth as u8).to_string(),
            (timing as u8).to_string(),
            efx_marks.to_string(),
            optional(narrowing.map(Into::into)),
            level.to_string(),
            voices.to_string(),
            optional(output_hz),
        ]
    }

    pub(crate) fn from_words(words: &[String]) -> Option<Self> {
        let [depth, timing, efx_marks, narrowing, level, voices, output_hz] = words else {
            return None;
        };
        Some(Self {
            depth: if depth == "0" { Depth::Eight } else { Depth::Sixteen },
            timing: *TIMINGS.get(timing.parse::<usize>().ok()?)?,
            efx_marks: efx_marks.parse().ok()?,
            narrowing: narrowing.parse().ok(),
            level: level.parse().ok()?,
            voices: voices.parse().ok()?,
            output_hz: output_hz.parse().ok(),
            ..Self::default()
        })
    }
}

impl SongFile {
    /// A line for its format and one for each omission, a zero, and the song.
    pub(crate) fn to_job_result(&self) -> Vec<u8> {
        let omissions: String = self.omissions.iter().map(|it| format!("\n{it}")).collect();
        [format!("{}{omissions}\0", self.format).as_bytes(), self.song().as_bytes()].concat()
    }

    /// Takes the result of a [`Job::Module`](crate::job::Job::Module). Its omissions come apart, as
    /// text.
    #[doc(hidden)]
    pub fn from_job_result(bytes: &[u8]) -> Option<(Self, Vec<String>)> {
        let text = std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()?;
        let (mut lines, prepared) = (text.lines(), to_words(&bytes[text.len() + 1..]));
        let format =
            lines.next().and_then(|name| FORMATS.into_iter().find(|it| it.name() == name))?;
        let channels = super::as_song(&prepared).tracker_channels();
        let song = Self { prepared, format, channels, omissions: Vec::new() };
        Some((song, lines.map(Into::into).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level;

    #[test]
    fn every_option_of_a_module_survives_as_words() {
        let levels = [Level::Decibels(-3), Level::Normalised, Level::Shared, Level::Maxmod];
        for (level, timing) in levels.into_iter().zip(TIMINGS.into_iter().cycle()) {
            let options = SongOptions {
                depth: Depth::Eight,
                timing,
                efx_marks: true,
                narrowing: Some(0),
                level,
                voices: 5,
                output_hz: Some(18_157),
                ..SongOptions::default()
            };
            assert_eq!(SongOptions::from_words(&options.to_words()), Some(options));
        }
        let plain = SongOptions::default();
        assert_eq!(SongOptions::from_words(&plain.to_words()), Some(plain));
    }
}
