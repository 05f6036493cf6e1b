//! The figures that lead the README and the dashboard: whole programs, on default settings.

use tinpan_hil::results::{CaseResult, Results};

/// The cases that are whole games, and what each is. The first that was run is shown.
const GAMES: [(&str, &str); 2] = [
    ("lamplighter", "Lamplighter, the example game"),
    ("game", "A flight down a canyon, with 23 meshes, a song and effects"),
];

/// A case that plays a song as its machine does by default.
struct Song {
    target: &'static str,
    case: &'static str,
    what: &'static str,
    /// The cases that play the same song in another mode, and what turns that on.
    modes: &'static [(&'static str, &'static str)],
}

const fn song(target: &'static str, case: &'static str, what: &'static str) -> Song {
    Song { target, case, what, modes: &[] }
}

// `song/4ch` is not the default on the Dreamcast, where it mixes in software, or on the Cortex-M4,
// where it does not interpolate.
static SONGS: &[Song] = &[
    Song {
        modes: &[("song/4ch/fast", "fast-mixer")],
        ..song("gba", "song/4ch", "4-channel MOD, 18 kHz stereo")
    },
    song("gba", "song/xm-8ch", "8-channel XM, 18 kHz stereo"),
    song("atari-st", "song/4ch", "4-channel MOD, 8 kHz mono"),
    Song {
        modes: &[
            ("song/4ch/50khz", "fast-mixer, at 50 kHz"),
            ("song/4ch/12khz", "exact-mixer, at 12.5 kHz"),
        ],
        ..song("atari-ste", "song/4ch/25khz", "4-channel MOD, 25 kHz stereo")
    },
    song("atari-ste", "song/4ch/effects", "The same at 160 BPM, under a constant effect"),
    song("dreamcast", "song/32ch/alone", "32-voice XM, on the sound chip"),
    song("symbian", "song/4ch", "4-channel MOD, 16 kHz stereo"),
    song("pico", "song/4ch", "4-channel MOD, 32 kHz stereo"),
    song("cortex-m0", "song/4ch", "4-channel MOD, 16 kHz stereo"),
];

/// A table of plain text, and the sentence that introduces it.
pub(crate) struct Table {
    pub caption: String,
    pub columns: [&'static str; 5],
    pub rows: Vec<[String; 5]>,
}

/// The tables for which `results` has any figure.
pub(crate) fn tables(results: &Results) -> impl Iterator<Item = Table> {
    let has_rows = |table: &Table| !table.rows.is_empty();
    let game = GAMES.into_iter().map(|case| game(results, case)).find(has_rows);
    game.into_iter().chain(Some(songs(results)).filter(has_rows))
}

fn game(results: &Results, (case, what): (&str, &str)) -> Table {
    let row = |result: &CaseResult| {
        let percent = |load: Option<f64>| load.map(|it| format!("{it:.1}%")).unwrap_or_default();
        Some([
            result.place().into(),
            format!("{:.1}", result.figures.fps?),
            percent(result.figures.load_mean_pct),
            percent(result.figures.load_peak_pct),
            result.clock.to_string(),
        ])
    };
    Table {
        caption: format!("{what}, on default settings. The sound's cost is a share of the CPU."),
        columns: ["Machine", "Frames a second", "Sound, mean", "Sound, worst frame", "Clock"],
        rows: results.results.iter().filter(|result| result.case == case).filter_map(row).collect(),
    }
}

fn songs(results: &Results) -> Table {
    let runs = SONGS.iter().flat_map(|song| {
        let is_it = |it: &&CaseResult| it.target == song.target && it.case == song.case;
        results.results.iter().filter(is_it).map(move |result| (song, result))
    });
    let row = |(song, result): (&Song, &CaseResult)| {
        let mode = |&(case, feature): &(&str, &str)| {
            let is_it = |it: &&CaseResult| it.place() == result.place() && it.case == case;
            Some(format!("{feature}: {}", loads(results.results.iter().find(is_it)?)?))
        };
        Some([
            result.place().into(),
            song.what.into(),
            loads(result)?,
            Vec::from_iter(song.modes.iter().filter_map(mode)).join("; "),
            result.clock.to_string(),
        ])
    };
    Table {
        caption: "Songs, as a share of the CPU: the mean, and then the worst frame.".into(),
        columns: ["Machine", "Song", "By default", "With a feature", "Clock"],
        rows: runs.filter_map(row).collect(),
    }
}

fn loads(result: &CaseResult) -> Option<String> {
    let (mean, peak) = (result.figures.load_mean_pct?, result.figures.load_peak_pct?);
    Some(format!("{mean:.1}%, {peak:.1}%"))
}
