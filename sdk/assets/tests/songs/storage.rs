//! What is stored, and what is refused.

use tinpan::Song;
use tinpan::sample::{Aligned, Depth};
use tinpan::tracker::Repeat;
use tinpan_assets::{SongBank, SongFile, SongOptions};
use tinpan_songs::xm::{Cell, Instrument, Xm};

use crate::fixture::*;
use crate::it_file::It;
use crate::s3m;

/// The first `count` frames of each sample that the song starts, on a 16-bit scale.
fn frames(song: &Song, count: usize) -> Vec<Vec<i16>> {
    let mut listener = Listener::default();
    Trace::from(&mut started(song, Repeat::Once), &mut listener, 12);
    let read = |sample: &tinpan::sample::Sample| {
        let bytes = &song.as_bytes()[sample.address(0).addr() - song.as_bytes().as_ptr().addr()..];
        let frame = |at: usize| match sample.depth() {
            Depth::Eight => i16::from_le_bytes([0, bytes[at] ^ 0x80]),
            Depth::Sixteen => i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]),
        };
        (0..count).map(frame).collect()
    };
    listener.samples.iter().map(read).collect()
}

pub fn first_frames(file: &[u8], depth: Depth, count: usize) -> Vec<i16> {
    let options = SongOptions { depth, ..SongOptions::default() };
    frames(&SongFile::from_bytes_with(file, options).unwrap().song(), count).remove(0)
}

#[test]
fn sixteen_bits_are_kept_or_rounded_and_ping_pong_loops_turn() {
    let mut song = xm(1, &[NOTE]);
    let frames = vec![100, 200, -32768, 32767, 5];
    song.instruments[0] = Instrument {
        frames,
        sixteen_bit: true,
        repeat: 1..4,
        ping_pong: true,
        volume: 64,
        ..Default::default()
    };
    let kept = [100, 200, -32768, 32767, 32767, -32768, 200, 200, -32768];
    assert_eq!(first_frames(&song.to_bytes(), Depth::Sixteen, 9), kept);
    assert_eq!(first_frames(&song.to_bytes(), Depth::Eight, 4), [0, 256, -32768, 32512]);
}

#[test]
fn an_s3m_s_samples_are_read_in_each_coding() {
    let file = || s3m::file(&[0], &["40 01"]);
    let header = s3m::FIRST_SAMPLE_AT;
    let cases = [
        (file(), [-32768, -32512]),
        (patched(file(), 42, &[1]), [0, 256]),
        (patched(file(), header + 31, &[4]), [-32512, -31998]),
        // In stereo, the right side of 16 frames starts at byte 16.
        (patched(patched(file(), header + 31, &[2]), header + 16, &[16, 0]), [-30720, -30464]),
        // The table's steps are 0 to 15, and the first byte after it is 0x10.
        (patched(file(), header + 30, &[4]), [0, 256]),
    ];
    for (file, wanted) in cases {
        assert_eq!(first_frames(&file, Depth::Sixteen, 2), wanted);
    }
}

#[test]
fn what_never_plays_takes_no_room_and_no_voice() {
    let small = xm(1, &[NOTE]);
    let mut padded = Xm::new(small.title, 8, 2);
    padded.instruments = vec![small.instruments[0].clone(); 2];
    (*padded.cell(0, 0), padded.orders) = (NOTE, vec![0]);
    *padded.cell(64, 7) = Cell::note(1, 2);
    let [small, padded] = [small, padded].map(|it| SongFile::from_bytes(&it.to_bytes()).unwrap());
    assert_eq!(padded.song().as_bytes().len(), small.song().as_bytes().len());
    assert_eq!((padded.channels(), padded.song().channels()), (8, 1));
}

#[test]
fn songs_in_a_bank_share_samples_and_play_as_they_do_alone() {
    let folder = tinpan_songs::assets_dir();
    let files = ["4ch.mod", "8ch.xm"].map(|name| SongFile::load(folder.join(name)).unwrap());
    let songs = files.each_ref().map(SongFile::song);
    let bank = SongBank::new(&songs);
    let apart: usize = songs.iter().map(|song| song.as_bytes().len()).sum();
    assert!(bank.bytes.len() + 30_000 < apart, "{} of {apart}", bank.bytes.len());
    let mut data = Box::new(Aligned([0; 1 << 17]));
    data.0[..bank.bytes.len()].copy_from_slice(&bank.bytes);
    for (alone, start) in songs.iter().zip(bank.starts) {
        let shared = Song::from_prepared(Aligned::from_bytes(&data.0[start..]).unwrap()).unwrap();
        assert_eq!(frames(&shared, 600), frames(alone, 600));
    }
}

