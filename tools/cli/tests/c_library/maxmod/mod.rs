//! Links `game.c`, which makes each of Maxmod's calls, with `libmm.a`, and listens to it.

mod files;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tinpan::Hertz;
use tinpan::mixer::{Nearest, Packed};
use tinpan::sample::Aligned;
use tinpan_build::elf::Elf;
use tinpan_build::library::binutil;
use tinpan_build::{Image, SoundFormat, Target, process, setup};
use tinpan_capi::pack::Bank;

use crate::common::Sandbox;
use crate::machines::{compare_sound, run_on_gba};

/// The IWRAM that devkitPro's Maxmod takes with `mmInitDefault`, whatever the channels.
const MAXMODS_IWRAM: usize = 5609;
/// With every call linked.
const MOST_ROM: usize = 27 << 10;

/// Output frames in a video frame, for each `mm_mixmode`.
const MODES: [usize; 8] = [136, 176, 224, 264, 304, 352, 448, 528];
const DEFAULT_MODE: usize = 3;
const VIDEO_HZ: f64 = (1 << 24) as f64 / 280_896.0;

pub fn check() -> Result<()> {
    let (gba, sandbox) = (Target::named("gba")?, Sandbox::new());
    setup::headless(gba)?;
    sandbox.succeeds("lib --target gba --maxmod -o .");
    let archive = sandbox.path("lib/libmm.a");
    let functions = crate::check_exports(gba, &sandbox.path("include/maxmod.h"), &archive)?;
    check_size(gba, &archive)?;

    for (name, content) in files::all() {
        fs::write(sandbox.path(name), content)?;
    }
    let files = "8ch.xm tones.mod jingle.mod wide.mod hum.wav jump.wav";
    sandbox.succeeds(&format!("mmutil {files} -osoundbank.bin -hsoundbank.h"));
    sandbox.succeeds("mmutil -m -p9 jingle.mod");
    let elf = link(gba, &sandbox, &functions)?;
    let run = |elf: &[u8]| {
        let (transcript, heard) =
            run_on_gba(&Image::write(gba, elf, &sandbox.path("image"), "game")?, None)?;
        let wrong: Vec<_> = transcript.lines.iter().filter(|it| it.starts_with("wrong")).collect();
        ensure!(wrong.is_empty(), "with their lines in hexadecimal: {wrong:#?}");
        Ok((transcript.lines, heard))
    };

    let (lines, heard) = run(&elf)?;
    compare_song(&heard, &fs::read(sandbox.path("soundbank.bin"))?)?;
    let tones: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("hear ")).collect();
    ensure!(tones.len() > 30, "it asked for only {} tones", tones.len());
    for tone in tones {
        let numbers = tone.split(' ').map(|number| usize::from_str_radix(number, 16));
        let [line, frame, left, right, hertz] = numbers.collect::<Result<Vec<_>, _>>()?[..] else {
            anyhow::bail!("it printed {tone}");
        };
        let frames = MODES[DEFAULT_MODE];
        let part = &heard[2 * frames * frame..][..2 * frames * 3];
        compare_tone(part, frames, [left, right], hertz).with_context(|| format!("line {line}"))?;
    }

    for (mode, frames) in (0_i32..).zip(MODES) {
        let (_, heard) = run(&Elf::parse(&elf)?.with_static("only_mode", &mode.to_le_bytes())?)?;
        check_hum(&heard[2 * frames * 3..], frames).with_context(|| format!("mode {mode}"))?;
    }
    Ok(())
}

fn check_size(gba: &Target, archive: &Path) -> Result<()> {
    let sections = process::output(binutil(gba, "size").arg("-A").arg(archive))?;
    let bytes = |prefixes: &[&str]| {
        let lines = sections.lines().filter(|line| prefixes.iter().any(|it| line.starts_with(it)));
        lines
            .filter_map(|line| line.split_whitespace().nth(1)?.parse::<usize>().ok())
            .sum::<usize>()
    };
    let (iwram, rom) =
        (bytes(&[".iwram", ".data", ".bss"]), bytes(&[".text", ".rodata", ".iwram", ".data"]));
    ensure!((1..=MAXMODS_IWRAM).contains(&iwram), "it takes {iwram} bytes of IWRAM");
    ensure!(rom <= MOST_ROM, "it takes {rom} bytes of ROM");
    Ok(())
}

