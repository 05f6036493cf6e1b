//! `tinpan run`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tinpan_boards::{Board, Boards, Connection};
use tinpan_build::Target;
use tinpan_emulators::keys::Press;

use crate::project::{Features, Project};
use crate::run;

/// How long a run without a window lasts, unless `--seconds` says.
const HEADLESS_SECONDS: f64 = 5.0;

/// It goes on at least so long after its last key press.
const ANSWER_SECONDS: f64 = 1.0;

#[derive(Args)]
pub struct Options {
    /// The machine, if not the one in Cargo.toml
    #[arg(long, value_parser = Target::named)]
    target: Option<&'static Target>,
    /// Run on this board, instead of an emulator
    #[arg(long, value_name = "NAME", conflicts_with_all = ["target", "wav", "screenshot", "profile", "presses"])]
    board: Option<String>,
    /// The list of boards [default: the project's boards.toml, or else Tinpan's own]
    #[arg(long, value_name = "FILE", requires = "board")]
    boards: Option<PathBuf>,
    /// Press a key through the emulator's own input, in a run without a window; may be repeated
    #[arg(long = "press", value_name = "KEY@SECONDS[+HELD]", num_args = 1.., value_delimiter = ',')]
    presses: Vec<Press>,
    #[command(flatten)]
    features: Features,
    #[command(flatten)]
    run: run::Options,
}

pub fn run(Options { target, board, boards, presses, features, mut run }: Options) -> Result<()> {
    run.is_strict = true;
    let mut project = Project::find(features)?;
    let context =
        |project: &Project, place: &str| format!("cannot run {} on {place}", project.name());
    if let Some(name) = board {
        let own = Some(project.manifest().with_file_name("boards.toml")).filter(|it| it.exists());
        let boards = boards.or(own).map_or_else(Boards::shipped, |path| Boards::read(&path))?;
        let board = boards.named(&name)?;
        project.turn_on_if_declared(&board.name);
        return on_board(&project, board, &run).with_context(|| context(&project, &name));
    }
    let target = target.map_or_else(|| project.usual_target(), Ok)?;
    on_emulator(&project, target, presses, &mut run).with_context(|| context(&project, target.name))
}

fn on_emulator(
    project: &Project,
    target: &Target,
    presses: Vec<Press>,
    run: &mut run::Options,
) -> Result<()> {
    let last_release = run.press(presses)?;
    let seconds = run.stop_recording_after(HEADLESS_SECONDS.max(last_release + ANSWER_SECONDS));
    run.check_outputs(target, project.manifest(), seconds)?;
    run.set_up(target)?;
    // Apart from what `tinpan build` makes, which spends no time on reports.
    let folder = project.image_folder(target).join("run");
    let images = project.with_build(target, &["report"], |build| build.run(&folder))?;
    ensure!(images.len() == 1, "the package has {} programs, not one", images.len());
    let samples = target.sound.frames_in(seconds) * target.sound.channels;
    run.run(target, &images[0], seconds, || Ok(samples))
}

fn on_board(project: &Project, board: &Board, run: &run::Options) -> Result<()> {
    let target = Target::named(&board.target)?;
    let features: &[_] = match board.connection {
        Connection::Debug(_) => &["report"],
        Connection::Serial(_) => &["report", "serial-log"],
    };
    let folder = project.image_folder(target).join(&board.name);
    let playback = project.with_build(target, features, |build| {
        tinpan_boards::run_game(board, build, &folder, run.seconds)
    })?;
    playback.map_or(Ok(()), |playback| run.print(&playback))
}
