//! Tinpan's player inside a game that is written with agb, and agb's own player as a live peer.
//!
//! `hil/agb` is an agb project with agb's settings, and plain `cargo build` builds it. Each case must
//! show its sprite. Tinpan's must also play, sample for sample, what the host renders.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tinpan::Hertz;
use tinpan_assets::SongOptions;
use tinpan_build::{Image, Target, files, process, progress, setup};
use tinpan_emulators::keys::Press;
use tinpan_emulators::playback::Playback;
use tinpan_emulators::runners::{Capture, Job, Runner};

use crate::results::Figures;
use crate::suite::Case;

/// The name of the cases' image.
pub const IMAGE: &str = "beside-agb";

/// The case that plays an effect over its song, at the usual rate.
const CHECK: &str = "check/agb";

/// Each case's name and seconds. agb's tracker needs 32768 Hz, so Tinpan is timed at its nearest rate.
const CASES: [(&str, u32); 5] = [
    (CHECK, 3),
    ("agb/song/4ch", 20),
    ("agb/song/xm-8ch", 20),
    ("peer/agb/song/4ch", 20),
    ("peer/agb/song/xm-8ch", 20),
];
const TIMED_RATE: Hertz = Hertz::from_clock(1 << 24, 532);

/// When [`CHECK`] has its effect.
const PRESS_SECONDS: f64 = 2.0;

/// The cases for `target`'s emulator.
pub fn cases(target: &Target) -> impl Iterator<Item = Case<'static>> {
    CASES.into_iter().filter(|_| target.name == "gba").map(|(name, seconds)| Case {
        name,
        image: IMAGE,
        seconds,
        expected_hash: Box::new(|| None),
        sound_check: None,
    })
}

/// Builds the image into `folder`.
pub(crate) fn build(target: &Target, folder: &Path) -> Result<Image> {
    // The crates that run on the host are shared with the other images.
    let work_folder = files::sdk_root().join("target/cross");
    let mut cargo = process::rust_tool("cargo");
    cargo.current_dir(files::sdk_root().join("hil/agb")).args(["build", "--release"]);
    // This stands in for agb's nightly toolchain. Flags in the environment would replace agb's.
    cargo.env("RUSTC_BOOTSTRAP", "1").env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo.arg("--target-dir").arg(&work_folder);
    setup::point_at_rust_source(&mut cargo)?;
    progress::step("Building a game with agb", || process::run(&mut cargo))?;
    let elf = files::read(&work_folder.join(target.triple).join("release").join(IMAGE))?;
    Image::write(target, &elf, folder, IMAGE)
}

/// Runs the `image` that was made for `case`.
pub(crate) fn run(
    case: &Case,
    (target, runner): (&Target, &dyn Runner),
    image: Image,
    profile: bool,
    log: &mut Vec<String>,
) -> Result<Figures> {
    let seconds = f64::from(case.seconds);
    let press = Press { key: "A".into(), at: PRESS_SECONDS, held: 0.1 };
    let job = Job {
        image,
        limit_seconds: seconds + 10.0,
        stop_seconds: Some(seconds),
        capture: Capture { sound: true, screen: true, profile, faults: false },
        presses: Vec::from_iter((case.name == CHECK).then_some(press)),
    };
    let run = runner.run(&job)?;
    log.clone_from(&run.transcript.lines);
    if let Some(profile) = &run.captured.profile {
        println!("{} {}\n{}", target.name, case.name, profile.report(&job.image)?);
    }
    let playback = Playback::of(&job.image, runner.clock(), &run.transcript)?;
    let picture = run.captured.screen.context("picture: none was captured")?;
    let is_red = |[red, green, blue]: &[u8; 3]| *red > 240 && (*green, *blue) == (0, 0);
    let red_pixels = picture.rgb.as_chunks().0.iter().filter(|pixel| is_red(pixel)).count();
    ensure!(red_pixels == 16 * 16, "picture: the sprite has {red_pixels} pixels");

    let heard = run.captured.sound.context("sound: none was captured")?;
    let load = Figures {
        load_mean_pct: Some(playback.load_mean_pct),
        load_peak_pct: Some(playback.load_peak_pct),
        ..Figures::default()
    };
    if case.name.starts_with("peer/") {
        let loud = heard.iter().filter(|level| level.unsigned_abs() > 512).count();
        ensure!(loud > heard.len() / 4, "sound: agb's player was nearly silent");
        return Ok(load);
    }
    ensure!(playback.underruns == 0, "sound: it ran out");
    check_sound(case, target, &heard)?;
    Ok(if case.name == CHECK { Figures::default() } else { Figures { underruns: Some(0), ..load } })
}

fn check_sound(case: &Case, target: &Target, heard: &[i16]) -> Result<()> {
    let mut format = target.sound;
    if case.name != CHECK {
        (format.rate, format.song_rate_hz) = (TIMED_RATE, Some(TIMED_RATE.round()));
    }
    let file = if case.name.ends_with("xm-8ch") { "assets/8ch.xm" } else { "assets/4ch.mod" };
    let song = format.load(&files::sdk_root().join(file), SongOptions::default())?;
    let expected = format.render(&song.song(), Some(case.seconds.into()))?;
    ensure!(heard.len() >= expected.len(), "sound: it ends early");
    let mut wrong = (0..expected.len()).filter(|&at| heard[at] != expected[at]);
    let seconds = |at: usize| (at / format.channels) as f64 / f64::from(format.rate.round());
    if case.name == CHECK {
        let alone = seconds(wrong.next().context("sound: there is no effect")?);
        let is_effect = (PRESS_SECONDS..PRESS_SECONDS + 0.1).contains(&alone);
        ensure!(is_effect, "sound: it is the song alone for {alone:.2} s, not until the effect");
        return Ok(());
    }
    // mGBA gives a level every 512 cycles, and at this rate a sample lasts only 532. So where DMA
    // holds up its timer, the capture has the sample before. That is about one in 60,000.
    let is_missed =
        |at: usize| at >= format.channels && heard[at] == expected[at - format.channels];
    for (count, at) in wrong.enumerate() {
        let is_rare = count < expected.len() / 10_000;
        ensure!(is_missed(at) && is_rare, "sound: it is wrong after {:.2} s", seconds(at));
    }
    Ok(())
}