#[test]
fn errors_name_the_cause() {
    let good = || xm(1, &[NOTE]).to_bytes();
    let cut = |end: usize| good()[..end].to_vec();
    let sample_at = good().len() - 1024;
    let mut endless = Xm::new("", 4, 1);
    (0..4).for_each(|channel| *endless.cell(channel, channel) = REST.with("E6F"));
    let mut slow = xm(1, &[REST.with("F1F")]);
    slow.orders = vec![0; 200];
    let s3m = || s3m::file(&[0], &["40 01"]);
    let it = || It::new(&["C-5 01"]).to_bytes();
    let cases = [
        (cut(100), "ends in its header"),
        (cut(360), "ends in its patterns"),
        (cut(sample_at - 303), "ends in its instruments"),
        (cut(sample_at), "ends in its samples"),
        (patched(good(), 60, &[255; 4]), "ends in its header"),
        (patched(good(), 80, &[9]), "order list names no pattern"),
        (patched(good(), 64, &[1, 1]), "limit of 256 orders"),
        (patched(good(), 68, &[0]), "no channels"),
        (patched(good(), 68, &[128]), "limit of 127 channels"),
        (patched(good(), 78, &[0, 4]), "limit of 1000 beats a minute"),
        (patched(good(), 341, &[1, 4]), "limit of 1024 rows"),
        (patched(good(), sample_at + 4, b"OggS"), "Vorbis"),
        (endless.to_bytes(), "limit of 4096 orders, jumps"),
        (slow.to_bytes(), "limit of 250000 ticks"),
        (s3m()[..100].to_vec(), "ends in its header"),
        (s3m()[..1320].to_vec(), "ends in its patterns"),
        (patched(s3m(), s3m::FIRST_SAMPLE_AT, &[2]), "AdLib instruments"),
        (it()[..100].to_vec(), "ends in its header"),
        (it()[..it().len() - 1100].to_vec(), "ends in its patterns"),
        (it()[..it().len() - 1024].to_vec(), "ends in its samples"),
        (
            patched(vec![0; 64], 0, b"Vgm "),
            "a VGM log of sound-chip writes, which Tinpan does not read: record it",
        ),
        (patched(vec![0; 2000], 0, b"MThd"), "a MIDI file, which Tinpan does not read: import it"),
        ([0xD8; 33 * 40].to_vec(), "a GSM 06.10 recording, which Tinpan does not read: convert it"),
        (patched(vec![0; 2000], 0, b"IMPM"), "order list names no pattern"),
    ];
    for (file, cause) in cases {
        let message = SongFile::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

#[test]
fn a_mod_whose_title_is_another_format_s_signature_plays() {
    let file = std::fs::read(tinpan_songs::assets_dir().join("chip.mod")).unwrap();
    for title in [b"THX ", b"IMPM"] {
        let song = SongFile::from_bytes(&patched(file.clone(), 0, title)).unwrap();
        assert_eq!(song.format(), tinpan_assets::Format::Mod);
    }
}

#[test]
fn a_mod_s_last_channels_take_no_voices_if_they_are_empty() {
    let mut module = tinpan_songs::module::Module::new("", 16, 1);
    module.cell(9, 5).effect = 0xF03;
    let file = SongFile::from_bytes(&module.to_bytes()).unwrap();
    assert_eq!((file.channels(), file.song().channels()), (16, 6));
}

#[test]
fn a_sample_that_claims_gigabytes_is_as_long_as_its_data() {
    let good = xm(1, &[NOTE]).to_bytes();
    let boastful = patched(good.clone(), good.len() - 1024 - 40, &[255; 4]);
    let [good, boastful] = [good, boastful].map(|file| SongFile::from_bytes(&file).unwrap());
    assert_eq!(boastful.song().as_bytes(), good.song().as_bytes());
}
