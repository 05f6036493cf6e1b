//! Compares the player, tick by tick, with the `.data` files of libxmp's test suite.
//! It fails on any difference but the [known ones](known), where libxmp and libopenmpt disagree.
//!
//! ```text
//! cargo run -p tinpan-assets --example ticks -- libxmp/test-dev/openmpt/xm/*.data
//! ```

mod known;
mod voice;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use tinpan::tracker::{MAX_CHANNELS, Player};
use tinpan_assets::{Format, SongFile};

use voice::{Ensemble, Voice};

/// Of a module's differences.
const SHOWN: usize = 6;
const VOLUME_TOLERANCE: f64 = 3.0;
/// In 256ths. The second is one of an S3M's steps.
const PAN_TOLERANCES: [f64; 2] = [8.0, 17.0];
/// What libxmp lists as the pan of a voice in surround, which Tinpan plays in the centre.
const SURROUND: f64 = 32768.0;
const MOST_BOOST: f64 = 4.0;
const CENTS_TOLERANCE: f64 = 15.0;
const POSITION_TOLERANCE: f64 = 0.012;
/// Below this rate libxmp's periods overflow their limits.
const LOWEST_HZ: f64 = 440.0;
const LONGEST_TICK_MS: f64 = 80.0;
/// How long to wait for a line's row, and to listen to a song that has no lines.
const PATIENCE_MS: f64 = 8000.0;

/// One sounding channel on one tick.
#[derive(Clone, Copy)]
struct Line {
    /// At the tick's end. It can go back when the song does.
    ms: f64,
    row: usize,
    tick: usize,
    channel: usize,
    period: f64,
    volume: f64,
    pan: f64,
    frame: f64,
    is_filtered: bool,
}

impl Line {
    fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [ms, row, tick, channel, period, _, _, volume, pan, frame, ..] = numbers[..] else {
            return Err(format!("too few columns in `{text}`").into());
        };
        let [row, tick, channel] = [row, tick, channel].map(|it| it as usize);
        let (period, volume) = (period / 4096.0, volume / 16.0);
        let is_filtered = numbers.get(10).is_some_and(|cutoff| *cutoff < 254.0);
        let pan = if pan == SURROUND { 0.0 } else { pan };
        Ok(Self { ms, row, tick, channel, period, volume, pan, frame, is_filtered })
    }
}

/// From what the player sends to what libxmp lists.
#[derive(Clone, Copy)]
struct Units {
    format: Format,
    /// libxmp lists an S3M's volumes before its header's global volume.
    global_volume: f64,
    /// It lists volume and pan before the pan law.
    constant_power: bool,
    /// A baked filter numbers its frames anew, and one that resonates trades level for volume.
    has_filters: bool,
}

impl Units {
    /// Pairs each line with a voice of its channel. libxmp lists the notes that ring on in an IT's
    /// background after the song's `channels`, so those may be any channel's.
    fn tick_differences(self, voices: &[Voice], lines: &[Line], channels: usize) -> Vec<String> {
        let (mut spare, mut lines, mut found) = (voices.to_vec(), lines.to_vec(), Vec::new());
        // The loud voices and the exact matches come first.
        spare.sort_by(|a, b| b.loudness().total_cmp(&a.loudness()));
        lines.sort_by(|a, b| b.volume.total_cmp(&a.volume));
        let may_play =
            |voice: &Voice, line: &Line| line.channel == voice.channel || line.channel >= channels;
        lines.retain(|line| {
            let fits = |voice: &Voice| {
                may_play(voice, line) && self.difference(voice, Some(line)).is_none()
            };
            spare.iter().position(fits).map(|index| spare.remove(index)).is_none()
        });
        for line in &lines {
            let voice =
                spare.iter().position(|voice| may_play(voice, line)).map(|it| spare.remove(it));
            let what = self.difference(&voice.unwrap_or_default(), Some(line));
            found.extend(what.map(|what| format!("channel {}: {what}", line.channel)));
        }
        let unlisted = |voice| Some((self.difference(voice, None)?, voice.channel));
        found.extend(
            spare
                .iter()
                .filter_map(unlisted)
                .map(|(what, channel)| format!("channel {channel}: {what}")),
        );
        found
    }

    fn difference(self, voice: &Voice, line: Option<&Line>) -> Option<String> {
        let (mut volume, mut pan) = (voice.volume / self.global_volume, voice.pan);
        if self.constant_power {
            let power = pan.powi(2) + (1.0 - pan).powi(2);
            (volume, pan) = (volume * (2.0 * power).sqrt(), pan.powi(2) / power);
        }
        let line = match (voice.shape, line) {
            (None, None) => return None,
            (None, Some(line)) => {
                let is_heard = line.volume > 0.5 && !voice.ended_near(line.frame);
                return is_heard.then(|| "silent".into());
            }
            (Some(_), None) => {
                let is_heard = volume > 0.5 && !voice.ends_within(LONGEST_TICK_MS / 1000.0);
                return is_heard.then(|| "sounding".into());
            }
            (Some(_), Some(line)) => line,
        };
        // A MOD's periods are whole, and the others' are quarters.
        let (clock, unit) =
            if self.format == Format::Mod { (3_546_895.0, 1.0) } else { (8363.0 * 428.0, 0.26) };
        let (period, pan) = (clock / voice.hertz, 256.0 * pan - 128.0);
        let in_tune = 1200.0 * (period / line.period).log2().abs() <= CENTS_TOLERANCE
            || (period - line.period).abs() <= unit
            || clock / line.period < LOWEST_HZ;
        let pan_tolerance = PAN_TOLERANCES[usize::from(self.format == Format::S3m)];
        let most_volume =
            line.volume * if self.has_filters { MOST_BOOST } else { 1.0 } + VOLUME_TOLERANCE;
        let (what, heard, listed) =
            if volume < line.volume - VOLUME_TOLERANCE || volume > most_volume {
                ("volume", volume, line.volume)
            } else if volume == 0.0 || line.volume == 0.0 {
                return None;
            } else if (pan - line.pan).abs() > pan_tolerance {
                ("pan", pan, line.pan)
            } else if !in_tune {
                ("period", period, line.period)
            } else if voice.is_one_shot()
                && !self.has_filters
                && (voice.frame - line.frame).abs() > 4.0 + POSITION_TOLERANCE * voice.frame
            {
                ("position", voice.frame, line.frame)
            } else {
                return None;
            };
        Some(format!("{what} {heard:.0}, not {listed:.0}"))
    }
}

