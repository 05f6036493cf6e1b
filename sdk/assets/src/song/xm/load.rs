//! Reads an XM file.

use tinpan::sample::Depth;
use tinpan::tracker::adpcm;
use tinpan::tracker::format::MIN_TEMPO;

use super::compatibility::{Compatibility, Quirk, Traces};
use super::envelope::{AutoVibrato, Envelope};
use super::{Instrument, KEY_OFF, SampleSettings, Scale, Xm, effects};
use crate::song::error::{Limit, ModuleError};
use crate::song::fields::Fields;
use crate::song::module::MIDDLE_HZ;
use crate::song::module::{Cell, FULL_VOLUME, Module, Order, Pattern, Rules};
use crate::song::named::Label;
use crate::song::omission::Omission;
use crate::song::openmpt::DEFAULT_PREAMP;
use crate::song::sample::{Coding, LoopMode, Sample};
use crate::song::wave::ordered_ticks;

/// The header's size counts from here.
const HEADER_SIZE_AT: usize = 60;
const ORDERS_AT: usize = 80;
/// Before this version, all the instruments come first, then the patterns, then the samples.
const INTERLEAVED_VERSION: usize = 0x104;
const INSTRUMENT_BYTES: usize = 263;
const SAMPLE_HEADER_BYTES: usize = 40;
/// ModPlug's mark, in the byte where FastTracker 2 keeps the length of a sample's name.
const ADPCM: u8 = 0xAD;
const ENVELOPE_POINTS: u8 = 12;

pub fn xm(file: &[u8]) -> Result<Xm<'_>, ModuleError> {
    let header = Fields(file);
    let order_count = Limit::ORDERS.check(header.word(64))?;
    let body_at = HEADER_SIZE_AT + header.long(HEADER_SIZE_AT);
    if file.len() < body_at.max(ORDERS_AT + order_count) {
        return Err(ModuleError::Truncated("header"));
    }
    let (version, channels) = (header.word(58), Limit::CHANNELS.check(header.word(68))?);
    if channels == 0 {
        return Err(ModuleError::Damaged("the song has no channels"));
    }
    let (pattern_count, instrument_count) =
        (header.word(70), Limit::INSTRUMENTS.check(header.word(72))?);
    let (mut body, mut parts) = (header.part(body_at, usize::MAX), Parts::default());
    if version >= INTERLEAVED_VERSION {
        parts.read_patterns(&mut body, pattern_count, channels, version)?;
    }
    while parts.instruments.len() < instrument_count && !body.0.is_empty() {
        let first_sample = parts.samples.len();
        parts.read_instrument(&mut body)?;
        if version >= INTERLEAVED_VERSION {
            parts.read_frames(&mut body, first_sample);
        }
    }
    if version < INTERLEAVED_VERSION {
        parts.read_patterns(&mut body, pattern_count, channels, version)?;
        parts.read_frames(&mut body, 0);
    }
    let Parts { patterns, instruments, samples, traces, .. } = parts;
    let missing = instruments.len() + 1..=instrument_count;
    let mut cells = patterns.iter().flat_map(|pattern| &pattern.cells);
    if cells.any(|cell| missing.contains(&cell.instrument.into())) {
        return Err(ModuleError::Truncated("instruments"));
    }
    let compatibility = Compatibility::of(header, body, traces);
    let properties = compatibility.properties;
    let mut cells = patterns.iter().flat_map(|pattern| &pattern.cells);
    let extensions = [
        (compatibility.has_plug_ins, "OpenMPT's plug-ins"),
        (
            compatibility.is_from_modplug() && cells.any(|&cell| effects::is_extension(cell)),
            "OpenMPT's own effects",
        ),
    ];
    let omissions = extensions.into_iter().filter(|it| it.0).map(|it| Omission::Extension(it.1));
    let or_else = |value, default| if value == 0 { default } else { value };
    // FastTracker 2 plays a song with no orders as if it had one.
    let list = if order_count == 0 { &[0] } else { header.part(ORDERS_AT, order_count).0 };
    let orders = list.iter().map(|&pattern| match pattern {
        _ if usize::from(pattern) < patterns.len() => Order::Pattern(pattern),
        u8::MAX if compatibility.has_end_markers() => Order::End,
        _ => Order::Skip,
    });
    let module = Module {
        title: header.part(17, 20).0,
        rules: Rules::FastTracker,
        loop_row_carries: compatibility.has(Quirk::LoopRowCarries),
        jumps_leave_loops: compatibility.has(Quirk::JumpsLeaveLoops),
        channels,
        speed: Limit::SPEED.check(or_else(header.word(76), 6))? as u8,
        tempo: (Limit::TEMPO.check(or_else(header.word(78), 125))? as u16).max(MIN_TEMPO.into()),
        tempo_mode: properties.tempo_mode(0),
        global_volume: properties
            .number(b"DGV.")
            .map_or(FULL_VOLUME, |it| it.min(256).div_ceil(4) as i32),
        gain: compatibility
            .mix_levels
            .gain(properties.number(b"SPA.").unwrap_or(DEFAULT_PREAMP), channels),
        omissions: omissions.collect(),
        orders: orders.collect(),
        restart: if header.word(66) < order_count { header.word(66) } else { 0 },
        patterns,
        samples,
        song_effect: match compatibility.has(Quirk::NoExtensions) {
            true => effects::song_effect,
            false => effects::extended_song_effect,
        },
    };
    let scale = Scale {
        linear: header.word(74) & 1 != 0,
        coarse: compatibility.has(Quirk::CoarseFinetune),
        fast_tracker: compatibility.has(Quirk::Periods),
    };
    Ok(Xm { module, scale, compatibility, instruments })
}

