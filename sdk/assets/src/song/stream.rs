//! Plays a prepared MOD through, and stores its commands as a [command stream](tinpan::tracker::stream).

use std::collections::HashMap;
use std::mem::{offset_of, take};

use tinpan::tracker::format::{Header, Instrument, Le16, Quirks, Run, Tuning, split_records};
use tinpan::tracker::stream::*;
use tinpan::tracker::{Command, MAX_CHANNELS, Player, Voices};
use tinpan::{Pan, Song, Volume, sample::Sample};

use super::fields::Fields;

/// A longer stream would cost a small machine more than it saves, and is left out.
const MAX_BYTES: usize = 192 * 1024;

/// What a voice was last sent.
#[derive(Clone, Copy, Default)]
struct Voice {
    pitch: Option<u32>,
    volume: Option<u8>,
    pan: Option<u8>,
    /// It has started a note in this run.
    has_started: bool,
}

/// A note's commands for one channel, which share an entry.
#[derive(Clone, Copy, Default)]
struct Note {
    start: Option<[u8; 4]>,
    pitch: Option<u32>,
    volume: Option<u8>,
}

struct Recorder<'s> {
    samples: &'s [Option<Sample<'s>>],
    /// The run so far.
    bytes: Vec<u8>,
    voices: [Voice; MAX_CHANNELS],
    notes: [Note; MAX_CHANNELS],
    /// Commands yet to come that the player sends itself when it is cued.
    cue_commands: usize,
}

impl Recorder<'_> {
    fn put(&mut self, channel: usize, word: u8, value: u8) {
        self.put_note(channel);
        self.bytes.extend([channel as u8, word, 0, value]);
    }

    fn put_note(&mut self, channel: usize) {
        let Note { start, pitch, volume } = take(&mut self.notes[channel]);
        let flags =
            start.map_or(0, |_| START) | pitch.map_or(0, |_| PITCH) | volume.map_or(0, |_| VOLUME);
        if flags != 0 {
            self.bytes.extend([flags | channel as u8, volume.unwrap_or(0)]);
            self.bytes.extend(start.into_iter().chain(pitch.map(u32::to_be_bytes)).flatten());
        }
    }

    /// A run can be jumped to, so its first note on each channel relies on nothing before it.
    fn end_tick(&mut self, step: u8, next_tick: u8) {
        for channel in 0..MAX_CHANNELS {
            let (voice, note) = (&mut self.voices[channel], &mut self.notes[channel]);
            if note.start.is_some() && !std::mem::replace(&mut voice.has_started, true) {
                (note.pitch, note.volume) = (voice.pitch, voice.volume);
                if let Some(pan) = voice.pan {
                    self.put(channel, PAN, pan);
                }
            }
            self.put_note(channel);
        }
        self.bytes.extend([0, END, step, next_tick]);
    }

    fn instrument(&self, sample: Sample) -> u8 {
        self.samples.iter().position(|&own| own == Some(sample)).map_or(0, |index| index as u8 + 1)
    }
}

impl Voices<'_> for Recorder<'_> {
    fn command(&mut self, channel: usize, command: Command) {
        if self.cue_commands != 0 {
            self.cue_commands -= 1;
            return;
        }
        match command {
            Command::Start { sample, offset } => {
                let [_, high, low, _] = offset.to_be_bytes();
                self.notes[channel].start = Some([self.instrument(sample), 0, high, low]);
            }
            Command::Pitch(pitch) => {
                self.voices[channel].pitch = Some(pitch.to_bits());
                self.notes[channel].pitch = self.voices[channel].pitch;
            }
            Command::Volume(volume) => {
                self.voices[channel].volume =
                    Some((volume.level() / (Volume::FULL.level() / 64)) as u8);
                self.notes[channel].volume = self.voices[channel].volume;
            }
            Command::Pan(pan) => {
                let place = (pan.place() - Pan::LEFT.place()).min(255) as u8;
                self.voices[channel].pan = Some(place);
                self.put(channel, PAN, place);
            }
            Command::Swap(sample) => {
                self.put(channel, SWAP, sample.map_or(0, |it| self.instrument(it)))
            }
            Command::Stop => self.put(channel, STOP, 0),
        }
    }

