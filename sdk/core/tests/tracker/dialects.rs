//! MODs that are laid out or sequenced in other ways than ProTracker's.

use tinpan::Song;
use tinpan::sample::Aligned;
use tinpan::tracker::{Player, Repeat, Timing};
use tinpan_songs::module::{Cell, Module};

use crate::files::{first_sample, patched};
use crate::fixture::*;

/// Without the tag and the last 16 sample headers.
pub fn untagged(module: &Module) -> Vec<u8> {
    let file = module.to_bytes();
    [&file[..470], &file[950..1080], &file[1084..]].concat()
}

#[test]
fn soundtracker_s_effects_are_read_by_its_version() {
    let cases: [(&[u16], &[u16]); 3] = [
        (&[0x137, 0x203, 0x250], &[0x037, 0x103, 0x205]),
        (&[0xD01, 0xD02, 0xD10, 0xF13, 0x137], &[0xA01, 0xA02, 0xA10, 0xF03, 0x137]),
        (&[0xCA0, 0xD32], &[0xC20, 0xD00]),
    ];
    for (written, meant) in cases {
        let [written, meant] = [written, meant].map(|effects| {
            module(4, 1, &effects.iter().map(|&it| note(C2, LOOPED, it)).collect::<Vec<Cell>>())
        });
        assert_eq!(prepare(&untagged(&written)).as_bytes(), prepare(&meant.to_bytes()).as_bytes());
    }
}

#[test]
fn soundtracker_plays_only_a_sample_s_loop_and_has_a_tempo_byte() {
    let mut module = module(4, 1, &[note(C2, ONE_SHOT, 0)]);
    (module.samples[usize::from(ONE_SHOT) - 1].repeat, module.restart) = (20..120, 0x90);
    let (shape, frames) = first_sample(&untagged(&module));
    assert_eq!((shape.first_end, shape.loop_frames, frames), (100, 100, [0x8A, 0x8B, 0x8C]));
    assert_eq!(prepare(&untagged(&module)).duration_ms(), 64 * 6 * 2500 / 151 + 1);
}

#[test]
fn startrekker_pairs_its_patterns() {
    let (mut paired, mut wide) = (module(4, 4, &[]), module(8, 2, &[]));
    *paired.cell(3 * 64 + 5, 1) = note(C2, LOOPED, 0xC10);
    *wide.cell(64 + 5, 5) = note(C2, LOOPED, 0xC10);
    paired.orders = vec![0, 2];
    let paired = patched(paired.to_bytes(), 1080, b"FLT8");
    assert_eq!(prepare(&paired).as_bytes(), prepare(&wide.to_bytes()).as_bytes());
}

#[test]
fn adpcm_samples_are_decoded_and_those_after_them_found() {
    let steps: Vec<u8> = (0..16).map(|step| 2 * step).collect();
    let packed = |instrument| {
        let file = module(4, 1, &[note(C2, instrument, 0)]).to_bytes();
        [&file[..2108], b"ADPCM", &steps, &[0x31; 16], &file[2108 + 32..]].concat()
    };
    assert_eq!(first_sample(&packed(LOOPED)).1, [0x82, 0x88, 0x8A]);
    assert_eq!(first_sample(&packed(QUIET)).1, [0x80, 0x81, 0x82]);
}

#[test]
fn the_atari_s_trackers_have_one_pattern_loop_that_overrides_a_break() {
    let mut module = module(6, 2, &[effect(0), effect(0xE60), effect(0xD00)]);
    *module.cell(2, 1) = effect(0xE61);
    *module.cell(2, 2) = effect(0xE60);
    let file = module.to_bytes();
    let digital = [&file[..1080], b"FA06\0\x40\0\0", &file[1084..]].concat();
    for file in [patched(file, 1080, b"CD61"), digital] {
        let mut player = Player::new();
        player.set_repeat(Repeat::Once);
        player.start(&prepare(&file)).unwrap();
        assert_eq!(rows(&mut player, 6), [(0, 0), (0, 1), (0, 2), (0, 1), (0, 2), (1, 0)]);
    }
}

#[test]
fn the_timing_can_be_overridden() {
    let file = module(4, 1, &[effect(0xF20), effect(0xD00)]).to_bytes();
    let milliseconds = |file: &[u8], timing| {
        Song::from_mod_timed(file, timing, &mut Aligned([0; 1024])).unwrap().duration_ms()
    };
    let noisetracker = patched(file.clone(), 1080, b"N.T.");
    assert_eq!([Timing::Detect, Timing::VBlank].map(|it| milliseconds(&file, it)), [879, 1280]);
    assert_eq!(
        [Timing::Detect, Timing::Cia].map(|it| milliseconds(&noisetracker, it)),
        [1280, 938]
    );
}

#[test]
fn orders_that_the_song_never_reaches_are_subsongs() {
    let mut module = module(4, 4, &[]);
    *module.cell(64, 0) = effect(0xB00);
    assert_eq!(prepare(&module.to_bytes()).subsongs().collect::<Vec<_>>(), [0, 2]);
}
