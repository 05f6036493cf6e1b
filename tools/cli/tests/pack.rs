//! `tinpan pack`, and what `tinpan lib` refuses. Programs in the field hold packs, so a change to
//! these bytes needs a new version.

#[expect(dead_code, reason = "no command here makes a WAV file")]
mod common;

use std::fs;

use common::Sandbox;

fn pack(sandbox: &Sandbox, arguments: &str) -> Vec<u8> {
    sandbox.succeeds(&format!("pack {arguments} -o out"));
    fs::read(sandbox.path("out")).unwrap()
}

/// The header of version 1, with these words after the version.
fn header(words: &[u32]) -> Vec<u8> {
    let mut bytes = b"TPAK\x01\0\0\0".to_vec();
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes.resize(64, 0);
    bytes
}

fn padded(arrays: &[&[u8]]) -> Vec<u8> {
    let pad = |array: &&[u8]| [array, &[0; 32][..array.len().wrapping_neg() % 32]].concat();
    arrays.iter().flat_map(pad).collect()
}

#[test]
fn a_sound_of_version_1() {
    let sandbox = Sandbox::new();
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(sandbox.path("two.wav"), spec).unwrap();
    [0x1234_i16, -0x2000].into_iter().for_each(|frame| wav.write_sample(frame).unwrap());
    wav.finalize().unwrap();

    // The loop, unrolled and guarded; then the way out, into silence.
    let expected = |flags, frames: &[u8], silence: &[u8]| {
        let data = [frames.repeat(644), frames.into(), silence.repeat(646)].concat();
        [header(&[2, flags, data.len() as u32, 8000 << 8, 2]), data].concat()
    };
    let sound = |options: &str| pack(&sandbox, &format!("two.wav --target {options}"));
    assert_eq!(sound("gba"), expected(0, &[0x92, 0x60], &[0x80]));
    assert_eq!(sound("cortex-m4"), expected(2, &[0x34, 0x12, 0, 0xE0], &[0, 0]));
    assert_eq!(sound("atari-ste --bits 16"), expected(3, &[0x12, 0x34, 0xE0, 0], &[0, 0]));
}

#[test]
fn a_mesh_of_version_1() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("one.obj"), "v -4 -3 0\nv 4 -3 0\nv 4 3 0\nf 1 2 3\n").unwrap();
    let data = padded(&[
        &[
            [0x7F, 0xFF, 0x70, 0, 0x40, 0, 0, 0],
            [0, 0, 0x10, 0, 0x40, 0, 0, 0],
            [0x7F, 0xFF, 0x10, 0, 0x40, 0, 0, 0],
        ]
        .concat(),
        &[0, 0, 127, 0].repeat(3),
        &[0, 0, 0, 1, 0, 2],
        &[0, 3],
    ]);
    let expected = [header(&[3, 1, 128, 3, 3, 0, 0, 3, 1, 0, 0, 0, 4 << 16, 5 << 16]), data];
    assert_eq!(pack(&sandbox, "one.obj --target atari-st --scale 1"), expected.concat());
}

#[test]
fn a_song_of_version_1_wraps_the_prepared_song() {
    let sandbox = Sandbox::new();
    let file = tinpan_assets::SongFile::load(sandbox.path("chip.mod")).unwrap();
    let song = file.song().as_bytes();
    let expected = [&header(&[1, 0, song.len() as u32]), song].concat();
    assert_eq!(pack(&sandbox, "chip.mod --target gba"), expected);
}

#[test]
fn a_bank_shares_samples_and_numbers_its_files() {
    let sandbox = Sandbox::new();
    fs::copy(sandbox.path("4ch.mod"), sandbox.path("Level 2.MOD")).unwrap();
    let [song, sound] =
        ["4ch.mod", "jump.wav"].map(|it| pack(&sandbox, &format!("{it} --target gba")));
    let bytes = pack(&sandbox, "4ch.mod jump.wav Level~2.MOD --target gba --header bank.h");
    assert_eq!(bytes[..64], header(&[4, 0, bytes.len() as u32 - 64, 2, 1]));
    assert!(bytes.len() < song.len() * 3 / 2 + sound.len() && bytes.ends_with(&sound));
    let numbers = fs::read_to_string(sandbox.path("bank.h")).unwrap();
    assert!(
        numbers.ends_with("#define SONG_4CH 0\n#define SONG_LEVEL_2 1\n#define SOUND_JUMP 0\n")
    );

    fs::rename(sandbox.path("out"), sandbox.path("bank")).unwrap();
    assert_eq!(sandbox.json("info bank --json")["songs"], 2);
    assert_eq!(pack(&sandbox, "bank --target gba"), bytes);
    assert!(sandbox.fails("render bank -o out.wav").contains("is a bank"));
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (words, cause) in [
        ("pack absent.mod --target gba -o out", "absent.mod"),
        ("pack jump.wav --target gba -o jump.wav", "it is the input"),
        ("pack jump.wav --target gba -o out --uvs", "for meshes"),
        ("pack jump.wav --target gba -o out --c-array a;b", "C identifier"),
        ("pack chip.mod absent.wav --target gba -o out", "absent.wav"),
        ("pack chip.mod ./chip.mod --target gba -o out --header h", "both be called SONG_CHIP"),
        ("pack chip.mod jump.wav --target gba -o out --header jump.wav", "it is the input"),
        ("lib --target dreamcast -o out --fast", "no fast mixer"),
        ("lib --target gba -o out --fast --interpolation linear", "does not interpolate"),
        ("lib --target gba -o out --voices 65", "1..=64"),
        ("lib --target gba -o jump.wav", "not a folder"),
        ("lib --target atari-st -o out --interpolation linear", "does not interpolate"),
        ("lib --target dreamcast -o out --speakers mono", "only stereo"),
    ] {
        let error = sandbox.fails(words);
        assert!(error.contains(cause) && !sandbox.path("out").exists(), "{words}: {error}");
    }
}
