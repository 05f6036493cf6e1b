//! Recorded music and an effect, as the AICA decodes them from its own ADPCM.
//!
//! If the chip's decoder is ever left in a wrong state, all that follows has a wrong level or an
//! offset. So a stretch after each kind of break is compared with the portable decoder's frames.

use tinpan::mixer::{Kernel, Linear, Portable, Wide};
use tinpan::recorded::yamaha::State;
use tinpan::{Audio, Effect, Handle, Ratio, SoundData};

use crate::machine::DREAMCAST;
use crate::recorded::{AICA, AICA_EFFECT};

/// The blocks that it lasts. The music and the effect each turn after 60.
pub const BLOCKS: usize = 260;
const BLOCK_FRAMES: usize = DREAMCAST.period_frames;
const EFFECT_BLOCK: usize = 132;

/// Makes the calls that come before `block`.
pub fn call<K: Kernel>(audio: &mut Audio<K, 2>, block: usize, effect: &mut Handle) {
    match block {
        20 => audio.play_song(&AICA),
        90 => audio.pause_song(),
        93 => audio.resume_song(),
        100 => assert!(audio.seek_song(1)),
        107 => audio.set_song_pitch(Ratio::new(1, 2)),
        111 | 121 => audio.set_song_pitch(Ratio::ONE),
        // The chip is not given this pitch, so the mixer takes over.
        119 => audio.set_song_pitch(Ratio::new(2, 1)),
        128 => audio.stop_song(),
        EFFECT_BLOCK => *effect = audio.play_with(&AICA_EFFECT, Effect::new().looping()),
        200 => audio.set_looping(*effect, false),
        _ => {}
    }
}

/// Whether `played` has the right frames at the right times.
pub fn is_as_decoded(played: &[i16]) -> bool {
    /// The timer is good to so many frames. In MAME, what is mixed beside channels is a batch early.
    const ON_TIME: usize = 48;
    const BATCH: usize = 900;
    let played = played.as_chunks().0;
    let is_heard = |block: usize, wanted: &[i16; BLOCK_FRAMES], slack: usize| {
        let power: i64 = wanted.iter().map(|&level| i64::from(level).pow(2)).sum();
        (block * BLOCK_FRAMES - slack..=block * BLOCK_FRAMES + slack).any(|start| {
            let heard = played.get(start..start + BLOCK_FRAMES).unwrap_or_default();
            let noise = heard.iter().zip(wanted).try_fold(0, |noise, (&[left, _], &level)| {
                // 40 dB down.
                Some(noise + (i64::from(left) - i64::from(level)).pow(2))
                    .filter(|&it| it <= power / 10_000)
            });
            !heard.is_empty() && noise.is_some()
        })
    };
    let mut audio = Audio::new(Portable::<Wide, i16, Linear>::new(), DREAMCAST.rate);
    let has_music = (0..EFFECT_BLOCK).all(|block| {
        let mut mixed = [0; BLOCK_FRAMES];
        call(&mut audio, block, &mut Handle::from_bits(0));
        audio.render(&mut mixed);
        match block {
            22 | 50 | 85 | 92 | 96 | 103 | 130 => is_heard(block, &mixed, ON_TIME),
            124 => is_heard(block, &mixed, BATCH),
            _ => true,
        }
    });
    let SoundData::Adpcm(codes, _) = AICA_EFFECT.data() else { return false };
    let turn =
        codes.iter().flat_map(|&byte| [byte, byte >> 4]).scan(State::RESET, |state, code| {
            *state = state.after(code);
            Some(state.level)
        });
    let turn = turn.take(AICA_EFFECT.frames() as usize);
    let mut effect = turn.clone().chain(turn);
    let has_effect = (EFFECT_BLOCK..BLOCKS).all(|block| {
        let decoded = core::array::from_fn(|_| effect.next().unwrap_or(0));
        !matches!(block, 134 | 196 | 250 | 254) || is_heard(block, &decoded, ON_TIME)
    });
    has_music && has_effect
}
