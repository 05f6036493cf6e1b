//! How each machine's example is compiled and run, and what it is to print.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinpan::Hertz;
use tinpan::fixed::Fixed;
use tinpan::mixer::{Arithmetic, Linear, Nearest, Packed, Tables, Wide};
use tinpan::vertex::Short;
use tinpan_assets::SongOptions;
use tinpan_build::{Image, SoundFormat, Target};
use tinpan_emulators::media::likeness;
use tinpan_emulators::runners::{self, Capture, Job, console, hatari, mame};
use tinpan_emulators::transcript::Transcript;
use tinpan_gba_reference::Patterned;

use crate::common::Sandbox;
use crate::expected::{self, Sound};

const LIMIT_SECONDS: f64 = 60.0;

pub struct Machine {
    pub target: &'static str,
    /// In `examples/c`.
    pub folder: &'static str,
    /// In that folder.
    pub main: &'static str,
    /// For `tinpan lib`.
    pub options: &'static str,
    pub gcc: &'static str,
    pub gas: &'static str,
    pub check: fn(&Image, &Target) -> Result<()>,
}

const GBA: Machine = Machine {
    target: "gba",
    folder: "gba",
    main: "main.c",
    options: "",
    gcc: "-mcpu=arm7tdmi -mthumb",
    gas: "-mcpu=arm7tdmi",
    check: check_gba::<Packed>,
};

const STE_DMA: Machine = Machine {
    target: "atari-ste",
    folder: "atari-st",
    main: "dma.c",
    options: "",
    gcc: "-m68000",
    gas: "-m68000",
    check: |image, _| {
        let rate = Hertz::from_clock(8_010_613, 640);
        check_ste(image, &SoundFormat::new::<Tables, [i8; 2], Nearest>(rate))
    },
};

pub const MACHINES: &[Machine] = &[
    GBA,
    Machine { options: " --fast", check: check_gba::<Patterned>, ..GBA },
    Machine {
        target: "atari-ste",
        folder: "atari-st",
        main: "main.c",
        options: "",
        gcc: "-m68000",
        gas: "-m68000",
        check: |image, target| {
            let sound =
                Sound::of::<Tables, [i8; 2], Nearest>(Hertz::from_clock(8_010_613, 640), target);
            let lines = [expected::drawing::<Short>(), vec![sound.line], expected::st_screens()];
            compare(&hatari::boot(image, LIMIT_SECONDS, &[])?, lines.concat())
        },
    },
    STE_DMA,
    Machine { options: " --fast", check: |image, ste| check_ste(image, &ste.sound), ..STE_DMA },
    Machine {
        target: "dreamcast",
        folder: "dreamcast",
        main: "main.c",
        options: "",
        gcc: "-ml -m4-single",
        gas: "-little --isa=sh4",
        check: |image, target| {
            let sound = Sound::of::<Wide, [i16; 2], Linear>(Hertz::new(44_100), target);
            let lines = [expected::drawing::<f32>(), vec![sound.line]];
            compare(&mame::boot(image, LIMIT_SECONDS)?, lines.concat())
        },
    },
    Machine {
        target: "symbian",
        folder: "symbian",
        main: "main.c",
        options: "",
        gcc: "-march=armv5te -marm",
        gas: "-march=armv5te",
        check: |image, target| {
            let sound = Sound::of::<Wide, [i16; 2], Linear>(Hertz::new(16_000), target);
            compare_in_qemu(image, "versatilepb", sound)
        },
    },
    Machine {
        target: "cortex-m4",
        folder: "cortex-m",
        main: "main.c",
        options: "",
        gcc: "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard",
        gas: "-mcpu=cortex-m4",
        check: |image, target| {
            let sound = Sound::of::<Wide, [i16; 2], Linear>(Hertz::new(32_000), target);
            compare_in_qemu(image, "mps2-an386", sound)
        },
    },
    Machine {
        target: "cortex-m0",
        folder: "cortex-m",
        main: "main.c",
        options: "",
        gcc: "-mcpu=cortex-m0 -mthumb -fno-jump-tables",
        gas: "-mcpu=cortex-m0",
        check: |image, target| {
            let sound = Sound::of::<Wide, [i16; 2], Nearest>(Hertz::new(32_000), target);
            compare_in_qemu(image, "microbit", sound)
        },
    },
];

