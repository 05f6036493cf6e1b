//! Plays one voice of a recorded song.
//!
//! Any format but MOD is performed when it is prepared, and what each voice did is stored. The song
//! keeps its runs and rows, which hold only timing and markers, and each run opens by giving each
//! voice a *track*. A track gives each note's pitch, gain and pan, and names its *automation*: the
//! sample to start and all that happens to it afterwards, which like notes share.
//!
//! Both are lists of steps, at most one to a tick. A step is a byte of flags, then the fields that
//! it flags, from the lowest bit up. A step with no flags is the end.

use core::hint::cold_path;

use bytemuck::{Pod, Zeroable};

use super::channel::{Channel, to_pan};
use super::format::Quirks;
use super::song::Tables;
use super::{Command, Voices};
use crate::{Hertz, Volume};

/// Two bytes of instrument (0 for silence), then three of offset in frames, or [`SWAP`]. Without
/// [`Quirks::LONG_STARTS`] the instrument has one byte, and the offset lacks its lowest.
pub const START: u8 = 1;
/// Two bytes: in a track the pitch, and in automation what to add to it.
pub const PITCH: u8 = 2;
/// In automation, a signed byte to add to the pitch.
pub const BEND: u8 = 4;
/// In a track, the tracker's channel that the note belongs to. It starts as the voice's number.
pub const CHANNEL: u8 = BEND;
/// The note's volume, in 256ths.
pub const GAIN: u8 = 8;
/// The envelope, in 128ths.
pub const LEVEL: u8 = 16;
/// From 0 (left) to 255 (right).
pub const PAN: u8 = 32;
/// Three bytes: where in the song the note's automation lies. Its first step is on this tick.
pub const AUTOMATION: u8 = 64;
/// Further ticks before the next step.
pub const WAIT: u8 = 128;

/// From this offset up, an 8-bit sample does not start, but follows the one that is playing.
pub const SWAP: u32 = 0xFF_FF00;
/// So many bytes can be read from the start of any step.
pub const STEP_BYTES: usize = 16;

/// Pitch counts these to an octave, as FastTracker 2 does.
pub const OCTAVE: u32 = 768;
pub const OCTAVES: u32 = 14;
/// The rate at pitch 0.
pub const LOWEST_HZ: u32 = 128;
/// In place of periods, a recorded song's tuning has the rates of one octave from this up, one for
/// every [`RATE_SPACING`] of pitch.
pub const FIRST_RATE: u32 = 1 << 14;
pub const RATE_SPACING: u32 = 8;

/// When a list that has ended is due.
pub(super) const NEVER: u32 = u32::MAX;

/// Indices of a voice's two lists.
const IN_TRACK: usize = 0;
const IN_AUTOMATION: usize = 1;

/// A recorded song's voice. It runs no effects, so it takes the memory of a [`Channel`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    /// The sooner of `dues`.
    pub due: u32,
    /// The tick of each list's next step, counted from the last start or seek.
    dues: [u32; 2],
    pitch: u16,
    voice: u8,
    pub channel: u8,
    gain: u8,
    level: u8,
    pan: u8,
    unused: u8,
    /// Where the operands of the last [`START`] lie.
    start: u32,
    /// Where each list's next step lies.
    places: [u32; 2],
}

impl Track {
    #[inline(always)]
    pub fn of(channel: &Channel) -> &Self {
        bytemuck::cast_ref(channel)
    }

    #[inline(always)]
    pub fn of_mut(channel: &mut Channel) -> &mut Self {
        bytemuck::cast_mut(channel)
    }

    /// With nothing due.
    #[inline(always)]
    pub fn new(voice: u8, channel: u8) -> Self {
        Self { voice, channel, due: NEVER, dues: [NEVER; 2], ..Self::zeroed() }
    }

    /// Goes to the track at `place`, whose first step is on the tick `now`.
    #[inline(always)]
    pub fn enter(&mut self, place: u32, now: u32) {
        (self.places[IN_TRACK], self.dues[IN_TRACK], self.due) = (place, now, now);
    }

    #[inline(always)]
    pub fn volume(&self) -> Volume {
        let level = (u32::from(self.gain) * u32::from(self.level) + 64) >> 7;
        if level >> 8 != 0 {
            cold_path();
            return Volume::FULL;
        }
        Volume::new(level as u16)
    }

