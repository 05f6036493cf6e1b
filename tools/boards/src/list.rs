//! Reading `boards.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Board, Chip, Connection, Console, Probe, Step};

const SHIPPED: &str = include_str!("../shipped.toml");
const VERSION: i64 = 1;
/// At the top, a period of the cases still fits SysTick's 24 bits.
const CLOCKS_HZ: RangeInclusive<u32> = 1_000_000..=1_000_000_000;

/// The boards of one file, by name.
#[derive(Debug, PartialEq)]
pub struct Boards(Vec<Board>);

#[derive(Deserialize)]
struct Header {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    boards: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    target: String,
    chip: Option<String>,
    clock_hz: Option<u32>,
    set_up: Option<Vec<Step>>,
    probe: Option<String>,
    qemu: Option<String>,
    gdb_socket: Option<PathBuf>,
    load: Option<Vec<String>>,
    load_seconds: Option<u32>,
    serial: Option<String>,
    baud: Option<u32>,
    emulated: Option<bool>,
}

impl Boards {
    /// Reads and checks a file. The error names it, and the line or the board at fault.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let text = std::fs::read_to_string(path)?;
            let path = std::path::absolute(path)?;
            Self::parse(&text, path.parent().unwrap_or(&path))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The boards of `hil/boards.toml`, as it was when this was compiled.
    pub fn shipped() -> Result<Self> {
        Self::parse(SHIPPED, &std::env::current_dir()?)
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        // First, since another version's keys would only give a confusing error.
        match toml::from_str::<Header>(text)?.version {
            Some(VERSION) => {}
            Some(other) => bail!("it is of version {other}, and only {VERSION} is understood"),
            None => bail!("it must start with `version = {VERSION}`"),
        }
        let mut boards = Self(Vec::new());
        for (name, entry) in toml::from_str::<File>(text)?.boards {
            ensure!(boards.named(&name).is_err(), "two boards are called `{name}`");
            let board = entry.board(&name, folder).with_context(|| format!("board `{name}`"))?;
            boards.0.push(board);
        }
        Ok(boards)
    }

    /// Every board.
    pub fn all(&self) -> &[Board] {
        &self.0
    }

    /// Looks a board up. The error lists the known names.
    pub fn named(&self, name: &str) -> Result<&Board> {
        self.0.iter().find(|board| board.name.eq_ignore_ascii_case(name)).with_context(|| {
            let names: Vec<_> = self.0.iter().map(|board| &*board.name).collect();
            format!("there is no board `{name}`; the boards are [{}]", names.join(", "))
        })
    }
}

impl Entry {
    fn board(self, name: &str, folder: &Path) -> Result<Board> {
        // It becomes the name of a folder.
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
        ensure!(
            name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain),
            "a name starts with a letter or digit, and goes on with those, `-`, `_`, `.` or spaces"
        );
        let target = self.target.clone();
        let connection = match (self.chip.clone(), self.load.clone()) {
            (Some(chip), None) => Connection::Debug(self.chip(chip, folder)?),
            (None, Some(load)) => Connection::Serial(self.console(load, folder)?),
            _ => bail!("give either `chip` or `load`"),
        };
        Ok(Board { name: name.to_owned(), target, connection })
    }

    fn chip(self, name: String, folder: &Path) -> Result<Chip> {
        let strays = [
            ("load_seconds", self.load_seconds.is_some()),
            ("serial", self.serial.is_some()),
            ("baud", self.baud.is_some()),
            ("emulated", self.emulated.is_some()),
        ];
        refuse(&strays, "chip")?;
        ensure!(
            ["cortex-m", "pico"].iter().any(|it| self.target.to_lowercase().starts_with(it)),
            "`chip` is for the Cortex-M targets; `{}` needs `load` and `serial`",
            self.target
        );
        let clock_hz = self.clock_hz.context("`clock_hz` is missing")?;
        ensure!(
            CLOCKS_HZ.contains(&clock_hz),
            "`clock_hz` is {clock_hz}, not 1 MHz to 1 GHz in Hz"
        );
        let probe = match (self.probe, self.qemu, self.gdb_socket) {
            (serial, None, None) => Probe::Usb(serial),
            (None, Some(machine), None) => Probe::Qemu(machine),
            (None, None, Some(socket)) => Probe::GdbSocket(folder.join(socket)),
            _ => bail!("give only one of `probe`, `qemu` and `gdb_socket`"),
        };
        Ok(Chip { name, clock_hz, set_up: self.set_up.unwrap_or_default(), probe })
    }

    fn console(self, load: Vec<String>, folder: &Path) -> Result<Console> {
        let strays = [
            ("clock_hz", self.clock_hz.is_some()),
            ("set_up", self.set_up.is_some()),
            ("probe", self.probe.is_some()),
            ("qemu", self.qemu.is_some()),
            ("gdb_socket", self.gdb_socket.is_some()),
        ];
        refuse(&strays, "load")?;
        ensure!(
            load.iter().any(|word| word.contains("{image}") || word.contains("{elf}")),
            "`load` must be a program and its arguments, with {{image}} or {{elf}} among them"
        );
        let baud = self.baud.unwrap_or(115_200);
        ensure!(baud > 0, "`baud` is 0");
        Ok(Console {
            load,
            folder: folder.to_owned(),
            load_seconds: self.load_seconds.unwrap_or(60),
            serial: self.serial.context("`serial` is missing")?,
            baud,
            emulated: self.emulated.unwrap_or(false),
        })
    }
}

