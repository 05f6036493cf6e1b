//! The fast kernel's way for any lanes: a pass for a side's pair, and one for each further lane.

use tinpan::mixer::paired::{Side, WHOLE};
use tinpan::mixer::{Lane, Paired};
use tinpan::sample::{Depth, SILENCE_8};

use super::routines::ADD_READS;
use super::{OPEN, Pairs, Run};

/// The registers of `blocks.s`, from d2 up.
#[repr(C)]
struct Pass {
    blocks: u32,
    table: *const u8,
    /// Each voice's fraction, and in the low half what a block adds to it.
    fractions: [[u32; 2]; 2],
    cursors: [*const u8; 2],
    out: *mut i8,
    routines: [*const u16; 4],
}

unsafe extern "C" {
    fn tinpan_st_run_pass(pass: &Pass);
    fn tinpan_st_scale(from: *const u8, to: *mut u8, table: *const u8, count: u32);
}

/// A lane on one side.
#[derive(Clone, Copy)]
struct Voice {
    cursor: *const u8,
    fraction: u16,
    /// The step for a whole block.
    travel: u32,
    table: u8,
}

impl Voice {
    fn reads(&self) -> usize {
        (self.travel >> 16) as usize
    }

    fn fractions(&self) -> [u32; 2] {
        [self.fraction.into(), self.travel]
    }
}

impl<const BLOCK: usize> Pairs<BLOCK> {
    /// Mixes the sides whose bits are set, and advances their lanes. One side alone is that of
    /// four lanes in the Amiga's order.
    ///
    /// # Safety
    /// As for the kernel's `mix`, with `blocks` of output at `out`.
    #[inline(never)]
    pub(super) unsafe fn mix_in_passes(
        &mut self,
        lanes: &mut [Lane],
        sides: u8,
        out: *mut i8,
        run: &mut Run,
        blocks: u16,
    ) -> bool {
        for number in (0..2).filter(|number| sides >> number & 1 != 0) {
            let side = Side::new::<BLOCK>(lanes, number);
            run.commands[number] = OPEN[number] - u16::from(side.cut);
            // SAFETY: the caller's promises.
            unsafe { self.mix_side(lanes, &side, out.add(number), blocks) };
        }
        let is_due = |index: usize| sides & [1, 2, 2, 1][index % 4] != 0;
        let due = lanes.iter_mut().enumerate().filter(|&(index, _)| is_due(index));
        due.fold(false, |ended, (_, lane)| {
            Paired::<BLOCK>::advance(lane, blocks * BLOCK as u16) | ended
        })
    }

    unsafe fn mix_side(&mut self, lanes: &[Lane], side: &Side, out: *mut i8, blocks: u16) {
        let voice = |lane: &Lane, table| Voice {
            cursor: lane.cursor,
            fraction: lane.fraction,
            travel: lane.step * BLOCK as u32,
            table,
        };
        let silence = voice(&self.tables.silent_lane, WHOLE);
        let pair = side.pair.map(|index| match index.and_then(|at| lanes.get(usize::from(at))) {
            Some(lane) if lane.is_moving() => voice(lane, side.table(lane)),
            // It has just ended, but its partner still keeps step with it.
            Some(lane) => Voice { cursor: silence.cursor, ..voice(lane, 0) },
            None => silence,
        });
        // SAFETY: the caller's promises; the tables are longer than any lane can read.
        unsafe { self.write_pair(pair, out, blocks) };
        for (lane, index) in lanes.iter().zip(0..) {
            if !lane.is_audible() || side.pair.contains(&Some(index)) {
                continue;
            }
            let voice = voice(lane, side.table(lane));
            // SAFETY: the caller's promises.
            unsafe {
                match lane.depth() {
                    _ if voice.table == 0 => {}
                    Depth::Eight if voice.reads() < ADD_READS => self.add(voice, out, blocks),
                    depth => self.add_slowly(voice, depth, out, blocks),
                }
            }
        }
    }

    /// The direct voice is one that needs no table, or else the slower, which is scaled first.
    unsafe fn write_pair(&mut self, [one, other]: [Voice; 2], out: *mut i8, blocks: u16) {
        let cost = |voice: &Voice| if voice.table == WHOLE { 0 } else { 1 + voice.travel };
        let (mut direct, scaled) =
            if cost(&one) <= cost(&other) { (one, other) } else { (other, one) };
        if direct.table != WHOLE {
            let count = (u32::from(direct.fraction) + direct.travel * u32::from(blocks)) >> 16;
            let (table, to) = (self.tables.volume(direct.table), self.tables.scaled.as_mut_ptr());
            // SAFETY: no lane moves further than the reach, which `scaled` holds.
            unsafe { tinpan_st_scale(direct.cursor, to, table, count + 1) };
            direct.cursor = to;
        }
        let routine = |row: usize, column: usize| {
            let row = self.tables.routines.pairs.as_ptr().wrapping_add(direct.reads() + row);
            // SAFETY: a lane of a pair reads fewer than `PAIR_READS` whole frames.
            unsafe { *row.cast::<*const u16>().add(scaled.reads() + column) }
        };
        let pass = Pass {
            blocks: blocks.into(),
            table: self.tables.volume(scaled.table),
            fractions: [direct.fractions(), scaled.fractions()],
            cursors: [direct.cursor, scaled.cursor],
            out,
            routines: [routine(0, 0), routine(0, 1), routine(1, 0), routine(1, 1)],
        };
        // SAFETY: the caller's promises.
        unsafe { tinpan_st_run_pass(&pass) };
    }

    unsafe fn add(&self, voice: Voice, out: *mut i8, blocks: u16) {
        let Some(&[fewer, more, ..]) = self.tables.routines.adds.get(voice.reads()..) else {
            return;
        };
        let pass = Pass {
            blocks: blocks.into(),
            table: self.tables.volume(voice.table),
            fractions: [[0; 2], voice.fractions()],
            cursors: [voice.cursor; 2],
            out,
            routines: [fewer, more, fewer, more],
        };
        // SAFETY: the caller's promises.
        unsafe { tinpan_st_run_pass(&pass) };
    }

    /// For 16-bit frames, whose high bytes it reads, and for steps that have no routine.
    #[cold]
    unsafe fn add_slowly(&self, voice: Voice, depth: Depth, mut out: *mut i8, blocks: u16) {
        let (table, mut position) = (self.tables.volume(voice.table), u32::from(voice.fraction));
        let bias = if depth == Depth::Eight { 0 } else { SILENCE_8 };
        for _ in 0..blocks {
            let first = (position >> 16) as u16;
            position += voice.travel;
            let (reads, mut place) = ((position >> 16) as u16 - first, first * BLOCK as u16);
            for _ in 0..BLOCK {
                let offset = usize::from(place / BLOCK as u16) << depth as u8;
                // SAFETY: the caller's promises.
                unsafe {
                    let entry = *table.add(usize::from(*voice.cursor.add(offset) ^ bias));
                    *out = (*out).wrapping_add((entry ^ SILENCE_8).cast_signed());
                    out = out.add(2);
                }
                place += reads;
            }
        }
    }
}
