//! The test modules on which libxmp and libopenmpt disagree. Tinpan follows libopenmpt.

/// Each module, how many times it differs from libxmp's lines, and what Tinpan does there.
pub const DIFFERENCES: &[(&str, usize, &str)] = &[
    (
        "ArpWraparound.mod",
        108,
        "Above the top note an arpeggio all but halts, then wraps to the lowest C.",
    ),
    ("DelayBreak.mod", 18, "E9x with no note restarts a sample that has run out."),
    ("PTStoppedSwap.mod", 4, "A swap to a sample with no loop is silent."),
    (
        "3xx-no-old-samp-noft.xm",
        46,
        "An offset past the end stops the note, as the file's settings ask.",
    ),
    ("EnvLoops.xm", 1, "An envelope leaves its sustain point on the tick after the release."),
    ("Glissando.xm", 14, "A period exactly between two notes goes to the lower."),
    ("NoteOffFade.xm", 17, "A bare release starts no fade, as the version that saved it asks."),
    ("PatLoop-Break.xm", 128, "After a loop, even a restart begins on the loop's first row."),
    ("PatternDelays.xm", 208, "X6x adds ticks, as the file's settings ask."),
    ("keyoff+instr.xm", 593, "Automatic vibrato goes sharp first."),
    ("ParamMemory.s3m", 92, "Tremor is on and off for a tick longer, and tremolo is half as deep."),
    ("Autovibrato-Reset.it", 273, "Automatic vibrato goes sharp first."),
    (
        "EnvLoopEscape.it",
        48,
        "A pitch envelope leaves its sustain loop on the tick after the release.",
    ),
    ("cut-carry.it", 3, "An envelope that carries starts from its first point."),
    ("gxsmp2.it", 6, "A portamento to another sample slides from the old rate, not the old note."),
    ("s7xinsnum.it", 216, "Notes ring on in the background, where libxmp lists none."),
    ("scx.it", 36, "An instrument number with a portamento starts a note that SCx has cut."),
    ("vol-env-carry.it", 10, "A carried envelope goes on from the next tick, and skips none."),
];
