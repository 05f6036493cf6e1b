//! Sounds, songs and mixers for the tests.

use std::ops::Range;

use tinpan::mixer::{Frame, Kernel, Nearest, Portable, Wide};
use tinpan::sample::{Aligned, Depth, Layout, Sample};
use tinpan::{Audio, Hertz, Song, Sound, SoundLayout};
use tinpan_songs::module::{self, Cell, Module};

pub const RATE: Hertz = Hertz::new(8000);
/// At 125 BPM.
pub const TICK: usize = 160;
pub const ROW: usize = 6 * TICK;

pub type Exact<F> = Portable<Wide, F, Nearest>;

pub fn mono<const VOICES: usize>() -> Audio<'static, Exact<i16>, VOICES> {
    Audio::new(Portable::new(), RATE)
}

pub fn stereo<const VOICES: usize>() -> Audio<'static, Exact<[i16; 2]>, VOICES> {
    Audio::new(Portable::new(), RATE)
}

pub fn render<F: Frame, K: Kernel<Frame = F, Output = [F]>, const VOICES: usize>(
    audio: &mut Audio<'static, K, VOICES>,
    frames: usize,
) -> Vec<F> {
    let mut out = vec![F::default(); frames];
    audio.render(&mut out);
    out
}

/// Exactly these values, so that a sanitiser sees any read past them.
pub fn aligned<T: Copy>(values: &[T]) -> &'static mut Aligned<[T]> {
    assert!(size_of_val(values).is_multiple_of(4));
    let start = vec![0_u32; size_of_val(values) / 4].leak().as_mut_ptr().cast::<T>();
    // SAFETY: the leaked words are aligned, and as large as the values.
    unsafe {
        start.copy_from(values.as_ptr(), values.len());
        &mut *(std::ptr::slice_from_raw_parts_mut(start, values.len()) as *mut Aligned<[T]>)
    }
}

pub fn sound_at(depth: Depth, frames: &[i16], repeat: Range<u32>) -> &'static Sound<'static> {
    let layout = SoundLayout::new(frames.len() as u32, repeat);
    let stored: Vec<i16> = layout.sources().map(|at| at.map_or(0, |at| frames[at])).collect();
    let bytes: Vec<u8> = stored.iter().map(|level| (level >> 8) as u8 ^ 0x80).collect();
    let sound = match depth {
        Depth::Eight => Sound::eight_bit(aligned(&bytes), &layout, RATE),
        Depth::Sixteen => Sound::sixteen_bit(aligned(&stored), &layout, RATE),
    };
    Box::leak(Box::new(sound.unwrap()))
}

pub fn sound(frames: &[i16]) -> &'static Sound<'static> {
    sound_at(Depth::Sixteen, frames, 0..0)
}

/// A steady level, for a second.
pub fn level(level: i16) -> &'static Sound<'static> {
    sound(&[level; 8000])
}

pub fn sample(frames: &[i16], repeat: Range<u32>) -> Sample<'static> {
    let layout = Layout::new(frames.len() as u32, repeat);
    let stored: Vec<i16> = layout.sources().map(|at| at.map_or(0, |at| frames[at])).collect();
    Sample::sixteen_bit(aligned(&stored), 0, layout.shape()).unwrap()
}

pub fn noise(frames: usize) -> Vec<i16> {
    let scrambled = |frame: u32| (frame + 1).wrapping_pow(3).wrapping_mul(0x9E37_79B1) >> 16;
    (0..frames as u32).map(|frame| scrambled(frame) as i16).collect()
}

/// What `steady_module` puts on the left.
pub const STEADY: i16 = 64 * 256 / 2;

/// A song whose first channel holds one level throughout.
pub fn steady_module(channels: usize, patterns: u8) -> Module {
    let mut song = Module::new("Steady", channels, patterns);
    let frames = vec![64; 32];
    song.add(module::Sample { frames, volume: 64, repeat: 0..32, ..Default::default() });
    *song.cell(0, 0) = Cell::new(428, 1, 0);
    song
}

pub fn song(file: &[u8]) -> Song<'static> {
    Song::from_mod(file, aligned(&vec![0; Song::prepared_size(file).unwrap()])).unwrap()
}

pub fn bundled(name: &str) -> Song<'static> {
    song(&std::fs::read(tinpan_songs::assets_dir().join(name)).unwrap())
}

pub fn in_seven_bits(song: Song) -> Song<'static> {
    Song::to_seven_bits(aligned(song.as_bytes())).unwrap()
}
