//! `cargo xtask boards` and `cargo xtask probes`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tinpan_boards::Boards;
use tinpan_boards::probe::Program;
use tinpan_boards::probe::protocol::{Attached, Request};
use tinpan_build::files;
use tinpan_emulators::table::{self, Align::Left};

#[derive(Args, Default)]
pub struct BoardsFile {
    /// The list of boards [default: hil/boards.toml]
    #[arg(long = "boards", value_name = "FILE")]
    path: Option<PathBuf>,
}

impl BoardsFile {
    pub fn read(&self) -> Result<Boards> {
        Boards::read(self.path.as_ref().unwrap_or(&files::sdk_root().join("hil/boards.toml")))
    }
}

pub fn list_boards(file: &BoardsFile) -> Result<()> {
    let boards = file.read()?;
    let rows = boards.all().iter().map(|board| {
        [board.name.clone(), board.target.clone(), board.clock().to_string(), board.description()]
    });
    let columns = [("board", Left), ("target", Left), ("clock", Left), ("connection", Left)];
    print!("{}", table::text(columns, rows));
    Ok(())
}

pub fn list_probes() -> Result<()> {
    let probes: Vec<Attached> = Program::build()?.ask(&Request::List)?;
    if probes.is_empty() {
        eprintln!("No debug probe is attached");
        return Ok(());
    }
    let rows = probes.into_iter().map(|probe| {
        let access = if probe.is_accessible { "" } else { "denied" };
        [probe.name, probe.usb_id, probe.serial, access.into()]
    });
    let columns = [("probe", Left), ("USB", Left), ("serial number", Left), ("access", Left)];
    print!("{}", table::text(columns, rows));
    Ok(())
}
