//! The calls as C makes them, on the portable kernels. `tools/cli/tests/c_library` has the machines.

extern crate std;

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::{null, null_mut};
use std::boxed::Box;
use std::vec::Vec;

use tinpan::sample::Aligned;
use tinpan::{SoundLayout, sample::SILENCE_8};

use crate::assets::*;
use crate::audio::*;
use crate::pack::{BIG_ENDIAN, HEADER_BYTES, Kind, WIDE, header};
use crate::status::*;

/// Zeros that last, as a static of C's.
fn fresh<T>() -> &'static mut T {
    // SAFETY: every type here is numbers, pointers and `MaybeUninit`.
    unsafe { Box::leak(Box::new(MaybeUninit::zeroed())).assume_init_mut() }
}

type Loader<T> = unsafe extern "C" fn(*mut T, *const c_void, u32) -> Status;

fn load_at<T>(offset: usize, loader: Loader<T>, pack: &[u8]) -> (Status, &'static mut T) {
    let (memory, object) = (&mut fresh::<Aligned<[u8; 1 << 16]>>().0[offset..], fresh());
    memory[..pack.len()].copy_from_slice(pack);
    // SAFETY: the memory lasts, and holds the pack.
    (unsafe { loader(object, memory.as_ptr().cast(), pack.len() as u32) }, object)
}

fn load<T: 'static>(loader: Loader<T>, pack: &[u8]) -> Status {
    load_at(0, loader, pack).0
}

fn pack(kind: Kind, flags: u32, fields: &[u32], data: &[u8]) -> Vec<u8> {
    [&header(kind, flags, data.len() as u32, fields), data].concat()
}

fn song_pack() -> Vec<u8> {
    let module = std::fs::read(tinpan_songs::assets_dir().join("chip.mod")).unwrap();
    let song = tinpan::Song::from_mod(&module, fresh::<Aligned<[u8; 1 << 16]>>()).unwrap();
    pack(Kind::Song, 0, &[], song.as_bytes())
}

fn sound_pack() -> Vec<u8> {
    let frames = SoundLayout::new(100, 0..0).sources().map(|at| at.map_or(SILENCE_8, |_| 0xC0));
    pack(Kind::Sound, 0, &[8000 << 8, 100], &frames.collect::<Vec<_>>())
}

/// A song, a sound without a loop and one with.
fn bank_pack() -> Vec<u8> {
    let frames = std::vec![SILENCE_8; SoundLayout::new(100, 20..100).stored_frames()];
    let looping = pack(Kind::Sound, 0, &[8000 << 8, 100, 20, 100], &frames);
    let (song, plain) = (&song_pack()[HEADER_BYTES..], sound_pack());
    let starts = [0, song.len(), song.len() + plain.len()].map(|at| (12 + at as u32).to_le_bytes());
    pack(Kind::Bank, 0, &[1, 2], &[starts.as_flattened(), song, &plain, &looping].concat())
}

/// One triangle, whose arrays start at 0, 32, 64 and 96.
fn mesh_pack() -> Vec<u8> {
    let mut data = [0; 128];
    (data[66], data[68], data[96]) = (1, 2, 3);
    pack(Kind::Mesh, 0, &[3, 3, 0, 0, 3, 1], &data)
}

fn with(mut pack: Vec<u8>, at: usize, byte: u8) -> Vec<u8> {
    pack[at] = byte;
    pack
}

fn audio() -> &'static mut Audio {
    let audio = fresh();
    // SAFETY: it lasts.
    assert_eq!(unsafe { tinpan_audio_init(audio, 8000, 1) }, OK);
    audio
}

fn render(audio: *mut Audio, on_event: OnEvent) -> [i16; 2] {
    let mut out = Aligned([[0; 2]; 8]);
    // SAFETY: the buffer has 8 frames.
    let status =
        unsafe { tinpan_render(audio, out.0.as_mut_ptr().cast(), 8, on_event, audio.cast()) };
    assert!(status >= 0);
    out.0[0]
}

#[test]
fn each_fault_of_a_pack_has_its_error() {
    assert_eq!(load(tinpan_sound_load, &sound_pack()), OK);
    assert_eq!(load(tinpan_sound_load, b"RIFF"), ERROR_NOT_A_PACK);
    assert_eq!(load(tinpan_sound_load, &with(sound_pack(), 4, 2)), ERROR_VERSION);
    assert_eq!(load(tinpan_song_load, &sound_pack()), ERROR_KIND);
    assert_eq!(load_at(2, tinpan_sound_load, &sound_pack()).0, ERROR_ALIGNMENT);
    let foreign = (BIG_ENDIAN | WIDE) as u8;
    assert_eq!(load(tinpan_sound_load, &with(sound_pack(), 12, foreign)), ERROR_TARGET);
    assert_eq!(load(tinpan_sound_load, &with(sound_pack(), 25, 9)), ERROR_DAMAGED);
    assert_eq!(load(tinpan_song_load, &with(song_pack(), HEADER_BYTES, 0)), ERROR_DAMAGED);

    assert_eq!(load(tinpan_mesh_load, &mesh_pack()), OK);
    assert_eq!(load(tinpan_mesh_load, &with(mesh_pack(), 12, WIDE as u8)), ERROR_TARGET);
    for (at, byte) in [(1, 0x80), (68, 3), (96, 4)] {
        let damaged = with(mesh_pack(), HEADER_BYTES + at, byte);
        assert_eq!(load(tinpan_mesh_load, &damaged), ERROR_DAMAGED, "{at}");
    }
}

