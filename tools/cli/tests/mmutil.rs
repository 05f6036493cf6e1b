//! `tinpan mmutil`. `c_library/maxmod` plays what it makes.

#[expect(dead_code, reason = "it prints no JSON and writes no WAV")]
mod common;

use std::fs;

use common::Sandbox;

fn text(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

fn size(sandbox: &Sandbox, name: &str) -> u64 {
    fs::metadata(sandbox.path(name)).unwrap().len()
}

fn copy(sandbox: &Sandbox, from: &str, to: &str) {
    fs::copy(sandbox.path(from), sandbox.path(to)).unwrap();
}

#[test]
fn the_header_has_maxmods_names_and_nothing_else() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "jump.wav", "Big jump-2.v1.WAV");
    copy(&sandbox, "chip.mod", "é.xm");
    let listed =
        sandbox.succeeds("mmutil -v -i jump.wav 4ch.mod Big~jump-2.v1.WAV é.xm -obank -hbank.h");
    let expected =
        "MOD_4CH 0,MOD___ 1,SFX_JUMP 0,SFX_BIG_JUMP_2 1,MSL_NSONGS 2,MSL_NSAMPS 2,MSL_BANKSIZE 4";
    let expected: String = expected.split(',').map(|it| format!("#define {it}\n")).collect();
    assert_eq!(text(&sandbox, "bank.h"), expected);
    assert!(
        listed.contains("4ch.mod")
            && listed.ends_with(&format!("{} bytes  bank\n", size(&sandbox, "bank")))
    );
}

#[test]
fn a_blank_text_file_gives_an_empty_bank() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("dummy.txt"), "").unwrap();
    assert_eq!(sandbox.succeeds("mmutil dummy.txt -obank -hbank.h"), "");
    assert!(text(&sandbox, "bank.h").starts_with("#define MSL_NSONGS 0\n"));
    assert_eq!(size(&sandbox, "bank"), tinpan_capi::pack::HEADER_BYTES as u64);
}

#[test]
fn songs_share_their_samples() {
    let sandbox = Sandbox::new();
    for song in ["4ch.mod", "8ch.xm"] {
        copy(&sandbox, song, "again");
        sandbox.succeeds(&format!("mmutil {song} -oone"));
        sandbox.succeeds(&format!("mmutil {song} again -otwo"));
        assert!(size(&sandbox, "two") < size(&sandbox, "one") * 3 / 2, "{song}");
    }
    sandbox.succeeds("mmutil 8ch.xm --rate any -osmall");
    assert!(size(&sandbox, "small") < size(&sandbox, "one"));
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_old_files() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "chip.mod", "4CH.xm");
    fs::write(sandbox.path("cut.mod"), &fs::read(sandbox.path("4ch.mod")).unwrap()[..900]).unwrap();
    fs::write(sandbox.path("notes.txt"), "Some notes.").unwrap();
    for name in ["bank", "bank.h"] {
        fs::write(sandbox.path(name), "old").unwrap();
    }
    for (arguments, cause) in [
        ("-x", "'-x'"),
        ("-d", "Nintendo DS"),
        ("-b", "tinpan play"),
        ("-m jump.wav", "one song"),
        ("-p12", "0..=9"),
        ("--rate 5", "hertz"),
        ("cut.mod", "cut.mod"),
        ("absent.wav", "absent.wav"),
        ("notes.txt", "notes.txt"),
        ("4CH.xm", "4ch.mod and 4CH.xm would both be called MOD_4CH"),
        ("-oabsent/bank", "folder does not exist"),
        ("-o4ch.mod", "it is the input"),
    ] {
        let error = sandbox.fails(&format!("mmutil 4ch.mod -obank -hbank.h {arguments}"));
        assert!(error.contains(cause), "{arguments}: {error}");
        assert_eq!([text(&sandbox, "bank"), text(&sandbox, "bank.h")], ["old", "old"]);
    }
}

/// Cargo builds it only with its feature, which would build `tinpan` a second time.
#[test]
#[cfg(unix)]
fn the_program_called_mmutil_runs_the_tinpan_beside_it() {
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/mmutil.rs");
    let mut rustc = tinpan_build::process::rust_tool("rustc");
    rustc.args(["--edition=2024", "-Dwarnings", source, "-o"]).arg(sandbox.path("mmutil"));
    tinpan_build::process::run(&mut rustc).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_tinpan"), sandbox.path("tinpan")).unwrap();
    let status = |file: &str| {
        let mut mmutil = std::process::Command::new(sandbox.path("mmutil"));
        mmutil.current_dir(sandbox.path("")).args([file, "-obank", "-hbank.h"]);
        mmutil.output().unwrap().status.code()
    };
    assert_eq!([status("absent.wav"), status("jump.wav")], [Some(1), Some(0)]);
    assert!(text(&sandbox, "bank.h").starts_with("#define SFX_JUMP 0\n"));
}
