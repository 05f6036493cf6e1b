//! Lays out songs and sounds as one pack.

use anyhow::Result;
use tinpan::Song;
use tinpan_assets::SongBank;
use tinpan_capi::pack::Kind;

use super::writer::Writer;

/// The bank of these songs, and of the sounds in these packs.
pub fn write(songs: &[Song], sound_packs: &[Vec<u8>]) -> Result<Vec<u8>> {
    let SongBank { mut bytes, mut starts } = SongBank::new(songs);
    for pack in sound_packs {
        starts.push(bytes.len());
        bytes.extend(pack);
    }
    let mut data = Vec::new();
    for start in &starts {
        data.extend(u32::try_from(size_of::<u32>() * starts.len() + start)?.to_le_bytes());
    }
    data.extend(bytes);
    let counts = [songs.len().try_into()?, sound_packs.len().try_into()?];
    Writer { is_big_endian: false, data }.finish(Kind::Bank, false, &counts)
}
