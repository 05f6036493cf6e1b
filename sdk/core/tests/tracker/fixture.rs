//! Makes small MODs, and records what the player does with them.

use tinpan::Song;
use tinpan::sample::Aligned;
use tinpan::tracker::{Command, Player, Position, Repeat, Voices};
use tinpan_songs::module::{Cell, Module, Sample};

pub const C2: u16 = 428;
pub const C3: u16 = 214;

/// Instruments, and their lengths, by which a log tells them apart.
pub const LOOPED: u8 = 1;
pub const QUIET: u8 = 2;
pub const ONE_SHOT: u8 = 3;
pub const SHARP: u8 = 4;
pub const EMPTY: u8 = 5;
const FRAMES: [u32; 4] = [32, 64, 4096, 16];

pub const fn note(period: u16, instrument: u8, effect: u16) -> Cell {
    Cell::new(period, instrument, effect)
}

pub const fn effect(effect: u16) -> Cell {
    Cell::effect(effect)
}

/// With four channels it plays by ProTracker's rules, and with others by the PC trackers'.
pub fn module(channels: usize, patterns: u8, first_channel: &[Cell]) -> Module {
    let mut module = Module::new("Test", channels, patterns);
    let settings = [(64, 0, true), (20, 0, true), (64, 0, false), (64, 4, true)];
    for (frames, (volume, finetune, looped)) in FRAMES.into_iter().zip(settings) {
        let repeat = 0..if looped { frames as usize } else { 0 };
        let frames = (0..frames).map(|frame| frame as i8).collect();
        module.add(Sample { name: "", frames, volume, finetune, repeat });
    }
    for (row, &cell) in first_channel.iter().enumerate() {
        *module.cell(row, 0) = cell;
    }
    module
}

pub fn prepare(file: &[u8]) -> Song<'static> {
    Song::from_mod(file, Box::leak(Box::new(Aligned([0xAA; 1 << 18])))).unwrap()
}

#[derive(Default)]
pub struct Log<'a>(pub Vec<(usize, Command<'a>)>);

impl<'a> Voices<'a> for Log<'a> {
    fn command(&mut self, channel: usize, command: Command<'a>) {
        self.0.push((channel, command));
    }
}

/// What the first channel's voice is told to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// An instrument and an offset.
    Start(u8, u32),
    Swap(u8),
    Stop,
}

/// The first channel on each tick.
#[derive(Default)]
pub struct Trace {
    /// In the Amiga's unit, rounded.
    pub periods: Vec<u16>,
    /// From 0 to 64.
    pub volumes: Vec<u16>,
    pub pans: Vec<i16>,
    /// With the tick of each. The stop that opens a song is left out.
    pub events: Vec<(usize, Event)>,
    pub tempos: Vec<u16>,
}

/// Plays `cells` down the first of four channels, at six ticks a row.
pub fn play(cells: &[Cell]) -> Trace {
    trace(&module(4, 1, cells), 6 * cells.len())
}

/// As [`play`], by the PC trackers' rules.
pub fn play_pc(cells: &[Cell]) -> Trace {
    trace(&module(6, 1, cells), 6 * cells.len())
}

pub fn trace(module: &Module, ticks: usize) -> Trace {
    let mut player = started(module, Repeat::Loop);
    let mut trace = Trace::default();
    let (mut period, mut volume, mut pan) = (0, 0, 0);
    let instrument = |sample: tinpan::sample::Sample| {
        FRAMES.iter().position(|&frames| frames == sample.shape().first_end).unwrap() as u8 + 1
    };
    for tick in 0..ticks {
        let mut log = Log::default();
        trace.tempos.push(player.tick(&mut log).unwrap());
        let commands = log.0.into_iter().filter(|(channel, _)| *channel == 0);
        for (_, command) in commands.skip(usize::from(tick == 0)) {
            let mut record = |event| trace.events.push((tick, event));
            match command {
                Command::Start { sample, offset } => {
                    record(Event::Start(instrument(sample), offset))
                }
                Command::Swap(sample) => record(Event::Swap(sample.map_or(EMPTY, instrument))),
                Command::Stop => record(Event::Stop),
                Command::Pitch(rate) => {
                    period = (3_546_895.0 * 256.0 / f64::from(rate.to_bits())).round() as u16;
                }
                Command::Volume(level) => volume = level.level() / 4,
                Command::Pan(place) => pan = place.place(),
            }
        }
        assert_eq!(player.channel_volume(0).level(), 4 * volume);
        trace.periods.push(period);
        trace.volumes.push(volume);
        trace.pans.push(pan);
    }
    trace
}

pub fn started(module: &Module, repeat: Repeat) -> Player<'static, 32> {
    let mut player = Player::new();
    player.set_repeat(repeat);
    player.start(&prepare(&module.to_bytes())).unwrap();
    player
}

/// The order and row of each row played, up to the song's end or `limit` rows.
pub fn rows(player: &mut Player<'static, 32>, limit: usize) -> Vec<(usize, usize)> {
    let ticks = std::iter::from_fn(|| player.tick(&mut Log::default()).map(|_| player.position()));
    let firsts = ticks.filter(|position| position.tick == 0);
    firsts.map(|Position { order, row, .. }| (order, row)).take(limit).collect()
}
