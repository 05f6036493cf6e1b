//! Lays out a recorded song.

use std::collections::HashMap;

use bytemuck::{bytes_of, cast_slice};
use tinpan::sample::Depth;
use tinpan::tracker::effect;
use tinpan::tracker::format::{
    END_OF_ROW, HAS_EFFECT, HAS_NOTE, Header, Instrument, Le16, Le32, Quirks, Run, Tuning,
};
use tinpan::tracker::track::{FIRST_RATE, LOWEST_HZ, OCTAVE, RATE_SPACING, STEP_BYTES};

use super::error::{Limit, ModuleError};
use super::module::{Module, SongEffect};
use super::perform::Performance;
use super::record::{Recorder, lowest_hz};
use super::sample::Sample;
use super::steps::{self, SplitNote};
use super::traversal::{Sequel, Tune, Visit};

/// The prepared song. No sample is stored deeper than `depth`.
pub fn prepare(performance: &Performance, depth: Depth) -> Result<Vec<u8>, ModuleError> {
    let Performance { module, tunes, tracks, samples, .. } = performance;
    let mut recorder = Recorder::default();
    let mut takes = Vec::<Vec<Vec<SplitNote>>>::new();
    for tracks in tracks {
        let mut parted = |note| Ok(SplitNote::new(&recorder.record(note)?));
        let take = tracks.iter().map(|notes| notes.iter().map(&mut parted).collect());
        takes.push(take.collect::<Result<_, ModuleError>>()?);
    }

    let run_count = tunes.iter().map(|tune| {
        let borrowed = usize::from(matches!(tune.sequel, Sequel::Order(_)));
        tune.passes.iter().flat_map(|pass| runs_of(pass)).count() + borrowed
    });
    let tables_end = size_of::<Header>()
        + run_count.sum::<usize>() * size_of::<Run>()
        + recorder.samples.len() * size_of::<Instrument>()
        + size_of::<Tuning>()
        + module.orders.len() * size_of::<Le16>();
    let mut song =
        Writer { module, bytes: vec![0; tables_end], places: HashMap::new(), runs: vec![] };
    steps::write_automation(takes.iter_mut().flatten().flatten(), &mut song.bytes);
    for (tune, take) in tunes.iter().zip(&takes) {
        song.add_tune(tune, take);
        Limit::TRACK_BYTES.check(song.bytes.len())?;
    }
    song.bytes.resize((song.bytes.len() + STEP_BYTES).next_multiple_of(4), 0);
    let samples = recorder.samples.iter().map(|&sample| &samples[sample]);
    let instruments =
        samples.map(|it| song.add_sample(it, depth)).collect::<Result<Vec<_>, _>>()?;
    Ok(song.finish(performance.voices(), &instruments, &tunes[0]))
}

fn runs_of(visits: &[Visit]) -> impl Iterator<Item = &[Visit]> {
    visits.chunk_by(|_, next| !next.opens_run && next.row % 256 != 0)
}

struct Writer<'s> {
    module: &'s Module<'s>,
    bytes: Vec<u8>,
    /// Of each track and list of rows that has been written.
    places: HashMap<Vec<u8>, u32>,
    runs: Vec<Run>,
}

