//! Reads an S3M file.

use tinpan::sample::Depth;
use tinpan::tracker::format::MIN_TEMPO;

use super::{COLUMN_PANS, COLUMN_VOLUMES, Compatibility, NOTE_CUT, S3m, SampleSettings, effects};
use crate::song::error::{Limit, ModuleError};
use crate::song::fields::Fields;
use crate::song::letters::{PAN, SPECIAL, coarse_pan};
use crate::song::module::{self, Cell, FULL_VOLUME, Module, Pattern, Rules, TempoMode};
use crate::song::named::Label;
use crate::song::omission::Omission;
use crate::song::openmpt::{DEFAULT_PREAMP, MixLevels};
use crate::song::sample::{Coding, LoopMode, Sample};

const HEADER_BYTES: usize = 96;
const SAMPLE_HEADER_BYTES: usize = 80;
/// Places in the file count these.
const PARAGRAPH: usize = 16;
const ROWS: usize = 64;
const HAS_PANS: u8 = 252;
const UNUSED_CHANNEL: u8 = 255;
const MUTED: u8 = 0x80;

// Versions of the tracker that wrote the file. The top nibble says which tracker.
const ST_3_00: usize = 0x1300;
const ST_3_20: usize = 0x1320;
const OPENMPT: usize = 0x5000;
const OPENMPT_1_30: usize = 0x5130;

pub fn s3m(file: &[u8], narrowing: Option<u8>) -> Result<S3m<'_>, ModuleError> {
    let file = Fields(file);
    let mut tables = file.part(HEADER_BYTES, usize::MAX);
    let sizes = [file.word(32), 2 * Limit::INSTRUMENTS.check(file.word(34))?, 2 * file.word(36)];
    if file.0.len() < HEADER_BYTES + sizes.iter().sum::<usize>() {
        return Err(ModuleError::Truncated("header"));
    }
    let [list, sample_places, pattern_places] = sizes.map(|size| tables.take(size));
    let orders = module::orders(list.0, file.word(36))?;
    let settings = file.part(64, 32).0;
    let channels = settings.iter().rposition(|&it| it != UNUSED_CHANNEL).map_or(1, |it| it + 1);
    let settings = &settings[..channels];
    let sample_headers: Vec<_> =
        places(sample_places).map(|at| file.part(at, SAMPLE_HEADER_BYTES)).collect();
    let compatibility = compatibility(file, &sample_headers);
    // What the song never plays may be damaged.
    let patterns = (0..254)
        .zip(places(pattern_places))
        .map(|(number, at)| pattern(file, if list.0.contains(&number) { at } else { 0 }, settings));
    let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
    let module = Module {
        title: file.part(0, 28).0,
        rules: Rules::ScreamTracker,
        loop_row_carries: false,
        jumps_leave_loops: false,
        channels,
        speed: if matches!(file.byte(49), 0 | 255) { 6 } else { file.byte(49) },
        tempo: if file.byte(50) > MIN_TEMPO { file.byte(50).into() } else { 125 },
        global_volume: match i32::from(file.byte(48)) {
            0 if file.word(40) < ST_3_20 => FULL_VOLUME,
            volume => volume.min(FULL_VOLUME),
        },
        orders,
        restart: 0,
        tempo_mode: TempoMode::Classic,
        gain: MixLevels::Compatible.gain(preamp(file, &sample_headers), channels),
        omissions: omissions(&patterns),
        patterns,
        samples: sample_headers.iter().map(|&header| sample(file, header)).collect(),
        song_effect: effects::song_effect,
    };
    let sample_settings = sample_headers.iter().map(|header| SampleSettings {
        volume: i32::from(header.byte(28)).min(FULL_VOLUME),
        rate_hz: rate_hz(*header),
    });
    let pan_table = tables.take(if file.byte(53) == HAS_PANS { 32 } else { 0 });
    let is_stereo = file.byte(51) & 0x80 != 0;
    let [left, right] =
        narrowing.map_or([3, 12].map(coarse_pan), |it| [it.into(), 256 - i32::from(it)]);
    let pans = settings.iter().enumerate().map(|(index, setting)| match pan_table.byte(index) {
        pan if pan & 0x20 != 0 => coarse_pan(pan & 15),
        _ if is_stereo && setting & 8 == 0 => left,
        _ if is_stereo => right,
        _ => 128,
    });
    Ok(S3m {
        module,
        sample_settings: sample_settings.collect(),
        pans: pans.collect(),
        compatibility,
    })
}

fn rate_hz(sample_header: Fields) -> u32 {
    if sample_header.long(32) == 0 { 8363 } else { sample_header.long(32).max(1024) as u32 }
}

/// The master volume, as libopenmpt reads it.
fn preamp(file: Fields, sample_headers: &[Fields]) -> usize {
    const OLD_FORMAT: usize = 1;
    let (master, version) = (usize::from(file.byte(51)), file.word(40));
    // Scream Tracker ignores it on a Gravis Ultrasound.
    if version >> 12 == 1 && addresses(sample_headers) > 1 {
        return DEFAULT_PREAMP;
    }
    let preamp = match master {
        ..8 if file.word(42) == OLD_FORMAT => (16 * (master + 1)).min(127),
        0x02 | 0x12 => 32,
        0x00 | 0x80 => DEFAULT_PREAMP,
        _ => (master & 0x7F).max(16),
    };
    if master >= 0x80 || version >> 12 == OPENMPT >> 12 { preamp } else { (8 * preamp + 5) / 11 }
}

