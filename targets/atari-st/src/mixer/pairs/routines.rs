//! Writes the routines that mix one block of one side. [`blocks.s`](super) has their registers.

use tinpan_atari_st_reference::{PAIR_READS, Pattern};

/// Entries in a row of [`Routines::pairs`]. A power of two, so the asm indexes with a shift.
pub(super) const ROW: usize = 32;
const PATTERNS: usize = PAIR_READS as usize + 1;

/// Where each routine starts, by the sample frames that it reads.
#[repr(C)]
pub(super) struct Routines {
    /// These write the sum of a direct voice (the row) and a scaled one.
    pub pairs: [[*const u16; ROW]; PATTERNS],
}

const READ_DIRECT: u16 = 0x1010; // move.b (a0),d0
const ADD_DIRECT: u16 = 0xD210; // add.b (a0),d1
const READ_INDEX: u16 = 0x1611; // move.b (a1),d3
const POINT_AT_ENTRY: u16 = 0x2443; // movea.l d3,a2
const READ_ENTRY: u16 = 0x1212; // move.b (a2),d1
const ADD_ENTRY: u16 = 0xD012; // add.b (a2),d0
const SUM_IN_D0: u16 = 0xD001; // add.b d1,d0
const SUM_IN_D1: u16 = 0xD200; // add.b d0,d1
const STORE_D0: u16 = 0x1EC0; // move.b d0,(sp)+
const STORE_D1: u16 = 0x1EC1; // move.b d1,(sp)+
const SKIP: u16 = 0x5088; // addq.l #8,a0
/// Turns `(an)` into `(an)+`.
const AND_STEP: u16 = 0x0008;

/// Goes on to the next block's routine: the same as `st_next_block`.
const NEXT_BLOCK: [u16; 14] = [
    0xD845, // add.w d5,d4
    0x55CA, 0x0008, // dbcs d2,1f
    0x54CA, 0x000C, // dbcc d2,2f
    0x4E40, // trap #0
    0xDC47, 0x6502, 0x4ED3, 0x4ED4, // 1: add.w d7,d6; bcs.s .+4; jmp (a3); jmp (a4)
    0xDC47, 0x6502, 0x4ED5, 0x4ED6, // 2: the same with a5 and a6
];

/// For each frame of a block, how far the pointer moves after its read, if it has one.
type Strides<const BLOCK: usize> = [Option<u8>; BLOCK];

fn strides<const BLOCK: usize>(pattern: Pattern<BLOCK>) -> Strides<BLOCK> {
    let (mut strides, mut last) = ([None; BLOCK], (0, 0));
    for (frame, offset) in pattern.offsets().enumerate() {
        if offset != last.1 || frame == BLOCK {
            strides[last.0] = Some((offset - last.1) as u8);
            last = (frame, offset);
        }
    }
    strides
}

struct Writer<'a>(core::slice::IterMut<'a, u16>);

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, word: u16) {
        *self.0.next().expect("the routines fit their memory") = word;
    }

    /// `instruction` reads through an address register, which then moves on by `stride`.
    #[inline(always)]
    fn read(&mut self, instruction: u16, stride: u8) {
        self.put(if stride == 0 { instruction } else { instruction | AND_STEP });
        if stride > 1 {
            self.put(SKIP | u16::from(stride - 1) << 9 | instruction & 7);
        }
    }

    #[inline(always)]
    fn look_up(&mut self, stride: u8, instruction: u16) {
        self.read(READ_INDEX, stride);
        self.put(POINT_AT_ENTRY);
        self.put(instruction);
    }

    /// A sum takes the place of whichever value is read next. Where both are, it needs no
    /// instruction of its own.
    fn pair<const BLOCK: usize>(&mut self, direct: &Strides<BLOCK>, scaled: &Strides<BLOCK>) {
        let mut frame = 0;
        while frame < BLOCK {
            let next = (frame + 1..BLOCK).find(|&at| direct[at].or(scaled[at]).is_some());
            let keeps = next.map(|next| (direct[next].is_none(), scaled[next].is_none()));
            let (keeps_direct, keeps_scaled) = keeps.unwrap_or_default();
            let store = match (direct[frame], scaled[frame]) {
                (Some(stride), None) if !keeps_direct && !keeps_scaled => {
                    self.read(ADD_DIRECT, stride);
                    STORE_D1
                }
                (direct, scaled) => {
                    let is_kept = keeps_direct || keeps_scaled;
                    if let Some(stride) = direct {
                        self.read(READ_DIRECT, stride);
                    }
                    if let Some(stride) = scaled {
                        self.look_up(stride, if is_kept { READ_ENTRY } else { ADD_ENTRY });
                    }
                    if is_kept {
                        self.put(if keeps_direct { SUM_IN_D1 } else { SUM_IN_D0 });
                    }
                    if keeps_direct { STORE_D1 } else { STORE_D0 }
                }
            };
            let next = next.unwrap_or(BLOCK);
            (frame..next).for_each(|_| self.put(store));
            frame = next;
        }
    }

    /// Gives where the routine starts.
    #[inline(always)]
    fn routine(&mut self, body: impl FnOnce(&mut Self)) -> *const u16 {
        let start = self.0.as_slice().as_ptr();
        body(self);
        NEXT_BLOCK.into_iter().for_each(|word| self.put(word));
        start
    }
}

impl Routines {
    /// Fills `code`, and gives the words left over.
    ///
    /// # Panics
    /// If it is too short.
    pub fn write<const BLOCK: usize>(&mut self, code: &mut [u16]) -> usize {
        let mut writer = Writer(code.iter_mut());
        let patterns: [_; PATTERNS] = core::array::from_fn(|at| Pattern::<BLOCK>::new(at as u32));
        let alone = patterns.map(strides);
        for faster in 0..PATTERNS {
            for slower in 0..=faster {
                let (fast, slow) =
                    (&alone[faster], &strides(patterns[slower].beside(patterns[faster])));
                self.pairs[faster][slower] = writer.routine(|writer| writer.pair(fast, slow));
                if slower != faster {
                    self.pairs[slower][faster] = writer.routine(|writer| writer.pair(slow, fast));
                }
            }
        }
        writer.0.len()
    }
}

/// The words that the routines for blocks of so many frames take.
pub const fn code_words(block: usize) -> usize {
    match block {
        8 => 27_534,
        16 => 37_246,
        _ => 46_328,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_over<const BLOCK: usize>() -> usize {
        let null = core::ptr::null();
        let mut routines = Routines { pairs: [[null; _]; _] };
        routines.write::<BLOCK>(&mut [0; code_words(32)][..code_words(BLOCK)])
    }

    #[test]
    fn the_routines_fill_their_memory() {
        assert_eq!([left_over::<8>(), left_over::<16>(), left_over::<32>()], [0; 3]);
    }
}