/// What follows the header.
#[derive(Default)]
struct Parts<'f> {
    patterns: Vec<Pattern>,
    instruments: Vec<Instrument>,
    samples: Vec<Sample<'f>>,
    /// What each sample takes in the file.
    sample_bytes: Vec<usize>,
    traces: Traces,
}

impl<'f> Parts<'f> {
    fn read_patterns(
        &mut self,
        body: &mut Fields<'f>,
        count: usize,
        channels: usize,
        version: usize,
    ) -> Result<(), ModuleError> {
        let mut take = |length| match body.take(length) {
            taken if taken.0.len() == length => Ok((taken, body.long(0))),
            _ => Err(ModuleError::Truncated("patterns")),
        };
        let (_, mut header_bytes) = take(0)?;
        for _ in 0..count {
            let (header, _) = take(header_bytes.max(8))?;
            let (rows, size) = match (version, header.word(5)) {
                (0x102, _) => (usize::from(header.byte(5)) + 1, header.word(6)),
                (_, 0) => (64, header.word(7)),
                (_, rows) => (Limit::ROWS.check(rows)?, header.word(7)),
            };
            let mut packed;
            (packed, header_bytes) = take(size)?;
            let cells = std::iter::from_fn(|| (!packed.0.is_empty()).then(|| cell(&mut packed)));
            let cells = cells.take(rows * channels).collect();
            self.patterns.push(Pattern { rows, cells });
        }
        Ok(())
    }

    fn read_instrument(&mut self, body: &mut Fields<'f>) -> Result<(), ModuleError> {
        let header = body.take(if body.long(0) == 0 { INSTRUMENT_BYTES } else { body.long(0) });
        let mut instrument = Instrument {
            keyboard: (33..33 + 96).map(|at| header.byte(at)).collect(),
            sample_settings: Vec::new(),
            volume: envelope(header, 129, [225, 227, 233]),
            pan: envelope(header, 177, [226, 230, 234]),
            vibrato: AutoVibrato {
                shape: header.byte(235),
                sweep: header.byte(236),
                depth: header.byte(237),
                speed: header.byte(238),
            },
            fade_out: header.word(239) as i32,
        };
        if header.word(27) == 0 {
            self.traces.modplug |= (header.long(0), header.long(29)) == (INSTRUMENT_BYTES, 0);
        } else {
            // Whether it plays through MIDI, and on what channel and program.
            self.traces.not_modplug |= header.long(241) != 0;
        }
        for _ in 0..header.word(27) {
            let header = body.take(SAMPLE_HEADER_BYTES);
            if header.0.len() < SAMPLE_HEADER_BYTES {
                return Err(ModuleError::Truncated("instruments"));
            }
            self.traces.not_modplug |= !matches!(header.byte(17), 0 | ADPCM);
            instrument.sample_settings.push(SampleSettings {
                sample: Some(self.samples.len()),
                volume: i32::from(header.byte(12)).min(FULL_VOLUME),
                finetune: header.byte(13).cast_signed().into(),
                pan: header.byte(15).into(),
                transpose: header.byte(16).cast_signed().into(),
            });
            let (sample, bytes) = sample(header);
            self.samples.push(sample);
            self.sample_bytes.push(bytes);
        }
        self.instruments.push(instrument);
        Ok(())
    }

