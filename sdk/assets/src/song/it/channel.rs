//! How Impulse Tracker starts and ends notes, and keeps old ones ringing.

use super::compatibility::Quirk;
use super::effects::{self, Memory};
use super::instrument::{Action, DuplicateCheck, UNFADED};
use super::voice::{Modulation, QUARTERS, Voice};
use super::{It, NOTE_CUT, NOTE_OFF, Pan, TOP_NOTE};
use crate::song::module::{Cell, ChannelState, FULL_VOLUME, MIDDLE_HZ, Tick, VoiceTick};
use crate::song::playhead::Playhead;
use crate::song::wave::remember;

/// C-5, which plays a sample at its own rate.
const MIDDLE_C: i32 = 61;
/// Past this many notes on one channel, a new note cuts the quietest.
const MAX_NOTES: usize = 64;

pub struct Channel<'m> {
    pub it: &'m It<'m>,
    pub index: usize,
    /// The newest note, which effects act on.
    pub voice: Voice<'m>,
    /// Older notes. Each keeps its place, as does the newest, whose place here is empty.
    pub background: Vec<Option<Voice<'m>>>,
    voice_place: usize,
    /// The last instrument number in the pattern, whether or not there is such an instrument.
    last_number: u8,
    /// A number that no note has taken up yet.
    pending_number: u8,
    /// The last note in the pattern, even if it has been ended.
    pub last_key: u8,
    /// The same, but 0 once it has been ended.
    pub held_key: u8,
    /// Of C-5, in the sample that notes are tuned to.
    pub middle_hz: f64,
    pub target_hz: Option<f64>,
    /// The channel's own pan, while a note's overrides it.
    pub own_pan: Option<Pan>,
    pub memory: Memory,
    pub modulation: Modulation,
}

