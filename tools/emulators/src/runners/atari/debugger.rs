//! Screenshots and profiles, from Hatari's debugger. The program stops there after each message,
//! so what is captured does not depend on how busy the host is.

use std::io::{Cursor, PipeWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tinpan_build::elf::Elf;
use tinpan_build::files;

use super::session::{Event, Session};
use crate::profile::Profile;
use crate::runners::{Capture, Captured, Picture};

const SCREENSHOT: &str = "screen.png";

/// Where the program is whenever it stops.
const STOP_SYMBOL: &str = "tinpan_st_call_feature";

/// Writes the debugger script that starts the profiler.
pub(super) fn profiling_script(folder: &Path) -> Result<PathBuf> {
    let path = folder.join("profile.ini");
    files::write(&path, "profile on\n")?;
    Ok(path)
}

pub(super) struct Debugger<'a> {
    input: PipeWriter,
    capture: Capture,
    folder: &'a Path,
    pub stop_offset: u32,
    /// The debugger's last answer: where the program stopped, or at the end, when.
    answer: u32,
    profile: Profile,
}

impl<'a> Debugger<'a> {
    pub(super) fn new(
        input: PipeWriter,
        capture: Capture,
        folder: &'a Path,
        elf: &[u8],
    ) -> Result<Self> {
        let symbols = Elf::parse(elf)?.code_symbols();
        let stop = symbols.iter().find(|symbol| symbol.1 == STOP_SYMBOL);
        let stop_offset = stop.context("the program was not built with the feature `rt`")?.0;
        Ok(Self { input, capture, folder, stop_offset, answer: 0, profile: Profile::default() })
    }

    /// Lets the program run to its next message.
    pub(super) fn resume(&mut self) -> Result<()> {
        self.ask_for_profile()?;
        Ok(writeln!(self.input, "cont")?)
    }

    /// The same from a stop elsewhere, which does not tell where the program was loaded.
    pub(super) fn resume_from_breakpoint(&mut self) -> Result<()> {
        self.order(self.capture.profile.then(|| "profile save /dev/stderr".into()))?;
        Ok(writeln!(self.input, "cont")?)
    }

    /// Gives no profile after all.
    pub(super) fn drop_profile(&mut self) {
        self.capture.profile = false;
    }

    /// Gives the debugger a command, if there is one.
    pub(super) fn order(&mut self, command: Option<String>) -> Result<()> {
        Ok(command.map_or(Ok(()), |command| writeln!(self.input, "{command}"))?)
    }

    /// The profile starts afresh after each stop.
    fn ask_for_profile(&mut self) -> Result<()> {
        if self.capture.profile {
            writeln!(self.input, "evaluate pc\nprofile save /dev/stderr")?;
        }
        Ok(())
    }

    /// Takes in a line of the debugger's.
    pub(super) fn hear(&mut self, line: &str) {
        if let Some(answer) = evaluation(line) {
            self.answer = answer;
        } else if let Some((address, runs, cycles)) = profile_row(line) {
            let load_address = self.answer.wrapping_sub(self.stop_offset);
            let cost = self.profile.instructions.entry(address.wrapping_sub(load_address));
            let cost = cost.or_default();
            cost.runs += runs;
            cost.cycles += cycles;
        }
    }

    /// Ends the run, which is at a stop, and gives what was captured, and the cycles since the
    /// last vertical blank.
    pub(super) fn finish(mut self, session: &mut Session) -> Result<(Captured, u32)> {
        self.ask_for_profile()?;
        if self.capture.screen {
            writeln!(self.input, "screenshot {SCREENSHOT}")?;
        }
        writeln!(self.input, "evaluate FrameCycles\nquit")?;
        while let Event::Other(line) = session.next()? {
            self.hear(&line);
        }
        let screen = self.capture.screen.then(|| picture(&self.folder.join(SCREENSHOT)));
        let profile = self.capture.profile.then_some(self.profile);
        Ok((Captured { screen: screen.transpose()?, profile, ..Captured::default() }, self.answer))
    }
}

/// Reads `= %101 (bin), #5 (dec), $5 (hex)`.
fn evaluation(line: &str) -> Option<u32> {
    line.split_once(" (dec)")?.0.rsplit_once('#')?.1.parse().ok()
}

/// Reads `ADDRESS instruction 0.01% (runs, cycles, misses, hits)`.
fn profile_row(line: &str) -> Option<(u32, u64, u64)> {
    let address = line.split([' ', ':']).next()?.trim_start_matches('$');
    let mut figures = line.rsplit_once("% (")?.1.split(", ").map(|figure| figure.parse().ok());
    Some((u32::from_str_radix(address, 16).ok()?, figures.next()??, figures.next()??))
}

fn picture(path: &Path) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(files::read(path)?));
    // Later versions of Hatari write a palette.
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let mut rgb = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut rgb)?;
    ensure!(frame.color_type == png::ColorType::Rgb, "Hatari's screenshot is not RGB");
    Ok(Picture { width: frame.width, height: frame.height, rgb })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_debuggers_lines_are_told_apart() {
        let (row, value) =
            ("0002a1f4 move.l (a0)+,d0  1.25% (40, 480, 0, 0)", "= %101 (bin), #5 (dec)");
        assert_eq!((profile_row(row), evaluation(row)), (Some((0x2a1f4, 40, 480)), None));
        assert_eq!((profile_row(value), evaluation(value)), (None, Some(5)));
    }
}
