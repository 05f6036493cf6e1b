//! Follows a MOD's jumps, breaks and pattern loops, so that the player does not have to.

use core::mem::{replace, take};

use super::cells::decode;
use super::dialect::Dialect;
use super::error::ModError;
use super::module::{Family, MAX_ORDERS, Module, ROWS};
use crate::tracker::effect;
use crate::tracker::format::{Le16, MOD_CHANNELS, Run};

/// The most runs in a song. Real songs have about one for each order.
pub const MAX_RUNS: u16 = 4096;

const START_SPEED: u8 = 6;
/// Changes of order after which a loop that was left unfinished counts as abandoned.
const LOOP_PATIENCE: u8 = 4;

/// What a whole walk found.
pub struct Traversal {
    pub runs: u16,
    /// Of the tune that starts at order 0.
    pub duration_ms: u32,
}

/// Gives each run to `found`, with no offset.
///
/// A tune is followed until it comes to a row that was played before. That row is given as a last
/// run with [`Run::REPEATS`], whose end and successor the caller copies from the earlier run. Then
/// the first order that no tune has reached starts another, so that a seek can find it.
pub fn walk(
    module: &Module,
    dialect: &Dialect,
    found: &mut dyn FnMut(u16, Run),
) -> Result<Traversal, ModError> {
    let mut played = [0u64; MAX_ORDERS];
    let mut traversal = Traversal { runs: 0, duration_ms: 0 };
    for start in 0..module.orders.len() {
        if played[start] != 0 {
            continue;
        }
        let mut tune = Tune::starting_at(module, dialect, start as u8);
        loop {
            if traversal.runs == MAX_RUNS {
                return Err(ModError::TooManyJumps);
            }
            let run = Run { next: Le16::new(traversal.runs + 1), ..tune.next_run(&mut played) };
            found(traversal.runs, run);
            traversal.runs += 1;
            if run.flags & Run::REPEATS != 0 {
                break;
            }
        }
        if start == 0 {
            traversal.duration_ms =
                ((tune.microseconds + 500) / 1000).try_into().unwrap_or(u32::MAX);
        }
    }
    Ok(traversal)
}

#[derive(Clone, Copy, Default)]
struct PatternLoop {
    start: u8,
    turns_left: u8,
    patience: u8,
}

/// Where a row sends the song.
#[derive(Default)]
struct Exits {
    order: Option<u8>,
    break_row: Option<u8>,
    loop_row: Option<u8>,
    row_repeats: u8,
}

struct Tune<'t> {
    module: &'t Module<'t>,
    dialect: &'t Dialect,
    order: u8,
    row: u8,
    speed: u8,
    tempo: u8,
    /// For the next run.
    flags: u8,
    loops: [PatternLoop; MOD_CHANNELS],
    microseconds: u64,
}

impl<'t> Tune<'t> {
    fn starting_at(module: &'t Module<'t>, dialect: &'t Dialect, order: u8) -> Self {
        Self {
            module,
            dialect,
            order,
            row: 0,
            speed: START_SPEED,
            tempo: module.tempo(),
            flags: Run::OPENS,
            loops: [PatternLoop::default(); MOD_CHANNELS],
            microseconds: 0,
        }
    }

    fn next_run(&mut self, played: &mut [u64; MAX_ORDERS]) -> Run {
        let mut run = Run { order: self.order, first_row: self.row, ..Run::default() };
        (run.speed, run.tempo) = (self.speed, self.tempo);
        run.flags = take(&mut self.flags);
        let played = &mut played[usize::from(self.order)];
        if self.repeats(*played) {
            run.flags |= Run::REPEATS;
            return run;
        }
        loop {
            *played |= 1 << self.row;
            run.last_row = self.row;
            let exits = self.play_row();
            if self.leave_row(&exits) || self.repeats(*played) {
                return run;
            }
        }
    }

    fn repeats(&self, played_rows: u64) -> bool {
        let looping = self.loops.iter().any(|it| it.turns_left != 0 && it.patience != 0);
        played_rows >> self.row & 1 != 0 && !looping
    }