/// Scream Tracker leaves each sample's address in the sound card's memory, or 1 if it has none.
fn addresses(sample_headers: &[Fields]) -> usize {
    sample_headers.iter().fold(0, |all, header| all | header.word(40))
}

fn omissions(patterns: &[Pattern]) -> Vec<Omission> {
    let uses = |wanted: &[(u8, u8)]| {
        let mut cells = patterns.iter().flat_map(|pattern| &pattern.cells);
        cells.any(|cell| wanted.contains(&(cell.effect, cell.parameter)))
    };
    let surround = uses(&[(SPECIAL, 0x91), (PAN, 0xA4)]).then_some(Omission::Surround);
    let extensions = uses(&[(SPECIAL, 0x99), (SPECIAL, 0x9F)])
        .then_some(Omission::Extension("OpenMPT's own effects"));
    surround.into_iter().chain(extensions).collect()
}

fn places(table: Fields) -> impl Iterator<Item = usize> {
    (0..table.0.len()).step_by(2).map(move |at| table.word(at) * PARAGRAPH)
}

/// By the signs that libopenmpt goes by.
fn compatibility(file: Fields, sample_headers: &[Fields]) -> Compatibility {
    let (flags, version) = (file.word(38), file.word(40));
    let (tracker, has_pans) = (version >> 12, file.byte(53) == HAS_PANS);
    // ModPlug Tracker claims to be Scream Tracker 3.20.
    let modplug = version == ST_3_20
        && has_pans
        && file.word(32).is_multiple_of(2)
        && (flags & !0x50, file.byte(52), file.word(62)) == (0, 0, 0);
    let (imago, impulse_or_schism) = (tracker == 2, matches!(tracker, 3 | 4));
    let scream_tracker = !(modplug || imago || impulse_or_schism);
    let old_openmpt = (OPENMPT..OPENMPT_1_30).contains(&version);
    Compatibility {
        scream_tracker,
        plain_combined_slides: scream_tracker && tracker == 1,
        impulse_tracker: tracker == 3,
        sound_blaster: impulse_or_schism || scream_tracker && addresses(sample_headers) == 1,
        fast_slides: flags & 0x40 != 0 || version == ST_3_00,
        amiga_limits: flags & 0x10 != 0,
        deep_vibrato: flags & 0x01 != 0,
        min_period: if impulse_or_schism { 1 } else { 64 },
        max_period: if scream_tracker && !old_openmpt { 32_767 } else { 1 << 20 },
    }
}

fn pattern(file: Fields, at: usize, settings: &[u8]) -> Result<Pattern, ModuleError> {
    let mut cells = Vec::new();
    if at == 0 {
        return Ok(Pattern { rows: ROWS, cells });
    }
    // The length at its start is not to be trusted, but it is never more than two bytes can count.
    let mut packed = file.part(at + 2, u16::MAX.into());
    for _ in 0..ROWS {
        let mut row = [Cell::default(); 32];
        loop {
            if packed.0.is_empty() {
                return Err(ModuleError::Truncated("patterns"));
            }
            match packed.take_byte() {
                0 => break,
                lead => read_cell(lead, &mut packed, &mut row[usize::from(lead & 31)]),
            }
        }
        let heard = |(&cell, setting)| if setting & MUTED == 0 { cell } else { Cell::default() };
        cells.extend(row.iter().zip(settings.iter().copied()).map(heard));
    }
    Ok(Pattern { rows: ROWS, cells })
}

fn read_cell(lead: u8, packed: &mut Fields, cell: &mut Cell) {
    if lead & 0x20 != 0 {
        cell.note = match packed.take_byte() {
            note @ ..0xF0 => (12 * (note >> 4) + (note & 15) + 1).min(108),
            254 => NOTE_CUT,
            _ => 0,
        };
        cell.instrument = packed.take_byte();
    }
    if lead & 0x40 != 0 {
        cell.volume = match packed.take_byte().saturating_add(1) {
            pan if COLUMN_PANS.contains(&pan) => pan,
            volume => volume.min(*COLUMN_VOLUMES.end()),
        };
    }
    if lead & 0x80 != 0 {
        (cell.effect, cell.parameter) = (packed.take_byte(), packed.take_byte());
    }
}

fn sample<'f>(file: Fields<'f>, header: Fields<'f>) -> Sample<'f> {
    const PCM: u8 = 1;
    const ADPCM: u8 = 4;
    const SIGNED_FORMAT: usize = 1;
    let (kind, flags) = (header.byte(0), header.byte(31));
    let at = (usize::from(header.byte(13)) << 16 | header.word(14)) * PARAGRAPH;
    let frames = if kind == PCM { header.long(16) } else { 0 };
    let adpcm = header.byte(30) == ADPCM && flags & 6 == 0;
    Sample {
        data: file.part(at, usize::MAX).0.into(),
        coding: match file.word(42) {
            _ if adpcm => Coding::Adpcm,
            SIGNED_FORMAT => Coding::Signed,
            _ => Coding::Unsigned,
        },
        depth: if flags & 4 != 0 { Depth::Sixteen } else { Depth::Eight },
        stereo: flags & 2 != 0,
        frames,
        repeat: if flags & 1 != 0 { header.long(20)..header.long(24) } else { 0..0 },
        loop_mode: LoopMode::Forward,
        reversed_frames: 0,
        label: Label { name: header.part(1, 12).0, rate_hz: rate_hz(header).into() },
        fault: if (2..=7).contains(&kind) {
            Some(ModuleError::Unsupported("AdLib instruments"))
        } else if header.0.is_empty() || frames != 0 && at >= file.0.len() {
            Some(ModuleError::Truncated("samples"))
        } else {
            None
        },
    }
}
