//! A recording under way: it decodes what the mixer is about to read.

mod offload;

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::Slot;
use super::adpcm::{BLOCK_FRAMES, Decoded, State};
use super::buffer::{BUFFER_FRAMES, with_buffer};
use super::format::{Codec, Info, MAX_CHANNELS, track_parts};
use super::track::{Cursor, SLACK, Track};
use super::yamaha::Stream;
use crate::mixer::{Lane, REACH, UNIT_STEP};
use crate::sample::{Depth, GUARD, MAX_FRAMES, SILENCE_8};
use crate::tracker::Position;
use crate::tracker::format::Header;
use crate::{Hertz, Song, Volume};
use offload::Route;

/// How far past its travel a kernel may read.
const LOOKAHEAD: usize = (GUARD - REACH) as usize;

/// Every 8-bit level, and a guard. Between buffers a voice points at the level that it last had,
/// from which the mixer fades it if it is paused, stopped or turned down.
static LEVELS: [u8; 256 + GUARD as usize] = {
    let (mut levels, mut level) = ([SILENCE_8; _], 0);
    while level < 256 {
        levels[level] = level as u8;
        level += 1;
    }
    levels
};

/// A mixer, and the output that it is to fill.
pub(crate) trait Mixing {
    /// The lanes of all voices.
    fn lanes(&mut self) -> &mut [Lane];

    /// Mixes the next `frames` frames, of which there is at least one.
    fn mix(&mut self, frames: usize);

    /// Whether sound hardware plays `stream` on `voices` in the next frames.
    fn stream(&mut self, stream: &Stream, voices: Range<usize>) -> bool;

    /// Takes the click out of `voices` having just been pointed at a level.
    fn smooth_start(&mut self, voices: Range<usize>);
}

/// The recordings of the two decks, where they are playing.
type Decks<'p, 'a> = [Option<&'p mut Playback<'a>>; 2];

/// All the code for recordings of one depth. Only a song that is one refers to it.
pub(crate) struct Driver {
    /// `(song, first voice, slot)`. The slot stays empty if the data is damaged.
    pub start: for<'a> fn(&Song<'a>, u8, &mut Slot<'a>),
    /// Goes to the start of a second, if there is one.
    pub seek: fn(&mut Playback, usize) -> bool,
    pub position: fn(&Playback) -> Position,
    /// Points the voices at the levels that they last had.
    pub park: fn(&Playback, &mut [Lane]),
    /// `(decks, mixing, frames, grid)`. It mixes the frames, or stops on the grid once a recording
    /// is over, and gives their number.
    pub mix: fn(Decks, &mut dyn Mixing, usize, usize) -> usize,
    play: fn(&mut Playback, &mut dyn Mixing, usize, &mut Scratch),
}

/// What one recording is played with.
struct Scratch<'b> {
    /// At least half of `BUFFER_FRAMES` bytes, in a multiple of 16.
    buffer: &'b mut [MaybeUninit<u32>],
    grid: usize,
}

impl Driver {
    pub const fn of(depth: Depth) -> &'static Self {
        match depth {
            Depth::Eight => &const { Self::new::<u8, { BUFFER_FRAMES / 4 }>() },
            Depth::Sixteen => &const { Self::new::<i16, { BUFFER_FRAMES / 2 }>() },
        }
    }

    const fn new<T: Decoded, const WORDS: usize>() -> Self {
        Self {
            start: |song, voice, slot| slot.set(start(song, voice, T::CODEC)),
            seek,
            position,
            park,
            mix: mix::<T, WORDS>,
            play: play::<T>,
        }
    }
}

/// Where a recording has got to.
pub(crate) struct Playback<'a> {
    pub driver: &'static Driver,
    /// Twice the first voice, and 1 more for stereo. It shares a byte to save the GBA's IWRAM.
    voices: u8,
    /// It goes round its loop, and never ends.
    pub repeats: bool,
    pub is_over: bool,
    /// Only Yamaha's codec has a choice.
    route: Route,
    /// The last frame that each channel played, in eight bits.
    last: [u8; MAX_CHANNELS],
    seconds: u16,
    /// The tracks follow it, and their size has been checked.
    info: *const Info,
    frame: u32,
    states: [State; MAX_CHANNELS],
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: the pointer stands for a shared borrow of plain integers.
unsafe impl Send for Playback<'_> {}

