//! Prepares a song of 300 KB, which is too much to keep in the repository.

use std::path::PathBuf;

use tinpan_assets::SongFile;
use tinpan_songs::module::{Cell, Module, PERIODS, ROWS, Sample};

const SAMPLES: usize = 6;
const SAMPLE_FRAMES: usize = 300 * 1024 / SAMPLES;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = Module::new("Large", 4, 1);
    for pitch in 1..=SAMPLES {
        let frames = (0..SAMPLE_FRAMES).map(|at| (at * pitch + at * at / 9973) as i8).collect();
        module.add(Sample { frames, volume: 64 - 8 * pitch as u8, ..Sample::default() });
    }
    for row in 0..ROWS {
        let period = PERIODS[7 * row % PERIODS.len()];
        *module.cell(row, row % 4) = Cell::new(period, 1 + (row % SAMPLES) as u8, 0xA01);
    }
    let file = SongFile::from_bytes(&module.to_bytes())?.for_fast_mixer();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    Ok(std::fs::write(folder.join("large.song"), file.song().as_bytes())?)
}
