//! Impulse Tracker's compressed samples.
//!
//! A sample is a row of blocks, each a two-byte length and a stream of bits, lowest first. The
//! stream holds the differences between frames, and reserves some codes to change their width.

use tinpan::sample::Depth;

use super::fields::Fields;

/// What a block holds once it is decoded.
const BLOCK_BYTES: usize = 0x8000;

fn blocks(bytes: &[u8]) -> impl Iterator<Item = Fields<'_>> {
    let mut rest = Fields(bytes);
    std::iter::from_fn(move || {
        let length = (!rest.0.is_empty()).then(|| rest.take(2).word(0))?;
        Some(rest.take(length))
    })
}

/// The bytes that a sample of so many frames takes.
pub fn size(bytes: &[u8], frames: usize, depth: Depth) -> usize {
    let count = frames.div_ceil(BLOCK_BYTES >> depth as u8);
    blocks(bytes).take(count).map(|block| 2 + block.0.len()).sum()
}

/// Up to `count` frames, on a 16-bit scale. What a damaged block lacks is silence.
pub fn decode(bytes: &[u8], count: usize, depth: Depth, is_delta: bool) -> Vec<i16> {
    let (mut frames, block_frames) = (Vec::new(), BLOCK_BYTES >> depth as u8);
    for block in blocks(bytes).take(count.div_ceil(block_frames)) {
        let end = count.min(frames.len() + block_frames);
        let bits = 8 << depth as u8;
        let (mut sum, mut second_sum) = (0i16, 0i16);
        let differences = Differences { block, position: 0, width: bits + 1, bits };
        frames.extend(differences.take(end - frames.len()).map(|difference| {
            sum = sum.wrapping_add((difference << (16 - bits)) as i16);
            second_sum = second_sum.wrapping_add(sum);
            if is_delta { second_sum } else { sum }
        }));
        frames.resize(end, 0);
    }
    frames
}

struct Differences<'f> {
    block: Fields<'f>,
    /// In bits.
    position: usize,
    width: usize,
    /// Of a frame.
    bits: usize,
}

impl Differences<'_> {
    fn read(&mut self, width: usize) -> Option<usize> {
        let word = self.block.long(self.position / 8) >> (self.position % 8);
        self.position += width;
        (self.position <= 8 * self.block.0.len()).then_some(word & ((1 << width) - 1))
    }

    /// A change never names the width in use, so the numbers from 0 skip it.
    fn change_width(&mut self, number: usize) {
        self.width = number + 1 + usize::from(number + 1 >= self.width);
    }
}

impl Iterator for Differences<'_> {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        while self.width <= self.bits + 1 {
            let (code, sign) = (self.read(self.width)?, 1 << (self.width - 1));
            let first_escape = sign - sign.min(self.bits / 2);
            if self.width <= 6 && code == sign {
                let number = self.read(self.bits.ilog2() as usize)?;
                self.change_width(number);
            } else if (7..=self.bits).contains(&self.width)
                && (first_escape..first_escape + self.bits).contains(&code)
            {
                self.change_width(code - first_escape);
            } else if self.width > self.bits && code >= sign {
                self.width = (code & 0xFF) + 1;
            } else {
                return Some((code ^ sign) as i32 - sign as i32);
            }
        }
        None
    }
}