impl Playback<'_> {
    #[inline(always)]
    fn info(&self) -> &Info {
        // SAFETY: `start` checked that it is there; it is aligned as the song is.
        unsafe { &*self.info }
    }

    /// Frames a second.
    #[inline]
    pub fn rate(&self) -> Hertz {
        Hertz::from_bits(self.info().rate.get())
    }

    /// How far from silence a channel's last frame was.
    #[inline]
    pub fn channel_volume(&self, channel: usize) -> Volume {
        Volume::new(2 * u16::from(self.last[channel % MAX_CHANNELS].abs_diff(SILENCE_8)))
    }

    /// A channel's stored states, and the rest of its track.
    #[inline(always)]
    fn track(&self, channel: usize, codec: Codec) -> (*const [u8; 4], Track) {
        let [states, headers, codes] =
            track_parts(self.info().frames.get(), self.seconds.into(), codec);
        let skipped = if channel == 0 { 0 } else { states + headers + codes };
        let start = self.info.wrapping_add(1).cast::<u8>().wrapping_add(skipped);
        let [headers, codes] = [states, states + headers].map(|offset| start.wrapping_add(offset));
        (start.cast(), Track { headers, codes: codes.cast() })
    }

    /// The state at the loop's start for an `index` of 0, and then those at each second.
    fn stored_state(&self, channel: usize, index: usize, codec: Codec) -> State {
        let index = if codec == Codec::Tinpan { index.min(self.seconds.into()) } else { 0 };
        // SAFETY: a track starts with one state, and in Tinpan's codec one more for each second.
        let [a, b, c, d] = unsafe { *self.track(channel, codec).0.add(index) };
        State { level: i16::from_le_bytes([a, b]), slope: i16::from_le_bytes([c, d]) }
    }

    #[inline(always)]
    fn voices(&self) -> Range<usize> {
        let first = usize::from(self.voices >> 1);
        first..first + 1 + self.last_channel()
    }

    #[inline(always)]
    fn last_channel(&self) -> usize {
        usize::from(self.voices & 1)
    }

    #[inline(always)]
    fn lanes<'l>(&self, all: &'l mut [Lane]) -> &'l mut [Lane] {
        all.get_mut(self.voices()).unwrap_or_default()
    }

    /// Moves to the start of a second, if there is one, and leaves the decoder's state as it is.
    fn go_to_second(&mut self, second: usize) -> Option<()> {
        self.frame = (second < self.seconds.into())
            .then(|| self.rate().round().saturating_mul(second as u32))
            .filter(|&frame| frame < self.info().frames.get())?;
        self.is_over = false;
        Some(())
    }

    /// Where it next stops or goes back. Past the loop, that is the end of the recording.
    #[inline(always)]
    fn end(&self) -> u32 {
        let Info { frames, loop_end, .. } = self.info();
        if self.repeats && self.frame < loop_end.get() { loop_end.get() } else { frames.get() }
    }

    /// The frames of `wanted` to mix before it is over, on the grid.
    #[cold]
    fn frames_to_end(&self, lanes: &mut [Lane], wanted: usize, grid: usize) -> usize {
        let (left, Some(lane)) = (self.end() - self.frame, self.lanes(lanes).first()) else {
            return wanted;
        };
        if left > u16::MAX.into() {
            // No step is over 16, so this many cannot reach the end.
            return wanted.min(1 << 12);
        }
        let distance = (left << 16).saturating_sub(lane.fraction.into());
        let frames = distance.div_ceil(snapped(lane.step).max(1)) as usize;
        wanted.min((frames.clamp(1, wanted) + grid - 1) & !(grid - 1))
    }

    /// Decodes a channel to `out`, and keeps the state that is `advance` frames on. Gives the frame
    /// there.
    ///
    /// # Safety
    /// `channel` is one of the recording's, and the rest is as for [`Track::read`].
    #[inline(always)]
    unsafe fn decode<T: Decoded>(
        &mut self,
        channel: usize,
        advance: usize,
        count: usize,
        out: *mut T,
    ) -> u32 {
        let (track, end) = (self.track(channel, T::CODEC).1, self.end());
        let from = Cursor { frame: self.frame, state: self.states[channel % MAX_CHANNELS] };
        // SAFETY: `start` checked the ends, no frame is past the end, and the caller gave the room.
        let to = unsafe {
            if from.frame + (count as u32) < end {
                track.decode(from, advance, count, out)
            } else {
                let Info { loop_start, loop_end, .. } = self.info();
                let start = Cursor {
                    frame: loop_start.get(),
                    state: self.stored_state(channel, 0, T::CODEC),
                };
                let repeat = self.repeats.then_some((start, loop_end.get()));
                track.read((from, end), repeat, advance, count, out)
            }
        };
        self.states[channel % MAX_CHANNELS] = to.state;
        to.frame
    }
}

/// A recording's rate is a whole number, and the mixer's may not be. A fifth of a cent is not worth
/// slipping a frame now and then.
#[inline(always)]
fn snapped(step: u32) -> u32 {
    if step.wrapping_sub(UNIT_STEP - 8) <= 16 { UNIT_STEP } else { step }
}

