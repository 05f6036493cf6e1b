//! Shares voices among a song's notes, so that it takes only as many as sound at once.
//!
//! Notes come in lanes. A channel has one lane, and one more for each note that it lets ring on
//! behind a newer one. The busiest lanes each have a home voice, which keeps a pattern's tracks
//! alike wherever it plays, and the others borrow voices that are idle.

use std::cmp::Reverse;

use super::module::{Trigger, VoiceParameters};
use super::perform::Note;
use super::traversal::Tune;

/// Notes in order, each of which cuts the one before.
pub type Lane = Vec<Note>;

/// Voices that may be added so that notes can ring across a tune's repeat.
const SPARE_VOICES: usize = 4;

/// Silences the quietest notes wherever more than `most` sound at once, and gives their number.
pub fn steal_voices(lanes: &mut [Lane], most: usize) -> usize {
    let mut starts = Vec::new();
    for (lane, notes) in lanes.iter_mut().enumerate() {
        hold_for_swaps(notes);
        let audible = notes.iter().enumerate().filter(|(_, note)| note.audible_ticks != 0);
        starts.extend(audible.map(|(index, note)| (note.tick, lane, index)));
    }
    starts.sort_unstable();
    let (mut sounding, mut stolen) = (Vec::<(usize, usize)>::new(), 0);
    for (now, lane, index) in starts {
        sounding.push((lane, index));
        sounding.retain(|&(lane, index)| lanes[lane][index].end() > now);
        if sounding.len() > most {
            let (lane, index) = *sounding
                .iter()
                .min_by_key(|&&(lane, index)| importance(&lanes[lane][index], now))
                .expect("there are too many");
            let note = &mut lanes[lane][index];
            note.audible_ticks = now - note.tick;
            note.changes.retain(|(tick, _)| *tick < note.audible_ticks);
            note.changes.push((note.audible_ticks, VoiceParameters::SILENT));
            stolen += 1;
        }
    }
    stolen
}

/// A new note may start from silence, so it outranks all the older ones.
fn importance(note: &Note, now: u32) -> (bool, u32) {
    let parameters = note.parameters_at(now - note.tick);
    (note.tick == now, (parameters.gain * parameters.level * 65536.0) as u32)
}

/// A swap goes on from the note before it, which needs its voice even while it is silent.
fn hold_for_swaps(notes: &mut [Note]) {
    for index in (1..notes.len()).rev() {
        if matches!(notes[index].trigger, Trigger::Swap(_)) && notes[index].audible_ticks != 0 {
            notes[index - 1].audible_ticks = notes[index - 1].ticks;
        }
    }
}

/// Notes of one lane with no silence between them, and any stop that follows. They share a voice.
struct Phrase {
    lane: usize,
    start: u32,
    end: u32,
    notes: Vec<Note>,
}

impl Phrase {
    /// If it is sounding as `tick` begins: its channel, and the age of its note.
    fn ringing_at(&self, tick: u32) -> Option<(u8, u32)> {
        let note = self.notes.iter().rfind(|note| note.tick < tick).filter(|_| self.end >= tick)?;
        Some((note.channel, tick - note.tick))
    }
}

/// Those that start before `end`, in order.
fn phrases(lanes: Vec<Lane>, end: u32) -> Vec<Phrase> {
    let mut phrases = Vec::<Phrase>::new();
    for (lane, notes) in lanes.into_iter().enumerate() {
        for mut note in notes {
            let last = phrases.last_mut().filter(|phrase| phrase.lane == lane);
            match last {
                Some(last) if note.audible_ticks == 0 => {
                    if last.notes.last().is_some_and(|it| it.trigger != Trigger::Stop) {
                        note.trigger = Trigger::Stop;
                        note.changes = vec![(0, VoiceParameters::SILENT)];
                        last.notes.push(note);
                    }
                }
                Some(last) if last.end == note.tick => {
                    last.end = note.end();
                    last.notes.push(note);
                }
                _ if note.audible_ticks == 0 => {}
                _ => phrases.push(Phrase {
                    lane,
                    start: note.tick,
                    end: note.end(),
                    notes: vec![note],
                }),
            }
        }
    }
    phrases.retain(|phrase| phrase.start < end);
    phrases.sort_by_key(|phrase| phrase.start);
    phrases
}

fn most_at_once(phrases: &[Phrase]) -> usize {
    let mut ends = Vec::new();
    let counts = phrases.iter().map(|phrase| {
        ends.retain(|&end| end > phrase.start);
        ends.push(phrase.end);
        ends.len()
    });
    counts.max().unwrap_or(1)
}

/// For each tune and each voice, the notes in order. No more than `most` sound at once.
pub fn assign_voices(tunes: &[Tune], lanes: Vec<Vec<Lane>>, most: usize) -> Vec<Vec<Vec<Note>>> {
    let phrases: Vec<_> =
        tunes.iter().zip(lanes).map(|(tune, lanes)| phrases(lanes, tune.ticks())).collect();
    let least = phrases.iter().map(|phrases| most_at_once(phrases)).max().unwrap_or(1);
    let plan = |voices| -> Vec<_> {
        tunes.iter().zip(&phrases).map(|(tune, phrases)| Plan::new(tune, phrases, voices)).collect()
    };
    let plans = (least..=most.min(least + SPARE_VOICES))
        .map(plan)
        .find(|plans| plans.iter().all(|plan| plan.repeats_cleanly))
        .unwrap_or_else(|| plan(least));
    let tracks = |((tune, phrases), plan): ((&Tune, _), Plan)| plan.tracks(phrases, tune.ticks());
    tunes.iter().zip(phrases).zip(plans).map(tracks).collect()
}

