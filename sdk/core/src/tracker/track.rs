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

use super::channel::{Channel, pan_voice, stop_voice, swap_voice, to_pan};
use super::format::Quirks;
use super::song::Tables;
use super::{Command, Voices};
use crate::{Hertz, Volume};

/// In automation, two bytes of instrument (0 for silence), then three of offset in frames, or [`SWAP`]. Without
/// [`Quirks::LONG_STARTS`] the instrument has one byte, and the offset lacks its lowest. Its step
/// has a [`LEVEL`], and no other field but a [`WAIT`].
pub const START: u8 = 1;
/// Two bytes: in a track the pitch, and in automation what to add to it.
pub const PITCH: u8 = 2;
/// In automation, a signed byte to add to the pitch.
pub const BEND: u8 = 4;
/// In a track, the tracker's channel that the note belongs to. It starts as the voice's number.
pub const CHANNEL: u8 = BEND;
/// The note's volume, in 256ths.
pub const GAIN: u8 = 8;
/// In automation, the envelope, in 128ths.
pub const LEVEL: u8 = 16;
/// From 0 (left) to 255 (right).
pub const PAN: u8 = 32;
/// In a track, three bytes: where in the song the note's automation lies. Its first step is on this tick.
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

/// Above every pitch, so that a voice's first is a change.
const NO_PITCH: u16 = u16::MAX;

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
    unused: [u8; 5],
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
        let (pitch, pan) = (NO_PITCH, 128);
        Self { voice, channel, pitch, pan, due: NEVER, dues: [NEVER; 2], ..Self::zeroed() }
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
    // Each rarer part is a function of its own, which keeps Thumb's branches short and its few
    // registers from spilling.
    #[inline(never)]
    pub fn follow<'a>(&mut self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        let mut changed = 0;
        if self.dues[IN_TRACK] == self.due {
            cold_path();
            changed = self.step_track(song);
            if changed & PITCH != 0 {
                self.send_pitch(song, voices);
                changed &= !PITCH;
            }
        }
        if self.dues[IN_AUTOMATION] == self.due
            && let Some(bytes) = self.next_step(IN_AUTOMATION, song)
        {
            if bytes[0] & START != 0 {
                return self.start_note(bytes, song, voices);
            }
            changed |= self.automate(Step::new(bytes), song);
        }
        self.due = self.dues[IN_TRACK].min(self.dues[IN_AUTOMATION]);
        if changed & (PITCH | BEND) != 0 {
            self.send_pitch(song, voices);
        }
        if changed & (GAIN | LEVEL) != 0 {
            self.send_volume(voices);
        }
        if changed & PAN != 0 {
            cold_path();
            pan_voice(self.voice, self.pan, voices);
        }
    }

    /// Reads the track's next step, and gives the flags of what it changes.
    #[inline(never)]
    fn step_track(&mut self, song: &Tables) -> u8 {
        let Some(mut step) = self.next_step(IN_TRACK, song).map(Step::new) else { return 0 };
        let mut changed = step.flags & (GAIN | PAN);
        if step.has(PITCH) {
            let pitch = u16::from_le_bytes(step.take());
            // Each run states its first pitch, and copies made for the output rate all have the same.
            if pitch != self.pitch {
                (self.pitch, changed) = (pitch, changed | PITCH);
            }
        }
        if step.has(CHANNEL) {
            [self.channel] = step.take();
        }
        if step.has(GAIN) {
            [self.gain] = step.take();
        }
        if step.has(PAN) {
            [self.pan] = step.take();
        }
        if step.has(AUTOMATION) {
            let [low, middle, high] = step.take();
            self.places[IN_AUTOMATION] = u32::from_le_bytes([low, middle, high, 0]);
            self.dues[IN_AUTOMATION] = self.due;
        }
        self.end_step(IN_TRACK, step, song);
        changed
    }

    /// The same for a step of automation that starts no note.
    #[inline(always)]
    fn automate(&mut self, mut step: Step, song: &Tables) -> u8 {
        if step.has(PITCH | BEND | GAIN) {
            if step.has(PITCH) {
                cold_path();
                self.pitch = self.pitch.wrapping_add(u16::from_le_bytes(step.take()));
            }
            if step.has(BEND) {
                self.pitch = self.pitch.wrapping_add_signed(i8::from_le_bytes(step.take()).into());
            }
            if step.has(GAIN) {
                [self.gain] = step.take();
            }
        }
        if step.has(LEVEL) {
            [self.level] = step.take();
        }
        if step.has(PAN) {
            cold_path();
            [self.pan] = step.take();
        }
        let flags = step.flags;
        self.end_step(IN_AUTOMATION, step, song);
        flags
    }

    /// A list's next step, unless the list has ended.
    #[inline(always)]
    fn next_step<'a>(&mut self, list: usize, song: &Tables<'a>) -> Option<&'a [u8; STEP_BYTES]> {
        let bytes = song.data.0.get(self.places[list] as usize..).and_then(<[u8]>::first_chunk);
        let bytes = bytes.filter(|bytes: &&[u8; STEP_BYTES]| bytes[0] != 0);
        if bytes.is_none() {
            cold_path();
            self.dues[list] = NEVER;
        }
        bytes
    }

    /// Notes where and when the list goes on.
    #[inline(always)]
    fn end_step(&mut self, list: usize, mut step: Step, song: &Tables) {
        let (place, next_tick) = (step.place(song), self.due.wrapping_add(1));
        // With no wait this is the next step's flags, which spares a tick for finding the end.
        let [following] = step.take();
        (self.places[list], self.dues[list]) = if step.has(WAIT) {
            (place + 1, next_tick.wrapping_add(following.into()))
        } else {
            (place, if following == 0 { NEVER } else { next_tick })
        };
    }

    /// Takes a step with [`START`], and gives its instrument and offset.
    #[inline(always)]
    fn step_start(&mut self, bytes: &[u8; STEP_BYTES], song: &Tables) -> (u16, u32) {
        let mut step = Step::new(bytes);
        let (instrument, offset) = if song.quirks.has(Quirks::LONG_STARTS) {
            let [a, b, c, d, e] = step.take();
            (u16::from_le_bytes([a, b]), u32::from_le_bytes([c, d, e, 0]))
        } else {
            cold_path();
            let [a, b, c] = step.take();
            (a.into(), u32::from_le_bytes([0, b, c, 0]))
        };
        [self.level] = step.take();
        self.end_step(IN_AUTOMATION, step, song);
        self.due = self.dues[IN_TRACK].min(self.dues[IN_AUTOMATION]);
        (instrument, offset)
    }

    /// Takes such a step, and sends its note with its volume and pan.
    #[inline(never)]
    fn start_note<'a>(
        &mut self,
        bytes: &[u8; STEP_BYTES],
        song: &Tables<'a>,
        voices: &mut impl Voices<'a>,
    ) {
        let (instrument, offset) = self.step_start(bytes, song);
        if offset >= SWAP {
            return self.swap_or_stop(Some(instrument), song, voices);
        }
        let Some(sample) = song.sample(instrument) else {
            return self.swap_or_stop(None, song, voices);
        };
        voices.note(self.voice.into(), sample, offset, self.volume(), to_pan(self.pan));
    }

    #[cold]
    #[inline(never)]
    fn swap_or_stop<'a>(&self, swap: Option<u16>, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        match swap {
            Some(number) => swap_voice(self.voice, number, song, voices),
            None => stop_voice(self.voice, voices),
        }
        self.send_volume(voices);
        pan_voice(self.voice, self.pan, voices);
    }

    #[inline(never)]
    fn send_pitch<'a>(&self, song: &Tables<'a>, voices: &mut impl Voices<'a>) {
        voices.command(self.voice.into(), Command::Pitch(hertz(self.pitch, song)));
    }

    #[inline(never)]
    fn send_volume<'a>(&self, voices: &mut impl Voices<'a>) {
        voices.command(self.voice.into(), Command::Volume(self.volume()));
    }
}

/// A step that is being read.
struct Step<'a> {
    flags: u8,
    /// What is left of its [`STEP_BYTES`].
    fields: &'a [u8],
}

impl<'a> Step<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8; STEP_BYTES]) -> Self {
        Self { flags: bytes[0], fields: &bytes[1..] }
    }

    #[inline(always)]
    fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// The next field. The compiler can tell that no step has too many, and drops the check.
    #[inline(always)]
    fn take<const BYTES: usize>(&mut self) -> [u8; BYTES] {
        let Some((field, rest)) = self.fields.split_first_chunk() else { return [0; BYTES] };
        self.fields = rest;
        *field
    }

    /// Where in the song the next field lies.
    #[inline(always)]
    fn place(&self, song: &Tables) -> u32 {
        self.fields.as_ptr().addr().wrapping_sub(song.data.0.as_ptr().addr()) as u32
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
