//! Lays out a prepared song and writes it.

use bytemuck::Pod;

use super::dialect::{Conventions, Dialect};
use super::error::ModError;
use super::inversion::{Inverter, Mask, States};
use super::module::{Module, ROWS};
use super::samples::Recording;
use super::traversal::{self, Traversal};
use super::{cells, scale};
use crate::tracker::format::{Cell, Header, Instrument, Le16, Le32, Run, Tuning, split_records};

/// A song this long, with slow tempos, more likely means them as long rows.
const SUSPICIOUS_DURATION_MS: u32 = 8 * 60 * 1000;

const RUNS_AT: usize = size_of::<Header>();

/// A MOD that can be prepared, and where each part will go.
pub struct Plan<'m> {
    module: Module<'m>,
    dialect: Dialect,
    traversal: Traversal,
    states: States,
    instruments_at: usize,
    tunings_at: usize,
    orders_at: usize,
    rows_at: usize,
    samples_at: usize,
    size: usize,
}

impl<'m> Plan<'m> {
    pub fn new(file: &'m [u8], conventions: Conventions) -> Result<Self, ModError> {
        let module = Module::parse(file)?;
        let mut dialect = Dialect::of(&module, conventions);
        if dialect.has_synthesised_instruments(&module) {
            return Err(ModError::Unsupported("StarTrekker's synthesised instruments"));
        }
        let traversal = choose_timing(&module, &mut dialect)?;
        let states = States::of(&module, &dialect)?;

        let instruments_at = RUNS_AT + usize::from(traversal.runs) * size_of::<Run>();
        let tunings_at =
            instruments_at + instruments(&dialect, &states).count() * size_of::<Instrument>();
        let orders_at = tunings_at + dialect.finetunes.count() * size_of::<Tuning>();
        let rows_at = orders_at + module.orders.len() * size_of::<Le16>();
        let mut row_bytes = 0;
        if states.count() == 0 {
            row_bytes = module.patterns().map(|it| packed_size(&module, &dialect, it)).sum();
        } else {
            pack_runs(&module, &dialect, &states, &mut |_, _| row_bytes += 1)?;
        }
        let samples_at = (rows_at + row_bytes + size_of::<Cell>()).next_multiple_of(4);
        let mut size = samples_at;
        for (sample, _) in instruments(&dialect, &states) {
            if let Some(recording) = Recording::of(&module, &dialect, sample)? {
                size += recording.layout.shape().stored_frames() as usize;
            }
        }
        Ok(Self {
            module,
            dialect,
            traversal,
            states,
            instruments_at,
            tunings_at,
            orders_at,
            rows_at,
            samples_at,
            size,
        })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// `song` is word-aligned and [`Plan::size`] long.
    pub fn write(&self, song: &mut [u8]) -> Result<(), ModError> {
        song[..self.samples_at].fill(0);
        put(song, 0, 0, &self.header());
        for (index, finetune) in self.dialect.finetunes.members().enumerate() {
            put(song, self.tunings_at, index, &scale::tuning(finetune, self.dialect.protracker));
        }
        self.write_runs(song)?;
        if self.states.count() == 0 {
            self.write_rows(song);
        } else {
            self.write_rows_of_each_run(song)?;
        }
        self.write_samples(song)
    }

    fn header(&self) -> Header {
        Header {
            size: Le32::new(self.size as u32),
            duration_ms: Le32::new(self.traversal.duration_ms),
            runs: Le16::new(self.traversal.runs),
            instruments: Le16::new(instruments(&self.dialect, &self.states).count() as u16),
            tunings: Le16::new(self.dialect.finetunes.count() as u16),
            orders: Le16::new(self.module.orders.len() as u16),
            // As libopenmpt has it.
            gain: Le16::new(8 * (256 / self.module.channels as u16).clamp(32, 64)),
            tracker_channels: self.module.channels as u8,
            narrowing: self.dialect.narrowing,
            ..Header::new(
                self.module.title(),
                self.module.used_channels() as u8,
                self.dialect.quirks(),
            )
        }
    }

    fn write_runs(&self, song: &mut [u8]) -> Result<(), ModError> {
        traversal::walk(&self.module, &self.dialect, &mut |index, mut run| {
            let earlier = split_records::<Run>(&song[RUNS_AT..], Le16::new(index)).0;
            let mut in_order = earlier.iter().filter(|other| other.order == run.order).peekable();
            let enters_order = in_order.peek().is_none();
            if run.flags & Run::REPEATS != 0
                && let Some(first_time) = in_order
                    .find(|other| (other.first_row..=other.last_row).contains(&run.first_row))
            {
                (run.last_row, run.next) = (first_time.last_row, first_time.next);
            }
            if enters_order {
                put(song, self.orders_at, run.order.into(), &Le16::new(index));
            }
            put(song, RUNS_AT, index.into(), &run);
        })?;
        Ok(())
    }

    /// Also gives each run the offset of its first row.
    fn write_rows(&self, song: &mut [u8]) {
        let mut at = self.rows_at;
        for pattern in self.module.patterns() {
            let mut offsets = [Le32::default(); ROWS as usize];
            for (row, offset) in (0..).zip(&mut offsets) {
                *offset = Le32::new(at as u32);
                cells::pack_row(&self.module, &self.dialect, (pattern, row), &[], &mut |byte| {
                    song[at] = byte;
                    at += 1;
                });
            }
            let runs = Le16::new(self.traversal.runs);
            for index in 0..runs.get().into() {
                let run = split_records::<Run>(&song[RUNS_AT..], runs).0[index];
                if self.module.orders[usize::from(run.order)] == pattern {
                    let offset = offsets[usize::from(run.first_row)];
                    put(song, RUNS_AT, index, &Run { offset, ..run });
                }
            }
        }
    }

    fn write_rows_of_each_run(&self, song: &mut [u8]) -> Result<(), ModError> {
        let (mut at, mut placed) = (self.rows_at, None);
        pack_runs(&self.module, &self.dialect, &self.states, &mut |run, byte| {
            if placed.replace(run) != Some(run) {
                // The offset is a run's first field.
                let offset_at = RUNS_AT + usize::from(run) * size_of::<Run>();
                song[offset_at..][..4].copy_from_slice(&(at as u32).to_le_bytes());
            }
            song[at] = byte;
            at += 1;
        })
    }

    fn write_samples(&self, song: &mut [u8]) -> Result<(), ModError> {
        let mut at = self.samples_at;
        for (index, (sample, inverted)) in instruments(&self.dialect, &self.states).enumerate() {
            let header = self.module.sample_header(sample.into());
            let recording = Recording::of(&self.module, &self.dialect, sample)?;
            let shape = recording.as_ref().map(|it| it.layout.shape()).unwrap_or_default();
            let instrument = Instrument {
                volume: header.volume,
                tuning: self.dialect.finetunes.rank(header.finetune),
                ..Instrument::new(
                    if recording.is_some() { at as u32 } else { Instrument::EMPTY },
                    shape,
                )
            };
            put(song, self.instruments_at, index, &instrument);
            for frame in recording.iter().flat_map(|it| it.stored_frames(inverted)) {
                song[at] = frame;
                at += 1;
            }
        }
        Ok(())
    }
}

/// The samples in use, then the states that `EFx` gives them.
fn instruments(dialect: &Dialect, states: &States) -> impl Iterator<Item = (u8, Mask)> {
    dialect.samples.members().map(|sample| (sample, Mask::default())).chain(states.iter())
}

/// Under `EFx` a pattern differs each time that it plays, so each run has rows of its own. `put`
/// gets each byte with its run.
fn pack_runs(
    module: &Module,
    dialect: &Dialect,
    states: &States,
    put: &mut dyn FnMut(u16, u8),
) -> Result<(), ModError> {
    let mut inverter = Inverter::new(module, dialect)?;
    traversal::walk(module, dialect, &mut |index, run| {
        for row in inverter.enter(&run) {
            let stand_ins = inverter.play_row(row, &mut |it, mask, _| states.nearest(it, mask).0);
            let place = (inverter.pattern, row);
            cells::pack_row(module, dialect, place, &stand_ins, &mut |byte| put(index, byte));
        }
    })?;
    Ok(())
}

fn choose_timing(module: &Module, dialect: &mut Dialect) -> Result<Traversal, ModError> {
    let traversal = traversal::walk(module, dialect, &mut |_, _| {})?;
    if dialect.may_be_vblank && traversal.duration_ms >= SUSPICIOUS_DURATION_MS {
        dialect.vblank = true;
        let by_vblank = traversal::walk(module, dialect, &mut |_, _| {})?;
        if by_vblank.duration_ms < traversal.duration_ms {
            return Ok(by_vblank);
        }
        dialect.vblank = false;
    }
    Ok(traversal)
}

fn packed_size(module: &Module, dialect: &Dialect, pattern: u8) -> usize {
    let mut size = 0;
    (0..ROWS)
        .for_each(|row| cells::pack_row(module, dialect, (pattern, row), &[], &mut |_| size += 1));
    size
}

/// Writes entry `index` of the table that starts at `table_at`.
fn put<R: Pod>(song: &mut [u8], table_at: usize, index: usize, record: &R) {
    song[table_at + index * size_of::<R>()..][..size_of::<R>()]
        .copy_from_slice(bytemuck::bytes_of(record));
}
