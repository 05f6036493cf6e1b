//! Decodes one channel of a recording from any frame on, through its loop.

use super::adpcm::{BLOCK_FRAMES, Codes, Decoded, State};

/// Frames of buffer that [`Track::read`] may use beyond those it is asked for: part of a block
/// before them, and after them room to decode the loop's start on a boundary.
pub(super) const SLACK: usize = 4 * BLOCK_FRAMES;

/// A frame, and the decoder's state before the block that holds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub frame: u32,
    pub state: State,
}

/// One channel's data. Its length was checked against the recording's.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub headers: *const u8,
    pub codes: *const Codes,
}

impl Track {
    /// Decodes `count` frames from `from`, and as much more as makes whole blocks. Gives the
    /// cursor that is `advance` frames on.
    ///
    /// # Safety
    /// The frames are in the track, `advance` is at most `count`, and `out` is on a word boundary
    /// and has room for the blocks.
    #[inline(always)]
    pub unsafe fn decode<T: Decoded>(
        self,
        from: Cursor,
        advance: usize,
        count: usize,
        out: *mut T,
    ) -> Cursor {
        let (first, skip) =
            (from.frame as usize / BLOCK_FRAMES, from.frame as usize % BLOCK_FRAMES);
        let (passed, all) =
            ((skip + advance) / BLOCK_FRAMES, (skip + count).div_ceil(BLOCK_FRAMES));
        let mut state = from.state;
        // SAFETY: the caller's promises.
        let decode = |state: &mut State, start: usize, blocks: usize| unsafe {
            if blocks != 0 {
                let (headers, codes) =
                    (self.headers.wrapping_add(first + start), self.codes.add(first + start));
                T::DECODER(state, headers, codes, out.add(start * BLOCK_FRAMES), blocks);
            }
        };
        decode(&mut state, 0, passed);
        let cursor = Cursor { frame: from.frame + advance as u32, state };
        decode(&mut state, passed, all - passed);
        cursor
    }

    /// As [`Track::decode`], for frames that reach `end`. There it goes on with the loop, which is
    /// given as its start and its end, or else with silence.
    ///
    /// # Safety
    /// `from` is not past `end`, the loop is not empty, and both ends are in the track. `advance`
    /// is at most `count`. `out` is on a word boundary, and has room for `count` frames and the
    /// [`SLACK`].
    #[cold]
    pub unsafe fn read<T: Decoded>(
        self,
        (mut from, mut end): (Cursor, u32),
        repeat: Option<(Cursor, u32)>,
        advance: usize,
        count: usize,
        out: *mut T,
    ) -> Cursor {
        let start = from.frame as usize % BLOCK_FRAMES;
        let (mut done, mut place, mut arrival) = (0, 0, from);
        loop {
            let left = (end - from.frame) as usize;
            let (piece, skip) = (left.min(count - done), from.frame as usize % BLOCK_FRAMES);
            // SAFETY: the piece ends by `end`. `place` is a block boundary less than two blocks
            // past `done`, and whole blocks add less than two more to the piece.
            unsafe {
                let step = advance.saturating_sub(done).min(piece);
                let cursor = self.decode(from, step, piece, out.add(place));
                out.add(place + skip).copy_to(out.add(start + done), piece);
                if advance >= done {
                    arrival = cursor;
                }
            }
            done += piece;
            place = (start + done).next_multiple_of(BLOCK_FRAMES);
            match repeat {
                Some(repeat) if piece == left => (from, end) = repeat,
                _ => break,
            }
        }
        // SAFETY: these are the rest of the `count` frames.
        (done..count).for_each(|frame| unsafe { out.add(start + frame).write(T::SILENCE) });
        arrival
    }
}
