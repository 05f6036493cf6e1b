//! Writes the music of the cases in `src/recorded.rs`.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::Path;

use tinpan::recorded::adpcm::{Encoder, Shaping};
use tinpan::sample::Depth;

use crate::random::Random;

const RATE: u32 = 22_050;

/// Each song's name, rate and depth.
const SONGS: [(&str, u32, u32); 6] = [
    ("ATARI_ST", 8084, 8),
    ("ATARI_STE", 12_517, 8),
    ("GBA", 18_157, 8),
    ("AT_16_KHZ", 16_000, 16),
    ("CORTEX_M4", 32_000, 16),
    ("DREAMCAST", 44_100, 16),
];

/// A bass and a chord, with four strokes of a cymbal. Its loop is not whole blocks at any rate.
fn music(random: &mut Random) -> Vec<i16> {
    let level = |frame: u32| {
        let time = f64::from(frame) / f64::from(RATE);
        let note = |pitch: f64| {
            (1..6).map(|n| (TAU * pitch * f64::from(n) * time).sin() / f64::from(n)).sum::<f64>()
        };
        let cymbal = f64::from((random.bits() >> 16) as i16) * (-12.0 * (4.0 * time).fract()).exp();
        (6000.0 * note(55.0) + 2500.0 * (note(220.0) + note(277.0) + note(330.0)) + cymbal / 6.0)
            as i16
    };
    (0..RATE + 100).map(level).collect()
}

/// A 16-bit mono file.
fn wav(levels: &[i16], rate: u32) -> Vec<u8> {
    let data: Vec<u8> = levels.iter().flat_map(|level| level.to_le_bytes()).collect();
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (size, format) = (data.len() as u32, words(&[16, 0x1_0001, rate, 2 * rate, 0x10_0002]));
    let parts: [&[u8]; 7] =
        [b"RIFF", &words(&[36 + size]), b"WAVEfmt ", &format, b"data", &words(&[size]), &data];
    parts.concat()
}

/// Half a second of a falling tone at 44.1 kHz, which starts at full scale and dies away.
fn shot() -> Vec<u8> {
    let level = |frame: u32| {
        let time = f64::from(frame) / 44_100.0;
        (32_000.0 * (-5.0 * time).exp() * (TAU * 1500.0 * time * (1.0 - 0.8 * time)).sin()) as i16
    };
    wav(&(0..22_050).map(level).collect::<Vec<_>>(), 44_100)
}

pub fn write(folder: &Path) -> std::io::Result<()> {
    let (mut random, mut source) = (Random::new(2), String::new());
    let music = music(&mut random);
    let path = folder.join("music.wav");
    std::fs::write(&path, wav(&music, RATE))?;
    for (name, rate, bits) in SONGS {
        writeln!(
            source,
            "/// The music at {rate} Hz.
            pub static {name}: Song = tinpan_macros::song!(tinpan, output(mono, {rate}), {bits}, {path:?});"
        )
        .unwrap();
    }

    writeln!(
        source,
        "/// The music as `tinpan-game` stores it for the Dreamcast's sound chip.
        pub static AICA: Song = tinpan_macros::song!(tinpan, output(mono, 44100, yamaha), {path:?});
        /// The same as an effect in that chip's ADPCM.
        pub static AICA_EFFECT: tinpan::Sound =
            tinpan_macros::sound!(tinpan, output(mono, 44100, yamaha), 16, {path:?}, bits = 4, rate = 44100);"
    )
    .unwrap();

    let path = folder.join("shot.wav");
    std::fs::write(&path, shot())?;
    writeln!(
        source,
        "/// A sound effect from a 44.1 kHz file, as `tinpan-game` stores it for an STE.
        pub static STE_SHOT: tinpan::Sound = tinpan_macros::sound!(tinpan, output(mono, 12517), 8, {path:?});"
    )
    .unwrap();

    let noise = (0..1024).map(|frame| (random.bits() >> 16) as i16 >> (frame / 64));
    let edges = (0..256).map(|frame| if frame / 5 % 2 == 0 { i16::MAX } else { i16::MIN });
    let stream: Vec<_> =
        music[..3520].iter().copied().chain(noise).chain(edges).chain([0; 64]).collect();
    let mut encoder = Encoder::new(Depth::Sixteen, Shaping::Masked);
    let (headers, codes): (Vec<_>, Vec<_>) =
        stream.as_chunks().0.iter().map(|it| encoder.block(it)).unzip();
    let blocks = headers.len();
    writeln!(source, "static HEADERS: [u8; {blocks}] = {headers:?};").unwrap();
    writeln!(source, "static CODES: [Codes; {blocks}] = {codes:?};").unwrap();
    std::fs::write(folder.join("recorded.rs"), source)
}
