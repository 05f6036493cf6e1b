//! `jump.wav`: a short upward chirp.

use crate::synth::{decay, harmonics, record};

pub const RATE: u32 = 16_000;
const FRAMES: usize = 4000;

/// As an 8-bit mono WAV.
pub fn wav() -> Vec<u8> {
    let mut turns = 0.0;
    let chirp = record("jump", 64, (FRAMES, 0), |frame| {
        let progress = frame / FRAMES as f64;
        turns += 260.0 * 4f64.powf(progress) / f64::from(RATE);
        let square = harmonics(turns, 7, |number| number % 2.0 / number);
        square * (1.0 - decay(frame, 40.0)) * (1.0 - progress * progress)
    });
    wav_of(&chirp.frames)
}

/// An 8-bit mono WAV of `frames` at [`RATE`].
pub fn wav_of(frames: &[i8]) -> Vec<u8> {
    let (pcm, mono, frame_bytes, bits) = (1u16, 1u16, 1u16, 8u16);
    let data: Vec<u8> = frames.iter().map(|frame| frame.cast_unsigned() ^ 0x80).collect();
    let format = [
        &pcm.to_le_bytes()[..],
        &mono.to_le_bytes(),
        &RATE.to_le_bytes(),
        &(RATE * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
    ];
    let wave = [b"WAVE".to_vec(), chunk(b"fmt ", &format.concat()), chunk(b"data", &data)];
    chunk(b"RIFF", &wave.concat())
}

/// A RIFF chunk, padded to an even length.
pub fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}