fn check_gba<A: Arithmetic>(image: &Image, target: &Target) -> Result<()> {
    let sound = Sound::of::<A, [i8; 2], Nearest>(Hertz::from_clock(1 << 24, 924), target);
    let (transcript, heard) = run_on_gba(image, None)?;
    let lines = [sound.events, "underruns 00000000".into()];
    compare(&transcript, [expected::drawing::<Short>(), lines.into()].concat())?;
    compare_sound(&heard, &sound.samples)
}

/// Hatari's recording starts as the song does in this `format`, and a plain ST is refused.
fn check_ste(image: &Image, format: &SoundFormat) -> Result<()> {
    const RECORDED_HZ: usize = 50_066;
    let sandbox = Sandbox::new();
    let printed_on = |machine| -> Result<String> {
        let options = ["--machine", machine, "--bios-intercept", "on", "--sound", "50066"];
        let mut hatari = hatari::command(image, &sandbox.path(""), 12.0, &options)?;
        Ok(String::from_utf8_lossy(&hatari.output()?.stderr).into_owned())
    };
    let printed = printed_on("st")?;
    ensure!(printed.contains("no such hardware\n@done"), "an ST printed {printed}");
    std::fs::remove_file(sandbox.path("hatari.wav"))?;
    let printed = printed_on("ste")?;
    ensure!(printed.contains("underruns 00000000\n@done"), "an STE printed {printed}");

    let song = format.load(&crate::asset("4ch.mod"), SongOptions::default())?;
    let rendered = format.render(&song.song(), Some(1.4))?;
    // Hatari's DMA sound is upside down, and at three eighths of full scale.
    let recorded = sandbox.wav("hatari.wav").2;
    let frames = recorded.as_chunks::<2>().0.iter();
    let frames = frames.step_by(RECORDED_HZ.div_ceil(format.rate.round() as usize));
    let played: Vec<_> =
        frames.flatten().map(|&level| (f64::from(level) * -8.0 / 3.0) as i16).collect();
    let onset = |sound: &[i16]| sound.iter().position(|level| level.unsigned_abs() > 4096);
    let (start, lead) = onset(&played).zip(onset(&rendered)).context("nothing was heard")?;
    let reach = 200;
    let played = &played[(start & !1) - (lead & !1)..][..rendered.len()];
    let likeness = likeness(played, &rendered, reach);
    let power = |sound: &[i16]| sound.iter().map(|&level| f64::from(level).powi(2)).sum::<f64>();
    let decibels = 10.0 * (power(played) / power(&rendered)).log10();
    ensure!(likeness > 0.9 && decibels.abs() < 1.0, "correlation {likeness}, at {decibels} dB");
    Ok(())
}

/// What the image printed, and what the sound hardware played.
pub fn run_on_gba(image: &Image, stop_seconds: Option<f64>) -> Result<(Transcript, Vec<i16>)> {
    let capture = Capture { sound: true, ..Capture::default() };
    let job = Job {
        image: image.clone(),
        limit_seconds: LIMIT_SECONDS,
        stop_seconds,
        capture,
        presses: Vec::new(),
    };
    let run = runners::for_target(Target::named("gba")?)?.run(&job)?;
    run.transcript.ending.check().with_context(|| format!("after {:?}", run.transcript.lines))?;
    Ok((run.transcript, run.captured.sound.context("nothing was heard")?))
}

pub fn compare_sound(heard: &[i16], expected: &[i16]) -> Result<()> {
    let alike = heard.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let (wanted, got) = (expected.len(), heard.len());
    ensure!(alike == wanted, "only the first {alike} of {got} samples are right, not {wanted}");
    Ok(())
}

fn compare_in_qemu(image: &Image, board: &str, sound: Sound) -> Result<()> {
    let mut qemu = Command::new("qemu-system-arm");
    qemu.env("QEMU_AUDIO_DRV", "none").args(["-machine", board, "-kernel"]).arg(&image.elf);
    qemu.args("-display none -monitor none -serial none -nic none -semihosting".split(' '));
    let patience = Duration::from_secs_f64(LIMIT_SECONDS);
    let transcript = console::transcribe(&mut qemu, image, LIMIT_SECONDS, patience)?;
    compare(&transcript, [expected::drawing::<Fixed>(), vec![sound.line]].concat())
}

/// The emulator's own lines may come between those that are expected.
fn compare(transcript: &Transcript, expected: Vec<String>) -> Result<()> {
    let mut lines = transcript.lines.iter();
    let is_right = expected.iter().all(|wanted| lines.any(|line| line == wanted));
    ensure!(is_right, "expected {expected:#?}, but it printed {:#?}", transcript.lines);
    transcript.ending.check()
}
