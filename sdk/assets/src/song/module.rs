//! What XM, S3M and IT have in common. Each format gives a [`Module`] and a [`ChannelState`].

use super::error::{Limit, ModuleError};
use super::filter::Filter;
use super::omission::Omission;
use super::sample::Sample;

pub const FULL_VOLUME: i32 = 64;
/// The rate of middle C, for a sample that is not retuned.
pub const MIDDLE_HZ: f64 = 8363.0;

/// One channel of one row. Only its format gives the numbers a meaning; all zero is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell {
    pub note: u8,
    pub instrument: u8,
    pub volume: u8,
    pub effect: u8,
    pub parameter: u8,
}

/// What an effect asks of the whole song.
#[derive(Clone, Copy)]
pub enum SongEffect {
    Speed(u8),
    Tempo(u16),
    /// On each tick but the first; zero keeps the last.
    TempoSlide(i8),
    Jump(u8),
    Break(u8),
    LoopStart,
    Loop(u8),
    RowDelay(u8),
    TickDelay(u8),
    Marker(u8),
}

pub struct Pattern {
    pub rows: usize,
    /// Row after row. Those that are missing at the end are empty.
    pub cells: Vec<Cell>,
}

/// An entry of the order list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// One that the module has.
    Pattern(u8),
    Skip,
    End,
}

/// The order list of an S3M or IT that has so many patterns, less the markers at its end.
pub fn orders(list: &[u8], patterns: usize) -> Result<Vec<Order>, ModuleError> {
    let listed = list.iter().rposition(|&order| order < 254).map_or(0, |last| last + 1);
    let orders = list[..Limit::ORDERS.check(listed)?].iter().map(|&order| match order {
        255 => Order::End,
        pattern if usize::from(pattern) < patterns.min(254) => Order::Pattern(pattern),
        _ => Order::Skip,
    });
    Ok(orders.collect())
}

/// Whose rules the jumps, loops and delays follow.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "they are the trackers' names")]
pub enum Rules {
    FastTracker,
    ScreamTracker,
    ImpulseTracker,
}

/// What a tempo counts. The last two are OpenMPT's.
#[derive(Clone, Copy)]
pub enum TempoMode {
    /// Beats of 24 ticks in a minute.
    Classic,
    TicksPerSecond,
    /// Beats of so many rows in a minute, whatever the speed.
    RowsPerBeat(usize),
}

pub struct Module<'f> {
    pub title: &'f [u8],
    pub rules: Rules,
    /// After a loop, the next pattern starts on the loop's first row.
    pub loop_row_carries: bool,
    /// A jump or break on a loop's row is taken at once, rather than when the loop has run out.
    pub jumps_leave_loops: bool,
    pub channels: usize,
    pub speed: u8,
    pub tempo: u16,
    pub tempo_mode: TempoMode,
    pub global_volume: i32,
    /// How loud its voices are beside those of a four-channel MOD.
    pub gain: f64,
    pub orders: Vec<Order>,
    /// The order that follows the last.
    pub restart: usize,
    pub patterns: Vec<Pattern>,
    pub samples: Vec<Sample<'f>>,
    pub song_effect: fn(Cell) -> Option<SongEffect>,
    /// Those that its file shows.
    pub omissions: Vec<Omission>,
}

impl Module<'_> {
    fn pattern(&self, order: usize) -> Option<&Pattern> {
        match self.orders.get(order)? {
            Order::Pattern(pattern) => self.patterns.get(usize::from(*pattern)),
            Order::Skip | Order::End => None,
        }
    }

    pub fn rows(&self, order: usize) -> usize {
        self.pattern(order).map_or(0, |pattern| pattern.rows)
    }

    /// The row's cells, less any empty ones at its end.
    pub fn row(&self, order: usize, row: usize) -> &[Cell] {
        let rows = self.pattern(order).and_then(|it| it.cells.chunks(self.channels).nth(row));
        rows.unwrap_or_default()
    }

    /// The row's song_effects, with the channel of each.
    pub fn song_effects(
        &self,
        order: usize,
        row: usize,
    ) -> impl Iterator<Item = (usize, SongEffect)> {
        let cells = self.row(order, row).iter().enumerate();
        cells.filter_map(|(channel, &cell)| Some((channel, (self.song_effect)(cell)?)))
    }
}

/// Where a row has got to.
#[derive(Clone, Copy)]
pub struct Tick {
    /// From 0, and from 0 again each time that a row delay repeats the row.
    pub number: u8,
    pub speed: u8,
    /// A row delay is repeating the row.
    pub repeated: bool,
}

/// A change of what a voice plays. Samples are indices into the module's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Start { sample: usize, offset: usize },
    Swap(usize),
    Stop,
}

impl Trigger {
    pub fn sample(self) -> Option<usize> {
        match self {
            Self::Start { sample, .. } | Self::Swap(sample) => Some(sample),
            Self::Stop => None,
        }
    }
}

/// How a voice plays its sample.
#[derive(Clone, Copy, PartialEq)]
pub struct VoiceParameters {
    pub rate_hz: f64,
    /// The note's volume, from 0 to 1.
    pub gain: f64,
    /// Its envelope and fade, from 0 to 1.
    pub level: f64,
    /// From 0 (left) to 1 (right), with the two speakers' gains adding up to `gain`.
    pub pan: f64,
    /// It is baked into the sample before the song is packed.
    pub filter: Option<Filter>,
}

impl VoiceParameters {
    pub const SILENT: Self = Self { rate_hz: 0.0, gain: 0.0, level: 0.0, pan: 0.0, filter: None };

    /// Whether the player would give it any volume. That is in 256ths, rounded.
    pub fn is_audible(&self) -> bool {
        self.gain * self.level >= 0.5 / 256.0
    }
}

/// A voice on one tick.
pub struct VoiceTick {
    pub trigger: Option<Trigger>,
    /// It has a sample that has not run out.
    pub is_playing: bool,
    pub parameters: VoiceParameters,
}

impl VoiceTick {
    pub const IDLE: Self =
        Self { trigger: None, is_playing: false, parameters: VoiceParameters::SILENT };
}

/// One channel, played by its tracker's rules.
pub trait ChannelState {
    /// Runs one tick of `cell`.
    fn play(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32);

    /// Ends the tick, which lasts `seconds`, once every channel has played it. Gives each of the
    /// channel's voices, which keep their order from tick to tick.
    fn sound(&mut self, global_volume: i32, seconds: f64) -> impl Iterator<Item = VoiceTick>;
}
