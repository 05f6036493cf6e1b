//! Plays a recording in [Yamaha's codec](yamaha): on sound hardware for as long as the kernel takes
//! it, and otherwise through the decoder as any other.

use super::super::adpcm::{BLOCK_FRAMES, Codes, Decoded, Decoder, State, sealed::Sealed};
use super::super::format::{BRIDGE_WORDS, Codec, track_parts};
use super::super::yamaha::{self, Stream, Track};
use super::{BUFFER_FRAMES, Driver, Mixing, Playback, Scratch, with_buffer};
use crate::mixer::Lane;
use crate::sample::{Depth, GUARD, SILENCE_8};

/// Who decodes a recording.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// Nobody yet, after a start or a jump.
    Cued,
    Hardware,
    /// It stays so until a seek, as the way back to hardware has a gap.
    Software,
}

/// What a voice loops over while hardware plays its recording.
static SILENCE: [u8; 2 * GUARD as usize] = [SILENCE_8; _];

/// A decoded frame.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Frame(i16);

impl Sealed for Frame {}

impl Decoded for Frame {
    const CODEC: Codec = Codec::Yamaha;
    const DEPTH: Depth = Depth::Sixteen;
    const SILENCE: Self = Self(0);
    const DECODER: Decoder<Self> = decode;

    fn from_level(level: i16) -> Self {
        Self(level)
    }

    fn top_byte(self) -> u8 {
        self.0.top_byte()
    }
}

/// A playback keeps the two halves of [`yamaha::State::to_bits`] where the other codec has its own.
fn kept(state: yamaha::State) -> State {
    State { level: state.level, slope: (state.to_bits() >> 16) as i16 }
}

/// # Safety
/// `codes` and `out` are to `blocks` blocks.
unsafe extern "C" fn decode(
    state: &mut State,
    _headers: *const u8,
    codes: *const Codes,
    out: *mut Frame,
    blocks: usize,
) {
    let [level, step] = [state.level, state.slope].map(|half| u32::from(half.cast_unsigned()));
    let mut now = yamaha::State::from_bits(step << 16 | level);
    for pair in 0..blocks * BLOCK_FRAMES / 2 {
        // SAFETY: the caller's promise.
        unsafe {
            let byte = *codes.cast::<u8>().add(pair);
            let first = now.after(byte);
            now = first.after(byte >> 4);
            out.cast::<[i16; 2]>().add(pair).write([first.level, now.level]);
        }
    }
    *state = kept(now);
}

impl Driver {
    pub const YAMAHA: Self = Self {
        start: |song, voice, slot| slot.set(super::start(song, voice, Codec::Yamaha)),
        seek: |playback, second| {
            playback.go_to_second(second).inspect(|()| playback.route = Route::Cued).is_some()
        },
        position: super::position,
        park,
        mix: |decks, mixing, frames, grid| {
            with_buffer::<{ BUFFER_FRAMES / 2 }>(|buffer| {
                super::mix_in_runs(decks, mixing, frames, grid, buffer)
            })
        },
        play,
    };
}

fn track<'a>(playback: &Playback<'a>, channel: usize) -> Track<'a> {
    let (info, parts) = (playback.info(), playback.track(channel, Codec::Yamaha).1);
    let [_, index, codes] = track_parts(info.frames.get(), 0, Codec::Yamaha);
    // SAFETY: `start` checked that the parts are there, and they are whole words of the song.
    let [index, codes] = [(parts.headers.cast(), index), (parts.codes.cast(), codes)]
        .map(|(words, bytes)| unsafe { core::slice::from_raw_parts::<u32>(words, bytes / 4) });
    let (bridge, marks) = index.split_at_checked(1 + BRIDGE_WORDS).unwrap_or_default();
    let repeat = info.loop_start.get()..info.loop_end.get();
    let is_long = repeat.end - repeat.start >= yamaha::BRIDGE_FRAMES;
    let bridge = bridge.split_first().filter(|&(&is_there, _)| is_there != 0 && is_long);
    Track { codes, marks, bridge: bridge.map(|it| it.1), frames: info.frames.get(), repeat }
}

fn park(playback: &Playback, lanes: &mut [Lane]) {
    if playback.route == Route::Software {
        return super::park(playback, lanes);
    }
    for lane in playback.lanes(lanes) {
        lane.enter(Depth::Eight, SILENCE.as_ptr(), &SILENCE[GUARD as usize], GUARD);
    }
}

fn play(playback: &mut Playback, mixing: &mut dyn Mixing, frames: usize, scratch: &mut Scratch) {
    if playback.route == Route::Cued {
        park(playback, mixing.lanes());
    }
    if playback.route != Route::Software {
        let stream = Stream {
            tracks: [0, playback.last_channel()].map(|channel| track(playback, channel)),
            frame: playback.frame,
            repeats: playback.repeats,
            is_second: playback.voices().start != 0,
        };
        if mixing.stream(&stream, playback.voices()) {
            return keep_time(playback, &stream, mixing, frames);
        }
        take_over(playback, &stream, mixing);
    }
    super::play::<Frame>(playback, mixing, frames, scratch);
}

/// Mixes the other voices, and follows the hardware through the recording.
fn keep_time(playback: &mut Playback, stream: &Stream, mixing: &mut dyn Mixing, frames: usize) {
    let (track, from) = (&stream.tracks[0], stream.frame);
    let travel = |lane: &Lane| u64::from(lane.fraction) + u64::from(lane.step) * frames as u64;
    let travel = (playback.lanes(mixing.lanes()).first().map_or(0, travel) >> 16) as u32;
    mixing.mix(frames);
    playback.frame = track.frame_after(from, travel, stream.repeats);
    playback.is_over = !stream.repeats && playback.frame == track.frames;
    // The bridge leads from the loop's end, and not from the end of what follows the loop.
    let has_jumped = from >= track.repeat.end && playback.frame < track.repeat.end;
    playback.route = if has_jumped { Route::Cued } else { Route::Hardware };
    playback.last = stream.tracks.each_ref().map(|it| it.mark(playback.frame).level.top_byte());
}

/// Readies the decoder to go on from where the recording is.
#[cold]
fn take_over(playback: &mut Playback, stream: &Stream, mixing: &mut dyn Mixing) {
    let block_start = stream.frame - stream.frame % BLOCK_FRAMES as u32;
    playback.states = stream.tracks.each_ref().map(|it| kept(it.state_at(block_start)));
    playback.last = stream.tracks.each_ref().map(|it| it.state_at(stream.frame).level.top_byte());
    playback.route = Route::Software;
    super::park(playback, mixing.lanes());
    mixing.smooth_start(playback.voices());
}
