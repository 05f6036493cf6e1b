//! The example game as a case, played by scripted keys.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tinpan_build::{Build, Image, Programs, Target, files};
use tinpan_emulators::keys::Press;
use tinpan_emulators::media;
use tinpan_emulators::playback::Playback;
use tinpan_emulators::runners::{Capture, Job, Picture, Runner};

use crate::results::Figures;

/// The name of the case, and of its image.
pub const CASE: &str = "lamplighter";

/// The machines that run it.
pub const TARGETS: [&str; 7] =
    ["gba", "atari-st", "atari-ste", "dreamcast", "symbian", "cortex-m4", "pico"];

/// The machine's seconds allowed for starting and winding down.
const SPARE_SECONDS: f64 = 30.0;

/// From the title, with a pause on the way, to where the first island is solved.
const KEYS: [&str; 9] = ["Start", "Up", "Right", "Start", "Start", "Right", "Down", "Right", "Up"];

/// What the game logs for those keys.
const COURSE: [&str; 4] = [
    "Playing on island 1 after 0 steps",
    "Paused on island 1 after 2 steps",
    "Playing on island 1 after 2 steps",
    "Solved on island 1 after 6 steps",
];

/// The game, built to report its frames. `features` are those of [`crate::demo::features`].
pub fn build<'a>(target: &'a Target, features: &'a [&'a str; 2]) -> Build<'a> {
    Build::in_workspace(target, "tinpan-lamplighter", Programs::Binaries, features)
}

/// Plays the first island. Its last picture is left in `folder`.
pub fn run(
    (target, runner): (&Target, &dyn Runner),
    image: &Image,
    (folder, profile): (&Path, bool),
    log: &mut Vec<String>,
) -> Result<Figures> {
    // A frame takes only one step, so the keys must not come faster than the frames. An Atari
    // also takes a while to start, and to draw the island.
    let is_atari = target.name.starts_with("atari");
    let (first, landing, gap) = if is_atari { (3.0, 2.0, 0.8) } else { (0.25, 0.0, 0.25) };
    let time = |place: u8| first + f64::from(place.min(1)) * landing + f64::from(place) * gap;
    let press = |(key, place): (&str, u8)| Press { key: key.into(), at: time(place), held: 0.05 };
    let (presses, seconds, course) = match runner.keys() {
        // Left alone, the game plays itself.
        [] => (Vec::new(), 6.5, vec![COURSE[0], COURSE[3]]),
        _ => (KEYS.into_iter().zip(0..).map(press).collect(), time(9), COURSE.into()),
    };
    let job = Job {
        image: image.clone(),
        limit_seconds: seconds + SPARE_SECONDS,
        stop_seconds: Some(seconds),
        capture: Capture { screen: true, profile, ..Capture::default() },
        presses,
    };
    let run = runner.run(&job)?;
    log.clone_from(&run.transcript.lines);
    if let Some(profile) = &run.captured.profile {
        println!("{} {CASE}\n{}", target.name, profile.report(image)?);
    }
    let playback = Playback::of(image, runner.clock(), &run.transcript)?;
    let picture = run.captured.screen.context("picture: none was captured")?;
    files::create_folder(folder)?;
    files::write(&folder.join(CASE).with_extension("png"), media::png(&picture)?)?;
    playback.check()?;
    let played: Vec<_> = run.transcript.logs().collect();
    ensure!(played == course, "course: the game logged {played:?}");
    ensure!(playback.underruns == 0, "sound: it ran out");
    check_picture(&picture)?;
    Ok(Figures::of(&playback))
}

/// The picture must have the island's grass, the sky, and the gold of lanterns and text.
fn check_picture(picture: &Picture) -> Result<()> {
    let pixels = picture.rgb.as_chunks::<3>().0;
    let check = |thing: &str, least_percent: f64, is_it: fn([i16; 3]) -> bool| {
        let count = pixels.iter().filter(|pixel| is_it(pixel.map(i16::from))).count();
        let percent = 100.0 * count as f64 / pixels.len() as f64;
        ensure!(percent >= least_percent, "picture: {thing} covers {percent:.1}%");
        Ok(())
    };
    check("grass", 8.0, |[red, green, blue]| green > red + 20 && green > blue + 20)?;
    check("sky", 8.0, |[red, green, blue]| blue > green + 20 && blue >= red)?;
    check("gold", 0.2, |[red, green, blue]| red > 200 && green > 170 && blue < 110)
}
