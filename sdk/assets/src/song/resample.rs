//! Fits a performance to a slow machine that mixes 8 bits at one known rate.
//!
//! Such a mixer is about twice as quick for a voice that plays one sample frame to each output
//! frame. So the pitches at which a sample plays longest each get a copy of it at the output rate,
//! as far as a budget allows. The song still plays rightly at any other rate, pitch or tempo.

use std::collections::{BTreeMap, HashSet};

use tinpan::sample::GUARD;
use tinpan::tracker::track::{OCTAVE, OCTAVES};

use super::module::{Trigger, VoiceParameters};
use super::perform::{Note, Performance};
use super::record::lowest_hz;
use super::sample::Sample;

/// The copies may take as many bytes as the song's own samples, within these bounds.
const LEAST_BUDGET: usize = 96 << 10;
const MOST_BUDGET: usize = 512 << 10;

/// A note that strays further than this from its first pitch would lose treble or time on a copy.
const WIDEST_BEND: f64 = 1.5;

/// The mixer reads a copy by whole words, so its loop and its notes' offsets are multiples of this.
const WORD: usize = 4;

/// The most by which a loop's length is rounded: one cent.
const LOOP_TOLERANCE: f64 = 0.000_58;

/// Half a step of the output, as a part of full scale.
const INAUDIBLE: f64 = 1.0 / 256.0;

/// A sample, and the pitch of a track at which it is to have a step of 1.
type Key = (usize, i32);

/// A voice at full volume will have at most `gain` of full scale.
pub fn for_output(performance: &mut Performance, output_hz: f64, gain: f64) {
    let Performance { tracks, samples, .. } = performance;
    let mut sources = BTreeMap::new();
    for note in tracks.iter().flatten().flatten() {
        if let Some(index) = note.trigger.sample() {
            sources.entry(index).or_insert_with(|| Source::new(&samples[index], gain));
        }
    }
    for note in tracks.iter_mut().flatten().flatten() {
        let Some(index) = note.trigger.sample() else { continue };
        note.changes.iter_mut().for_each(|(_, it)| coarsen(it, sources[&index].peak * gain));
    }

    let copies = choose_copies(tracks, &sources, output_hz);
    let copy_of = |note: &Note| key(note).filter(|key| copies.contains(key) && keeps_pitch(note));
    // The other notes that play far above the output rate get smaller samples.
    let mut slowest = BTreeMap::<usize, f64>::new();
    let rest = tracks.iter_mut().flatten().flat_map(|notes| movable(notes));
    for note in rest.filter(|note| copy_of(note).is_none()) {
        let Some(index) = note.trigger.sample() else { continue };
        let lowest = slowest.entry(index).or_insert(f64::MAX);
        *lowest = lowest.min(lowest_rate(note));
    }

    let mut places = BTreeMap::new();
    for note in tracks.iter_mut().flatten().flat_map(|notes| movable(notes)) {
        let Trigger::Start { sample, offset } = note.trigger else { continue };
        let step = match copy_of(note) {
            Some((_, pitch)) => rate_of(pitch) / output_hz,
            None => reduction(slowest[&sample] / output_hz, lowest_rate(note) / output_hz),
        };
        if step == 1.0 {
            continue;
        }
        let sample = *places.entry((sample, step.to_bits())).or_insert_with(|| {
            samples.push(sources[&sample].resampled(step));
            samples.len() - 1
        });
        let offset = (offset as f64 / step) as usize / WORD * WORD;
        note.trigger = Trigger::Start { sample, offset };
        note.changes.iter_mut().for_each(|(_, parameters)| parameters.rate_hz /= step);
    }
}

/// Rounds away what 8 bits cannot tell apart, so that fewer ticks change anything and more voices
/// are centred. `peak` is the most that the voice can have of full scale.
fn coarsen(parameters: &mut VoiceParameters, peak: f64) {
    const PANS: f64 = 16.0;
    /// Half a decibel each.
    const LEVELS_IN_OCTAVE: f64 = 12.0;
    let VoiceParameters { gain, level, pan, .. } = parameters;
    *pan = (*pan * PANS).round() / PANS;
    *level = ((level.log2() * LEVELS_IN_OCTAVE).round() / LEVELS_IN_OCTAVE).exp2();
    if *gain != 0.0 && peak * *gain * *level * pan.max(1.0 - *pan) < INAUDIBLE {
        *level = 0.0;
    }
}