    /// Takes the steps that are due.
    #[inline(never)]
    pub fn follow<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        let (now, mut changed) = (self.due, 0);
        for list in [IN_TRACK, IN_AUTOMATION] {
            if self.dues[list] == now {
                changed |= self.step(list, song);
            }
        }
        self.due = self.dues[IN_TRACK].min(self.dues[IN_AUTOMATION]);
        if changed & START != 0 {
            cold_path();
            self.start_note(song, voices);
        }
        if changed & (PITCH | BEND) != 0 {
            voices.command(self.voice.into(), Command::Pitch(hertz(self.pitch, song)));
        }
        if changed & (GAIN | LEVEL) != 0 {
            voices.command(self.voice.into(), Command::Volume(self.volume()));
        }
        if changed & PAN != 0 {
            cold_path();
            voices.command(self.voice.into(), Command::Pan(to_pan(self.pan)));
        }
    }

    /// Reads a list's next step, and gives its flags.
    #[inline(always)]
    fn step(&mut self, list: usize, song: &Tables) -> u8 {
        let place = self.places[list];
        let bytes = song.data.0.get(place as usize..).and_then(<[u8]>::first_chunk::<STEP_BYTES>);
        let Some(bytes @ &[flags @ 1..=u8::MAX, ..]) = bytes else {
            cold_path();
            self.dues[list] = NEVER;
            return 0;
        };
        let mut length = 1;
        if flags & START != 0 {
            cold_path();
            self.start = place + 1;
            length = if song.quirks.has(Quirks::LONG_STARTS) { 6 } else { 4 };
        }
        let mut next = || {
            length += 1;
            bytes[length - 1]
        };
        if flags & PITCH != 0 {
            cold_path();
            let from = if list == IN_TRACK { 0 } else { self.pitch };
            self.pitch = from.wrapping_add(u16::from_le_bytes([next(), next()]));
        }
        if flags & BEND != 0 {
            match next() {
                channel if list == IN_TRACK => self.channel = channel,
                bend => self.pitch = self.pitch.wrapping_add_signed(bend.cast_signed().into()),
            }
        }
        if flags & GAIN != 0 {
            self.gain = next();
        }
        if flags & LEVEL != 0 {
            self.level = next();
        }
        if flags & PAN != 0 {
            cold_path();
            self.pan = next();
        }
        if flags & AUTOMATION != 0 && list == IN_TRACK {
            self.places[IN_AUTOMATION] = u32::from_le_bytes([next(), next(), next(), 0]);
            self.dues[IN_AUTOMATION] = self.due;
        }
        // With no wait this is the next step's flags, which spares a tick for finding the end.
        let following = bytes[length];
        let next_tick = self.due.wrapping_add(1);
        if flags & WAIT != 0 {
            self.places[list] = place + length as u32 + 1;
            self.dues[list] = next_tick.wrapping_add(following.into());
        } else {
            self.places[list] = place + length as u32;
            self.dues[list] = if following == 0 { NEVER } else { next_tick };
        }
        flags
    }

    #[inline(never)]
    fn start_note<'a>(&self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        let operands = song.data.0.get(self.start as usize..).and_then(<[u8]>::first_chunk);
        let Some(&[a, b, c, d, e]) = operands else { return };
        let (instrument, offset) = if song.quirks.has(Quirks::LONG_STARTS) {
            (u16::from_le_bytes([a, b]), u32::from_le_bytes([c, d, e, 0]))
        } else {
            (a.into(), u32::from_le_bytes([0, b, c, 0]))
        };
        let instrument = song.instruments.get(usize::from(instrument).wrapping_sub(1));
        let voice = self.voice.into();
        match instrument.and_then(|it| it.deep_sample(song.data)) {
            sample if offset >= SWAP => voices.command(voice, Command::Swap(sample)),
            Some(sample) => voices.command(voice, Command::Start { sample, offset }),
            None => voices.command(voice, Command::Stop),
        }
    }
}

#[inline(always)]
fn hertz(pitch: u16, song: &Tables) -> Hertz {
    const SHIFT: u32 = (FIRST_RATE * RATE_SPACING / Hertz::new(LOWEST_HZ).to_bits()).ilog2();
    // A division by `OCTAVE` that is exact for every pitch in range.
    let octave = (u32::from(pitch >> 8) * 43) >> 7;
    let within = u32::from(pitch).wrapping_sub(octave * OCTAVE);
    let rates =
        song.tunings.first().and_then(|it| it.periods.get((within / RATE_SPACING) as usize..));
    let Some([below, above, ..]) = rates else {
        cold_path();
        return Hertz::new(0);
    };
    let rise =
        u32::from(above.get()).wrapping_sub(below.get().into()).wrapping_mul(within % RATE_SPACING);
    let rate = (u32::from(below.get()) * RATE_SPACING).wrapping_add(rise);
    Hertz::from_bits(rate.wrapping_shl(octave) >> SHIFT)
}
