//! The songs and the sound that `game.c` plays. Each is a sine with a peak of 100.

use std::f64::consts::TAU;

use tinpan_songs::module::{Cell, Module, ROWS, Sample};
use tinpan_songs::riff_chunk;

/// Each file's name and content.
pub fn all() -> [(&'static str, Vec<u8>); 4] {
    [("tones.mod", tones()), ("jingle.mod", jingle()), ("wide.mod", wide()), ("hum.wav", hum())]
}

fn sine(period: usize) -> impl Iterator<Item = i8> {
    (0..).map(move |frame| (100.0 * (TAU * f64::from(frame) / period as f64).sin()).round() as i8)
}

fn module(channels: usize, patterns: u8) -> Module {
    let mut module = Module::new("", channels, patterns);
    let frames = sine(32).take(32).collect();
    module.add(Sample { name: "#sine", frames, volume: 64, repeat: 0..32, ..Sample::default() });
    module
}

/// A pattern of a low note, and one of a high, on a left channel.
fn tones() -> Vec<u8> {
    let mut module = module(4, 2);
    *module.cell(0, 0) = Cell::new(428, 1, 0);
    *module.cell(ROWS, 0) = Cell::new(214, 1, 0);
    module.to_bytes()
}

/// Four rows of a note on a right channel, with one event. `E01` is the Amiga's filter, and none.
fn jingle() -> Vec<u8> {
    let mut module = module(4, 1);
    *module.cell(0, 1) = Cell::new(285, 1, 0xE01);
    *module.cell(1, 1) = Cell::effect(0xEF3);
    *module.cell(3, 1) = Cell::effect(0xD00);
    module.to_bytes()
}

fn wide() -> Vec<u8> {
    let mut module = module(20, 1);
    (0..20).for_each(|channel| *module.cell(0, channel) = Cell::new(428, 1, 0xC04));
    module.to_bytes()
}

/// 220 Hz, all of it a loop.
fn hum() -> Vec<u8> {
    const RATE: u32 = 22_000;
    const FRAMES: u32 = 1100;
    let words = |words: &[u32]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let data: Vec<_> =
        sine(100).take(FRAMES as usize).map(|it| it.cast_unsigned() ^ 0x80).collect();
    let wave = [
        b"WAVE".to_vec(),
        riff_chunk(b"fmt ", &words(&[0x0001_0001, RATE, RATE, 0x0008_0001])),
        riff_chunk(b"data", &data),
        riff_chunk(b"smpl", &words(&[0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 0, FRAMES - 1, 0, 0])),
    ];
    riff_chunk(b"RIFF", &wave.concat())
}
