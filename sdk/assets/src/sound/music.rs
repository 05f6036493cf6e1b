//! Encodes a sound as [recorded music](tinpan::recorded).

use tinpan::LoopDirection;
use tinpan::recorded::adpcm::{self, BLOCK_FRAMES, Decoded, Encoder, Shaping, State};
use tinpan::recorded::format::{Codec, Info, track_parts};
use tinpan::sample::Depth;
use tinpan::tracker::format::{Header, Le16, Le32, Quirks};

use super::recording::Recording;
use super::yamaha;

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
    /// Tinpan's own by default. Yamaha's is always decoded to 16 bits.
    pub codec: Codec,
}

impl Default for MusicOptions {
    fn default() -> Self {
        Self { rate_hz: None, is_stereo: true, codec: Codec::Tinpan }
    }
}

/// The bytes of the song for so many frames.
pub fn size(frames: u32, rate_hz: u32, channels: usize, codec: Codec) -> usize {
    let track = track_parts(frames, frames.div_ceil(rate_hz) as usize, codec);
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
pub fn write(recording: &Recording, title: &str, depth: Depth, codec: Codec) -> Vec<u8> {
    let (frames, rate_hz) = (recording.frames(), recording.rate.round());
    let (channels, seconds) = (recording.channels.len(), frames.div_ceil(rate_hz));
    let loop_range = recording.loop_range.clone().unwrap_or(0..frames);
    let depth_bit = if depth == Depth::Sixteen { Quirks::SIXTEEN_BIT } else { 0 };
    let latin: Vec<_> = title.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
    let mut header = Header::new(&latin, channels as u8, Quirks(Quirks::ADPCM | depth_bit));
    header.size = Le32::new(size(frames, rate_hz, channels, codec) as u32);
    header.codec = codec as u8;
    header.duration_ms = Le32::new((u64::from(frames) * 1000).div_ceil(rate_hz.into()) as u32);
    header.orders = Le16::new(seconds as u16);

    let mut song = bytemuck::bytes_of(&header).to_vec();
    let info = [recording.rate.to_bits(), frames, loop_range.start, loop_range.end];
    song.extend(info.map(u32::to_le_bytes).as_flattened());
    for levels in recording.channels.iter().map(|levels| rounded(levels)) {
        if codec == Codec::Yamaha {
            song.extend(yamaha::track(&levels, loop_range.clone()));
            continue;
        }
        let (states, headers, codes) = encode(&levels, rate_hz, depth);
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
pub fn powers(levels: &[f32], rate_hz: u32, depth: Depth, codec: Codec) -> [f64; 2] {
    let (decoded, depth) = match codec {
        Codec::Tinpan => {
            let (_, headers, codes) = encode(&rounded(levels), rate_hz, depth);
            let mut decoded = vec![[0; BLOCK_FRAMES]; headers.len()];
            adpcm::decode(&mut State::default(), &headers, &codes, &mut decoded);
            (decoded.into_flattened(), depth)
        }
        Codec::Yamaha => (yamaha::heard(&rounded(levels)), Depth::Sixteen),
    };
    let heard = |&level: &i16| match depth {
        Depth::Eight => f64::from(u8::from_level(level)) / 128.0 - 1.0,
        Depth::Sixteen => f64::from(level) / 32768.0,
    };
    let frames = levels.iter().map(|&it| f64::from(it)).zip(decoded.iter().map(heard));
    frames.fold([0.0; 2], |[signal, noise], (level, heard)| {
        [signal + level.powi(2), noise + (heard - level).powi(2)]
    })
}

fn rounded(levels: &[f32]) -> Vec<i16> {
    levels.iter().map(|level| (level * 32768.0).round() as i16).collect()
}

/// The state before each block, and the blocks' headers and codes.
fn encode(levels: &[i16], rate_hz: u32, depth: Depth) -> (Vec<State>, Vec<u8>, Vec<adpcm::Codes>) {
    let shaping = if rate_hz < HIGH_RATE_HZ { Shaping::Masked } else { Shaping::High };
    let mut encoder = Encoder::new(depth, shaping);
    let block = |levels: &[i16]| {
        // The last block is filled with its last frame, which costs its other frames the least.
        let level = |frame: usize| levels[frame.min(levels.len() - 1)];
        let state = encoder.state();
        let (header, codes) = encoder.block(&std::array::from_fn(level));
        (state, header, codes)
    };
    levels.chunks(BLOCK_FRAMES).map(block).collect()
}
