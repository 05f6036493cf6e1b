//! What other mixers and routines take on the same work. The harness does not run them.

use tinpan_hil::results::{CaseResult, Results};

use crate::metric::{self, Metric};

/// Where a peer's figure comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Measured,
    Modelled,
    Published,
}

impl Source {
    pub const ALL: [Self; 3] = [Self::Measured, Self::Modelled, Self::Published];

    pub fn word(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Modelled => "modelled",
            Self::Published => "published",
        }
    }

    pub fn method(self) -> &'static str {
        match self {
            Self::Measured => {
                "timed once for this project in the emulator, and not rerun by the harness"
            }
            Self::Modelled => {
                "counted once for this project with the manual's timings, and not rerun"
            }
            Self::Published => "as its author states it, on the author's own workload",
        }
    }
}

pub(crate) struct Peer {
    pub name: &'static str,
    pub value: f64,
    pub source: Source,
}

struct Contest {
    target: &'static str,
    case: &'static str,
    metric: &'static str,
    peers: &'static [Peer],
}

macro_rules! contests {
    ($($target:literal $case:literal $metric:ident: $($source:ident $name:literal $value:literal),+;)*) => {
        &[$(Contest {
            target: $target,
            case: $case,
            metric: stringify!($metric),
            peers: &[$(Peer { name: $name, value: $value, source: Source::$source }),+],
        }),*]
    };
}

static CONTESTS: &[Contest] = contests! {
    "gba" "mix/mono/8v/step0.5" cycles_per_item:
        Measured "AAS, with fixed step patterns" 6.2, Measured "Maxmod, hard-panned" 13.7;
    "gba" "mix/mono/8v/step1.0" cycles_per_item:
        Measured "AAS, with fixed step patterns" 8.9, Measured "Maxmod, hard-panned" 14.4;
    "gba" "mix/mono/8v/step1.7" cycles_per_item:
        Measured "AAS, with fixed step patterns" 10.6, Measured "Maxmod, hard-panned" 15.8;
    "gba" "mix/fast/8v/step0.5" cycles_per_item: Measured "AAS" 6.2;
    "gba" "mix/fast/8v/step1.0" cycles_per_item: Measured "AAS" 8.9;
    "gba" "mix/fast/8v/step1.7" cycles_per_item: Measured "AAS" 10.6;
    "gba" "mix/stereo/8v/step1.0" cycles_per_item:
        Measured "agb" 15.9, Measured "Maxmod" 16.7, Measured "Krawall" 18.1;
    "gba" "mix/stereo/16v/step1.0" cycles_per_item: Measured "agb" 15.3, Measured "Maxmod" 15.3;
    "gba" "mix/stereo-linear/8v/step1.0" cycles_per_item: Measured "ipatix's mixer" 22.3;
    "gba" "song/4ch" load_mean_pct: Measured "Maxmod, mixing alone" 7.5;
    "gba" "song/xm-8ch" load_mean_pct:
        Measured "agb, mixing alone" 13.7, Measured "Maxmod, mixing alone" 14.5;
    "cortex-m4" "mix/mono-linear/8v/step1.0" cycles_per_item:
        Modelled "Teensy wavetable, with its envelope" 36.7;
    "atari-st" "c2p/byte" cycles_per_item: Measured "The well-known byte routine" 355_528.0;
    "atari-st" "c2p/nibble" cycles_per_item: Measured "The well-known nibble routine" 322_728.0;
    "atari-ste" "song/4ch/25khz" load_mean_pct: Published "Hacking Lance" 22.0;
    "atari-ste" "song/4ch/50khz" load_mean_pct: Published "Hacking Lance" 28.0;
    "dreamcast" "vertex/project/cached" cycles_per_item: Published "KallistiOS, without submission" 13.0;
    "dreamcast" "vertex/project/streamed" cycles_per_item: Published "SH4ZAM, a whole frame" 43.0;
};

/// One of our figures beside its peers'.
pub(crate) struct Comparison<'r> {
    pub result: &'r CaseResult,
    pub metric: &'static Metric,
    pub ours: f64,
    pub peers: &'static [Peer],
}

pub(crate) fn comparisons(results: &Results) -> impl Iterator<Item = Comparison<'_>> {
    results.results.iter().filter_map(|result| {
        let is_for =
            |contest: &&Contest| contest.target == result.target && contest.case == result.case;
        let contest = CONTESTS.iter().find(is_for)?;
        let metric = metric::named(contest.metric)?;
        Some(Comparison {
            result,
            metric,
            ours: (metric.read)(&result.figures)?,
            peers: contest.peers,
        })
    })
}