    fn read_frames(&mut self, body: &mut Fields<'f>, first_sample: usize) {
        let samples = self.samples[first_sample..].iter_mut();
        for (sample, &bytes) in samples.zip(&self.sample_bytes[first_sample..]) {
            let data = body.take(bytes);
            sample.data = data.0.into();
            if data.0.is_empty() && sample.frames != 0 {
                sample.fault = Some(ModuleError::Truncated("samples"));
            } else if data.part(4, 4).0 == b"OggS" {
                sample.fault = Some(ModuleError::Unsupported("OggMod's Vorbis samples"));
            }
        }
    }
}

fn cell(packed: &mut Fields) -> Cell {
    let has = if packed.byte(0) & 0x80 != 0 { packed.take_byte() } else { 0x1F };
    let [note, instrument, volume, effect, parameter] =
        std::array::from_fn(|field| if has >> field & 1 != 0 { packed.take_byte() } else { 0 });
    Cell { note: if note <= KEY_OFF { note } else { 0 }, instrument, volume, effect, parameter }
}

/// The sample with no data yet, and the bytes that its data takes.
fn sample(header: Fields<'_>) -> (Sample<'_>, usize) {
    let (bytes, flags) = (header.long(0), header.byte(14));
    let depth = if flags & 0x10 != 0 { Depth::Sixteen } else { Depth::Eight };
    let stereo = flags & 0x20 != 0;
    let frames = |bytes: usize| bytes >> depth as u8 >> u8::from(stereo);
    let repeat = frames(header.long(4))..frames(header.long(4) + header.long(8));
    let adpcm = header.byte(17) == ADPCM && flags & 0x30 == 0;
    let semitones =
        f64::from(header.byte(16).cast_signed()) + f64::from(header.byte(13).cast_signed()) / 128.0;
    let sample = Sample {
        label: Label {
            name: header.part(18, 22).0,
            rate_hz: MIDDLE_HZ * (semitones / 12.0).exp2(),
        },
        coding: if adpcm { Coding::Adpcm } else { Coding::Delta },
        depth,
        stereo,
        frames: frames(bytes),
        repeat: if flags & 3 != 0 { repeat } else { 0..0 },
        loop_mode: if flags & 2 != 0 { LoopMode::PingPong } else { LoopMode::Forward },
        ..Sample::EMPTY
    };
    (sample, if adpcm { adpcm::size(bytes) } else { bytes })
}

/// The sustain point is followed by the loop's two.
fn envelope(header: Fields, points_at: usize, fields: [usize; 3]) -> Option<Envelope> {
    let [count_at, sustain_at, flags_at] = fields;
    let (count, flags) = (header.byte(count_at).min(ENVELOPE_POINTS), header.byte(flags_at));
    let point = |at| (header.word(at) as u32, header.word(at + 2).min(64) as u8);
    let points = ordered_ticks((points_at..).step_by(4).take(count.into()).map(point));
    let place = |at, flag: u8| {
        points.get(usize::from(header.byte(at))).filter(|_| flags & flag != 0).map(|it| it.0)
    };
    let sustain = place(sustain_at, 2);
    let repeat = place(sustain_at + 1, 4).zip(place(sustain_at + 2, 4)).filter(|it| it.0 <= it.1);
    (flags & 1 != 0 && count != 0).then_some(Envelope { points, sustain, repeat })
}
