//! What a game went without, although it ran to the end.

use anyhow::Result;

use crate::transcript::{Fields, Transcript};

/// From so much of a second on, sound leaves a game too little to run.
const STARVING_SHARE: f64 = 0.95;

/// The sums of a run's `@lost`, `@overload` and `@unplayable` reports.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Losses {
    /// Faces, meshes and rectangles.
    pub dropped: u64,
    pub dropped_voices: u64,
    /// A sentence for each kind of loss, with its cure.
    pub faults: Vec<String>,
}

impl Losses {
    pub(crate) fn of(transcript: &Transcript) -> Result<Self> {
        let (lost, overloads) = (transcript.reports("lost")?, transcript.reports("overload")?);
        let most = |reports: &[Fields], key| {
            reports.iter().filter_map(|report| report.get(key).copied()).max().unwrap_or(0)
        };
        let mut faults = Vec::new();

        if let Some(song) =
            transcript.reports("unplayable")?.iter().max_by_key(|it| it.get("channels"))
        {
            let [needed, voices] = ["channels", "voices"].map(|key| song.get(key).unwrap_or(&0));
            faults.push(format!(
                "a song cannot play: it needs {needed} voices for its channels, but there are \
                 {voices}. Raise `voices` in `audio!`"
            ));
        }

        let dropped = lost.iter().filter_map(|report| report.get("count")).sum();
        if dropped > 0 {
            let cure = match (most(&lost, "triangles"), most(&lost, "strip_vertices")) {
                _ if most(&lost, "texture_bytes") > 0 => format!(
                    "Video memory had no room for a texture of {} bytes beside the frame's others",
                    most(&lost, "texture_bytes")
                ),
                _ if most(&lost, "transparent") > 0 => {
                    "Draw fewer sprites and transparent faces in a frame".to_owned()
                }
                (0, 0) => "Draw fewer in a frame".to_owned(),
                (0, needed) => {
                    format!("A frame needed {needed} strip vertices, more than the machine holds")
                }
                (needed, _) => {
                    format!("Give `graphics!` or `stage!` room for `triangles: {needed}`")
                }
            };
            faults.push(format!(
                "{dropped} faces, meshes or rectangles were dropped for lack of room. {cure}"
            ));
        }

        let dropped_voices = most(&overloads, "dropped_voices");
        let cure = "Play fewer sounds at once, or store them with 8 bits and at a lower rate";
        if dropped_voices > 0 {
            faults.push(format!(
                "overload: the sound would have taken the whole CPU, so the mixer dropped \
                 {dropped_voices} voices. {cure}"
            ));
        } else if let Some(share) = last_share(transcript)?.filter(|&it| it >= STARVING_SHARE) {
            faults.push(format!(
                "overload: the sound starves the game, with {:.0}% of the CPU. {cure}",
                100.0 * share.min(1.0)
            ));
        }
        if let events @ 1.. = most(&overloads, "lost_events") {
            faults.push(format!(
                "{events} rows and markers of a song were lost, since a frame took too long to fetch them"
            ));
        }
        Ok(Self { dropped, dropped_voices, faults })
    }
}

/// The sound's share of the CPU in the last second of a game's run.
fn last_share(transcript: &Transcript) -> Result<Option<f64>> {
    let clock_hz = transcript.reports("start")?.first().and_then(|it| it.get("clock_hz").copied());
    let (mut busy, mut cycles) = (0, 0);
    for frame in transcript.reports("frame")?.iter().rev() {
        busy += frame.get("busy").unwrap_or(&0);
        cycles += frame.get("period_cycles").unwrap_or(&0);
        if clock_hz.is_some_and(|second| cycles >= second) {
            return Ok(Some(busy as f64 / cycles as f64));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::Ending;

    fn losses(lines: &[&str]) -> Losses {
        let lines = lines.iter().map(|&line| line.into()).collect();
        Losses::of(&Transcript { lines, ending: Ending::Stopped }).unwrap()
    }

    #[test]
    fn what_was_lost_is_summed_and_the_fullest_frame_gives_the_size() {
        let found = losses(&["@lost count=5 triangles=300", "@lost count=2 triangles=258"]);
        assert_eq!(found.dropped, 7);
        assert!(found.faults[0].contains("`triangles: 300`"), "{found:?}");
        assert!(losses(&["@lost count=1 strip_vertices=50000"]).faults[0].contains("50000"));
        let texture = losses(&["@lost count=1 strip_vertices=9 transparent=0 texture_bytes=4096"]);
        assert!(texture.faults[0].contains("a texture of 4096 bytes"));
        assert!(
            losses(&["@overload dropped_voices=0 lost_events=3"]).faults[0].starts_with("3 rows")
        );
    }

    #[test]
    fn one_heavy_frame_is_no_overload_but_a_heavy_second_is() {
        let (start, light) = ("@start clock_hz=200", "@frame busy=10 period_cycles=100");
        let heavy = "@frame busy=99 period_cycles=100";
        assert_eq!(losses(&[start, light, heavy]), Losses::default());
        assert!(losses(&[start, light, heavy, heavy]).faults[0].contains("99%"));
    }
}
