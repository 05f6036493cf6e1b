//! Turns notes into the steps of tracks and automation.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use tinpan::tracker::track::{AUTOMATION, BEND, CHANNEL, GAIN, LEVEL, PAN, PITCH, START, WAIT};

use super::record::{Note, Setting};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Step {
    /// From the start of the tune, or in automation from that of its note.
    tick: u32,
    start: Option<(u16, u32)>,
    pitch: Option<u16>,
    bend: Option<i8>,
    channel: Option<u8>,
    gain: Option<u8>,
    level: Option<u8>,
    pan: Option<u8>,
    automation: Option<u32>,
}

impl Step {
    fn at(tick: u32) -> Self {
        Self { tick, ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        *self == Self::at(self.tick)
    }

    fn write(&self, wait: u8, out: &mut Vec<u8>) {
        let flags_at = out.len();
        out.push(0);
        let mut field = |flag: u8, value: Option<u64>, bytes: usize| {
            if let Some(value) = value {
                out[flags_at] |= flag;
                out.extend(&value.to_le_bytes()[..bytes]);
            }
        };
        field(START, self.start.map(|(it, offset)| u64::from(it) | u64::from(offset) << 16), 5);
        field(PITCH, self.pitch.map(u64::from), 2);
        field(BEND, self.bend.map(|it| it.cast_unsigned().into()), 1);
        field(CHANNEL, self.channel.map(u64::from), 1);
        field(GAIN, self.gain.map(u64::from), 1);
        field(LEVEL, self.level.map(u64::from), 1);
        field(PAN, self.pan.map(u64::from), 1);
        field(AUTOMATION, self.automation.map(u64::from), 3);
        // With no flag at all, this would be the end.
        field(WAIT, (wait != 0 || self.is_empty()).then_some(wait.into()), 1);
    }
}

/// Writes `steps`, none of which is before tick `from`, and the end.
fn write_steps(steps: &[Step], from: u32, out: &mut Vec<u8>) {
    let mut pending = Step::at(from);
    for &step in steps {
        while pending.tick < step.tick {
            let ticks = (step.tick - pending.tick).min(256);
            pending.write((ticks - 1) as u8, out);
            pending = Step::at(pending.tick + ticks);
        }
        pending = step;
    }
    if !steps.is_empty() {
        pending.write(0, out);
    }
    out.push(0);
}

fn changed<T: PartialEq>(before: T, after: T) -> Option<T> {
    (before != after).then_some(after)
}

/// A note, split into what its track says and what it can share with others.
pub struct SplitNote {
    tick: u32,
    ticks: u32,
    channel: u8,
    first: Setting,
    last: Setting,
    automation: Vec<Step>,
    automation_at: u32,
    /// Later steps of the track.
    gains: Vec<Step>,
}

impl SplitNote {
    pub fn new(note: &Note) -> Self {
        // Nothing matters after the setting that silences a note for good.
        let heard = note.settings.iter().rposition(|(_, setting)| !setting.is_silent());
        let settings = &note.settings[..heard.map_or(1, |at| note.settings.len().min(at + 2))];
        let (first, last) = (settings[0].1, settings[settings.len() - 1].1);
        // An envelope is worth sharing between notes whose volumes differ.
        let has_envelope = settings.iter().any(|(_, setting)| setting.level != first.level);
        let start = Some((note.instrument, note.offset));
        let mut automation = vec![Step { start, level: Some(first.level), ..Step::at(0) }];
        let mut gains = Vec::new();
        for &[(_, before), (tick, after)] in settings.array_windows() {
            let (rise, gain) =
                (after.pitch.wrapping_sub(before.pitch), changed(before.gain, after.gain));
            let bend = i8::try_from(rise.cast_signed()).ok();
            automation.push(Step {
                pitch: bend.is_none().then_some(rise),
                bend: bend.filter(|&bend| bend != 0),
                gain: gain.filter(|_| !has_envelope),
                level: changed(before.level, after.level),
                pan: changed(before.pan, after.pan),
                ..Step::at(tick)
            });
            automation.pop_if(|step| step.is_empty());
            if has_envelope && gain.is_some() {
                gains.push(Step { gain, ..Step::at(note.tick + tick) });
            }
        }
        Self {
            tick: note.tick,
            ticks: note.ticks,
            channel: note.channel,
            first,
            last,
            automation,
            automation_at: 0,
            gains,
        }
    }
}

/// Appends the notes' automation to `song`. A note shares any automation that begins as its own does,
/// since the next note cuts that short.
pub fn write_automation<'n>(notes: impl Iterator<Item = &'n mut SplitNote>, song: &mut Vec<u8>) {
    /// Of the lists that begin with certain steps, the one that then holds still for longest.
    #[derive(Clone, Copy, Default)]
    struct Prefix {
        at: u32,
        next_tick: u32,
    }
    let mut notes: Vec<_> = notes.collect();
    notes.sort_by_key(|note| Reverse(note.ticks));
    let (mut prefixes, mut longer) = (vec![Prefix::default()], HashMap::new());
    for note in notes {
        let known =
            note.automation.iter().try_fold(0, |it, &step| longer.get(&(it, step)).copied());
        if let Some(prefix) = known.map(|it| prefixes[it]).filter(|it| it.next_tick >= note.ticks) {
            note.automation_at = prefix.at;
            continue;
        }
        note.automation_at = song.len() as u32;
        write_steps(&note.automation, 0, song);
        let mut prefix = 0;
        for (index, &step) in note.automation.iter().enumerate() {
            prefix = *longer.entry((prefix, step)).or_insert_with(|| {
                prefixes.push(Prefix::default());
                prefixes.len() - 1
            });
            let next_tick = note.automation.get(index + 1).map_or(u32::MAX, |next| next.tick);
            if next_tick > prefixes[prefix].next_tick {
                prefixes[prefix] = Prefix { at: note.automation_at, next_tick };
            }
        }
    }
}

/// A voice's track for these ticks.
pub fn track(notes: &[SplitNote], ticks: Range<u32>) -> Vec<u8> {
    let ringing = notes.partition_point(|note| note.tick < ticks.start).saturating_sub(1);
    let (mut steps, mut last) = (Vec::new(), None::<Setting>);
    let mut channel = None;
    for note in notes[ringing..].iter().take_while(|note| note.tick < ticks.end) {
        if note.tick >= ticks.start {
            // A seek may have come just before, so a track's first note takes nothing as given.
            let Setting { pitch, gain, pan, .. } = note.first;
            steps.push(Step {
                pitch: last.map_or(Some(pitch), |last| changed(last.pitch, pitch)),
                gain: last.map_or(Some(gain), |last| changed(last.gain, gain)),
                pan: last.map_or(Some(pan), |last| changed(last.pan, pan)),
                channel: changed(channel.replace(note.channel), Some(note.channel)).flatten(),
                automation: Some(note.automation_at),
                ..Step::at(note.tick)
            });
            last = Some(note.last);
        }
        let from = |tick| note.gains.partition_point(|step| step.tick < tick);
        steps.extend(&note.gains[from(ticks.start)..from(ticks.end)]);
    }
    let mut bytes = Vec::new();
    write_steps(&steps, ticks.start, &mut bytes);
    bytes
}