/// Builds the game, which has to call every one of `functions`.
fn link(gba: &Target, sandbox: &Sandbox, functions: &BTreeSet<String>) -> Result<Vec<u8>> {
    let root = tinpan_build::files::sdk_root();
    let own = root.join("tools/cli/tests/c_library/maxmod");
    let gcc = |arguments: &str| {
        let mut gcc = setup::c_compiler(gba)?;
        gcc.current_dir(sandbox.path(""))
            .args(["-mcpu=arm7tdmi", "-mthumb"])
            .args(arguments.split(' '));
        anyhow::Ok(gcc)
    };
    let flags = "-std=c99 -pedantic -Wall -Wextra -Werror -O1 -ffreestanding -I. -Iinclude -c";
    process::run(gcc(flags)?.arg(own.join("game.c")))?;
    let called = process::output(binutil(gba, "nm").arg("-uj").arg(sandbox.path("game.o")))?;
    let untried: Vec<_> =
        functions.iter().filter(|it| !called.lines().any(|name| name == *it)).collect();
    ensure!(untried.is_empty(), "game.c does not call {untried:?}");

    let mut ld =
        gcc("-nostdlib -Wl,--gc-sections,--fatal-warnings,--no-warn-rwx-segments -ogame.elf -T")?;
    ld.arg(own.join("link.ld")).arg(root.join("examples/c/gba/start.s"));
    process::run(ld.args(["game.o", "-Llib", "-lmm", "-lgcc"]))?;
    Ok(fs::read(sandbox.path("game.elf"))?)
}

/// The first two seconds are the bank's first song, as the host mixes it.
fn compare_song(heard: &[i16], bank: &[u8]) -> Result<()> {
    let words: Vec<_> = bank.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let bank = Aligned::from_bytes(bytemuck::cast_slice(&words)).context("words are aligned")?;
    let song =
        Bank::open(&bank.0).and_then(|bank| bank.song(0)).ok().context("the bank is damaged")?;
    let format = SoundFormat::new::<Packed, [i8; 2], Nearest>(Hertz::from_clock(1 << 24, 1064));
    let expected = format.render(&song, Some(2.0))?;
    let start = |samples: &[i16]| samples.iter().position(|&it| it != 0).unwrap_or(0);
    compare_sound(&heard[start(heard)..], &expected[start(&expected)..])
}

/// `samples` are a sine with these peaks, of 128, and at this pitch unless that is 0.
fn compare_tone(samples: &[i16], frames: usize, peaks: [usize; 2], hertz: usize) -> Result<()> {
    let side = |side: usize| samples.iter().skip(side).step_by(2).map(|&it| f64::from(it) / 256.0);
    let heard = [0, 1].map(|index| side(index).fold(0.0, |peak, it| it.abs().max(peak)));
    let is_near =
        |index: usize| (heard[index] - peaks[index] as f64).abs() <= 1.0 + heard[index] / 40.0;
    ensure!(is_near(0) && is_near(1), "the peaks are {heard:?}, not {peaks:?}");
    if hertz != 0 {
        let louder: Vec<_> = side(usize::from(peaks[1] > peaks[0])).collect();
        let rises: Vec<_> =
            (1..louder.len()).filter(|&at| louder[at - 1] < 0.0 && louder[at] >= 0.0).collect();
        let period = (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64;
        let heard = frames as f64 * VIDEO_HZ / period;
        ensure!((heard / hertz as f64 - 1.0).abs() < 0.01, "it is at {heard:.1} Hz, not {hertz}");
    }
    Ok(())
}

/// The effect that loops has its level and pitch, and no jump where two buffers meet.
fn check_hum(samples: &[i16], frames: usize) -> Result<()> {
    compare_tone(samples, frames, [50, 50], 220)?;
    // Two samples' worth: at 8 kHz the period varies, so the recorder may pass over one. A buffer
    // that DMA leaves early loses 16.
    let most =
        50.0 * std::f64::consts::TAU * 220.0 * (2.0 / (frames as f64 * VIDEO_HZ) + 1.0 / 22_000.0);
    let steps = samples.iter().zip(&samples[2..]).map(|(a, b)| f64::from(a.abs_diff(*b)) / 256.0);
    let jump = steps.enumerate().find(|&(_, step)| step > most + 1.0);
    ensure!(jump.is_none(), "it clicks: the sample and the step are {jump:?}");
    Ok(())
}
