//! The table of targets. A new machine is one row here and one runner in `tinpan-emulators`.

use anyhow::{Context, Result, ensure};
use tinpan::Hertz;
use tinpan::mixer::{Linear, Nearest, Packed, Wide};
use tinpan::recorded::Codec;
use tinpan_assets::MeshLimit;
use tinpan_atari_st_reference::Strided;
use tinpan_gba_reference::Patterned;

use crate::image::{ImageFormat, gba, hex, uf2};
use crate::setup::{Evidence, Tool};
use crate::{DESKTOPS, SoundFormat};

/// Everything the tools know about one machine.
#[derive(Clone, Debug)]
pub struct Target {
    /// What `--target` takes.
    pub name: &'static str,
    /// The machine's crate. Its examples build with the feature `rt`.
    pub package: &'static str,
    /// That crate's folder in the SDK.
    pub folder: &'static str,
    /// The crate whose binaries, built with the feature `image`, hold the cases.
    pub hil_package: &'static str,
    /// What rustc compiles for, or the [`Cpu::name`](crate::bridge::Cpu::name) of a CPU that is
    /// reached over the bridge.
    pub triple: &'static str,
    /// Flags for every crate that is compiled for the machine.
    pub rustflags: &'static [&'static str],
    /// The file that the machine loads.
    pub format: ImageFormat,
    /// What its jukebox puts out.
    pub sound: SoundFormat,
    /// What its jukebox puts out with `mixer: Fast`, if it has a fast mixer.
    pub fast_sound: Option<SoundFormat>,
    /// The largest mesh that its viewer has room for, if it has a screen.
    pub mesh_limit: Option<MeshLimit>,
    /// Whether all of a program is loaded into RAM, and none runs from ROM or flash.
    pub runs_from_ram: bool,
    /// Whether its emulator can show it in a window.
    pub has_window: bool,
    /// What building needs besides Rust.
    pub build_tools: &'static [Tool],
    /// What running without a window needs.
    pub headless_tools: &'static [Tool],
    /// What running in a window needs.
    pub window_tools: &'static [Tool],
}

const GBA_RATE: Hertz = Hertz::from_clock(1 << 24, 924);

/// Every machine that has an emulator.
pub static TARGETS: &[Target] = &[
    Target {
        name: "gba",
        package: "tinpan-gba",
        folder: "targets/gba",
        hil_package: "tinpan-hil-gba",
        triple: "thumbv4t-none-eabi",
        rustflags: &["-Clink-arg=-Ttinpan-gba.ld", "-Clink-arg=-Tdefmt.x"],
        format: ImageFormat { extension: "gba", from_elf: gba::rom },
        sound: SoundFormat::new::<Packed, [i8; 2], Nearest>(GBA_RATE),
        fast_sound: Some(SoundFormat::new::<Patterned, [i8; 2], Nearest>(GBA_RATE)),
        mesh_limit: Some(MeshLimit { vertices: 6144, triangles: 12_288 }),
        runs_from_ram: false,
        has_window: true,
        build_tools: &[],
        headless_tools: &[Tool {
            apt: "libmgba0.10",
            evidence: Evidence::Library("libmgba.so.0.10"),
        }],
        window_tools: &[Tool { apt: "mgba-sdl", evidence: Evidence::Program("mgba") }],
    },
    ATARI_ST,
    ATARI_STE,
    DREAMCAST,
    CORTEX_M0,
    CORTEX_M4,
    PICO,
    SYMBIAN,
    Target { name: "symbian-v4t", triple: "armv4t-none-eabi", ..SYMBIAN },
];

const ATARI_ST: Target = Target {
    name: "atari-st",
    package: "tinpan-atari-st",
    folder: "targets/atari-st",
    hil_package: "tinpan-hil-atari-st",
    triple: "m68000",
    rustflags: &["-Clink-arg=-Ttinpan-atari-st.ld", "-Clink-arg=-Tdefmt.x"],
    format: crate::atari::FORMAT,
    mesh_limit: Some(MeshLimit { vertices: 4096, triangles: 8192 }),
    sound: SoundFormat::new::<Strided, i8, Nearest>(Hertz::from_clock(2_457_600, 304)),
    fast_sound: None,
    runs_from_ram: true,
    has_window: true,
    build_tools: &[],
    headless_tools: &[Tool { apt: "hatari", evidence: Evidence::Program("hatari") }],
    window_tools: &[],
};

const ATARI_STE: Target = Target {
    name: "atari-ste",
    sound: SoundFormat::of_pairs::<16>(),
    fast_sound: Some(SoundFormat::of_pairs::<32>()),
    ..ATARI_ST
};

const DREAMCAST: Target = Target {
    name: "dreamcast",
    package: "tinpan-dreamcast",
    folder: "targets/dreamcast",
    hil_package: "tinpan-hil-dreamcast",
    triple: "sh4",
    rustflags: &["-Clink-arg=-Ttinpan-dreamcast.ld", "-Clink-arg=-Tdefmt.x"],
    format: ImageFormat {
        extension: "1ST_READ.BIN",
        from_elf: |elf, _| crate::dreamcast::first_read(elf),
    },
    sound: SoundFormat::new::<Wide, [i16; 2], Linear>(Hertz::new(44_100))
        .with_music_codec(Codec::Yamaha),
    fast_sound: None,
    mesh_limit: Some(MeshLimit { vertices: 45_000, triangles: 45_000 }),
    runs_from_ram: true,
    has_window: true,
    build_tools: &[],
    headless_tools: &[Tool { apt: "mame", evidence: Evidence::Program("mame") }],
    window_tools: &[Tool { apt: "mame", evidence: Evidence::Program("mame") }],
};