fn refuse(keys: &[(&str, bool)], kind: &str) -> Result<()> {
    match keys.iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) => bail!("`{key}` does not go with `{kind}`"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use tinpan_emulators::runners::Clock;

    use super::*;

    const CHIP: &str = "target = 'cortex-m0'\nchip = 'c'\nclock_hz = 16_000_000\n";
    const CONSOLE: &str = "target = 'gba'\nload = ['l', '{image}']\nserial = 'COM3'\n";

    fn parse(text: &str) -> Result<Boards> {
        Boards::parse(text, Path::new("/lab"))
    }

    fn one(keys: &str) -> String {
        format!("version = 1\n[boards.a]\n{keys}")
    }

    #[test]
    fn the_shipped_file_reads_the_same_however_it_is_saved() {
        let boards = parse(SHIPPED).unwrap();
        let Connection::Debug(chip) = &boards.named("MicroBit-V2").unwrap().connection else {
            panic!("it has a chip");
        };
        assert_eq!((&*chip.name, chip.clock_hz), ("nRF52833_xxAA", 64_000_000));
        assert_eq!(chip.set_up[1], Step::Wait { wait: 0x4000_0100, mask: 1, value: 1 });
        let windows = format!("\u{feff}{}", SHIPPED.lines().collect::<Vec<_>>().join("\r\n"));
        assert_eq!(parse(&windows).unwrap(), boards);
    }

    #[test]
    fn only_a_real_probe_or_console_is_hardware() {
        for (base, extra, clock) in [
            (CHIP, "", Clock::Hardware),
            (CHIP, "probe = '0123'", Clock::Hardware),
            (CHIP, "qemu = 'microbit'", Clock::Emulated),
            (CHIP, "gdb_socket = 'gdb'", Clock::Emulated),
            (CONSOLE, "", Clock::Hardware),
            (CONSOLE, "emulated = true", Clock::Emulated),
        ] {
            assert_eq!(parse(&one(&format!("{base}{extra}"))).unwrap().0[0].clock(), clock);
        }
    }

    #[test]
    fn each_mistake_is_named() {
        for (text, cause) in [
            (String::new(), "must start with `version = 1`"),
            ("version = 2\nracks = 1".into(), "version 2"),
            (one("target = 'gba'"), "board `a`: give either `chip` or `load`"),
            (one(&format!("{CHIP}prob = '1'")), "unknown field `prob`"),
            (one(&format!("{CHIP}serial = '1'")), "`serial` does not go with `chip`"),
            (one(&format!("{CHIP}qemu = 'm'\nemulated = false")), "`emulated` does not go"),
            (one(&format!("{CHIP}qemu = 'm'\nprobe = '1'")), "only one of"),
            (one(&format!("{CHIP}set_up = [{{ wait = 4, value = 1 }}]")), "a step is"),
            (one(&CHIP.replace("16_000_000", "16")), "`clock_hz` is 16,"),
            (one(&CHIP.replace("cortex-m0", "gba")), "needs `load`"),
            (one(&CONSOLE.replace("{image}", "a.gba")), "{image} or {elf}"),
            (one(&CONSOLE.replace("['l', '{image}']", "'l {image}'")), "line 4"),
            (one(&format!("{CONSOLE}[boards.A]\n{CONSOLE}")), "two boards"),
            (format!("version = 1\n[boards.'../a']\n{CONSOLE}"), "a name starts"),
        ] {
            let error = format!("{:#}", parse(&text).unwrap_err());
            assert!(error.contains(cause), "{text}\n{error}");
        }
    }
}
