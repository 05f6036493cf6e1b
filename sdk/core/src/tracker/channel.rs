//! One channel's state, and the commands that keep its voice in step with it.

use bytemuck::{Pod, Zeroable};

use super::format::{FULL_VOLUME, Quirks, Tuning};
use super::oscillator::Oscillator;
use super::song::Tables;
use super::{Command, Voices, effect, pitch};
use crate::{Pan, Volume};

/// In `sent_volume` before any is sent.
const UNSENT: u8 = u8::MAX;

/// Periods are in quarters of the Amiga's unit. Notes and instruments count from 1. In each of
/// them 0 is none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Channel {
    pub period: u16,
    /// Where a portamento is heading.
    pub target: u16,
    sent_period: u16,
    /// Where notes start, in units of 256 frames.
    pub offset: u16,
    pub index: u8,
    pub effect: u8,
    pub parameter: u8,
    /// The note on this row.
    pub row_note: u8,
    /// The note of `period`, if it is known.
    pub note: u8,
    pub tuning: u8,
    pub volume: u8,
    pub sent_volume: u8,
    sent_pan: u8,
    /// What the next note plays.
    pub instrument: u8,
    /// What the voice plays, or will after a swap.
    sent_instrument: u8,
    pub portamento_speed: u8,
    /// Not 0 if a portamento moves by semitones.
    pub glissando: u8,
    pub last_offset: u8,
    /// Ticks until a retrigger, or the instrument of a delayed cell.
    pub pending: u8,
    unused: [u8; 1],
    pub vibrato: Oscillator,
    pub tremolo: Oscillator,
}

const _: () = assert!(size_of::<Channel>() == 32);

impl Channel {
    pub const SILENT: Self = Self {
        period: 0,
        target: 0,
        sent_period: 0,
        offset: 0,
        index: 0,
        effect: effect::NONE,
        parameter: 0,
        row_note: 0,
        note: 0,
        tuning: 0,
        volume: 0,
        sent_volume: UNSENT,
        sent_pan: 0,
        instrument: 0,
        sent_instrument: 0,
        portamento_speed: 0,
        glissando: 0,
        last_offset: 0,
        pending: 0,
        unused: [0],
        vibrato: Oscillator::STILL,
        tremolo: Oscillator::STILL,
    };

    /// The volume that the voice has, tremolo included.
    pub fn heard_volume(&self) -> Volume {
        if self.sent_volume == UNSENT { Volume::SILENT } else { to_volume(self.sent_volume) }
    }

    #[inline]
    pub fn tuning<'a>(&self, song: &Tables<'a>) -> Option<&'a Tuning> {
        song.tunings.get(usize::from(self.tuning))
    }

    #[inline]
    pub fn period_of(&self, note: u8, song: &Tables) -> u16 {
        self.tuning(song).map_or(0, |tuning| tuning.period(note.into()))
    }

    #[inline]
    pub fn slide_volume(&mut self, step: u8) {
        self.volume = clamp_volume(i32::from(self.volume) + i32::from(step.cast_signed()));
    }

    /// Starts the instrument's sample at `offset`.
    #[inline(never)]
    pub fn start_sample<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        self.sent_instrument = self.instrument;
        let index = self.index.into();
        match song.mod_sample(self.instrument) {
            Some(sample) => {
                let offset = u32::from(self.offset) << 8;
                voices.command(index, Command::Start { sample, offset });
            }
            None => self.send_stop(voices),
        }
    }

    /// Has the instrument's sample follow the one that is playing, if the song swaps samples.
    #[inline(never)]
    pub fn swap_sample<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        if self.sent_instrument != self.instrument
            && self.period != 0
            && song.quirks.has(Quirks::SAMPLE_SWAP)
        {
            self.send_swap(song, voices);
        }
    }

    /// Has `instrument` take the place of the channel's own, at the same volume and pitch.
    #[cold]
    #[inline(never)]
    pub fn change_loop_state<'a>(
        &mut self,
        instrument: u8,
        song: &Tables<'a>,
        voices: &mut impl Voices<'a>,
    ) {
        let is_sounding = self.sent_instrument == self.instrument && self.period != 0;
        self.instrument = instrument;
        if is_sounding {
            self.send_swap(song, voices);
        }
    }

    #[inline]
    pub fn send_swap<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        self.sent_instrument = self.instrument;
        swap_voice(self.index, self.instrument.into(), song, voices);
    }

    #[inline]
    pub fn send_stop<'a>(&self, voices: &mut impl Voices<'a>) {
        stop_voice(self.index, voices);
    }

    /// Sends whichever of the two the voice does not have yet.
    #[inline(always)]
    pub fn update<'a>(&mut self, period: u16, volume: u8, voices: &mut impl Voices<'a>) {
        if period != self.sent_period {
            self.sent_period = period;
            voices.command(self.index.into(), Command::Pitch(pitch::hertz(period)));
        }
        if volume != self.sent_volume {
            self.send_volume(volume, voices);
        }
    }

    #[inline(always)]
    pub fn send_volume<'a>(&mut self, volume: u8, voices: &mut impl Voices<'a>) {
        self.sent_volume = volume;
        voices.command(self.index.into(), Command::Volume(to_volume(volume)));
    }

    #[inline(always)]
    pub fn update_pan<'a>(&mut self, pan: u8, voices: &mut impl Voices<'a>) {
        if pan != self.sent_pan {
            self.send_pan(pan, voices);
        }
    }

    #[inline]
    pub fn send_pan<'a>(&mut self, pan: u8, voices: &mut impl Voices<'a>) {
        self.sent_pan = pan;
        pan_voice(self.index, pan, voices);
    }
}

// The rarer commands are out of line, so that MODs and tracks share one copy of the mixer's code.

#[inline(never)]
pub fn swap_voice<'a>(voice: u8, instrument: u16, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
    voices.command(voice.into(), Command::Swap(song.sample(instrument)));
}

#[inline(never)]
pub fn stop_voice<'a>(voice: u8, voices: &mut impl Voices<'a>) {
    voices.command(voice.into(), Command::Stop);
}

#[inline(never)]
pub fn pan_voice<'a>(voice: u8, place: u8, voices: &mut impl Voices<'a>) {
    voices.command(voice.into(), Command::Pan(to_pan(place)));
}

#[inline]
pub fn clamp_volume(volume: i32) -> u8 {
    const FULL: i32 = FULL_VOLUME as i32;
    if (0..=FULL).contains(&volume) {
        return volume as u8;
    }
    core::hint::cold_path();
    if volume < 0 { 0 } else { FULL_VOLUME }
}

/// From 0 (left) to 255 (right).
#[inline(always)]
pub fn to_pan(place: u8) -> Pan {
    let place = i16::from(place);
    Pan::new(place - 128 + ((place + 1) >> 8))
}

#[inline]
fn to_volume(volume: u8) -> Volume {
    Volume::new(u16::from(volume) * (Volume::FULL.level() / u16::from(FULL_VOLUME)))
}
