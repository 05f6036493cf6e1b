//! Follows a module's jumps, breaks, loops and changes of speed.

use std::collections::HashSet;

use tinpan::tracker::format::MIN_TEMPO;

use super::error::{Limit, ModuleError};
use super::module::{Module, Order, Rules, SongEffect, TempoMode};

/// One playing of one row.
#[derive(Clone, Copy)]
pub struct Visit {
    pub order: usize,
    pub row: usize,
    /// It does not simply follow the row above.
    pub opens_run: bool,
    /// The tune starts here, or starts over, with the module's own speed, tempo and global volume.
    pub resets: bool,
    pub speed: u8,
    pub tempo: u16,
    pub repeats: u8,
}

impl Visit {
    pub fn ticks(&self) -> usize {
        usize::from(self.speed) * (usize::from(self.repeats) + 1)
    }

    pub fn tick_seconds(&self) -> f64 {
        2.5 / f64::from(self.tempo)
    }
}

/// The song, or one of its subsongs.
pub struct Tune {
    /// Each lasts until it comes to a row that it has played. A repeat can differ from the first
    /// pass in its speed and its pattern loops, so passes go on until one would be like an earlier.
    pub passes: Vec<Vec<Visit>>,
    pub sequel: Sequel,
}

impl Tune {
    /// Of all its passes.
    pub fn ticks(&self) -> u32 {
        self.ticks_before(self.passes.len())
    }

    /// Where it goes back to, unless it leads into another tune.
    pub fn repeat_tick(&self) -> Option<u32> {
        match self.sequel {
            Sequel::Pass(pass) => Some(self.ticks_before(pass)),
            Sequel::Order(_) => None,
        }
    }

    /// All its passes, and the repeat that follows them.
    pub fn visits_with_sequel(&self) -> impl Iterator<Item = &Visit> {
        let repeat = match self.sequel {
            Sequel::Pass(pass) => self.passes.get(pass),
            Sequel::Order(_) => None,
        };
        self.passes.iter().chain(repeat).flatten()
    }

    fn ticks_before(&self, pass: usize) -> u32 {
        self.passes[..pass].iter().flatten().map(Visit::ticks).sum::<usize>() as u32
    }
}

/// What follows a tune's last pass.
#[derive(Clone, Copy)]
pub enum Sequel {
    /// This pass, which is never the first: notes ring on into a repeat.
    Pass(usize),
    /// This order, which is an earlier tune's.
    Order(usize),
}

/// A song that has not settled after so many passes repeats the last.
const MAX_PASSES: usize = 4;

/// The song, then a tune from each order that none before has reached.
pub fn tunes(module: &Module) -> Result<Vec<Tune>, ModuleError> {
    let mut reached = vec![false; module.orders.len()];
    let (mut tunes, mut spent) = (Vec::new(), [Spent::default(); MAX_PASSES]);
    for start in 0..module.orders.len() {
        if reached[start] || !matches!(module.orders[start], Order::Pattern(_)) {
            continue;
        }
        let (mut walk, mut passes, mut openings) = (Walk::new(module, start), vec![], vec![]);
        let sequel = loop {
            passes.push(walk.pass(&reached, &mut spent[passes.len()])?);
            let opening = (walk.order, walk.row, walk.resets, walk.timing, walk.loops.clone());
            match openings.iter().position(|earlier| *earlier == opening) {
                _ if reached[walk.order] => break Sequel::Order(walk.order),
                Some(repeat) => break Sequel::Pass(repeat + 1),
                None if passes.len() == MAX_PASSES => break Sequel::Pass(MAX_PASSES - 1),
                None => openings.push(opening),
            }
        };
        passes.iter().flatten().for_each(|visit| reached[visit.order] = true);
        tunes.push(Tune { passes, sequel });
    }
    if tunes.is_empty() {
        Err(ModuleError::Damaged("the order list names no pattern that the file has"))
    } else {
        Ok(tunes)
    }
}