impl<'m> Channel<'m> {
    pub fn new(it: &'m It<'m>, index: usize) -> Self {
        Self {
            it,
            index,
            voice: Voice::new(it, index),
            background: vec![None],
            voice_place: 0,
            last_number: 0,
            pending_number: 0,
            last_key: 0,
            held_key: 0,
            middle_hz: MIDDLE_HZ,
            target_hz: None,
            own_pan: None,
            memory: Memory::default(),
            modulation: Modulation::default(),
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.it.compatibility.has(quirk)
    }

    pub fn rate_of(&self, note: u8) -> f64 {
        self.middle_hz * (f64::from(i32::from(note) - MIDDLE_C) / 12.0).exp2()
    }

    /// Keeps a cell's number for the next note.
    pub fn note_number(&mut self, number: u8) {
        remember(&mut self.pending_number, number);
    }

    /// Acts on a cell's note and instrument number.
    pub fn read_note(&mut self, cell: Cell) {
        let (number, is_portamento) = (cell.instrument, effects::is_portamento(cell));
        self.note_number(number);
        let named = remember(&mut self.last_number, number);
        let has_instruments = !self.it.instruments.is_empty();
        if has_instruments
            && usize::from(named) > self.it.instruments.len()
            && cell.note <= TOP_NOTE
        {
            return;
        }
        let compatibility = &self.it.compatibility;
        let restarts =
            if is_portamento { compatibility.compatible_gxx } else { compatibility.old_effects };
        if has_instruments && number != 0 && restarts && !(1..=TOP_NOTE).contains(&cell.note) {
            self.voice.restart_envelopes(true);
            self.voice.fade = UNFADED;
        }
        match cell.note {
            0 if number == 0 => {}
            0 => self.read_lone_number(number, is_portamento),
            key @ ..=TOP_NOTE => self.play_key(key, number != 0, is_portamento),
            ending => self.end_note(ending, number, is_portamento),
        }
    }

    fn restore_volume(&mut self, sample: Option<usize>) {
        if let Some(sample) = sample {
            self.voice.volume = QUARTERS * self.it.samples[sample].volume;
        }
    }

    fn read_lone_number(&mut self, number: u8, is_portamento: bool) {
        let is_other = number != self.voice.number || !self.voice.is_playing();
        if is_other && self.voice.key != 0 && self.has(Quirk::NumberStartsNote) {
            return self.play_key(self.voice.key, true, is_portamento);
        }
        let named = self.it.look_up(number, self.held_key).map(|(sample, _)| sample);
        self.restore_volume(named.or(self.voice.sample));
        if !is_other && self.held_key != 0 && named == self.voice.sample && !is_portamento {
            self.voice.follow_instrument();
            self.voice.restart_vibrato();
            (self.target_hz, self.pending_number) = (None, 0);
        }
    }

    fn end_note(&mut self, ending: u8, number: u8, is_portamento: bool) {
        self.restore_volume(self.it.look_up(number, self.last_key).map(|(sample, _)| sample));
        // With old effects a number gives the sample new envelopes, which a note-off leaves held.
        let renews = number != 0 && self.it.compatibility.old_effects;
        if renews && self.held_key != 0 && self.it.instrument(number).is_some() {
            self.voice.number = number;
            self.voice.follow_instrument();
            let named = self.it.look_up(number, self.held_key).map(|(sample, _)| sample);
            if let Some(pan) =
                named.filter(|_| named != self.voice.sample).and_then(|it| self.it.samples[it].pan)
            {
                self.override_pan(pan);
            }
        }
        match ending {
            NOTE_CUT => self.voice.cut(),
            NOTE_OFF => self.voice.release(),
            _ => self.voice.is_fading |= self.voice.instrument().is_some(),
        }
        if ending == NOTE_OFF && renews && !is_portamento {
            (self.voice.is_released, self.voice.is_fading) = (false, false);
        }
        (self.voice.key, self.held_key) = (0, 0);
    }

    /// `has_number` if the cell names the instrument, which also restores the volume.
    fn play_key(&mut self, key: u8, has_number: bool, is_portamento: bool) {
        (self.last_key, self.held_key) = (key, key);
        let pending = std::mem::take(&mut self.pending_number);
        let number = if pending == 0 { self.voice.number } else { pending };
        let Some((sample, note)) = self.it.look_up(number, key) else {
            self.voice.number = number;
            return;
        };
        let (was_playing, old_sample) = (self.voice.is_playing(), self.voice.sample);
        let keeps_sample = pending == 0
            || self.it.compatibility.compatible_gxx && self.has(Quirk::PortamentoAcrossSamples);
        let slides = is_portamento
            && was_playing
            && (keeps_sample
                || old_sample == Some(sample)
                || self.has(Quirk::PortamentoAcrossSamples));
        if !slides {
            self.retire_note(number, key, sample);
        }
        if let Some(pan) = self.own_pan.take() {
            self.voice.pan = pan;
        }
        if pending != 0 {
            let sounding = old_sample.filter(|_| slides && keeps_sample).unwrap_or(sample);
            self.restore_volume((has_number || old_sample.is_none()).then_some(sounding));
            self.change_instrument(number, sounding, was_playing, slides);
        }
        self.voice.key = key;
        self.pan_note(key, sample);
        let renews = !slides || has_number && self.it.compatibility.compatible_gxx;
        if renews {
            if self.voice.is_fading && self.voice.fade == 0 {
                self.voice.restart_envelopes(true);
            }
            (self.voice.is_fading, self.voice.fade) = (false, UNFADED);
        }
        self.voice.is_released &= !renews && self.has(Quirk::PortamentoKeepsRelease);
        if slides {
            self.target_hz = Some(self.rate_of(note));
        } else {
            self.start_note(sample, note);
        }
    }

    fn change_instrument(&mut self, number: u8, sample: usize, was_playing: bool, slides: bool) {
        let (voice, settings) = (&mut self.voice, &self.it.samples[sample]);
        let is_other = number != voice.number || !was_playing;
        voice.number = number;
        let instrument = voice.instrument();
        let scale = instrument.map_or(FULL_VOLUME, |it| it.global_volume);
        voice.global_volume = settings.global_volume * scale / FULL_VOLUME;
        if let Some(instrument) = instrument.filter(|_| is_other) {
            voice.new_note_action = instrument.new_note_action;
        }
        if !slides || self.it.compatibility.compatible_gxx {
            voice.restart_envelopes(is_other || voice.is_released || voice.fade == 0);
        } else if instrument.is_some_and(|it| !it.envelopes[0].is_on) {
            voice.cursors[0].tick = None;
        }
        if slides && voice.sample == Some(sample) {
            return;
        }
        voice.follow_instrument();
        voice.restart_vibrato();
        (self.middle_hz, self.target_hz) = (settings.rate_hz, None);
        if slides {
            voice.start(sample);
            if instrument.is_none() {
                voice.start_filter();
            }
        }
    }

    fn start_note(&mut self, sample: usize, note: u8) {
        self.middle_hz = self.it.samples[sample].rate_hz;
        self.voice.rate_hz = self.rate_of(note);
        if !self.has(Quirk::TargetIsCleared) {
            self.target_hz = Some(self.voice.rate_hz);
        }
        self.memory.start_note(&self.it.compatibility);
        let voice = &mut self.voice;
        voice.start(sample);
        voice.restart_envelopes(false);
        voice.restart_vibrato();
        voice.start_filter();
        if let Some(instrument) = voice.instrument() {
            voice.new_note_action = instrument.new_note_action;
            let share = voice.noise.next_byte() * instrument.volume_swing;
            voice.volume_swing = share * voice.global_volume / (128 * 100);
            voice.pan_swing = voice.noise.next_byte() * instrument.pan_swing / 128;
        }
    }

    fn override_pan(&mut self, pan: i32) {
        if self.has(Quirk::ChannelKeepsPan) {
            self.own_pan.get_or_insert(self.voice.pan);
        }
        self.voice.pan = Pan::at(pan);
    }

    /// The sample's pan comes before the instrument's, and that before the channel's.
    fn pan_note(&mut self, key: u8, sample: usize) {
        let instrument = self.voice.instrument();
        self.memory.panbrello_height = 0;
        if let Some(pan) = self.it.samples[sample].pan.or(instrument.and_then(|it| it.pan)) {
            self.override_pan(pan);
        }
        if let Some(instrument) = instrument.filter(|it| it.pan_separation != 0) {
            let shift =
                (i32::from(key) - instrument.pan_centre_key) * instrument.pan_separation / 2;
            self.own_pan.get_or_insert(self.voice.pan);
            self.voice.pan.position = Pan::at(self.voice.pan.position + shift).position;
        }
    }

    /// Ends the duplicates of a new note, and moves the last note to the background if it rings on.
    fn retire_note(&mut self, number: u8, key: u8, sample: usize) {
        let Some(instrument) = self.it.instrument(number) else { return };
        let is_duplicate = |old: &&mut Voice| match instrument.duplicate_check {
            _ if old.number != number => false,
            DuplicateCheck::Off => false,
            DuplicateCheck::Key => old.key == key,
            DuplicateCheck::Sample => old.sample == Some(sample),
            DuplicateCheck::Instrument => true,
        };
        for old in
            self.background.iter_mut().flatten().chain([&mut self.voice]).filter(is_duplicate)
        {
            old.apply(instrument.duplicate_action);
        }
        let action = self.voice.new_note_action;
        if action == Action::Cut || !self.voice.is_playing() || self.voice.volume == 0 {
            return;
        }
        let mut old = self.voice.clone();
        old.apply(action);
        self.voice.playhead = Playhead::new(&self.it.module.samples);
        self.background[self.voice_place] = Some(old);
        self.voice_place = self.background.iter().position(Option::is_none).unwrap_or_else(|| {
            if self.background.len() < MAX_NOTES {
                self.background.push(None);
                return self.background.len() - 1;
            }
            let loudness =
                |&place: &usize| self.background[place].as_ref().map(|it| it.volume * it.fade);
            (0..MAX_NOTES).min_by_key(loudness).expect("there are notes")
        });
        if self.background[self.voice_place].take().is_some() {
            self.voice.playhead.stop();
        }
    }
}

impl ChannelState for Channel<'_> {
    fn play(&mut self, cell: Cell, tick: Tick, global_volume: &mut i32) {
        self.run_tick(cell, tick, global_volume);
    }

    fn sound(&mut self, global_volume: i32, seconds: f64) -> impl Iterator<Item = VoiceTick> {
        let global_volume = if self.it.channels[self.index].is_muted { 0 } else { global_volume };
        let (newest, newest_place) = (&mut self.voice, self.voice_place);
        let modulation = std::mem::take(&mut self.modulation);
        self.background.iter_mut().enumerate().map(move |(place, slot)| match slot {
            _ if place == newest_place => newest.sound(modulation, global_volume, seconds),
            Some(voice) => {
                let tick = voice.sound(Modulation::default(), global_volume, seconds);
                slot.take_if(|voice| !voice.is_playing());
                tick
            }
            None => VoiceTick::IDLE,
        })
    }
}
