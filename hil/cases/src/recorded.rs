//! The cases for recorded music. Only an image that names one of these songs links the decoder.

use tinpan::Song;
use tinpan::recorded::adpcm::{self, BLOCK_FRAMES, Codes, Decoded, State};
use tinpan::sample::Aligned;

use crate::graphics::{Time, Timed};
use crate::{Guarded, Hash, Workload};

// A second of music as each machine stores it, and `HEADERS` and `CODES`, in which it is followed
// by full-scale noise, edges and silence.
include!(concat!(env!("OUT_DIR"), "/recorded.rs"));

/// One of this module's songs.
#[derive(Clone, Copy, Debug)]
pub struct Recording(pub &'static Song<'static>);

impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.0, other.0)
    }
}

impl Eq for Recording {}

/// Plays `song` round and round.
pub const fn looping(song: &'static Song<'static>) -> Workload {
    Workload::Recorded(Recording(song))
}

/// The song that `target` plays, and whether it decodes to eight bits.
pub(crate) fn of(target: &str) -> (&'static Song<'static>, bool) {
    match target {
        "atari-st" => (&ATARI_ST, true),
        "atari-ste" => (&ATARI_STE, true),
        "gba" => (&GBA, true),
        "dreamcast" => (&DREAMCAST, false),
        "cortex-m4" => (&CORTEX_M4, false),
        _ => (&AT_16_KHZ, false),
    }
}

/// Decodes the stream with the machine's decoder, a GBA's video frame at a time.
///
/// # Panics
/// If it differs from the portable decoder in its frames or its state, or writes outside its buffer.
pub fn decode<T: Decoded + Into<i32> + PartialEq>(time: Time) -> [Timed; 2] {
    const BLOCKS: usize = 19;
    let [mut own, mut portable] = [(); 2].map(|()| Timed { hash: Hash(0), cycles: 0, items: 0 });
    let (mut state, mut expected_state) = (State::default(), State::default());
    for (headers, codes) in HEADERS.chunks(BLOCKS).zip(CODES.chunks(BLOCKS)) {
        let mut expected = [[T::SILENCE; BLOCK_FRAMES]; BLOCKS];
        let mut memory = Guarded::new(Aligned(expected));
        let out = &mut memory.get().0;
        own.cycles += time(&mut || adpcm::decode(&mut state, headers, codes, out));
        portable.cycles += time(&mut || {
            adpcm::decode_portable(&mut expected_state, headers, codes, &mut expected)
        });
        assert!(
            *out == expected && state == expected_state,
            "it differs from the portable decoder"
        );
        out.as_flattened().iter().for_each(|&frame| own.hash.add(frame.into().cast_unsigned()));
        assert!(memory.is_intact(), "it wrote outside its buffer");
        own.items += (headers.len() * BLOCK_FRAMES) as u32;
    }
    portable.hash = own.hash;
    [own, portable]
}

/// Runs [`decode`] in an image, and reports it.
#[cfg(feature = "image")]
pub fn report_decode<T: Decoded + Into<i32> + PartialEq>(time: Time) {
    let [own, portable] = decode::<T>(time);
    crate::image::report_timed(&own, Some(&portable));
}
