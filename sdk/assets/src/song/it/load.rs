//! Reads an IT file.

use tinpan::sample::Depth;
use tinpan::tracker::format::MIN_TEMPO;

use super::compatibility::{Compatibility, Quirk};
use super::instrument::{Instrument, SampleSettings};
use super::macros::{self, Macros};
use super::{
    ChannelSettings, FULL_GLOBAL_VOLUME, It, NOTE_CUT, NOTE_FADE, NOTE_OFF, Pan, RIGHT, TOP_NOTE,
    effects,
};
use crate::song::error::{Limit, ModuleError};
use crate::song::fields::Fields;
use crate::song::module::{self, Cell, FULL_VOLUME, Module, Order, Pattern, Rules};
use crate::song::named::Label;
use crate::song::omission::Omission;
use crate::song::openmpt::Properties;
use crate::song::sample::{Coding, LoopMode, Sample};
use crate::song::wave::remember;

const HEADER_BYTES: usize = 0xC0;
const INSTRUMENT_BYTES: usize = 554;
const SAMPLE_HEADER_BYTES: usize = 0x50;
const HEADER_CHANNELS: usize = 64;
/// A pattern's data can name so many.
const CHANNELS: usize = 127;
/// The version that brought filters and stereo samples.
const IT_2_14: usize = 0x214;

pub fn it(file: &[u8]) -> Result<It<'_>, ModuleError> {
    let file = Fields(file);
    let mut tables = file.part(HEADER_BYTES, usize::MAX);
    let sizes = [
        file.word(0x20),
        4 * Limit::INSTRUMENTS.check(file.word(0x22))?,
        4 * Limit::SAMPLE_HEADERS.check(file.word(0x24))?,
        4 * file.word(0x26),
    ];
    if file.0.len() < HEADER_BYTES + sizes.iter().sum::<usize>() {
        return Err(ModuleError::Truncated("header"));
    }
    let [list, instrument_table, sample_table, pattern_table] = sizes.map(|size| tables.take(size));
    let orders = module::orders(list.0, file.word(0x26))?;
    let saved_properties = properties(file);
    let properties = saved_properties.unwrap_or(Properties::NONE);
    let compatibility = Compatibility::of(file, saved_properties);

    let has_instruments = file.word(0x2C) & 4 != 0;
    let instruments =
        offsets(instrument_table).filter(|_| has_instruments).map(|at| instrument(file, at));
    let instruments = instruments.collect::<Result<Vec<_>, _>>()?;
    let (mut samples, mut forms) = (Vec::new(), Vec::new());
    for at in offsets(sample_table).chain([0]) {
        let header = file.part(at, if at == 0 { 0 } else { SAMPLE_HEADER_BYTES });
        let [mut plain, sustained] = sample(file, header, &compatibility);
        if at != 0 && header.0.len() < SAMPLE_HEADER_BYTES {
            plain.fault = Some(ModuleError::Truncated("samples"));
        }
        let is_same = (&plain.repeat, plain.loop_mode) == (&sustained.repeat, sustained.loop_mode);
        samples.push(SampleSettings::read(header, !sustained.loop_range().is_empty() && !is_same));
        let reversed = [plain.reversed(), sustained.reversed()];
        forms.extend([plain, sustained].into_iter().chain(reversed));
    }

    // What the song never plays may be damaged.
    let patterns = (0..254).zip(offsets(pattern_table)).map(|(number, at)| {
        packed_pattern(file, if orders.contains(&Order::Pattern(number)) { at } else { 0 })
    });
    let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
    let cells = || patterns.iter().flat_map(|(_, cells)| cells);
    let used = cells().map(|&(_, channel, _)| channel + 1).max().unwrap_or(1);
    let channel_count = used.max(properties.number(b"C...").unwrap_or(0).min(CHANNELS));
    let channels: Vec<_> =
        (0..channel_count).map(|index| channel(file, properties, index)).collect();

    let embedded = macro_table(file, &mut tables);
    let mut omissions = Vec::new();
    let mut omit = |is_used, omission| omissions.extend(bool::then_some(is_used, omission));
    let uses = |wanted: fn(Cell) -> bool| cells().any(|&(.., cell)| wanted(cell));
    let starts_in_surround = |&(_, channel, cell): &(_, usize, Cell)| {
        cell.note != 0 && channels[channel].pan.is_surround
    };
    omit(uses(effects::is_surround) || cells().any(starts_in_surround), Omission::Surround);
    omit(has_plug_ins(tables), Omission::Extension("OpenMPT's plug-ins"));
    omit(
        instruments.iter().any(|it| it.sends_midi),
        Omission::Extension("instruments' MIDI outputs"),
    );
    omit(uses(effects::is_extension), Omission::Extension("OpenMPT's own effects"));
    omit(
        (0x889..=0xFFF).contains(&file.word(0x28)),
        Omission::Extension("the additions of the MPTM format"),
    );

    let preamp = properties.number(b"SPA.").unwrap_or(file.byte(0x31).min(128).into());
    let tempo = properties.number(b"DT..").unwrap_or(file.byte(0x33).into());
    let module = Module {
        title: file.part(4, 26).0,
        rules: Rules::ImpulseTracker,
        loop_row_carries: false,
        jumps_leave_loops: false,
        channels: channel_count,
        speed: if file.byte(0x32) == 0 { 6 } else { file.byte(0x32) },
        tempo: Limit::TEMPO.check(tempo.max(MIN_TEMPO.into()))? as u16,
        tempo_mode: properties.tempo_mode(file.byte(0x1E).into()),
        global_volume: i32::from(file.byte(0x30)).min(FULL_GLOBAL_VOLUME),
        gain: compatibility.mix_levels.gain(preamp, channel_count),
        restart: properties.number(b"RP..").filter(|&order| order < orders.len()).unwrap_or(0),
        orders,
        patterns: patterns
            .iter()
            .map(|(rows, cells)| pattern(*rows, cells, channel_count))
            .collect(),
        samples: forms,
        song_effect: effects::song_effect,
        omissions,
    };
    let macros = if file.word(0x28) < IT_2_14 { Macros::NONE } else { embedded };
    Ok(It { module, instruments, samples, channels, macros, compatibility })
}