    fn marker(&mut self, value: u8) {
        self.put(0, MARKER, value);
    }
}

/// The stream of `song`, in whole words, if it is not too long.
fn record(song: &Song, runs: usize, samples: &[Option<Sample>]) -> Option<Vec<u8>> {
    let mut stream = vec![0; 4 * runs];
    let (mut places, mut is_recorded) = (HashMap::new(), vec![false; runs]);
    for order in song.subsongs() {
        let mut player = Player::<MAX_CHANNELS>::new();
        player.start(song).ok()?;
        player.seek(order);
        let (voices, notes, cue_commands) =
            ([Voice::default(); _], [Note::default(); _], 2 * song.channels());
        let mut recorder = Recorder { samples, bytes: Vec::new(), voices, notes, cue_commands };
        while let Some(run) = player.run_ahead().map(usize::from)
            && !std::mem::replace(is_recorded.get_mut(run)?, true)
        {
            recorder.voices.iter_mut().for_each(|voice| voice.has_started = false);
            let (mut last_tempo, mut step) = (0, 0);
            while step != NEXT_RUN {
                let tempo = player.tick(&mut recorder)? as u8;
                if tempo != std::mem::replace(&mut last_tempo, tempo) {
                    recorder.bytes.extend([0, TEMPO, 0, tempo]);
                }
                let (rows, tick) = player.tick_ahead();
                step = if player.run_ahead().is_some() { NEXT_RUN } else { rows * NEXT_ROW };
                recorder.end_tick(step, tick);
            }
            let place = *places.entry(take(&mut recorder.bytes)).or_insert_with_key(|ticks| {
                stream.extend(ticks);
                stream.len() - ticks.len()
            });
            stream[4 * run..][..4].copy_from_slice(&(place as u32).to_be_bytes());
            if stream.len() > MAX_BYTES {
                return None;
            }
        }
    }
    stream.resize((stream.len() + ENTRY_BYTES).next_multiple_of(4), 0);
    Some(stream)
}

/// The bytes of `song` with a stream. `None` for a song that is worked out already, or too long.
pub fn add(song: &Song) -> Option<Vec<u8>> {
    let bytes = song.as_bytes();
    let count = |field| Fields(bytes).word(field);
    let quirks = Quirks(bytes[offset_of!(Header, quirks)]);
    if quirks.has(Quirks::RECORDED | Quirks::STREAM) {
        return None;
    }
    let (runs, instruments) =
        (count(offset_of!(Header, runs)), count(offset_of!(Header, instruments)));
    let instruments_at = size_of::<Header>() + runs * size_of::<Run>();
    let stream_at = instruments_at
        + instruments * size_of::<Instrument>()
        + count(offset_of!(Header, tunings)) * size_of::<Tuning>()
        + song.orders() * size_of::<Le16>();

    let table =
        split_records::<Instrument>(&bytes[instruments_at..], Le16::new(instruments as u16)).0;
    let data = tinpan::sample::Aligned::from_bytes(bytes)?;
    let stream = record(song, runs, &table.iter().map(|it| it.sample(data)).collect::<Vec<_>>())?;

    let mut longer = [&bytes[..stream_at], &stream, &bytes[stream_at..]].concat();
    longer[offset_of!(Header, quirks)] |= Quirks::STREAM;
    let rows =
        (0..runs).map(|run| size_of::<Header>() + run * size_of::<Run>() + offset_of!(Run, offset));
    let frames = (0..instruments).map(|index| {
        instruments_at + index * size_of::<Instrument>() + offset_of!(Instrument, offset)
    });
    for field in rows.chain(frames).chain([offset_of!(Header, size)]) {
        // `Instrument::EMPTY` stays as it is.
        let moved = (Fields(bytes).long(field) as u32).saturating_add(stream.len() as u32);
        longer[field..][..4].copy_from_slice(&moved.to_le_bytes());
    }
    Some(longer)
}
