//! Plays a module tick by tick, and lists the notes that each voice has to play.

use std::ops::Range;

use super::allocation::{self, Lane};
use super::error::{Limit, ModuleError};
use super::filter;
use super::module::{ChannelState, Module, Tick, Trigger, VoiceParameters, VoiceTick};
use super::omission::Omission;
use super::sample::Sample;
use super::traversal::{self, Tune};

/// All that a voice does from one trigger to the next.
#[derive(Clone)]
pub struct Note {
    /// The tracker's channel.
    pub channel: u8,
    /// From the start of the tune.
    pub tick: u32,
    /// Until the voice's next note.
    pub ticks: u32,
    /// Until it is cut, has run out or has fallen silent for good.
    pub audible_ticks: u32,
    /// Its sample has frames.
    pub trigger: Trigger,
    /// Each with the tick, counted from the note's, on which it starts. Never empty.
    pub changes: Vec<(u32, VoiceParameters)>,
}

impl Note {
    /// The tick of the tune from which it is not heard.
    pub fn end(&self) -> u32 {
        self.tick + self.audible_ticks
    }

    /// The stretch of it that is so many `ticks` from its start, begun by `trigger`.
    pub fn part(&self, ticks: Range<u32>, trigger: Trigger) -> Self {
        let after = |tick| self.changes.partition_point(|(at, _)| *at <= tick);
        let changes = &self.changes[after(ticks.start) - 1..after(ticks.end - 1)];
        Self {
            channel: self.channel,
            tick: self.tick + ticks.start,
            ticks: ticks.end - ticks.start,
            audible_ticks: self.audible_ticks.min(ticks.end).saturating_sub(ticks.start),
            trigger,
            changes: changes.iter().map(|&(at, it)| (at.saturating_sub(ticks.start), it)).collect(),
        }
    }

    /// `tick` counts from the note's.
    pub fn parameters_at(&self, tick: u32) -> VoiceParameters {
        self.changes[self.changes.partition_point(|(at, _)| *at <= tick) - 1].1
    }
}

/// A module as it was played.
pub struct Performance<'m> {
    pub module: &'m Module<'m>,
    pub tunes: Vec<Tune>,
    /// For each tune and each voice, the notes in order. Every tune has all the voices.
    pub tracks: Vec<Vec<Vec<Note>>>,
    /// What the notes' triggers index.
    pub samples: Vec<Sample<'m>>,
    pub omissions: Vec<Omission>,
}

impl<'m> Performance<'m> {
    /// Plays every tune of `module`, with a fresh `channel` for each of its channels.
    pub fn of<C: ChannelState>(
        module: &'m Module<'m>,
        channel: impl Fn(usize) -> C,
        most_voices: usize,
    ) -> Result<Self, ModuleError> {
        let tunes = traversal::tunes(module)?;
        let (mut lanes, mut spent) = (Vec::new(), Spent::default());
        for tune in &tunes {
            let channels = (0..module.channels).map(&channel).collect();
            lanes.push(play(module, tune, channels, &mut spent)?);
        }
        let voices = most_voices.clamp(1, Limit::VOICES.most());
        let notes = lanes.iter_mut().map(|lanes| allocation::steal_voices(lanes, voices)).sum();
        let tracks = allocation::assign_voices(&tunes, lanes, voices);
        let mut played = tracks.iter().flatten().flatten().filter_map(|note| note.trigger.sample());
        let mut omissions = module.omissions.clone();
        omissions
            .extend(played.any(|it| module.samples[it].stereo).then_some(Omission::StereoSamples));
        omissions.extend((notes != 0).then_some(Omission::StolenNotes { notes, voices }));
        let mut performance =
            Self { module, tunes, tracks, samples: module.samples.clone(), omissions };
        let unbaked = filter::bake(&mut performance);
        performance.omissions.extend(unbaked);
        Ok(performance)
    }

    /// At least 1.
    pub fn voices(&self) -> usize {
        self.tracks[0].len()
    }
}

/// By all the tunes so far.
#[derive(Default)]
struct Spent {
    changes: usize,
    voice_ticks: usize,
}

/// Plays all the tune's passes, and follows the notes that then ring on into the next.
fn play(
    module: &Module,
    tune: &Tune,
    mut channels: Vec<impl ChannelState>,
    spent: &mut Spent,
) -> Result<Vec<Lane>, ModuleError> {
    let mut lanes = vec![Vec::<Lane>::new(); channels.len()];
    let (mut now, mut global_volume, end) = (0, 0, tune.ticks());
    for visit in tune.visits_with_sequel() {
        let is_over = |lane: &Lane| lane.last().is_none_or(|note| note.tick >= end);
        if now >= end && lanes.iter().flatten().all(is_over) {
            break;
        }
        if visit.resets {
            global_volume = module.global_volume;
        }
        let cells = module.row(visit.order, visit.row);
        for count in 0..visit.ticks() {
            let number = (count % usize::from(visit.speed)) as u8;
            let tick = Tick { number, speed: visit.speed, repeated: count != usize::from(number) };
            for (index, channel) in channels.iter_mut().enumerate() {
                channel.play(
                    cells.get(index).copied().unwrap_or_default(),
                    tick,
                    &mut global_volume,
                );
            }
            for (index, (channel, lanes)) in (0..).zip(channels.iter_mut().zip(&mut lanes)) {
                for (lane, voice) in channel.sound(global_volume, visit.tick_seconds()).enumerate()
                {
                    if lane == lanes.len() {
                        lanes.push(Lane::new());
                    }
                    spent.voice_ticks += 1;
                    spent.changes +=
                        usize::from(append(module, &mut lanes[lane], index, now, &voice)?);
                }
            }
            Limit::CHANGES.check(spent.changes)?;
            Limit::VOICE_TICKS.check(spent.voice_ticks)?;
            now += 1;
        }
    }
    Ok(lanes.into_iter().flatten().collect())
}

/// Adds a tick to `lane`, and says whether anything changed.
fn append(
    module: &Module,
    lane: &mut Lane,
    channel: u8,
    now: u32,
    voice: &VoiceTick,
) -> Result<bool, ModuleError> {
    if let Some(mut trigger) = voice.trigger {
        if let Some(sample) = trigger.sample().map(|index| &module.samples[index]) {
            sample.fault.map_or(Ok(()), Err)?;
            if sample.end() == 0 {
                trigger = Trigger::Stop;
            }
        }
        lane.push(Note {
            channel,
            tick: now,
            ticks: 0,
            audible_ticks: 0,
            trigger,
            changes: vec![],
        });
    }
    let Some(note) = lane.last_mut() else { return Ok(false) };
    let stops = note.trigger == Trigger::Stop;
    let parameters = if stops { VoiceParameters::SILENT } else { voice.parameters };
    // Once its sample has run out a note stays as it was, in case the program slows its pitch.
    let is_new =
        note.changes.last().is_none_or(|(_, last)| *last != parameters && voice.is_playing);
    if is_new {
        note.changes.push((note.ticks, parameters));
    }
    note.ticks += 1;
    if voice.is_playing && parameters.is_audible() {
        note.audible_ticks = note.ticks;
    }
    Ok(is_new)
}
