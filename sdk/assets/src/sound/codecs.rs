//! The simple codecs that WAV files hold: three kinds of 4-bit ADPCM, A-law and mu-law.
//!
//! Each ADPCM decoder adds a block's frames to `channels`. A block that is cut short gives the
//! frames that it has.

use tinpan::recorded::yamaha::State;

type Channels = [Vec<f32>];

fn level(value: i32) -> f32 {
    value as f32 / 32768.0
}

fn saturated(value: i32) -> i32 {
    value.clamp(i16::MIN.into(), i16::MAX.into())
}

fn word(bytes: &[u8], index: usize) -> i32 {
    i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]).into()
}

/// IMA's: four bytes of state for each channel, then four bytes of codes for each in turn.
pub fn ima(block: &[u8], channels: &mut Channels) {
    const STEPS: [i32; 89] = [
        7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60,
        66, 73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371,
        408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878,
        2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845,
        8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086,
        29794, 32767,
    ];
    const MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
    let group = 4 * channels.len();
    for (channel, levels) in channels.iter_mut().enumerate() {
        let mut words = block.chunks_exact(group).map(|words| &words[4 * channel..][..4]);
        let Some(state) = words.next() else { return };
        let (mut value, mut index) = (word(state, 0), usize::from(state[2]).min(88));
        levels.push(level(value));
        for code in words.flatten().flat_map(|byte| [byte & 15, byte >> 4]) {
            let step = STEPS[index];
            let part = |bit: u8| if code >> bit & 1 == 0 { 0 } else { step >> (2 - bit) };
            let size = (step >> 3) + part(0) + part(1) + part(2);
            value = saturated(if code < 8 { value + size } else { value - size });
            index = index.saturating_add_signed(MOVES[usize::from(code & 7)]).min(88);
            levels.push(level(value));
        }
    }
}

/// The pairs of weights that every Microsoft ADPCM file starts its list with.
pub const MICROSOFT_PREDICTORS: [[i32; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

/// Microsoft's: a predictor, a step and two frames for each channel, then codes for each in turn.
pub fn microsoft(block: &[u8], predictors: &[[i32; 2]], channels: &mut Channels) {
    const GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
    let count = channels.len();
    let Some((state, codes)) = block.split_at_checked(7 * count) else { return };
    let frames = 2 * codes.len() / count;
    for (channel, levels) in channels.iter_mut().enumerate() {
        let [a, b] = predictors.get(usize::from(state[channel])).copied().unwrap_or_default();
        let [mut step, mut last, mut before] =
            [0, 1, 2].map(|field| word(&state[count..], field * count + channel));
        levels.extend([before, last].map(level));
        let codes = codes.iter().flat_map(|&byte| [byte as i8 >> 4, (byte << 4) as i8 >> 4]);
        for code in codes.skip(channel).step_by(count).take(frames) {
            let predicted = (last * a).saturating_add(before * b) / 256;
            (last, before) = (saturated(predicted + i32::from(code) * step), last);
            step = ((step * GROWTH[usize::from(code.unsigned_abs())]) >> 8).clamp(16, 1 << 20);
            levels.push(level(last));
        }
    }
}

/// Yamaha's, which the Dreamcast also plays. All the data is one block, of codes for each channel
/// in turn.
pub fn yamaha(data: &[u8], channels: &mut Channels) {
    let count = channels.len();
    for (channel, levels) in channels.iter_mut().enumerate() {
        let mut state = State::RESET;
        let codes = data.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        for code in codes.skip(channel).step_by(count).take(2 * data.len() / count) {
            state = state.after(code);
            levels.push(level(state.level.into()));
        }
    }
}

/// G.711's A-law.
pub fn a_law(byte: u8) -> f32 {
    let code = i32::from(byte ^ 0x55);
    let size = match (code >> 4 & 7, (code & 15) << 4 | 8) {
        (0, mantissa) => mantissa,
        (exponent, mantissa) => (256 + mantissa) << (exponent - 1),
    };
    level(if code < 128 { -size } else { size })
}

/// G.711's mu-law.
pub fn mu_law(byte: u8) -> f32 {
    let code = i32::from(!byte);
    let size = ((((code & 15) << 3) + 132) << (code >> 4 & 7)) - 132;
    level(if code < 128 { size } else { -size })
}
