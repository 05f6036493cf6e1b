//! Cache misses, prefetching, write-backs, uncached accesses and the store queues.

use tinpan_dreamcast::{Stopwatch, StoreQueues};

use super::{Call, Errors, Routine, difference, routine, time};
use State::*;

/// Each figure is for 64 turns, and includes this much for the call and the counters.
const TURNS: usize = 64;
const PUBLISHED_OVERHEAD: u32 = 11;
/// Turns before those that count.
const LEAD_IN: usize = 8;

const CACHE_BYTES: usize = 16 << 10;
/// Free RAM, well past the image.
const ARENA: usize = 0x8C80_0000;

/// How a loop finds the lines that it walks over.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Clean,
    Dirty,
    Absent,
    /// Absent, and the line whose place each takes is dirty.
    Evicting,
    /// Absent, and reached through the uncached window.
    Uncached,
    /// Absent, and reached through the store queues.
    Queued,
}

/// r4 steps by r6 for r5 turns.
macro_rules! walk {
    ($($body:expr),+) => {
        routine!("1:", $($body,)+ "dt r5; bf/s 1b; add r6,r4; rts; nop")
    };
}

/// Three cycles for each of r7.
macro_rules! pause {
    () => {
        "mov r7,r1; 2: dt r1; bf 2b"
    };
}

macro_rules! fill_queue {
    () => {
        ".irp at,0,4,8,12,16,20,24,28; mov.l r0,@(\\at,r4); .endr"
    };
}

const LOAD: Routine = walk!("mov.l @r4,r0");
const STORE: Routine = walk!("mov.l r0,@r4");
const PREF: Routine = walk!("pref @r4");
const MOVCA: Routine = walk!("movca.l r0,@r4");
const OCBWB: Routine = walk!("ocbwb @r4");
const OCBP: Routine = walk!("ocbp @r4");
const OCBI: Routine = walk!("ocbi @r4");
const LOAD_PAUSE: Routine = walk!("mov.l @r4,r0", pause!());
const STORE_PAUSE: Routine = walk!("mov.l r0,@r4", pause!());
const OCBP_PAUSE: Routine = walk!("ocbp @r4", pause!());
const PREF_LOAD: Routine = walk!("pref @r4", pause!(), "mov.l @r4,r0");
const LOAD_PAUSE_LAST: Routine = walk!("mov.l @r4,r0", pause!(), "mov.l @(28,r4),r2");
const STORE_PAUSE_LAST: Routine = walk!("mov.l r0,@r4", pause!(), "mov.l @(28,r4),r2");
const FILL_SEND: Routine = walk!(fill_queue!(), "pref @r4");
const FILL_SEND_PAUSE: Routine = walk!(fill_queue!(), "pref @r4", pause!());

