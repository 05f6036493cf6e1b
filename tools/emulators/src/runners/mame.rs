//! Boots a program on MAME's Dreamcast, from a boot ROM of our own and with no window. The program
//! prints through the serial port.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tinpan_build::dreamcast::{self, LOAD_ADDRESS};
use tinpan_build::setup::{Evidence, Tool};
use tinpan_build::{Image, files, process};

use super::console;
use crate::transcript::Transcript;

/// The emulator, for the table of targets.
pub const TOOL: Tool = Tool { apt: "mame", evidence: Evidence::Program("mame") };

const ROM_BYTES: usize = 2 << 20;
const FLASH_BYTES: usize = 128 << 10;

/// Copies the program to RAM and starts it. The address, the number of longs and the program
/// follow. It does not set up the SDRAM, which only an emulator forgives.
#[rustfmt::skip]
const BOOT_CODE: [u16; 12] = [
    0xc707, //     mova   program,r0
    0xd105, //     mov.l  address,r1
    0xd205, //     mov.l  longs,r2
    0x6413, //     mov    r1,r4
    0x6306, // 1:  mov.l  @r0+,r3
    0x4210, //     dt     r2
    0x2132, //     mov.l  r3,@r1
    0x8ffb, //     bf/s   1b
    0x7104, //      add   #4,r1
    0x442b, //     jmp    @r4
    0x0009, //      nop
    0x0009,
];

/// Runs `image` for at most `limit_seconds` of the machine's time.
pub fn boot(image: &Image, limit_seconds: f64) -> Result<Transcript> {
    let folder = tempfile::tempdir()?;
    let mut mame = command(image, folder.path(), limit_seconds, "")?;
    console::transcribe(&mut mame, image, limit_seconds, console::wall_limit(limit_seconds))
}

/// The command behind [`boot`], which runs in the empty `folder`. `script` is Lua to run at boot.
/// Options that are added to it override its own.
pub fn command(image: &Image, folder: &Path, limit_seconds: f64, script: &str) -> Result<Command> {
    let roms = folder.join("roms/dc");
    files::create_folder(&roms)?;
    files::write(&roms.join("mpr-21931.ic501"), boot_rom(&files::read(&image.elf)?)?)?;
    files::write(&roms.join("dcus_ntsc.bin"), vec![0; FLASH_BYTES])?;
    files::write(&folder.join("boot.lua"), [include_str!("mame.lua"), script].concat())?;
    let mut mame = Command::new(process::find("mame").context("MAME is not installed")?);
    mame.current_dir(folder).env("HOME", folder).env("SDL_VIDEODRIVER", "dummy");
    // The recompiler gives wrong results for, and stops at, code that the interpreter runs right.
    let fixed = "dc -noreadconfig -rompath roms -video none -sound none -nothrottle -skip_gameinfo \
                 -nodrc -autoboot_delay 0 -autoboot_script boot.lua";
    mame.args(fixed.split(' '))
        .arg("-seconds_to_run")
        .arg(limit_seconds.ceil().max(1.0).to_string());
    Ok(mame)
}

fn boot_rom(elf: &[u8]) -> Result<Vec<u8>> {
    let program = dreamcast::first_read(elf)?;
    let mut rom: Vec<u8> = BOOT_CODE.iter().flat_map(|word| word.to_le_bytes()).collect();
    let room = ROM_BYTES - rom.len() - 8;
    let size = program.len();
    ensure!(
        size <= room,
        "the program takes {size} bytes, but the emulator's boot ROM holds {room}"
    );
    rom.extend([LOAD_ADDRESS, program.len().div_ceil(4) as u32].map(u32::to_le_bytes).concat());
    rom.extend(program);
    rom.resize(ROM_BYTES, 0);
    Ok(rom)
}
