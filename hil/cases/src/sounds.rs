//! What the cases play: eight 8 KB loops of noise in each depth, short sounds, and the songs.

use tinpan::mesh::CacheAligned;
use tinpan::sample::Aligned;
use tinpan::{Hertz, Song, Sound, SoundLayout};

/// The rate that all of the noise claims.
pub const RATE: Hertz = Hertz::new(16_384);

include!(concat!(env!("OUT_DIR"), "/sounds.rs"));

pub static FOUR_CHANNELS: Song = tinpan_macros::song!(tinpan, "assets/4ch.mod");
pub static CHIP: Song = tinpan_macros::song!(tinpan, "assets/chip.mod");
pub static XM: Song = tinpan_macros::song!(tinpan, 8, "assets/8ch.xm");
/// As the GBA's `include_song!` prepares it.
pub static GBA_XM: Song = tinpan_macros::song!(tinpan, 8 at 18157, "assets/8ch.xm");