    fn play_row(&mut self) -> Exits {
        let mut exits = Exits::default();
        let tempo_before = self.tempo;
        let cells = self.module.row(self.module.orders[usize::from(self.order)], self.row);
        let family = self.module.family;
        // The Atari's trackers have one loop for all their channels.
        let one_loop = matches!(family, Family::Octalyser | Family::DigitalTracker);
        let mut has_looped = false;
        for (channel, cell) in cells.enumerate() {
            let pattern_loop = &mut self.loops[if one_loop { 0 } else { channel }];
            let (high, low) = (cell.parameter >> 4, cell.parameter & 15);
            match (cell.effect, high, low) {
                // A jump forgets a break to its left.
                (0xB, ..) => (exits.order, exits.break_row) = (Some(cell.parameter), None),
                (0xD, ..) => exits.break_row = Some(10 * high + low),
                // Digital Tracker heeds only a row's first.
                (0xE, 6, _)
                    if family == Family::DigitalTracker && replace(&mut has_looped, true) => {}
                (0xE, 6, 0) if family == Family::Octalyser && pattern_loop.turns_left != 0 => {}
                (0xE, 6, 0) => pattern_loop.start = self.row,
                (0xE, 6, turns) => {
                    pattern_loop.turns_left =
                        pattern_loop.turns_left.checked_sub(1).unwrap_or(turns);
                    pattern_loop.patience = LOOP_PATIENCE;
                    if pattern_loop.turns_left != 0 {
                        exits.loop_row = Some(pattern_loop.start);
                    } else if one_loop {
                        exits.loop_row = None;
                    }
                }
                _ => match decode(cell, self.dialect) {
                    (effect::SPEED, speed) => self.speed = speed,
                    (effect::TEMPO, tempo) => self.tempo = tempo,
                    (effect::ROW_DELAY, repeats) => exits.row_repeats = repeats,
                    _ => {}
                },
            }
        }
        // As in libopenmpt, a loop runs out before a jump or break on its row is taken.
        if exits.loop_row.is_some() {
            (exits.order, exits.break_row) = (None, None);
        }
        let ticks = u32::from(self.speed) * (u32::from(exits.row_repeats) + 1);
        let first_tempo = if self.dialect.protracker { tempo_before } else { self.tempo };
        self.microseconds += microseconds(1, first_tempo) + microseconds(ticks - 1, self.tempo);
        exits
    }

    /// Moves on, and returns whether that was to anywhere but the row below.
    fn leave_row(&mut self, exits: &Exits) -> bool {
        let breaks = exits.order.is_some() || exits.break_row.is_some();
        if breaks {
            self.enter_order(exits.order.unwrap_or(self.order + 1));
            self.row = exits.break_row.filter(|&row| row < ROWS).unwrap_or(0);
        } else if let Some(row) = exits.loop_row {
            self.row = row;
        } else {
            return self.step();
        }
        // ProTracker steps past the row that it has jumped to while it waits out a row delay.
        if breaks && exits.row_repeats != 0 {
            self.step();
        }
        true
    }

    /// Moves down a row, and returns whether that left the pattern.
    fn step(&mut self) -> bool {
        self.row = (self.row + 1) % ROWS;
        if self.row == 0 {
            let was_last = usize::from(self.order) + 1 == self.module.orders.len();
            self.enter_order(self.order + 1);
            if was_last && self.order == 0 {
                (self.speed, self.tempo, self.flags) =
                    (START_SPEED, self.module.tempo(), Run::RESTARTS);
            }
        }
        self.row == 0
    }

    fn enter_order(&mut self, order: u8) {
        let exists = usize::from(order) < self.module.orders.len();
        self.order = if exists { order } else { self.module.restart() };
        for pattern_loop in &mut self.loops {
            pattern_loop.patience = pattern_loop.patience.saturating_sub(1);
        }
    }
}

fn microseconds(ticks: u32, tempo: u8) -> u64 {
    (u64::from(ticks) * 2_500_000 + u64::from(tempo / 2)) / u64::from(tempo)
}
