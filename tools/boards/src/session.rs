//! A board in use: locked, given its images, and run one case at a time.

use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, bail};
use tinpan_build::{Build, Image, Target, files, setup};
use tinpan_emulators::playback::Playback;
use tinpan_emulators::runners::{Capture, Captured, Clock, Job, Run, Runner};
use tinpan_emulators::transcript::Transcript;

use crate::console::SerialLink;
use crate::probe::DebugLink;
use crate::{Board, Connection};

/// An open connection to a board, which it keeps locked.
pub(crate) trait Link: Send {
    /// Builds the images for this board into `folder`.
    fn build(&self, build: Build, folder: &Path) -> Result<Vec<Image>> {
        build.run(folder)
    }

    /// Loads an image and listens to it. An error means that the board is out of reach.
    fn run(&mut self, job: &Job) -> Result<Transcript>;
}

/// Waits for the device that `identity` names, and holds it until the file drops.
pub(crate) fn lock(identity: &str) -> Result<File> {
    files::lock(&format!("board-{}", identity.replace(|c: char| !c.is_alphanumeric(), "-")))
}

/// Builds a game into `folder` and runs it, printing its log, until it ends or for `seconds`. Gives
/// its figures, if the board counts cycles.
pub fn run_game(
    board: &Board,
    build: Build,
    folder: &Path,
    seconds: Option<f64>,
) -> Result<Option<Playback>> {
    const DAY_SECONDS: f64 = 86_400.0;
    let (session, images) = Session::open(board, build, folder)?;
    let [image] = &images[..] else { bail!("the package has {} programs, not one", images.len()) };
    let seconds = seconds.unwrap_or(DAY_SECONDS);
    let Run { transcript, .. } = session.run(&Job {
        image: image.clone(),
        limit_seconds: seconds,
        stop_seconds: Some(seconds),
        capture: Capture::default(),
        presses: Vec::new(),
    })?;
    let playback = Playback::of(image, board.clock(), &transcript)?;
    Ok(counts_cycles(board).then_some(playback))
}

fn open(board: &Board, target: &Target) -> Result<Box<dyn Link>> {
    Ok(match &board.connection {
        Connection::Debug(chip) => Box::new(DebugLink::open(&board.name, chip, target)?),
        Connection::Serial(console) => Box::new(SerialLink::open(console)?),
    })
}

/// QEMU's timers follow its count of instructions.
fn counts_cycles(board: &Board) -> bool {
    board.clock() == Clock::Hardware || matches!(board.connection, Connection::Serial(_))
}

/// An open board, which runs one image at a time.
pub struct Session<'a> {
    board: &'a Board,
    /// Or how it was lost, which spares the remaining cases a time-out each.
    link: Mutex<Result<Box<dyn Link>, String>>,
}

impl<'a> Session<'a> {
    /// Opens `board`, and builds the images for it into `folder`.
    pub fn open(board: &'a Board, build: Build, folder: &Path) -> Result<(Self, Vec<Image>)> {
        let link = open(board, build.target)?;
        setup::compiler(build.target)?;
        let images = link.build(build, folder)?;
        Ok((Self { board, link: Mutex::new(Ok(link)) }, images))
    }
}

impl Runner for Session<'_> {
    fn name(&self) -> String {
        self.board.description()
    }

    fn clock(&self) -> Clock {
        self.board.clock()
    }

    fn counts_cycles(&self) -> bool {
        counts_cycles(self.board)
    }

    fn board(&self) -> Option<&str> {
        Some(&self.board.name)
    }

    fn run(&self, job: &Job) -> Result<Run> {
        let mut link = self.link.lock().expect("no case panicked");
        let transcript = match &mut *link {
            Ok(link) => link.run(job),
            Err(cause) => bail!("not run: {cause}"),
        };
        let transcript = transcript.inspect_err(|error| *link = Err(format!("{error:#}")))?;
        Ok(Run { transcript, captured: Captured::default() })
    }

    fn show(&self, _: &Image, _: Option<f64>) -> Result<Transcript> {
        bail!("a board has no window")
    }
}
