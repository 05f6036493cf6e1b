//! Games that go wrong, and what `tinpan` says of them.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::user::User;

const PROGRAM: &str = include_str!("programs/faults.rs");

/// A project whose game has every fault, for one machine.
struct Game {
    user: User,
    target: &'static str,
}

impl Game {
    /// `trap` is an instruction that crashes the machine.
    fn new(target: &'static str, trap: &str) -> Self {
        let (idle, meshes) = match target {
            "dreamcast" => ("sleep", "1000"),
            "symbian" => (r".rept 200\nnop\n.endr", "8"),
            _ => ("nop", "8"),
        };
        let user = User::of_the_checkout().with_project(&format!("faults-{target}"));
        let limit = if target == "cortex-m4" { "__sheap" } else { "__stack_limit" };
        let source = PROGRAM.replace("LIMIT", limit);
        let source = source.replace("TRAP", trap).replace("IDLE", idle).replace("MESHES", meshes);
        fs::write(user.path("src/main.rs"), source).unwrap();
        Self { user, target }
    }

    fn command(&self, more: &str) -> String {
        format!("run --target {} --headless --json --seconds 0.5 {more}", self.target)
    }

    fn overflows_its_stack(&self, keys: &str) {
        let errors = self.user.fails(self.command(keys).trim_end());
        expect(&errors, &["stack overflow", "descend (src/main.rs:", "bytes of stack"]);
    }

    fn crashes(&self, keys: &str) {
        let errors = self.user.fails(&self.command(&format!("--screenshot crash.png{keys}")));
        expect(&errors, &["crash: ", &format!("trip ({})", line_of("// crashes"))]);
        let picture = self.user.picture("crash.png");
        let is_blue = |pixel: &[u8]| pixel[0] < 30 && pixel[2] > 200;
        assert!(picture.chunks(3).filter(|pixel| is_blue(pixel)).count() > picture.len() / 6);
    }

    /// The program's own check, which is all that there is in a window and on the machine itself.
    fn guards_its_stack(&self) {
        let errors = self.user.fails(&self.command("--press Start@0.1"));
        expect(&errors, &["stack overflow: the stack has grown into"]);
    }

    fn has_every_fault_named(&self) {
        let Self { user, .. } = self;
        let figures: Value =
            serde_json::from_str(&user.succeeds(&self.command("--press Up@0.1")).0).unwrap();
        // Two frames of 4000 bytes, and the little that the game itself takes.
        let stack_bytes = figures["stack_bytes"].as_u64().unwrap();
        assert!((8000..20_000).contains(&stack_bytes) && figures["dropped"] == 0, "{figures}");

        let errors = user.fails(&self.command("--press A@0.1"));
        expect(&errors, &["hang: ", "spin", "src/main.rs:"]);
        self.overflows_its_stack("--press B@0.1");
        self.crashes(" --press Down@0.2");

        let (success, figures, errors) =
            user.run(&self.command("--press Left@0.1 --press Right@0.1"));
        let figures: Value = serde_json::from_str(&figures).unwrap();
        assert!(!success && figures["dropped"].as_u64() > Some(0), "{figures}");
        expect(&errors, &["it needs 4 voices", "there are 2", "for lack of room"]);
    }
}

fn expect(errors: &str, parts: &[&str]) {
    let message = errors.rsplit("error: ").next().unwrap();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} in {errors}");
}

fn line_of(mark: &str) -> String {
    format!("src/main.rs:{}", 1 + PROGRAM.lines().position(|line| line.contains(mark)).unwrap())
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn the_gba_names_every_fault() {
    let game = Game::new("gba", ".short 0xde00");
    game.has_every_fault_named();
    game.guards_its_stack();
}

#[test]
#[ignore = "needs Hatari; `cargo xtask pre-release` runs it"]
fn the_atari_names_every_fault() {
    let game = Game::new("atari-ste", "illegal");
    game.has_every_fault_named();
    game.guards_its_stack();
}

#[test]
#[ignore = "needs MAME; `cargo xtask pre-release` runs it"]
fn the_dreamcast_names_every_fault() {
    Game::new("dreamcast", "trapa #1").has_every_fault_named();
}

#[test]
#[ignore = "needs QEMU; `cargo xtask pre-release` runs it"]
fn the_phone_names_every_fault() {
    Game::new("symbian", ".word 0xe7f000f0").has_every_fault_named();
}

/// The rest of its runner is the phone's.
#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn a_cortex_m_names_a_stack_overflow_and_a_crash() {
    let game = Game::new("cortex-m4", "udf #0");
    game.user.edit("= None;", "= Some(Key::B);");
    game.overflows_its_stack("");
    game.user.edit("Some(Key::B)", "Some(Key::Down)");
    game.crashes("");
}

#[test]
#[ignore = "needs the GBA's `core`; `cargo xtask test` runs it"]
fn an_older_asset_is_built_and_an_overflow_gives_sizes_and_items() {
    let user = User::of_the_checkout().with_project("room");
    let source = r#"#![no_std]
        #![no_main]
        use core::hint::black_box;
        use tinpan_game::prelude::*;
        static RING: Mesh = include_mesh!("assets/ring.obj");
        static mut MAP: [u8; 1_000] = [0; _];
        #[unsafe(link_section = ".noinit")]
        static mut WORLD: [u8; 2_000] = [0; _];
        #[entry]
        fn main(_: Machine) -> ! {
            loop { black_box((&RING, &raw mut MAP, &raw mut WORLD)); }
        }"#;
    fs::write(user.path("src/main.rs"), source).unwrap();
    let rom_bytes = || {
        let report = user.succeeds("build").0;
        fs::read(report.lines().next().unwrap().trim_start_matches("image  ")).unwrap().len()
    };
    let before = rom_bytes();
    user.replace_asset("ring.obj", "knot.obj");
    let asset = File::options().write(true).open(user.path("assets/ring.obj")).unwrap();
    asset.set_modified(SystemTime::now() - Duration::from_secs(1_000_000)).unwrap();
    assert!(rom_bytes() > before);

    user.edit("1_000", "30_000");
    user.edit("2_000", "300_000");
    let errors = user.fails("build");
    expect(&errors, &["IWRAM overflow", "has 28672", "30000  room::MAP", ".ewram"]);
    expect(&errors, &["EWRAM overflow", "needs 300000", "has 262144", "300000  room::WORLD"]);
    assert!(!errors.contains("rust-lld"), "{errors}");
}
