//! How each machine's example is compiled and run, and what it is to print.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinpan::Hertz;
use tinpan::fixed::Fixed;
use tinpan::mixer::{Arithmetic, Linear, Nearest, Packed, Tables, Wide};
use tinpan::vertex::Short;
use tinpan_build::{Image, Target};
use tinpan_emulators::runners::{self, Capture, Job, console, hatari, mame};
use tinpan_emulators::transcript::Transcript;
use tinpan_gba_reference::Patterned;

use crate::expected::{self, Sound};

const LIMIT_SECONDS: f64 = 60.0;

pub struct Machine {
    pub target: &'static str,
    /// In `examples/c`.
    pub folder: &'static str,
    /// For `tinpan lib`.
    pub options: &'static str,
    pub gcc: &'static str,
    pub gas: &'static str,
    pub check: fn(&Image, &Target) -> Result<()>,
}

const GBA: Machine = Machine {
    target: "gba",
    folder: "gba",
    options: "",
    gcc: "-mcpu=arm7tdmi -mthumb",
    gas: "-mcpu=arm7tdmi",
    check: check_gba::<Packed>,
};

pub const MACHINES: &[Machine] = &[
    GBA,
    Machine { options: " --fast", check: check_gba::<Patterned>, ..GBA },
    Machine {
        target: "atari-ste",
        folder: "atari-st",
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
    Machine {
        target: "dreamcast",
        folder: "dreamcast",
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
