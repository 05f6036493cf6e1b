//! Compressed files, and WAV files with something wrong in their headers.

use tinpan_assets::{Asset, Format};

use super::*;

macro_rules! fixture {
    ($name:literal) => {
        &include_bytes!(concat!("files/", $name))[..]
    };
}

const ID3: &[u8] = b"ID3\x03\0\0\0\0\0\x0cTIT2\0\0\0\x02\0\0\0x";

/// Checks a file against the two sines that `files/README.md` describes.
fn holds_the_tones(file: &[u8], least_snr_db: f64) -> SoundFile {
    let sound = SoundFile::from_bytes(file).unwrap();
    assert_eq!((sound.rate_hz(), sound.channels()), (22_050, 2));
    let sine = |pitch: f64, frame: usize| 8192.0 * (TAU * pitch * frame as f64 / 22_050.0).sin();
    let wanted: Vec<_> = (0..1100).map(|frame| sine(440.0, frame) + sine(660.0, frame)).collect();
    // ADPCM takes some frames to find its step.
    let snr = snr_db(&wanted[40..], &sixteen_bit(file)[40..]);
    assert!(snr > least_snr_db, "{}: {snr} dB", sound.format());
    sound
}

#[test]
fn three_kinds_of_adpcm_decode() {
    for file in
        [fixture!("adpcm_ima_wav.wav"), fixture!("adpcm_ms.wav"), fixture!("adpcm_yamaha.wav")]
    {
        let frames = holds_the_tones(file, 32.0).frames();
        assert!((2205..2205 + 256).contains(&frames), "{frames}");
    }
}

#[test]
fn the_telephone_laws_decode() {
    let levels =
        |tag, data: &[u8]| sixteen_bit(&wav(&[&format(tag, 1, 8000, 8), &chunk(b"data", data)]));
    assert_eq!(levels(6, &[0xD5, 0x55, 0xAA, 0x2A]), [8, -8, 32_256, -32_256]);
    assert_eq!(levels(7, &[0xFF, 0x7E, 0x80, 0x00]), [0, -8, 32_124, -32_124]);
}

#[cfg(feature = "compressed")]
#[test]
fn compressed_files_decode_to_their_exact_length_with_or_without_a_tag() {
    let files = [
        (fixture!("tones.ogg"), Format::Ogg, 20.0, Some(100..1100)),
        (fixture!("tones.flac"), Format::Flac, 75.0, Some(100..1100)),
        (fixture!("tones.mp3"), Format::Mp3, 20.0, None),
    ];
    for (file, format, snr, loop_range) in files {
        for file in [file, &[ID3, file].concat()] {
            assert_eq!(Asset::from_bytes(file).unwrap().format(), format);
            let sound = holds_the_tones(file, snr);
            assert_eq!(
                (sound.frames(), sound.loop_range()),
                (2205, loop_range.clone()),
                "{format}"
            );
        }
    }
    let song = tinpan_assets::SongFile::from_bytes(fixture!("tones.ogg")).unwrap();
    assert_eq!((song.song().title(), song.song().channels()), ("Tones", 2));
}

#[cfg(feature = "compressed")]
#[test]
fn a_compressed_file_that_is_cut_or_of_another_codec_says_so() {
    let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
    let cut = |file: &[u8]| file[..file.len() - 100].to_vec();
    for (file, cause) in [
        (cut(fixture!("tones.ogg")), "truncated"),
        (cut(fixture!("tones.flac")), "truncated"),
        (opus, "Opus"),
    ] {
        let message = SoundFile::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

#[test]
fn wrong_lengths_wrong_frame_sizes_and_tags_change_nothing() {
    let data: Vec<u8> = (0..=255).cycle().take(1200).collect();
    for (channels, bits) in [(1, 8), (1, 16), (2, 16), (2, 24)] {
        let clean = wav(&[&format(INTEGER, channels, 8000, bits), &chunk(b"data", &data)]);
        let changed = |changes: &[(usize, &[u8])]| {
            let mut file = clean.clone();
            changes.iter().for_each(|&(at, new)| file[at..][..new.len()].copy_from_slice(new));
            file
        };
        let lengths =
            [0, 1208, 1216, 1244, 0x7FFF_EFFC, 0x7FFF_FFFF, u32::MAX].map(u32::to_le_bytes);
        let mut files = vec![[ID3, &clean].concat(), [ID3, &[0; 9], ID3, &clean].concat()];
        files.extend(lengths.map(|length| changed(&[(40, &length)])));
        files.extend(lengths.map(|length| changed(&[(4, &length), (40, &length)])));
        files.extend([0, 1, 4, 8].map(|size| changed(&[(32, &[size])])));
        let wide = chunk(b"ds64", &[0, 1200, 0].map(u64::to_le_bytes).concat());
        let rest = changed(&[(40, &[0xFF; 4])]);
        files.push(
            [b"RF64\xFF\xFF\xFF\xFFWAVE", &wide[..], &rest[12..], &chunk(b"LIST", b"INFO")]
                .concat(),
        );
        for (case, file) in files.iter().enumerate() {
            assert_eq!(sixteen_bit(file), sixteen_bit(&clean), "{channels} x {bits}, case {case}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_damaged_compressed_file_is_refused_or_decodes(
        file in prop::sample::select(vec![
            fixture!("adpcm_ima_wav.wav"), fixture!("adpcm_ms.wav"), fixture!("adpcm_yamaha.wav"),
            fixture!("tones.flac"), fixture!("tones.mp3"),
        ]),
        changes in prop::collection::vec((0..160_usize, any::<u8>()), 1..4),
    ) {
        let mut file = file.to_vec();
        changes.into_iter().for_each(|(at, byte)| file[at] = byte);
        if let Ok(sound) = SoundFile::from_bytes(&file) {
            prop_assert!(sound.frames() > 0 && sound.rate_hz() > 0);
        }
    }
}
