//! Encodes sounds in [Yamaha's ADPCM](tinpan::recorded::yamaha), for the Dreamcast's sound chip.

use std::ops::Range;

use tinpan::recorded::adpcm::BLOCK_FRAMES;
use tinpan::recorded::yamaha::{BRIDGE_FRAMES, FALLS, MARK_FRAMES, State, encode};
use tinpan::{LoopDirection, Sound};

use super::{Frames, PreparedSound, bridge};

/// One channel of recorded music, as `tinpan::recorded::format` describes it.
pub fn track(levels: &[i16], repeat: Range<u32>) -> Vec<u8> {
    let codes: Vec<u8> = encode(levels).collect();
    let mut marks = vec![State::RESET];
    for part in codes.chunks_exact(MARK_FRAMES as usize) {
        marks.push(part.iter().copied().fold(marks[marks.len() - 1], State::after));
    }
    let state_at = |frame: u32| {
        let since = &codes[(frame - frame % MARK_FRAMES) as usize..frame as usize];
        since.iter().copied().fold(marks[(frame / MARK_FRAMES) as usize], State::after)
    };
    let (start, joint) = (repeat.start, repeat.start + BRIDGE_FRAMES);
    let bridge = (joint <= repeat.end).then(|| {
        bridge::find(state_at(repeat.end), state_at(joint), &levels[start as usize..joint as usize])
    });
    let bridge = bridge.flatten();
    let head = [state_at(start - start % BLOCK_FRAMES as u32).to_bits(), bridge.is_some().into()];
    let mut track = head.map(u32::to_le_bytes).as_flattened().to_vec();
    track.extend(packed(&bridge.unwrap_or_else(|| vec![0; BRIDGE_FRAMES as usize])));
    track.extend(marks.iter().flat_map(|mark| mark.to_bits().to_le_bytes()));
    track.extend(packed(&codes));
    track
}

/// What is heard of `levels` once they are encoded.
pub fn heard(levels: &[i16]) -> Vec<i16> {
    let mut state = State::RESET;
    let decode = |code| {
        state = state.after(code);
        state.level
    };
    encode(levels).map(decode).collect()
}

/// Two codes in a byte, in whole blocks. The codes that fill the last block hold the level.
fn packed(codes: &[u8]) -> Vec<u8> {
    let pair = |pair: &[u8]| pair[0] | pair.get(1).unwrap_or(&0) << 4;
    let mut bytes: Vec<u8> = codes.chunks(2).map(pair).collect();
    bytes.resize(bytes.len().next_multiple_of(BLOCK_FRAMES / 2), FALLS);
    bytes
}

impl PreparedSound {
    /// Its codes for [`Sound::adpcm`], or else why the chip cannot play it so.
    pub fn to_adpcm(&self) -> Result<Vec<u8>, &'static str> {
        if self.frames > Sound::MAX_ADPCM_FRAMES {
            return Err("it has more than 65,534 frames; a lower `rate` may make it fit");
        } else if self.direction != LoopDirection::Forward {
            return Err("its loop does not run forwards");
        }
        let mut levels = vec![0; self.frames as usize];
        for (stored, source) in self.layout().sources().enumerate() {
            let Some(source) = source else { continue };
            levels[source] = match &self.data {
                Frames::Eight(data) => (i16::from(data[stored]) - 128) << 8,
                Frames::Sixteen(data) => data[stored],
            };
        }
        Ok(packed(&encode(&levels).collect::<Vec<_>>()))
    }
}
