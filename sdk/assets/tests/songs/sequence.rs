//! Jumps, repeats and seeks in a recorded song.

use proptest::prelude::*;
use tinpan::tracker::Repeat;
use tinpan_assets::SongFile;
use tinpan_songs::xm::{Cell, Envelope, KEY_OFF, MIDDLE_C};

use crate::damage::{cells, config};
use crate::fixture::*;

#[test]
fn loops_delays_and_breaks() {
    let mut song = xm(3, &["F01", "E60", "E61", "EE1", "D10"].map(|effect| NOTE.with(effect)));
    *song.cell(64 + 10, 0) = REST.with("B00");
    let file = SongFile::from_bytes(&song.to_bytes()).unwrap();
    let trace = Trace::from(&mut started(&file.song(), Repeat::Once), &mut Listener::default(), 99);
    let first = [0, 1, 2, 1, 2, 3, 3, 4].map(|row| (0, row));
    assert_eq!(trace.rows(), [&first[..], &[(1, 10)]].concat());
    assert_eq!(file.song().duration_ms(), 180);
    assert_eq!(file.song().subsongs().collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn a_repeat_can_take_another_path_than_the_first_pass() {
    let cells = ["D03", "E61", "E60", "D01"].map(|effect| NOTE.with(effect));
    let rows = Trace::of(&xm(1, &cells).to_bytes(), 6 * 16).rows().into_iter().map(|it| it.1);
    assert_eq!(rows.collect::<Vec<_>>(), [0, 3, 1, 0, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2]);
}

#[test]
fn a_note_and_a_speed_carry_into_each_repeat() {
    let cells =
        [REST, REST.with("A02"), Cell::note(KEY_OFF, 0), NOTE.with("F02"), REST.with("B00")];
    let volumes = Trace::of(&xm(1, &cells).to_bytes(), 22 + 30).volumes();
    assert_eq!(volumes[22..], [32, 32, 32, 30, 0, 0, 32, 32, 32, 32].repeat(3));
}

#[test]
fn a_seek_hears_what_playing_through_does_from_the_next_note() {
    let mut song = xm(2, &[NOTE.with("A01"), REST.with("G20"), REST.with("F50"), REST.with("D00")]);
    *song.cell(64 + 1, 0) = Cell::note(MIDDLE_C, 0).with("A00");
    let file = SongFile::from_bytes(&song.to_bytes()).unwrap();
    let mut player = started(&file.song(), Repeat::Once);
    assert!(player.seek(1));
    let sought = Trace::from(&mut player, &mut Listener::default(), 12);
    assert_eq!(sought.each(|voice| voice.sounding)[..6], [false; 6]);
    assert_eq!(sought.0[6..], Trace::of(&song.to_bytes(), 36).0[30..]);
}

#[test]
fn markers_reach_the_program() {
    let file = SongFile::from_bytes(&xm(1, &[NOTE.with("E07"), REST.with("EF3")]).to_bytes());
    let (file, mut listener) = (file.unwrap(), Listener::default());
    let trace = Trace::from(&mut started(&file.song(), Repeat::Once), &mut listener, 12);
    assert_eq!((listener.markers, trace.volumes()), (vec![7, 3], vec![32; 12]));
}

#[test]
fn the_bundled_xm_keeps_eight_voices_sounding() {
    let file = SongFile::load(tinpan_songs::assets_dir().join("8ch.xm")).unwrap();
    let (mut player, mut listener) = (started(&file.song(), Repeat::Once), Listener::default());
    let (mut frames_left, mut starts) = ([0.0; 8], 0);
    for (position, _, voices) in Trace::from(&mut player, &mut listener, usize::MAX).0 {
        for (voice, left) in voices.iter().zip(&mut frames_left) {
            if voice.start.is_some() {
                let shape = listener.samples[starts].shape();
                *left = if shape.loop_frames == 0 { shape.first_end.into() } else { f64::MAX };
                starts += 1;
            }
            *left -= voice.hertz / 50.0;
            assert!(voice.volume != 0 && *left > 0.0, "{voice:?} at {position:?}");
        }
    }
    assert!(file.duration_s() >= 20.0);
}

proptest! {
    #![proptest_config(config(40))]

    /// Channels share voices, note automation and tracks, so one's packing could spoil another's.
    /// The song repeats three times, as notes that ring across its end have to find their voices.
    #[test]
    fn channels_sound_together_as_they_do_alone(cells in cells(4)) {
        let heard = |channels: &[usize]| {
            let mut song = tinpan_songs::xm::Xm::new("", 4, 2);
            song.instruments = vec![xm(1, &[]).instruments.remove(0); 2];
            let points = vec![(0, 64), (9, 20), (40, 0)];
            song.instruments[0].envelopes[0] = Envelope { points, sustain: None, repeat: None };
            for &(row, channel, cell) in cells.iter().filter(|it| channels.contains(&it.1)) {
                // Not the effects that act on the whole song.
                if !matches!((cell.effect, cell.parameter >> 4), (11 | 13 | 15..=17, _) | (14, 6 | 14)) {
                    *song.cell(row, channel) = cell;
                }
            }
            let trace = Trace::of(&patched(song.to_bytes(), 76, &[2]), 4 * 256).0;
            let voices = trace.into_iter().enumerate().flat_map(|(tick, (.., voices))| {
                let audible = voices.into_iter().filter(|it| it.sounding && it.volume > 1);
                audible.map(move |it| (tick, it.start, it.hertz.to_bits(), it.volume, it.pan))
            });
            voices.collect::<Vec<_>>()
        };
        let mut together = heard(&[0, 1, 2, 3]);
        let mut alone: Vec<_> = (0..4).flat_map(|channel| heard(&[channel])).collect();
        together.sort_unstable();
        alone.sort_unstable();
        prop_assert_eq!(together, alone);
    }
}
