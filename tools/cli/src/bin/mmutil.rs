//! `tinpan mmutil` under the name that games' makefiles call.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let name = format!("tinpan{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|this| this.with_file_name(&name));
    let tinpan = beside.ok().filter(|path| path.exists()).unwrap_or(name.into());
    match Command::new(&tinpan).arg("mmutil").args(env::args_os().skip(1)).status() {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| code as u8)),
        Err(error) => {
            eprintln!("error: cannot run {}: {error}", tinpan.display());
            ExitCode::FAILURE
        }
    }
}
