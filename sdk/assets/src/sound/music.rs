//! Encodes a sound as [recorded music](tinpan::recorded).

use tinpan::LoopDirection;
use tinpan::recorded::adpcm::{self, BLOCK_FRAMES, Decoded, Encoder, Shaping, State};
use tinpan::recorded::format::{Info, track_parts};
use tinpan::sample::Depth;
use tinpan::tracker::format::{Header, Le16, Le32, Quirks};

use super::recording::Recording;

/// From this rate up, the top of the band is hard enough to hear that noise is best put there.
const HIGH_RATE_HZ: u32 = 30_000;

/// How to store recorded music.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MusicOptions {
    /// The rate to store it at, which is best the mixer's own. By default it keeps its file's, up
    /// to [`MAX_PREPARED_RATE_HZ`](crate::MAX_PREPARED_RATE_HZ).
    pub rate_hz: Option<u32>,
    /// Whether a stereo file stays so, as it does by default.
    pub is_stereo: bool,
}

impl Default for MusicOptions {
    fn default() -> Self {
        Self { rate_hz: None, is_stereo: true }
    }
}

/// The bytes of the song for so many frames.
pub fn size(frames: u32, rate_hz: u32, channels: usize) -> usize {
    let track = track_parts(frames, frames.div_ceil(rate_hz) as usize);
    size_of::<Header>() + size_of::<Info>() + channels * track.iter().sum::<usize>()
}

/// The same music with a loop that runs forwards. What follows a loop that does not is dropped.
pub fn unfolded(mut recording: Recording) -> Recording {
    let (Some(range), direction) = (recording.loop_range.clone(), recording.direction) else {
        return recording;
    };
    if direction != LoopDirection::Forward {
        let turn = direction.turn_frames(range.len() as u32);
        for levels in &mut recording.channels {
            levels.truncate(range.end as usize);
            for frame in 0..turn {
                levels.push(levels[direction.source(range.end, turn, frame) as usize]);
            }
        }
        recording = recording.looping(range.end..range.end + turn, LoopDirection::Forward);
    }
    recording
}

/// The prepared song. The recording's loop runs forwards, and it lasts under 65536 seconds.
pub fn write(recording: &Recording, title: &str, depth: Depth) -> Vec<u8> {
    let (frames, rate_hz) = (recording.frames(), recording.rate.round());
    let (channels, seconds) = (recording.channels.len(), frames.div_ceil(rate_hz));
    let loop_range = recording.loop_range.clone().unwrap_or(0..frames);
    let depth_bit = if depth == Depth::Sixteen { Quirks::SIXTEEN_BIT } else { 0 };
    let latin: Vec<_> = title.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
    let mut header = Header::new(&latin, channels as u8, Quirks(Quirks::ADPCM | depth_bit));
    header.size = Le32::new(size(frames, rate_hz, channels) as u32);
    header.duration_ms = Le32::new((u64::from(frames) * 1000).div_ceil(rate_hz.into()) as u32);
    header.orders = Le16::new(seconds as u16);

    let mut song = bytemuck::bytes_of(&header).to_vec();
    let info = [recording.rate.to_bits(), frames, loop_range.start, loop_range.end];
    song.extend(info.map(u32::to_le_bytes).as_flattened());
    for levels in &recording.channels {
        let (states, headers, codes) = encode(levels, rate_hz, depth);
        for frame in [loop_range.start].into_iter().chain((0..seconds).map(|it| it * rate_hz)) {
            let State { level, slope } = states[frame as usize / BLOCK_FRAMES];
            song.extend([level, slope].map(i16::to_le_bytes).as_flattened());
        }
        song.extend(headers);
        song.resize(song.len().next_multiple_of(4), 0);
        song.extend(codes.iter().flat_map(|codes| codes.0));
    }
    song
}

/// The power of the levels, and that of the error in them once they are encoded and decoded.
pub fn powers(levels: &[f32], rate_hz: u32, depth: Depth) -> [f64; 2] {
    let (_, headers, codes) = encode(levels, rate_hz, depth);
    let mut decoded = vec![[0; BLOCK_FRAMES]; headers.len()];
    adpcm::decode(&mut State::default(), &headers, &codes, &mut decoded);
    let heard = |&level: &i16| match depth {
        Depth::Eight => f64::from(u8::from_level(level)) / 128.0 - 1.0,
        Depth::Sixteen => f64::from(level) / 32768.0,
    };
    let frames =
        levels.iter().map(|&it| f64::from(it)).zip(decoded.as_flattened().iter().map(heard));
    frames.fold([0.0; 2], |[signal, noise], (level, heard)| {
        [signal + level.powi(2), noise + (heard - level).powi(2)]
    })
}

/// The state before each block, and the blocks' headers and codes.
fn encode(levels: &[f32], rate_hz: u32, depth: Depth) -> (Vec<State>, Vec<u8>, Vec<adpcm::Codes>) {
    let shaping = if rate_hz < HIGH_RATE_HZ { Shaping::Masked } else { Shaping::High };
    let mut encoder = Encoder::new(depth, shaping);
    let block = |levels: &[f32]| {
        // The last block is filled with its last frame, which costs its other frames the least.
        let level = |frame: usize| (levels[frame.min(levels.len() - 1)] * 32768.0).round() as i16;
        let state = encoder.state();
        let (header, codes) = encoder.block(&std::array::from_fn(level));
        (state, header, codes)
    };
    levels.chunks(BLOCK_FRAMES).map(block).collect()
}
