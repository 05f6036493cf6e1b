//! What other mixers and routines take on the same work. The harness runs only the live ones.
//!
//! A figure for more or less work than our case does, such as mixing without the song player or a
//! whole frame beside one vertex loop, does not belong here.

use tinpan_hil::results::{CaseResult, Results};

use crate::metric::{self, Metric};

/// Where a peer's figure comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Live,
    Measured,
    Published,
}

impl Source {
    pub const ALL: [Self; 3] = [Self::Live, Self::Measured, Self::Published];

    pub fn word(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Measured => "measured",
            Self::Published => "published",
        }
    }

    pub fn method(self) -> &'static str {
        match self {
            Self::Live => "built and timed by the harness in the same run, and in the same way",
            Self::Measured => {
                "timed once for this project in the emulator, and not rerun by the harness"
            }
            Self::Published => "as its author states it, on the author's own workload",
        }
    }
}

#[derive(Clone, Copy)]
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
    "atari-st" "c2p/byte" cycles_per_item: Measured "The well-known byte routine" 355_528.0;
    "atari-st" "c2p/nibble" cycles_per_item: Measured "The well-known nibble routine" 322_728.0;
    "atari-ste" "song/4ch/25khz" load_mean_pct: Published "Hacking Lance" 22.0;
    "atari-ste" "song/4ch/50khz" load_mean_pct: Published "Hacking Lance" 28.0;
};

/// The peers that the harness runs: the start of our cases' names, and the peer's name. Its own case
/// has the name of ours after `peer/`.
static LIVE: &[(&str, &str)] = &[("agb/song/", "agb's tracker and mixer, at a 4% higher rate")];

/// One of our figures beside its peers'.
pub(crate) struct Comparison<'r> {
    pub result: &'r CaseResult,
    pub metric: &'static Metric,
    pub ours: f64,
    pub peers: Vec<Peer>,
}

pub(crate) fn comparisons(results: &Results) -> impl Iterator<Item = Comparison<'_>> {
    results.results.iter().filter_map(|result| {
        let (metric, peers) = recorded_peers(result).or_else(|| live_peer(result, results))?;
        Some(Comparison { result, metric, ours: (metric.read)(&result.figures)?, peers })
    })
}

fn recorded_peers(result: &CaseResult) -> Option<(&'static Metric, Vec<Peer>)> {
    let contest =
        CONTESTS.iter().find(|it| it.target == result.target && it.case == result.case)?;
    Some((metric::named(contest.metric)?, contest.peers.to_vec()))
}

fn live_peer(ours: &CaseResult, results: &Results) -> Option<(&'static Metric, Vec<Peer>)> {
    let &(_, name) = LIVE.iter().find(|(start, _)| ours.case.starts_with(start))?;
    let is_theirs = |it: &&CaseResult| {
        it.place() == ours.place() && it.case.strip_prefix("peer/") == Some(&ours.case)
    };
    let metric = metric::named("load_mean_pct")?;
    let value = (metric.read)(&results.results.iter().find(is_theirs)?.figures)?;
    // To a tenth, as the other peers are.
    Some((metric, vec![Peer { name, value: (value * 10.0).round() / 10.0, source: Source::Live }]))
}
