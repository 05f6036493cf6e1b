//! Dual issue, and the FPU's latencies and pitches.

use tinpan_dreamcast::Stopwatch;

use super::{Call, Errors, Routine, difference, routine};

/// Each loop runs so many copies of its body, then DT and BF. The figure is hundredths of a cycle
/// for each turn.
macro_rules! loops {
    ($($copies:literal x $body:literal => $published:literal,)*) => {
        &[$((
            $body,
            routine!(
                ".irp n,12,13,14,15; fmov.s fr\\n,@-r15; .endr",
                concat!("1: .rept ", $copies, "; ", $body, "; .endr"),
                "dt r4; bf 1b",
                ".irp n,15,14,13,12; fmov.s @r15+,fr\\n; .endr",
                "rts; nop"
            ),
            $published,
        )),*]
    };
}

const LOOPS: &[(&str, Routine, u32)] = loops![
    1 x "" => 301,
    16 x "nop" => 1101,
    16 x "add #1,r2" => 1901,
    16 x "fadd fr1,fr0" => 4801,
    16 x "fmul fr1,fr0" => 4801,
    16 x "fmac fr0,fr1,fr2" => 4801,
    16 x "fdiv fr1,fr0" => 19200,
    16 x "fsqrt fr0" => 17600,
    16 x "fsrra fr0" => 9601,
    16 x "fipr fv0,fv4" => 6401,
    16 x "ftrv xmtrx,fv0" => 11201,
    16 x "fsca fpul,dr0; flds fr0,fpul" => 15117,
    16 x "flds fr0,fpul; fsts fpul,fr0" => 3401,
    16 x "fmov fr1,fr0; fmov fr0,fr1" => 3401,
    16 x "fneg fr0" => 1801,
    2 x ".irp n,0,2,4,6,8,10,12,14; fadd fr1,fr\\n; .endr" => 1801,
    2 x ".irp n,0,2,4,6,8,10,12,14; fmul fr1,fr\\n; .endr" => 1801,
    2 x ".irp n,0,2,4,6,8,10,12,14; fdiv fr1,fr\\n; .endr" => 16000,
    2 x ".irp n,0,2,4,6,8,10,12,14; fsqrt fr\\n; .endr" => 14400,
    2 x ".irp n,0,2,4,6,8,10,12,14; fsrra fr\\n; .endr" => 4801,
    2 x ".irp n,0,2,4,6,8,10,12,14; fsca fpul,dr\\n; .endr" => 6401,
    5 x "fipr fv0,fv4; fipr fv0,fv8; fipr fv0,fv12" => 2101,
    8 x "fipr fv0,fv4; fipr fv0,fv8" => 3201,
    4 x ".irp n,0,4,8,12; ftrv xmtrx,fv\\n; .endr" => 6401,
    8 x "fadd fr1,fr0; add #1,r2" => 2501,
    4 x "fsca fpul,dr0; .irp n,8,10,12,14; fadd fr9,fr\\n; .endr" => 3801,
    4 x "fsca fpul,dr0; .irp n,8,10,12,14,8,10,12,14; fadd fr9,fr\\n; .endr" => 5401,
    4 x "fsrra fr0; .irp n,8,10,12,14; fmul fr9,fr\\n; .endr" => 3401,
    4 x "fipr fv0,fv4; .irp n,8,10,12; fadd fr9,fr\\n; .endr" => 2201,
    4 x "fdiv fr1,fr0; .irp n,8,10,12,14,8,10,12,14; fadd fr9,fr\\n; .endr" => 4801,
    5 x "fsca fpul,dr0; fipr fv4,fv8; fipr fv4,fv12" => 3201,
    8 x "fsrra fr4; fsca fpul,dr0" => 5601,
    4 x "fmul fr1,fr0; .rept 4; add #1,r2; .endr" => 1901,
    8 x "fsca fpul,dr0; .rept 4; add #1,r2; .endr; fadd fr0,fr9" => 5801,
    8 x "ftrv xmtrx,fv0; .rept 8; add #1,r2; .endr; fadd fr3,fr9" => 6701,
    8 x "lds r2,fpul; fsca fpul,dr0" => 4101,
    8 x "lds r2,fpul; fsts fpul,fr0" => 1802,
    8 x "fldi0 fr0; fldi1 fr1" => 1801,
    8 x "fsca fpul,dr0; fadd fr8,fr9" => 5001,
    8 x "fsca fpul,dr0; fadd fr0,fr9" => 5801,
    8 x "fsca fpul,dr0; fadd fr1,fr9" => 6601,
    8 x "fsrra fr4; fadd fr8,fr9" => 4901,
    8 x "fsrra fr4; fadd fr4,fr9" => 5801,
    8 x "ftrv xmtrx,fv0; fadd fr8,fr9" => 5701,
    8 x "ftrv xmtrx,fv0; fadd fr0,fr9" => 5702,
    8 x "ftrv xmtrx,fv0; fadd fr1,fr9" => 5701,
    8 x "ftrv xmtrx,fv0; fadd fr2,fr9" => 5801,
    8 x "ftrv xmtrx,fv0; fadd fr3,fr9" => 6601,
    8 x "fipr fv0,fv4; fadd fr8,fr9" => 3301,
    8 x "fipr fv0,fv4; fadd fr7,fr9" => 4201,
    8 x "fmul fr1,fr0; fadd fr8,fr9" => 2501,
    8 x "fmul fr1,fr0; fadd fr0,fr9" => 3401,
    8 x "fmac fr0,fr1,fr2; fadd fr8,fr9" => 2501,
    8 x "fmac fr0,fr1,fr2; fadd fr2,fr9" => 3401,
    8 x "fdiv fr1,fr0; fadd fr8,fr9" => 9600,
    8 x "fdiv fr1,fr0; fadd fr0,fr9" => 10601,
    8 x "fsqrt fr0; fadd fr8,fr9" => 8800,
    8 x "fsqrt fr0; fadd fr0,fr9" => 9801,
    8 x "fsca fpul,dr0; fmov fr0,fr8" => 5101,
    8 x "fsca fpul,dr0; fmov fr1,fr8" => 5901,
    8 x "fsca fpul,dr0; fmov fr4,fr8" => 4001,
];

pub fn time_all(stopwatch: &mut Stopwatch, errors: &mut Errors) {
    for &(name, routine, published) in LOOPS {
        let turns = |turns| Call(routine, [turns; 4]);
        errors.add(name, difference(stopwatch, turns(110), turns(10)), published);
    }
}
