//! The macros in a crate of their own, wrapped as a target crate wraps them.

use std::path::Path;
use std::process::{Command, Output};
use std::{fs, str};

use tinpan_songs::module::Module;
use tinpan_songs::xm::{Cell, Instrument, Xm};
use tinpan_songs::{assets_dir, riff_chunk};

const WRAPPERS: &str = "
pub use tinpan;
#[macro_export] macro_rules! include_song {
    ($path:literal) => { tinpan_macros::song!($crate::tinpan, $path) };
}
#[macro_export] macro_rules! include_sound {
    ($($arguments:tt)*) => { tinpan_macros::sound!($crate::tinpan, 16, $($arguments)*) };
}";

const MAIN: &[u8] = br#"#![forbid(unsafe_code, warnings)]
static SONG: tinpan::Song = user::include_song!("my {song}.mod");
static JUMP: tinpan::Sound = user::include_sound!("jump.wav");
const WIDE: tinpan::Sound = user::include_sound!("jump.wav", bits = 16,);
const _: tinpan::Mesh<f32> = tinpan_macros::mesh!(tinpan, f32, 3, 1, "shape.obj");
fn main() {
    let wide = |sound: &tinpan::Sound| format!("{sound:?}").contains("Sixteen");
    print!("{} {} {} {}", SONG.title(), JUMP.frames(), wide(&JUMP), wide(&WIDE));
}"#;

fn cargo_run(project: &Path) -> Output {
    Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--message-format=short", "--manifest-path"])
        .arg(project.join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-crate"))
        .output()
        .unwrap()
}

/// Standard output if the program built and ran, or else the compiler's messages.
fn run(project: &Path) -> Result<String, String> {
    let output = cargo_run(project);
    let text = |bytes| str::from_utf8(bytes).unwrap().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

#[test]
fn files_are_included_followed_and_blamed() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path();
    let write = |name: &str, bytes: &[u8]| fs::write(project.join(name), bytes).unwrap();
    let macros = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[workspace]\n\
         [lib]\npath = 'lib.rs'\n[[bin]]\nname = 'game'\npath = 'main.rs'\n\
         [dependencies]\ntinpan.path = {:?}\ntinpan-macros.path = {macros:?}\n",
        macros.join("../core"),
    );
    write("Cargo.toml", manifest.as_bytes());
    write("Cargo.lock", &fs::read(macros.join("../../Cargo.lock")).unwrap());
    write("lib.rs", WRAPPERS.as_bytes());
    write("main.rs", MAIN);
    fs::copy(assets_dir().join("jump.wav"), project.join("jump.wav")).unwrap();
    write("shape.obj", b"v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");

    for title in ["First", "Edited"] {
        write("my {song}.mod", &Module::new(title, 4, 1).to_bytes());
        assert_eq!(run(project), Ok(format!("{title} 4000 false true")));
    }

    write(
        "main.rs",
        br#"const SHAPE: tinpan::Mesh<f32> = tinpan_macros::mesh!(tinpan, f32, 3, 1, "shape.obj");
const _: tinpan::Song = tinpan_macros::song!(tinpan, "8ch.xm", voices = 7, level = -3);
fn main() { print!("{:x?}", SHAPE.colors.first()) }"#,
    );
    let mut song = Xm::new("", 8, 1);
    song.add(Instrument { frames: vec![256; 8], repeat: 0..8, volume: 64, ..Default::default() });
    (0..8).for_each(|channel| *song.cell(0, channel) = Cell::note(49, 1));
    write("8ch.xm", &song.to_bytes());
    write("shape.obj", b"mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3");
    let warnings = String::from_utf8(cargo_run(project).stderr).unwrap();
    assert!(warnings.contains("warning") && warnings.contains("\"paint.mtl\" is"), "{warnings}");
    assert!(warnings.contains("8ch.xm: the limit of 7 voices cuts short"), "{warnings}");
    for (color, wanted) in [("1 0 0", "ffff0000"), ("0 0 1", "ff0000ff")] {
        write("paint.mtl", format!("newmtl a\nKd {color}").as_bytes());
        assert_eq!(run(project), Ok(format!("Some(Color({wanted}))")));
    }

    write("main.rs", MAIN);
    write("my {song}.mod", b"Vgm a tune");
    write("jump.wav", &riff_chunk(b"RIFF", b"WAVE"));
    write("shape.obj", b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4");
    let messages = run(project).unwrap_err();
    for (line, cause) in [
        ("main.rs:2:", "my {song}.mod: this is a VGM log"),
        ("main.rs:3:", "jump.wav: truncated or damaged"),
        ("main.rs:5:", "shape.obj: the mesh has 4 vertices"),
    ] {
        let blamed = |message: &str| message.starts_with(line) && message.contains(cause);
        assert!(messages.lines().any(blamed), "{messages}");
    }
}
