//! Reads RIFF WAVE files.

use std::ops::Range;

use tinpan::LoopDirection;

use super::recording::{MAX_FRAMES, Recording};
use super::{SoundError, Source, codecs, compressed};
use crate::Format;

const INTEGER: u16 = 0x01;
const MICROSOFT_ADPCM: u16 = 0x02;
const FLOAT: u16 = 0x03;
const A_LAW: u16 = 0x06;
const MU_LAW: u16 = 0x07;
const IMA_ADPCM: u16 = 0x11;
const YAMAHA_ADPCM: u16 = 0x20;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xFFFE;

/// A program that writes to a pipe states a length of 0, or of at least this.
const PLACEHOLDER_LENGTH: usize = 0x3FFF_0000;
/// Some programs count the headers in the data's length.
const HEADER_BYTES: usize = 128;

/// Whether the WAV is only a wrapper round an MP3.
pub fn holds_mp3(file: &[u8]) -> bool {
    chunk(file, "fmt").is_ok_and(|format| u16_at(format, 0) == Some(MP3))
}

/// Reads a file that starts as a WAV does.
pub fn read(file: &[u8]) -> Result<Source, SoundError> {
    let (encoding, data) = (Encoding::read(chunk(file, "fmt")?)?, chunk(file, "data")?);
    let mut source = if encoding.tag == MP3 {
        compressed::read(Format::Mp3, data)?
    } else {
        let stated_frames = chunk(file, "fact").ok().and_then(|fact| u32_at(fact, 0));
        let (channels, bits) = encoding.decode(data, stated_frames)?;
        Source::new(channels, encoding.rate_hz, bits)?
    };
    match chunk(file, "smpl").map(first_loop) {
        Ok(Some((frames, direction))) => {
            source.recording = Recording::looping(source.recording, frames, direction);
        }
        Ok(None) | Err(SoundError::Missing(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(source)
}

/// The body of the first chunk of that name. The size of the whole is often wrong, so is not used.
fn chunk<'f>(file: &'f [u8], name: &'static str) -> Result<&'f [u8], SoundError> {
    let mut rest = &file[12..];
    while let Some(size) = u32_at(rest, 4) {
        let (id, body) = (&rest[..4], &rest[8..]);
        let size = if id == b"data" { data_length(file, body, size) } else { size as usize };
        if id.trim_ascii_end() == name.as_bytes() {
            return body.get(..size).ok_or(SoundError::Truncated(name));
        }
        rest = body.get(size..).unwrap_or_default();
        // An odd chunk should be padded, but some programs start the next one at once.
        let at_name = rest.first_chunk::<4>().is_some_and(|id| id[0].is_ascii_alphabetic());
        if size % 2 == 1 && !at_name {
            rest = rest.get(1..).unwrap_or_default();
        }
    }
    Err(SoundError::Missing(name))
}

/// The true length of the data that starts `body`. It is more than there is if the file was cut.
fn data_length(file: &[u8], body: &[u8], stated: u32) -> usize {
    // An RF64 file keeps it in its first chunk.
    let wide = u32_at(file, 28).filter(|_| stated == u32::MAX && file[12..].starts_with(b"ds64"));
    let stated = wide.unwrap_or(stated) as usize;
    let is_file_whole = u32_at(file, 4).is_some_and(|size| size as usize + 8 == file.len());
    let starts_chunk = u32_at(body, 4).is_some_and(|size| {
        size as usize + 8 <= body.len() && body[..4].iter().all(|it| (b' '..=b'~').contains(it))
    });
    let runs_to_end = match stated {
        0 => !starts_chunk,
        PLACEHOLDER_LENGTH.. => true,
        _ => {
            stated > body.len()
                && (is_file_whole || stated - body.len() <= HEADER_BYTES.min(stated / 8))
        }
    };
    if runs_to_end { body.len() } else { stated }
}

fn first_loop(sampler: &[u8]) -> Option<(Range<u32>, LoopDirection)> {
    let field = |at| u32_at(sampler, at);
    let direction = match field(40)? {
        1 => LoopDirection::PingPong,
        2 => LoopDirection::Backward,
        _ => LoopDirection::Forward,
    };
    (field(28)? != 0).then_some((field(44)?..field(48)?.saturating_add(1), direction))
}

struct Encoding<'f> {
    tag: u16,
    channels: u16,
    rate_hz: u32,
    bytes_a_second: u32,
    /// The stated bytes in a frame, or in a block of ADPCM.
    block_bytes: u16,
    /// The bits that hold one channel of one frame.
    bits: u16,
    /// How many of those are used.
    valid_bits: u16,
    /// What follows the usual fields.
    extra: &'f [u8],
}

impl<'f> Encoding<'f> {
    fn read(format: &'f [u8]) -> Result<Self, SoundError> {
        let field = |at| u16_at(format, at).ok_or(SoundError::Truncated("fmt"));
        let long = |at| u32_at(format, at).ok_or(SoundError::Truncated("fmt"));
        let (tag, bits) = (field(0)?, field(14)?);
        let (tag, valid_bits, extra) =
            if tag == EXTENSIBLE { (field(24)?, field(18)?, 40) } else { (tag, bits, 18) };
        Ok(Self {
            tag,
            channels: field(2)?,
            rate_hz: long(4)?,
            bytes_a_second: long(8)?,
            block_bytes: field(12)?,
            bits,
            valid_bits: if (1..bits).contains(&valid_bits) { valid_bits } else { bits },
            extra: format.get(extra..).unwrap_or_default(),
        })
    }

    /// Each channel's levels, and the bits that they are good to.
    fn decode(
        &self,
        data: &[u8],
        stated_frames: Option<u32>,
    ) -> Result<(Vec<Vec<f32>>, u16), SoundError> {
        let &Self { tag, channels, bits, block_bytes: bytes, .. } = self;
        match (tag, bits) {
            (INTEGER, 1..=32) | (FLOAT, 32 | 64) if channels != 0 => {
                Ok((self.plain(data), self.valid_bits))
            }
            (A_LAW | MU_LAW, 8) if channels != 0 => Ok((self.plain(data), 16)),
            (IMA_ADPCM | MICROSOFT_ADPCM | YAMAHA_ADPCM, 4)
                if channels != 0 && (tag == YAMAHA_ADPCM || bytes / 8 >= channels) =>
            {
                if 2 * data.len() / usize::from(channels) > MAX_FRAMES {
                    return Err(SoundError::TooLong);
                }
                Ok((self.adpcm(data, stated_frames), 16))
            }
            (INTEGER | FLOAT | A_LAW | MU_LAW | IMA_ADPCM | MICROSOFT_ADPCM | YAMAHA_ADPCM, _) => {
                Err(SoundError::FrameSize { channels, bits, bytes })
            }
            _ => Err(SoundError::Encoding(tag)),
        }
    }

    /// The bytes that hold one channel of one frame. The stated size of a frame is often wrong. It
    /// is believed only for 20 or 24 bits in four bytes, and if the bytes a second agree.
    fn width(&self) -> usize {
        let frame = 4 * u64::from(self.channels);
        let is_padded = (17..=24).contains(&self.bits)
            && u64::from(self.block_bytes) == frame
            && u64::from(self.bytes_a_second) == frame * u64::from(self.rate_hz);
        if is_padded { 4 } else { self.bits.div_ceil(8).into() }
    }

    fn plain(&self, data: &[u8]) -> Vec<Vec<f32>> {
        let (width, channels) = (self.width(), usize::from(self.channels));
        // 24 bits belong at the top of four bytes, but ALSA puts them at the bottom.
        let words = || data.chunks_exact(4);
        let at_bottom = (self.tag, width, self.valid_bits) == (INTEGER, 4, 24)
            && words().any(|word| word[0] != 0)
            && words().all(|word| matches!(word[3], 0 | 0xFF));
        let used = if at_bottom { 3 } else { width };
        let channel = |channel: usize| {
            let frames = data.chunks_exact(width * channels);
            frames.map(|frame| self.level(&frame[channel * width..][..used])).collect()
        };
        (0..channels).map(channel).collect()
    }

    fn level(&self, bytes: &[u8]) -> f32 {
        let level = match (self.tag, bytes) {
            (A_LAW, &[byte]) => codecs::a_law(byte),
            (MU_LAW, &[byte]) => codecs::mu_law(byte),
            (FLOAT, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
            (FLOAT, _) => bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
            (_, &[unsigned]) => f32::from(unsigned) / 128.0 - 1.0,
            _ => {
                let top_aligned =
                    bytes.iter().fold(0, |bits, &byte| bits >> 8 | u32::from(byte) << 24);
                top_aligned.cast_signed() as f32 / -(i32::MIN as f32)
            }
        };
        if level.is_finite() { level } else { 0.0 }
    }

    fn adpcm(&self, data: &[u8], stated_frames: Option<u32>) -> Vec<Vec<f32>> {
        let mut channels = vec![Vec::new(); self.channels.into()];
        let blocks = || data.chunks(self.block_bytes.into());
        match self.tag {
            IMA_ADPCM => blocks().for_each(|block| codecs::ima(block, &mut channels)),
            YAMAHA_ADPCM => codecs::yamaha(data, &mut channels),
            _ => {
                // The frames in a block and the length of the list come before the list.
                let listed =
                    self.extra.as_chunks().0.iter().skip(1 + codecs::MICROSOFT_PREDICTORS.len());
                let listed = listed
                    .map(|&[a, b, c, d]| [[a, b], [c, d]].map(|it| i16::from_le_bytes(it).into()));
                let predictors: Vec<_> =
                    codecs::MICROSOFT_PREDICTORS.into_iter().chain(listed).collect();
                blocks().for_each(|block| codecs::microsoft(block, &predictors, &mut channels));
            }
        }
        // The last block is padded. A count that would take more than that off is wrong.
        let padding = 2 * usize::from(self.block_bytes) / channels.len();
        let frames = stated_frames.map_or(0, |frames| frames as usize);
        if frames != 0 && frames + padding > channels[0].len() {
            channels.iter_mut().for_each(|levels| levels.truncate(frames));
        }
        channels
    }
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