fn start<'a>(song: &Song<'a>, first_voice: u8, codec: Codec) -> Option<Playback<'a>> {
    let (data, channels) = (song.as_bytes().get(size_of::<Header>()..)?, song.channels());
    let tracks = data.len().checked_sub(size_of::<Info>())?;
    let playback = Playback {
        driver: song.recording?,
        voices: first_voice << 1 | u8::from(channels > 1),
        repeats: false,
        is_over: false,
        route: Route::Cued,
        last: [SILENCE_8; _],
        seconds: song.orders() as u16,
        info: data.as_ptr().cast(),
        frame: 0,
        states: [State::default(); _],
        borrow: PhantomData,
    };
    let Info { frames, loop_start, loop_end, .. } = playback.info();
    let is_whole = (1..=MAX_CHANNELS).contains(&channels)
        && loop_start.get() < loop_end.get()
        && loop_end.get() <= frames.get()
        && frames.get() <= MAX_FRAMES
        && channels * track_parts(frames.get(), song.orders(), codec).iter().sum::<usize>()
            <= tracks;
    is_whole.then_some(playback)
}

fn seek(playback: &mut Playback, second: usize) -> bool {
    let Some(()) = playback.go_to_second(second) else { return false };
    for channel in 0..playback.last_channel() + 1 {
        playback.states[channel] = playback.stored_state(channel, 1 + second, Codec::Tinpan);
        playback.last[channel] = u8::from_level(playback.states[channel].level);
    }
    true
}

fn position(playback: &Playback) -> Position {
    let rate = playback.rate().round().max(1);
    let (order, row) = (playback.frame / rate, playback.frame % rate * 100 / rate);
    Position { order: order as usize, row: row as usize, tick: 0 }
}

#[inline(always)]
fn park(playback: &Playback, lanes: &mut [Lane]) {
    for (lane, last) in playback.lanes(lanes).iter_mut().zip(playback.last) {
        let level = |index: usize| LEVELS.as_ptr().wrapping_add(index);
        lane.enter(Depth::Eight, level(last.into()), level(256), 0);
    }
}

fn mix<T: Decoded, const WORDS: usize>(
    mut decks: Decks,
    mixing: &mut dyn Mixing,
    frames: usize,
    grid: usize,
) -> usize {
    with_buffer::<WORDS>(move |buffer| {
        // This is the driver of the first deck that plays, so `T` is that recording's.
        if let [Some(only), None] = &mut decks
            && feed_steadily::<T, WORDS>(only, mixing.lanes(), frames, buffer)
        {
            mixing.mix(frames);
            park(only, mixing.lanes());
            return frames;
        }
        mix_in_runs(decks, mixing, frames, grid, buffer)
    })
}

/// Decodes `frames` frames and points the voices at them, if the recording is at the output's rate
/// and reaches no end in them. That is nearly always so, and this takes a third of the set-up that
/// [`play`] does.
#[inline(never)]
fn feed_steadily<T: Decoded, const WORDS: usize>(
    playback: &mut Playback,
    lanes: &mut [Lane],
    frames: usize,
    buffer: &mut [MaybeUninit<u32>; WORDS],
) -> bool {
    let share = (size_of_val(buffer) / size_of::<T>()) >> playback.last_channel();
    let (from, lanes) = (playback.frame, playback.lanes(lanes));
    let is_steady = matches!(lanes.first(), Some(Lane { step: UNIT_STEP, fraction: 0, .. }))
        && (1..=share - SLACK).contains(&frames)
        && from + (frames as u32) < playback.end();
    if !is_steady {
        return false;
    }
    let mut out = buffer.as_mut_ptr().cast::<T>();
    for (channel, lane) in lanes.iter_mut().enumerate() {
        // SAFETY: the frames are in the track. The channel's share of the buffer is aligned, and
        // holds them and the slack. Every frame that a kernel may read is written.
        unsafe {
            let state = playback.states[channel % MAX_CHANNELS];
            let to = playback.track(channel, T::CODEC).1.decode(
                Cursor { frame: from, state },
                frames,
                frames,
                out,
            );
            let start = realigned(out.add(from as usize % BLOCK_FRAMES), frames);
            start.add(frames).cast::<[T; LOOKAHEAD]>().write([T::SILENCE; _]);
            playback.states[channel % MAX_CHANNELS] = to.state;
            playback.last[channel % MAX_CHANNELS] = (*start.add(frames - 1)).top_byte();
            out = out.add(share);
            lane.enter(T::DEPTH, start.cast(), out.cast(), 0);
        }
        (lane.step, lane.fraction) = (UNIT_STEP, 0);
    }
    playback.frame = from + frames as u32;
    true
}

