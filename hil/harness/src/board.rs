//! Runs cases on a real board.

use std::path::Path;

use anyhow::Result;
use tinpan_boards::{Board, Session};
use tinpan_build::{Build, Programs, Target};

use crate::results::{CaseResult, Figures, Status};
use crate::suite::{self, Case, Suite};

/// Runs cases on a board, keeping their images under `folder`. Whatever goes wrong is told by the
/// results, so that other boards are not affected.
pub fn run(board: &Board, target: &Target, cases: &[Case], folder: &Path) -> Vec<CaseResult> {
    try_run(board, target, cases, folder).unwrap_or_else(|error| {
        eprintln!("{}: {error:#}", board.name);
        let failure = |case: &Case| CaseResult {
            target: target.name.to_owned(),
            board: Some(board.name.clone()),
            case: case.name.to_owned(),
            status: Status::Fail,
            showcase: None,
            reason: Some(format!("{error:#}")),
            runner: board.description(),
            clock: board.clock(),
            figures: Figures::default(),
            log: Vec::new(),
        };
        cases.iter().map(failure).collect()
    })
}

fn try_run(
    board: &Board,
    target: &Target,
    cases: &[Case],
    folder: &Path,
) -> Result<Vec<CaseResult>> {
    let folder = std::path::absolute(folder.join("boards").join(&board.name))?;
    let names = suite::image_names(cases);
    let build =
        Build::in_workspace(target, target.hil_package, Programs::Named(&names), &["image"]);
    let (session, images) = Session::open(board, build, &folder)?;
    let folder = &folder.join("cases");
    Ok(Suite { target, runner: &session, images, folder, profile: false }.run_all(cases))
}