fn offsets(table: Fields) -> impl Iterator<Item = usize> {
    (0..table.0.len()).step_by(4).map(move |at| table.long(at))
}

/// OpenMPT's come last in the file, and nothing points to them.
fn properties(file: Fields) -> Option<Properties> {
    const MAX_BYTES: usize = 1 << 16;
    let tail = file.part(file.0.len().saturating_sub(MAX_BYTES), MAX_BYTES);
    let opens = |it: &[u8]| it.starts_with(b"STPM") && it[4..].iter().all(u8::is_ascii_graphic);
    let at = tail.0.windows(8).rposition(opens)?;
    Some(Properties(tail.part(at + 4, MAX_BYTES)))
}

/// Takes the history of edits and any macros from what follows the tables.
fn macro_table<'f>(file: Fields, rest: &mut Fields<'f>) -> Macros<'f> {
    let (flags, special) = (file.word(0x2C), file.word(0x2E));
    if special & 2 != 0 {
        rest.take(2 + 8 * rest.word(0));
    }
    let is_embedded = flags & 0x80 != 0 || special & 8 != 0;
    if is_embedded { Macros::Embedded(rest.take(macros::TABLE_BYTES)) } else { Macros::Default }
}

/// They are chunks, after those that name the patterns and channels.
fn has_plug_ins(mut chunks: Fields) -> bool {
    while matches!(chunks.part(0, 4).0, b"PNAM" | b"CNAM") {
        chunks.take(8 + chunks.long(4));
    }
    matches!(chunks.part(0, 4).0, [b'F', b'X' | b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
}

fn channel(file: Fields, properties: Properties, index: usize) -> ChannelSettings {
    let (pan, volume) = match (index.checked_sub(HEADER_CHANNELS), properties.get(b"ChnS")) {
        (None, _) => (file.byte(0x40 + index), file.byte(0x80 + index)),
        (Some(extra), Some(table)) => (table.byte(2 * extra), table.byte(2 * extra + 1)),
        (Some(_), None) => (u8::MAX, 0),
    };
    // ModPlug Tracker marks a channel that it has no settings for.
    let (pan, volume) = if pan == u8::MAX { (32, 64) } else { (pan, volume) };
    ChannelSettings {
        volume: i32::from(volume).min(FULL_VOLUME),
        pan: match pan & 0x7F {
            pan @ ..=64 => Pan::at(4 * i32::from(pan)),
            100 => Pan::SURROUND,
            _ => Pan::at(RIGHT / 2),
        },
        is_muted: pan >= 0x80,
    }
}

fn instrument(file: Fields, at: usize) -> Result<Instrument, ModuleError> {
    let header = file.part(at, usize::MAX);
    match header.part(0, 4).0 {
        _ if header.0.len() < INSTRUMENT_BYTES && at != 0 => {
            Err(ModuleError::Truncated("instruments"))
        }
        b"IMPI" if file.word(0x2A) < 0x200 => Ok(Instrument::read_old(header)),
        b"IMPI" => Ok(Instrument::read(header)),
        _ => Ok(Instrument::default()),
    }
}

/// With its loop, and with its sustain loop.
fn sample<'f>(
    file: Fields<'f>,
    header: Fields<'f>,
    compatibility: &Compatibility,
) -> [Sample<'f>; 2] {
    if !header.0.starts_with(b"IMPS") {
        return [Sample::EMPTY; 2];
    }
    let (flags, conversion) = (header.byte(0x12), header.byte(0x2E));
    let (frames, data) = (header.long(0x30), file.part(header.long(0x48), usize::MAX).0);
    let depth = if flags & 2 != 0 { Depth::Sixteen } else { Depth::Eight };
    let is_delta = conversion & 4 != 0;
    let coding = match conversion {
        _ if flags & 8 != 0 => Coding::Compressed { is_delta },
        0xFF if depth == Depth::Eight => Coding::Adpcm,
        _ if is_delta => Coding::Delta,
        _ if conversion & 1 != 0 => Coding::Signed,
        _ => Coding::Unsigned,
    };
    let fault = match conversion {
        0x40 => Some(ModuleError::Unsupported("AdLib instruments")),
        0x80 => Some(ModuleError::Unsupported("samples that are kept in other files")),
        _ if frames != 0 && data.is_empty() => Some(ModuleError::Truncated("samples")),
        _ if flags & 0x0A == 2 && conversion & 0x0A != 0 => {
            Some(ModuleError::Unsupported("16-bit samples that are big-endian or in byte deltas"))
        }
        _ => None,
    };
    let ping_pong = if compatibility.has(Quirk::PingPong) {
        LoopMode::ImpulsePingPong
    } else {
        LoopMode::PingPong
    };
    [(0x34, 0x10), (0x40, 0x20)].map(|(at, flag)| Sample {
        data: data.into(),
        coding,
        depth,
        // Older versions leave the flag set on a sample that they have made mono.
        stereo: flags & 4 != 0 && file.word(0x28) >= IT_2_14,
        frames,
        repeat: if flags & flag != 0 { header.long(at)..header.long(at + 4) } else { 0..0 },
        loop_mode: if flags & flag << 2 != 0 { ping_pong } else { LoopMode::Forward },
        reversed_frames: 0,
        label: Label { name: header.part(4, 12).0, rate_hz: header.long(0x3C).max(256) as f64 },
        fault,
    })
}

/// A row, a channel and the cell there.
type Entry = (usize, usize, Cell);

/// Its rows, and the cells that are not empty.
fn packed_pattern(file: Fields, at: usize) -> Result<(usize, Vec<Entry>), ModuleError> {
    if at == 0 {
        return Ok((64, Vec::new()));
    }
    let (header, mut packed) = (file.part(at, 8), file.part(at + 8, file.word(at)));
    if header.0.len() < 8 || packed.0.len() < header.word(0) {
        return Err(ModuleError::Truncated("patterns"));
    }
    let rows = if header.word(2) == 0 { 64 } else { Limit::ROWS.check(header.word(2))? };
    // Each channel remembers which fields its last cell had, and what was last in each.
    let (mut masks, mut lasts) = ([0; CHANNELS], [Cell::default(); CHANNELS]);
    let (mut row, mut cells) = (0, Vec::new());
    while row < rows && !packed.0.is_empty() {
        let lead = packed.take_byte();
        if lead == 0 {
            row += 1;
            continue;
        }
        let channel = usize::from(lead & 0x7F).saturating_sub(1);
        if lead & 0x80 != 0 {
            masks[channel] = packed.take_byte();
        }
        let cell = read_cell(masks[channel], &mut lasts[channel], &mut packed);
        if cell != Cell::default() {
            cells.push((row, channel, cell));
        }
    }
    Ok((rows, cells))
}

/// A field is new if its bit is set in the low half of `mask`, and as before if in the high half.
fn read_cell(mask: u8, last: &mut Cell, packed: &mut Fields) -> Cell {
    if mask & 1 != 0 {
        last.note = match packed.take_byte() {
            note @ ..TOP_NOTE => note + 1,
            note @ (NOTE_CUT | NOTE_OFF) => note,
            253 => 0,
            _ => NOTE_FADE,
        };
    }
    if mask & 2 != 0 {
        last.instrument = packed.take_byte();
    }
    if mask & 4 != 0 {
        // So that zero is none.
        last.volume = packed.take_byte().wrapping_add(1);
    }
    if mask & 8 != 0 {
        (last.effect, last.parameter) = (packed.take_byte(), packed.take_byte());
    }
    let field = |bit: u8, value| if mask & (bit | bit << 4) != 0 { value } else { 0 };
    Cell {
        note: field(1, last.note),
        instrument: field(2, last.instrument),
        volume: field(4, last.volume),
        effect: field(8, last.effect),
        parameter: field(8, last.parameter),
    }
}

fn pattern(rows: usize, entries: &[Entry], channels: usize) -> Pattern {
    let mut cells = vec![Cell::default(); entries.last().map_or(0, |last| (last.0 + 1) * channels)];
    let mut specials = vec![0; channels];
    for &(row, channel, mut cell) in entries {
        // `S00` can recall a loop or a delay, which has to be known before the channels play.
        if cell.effect == effects::SPECIAL {
            cell.parameter = remember(&mut specials[channel], cell.parameter);
        }
        cells[row * channels + channel] = cell;
    }
    Pattern { rows, cells }
}