/// Which voice plays each of a tune's phrases.
struct Plan {
    voices: usize,
    voice_of: Vec<usize>,
    /// What rings at the tune's end is on the voices that the repeat expects.
    repeats_cleanly: bool,
}

impl Plan {
    /// `voices` is no fewer than sound at once.
    fn new(tune: &Tune, phrases: &[Phrase], voices: usize) -> Self {
        let (homes, twins) = (home_lanes(phrases, voices), twins(tune, phrases));
        // When each voice's own lane will want it, latest first.
        let starts = |&lane: &usize| -> Vec<u32> {
            phrases.iter().rev().filter(|it| it.lane == lane).map(|it| it.start).collect()
        };
        let mut wanted: Vec<_> = homes.iter().map(starts).collect();
        wanted.resize(voices, Vec::new());
        // For each voice, when it is free, and the phrase that must have it at the tune's end.
        let (mut free_from, mut booked) = (vec![0; voices], vec![None::<usize>; voices]);
        let mut voice_of = Vec::with_capacity(phrases.len());
        for (index, phrase) in phrases.iter().enumerate() {
            for starts in &mut wanted {
                while starts.pop_if(|start| *start < phrase.start).is_some() {}
            }
            let merit = |&voice: &usize| {
                (
                    booked[voice] == Some(index),
                    booked[voice].is_none_or(|later| phrases[later].start >= phrase.end),
                    homes.get(voice) == Some(&phrase.lane),
                    wanted[voice].last().is_none_or(|&start| start >= phrase.end),
                )
            };
            let free = (0..voices).filter(|&voice| free_from[voice] <= phrase.start);
            let voice = free.max_by_key(merit).expect("there is a voice for all that sound");
            free_from[voice] = phrase.end;
            if let Some(&(_, later)) = twins.iter().find(|(earlier, _)| *earlier == index) {
                booked[voice] = Some(later);
            }
            voice_of.push(voice);
        }
        let repeats_cleanly =
            twins.iter().all(|&(earlier, later)| voice_of[earlier] == voice_of[later]);
        Self { voices, voice_of, repeats_cleanly }
    }

    fn tracks(self, phrases: Vec<Phrase>, end: u32) -> Vec<Vec<Note>> {
        let mut tracks = vec![Vec::<Note>::new(); self.voices];
        for (phrase, voice) in phrases.into_iter().zip(self.voice_of) {
            // The new phrase does the work of a stop that would come later.
            tracks[voice].pop_if(|stop| stop.tick >= phrase.start);
            tracks[voice].extend(phrase.notes.into_iter().filter(|note| note.tick < end));
        }
        for track in &mut tracks {
            // The last note may ring through the whole of a repeat.
            let mut next = 2 * end;
            for note in track.iter_mut().rev() {
                note.ticks = next - note.tick;
                note.changes.retain(|(tick, _)| *tick < note.ticks);
                next = note.tick;
            }
        }
        tracks
    }
}

/// The lanes that sound for longest, in their own order.
fn home_lanes(phrases: &[Phrase], voices: usize) -> Vec<usize> {
    let mut ticks = vec![0; phrases.iter().map(|phrase| phrase.lane + 1).max().unwrap_or(0)];
    phrases.iter().for_each(|phrase| ticks[phrase.lane] += phrase.end - phrase.start);
    let mut lanes: Vec<_> = (0..ticks.len()).filter(|&lane| ticks[lane] != 0).collect();
    lanes.sort_by_key(|&lane| Reverse(ticks[lane]));
    lanes.truncate(voices);
    lanes.sort_unstable();
    lanes
}

/// Pairs each phrase that rings into the pass that repeats with the one that takes its place from
/// the second time on. The repeat's tracks end the first, so the second needs the same voice.
fn twins(tune: &Tune, phrases: &[Phrase]) -> Vec<(usize, usize)> {
    let Some(repeat) = tune.repeat_tick() else { return Vec::new() };
    let ringing = |tick| -> Vec<_> {
        let all = phrases.iter().enumerate();
        all.filter_map(|(index, phrase)| Some((index, phrase.ringing_at(tick)?))).collect()
    };
    let (mut earlier, mut later) = (ringing(repeat), ringing(tune.ticks()));
    // A phrase that rings through the whole pass stays where it is.
    later.retain(|(index, _)| {
        let count = earlier.len();
        earlier.retain(|(other, _)| other != index);
        earlier.len() == count
    });
    let twin = |(index, (channel, age)): (usize, (u8, u32))| {
        let alike = (0..earlier.len()).filter(|&at| earlier[at].1.0 == channel);
        let nearest = alike.min_by_key(|&at| earlier[at].1.1.abs_diff(age))?;
        Some((earlier.swap_remove(nearest).0, index))
    };
    later.into_iter().filter_map(twin).collect()
}
