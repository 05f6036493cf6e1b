//! The targets that run on this computer.

use tinpan::Hertz;
use tinpan::mixer::{Linear, Nearest, Tables, Wide};
use tinpan_assets::MeshLimit;

use crate::{ImageFormat, SoundFormat, TARGETS, Target};

/// Stands for this computer's own triple.
const HOST: &str = "host";

const DESKTOP: Target = Target {
    name: "desktop",
    package: "tinpan-desktop",
    folder: "targets/desktop",
    hil_package: "",
    triple: HOST,
    rustflags: &[],
    format: ImageFormat {
        extension: if cfg!(windows) { "exe" } else { "elf" },
        from_elf: |program, _| Ok(program.to_vec()),
    },
    sound: SoundFormat::new::<Wide, [i16; 2], Linear>(Hertz::new(44_100)),
    fast_sound: None,
    mesh_limit: Some(MeshLimit { vertices: 16_384, triangles: 32_768 }),
    runs_from_ram: true,
    has_window: true,
    build_tools: &[],
    headless_tools: &[],
    window_tools: &[],
};

// For the Ataris the desktop has their exact mixers, since the others serve only the 68000's speed.
const EXACT_ST: SoundFormat =
    SoundFormat::new::<Tables, i8, Nearest>(Hertz::from_clock(2_457_600, 304));
const EXACT_STE: SoundFormat =
    SoundFormat::new::<Tables, [i8; 2], Nearest>(Hertz::from_clock(8_010_613, 640));

/// The desktop as itself, and as each machine that it can take on. They have no cases, as their
/// speed says nothing, and so are not among [`TARGETS`].
pub static DESKTOPS: [Target; 7] = [
    DESKTOP,
    like("desktop-gba"),
    Target { name: "desktop-atari-st", sound: EXACT_ST, ..DESKTOP },
    Target { name: "desktop-atari-ste", sound: EXACT_STE, ..DESKTOP },
    like("desktop-dreamcast"),
    like("desktop-symbian"),
    like("desktop-cortex-m4"),
];

/// The desktop with the sound of the machine whose name follows `desktop-`.
const fn like(name: &'static str) -> Target {
    let (machine, mut row) = (name.split_at("desktop-".len()).1, 0);
    while !TARGETS[row].name.eq_ignore_ascii_case(machine) {
        row += 1;
    }
    Target { name, sound: TARGETS[row].sound, ..DESKTOP }
}

impl Target {
    /// Whether its programs are this computer's own.
    pub fn is_desktop(&self) -> bool {
        self.triple == HOST
    }
}
