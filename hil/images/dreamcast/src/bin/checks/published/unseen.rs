//! Matrix routines whose cycles KallistiOS gives, in `kernel/arch/dreamcast/math/matrix.s`. None of
//! the model's constants came from them. Each is written here to do the same work in the same order.

use tinpan_dreamcast::Stopwatch;
use tinpan_dreamcast::cache::CacheAligned;

use super::{Call, Errors, Routine, routine, time};

/// RTS and its delay slot, which the published counts include.
const RETURN_CYCLES: u32 = 3;

/// The caller's fr12 to fr15 are kept round each routine, and that is not counted.
macro_rules! kept {
    ($($code:expr),+) => {
        routine!(
            "sts.l pr,@-r15; .irp n,12,13,14,15; fmov.s fr\\n,@-r15; .endr",
            "bsr 9f; nop",
            ".irp n,15,14,13,12; fmov.s @r15+,fr\\n; .endr; lds.l @r15+,pr; rts; nop",
            "9:",
            $($code),+
        )
    };
}

const EMPTY: Routine = kept!("rts; nop");

const ROUTINES: [(&str, Routine, u32); 4] = [
    (
        "load a matrix",
        kept!("fschg; .irp n,0,2,4,6,8,10,12,14; fmov @r4+,xd\\n; .endr; rts; fschg"),
        11,
    ),
    (
        "store a matrix",
        kept!("fschg; add #64,r4; .irp n,14,12,10,8,6,4,2,0; fmov xd\\n,@-r4; .endr; rts; fschg"),
        12,
    ),
    (
        "make the identity",
        kept!(
            ".irp n,0,1,3,4; fldi0 fr\\n; .endr; fldi1 fr2; fldi1 fr5; fschg",
            ".irp n,0,10; fmov dr2,xd\\n; .endr; .irp n,2,6,8,12; fmov dr0,xd\\n; .endr",
            ".irp n,4,14; fmov dr4,xd\\n; .endr; rts; fschg"
        ),
        17,
    ),
    (
        "multiply by a matrix",
        kept!(
            "fschg; .irp n,0,2,4,6; fmov @r4+,dr\\n; .endr; ftrv xmtrx,fv0",
            ".irp n,8,10; fmov @r4+,dr\\n; .endr; ftrv xmtrx,fv4",
            ".irp n,12,14; fmov @r4+,dr\\n; .endr; ftrv xmtrx,fv8; ftrv xmtrx,fv12",
            ".irp n,0,2,4,6,8,10,12,14; fmov dr\\n,xd\\n; .endr; rts; fschg"
        ),
        32,
    ),
];

/// Loads the vector from `$x`, divides by the `$w` of the one before into `$next`, and scales and
/// stores the one from `$a`, whose 1 / w is in `$done`.
macro_rules! step {
    ([$x:literal $y:literal $z:literal $one:literal] $w:literal $next:literal
        [$a:literal $b:literal] $done:literal $branch:literal) => {
        concat!(
            concat!("pref @r5; fldi1 fr", $next, "; fmov.s @r4+,fr", $x, "; fmov.s @r4+,fr", $y),
            concat!("; fmov.s @r4,fr", $z, "; add #-8,r4; fldi1 fr", $one, "; pref @r4"),
            concat!("; fdiv fr", $w, ",fr", $next, "; dt r6"),
            concat!("; fmul fr", $done, ",fr", $b, "; fmul fr", $done, ",fr", $a),
            concat!("; ftrv xmtrx,fv", $x, "; fmov.s fr", $done, ",@-r5"),
            concat!("; fmov.s fr", $b, ",@-r5; fmov.s fr", $a, ",@-r5; ", $branch, "; add #12,r5"),
        )
    };
}

/// Transforms and divides r6 vertices, three in each turn of the loop.
const TRANSFORM: Routine = kept!(
    "1:",
    step!([8 9 10 11] 7 13 [0 1] 12 "bt/s 2f"),
    step!([0 1 2 3] 11 14 [4 5] 13 "bt/s 2f"),
    step!([4 5 6 7] 3 12 [8 9] 14 "bf/s 1b"),
    "2: rts; nop"
);

pub fn time_all(stopwatch: &mut Stopwatch, errors: &mut Errors) {
    let mut memory = CacheAligned([1.0_f32; 32]);
    let start = core::ptr::from_mut(&mut memory).expose_provenance();
    let mut warm = |routine, count| {
        let call = Call(routine, [start, start + 96, count, 0]);
        time(stopwatch, &|| call.run(), call)
    };
    let empty = warm(EMPTY, 0);
    for (name, routine, published) in ROUTINES {
        errors.add(name, warm(routine, 0) + RETURN_CYCLES - empty, published);
    }
    errors.add("transform 300 vertices", warm(TRANSFORM, 330) - warm(TRANSFORM, 30), 3800);
}