/// The notes that may change their sample. A swap goes on at the pitch of the note before it.
fn movable(notes: &mut [Note]) -> impl Iterator<Item = &mut Note> {
    let is_swap = |note: &Note| matches!(note.trigger, Trigger::Swap(_));
    let alone = notes.chunk_by_mut(move |_, next| is_swap(next)).filter(|notes| notes.len() == 1);
    alone.flatten()
}

fn pitch_of(rate_hz: f64) -> i32 {
    ((rate_hz / lowest_hz()).log2() * f64::from(OCTAVE)).round() as i32
}

fn rate_of(pitch: i32) -> f64 {
    lowest_hz() * (f64::from(pitch) / f64::from(OCTAVE)).exp2()
}

fn key(note: &Note) -> Option<Key> {
    let Trigger::Start { sample, .. } = note.trigger else { return None };
    let rate_hz = note.changes[0].1.rate_hz;
    // The rates that a track can hold.
    let pitches = 0..(OCTAVES * OCTAVE) as i32;
    Some((sample, pitch_of(rate_hz))).filter(|(_, pitch)| pitches.contains(pitch))
}

/// Those at which it is heard.
fn rates(note: &Note) -> impl Iterator<Item = f64> {
    let heard = note.changes.iter().take_while(|(tick, _)| *tick < note.audible_ticks.max(1));
    heard.map(|(_, parameters)| parameters.rate_hz)
}

fn lowest_rate(note: &Note) -> f64 {
    rates(note).fold(f64::MAX, f64::min)
}

/// By how much to shrink a sample for a note whose step is at least `step`, when that of all its
/// notes is at least `least`. The note's step then starts below 2, and nothing audible is lost.
fn reduction(least: f64, step: f64) -> f64 {
    const MOST_OCTAVES: f64 = 8.0;
    // By half octaves, so that songs in a bank often come to the same.
    let base = ((2.0 * least.log2()).floor() / 2.0).clamp(0.0, MOST_OCTAVES);
    // Each further octave takes half as many bytes as the last.
    (base + (step.log2() - base).floor().clamp(0.0, MOST_OCTAVES)).exp2()
}

fn keeps_pitch(note: &Note) -> bool {
    let first = note.changes[0].1.rate_hz;
    rates(note).all(|rate| (1.0 / WIDEST_BEND..WIDEST_BEND).contains(&(rate / first)))
}

/// The copies that save the most time for their bytes.
fn choose_copies(
    tracks: &mut [Vec<Vec<Note>>],
    sources: &BTreeMap<usize, Source>,
    output_hz: f64,
) -> HashSet<Key> {
    let mut savings = BTreeMap::<Key, f64>::new();
    for tune in tracks {
        let crowding = crowding(tune);
        for note in tune.iter_mut().flat_map(|notes| movable(notes)).filter(|it| keeps_pitch(it)) {
            let Some(key) = key(note) else { continue };
            // Once the pitch has moved, the position is no longer on a word.
            let bend = note.changes.iter().find(|(_, it)| pitch_of(it.rate_hz) != key.1);
            let end = note.tick + bend.map_or(u32::MAX, |(tick, _)| *tick).min(note.audible_ticks);
            let ticks = crowding[end as usize] - crowding[note.tick as usize];
            // In cycles a frame: a quicker loop, and nothing to copy to fast memory.
            *savings.entry(key).or_default() += ticks * (2.0 + 1.5 * rate_of(key.1) / output_hz);
        }
    }
    let cost = |(index, pitch): Key| sources[&index].bytes_at(rate_of(pitch) / output_hz);
    let mut ranked: Vec<_> = savings.into_iter().map(|(key, it)| (key, it, cost(key))).collect();
    ranked.retain(|&(_, saving, _)| saving > 0.0);
    ranked.sort_by(|a, b| (b.1 / b.2 as f64).total_cmp(&(a.1 / a.2 as f64)));

    let own_bytes: usize = sources.values().map(|source| source.frames.len()).sum();
    let mut budget = own_bytes.clamp(LEAST_BUDGET, MOST_BUDGET);
    let fits = |(key, _, bytes): (Key, f64, usize)| {
        budget = budget.checked_sub(bytes)?;
        Some(key)
    };
    ranked.into_iter().filter_map(fits).collect()
}