impl Writer<'_> {
    fn place(&mut self, bytes: Vec<u8>) -> u32 {
        *self.places.entry(bytes).or_insert_with_key(|bytes| {
            self.bytes.extend(bytes);
            (self.bytes.len() - bytes.len()) as u32
        })
    }

    /// The first run of `order`, or for a marker in the order list that of the order after it.
    fn entry(&self, order: usize) -> usize {
        let run = |order| self.runs.iter().position(|run| usize::from(run.order) == order);
        (order..self.module.orders.len()).find_map(run).unwrap_or(0)
    }

    fn add_tune(&mut self, tune: &Tune, take: &[Vec<SplitNote>]) {
        let (mut openings, mut now) = (Vec::new(), 0);
        for pass in &tune.passes {
            let opening = self.runs.len();
            runs_of(pass).for_each(|visits| self.add_run(visits, take, &mut now));
            self.runs[opening].flags |= if openings.is_empty() { Run::OPENS } else { Run::REPEATS };
            openings.push(opening as u16);
        }
        let last = self.runs.len() - 1;
        match tune.sequel {
            Sequel::Pass(pass) => self.runs[last].next = Le16::new(openings[pass]),
            Sequel::Order(order) => {
                let entry = self.runs[self.entry(order)];
                self.runs.push(Run { flags: entry.flags & !Run::OPENS | Run::REPEATS, ..entry });
            }
        }
    }

    fn add_run(&mut self, visits: &[Visit], take: &[Vec<SplitNote>], now: &mut u32) {
        let ticks = *now..*now + visits.iter().map(Visit::ticks).sum::<usize>() as u32;
        *now = ticks.end;
        let mut rows = Vec::new();
        for notes in take {
            let [low, middle, high, _] =
                self.place(steps::track(notes, ticks.clone())).to_le_bytes();
            rows.extend([HAS_NOTE | HAS_EFFECT, low, middle, effect::TRACK, high]);
        }
        let (mut speed, mut tempo) = (0u8, 0);
        for visit in visits {
            let timing = [
                (effect::SPEED, visit.speed.into(), speed.into()),
                (effect::TEMPO, visit.tempo, tempo),
                (effect::ROW_DELAY, visit.repeats.into(), 0),
            ];
            for (code, value, _) in timing.into_iter().filter(|(_, value, before)| value != before)
            {
                let [low, high] = value.to_le_bytes();
                rows.extend([HAS_EFFECT | high, code, low]);
            }
            (speed, tempo) = (visit.speed, visit.tempo);
            for (_, song_effect) in self.module.song_effects(visit.order, visit.row) {
                if let SongEffect::Marker(value) = song_effect {
                    rows.extend([HAS_EFFECT, effect::MARKER, value]);
                }
            }
            rows.push(END_OF_ROW);
        }
        let Visit { order, row, speed, tempo, .. } = visits[0];
        let offset = Le32::new(self.place(rows));
        self.runs.push(Run {
            offset,
            next: Le16::new(self.runs.len() as u16 + 1),
            order: order as u8,
            first_row: row as u8,
            last_row: (row + visits.len() - 1) as u8,
            speed,
            tempo: tempo.min(u8::MAX.into()) as u8,
            flags: ((row / 256) as u8) << Run::ROW_PAGE_SHIFT,
        });
    }

    fn add_sample(&mut self, sample: &Sample, most: Depth) -> Result<Instrument, ModuleError> {
        let depth = if most == Depth::Eight { most } else { sample.depth };
        let (offset, shape) = (self.bytes.len(), sample.layout().shape());
        Limit::SAMPLE_BYTES.check(offset + ((shape.stored_frames() as usize) << depth as u8))?;
        self.bytes.extend(sample.stored(depth));
        Ok(Instrument { depth: depth as u8, ..Instrument::new(offset as u32, shape) })
    }

    fn finish(mut self, channels: usize, instruments: &[Instrument], tune: &Tune) -> Vec<u8> {
        let deep = instruments.iter().any(|it| it.depth == Depth::Sixteen as u8);
        let quirks = Quirks(
            Quirks::RECORDED | Quirks::LONG_STARTS | if deep { Quirks::SIXTEEN_BIT } else { 0 },
        );
        let lengths =
            tune.passes[0].iter().map(|it| it.ticks() as f64 * it.tick_seconds() * 1000.0);
        let header = Header {
            size: Le32::new(self.bytes.len() as u32),
            duration_ms: Le32::new(lengths.sum::<f64>().round() as u32),
            runs: Le16::new(self.runs.len() as u16),
            instruments: Le16::new(instruments.len() as u16),
            tunings: Le16::new(1),
            orders: Le16::new(self.module.orders.len() as u16),
            tracker_channels: self.module.channels as u8,
            ..Header::new(self.module.title, channels as u8, quirks)
        };
        let mut tables = bytes_of(&header).to_vec();
        tables.extend(cast_slice::<_, u8>(&self.runs));
        tables.extend(cast_slice::<_, u8>(instruments));
        tables.extend(bytes_of(&rates()));
        let entries = (0..self.module.orders.len()).map(|order| self.entry(order) as u16);
        tables.extend(entries.flat_map(u16::to_le_bytes));
        self.bytes[..tables.len()].copy_from_slice(&tables);
        self.bytes
    }
}

fn rates() -> Tuning {
    let periods = std::array::from_fn(|index| {
        let octaves = index as f64 * f64::from(RATE_SPACING) / f64::from(OCTAVE);
        let scale = lowest_hz() / f64::from(LOWEST_HZ);
        Le16::new((f64::from(FIRST_RATE) * scale * octaves.exp2()).round() as u16)
    });
    let none = Le16::new(0);
    Tuning { min_period: none, max_period: none, notes: none, periods }
}