/// By one pass of every tune so far.
#[derive(Clone, Copy, Default)]
struct Spent {
    ticks: usize,
    runs: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Timing {
    speed: u8,
    tempo: u16,
    tempo_slide: i8,
}

impl Timing {
    /// The nearest tempo that the player has to `tempo`.
    fn classic_tempo(&self, tempo: u16, mode: TempoMode) -> Result<u16, ModuleError> {
        let ticks_per_minute = usize::from(tempo)
            * match mode {
                TempoMode::Classic => return Ok(tempo),
                TempoMode::TicksPerSecond => 60,
                TempoMode::RowsPerBeat(rows) => rows * usize::from(self.speed),
            };
        match Limit::TEMPO.check((ticks_per_minute + 12) / 24)? as u16 {
            tempo if tempo >= MIN_TEMPO.into() => Ok(tempo),
            _ => Err(ModuleError::Unsupported("ticks longer than 78 ms")),
        }
    }

    fn time(&mut self, module: &Module, visit: &mut Visit) {
        if visit.resets {
            (self.speed, self.tempo) = (module.speed, module.tempo);
        }
        let (mut repeats, mut extra_ticks, mut slide) = (None, 0u8, 0);
        for (_, song_effect) in module.song_effects(visit.order, visit.row) {
            match song_effect {
                SongEffect::Speed(speed) => self.speed = speed,
                SongEffect::Tempo(tempo) => self.tempo = tempo,
                SongEffect::TempoSlide(step) => {
                    self.tempo_slide = if step == 0 { self.tempo_slide } else { step };
                    slide = self.tempo_slide;
                }
                // FastTracker heeds a row's last, and the others its first.
                SongEffect::RowDelay(count) => match module.rules {
                    Rules::FastTracker => repeats = Some(count),
                    Rules::ScreamTracker if count == 0 => {}
                    _ => _ = repeats.get_or_insert(count),
                },
                SongEffect::TickDelay(ticks) => extra_ticks = extra_ticks.saturating_add(ticks),
                _ => {}
            }
        }
        (visit.speed, visit.repeats) =
            (self.speed.saturating_add(extra_ticks), repeats.unwrap_or(0));
        visit.tempo = self.tempo;
        if slide != 0 {
            // A row has one tempo: that at which it lasts as long.
            let lengths = (0..visit.ticks()).map(|tick| {
                if tick % usize::from(visit.speed) != 0 {
                    self.tempo =
                        self.tempo.saturating_add_signed(slide.into()).clamp(MIN_TEMPO.into(), 255);
                }
                1.0 / f64::from(self.tempo)
            });
            visit.tempo = (visit.ticks() as f64 / lengths.sum::<f64>()).round() as u16;
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct PatternLoop {
    start: usize,
    turns_left: u8,
}

struct Walk<'s> {
    module: &'s Module<'s>,
    start: usize,
    order: usize,
    row: usize,
    opens_run: bool,
    resets: bool,
    timing: Timing,
    loops: Vec<PatternLoop>,
    /// Where the next pattern starts.
    next_first_row: usize,
}

impl<'s> Walk<'s> {
    fn new(module: &'s Module<'s>, start: usize) -> Self {
        Self {
            module,
            start,
            order: start,
            row: 0,
            opens_run: true,
            resets: true,
            timing: Timing::default(),
            loops: vec![PatternLoop::default(); module.channels],
            next_first_row: 0,
        }
    }

    fn pass(&mut self, reached: &[bool], spent: &mut Spent) -> Result<Vec<Visit>, ModuleError> {
        let (mut visits, mut seen) = (Vec::new(), HashSet::new());
        self.opens_run = true;
        while !reached[self.order] && seen.insert((self.order, self.row, self.turns_left())) {
            let visit = self.visit()?;
            spent.ticks = Limit::TICKS.check(spent.ticks + visit.ticks())?;
            spent.runs = Limit::RUNS.check(spent.runs + usize::from(visit.opens_run))?;
            visits.push(visit);
        }
        Ok(visits)
    }

    fn turns_left(&self) -> Vec<u8> {
        self.loops.iter().map(|it| it.turns_left).collect()
    }

    fn visit(&mut self) -> Result<Visit, ModuleError> {
        let Self { order, row, opens_run, resets, .. } = *self;
        let mut visit = Visit { order, row, opens_run, resets, speed: 0, tempo: 0, repeats: 0 };
        self.timing.time(self.module, &mut visit);
        visit.tempo = self.timing.classic_tempo(visit.tempo, self.module.tempo_mode)?;
        (self.opens_run, self.resets) = (true, false);
        self.leave_row(visit.repeats != 0);
        Ok(visit)
    }

    fn leave_row(&mut self, delayed: bool) {
        let fast_tracker = self.module.rules == Rules::FastTracker;
        let (impulse_tracker, has_one_loop) =
            (self.module.rules == Rules::ImpulseTracker, self.module.rules == Rules::ScreamTracker);
        let (mut jump, mut break_row, mut loop_row) = (None, None, None);
        for (channel, song_effect) in self.module.song_effects(self.order, self.row) {
            // Scream Tracker has one loop for all its channels.
            let pattern_loop = &mut self.loops[if has_one_loop { 0 } else { channel }];
            match song_effect {
                SongEffect::Jump(order) => {
                    jump = Some(usize::from(order));
                    break_row = if fast_tracker { Some(0) } else { break_row };
                }
                SongEffect::Break(row) => break_row = Some(usize::from(row)),
                SongEffect::LoopStart => pattern_loop.start = self.row,
                SongEffect::Loop(turns) => {
                    pattern_loop.turns_left =
                        pattern_loop.turns_left.checked_sub(1).unwrap_or(turns);
                    if pattern_loop.turns_left != 0 {
                        loop_row = Some(pattern_loop.start);
                        break_row = if self.module.jumps_leave_loops {
                            break_row.and(loop_row)
                        } else {
                            break_row
                        };
                        // In Impulse Tracker a loop overrides only the jumps to its left.
                        jump = jump.filter(|_| !impulse_tracker);
                    } else if !fast_tracker {
                        pattern_loop.start = self.row + 1;
                    }
                }
                _ => {}
            }
        }
        let leaves_loop = self.module.jumps_leave_loops || impulse_tracker && jump.is_some();
        if (jump.is_some() || break_row.is_some()) && (leaves_loop || loop_row.is_none()) {
            return self.enter_order(jump.unwrap_or(self.order + 1), break_row.unwrap_or(0));
        }
        if let Some(row) = loop_row {
            self.next_first_row = if self.module.loop_row_carries { row } else { 0 };
            self.row = row + usize::from(fast_tracker && delayed);
        } else {
            (self.row, self.opens_run) = (self.row + 1, false);
        }
        if self.row >= self.module.rows(self.order) {
            let next = self.order + 1;
            self.enter_order(next, self.next_first_row);
            self.resets = self.order == self.start && self.order < next && self.row == 0;
        }
    }

    fn enter_order(&mut self, order: usize, row: usize) {
        let module = self.module;
        let restart = if module.rules == Rules::FastTracker || module.restart != 0 {
            module.restart
        } else {
            self.start
        };
        let left = self.order;
        self.order = module.playable(order).or(module.playable(restart)).unwrap_or(self.start);
        self.row = if row < module.rows(self.order) { row } else { 0 };
        (self.opens_run, self.next_first_row) = (true, 0);
        if module.rules == Rules::ScreamTracker {
            let turns_left = if self.order == left { self.loops[0].turns_left } else { 0 };
            self.loops[0] = PatternLoop { start: 0, turns_left };
        }
    }
}

impl Module<'_> {
    /// The first order from `order` on that has a pattern, unless an end comes first.
    fn playable(&self, order: usize) -> Option<usize> {
        let found = (order..self.orders.len()).find(|&order| self.orders[order] != Order::Skip)?;
        (self.orders[found] != Order::End).then_some(found)
    }
}