/// For each tick, the sum of the weights of the ticks before it. Games budget for their worst frame,
/// so time saved counts for more in a tick where many voices sound and many notes start.
fn crowding(tune: &[Vec<Note>]) -> Vec<f64> {
    /// Starting a note takes about half as long as mixing a voice for a tick.
    const START: f64 = 0.5;
    let end = tune.iter().flatten().map(Note::end).max().unwrap_or(0);
    // First by how much each tick's work differs from the last one's.
    let mut sums = vec![0.0; end as usize + 1];
    for note in tune.iter().flatten().filter(|note| note.audible_ticks != 0) {
        sums[note.tick as usize] += 1.0 + START;
        sums[note.tick as usize + 1] -= START;
        sums[note.end() as usize] -= 1.0;
    }
    let (mut work, mut total) = (0.0_f64, 0.0);
    for sum in &mut sums {
        work += *sum;
        *sum = total;
        total += work.powi(6);
    }
    sums
}

/// A sample's frames, less any end that is too quiet to hear.
struct Source {
    frames: Vec<i16>,
    /// The loop is the last so many.
    loop_frames: usize,
    /// As a part of full scale.
    peak: f64,
}

impl Source {
    fn new(sample: &Sample, gain: f64) -> Self {
        let (mut frames, loop_frames) = (sample.played(), sample.stored_loop().len());
        let size = |frame: &i16| f64::from(frame.unsigned_abs()) / 32768.0;
        if loop_frames == 0 {
            let last = frames.iter().rposition(|frame| size(frame) * gain >= INAUDIBLE);
            frames.truncate(last.unwrap_or(0) + 1);
        }
        let peak = frames.iter().map(size).fold(0.0, f64::max);
        Self { frames, loop_frames, peak }
    }

    /// At `step`: the frames before the loop, those of the loop, and the turns that these hold.
    fn lengths_at(&self, step: f64) -> (usize, usize, f64) {
        let lead = ((self.frames.len() - self.loop_frames) as f64 / step).ceil() as usize;
        if self.loop_frames == 0 {
            return (lead, 0, 0.0);
        }
        let turn = self.loop_frames as f64 / step;
        let mut turns = (f64::from(GUARD) / turn).ceil();
        loop {
            let frames = (turns * turn / WORD as f64).round() * WORD as f64;
            if (frames - turns * turn).abs() <= frames * LOOP_TOLERANCE {
                return (lead, frames as usize, turns);
            }
            turns += (1.0 / turn).ceil();
        }
    }

    fn bytes_at(&self, step: f64) -> usize {
        let (lead, looped, _) = self.lengths_at(step);
        lead + looped + GUARD as usize
    }

    /// The mean from the position `from` to `to`, with each frame held until the next. That keeps
    /// the brightness that the same sample has when the mixer steps through it.
    fn mean(&self, from: f64, to: f64) -> i16 {
        let loop_start = self.frames.len() - self.loop_frames;
        let weighed = (from as usize..to.ceil() as usize).map(|index| {
            let frame = match self.frames.get(index) {
                Some(&frame) => frame,
                None if self.loop_frames == 0 => 0,
                None => self.frames[loop_start + (index - loop_start) % self.loop_frames],
            };
            f64::from(frame) * (to.min(index as f64 + 1.0) - from.max(index as f64))
        });
        (weighed.sum::<f64>() / (to - from)).round() as i16
    }

    fn resampled(&self, step: f64) -> Sample<'static> {
        let (lead, looped, turns) = self.lengths_at(step);
        let loop_step = turns * self.loop_frames as f64 / looped.max(1) as f64;
        let position = |frame: usize| {
            frame.min(lead) as f64 * step + frame.saturating_sub(lead) as f64 * loop_step
        };
        let frames: Vec<_> =
            (0..lead + looped).map(|at| self.mean(position(at), position(at + 1))).collect();
        Sample::from_frames(&frames, if looped == 0 { 0..0 } else { lead..lead + looped })
    }
}