const CORTEX_M0: Target = Target {
    name: "cortex-m0",
    package: "tinpan-cortex-m",
    folder: "targets/cortex-m",
    hil_package: "tinpan-hil-cortex-m",
    triple: "thumbv6m-none-eabi",
    rustflags: &["-Clink-arg=-Tlink.x", "-Clink-arg=-Tdefmt.x"],
    format: ImageFormat { extension: "hex", from_elf: hex::file },
    sound: SoundFormat::new::<Wide, [i16; 2], Nearest>(Hertz::new(16_000)).with_mono_music(),
    fast_sound: None,
    mesh_limit: None,
    runs_from_ram: false,
    has_window: false,
    build_tools: &[],
    headless_tools: &[Tool {
        apt: "qemu-system-arm",
        evidence: Evidence::Program("qemu-system-arm"),
    }],
    window_tools: &[],
};

const CORTEX_M4: Target = Target {
    name: "cortex-m4",
    triple: "thumbv7em-none-eabihf",
    sound: SoundFormat::new::<Wide, [i16; 2], Linear>(Hertz::new(32_000)),
    mesh_limit: Some(MeshLimit { vertices: 1024, triangles: 1536 }),
    ..CORTEX_M0
};

/// Its C library is that of any Cortex-M0, so `package` stays.
const PICO: Target = Target {
    name: "pico",
    hil_package: "tinpan-hil-pico",
    format: ImageFormat { extension: "uf2", from_elf: |elf, _| uf2::file(elf, uf2::RP2040) },
    sound: SoundFormat::of_pwm(),
    mesh_limit: Some(MeshLimit { vertices: 2048, triangles: 3072 }),
    headless_tools: &[Tool { apt: "nodejs", evidence: Evidence::Program("node") }],
    ..CORTEX_M0
};

/// The Pico 2, which no emulator runs, and which is therefore not among [`TARGETS`].
pub static PICO_2: Target = Target {
    name: "pico2",
    hil_package: "",
    triple: "thumbv8m.main-none-eabihf",
    rustflags: &["-Clink-arg=-Tlink.x", "-Clink-arg=-Tdefmt.x", "-Ctarget-cpu=cortex-m33"],
    format: ImageFormat { extension: "uf2", from_elf: |elf, _| uf2::file(elf, uf2::RP2350) },
    headless_tools: &[],
    ..PICO
};

const SYMBIAN: Target = Target {
    name: "symbian",
    package: "tinpan-symbian",
    folder: "targets/symbian-emulated",
    hil_package: "tinpan-hil-symbian",
    triple: "armv5te-none-eabi",
    rustflags: &["-Clink-arg=-Ttinpan-symbian.ld", "-Clink-arg=-Tdefmt.x"],
    format: ImageFormat { extension: "elf", from_elf: |elf, _| Ok(elf.to_vec()) },
    sound: SoundFormat::new::<Wide, [i16; 2], Linear>(Hertz::new(16_000)),
    mesh_limit: Some(MeshLimit { vertices: 16_384, triangles: 32_768 }),
    runs_from_ram: true,
    has_window: true,
    window_tools: &[Tool { apt: "qemu-system-gui", evidence: Evidence::Module("qemu/ui-sdl.so") }],
    ..CORTEX_M0
};

impl Target {
    /// Looks a target up. The error lists the known names.
    pub fn named(name: &str) -> Result<&'static Self> {
        let all = || TARGETS.iter().chain([&PICO_2]).chain(&DESKTOPS);
        all().find(|target| target.name.eq_ignore_ascii_case(name)).with_context(|| {
            let names: Vec<_> = all().map(|target| target.name).collect();
            format!("there is no target `{name}`; the targets are {}", names.join(", "))
        })
    }

    /// Looks a target up for a job that makes no sense on the desktop.
    pub fn machine(name: &str) -> Result<&'static Self> {
        let target = Self::named(name)?;
        ensure!(!target.is_desktop(), "this is for the other machines, and not for the desktop");
        Ok(target)
    }

    /// This machine as it sounds with its fast mixer, if `is_fast`, or else as it is.
    pub fn with_mixer(&self, is_fast: bool) -> Result<Self> {
        let sound = if is_fast { self.fast_sound } else { Some(self.sound) };
        let sound = sound.with_context(|| {
            let fast = TARGETS.iter().filter(|target| target.fast_sound.is_some());
            let names: Vec<_> = fast.map(|target| target.name).collect();
            format!("{} has no fast mixer; there is one for {}", self.name, names.join(", "))
        })?;
        Ok(Self { sound, ..self.clone() })
    }

    /// The targets that were chosen, each once, or all of [`TARGETS`] if none was.
    pub fn chosen_or_all(chosen: &[&Self]) -> Vec<&'static Self> {
        let is_chosen = |target: &Self| chosen.iter().any(|choice| choice.name == target.name);
        let machines = TARGETS.iter().filter(|target| chosen.is_empty() || is_chosen(target));
        let others = [&PICO_2].into_iter().chain(&DESKTOPS);
        machines.chain(others.filter(|target| is_chosen(target))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        let error = Target::named("n64").unwrap_err().to_string();
        assert!(error.contains("`n64`") && error.contains("gba"), "{error}");
    }

    #[test]
    fn a_machine_without_a_fast_mixer_names_those_with_one() {
        let error = DREAMCAST.with_mixer(true).unwrap_err().to_string();
        assert!(error.starts_with("dreamcast has no") && error.contains("gba"), "{error}");
    }

    #[test]
    fn a_target_chosen_twice_runs_once() {
        let gba = Target::named("GBA").unwrap();
        assert_eq!(Target::chosen_or_all(&[gba, gba]).len(), 1);
        assert_eq!(Target::chosen_or_all(&[]).len(), TARGETS.len());
    }
}