#[test]
fn no_cut_pack_loads_and_no_header_upsets_a_loader() {
    fn try_all<T: 'static>(loader: Loader<T>, pack: &[u8]) {
        for length in (4..HEADER_BYTES + 8).chain([pack.len() - 1]) {
            assert_eq!(load(loader, &pack[..length]), ERROR_DAMAGED, "{length}");
        }
        for at in 0..HEADER_BYTES {
            let status = load(loader, &with(pack.to_vec(), at, 0xFF));
            assert!(status < 0 || at >= 16, "{at}");
        }
    }
    try_all(tinpan_song_load, &song_pack());
    try_all(tinpan_sound_load, &sound_pack());
    try_all(tinpan_mesh_load, &mesh_pack());
    try_all(tinpan_bank_load, &bank_pack());
}

#[test]
fn a_bank_gives_its_entries_by_number() {
    let bank = Some(&*load_at(0, tinpan_bank_load, &bank_pack()).1);
    let astray = Some(&*load_at(0, tinpan_bank_load, &with(bank_pack(), HEADER_BYTES + 3, 1)).1);
    assert_eq!((tinpan_bank_songs(bank), tinpan_bank_sounds(bank)), (1, 2));
    let (song, sound) = (fresh(), fresh());
    // SAFETY: the objects last.
    unsafe {
        assert_eq!(tinpan_bank_song(bank, 0, song), OK);
        assert_eq!((tinpan_song_channels(Some(song)), tinpan_song_is_recorded(Some(song))), (4, 0));
        for number in 0..2 {
            assert_eq!(tinpan_bank_sound(bank, number, sound), OK);
            assert_eq!(tinpan_sound_has_loop(Some(sound)), number as Status);
        }
        assert_eq!(tinpan_bank_sound(bank, 2, sound), ERROR_RANGE);
        assert_eq!(tinpan_bank_song(bank, 1, song), ERROR_RANGE);
        assert_eq!(tinpan_bank_song(astray, 0, song), ERROR_DAMAGED);
    }
}

#[test]
fn objects_are_refused_until_they_are_ready() {
    let (song, unloaded) = (load_at(0, tinpan_song_load, &song_pack()).1, fresh());
    assert_eq!(tinpan_play_song(None, Some(song)), ERROR_NULL);
    assert_eq!(tinpan_play_song(Some(fresh()), Some(song)), ERROR_NOT_READY);
    assert_eq!(tinpan_play_song(Some(audio()), Some(unloaded)), ERROR_NOT_READY);
    assert_eq!(tinpan_play_jingle(Some(audio()), Some(song)), ERROR_NOT_READY);
    // SAFETY: the objects last, and null is refused.
    unsafe {
        assert_eq!(tinpan_song_load(song, null(), 0), ERROR_NULL);
        for (clock, divider) in [(8000, 0), (3999, 1), (u32::MAX, 1)] {
            assert_eq!(tinpan_audio_init(fresh(), clock, divider), ERROR_RANGE);
        }
        assert_eq!(tinpan_render(audio(), null_mut(), 8, None, null_mut()), ERROR_NULL);
    }
    assert_eq!(tinpan_song_channels(Some(song)), ERROR_NOT_READY);
}

#[test]
fn an_effect_obeys_its_handle_and_its_priority() {
    let (audio, mut handle) = (audio(), 0);
    let sound = &*load_at(0, tinpan_sound_load, &sound_pack()).1;
    let effect =
        Effect { volume: 1 << 16, pan: -70_000, pitch: UNCHANGED, priority: 256, looping: 1 };
    assert_eq!(tinpan_play(Some(audio), Some(sound), Some(&effect), Some(&mut handle)), OK);
    assert_eq!(render(audio, None), [0x4000, 0]);
    calls::set_pan(Some(audio), handle, RIGHT);
    calls::set_volume(Some(audio), handle, FULL / 2);
    calls::set_effects_volume(Some(audio), FULL / 4);
    // The change is ramped.
    assert!(render(audio, None)[0] > 0x3000);
    (0..32).for_each(|_| _ = render(audio, None));
    assert_eq!(render(audio, None), [0, 0x0800]);

    for _ in 1..crate::settings::VOICES {
        assert_eq!(tinpan_play(Some(audio), Some(sound), Some(&effect), None), OK);
    }
    assert_eq!(tinpan_play(Some(audio), Some(sound), None, None), ERROR_VOICES);
    assert_eq!(calls::is_playing(Some(audio), handle), 1);
    calls::stop_effects(Some(audio));
    assert_eq!(calls::is_playing(Some(audio), handle), 0);
}

#[test]
fn a_song_is_steered_but_not_from_its_callback() {
    extern "C" fn meddle(_: *const Event, audio: *mut c_void) {
        // SAFETY: `render` passes the audio.
        assert_eq!(calls::stop_song(unsafe { audio.cast::<Audio>().as_mut() }), ERROR_BUSY);
    }
    let (audio, song) = (audio(), load_at(0, tinpan_song_load, &song_pack()).1);
    let (orders, at) = (tinpan_song_orders(Some(song)) as u32, fresh::<SongPosition>());
    assert_eq!(tinpan_play_song(Some(audio), Some(song)), OK);
    assert_eq!(calls::seek_song(Some(audio), orders), ERROR_RANGE);
    assert_eq!(calls::fade_out_song(Some(audio), 1 << 16), ERROR_RANGE);
    assert_eq!(calls::seek_song(Some(audio), orders - 1), OK);
    render(audio, Some(meddle));
    assert_eq!(tinpan_get_song_position(Some(audio), Some(at)), OK);
    assert_eq!((at.order, at.row), (orders - 1, 0));
    calls::pause_song(Some(audio));
    assert_eq!(calls::is_song_playing(Some(audio)), 0);
    calls::resume_song(Some(audio));
    assert_eq!(calls::is_song_playing(Some(audio)), 1);
}
