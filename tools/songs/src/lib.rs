//! The source of the files in `assets/`, and the MOD and XM writers that make them.
//!
//! `cargo run -p tinpan-songs` writes the files again.

pub mod module;
pub mod xm;

mod band;
mod chip;
mod jump;
mod lamplighter;
mod sampled;
mod score;
mod synth;

use std::path::{Path, PathBuf};

pub use band::orchestra;
pub use jump::chunk as riff_chunk;

/// Each bundled file's name and content.
pub fn bundled() -> [(&'static str, Vec<u8>); 4] {
    [
        ("4ch.mod", sampled::song().to_bytes()),
        ("8ch.xm", band::song().to_bytes()),
        ("chip.mod", chip::song().to_bytes()),
        ("jump.wav", jump::wav()),
    ]
}

/// The path and content of each file that is written: the bundled ones, and the example game's.
pub fn files() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let game = assets_dir().join("../examples/lamplighter/assets");
    let game = lamplighter::files().map(|(name, bytes)| (game.join(name), bytes));
    bundled().map(|(name, bytes)| (assets_dir().join(name), bytes)).into_iter().chain(game)
}

/// The repository's `assets` folder.
pub fn assets_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}
