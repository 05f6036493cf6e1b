//! Packs of the bundled files, as version 0.1.0 wrote them, play as they did.

use tinpan::Song;
use tinpan::sample::{Aligned, Depth};
use tinpan::tracker::Repeat;
use tinpan_assets::{SongFile, SongOptions, SoundFile};

use crate::fixture::*;

const CHIP: &[u8] = include_bytes!("../released/chip.gba.pack");
const XM: &[u8] = include_bytes!("../released/8ch.gba.pack");
const JUMP: &[u8] = include_bytes!("../released/jump.atari-ste.pack");
const RING: &[u8] = include_bytes!("../released/ring.gba.pack");

/// Each tick's place, tempo, and the voices that start a note, in any order.
fn notes(song: &Song) -> Vec<String> {
    let trace = Trace::from(&mut started(song, Repeat::Once), &mut Listener::default(), 100_000);
    let tick = |(position, tempo, voices): &(_, _, [Voice; 32])| {
        let starting = voices.iter().filter(|voice| voice.start.is_some() && voice.volume != 0);
        let mut notes: Vec<_> = starting.map(|voice| format!("{voice:?}")).collect();
        notes.sort();
        format!("{position:?} {tempo} {notes:?}")
    };
    trace.0.iter().map(tick).collect()
}

#[test]
fn songs_play_in_place_and_once_upgraded() {
    for (pack, name, gain) in [(CHIP, "chip.mod", 512), (XM, "8ch.xm", 362)] {
        let words: Vec<_> = pack[64..].chunks(4).map(bytemuck::pod_read_unaligned::<u32>).collect();
        let data = Aligned::from_bytes(bytemuck::cast_slice(&words)).unwrap();
        let (in_place, file) = (Song::from_prepared(data).unwrap(), SongFile::from_bytes(pack));
        let (file, today) = (file.unwrap(), SongFile::load(tinpan_songs::assets_dir().join(name)));
        assert_eq!((in_place.as_bytes()[4], file.song().as_bytes()[4]), (1, 2));
        let wanted = notes(&today.unwrap().song());
        for song in [in_place, file.song(), SongFile::from_bytes(&pack[64..]).unwrap().song()] {
            assert_eq!((song.gain(), song.tracker_channels()), (gain, in_place.channels()));
            assert!(notes(&song) == wanted, "{name}");
        }
    }
}

#[test]
fn a_sound_keeps_its_frames_and_rate() {
    let today = SoundFile::load(tinpan_songs::assets_dir().join("jump.wav")).unwrap();
    let stored = SoundFile::from_bytes(JUMP).unwrap();
    assert!(stored.prepare(Depth::Sixteen) == today.prepare(Depth::Sixteen));
}

#[test]
fn a_deep_song_is_narrowed_for_a_machine_with_8_bits() {
    let mut module = xm(1, &[NOTE]);
    module.instruments[0].sixteen_bit = true;
    let options = SongOptions { depth: Depth::Eight, ..SongOptions::default() };
    let deep = SongFile::from_bytes(&module.to_bytes()).unwrap();
    let [narrowed, shallow] = [deep.song().as_bytes(), &module.to_bytes()]
        .map(|bytes| SongFile::from_bytes_with(bytes, options).unwrap().song().as_bytes().to_vec());
    assert!(narrowed[96..shallow.len()] == shallow[96..]);
}

#[test]
fn faults_are_named() {
    let cases = [
        (XM[..5000].to_vec(), "cut short"),
        (patched(XM.to_vec(), 4, &[9]), "later version"),
        (patched(XM.to_vec(), 64 + 4, &[9]), "later version"),
        (patched(XM.to_vec(), 64 + 16, &[255, 255]), "damaged"),
        (patched(JUMP.to_vec(), 24, &[255; 4]), "damaged"),
        (RING.to_vec(), "holds a mesh"),
    ];
    for (file, cause) in cases {
        let message = SongFile::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}
