//! Songs read as Maxmod reads them.

use tinpan::tracker::{Command, Repeat, Voices};
use tinpan_assets::{Level, SongFile, SongOptions};

use crate::fixture::{NOTE, REST, patched, started, xm};
use crate::it_file::It;
use crate::s3m;

/// The name, rate, length and loop of each marked sample.
fn marked(file: &[u8]) -> Vec<(String, u32, u32, bool)> {
    let sounds = SongFile::from_bytes(file).unwrap().marked_samples(file).unwrap().into_iter();
    let text = |name| String::from_utf8(name).unwrap();
    sounds
        .map(|(name, it)| (text(name), it.rate_hz(), it.frames(), it.loop_range().is_some()))
        .collect()
}

#[test]
fn a_sample_whose_name_is_marked_is_a_sound() {
    let mut song = xm(1, &[NOTE]);
    song.instruments[0].transpose = 12;
    let xm = song.to_bytes();
    let name_at = xm.len() - 1024 - 22;
    let it = It::new(&["40 01"]).to_bytes();
    let sample_at = it.windows(4).position(|tag| tag == b"IMPS").unwrap();
    // The S3M does not play its second sample.
    let s3m = s3m::file(&[0, 255], &["40 01"]);
    for (file, at, rate_hz) in
        [(xm, name_at, 16_726), (it, sample_at + 4, 8363), (s3m, s3m::FIRST_SAMPLE_AT + 81, 16_726)]
    {
        assert_eq!(marked(&patched(file.clone(), at, b"# by me")), []);
        assert_eq!(
            marked(&patched(file, at, b"#boom 2  ")),
            [("boom 2".into(), rate_hz, 1024, true)]
        );
    }
}

#[derive(Default)]
struct Heard {
    markers: Vec<u8>,
    pan: i16,
}

impl Voices<'_> for Heard {
    fn command(&mut self, _: usize, command: Command) {
        if let Command::Pan(pan) = command {
            self.pan = pan.place();
        }
    }

    fn marker(&mut self, value: u8) {
        self.markers.push(value);
    }
}

fn heard(file: &[u8], options: SongOptions) -> Heard {
    let (file, mut heard) = (SongFile::from_bytes_with(file, options).unwrap(), Heard::default());
    let mut player = started(&file.song(), Repeat::Once);
    while player.tick(&mut heard).is_some() {}
    heard
}

#[test]
fn efx_can_be_the_only_marker() {
    let file = xm(1, &[NOTE.with("E01"), REST.with("EF2")]).to_bytes();
    assert_eq!(heard(&file, SongOptions::default()).markers, [1, 2]);
    assert_eq!(heard(&file, SongOptions { efx_marks: true, ..Default::default() }).markers, [2]);
}

#[test]
fn an_s3m_takes_the_separation_and_the_level() {
    let file = s3m::file(&[0, 255], &["40 01"]);
    let options = SongOptions { narrowing: Some(100), level: Level::Maxmod, ..Default::default() };
    assert_eq!(heard(&file, options).pan, -28);
    assert_eq!(SongFile::from_bytes_with(&file, options).unwrap().song().gain(), 1024);
}
