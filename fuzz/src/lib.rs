//! What `cargo xtask fuzz` runs. Each target hands bytes to a parser, and uses what comes out.

use std::ffi::c_void;

use tinpan::mixer::{Linear, Portable, Wide};
use tinpan::sample::{Aligned, Depth};
use tinpan::tracker::MAX_CHANNELS;
use tinpan::{Audio, Hertz, Song};
use tinpan_assets::{ClipOptions, MeshFile, MeshOptions, MeshScalar, SongFile, SoundFile};
use tinpan_capi as _;

/// Tells whether the bytes were accepted.
pub type Target = fn(&[u8]) -> bool;

/// Each target, by name.
pub const TARGETS: [(&str, Target); 6] = [
    ("song", song),
    ("sound", sound),
    ("mesh", mesh),
    ("model", model),
    ("prepared", prepared),
    ("pack", pack),
];

/// MOD, XM, S3M and IT.
fn song(bytes: &[u8]) -> bool {
    SongFile::from_bytes(bytes).map(|file| play(&file.song())).is_ok()
}

/// WAV, with each of its codecs.
fn sound(bytes: &[u8]) -> bool {
    SoundFile::from_bytes(bytes).map(|file| file.prepare(Depth::Eight)).is_ok()
}

/// OBJ.
fn mesh(bytes: &[u8]) -> bool {
    MeshFile::from_bytes(bytes).is_ok_and(|file| file.prepare(&MeshOptions::default()).is_ok())
}

/// glTF and GLB, with their textures and clips, for software and for hardware.
fn model(bytes: &[u8]) -> bool {
    let Ok(file) = MeshFile::from_bytes(bytes) else { return false };
    // Few poses, so that the time goes to new files.
    let clips = ClipOptions { rate_hz: Some(1), most_bytes: 1 << 16, ..ClipOptions::default() };
    [MeshScalar::Short, MeshScalar::Float].into_iter().all(|scalar| {
        let options =
            MeshOptions { strip_order: scalar == MeshScalar::Float, ..Default::default() };
        file.prepare_model(&options, &clips, scalar).map(|model| model.source(scalar)).is_ok()
    })
}

fn prepared(bytes: &[u8]) -> bool {
    with_aligned(bytes, |data| Song::from_prepared(data).map(|song| play(&song)).is_ok())
}

/// Through the C library's three loaders.
fn pack(bytes: &[u8]) -> bool {
    type Load = unsafe extern "C" fn(*mut c_void, *const u8, u32) -> i32;
    unsafe extern "C" {
        fn tinpan_song_load(song: *mut c_void, pack: *const u8, size: u32) -> i32;
        fn tinpan_sound_load(sound: *mut c_void, pack: *const u8, size: u32) -> i32;
        fn tinpan_mesh_load(mesh: *mut c_void, pack: *const u8, size: u32) -> i32;
    }
    with_aligned(bytes, |Aligned(pack)| {
        [tinpan_song_load as Load, tinpan_sound_load, tinpan_mesh_load].into_iter().any(|load| {
            let mut loaded = [0_u64; 128];
            // SAFETY: that is more room than any of the three needs, and the pack is that long.
            unsafe { load(loaded.as_mut_ptr().cast(), pack.as_ptr(), pack.len() as u32) == 0 }
        })
    })
}

/// The copy ends where its memory does, so that the sanitiser sees any read past it.
fn with_aligned(bytes: &[u8], work: impl FnOnce(&Aligned<[u8]>) -> bool) -> bool {
    let words: Box<[u32]> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    Aligned::from_bytes(bytemuck::cast_slice(&words)).is_some_and(work)
}

/// A quarter of a second from the start, and from the last order.
fn play(song: &Song) {
    let kernel = Portable::<Wide, [i16; 2], Linear>::new();
    let mut audio = Audio::<_, MAX_CHANNELS>::new(kernel, Hertz::new(4000));
    audio.play_song(song);
    audio.render(&mut [[0; 2]; 1000]);
    audio.seek_song(song.orders().saturating_sub(1));
    audio.render(&mut [[0; 2]; 1000]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parser_is_reached() {
        let module = include_bytes!("../../assets/chip.mod");
        let file = SongFile::from_bytes(module).unwrap();
        let data = file.song().as_bytes();
        let header =
            tinpan_capi::pack::header(tinpan_capi::pack::Kind::Song, 0, data.len() as u32, &[]);
        let inputs: [&[u8]; 6] = [
            module,
            include_bytes!("../../assets/jump.wav"),
            include_bytes!("../../assets/ring.obj"),
            include_bytes!("../../assets/robot.glb"),
            data,
            &[&header, data].concat(),
        ];
        for ((name, target), input) in TARGETS.into_iter().zip(inputs) {
            assert!(target(input) && !target(&input[..16]), "{name}");
        }
    }
}
