//! A second opinion on the GBA's start-up and sound, from an emulator that has no BIOS.

#[expect(dead_code, reason = "no command here is meant to fail")]
mod common;

use std::fs;
use std::time::{Duration, Instant};

use common::Sandbox;
use tinpan_build::setup;
use tinpan_emulators::media::likeness;
use tinpan_emulators::runners::child::Supervised;

const SECONDS: usize = 3;
/// Mednafen records at no less than 22,050 Hz, so it is asked for twice the game's rate.
const OVERSAMPLING: usize = 2;

/// The frames from the first that can be heard.
fn from_onset(frames: &[[i16; 2]]) -> &[[i16; 2]] {
    let onset =
        frames.iter().position(|frame| frame.iter().any(|level| level.unsigned_abs() > 1000));
    &frames[onset.expect("there is nothing to hear")..]
}

#[test]
#[ignore = "needs Mednafen; `cargo xtask test` runs it"]
fn mednafen_starts_the_jukebox_and_plays_what_render_predicts() {
    let sandbox = Sandbox::new();
    let figures = sandbox.json("play 4ch.mod --target gba --headless --json --seconds 0.1");
    sandbox.succeeds(&format!("render 4ch.mod --target gba --seconds {SECONDS} -o rendered.wav"));
    let (rate, _, rendered) = sandbox.wav("rendered.wav");

    let (recording, recorded_rate) = (sandbox.path("mednafen.wav"), OVERSAMPLING * rate as usize);
    let mut mednafen = setup::mednafen().unwrap();
    mednafen.env("MEDNAFEN_HOME", sandbox.path("home"));
    mednafen.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
    mednafen.args("-video.driver softfb -sound.driver dummy -nothrottle 1".split(' '));
    mednafen.args(["-sound.rate", &recorded_rate.to_string(), "-soundrecord"]).arg(&recording);
    mednafen.arg(figures["image"].as_str().unwrap());
    let mut process = Supervised::start_with_errors(&mut mednafen, Duration::MAX).unwrap();
    // It cannot be told when to stop, so it runs until it has recorded enough.
    let (wanted, start) = ((SECONDS + 2) * recorded_rate * 4, Instant::now());
    while !fs::metadata(&recording).is_ok_and(|file| file.len() > wanted as u64) {
        assert!(process.is_running() && start.elapsed().as_secs() < 600, "Mednafen gave no sound");
        std::thread::sleep(Duration::from_millis(20));
    }
    drop(process);

    const HEADER_BYTES: usize = 44;
    let bytes = fs::read(&recording).unwrap();
    let levels = bytes[HEADER_BYTES..wanted].as_chunks().0.iter().map(|&it| i16::from_le_bytes(it));
    let levels: Vec<_> = levels.collect();
    let played: Vec<_> = levels.as_chunks().0.iter().copied().step_by(OVERSAMPLING).collect();
    let (played, rendered) = (from_onset(&played), from_onset(rendered.as_chunks().0));
    // A tenth of a second at a time, since the two clocks drift apart.
    let length = rate as usize / 10;
    for (tenth, (played, rendered)) in
        played.chunks_exact(length).zip(rendered.chunks_exact(length)).enumerate()
    {
        for side in 0..2 {
            let [played, rendered] = [played, rendered]
                .map(|frames| frames.iter().map(|frame| frame[side]).collect::<Vec<_>>());
            let likeness = likeness(&played, &rendered, 32);
            assert!(likeness > 0.9, "tenth {tenth}, side {side}: the correlation is {likeness}");
        }
    }
}