fn differences(file: &SongFile, lines: &[Line], units: Units) -> Vec<String> {
    let (song, mut player) = (file.song(), Player::<MAX_CHANNELS>::new());
    player.start(&song).expect("it has as many channels as a song can");
    let mut ticks =
        lines.chunk_by(|a, b| (a.ms, a.row, a.tick) == (b.ms, b.row, b.tick)).peekable();
    let (mut voices, mut found) = (Ensemble(vec![Voice::default(); song.channels()]), Vec::new());
    let (mut listed_ms, mut waited_ms) = (0.0, 0.0);
    while ticks.peek().is_some() || lines.is_empty() && waited_ms < song.duration_ms().into() {
        let mut tick_ms = 2500.0 / f64::from(player.tick(&mut voices).expect("it repeats"));
        let at = player.position();
        waited_ms += tick_ms;
        // Silent ticks have no lines, so only the time tells two visits to a row apart.
        let listed = ticks.next_if(|tick| {
            let early_ms = tick[0].ms - listed_ms - waited_ms;
            tick[0].row == at.row
                && (early_ms.abs() < 2.0 || tick[0].tick == at.tick && early_ms < LONGEST_TICK_MS)
        });
        if let Some([line, ..]) = listed {
            // ProTracker takes up a tempo a tick after libxmp does.
            let gap_ms = line.ms - listed_ms;
            if waited_ms == tick_ms && gap_ms > 0.0 && (gap_ms - tick_ms).abs() >= 2.0 {
                tick_ms = gap_ms;
            }
            (listed_ms, waited_ms) = (line.ms, 0.0);
        } else if let Some([line, ..]) = ticks.peek()
            && waited_ms > (line.ms - listed_ms).max(0.0) + PATIENCE_MS
        {
            found.push(format!("row {} is not reached", line.row));
            break;
        }
        for (index, voice) in voices.0.iter_mut().enumerate() {
            voice.channel = player.tracker_channel(index);
        }
        let place = |what| format!("row {}.{}, {what}", at.row, at.tick);
        let lines = listed.unwrap_or_default();
        found.extend(
            units.tick_differences(&voices.0, lines, file.channels()).into_iter().map(place),
        );
        for voice in &mut voices.0 {
            // libxmp's ticks are whole frames at 44,100 Hz.
            voice.advance((tick_ms * 44.1).floor() / 44_100.0);
        }
    }
    found
}

/// `NAME.data` and `NAME_VARIANT.data` are about the module `NAME`.
fn module_of(data: &Path) -> Option<PathBuf> {
    let stem = data.file_stem()?.to_str()?;
    let names = [Some(stem), stem.rsplit_once('_').map(|(name, _)| name)].into_iter().flatten();
    let paths =
        |name| ["mod", "xm", "s3m", "it"].map(|kind| data.with_file_name(format!("{name}.{kind}")));
    names.flat_map(paths).find(|path| path.exists())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    const S3M_GLOBAL_VOLUME_AT: usize = 48;
    let (paths, mut agreed) = (env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>(), 0);
    let mut failed = 0;
    for path in &paths {
        let module = module_of(path).ok_or_else(|| format!("{}: no module", path.display()))?;
        let file = SongFile::load(&module)?;
        let text = fs::read_to_string(path)?;
        let lines = text.trim().lines().map(Line::parse).collect::<Result<Vec<_>, _>>()?;
        let (format, mut global_volume) = (file.format(), 1.0);
        if format == Format::S3m {
            global_volume = f64::from(fs::read(&module)?[S3M_GLOBAL_VOLUME_AT].min(64)) / 64.0;
        }
        let has_filters = format == Format::It && lines.iter().any(|line| line.is_filtered);
        // An XM's pan law depends on the tracker that saved it.
        let [linear, other] = [false, format == Format::Xm].map(|constant_power| {
            differences(&file, &lines, Units { format, global_volume, constant_power, has_filters })
        });
        let (found, name) =
            (std::cmp::min_by_key(linear, other, Vec::len), module.file_name().unwrap_or_default());
        let known = known::DIFFERENCES.iter().find(|(known, ..)| *known == name);
        match (known, &found[..]) {
            (None, []) => agreed += 1,
            (Some((name, count, reason)), _) if *count == found.len() => {
                println!(
                    "{name}: follows libopenmpt in {count} of {} lines. {reason}",
                    lines.len()
                );
            }
            _ => {
                failed += 1;
                let wanted = known.map_or(0, |(_, count, _)| *count);
                println!(
                    "{}: FAILS with {} differences, not {wanted}",
                    path.display(),
                    found.len()
                );
                found.iter().take(SHOWN).for_each(|difference| println!("    {difference}"));
            }
        }
    }
    let excused = paths.len() - agreed - failed;
    println!("{agreed} agree on every tick, {excused} follow libopenmpt, {failed} fail");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