/// The name, the loop, its lines' state, its stride, r7, and the published cycles.
type Loop = (&'static str, Routine, State, usize, usize, u32);

#[rustfmt::skip]
const LOOPS: &[Loop] = &[
    ("load, hit", LOAD, Clean, 32, 0, 203),
    ("load, miss", LOAD, Absent, 32, 0, 1179),
    ("load, miss, every other line", LOAD, Absent, 64, 0, 1180),
    ("load, miss, dirty victim", LOAD, Evicting, 32, 0, 2681),
    ("load, uncached", LOAD, Uncached, 32, 0, 1178),
    ("load, miss, pause 4", LOAD_PAUSE, Absent, 32, 4, 1819),
    ("load, miss, pause 16", LOAD_PAUSE, Absent, 32, 16, 4129),
    ("load, dirty victim, pause 4", LOAD_PAUSE, Evicting, 32, 4, 2691),
    ("load, dirty victim, pause 8", LOAD_PAUSE, Evicting, 32, 8, 3215),
    ("load words 0 and 1, miss", walk!("mov.l @r4,r0; mov.l @(4,r4),r1"), Absent, 32, 0, 1307),
    ("load words 0 and 2, miss", walk!("mov.l @r4,r0; mov.l @(8,r4),r1"), Absent, 32, 0, 1434),
    ("load words 0 and 4, miss", walk!("mov.l @r4,r0; mov.l @(16,r4),r1"), Absent, 32, 0, 1562),
    ("load words 0 and 7, miss", walk!("mov.l @r4,r0; mov.l @(28,r4),r1"), Absent, 32, 0, 1690),
    ("load words 4 and 2, miss", walk!("mov.l @(16,r4),r0; mov.l @(8,r4),r1"), Absent, 32, 0, 1690),
    ("load a miss, then a hit", walk!("mov.l @r4,r0; mov.l @r15,r1"), Absent, 32, 0, 1307),
    ("load, pause 3, word 7", LOAD_PAUSE_LAST, Absent, 32, 3, 1681),
    ("load, pause 4, word 7", LOAD_PAUSE_LAST, Absent, 32, 4, 1937),
    ("load, pause 7, word 7", LOAD_PAUSE_LAST, Absent, 32, 7, 2449),
    ("load then store, miss", walk!("mov.l @r4,r1; mov.l r0,@(4,r4)"), Absent, 32, 0, 1680),
    ("store, hit", STORE, Clean, 32, 0, 203),
    ("store, miss", STORE, Absent, 32, 0, 1418),
    ("store, miss, dirty victim", STORE, Evicting, 32, 0, 2663),
    ("store, miss, pause 4", STORE_PAUSE, Absent, 32, 4, 1429),
    ("store, miss, pause 8", STORE_PAUSE, Absent, 32, 8, 1807),
    ("store, uncached", STORE, Uncached, 32, 0, 656),
    ("store, uncached, pause 4", STORE_PAUSE, Uncached, 4, 4, 1035),
    ("store twice, miss", walk!("mov.l r0,@r4; mov.l r0,@(4,r4)"), Absent, 32, 0, 1680),
    ("store then load, miss", walk!("mov.l r0,@r4; mov.l @(4,r4),r1"), Absent, 32, 0, 1423),
    ("store then load, uncached", walk!("mov.l r0,@r4; mov.l @(4,r4),r1"), Uncached, 32, 0, 1814),
    ("store, pause 7, word 7", STORE_PAUSE_LAST, Absent, 32, 7, 1681),
    ("store, pause 8, word 7", STORE_PAUSE_LAST, Absent, 32, 8, 1870),
    ("pref, hit", PREF, Clean, 32, 0, 203),
    ("pref, miss", PREF, Absent, 32, 0, 919),
    ("pref, miss, dirty victim", PREF, Evicting, 32, 0, 2663),
    ("pref, pause 1, load", PREF_LOAD, Absent, 32, 1, 1307),
    ("pref, pause 5, load", PREF_LOAD, Absent, 32, 5, 1307),
    ("pref, pause 6, load", PREF_LOAD, Absent, 32, 6, 1555),
    ("pref, pause 8, load", PREF_LOAD, Absent, 32, 8, 1869),
    ("movca, hit", MOVCA, Clean, 32, 0, 203),
    ("movca, miss", MOVCA, Absent, 32, 0, 331),
    ("movca, dirty victim", MOVCA, Evicting, 32, 0, 785),
    ("ocbwb, absent", OCBWB, Absent, 32, 0, 331),
    ("ocbwb, clean", OCBWB, Clean, 32, 0, 203),
    ("ocbwb, dirty", OCBWB, Dirty, 32, 0, 782),
    ("ocbp, dirty", OCBP, Dirty, 32, 0, 783),
    ("ocbp, dirty, pause 4", OCBP_PAUSE, Dirty, 32, 4, 911),
    ("ocbi, dirty", OCBI, Dirty, 32, 0, 203),
    ("queue, fill", walk!(fill_queue!()), Queued, 64, 0, 651),
    ("queue, fill and send", FILL_SEND, Queued, 64, 0, 1423),
    ("queue, fill, send, pause 4", FILL_SEND_PAUSE, Queued, 64, 4, 1555),
    ("queue, fill, send, pause 8", FILL_SEND_PAUSE, Queued, 64, 8, 2315),
    ("queue, send then store", routine!("1: pref @r4; mov.l r0,@r4; dt r5; bf 1b; rts; nop"), Queued, 0, 0, 1167),
    ("both queues, send", routine!("mov r4,r1; add #32,r1; 1: pref @r4; pref @r1; dt r5; bf 1b; rts; nop"), Queued, 0, 0, 1545),
    // This figure is for 32 turns.
    ("both queues, fill and send", routine!(
        "shlr r5; 1:", fill_queue!(), "pref @r4; mov r4,r1; add #32,r1",
        ".irp at,32,36,40,44,48,52,56,60; mov.l r0,@(\\at,r4); .endr",
        "pref @r1; dt r5; bf/s 1b; add r6,r4; rts; nop"
    ), Queued, 64, 0, 847),
    // These were published for a pointer chase, which elsewhere costs what a stream of loads does.
    ("load, miss, another row", LOAD, Absent, 4128, 0, 1799),
    ("load, uncached, another row", LOAD, Uncached, 4128, 0, 1798),
];

/// r4 passes over the last r5 bytes of 288 lines of code.
macro_rules! lines_of {
    ($line:literal) => {
        routine!(
            "mov.l 2f,r0; sub r5,r0; jmp @r0; nop; .balign 4; 2: .long 3f; .balign 32",
            concat!(".rept 288; ", $line, "; .endr"),
            "3: dt r4; bt 4f; jmp @r0; nop; 4: rts; nop"
        )
    };
}

/// The published cycles for 32 lines of code, when they are in the cache and when they are not.
const CODE: [(&str, Routine, u32, u32); 2] = [
    ("straight code", lines_of!(".rept 16; nop; .endr"), 267, 719),
    ("a jump in each line", lines_of!("bra .+32; .rept 15; nop; .endr"), 74, 780),
];

/// The cycles of so many `turns` of a loop over the lines from `start`.
fn time_at(stopwatch: &mut Stopwatch, row: &Loop, start: usize, turns: usize) -> u32 {
    let &(_, routine, state, stride, extra, _) = row;
    let address = match state {
        Uncached => start | 0x2000_0000,
        Queued => {
            // SAFETY: the arena is free, and large enough.
            unsafe { StoreQueues::to_memory(start as _) };
            0xE000_0000 | start & 0x03FF_FFFF
        }
        _ => start,
    };
    let prepare = || {
        let over = |routine, from| Call(routine, [from, LEAD_IN + TURNS, stride, 0]).run();
        over(OCBP, start);
        match state {
            Clean => over(LOAD, start),
            Dirty => over(STORE, start),
            Evicting => over(STORE, start + CACHE_BYTES),
            _ => {}
        }
    };
    time(stopwatch, &prepare, Call(routine, [address, turns, stride, extra]))
}

pub fn time_all(stopwatch: &mut Stopwatch, errors: &mut Errors) {
    const SDRAM_ROW_BYTES: usize = 2048;
    for row @ &(name, .., published) in LOOPS {
        // At some places in the cache a loop evicts its caller's stack or constants.
        let runs = (ARENA..ARENA + CACHE_BYTES).step_by(SDRAM_ROW_BYTES).map(|start| {
            [LEAD_IN + TURNS, LEAD_IN].map(|turns| time_at(stopwatch, row, start, turns))
        });
        let [long, short] = runs.min().unwrap_or_default();
        errors.add(name, long - short, published - PUBLISHED_OVERHEAD);
    }
    for (name, routine, warm, cold) in CODE {
        let code = |passes, lines: usize| Call(routine, [passes, 32 * lines, 0, 0]);
        let [pass, empty_pass] =
            [32, 0].map(|lines| difference(stopwatch, code(3, lines), code(2, lines)));
        errors.add(name, pass - empty_pass, warm - PUBLISHED_OVERHEAD);
        // Both runs fill the whole cache, so both evict all of their caller.
        let counted = difference(stopwatch, code(1, 288), code(1, 256));
        errors.add(name, counted, cold - PUBLISHED_OVERHEAD);
    }
}