/// Where the frames at `start` are, after any move that the machine's kernel gains by.
///
/// # Safety
/// There is at least one. They are in a buffer of words that goes on for 20 bytes after them.
#[inline(always)]
unsafe fn realigned<T>(start: *mut T, _frames: usize) -> *mut T {
    #[cfg(all(feature = "realign", target_os = "none"))]
    if let (1, shift @ 1..) = (size_of::<T>(), start.addr() % 4) {
        unsafe extern "C" {
            fn tinpan_realign(words: *mut u32, bytes: usize, shift: usize);
        }
        // SAFETY: the caller's promises are the routine's needs.
        unsafe {
            tinpan_realign(start.sub(shift).cast(), _frames, shift);
            return start.sub(shift);
        }
    }
    start
}

#[inline(never)]
fn mix_in_runs(
    decks: Decks,
    mixing: &mut dyn Mixing,
    mut frames: usize,
    grid: usize,
    buffer: &mut [MaybeUninit<u32>],
) -> usize {
    /// The mixer, with the second deck's recording decoded in front of it.
    struct Behind<'m, 'a>(&'m mut Playback<'a>, &'m mut dyn Mixing, Scratch<'m>);

    impl Mixing for Behind<'_, '_> {
        fn lanes(&mut self) -> &mut [Lane] {
            self.1.lanes()
        }

        fn mix(&mut self, frames: usize) {
            (self.0.driver.play)(self.0, self.1, frames, &mut self.2);
        }

        fn stream(&mut self, stream: &Stream, voices: Range<usize>) -> bool {
            self.1.stream(stream, voices)
        }

        fn smooth_start(&mut self, voices: Range<usize>) {
            self.1.smooth_start(voices);
        }
    }

    for playback in decks.iter().flatten().filter(|playback| !playback.repeats) {
        frames = playback.frames_to_end(mixing.lanes(), frames, grid);
    }
    match decks {
        [Some(first), Some(second)] => {
            let (buffer, rest) = buffer.split_at_mut(buffer.len() / 2);
            let mut behind = Behind(second, mixing, Scratch { buffer: rest, grid });
            (first.driver.play)(first, &mut behind, frames, &mut Scratch { buffer, grid });
        }
        [Some(only), None] | [None, Some(only)] => {
            (only.driver.play)(only, mixing, frames, &mut Scratch { buffer, grid });
        }
        [None, None] => mixing.mix(frames),
    }
    frames
}

/// Mixes `frames` frames, in as many runs as the buffer calls for.
fn play<T: Decoded>(
    playback: &mut Playback,
    mixing: &mut dyn Mixing,
    mut frames: usize,
    scratch: &mut Scratch,
) {
    let Scratch { ref mut buffer, grid } = *scratch;
    let share = (size_of_val(*buffer) / size_of::<T>()) >> playback.last_channel();
    // The most that a run may travel, in 16.16.
    let room = ((share - SLACK - LOOKAHEAD - 1) as u32) << 16;
    while frames != 0 {
        let lanes = playback.lanes(mixing.lanes());
        let Some(&Lane { step, fraction, .. }) = lanes.first() else { return mixing.mix(frames) };
        let (mut step, mut run) = (snapped(step), frames.min(REACH as usize));
        if step * run as u32 > room {
            step = step.min(room / grid as u32);
            run = run.min((room / step) as usize & !(grid - 1));
        }
        let advance = ((u32::from(fraction) + step * run as u32) >> 16) as usize;
        // A voice that reads each frame once gives the ones after them no weight.
        let count = if step == UNIT_STEP && fraction == 0 { advance } else { advance + LOOKAHEAD };
        let (skip, mut frame) = (playback.frame as usize % BLOCK_FRAMES, playback.frame);
        for (channel, lane) in lanes.iter_mut().enumerate() {
            // SAFETY: the channel's share of the buffer is aligned, and holds `count` frames and
            // the slack. Every frame that a kernel may read is written.
            unsafe {
                let out = buffer.as_mut_ptr().cast::<T>().add(channel * share);
                frame = playback.decode(channel, advance, count, out);
                out.add(skip + count).cast::<[T; LOOKAHEAD]>().write([T::SILENCE; _]);
                if advance != 0 {
                    playback.last[channel % MAX_CHANNELS] =
                        (*out.add(skip + advance - 1)).top_byte();
                }
                lane.enter(T::DEPTH, out.add(skip).cast(), out.add(share).cast(), 0);
            }
            (lane.step, lane.fraction) = (step, fraction);
        }
        playback.frame = frame;
        mixing.mix(run);
        // No lane is left pointing at the buffer.
        park(playback, mixing.lanes());
        frames -= run;
    }
    playback.is_over = !playback.repeats && playback.frame == playback.info().frames.get();
}
