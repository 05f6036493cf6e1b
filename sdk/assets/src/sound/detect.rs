//! Tells which kind of sound a file holds.

use crate::Format;

/// How far into a file an MP3's first whole frame is looked for.
const MP3_SEARCH_BYTES: usize = 2048;

/// The kind of sound in `file`, and its bytes after any ID3 tags.
pub fn detect(mut file: &[u8]) -> Option<(Format, &[u8])> {
    while let [b'I', b'D', b'3', 2..=4, _, flags, a, b, c, d, rest @ ..] = file {
        let size = [a, b, c, d].into_iter().fold(0, |size, &it| size << 7 | usize::from(it & 127));
        let rest = rest.get(size + if flags & 0x10 == 0 { 0 } else { 10 }..)?;
        file = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
    }
    match file.first_chunk()? {
        b"RIFF" | b"RF64" | b"BW64" => {
            (file.get(8..12) == Some(b"WAVE")).then_some((Format::Wav, file))
        }
        b"OggS" => Some((Format::Ogg, file)),
        b"fLaC" => Some((Format::Flac, file)),
        _ => (0..MP3_SEARCH_BYTES.min(file.len()))
            .find(|&start| starts_mp3(&file[start..], start == 0))
            .map(|start| (Format::Mp3, &file[start..])),
    }
}

/// An MP3 has no signature, so it is known by four frames in a row, or by fewer that fill a file.
fn starts_mp3(mut bytes: &[u8], is_whole_file: bool) -> bool {
    for frame in 0..4 {
        match mp3_frame_bytes(bytes).and_then(|size| bytes.get(size..)) {
            Some(rest) => bytes = rest,
            None => {
                return is_whole_file
                    && frame > 0
                    && (bytes.is_empty() || bytes.starts_with(b"TAG"));
            }
        }
    }
    true
}

fn mp3_frame_bytes(frame: &[u8]) -> Option<usize> {
    const KBITS: [[usize; 14]; 2] = [
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
        [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
    ];
    let &[0xFF, kind, rates, ..] = frame else { return None };
    // MPEG 1, 2 and 2.5, each in layer III, halve the rate so many times.
    let halvings = [0xFA, 0xF2, 0xE2].iter().position(|&it| it == kind & 0xFE)?;
    let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
    let kbits = KBITS[halvings.min(1)].get(usize::from(rates >> 4).checked_sub(1)?)?;
    Some((144_000 >> halvings.min(1)) * kbits / rate + usize::from(rates >> 1 & 1))
}
