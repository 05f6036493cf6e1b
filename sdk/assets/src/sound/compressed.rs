//! Reads Ogg Vorbis, FLAC and MP3, through Symphonia.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::{MetadataOptions, RawValue};
use symphonia::default::{get_codecs, get_probe};
use tinpan::LoopDirection;

use super::recording::MAX_FRAMES;
use super::{SoundError, Source};
use crate::Format;

/// Decodes a file, without the silence that its encoder added at either end.
pub fn read(format: Format, file: &[u8]) -> Result<Source, SoundError> {
    let refuse = |why: &str| SoundError::Undecodable(format, why.into());
    let fail = |error| match error {
        Error::IoError(it) if it.kind() == ErrorKind::UnexpectedEof => refuse("it is truncated"),
        Error::ResetRequired => refuse("it is several streams, one after another; save it as one"),
        other => refuse(&format!("it is damaged ({other})")),
    };
    if file.get(28..36) == Some(b"OpusHead") {
        return Err(refuse("it holds Opus; save it as Vorbis, FLAC or WAV"));
    }
    let stream = Box::new(Cursor::new(file));
    let stream = MediaSourceStream::new(stream, MediaSourceStreamOptions::default());
    let mut reader = get_probe()
        .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
        .map_err(fail)?;
    let unknown = || refuse("it holds no Vorbis, FLAC or MP3 sound; save it as one of those");
    let track = reader.default_track(TrackType::Audio).ok_or_else(unknown)?;
    let codec = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(unknown)?;
    let (id, bits) = (track.id, codec.bits_per_sample.unwrap_or(16));
    // An MP3's length may be a guess, and one that was cut is still whole frames.
    let stated_frames = track.num_frames.filter(|_| format != Format::Mp3).unwrap_or(0);
    if stated_frames > MAX_FRAMES as u64 {
        return Err(SoundError::TooLong);
    }
    let mut decoder = get_codecs()
        .make_audio_decoder(codec, &AudioDecoderOptions::default())
        .map_err(|_| unknown())?;

    let (mut channels, mut piece, mut rate_hz) = (Vec::<Vec<f32>>::new(), Vec::new(), 0);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(_)) if format == Format::Mp3 => break,
            Err(error) => return Err(fail(error)),
        };
        let decoded = match decoder.decode(&packet) {
            // The first frames of an MP3 that was cut from a longer one refer back to what is gone.
            Err(Error::DecodeError(_)) if format == Format::Mp3 && channels.is_empty() => continue,
            other => other.map_err(fail)?,
        };
        decoded.copy_to_vecs_planar(&mut piece);
        if channels.is_empty() {
            (channels, rate_hz) = (vec![Vec::new(); piece.len()], decoded.spec().rate());
        }
        if (piece.len(), decoded.spec().rate()) != (channels.len(), rate_hz) {
            return Err(refuse("its rate or its channels change part of the way through"));
        }
        channels.iter_mut().zip(&piece).for_each(|(all, piece)| all.extend(piece));
        if channels.first().is_some_and(|levels| levels.len() > MAX_FRAMES) {
            return Err(SoundError::TooLong);
        }
    }
    if (channels.first().map_or(0, Vec::len) as u64) < stated_frames && format == Format::Flac {
        return Err(refuse("it is truncated or damaged: some of its frames are missing"));
    }
    Ok(tagged(Source::new(channels, rate_hz, bits as u16)?, &mut *reader))
}

/// Adds the title and the loop that the file's comments give. Games name a loop, in frames, with
/// `LOOPSTART` and either `LOOPLENGTH` or `LOOPEND`.
fn tagged(mut source: Source, reader: &mut dyn FormatReader) -> Source {
    let mut metadata = reader.metadata();
    let Some(revision) = metadata.skip_to_latest() else { return source };
    let per_track = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
    let tags = revision.media.tags.iter().chain(per_track);
    let text = |name: &str| {
        tags.clone().find_map(|tag| match &tag.raw.value {
            RawValue::String(text) if tag.raw.key.replace('_', "").eq_ignore_ascii_case(name) => {
                Some(text.trim())
            }
            _ => None,
        })
    };
    let number = |name| text(name)?.parse::<u32>().ok();
    source.title = text("title").unwrap_or_default().into();
    if let Some(start) = number("loopstart") {
        let end = number("looplength").map(|length| start.saturating_add(length));
        let end = end.or(number("loopend")).filter(|&end| end > start).unwrap_or(u32::MAX);
        source.recording = source.recording.looping(start..end, LoopDirection::Forward);
    }
    source
}
