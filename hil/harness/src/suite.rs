//! Builds the images of a list of cases, and runs each case in a boot of its own.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use tinpan_build::elf::Elf;
use tinpan_build::{Build, Image, Programs, Target, files, progress, setup};

use crate::demo::{self, Demo};
use crate::judge::judge;
use crate::results::{CaseResult, Figures, Showcase, Status};
use crate::{agb, lamplighter, scenes};
use tinpan_emulators::runners::{self, Capture, Job, Runner};

/// The static that tells an image which of its cases to run.
const CASE_SYMBOL: &str = "TINPAN_CASE";
const CASES_AT_ONCE: usize = 2;
const LOG_LINES_KEPT: usize = 50;

/// A case as one target runs it.
pub struct Case<'a> {
    /// Its name.
    pub name: &'a str,
    /// The binary of the target's hil crate that holds it.
    pub image: &'a str,
    /// The machine's seconds within which it must end.
    pub seconds: u32,
    /// Computes the checksum that it must report, if there is one.
    pub expected_hash: Box<dyn Fn() -> Option<u32> + Sync + 'a>,
    /// Tells whether the sound hardware played the right thing. A board cannot be listened to.
    pub sound_check: Option<fn(&[i16]) -> bool>,
}

/// A case that is a whole program. Only an emulator can give the picture and sound that judge it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// The demo.
    Demo,
    /// The example game.
    Lamplighter,
    /// The canyon, or a room.
    Scene(scenes::Case),
}

impl Program {
    /// Those that `target` runs.
    pub fn of(target: &str) -> impl Iterator<Item = Self> {
        let all = [Self::Demo, Self::Lamplighter].into_iter().chain(scenes::CASES.map(Self::Scene));
        all.filter(move |&program| match program {
            Self::Demo => demo::TARGETS.contains(&target),
            Self::Lamplighter => lamplighter::TARGETS.contains(&target),
            Self::Scene(case) => scenes::runs(target, case),
        })
    }

    /// The name of its case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Demo => demo::CASE,
            Self::Lamplighter => lamplighter::CASE,
            Self::Scene((name, _)) => name,
        }
    }
}

/// The images that one machine's emulator is to run.
pub struct Built<'a> {
    target: &'a Target,
    cases: &'a [Case<'a>],
    images: Vec<Image>,
    programs: Vec<Program>,
    folder: PathBuf,
}

impl<'a> Built<'a> {
    /// Sets up, and builds under `folder` the images of `cases` and of the whole `programs`.
    pub fn new(
        target: &'a Target,
        cases: &'a [Case<'a>],
        programs: Vec<Program>,
        folder: &Path,
    ) -> Result<Self> {
        setup::headless(target)?;
        let (mut names, folder) = (image_names(cases), folder.join(target.name));
        let has_agb = names.contains(&agb::IMAGE);
        names.retain(|&name| name != agb::IMAGE);
        let build =
            Build::in_workspace(target, target.hil_package, Programs::Named(&names), &["image"]);
        let mut images = if names.is_empty() { Vec::new() } else { build.run(&folder)? };
        if has_agb {
            images.push(agb::build(target, &folder)?);
        }
        if programs.iter().any(|program| matches!(program, Program::Scene(_))) {
            images.extend(scenes::build(target).run(&folder)?);
        }
        if programs.contains(&Program::Demo) {
            images.push(demo::image(target, &folder)?);
        }
        if programs.contains(&Program::Lamplighter) {
            images.extend(lamplighter::build(target, &demo::features(target)).run(&folder)?);
        }
        Ok(Self { target, cases, images, programs, folder })
    }

    /// Runs and judges them. With `profile`, prints where each one's cycles went.
    pub fn run(self, profile: bool) -> Result<Vec<CaseResult>> {
        let Self { target, cases, images, programs, folder } = self;
        let runner = &*runners::for_target(target)?;
        let suite = Suite { target, runner, images, folder: &folder.join("cases"), profile };
        Ok(suite.run_with(&programs, cases))
    }
}

/// The binaries that hold these cases, each once.
pub fn image_names<'a>(cases: &[Case<'a>]) -> Vec<&'a str> {
    let mut names: Vec<_> = cases.iter().map(|case| case.image).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// What gives one result.
enum Task<'a> {
    Program(Program),
    Case(&'a Case<'a>),
}

impl Task<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Program(program) => program.name(),
            Self::Case(case) => case.name,
        }
    }
}

/// Images that are built, and what is to run them.
pub struct Suite<'a> {
    /// What they are built for.
    pub target: &'a Target,
    /// The emulator or board.
    pub runner: &'a dyn Runner,
    /// Those of [`image_names`].
    pub images: Vec<Image>,
    /// Where each case's own image and log go.
    pub folder: &'a Path,
    /// Whether to print where each case's cycles went.
    pub profile: bool,
}

impl Suite<'_> {
    /// Runs and judges each case.
    pub fn run_all(&self, cases: &[Case]) -> Vec<CaseResult> {
        self.run_with(&[], cases)
    }

    /// The programs take longest, so they go first.
    fn run_with(&self, programs: &[Program], cases: &[Case]) -> Vec<CaseResult> {
        let programs = programs.iter().copied().map(Task::Program);
        let tasks: Vec<_> = programs.chain(cases.iter().map(Task::Case)).collect();
        let place = self.runner.board().unwrap_or(self.target.name);
        let at_once = if self.runner.board().is_some() { 1 } else { CASES_AT_ONCE };
        let next = AtomicUsize::new(0);
        let finished = Mutex::new(Vec::new());
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(task) = tasks.get(index) else { break };
                let label = format!("{place} {}", task.name());
                let result = progress::remind(&format!("Running {label}"), || self.result(task));
                let mut finished = finished.lock().expect("no other case panicked");
                eprintln!("[{}/{}] {label}: {}", finished.len() + 1, tasks.len(), result.status);
                finished.push((index, result));
            }
        };
        std::thread::scope(|scope| (0..at_once).for_each(|_| _ = scope.spawn(work)));
        let mut finished = finished.into_inner().expect("no case panicked");
        finished.sort_by_key(|(index, _)| *index);
        finished.into_iter().map(|(_, result)| result).collect()
    }

    fn result(&self, task: &Task) -> CaseResult {
        let mut log = Vec::new();
        let measured = match task {
            Task::Case(case) => self.measure(case, &mut log).map(|figures| (figures, None)),
            &Task::Program(program) => self.play(program, &mut log),
        };
        let (status, (figures, showcase), reason) = match measured {
            Ok(measured) => (Status::Pass, measured, None),
            Err(error) => (Status::Fail, Default::default(), Some(format!("{error:#}"))),
        };
        let kept = if status == Status::Pass { 0 } else { LOG_LINES_KEPT };
        CaseResult {
            target: self.target.name.to_owned(),
            board: self.runner.board().map(str::to_owned),
            case: task.name().to_owned(),
            status,
            reason,
            runner: self.runner.name(),
            clock: self.runner.clock(),
            figures,
            showcase,
            log: log.split_off(log.len().saturating_sub(kept)),
        }
    }

    fn play(&self, program: Program, log: &mut Vec<String>) -> Result<(Figures, Option<Showcase>)> {
        let (machine, output) = ((self.target, self.runner), (self.folder, self.profile));
        match program {
            Program::Demo => {
                let image = self.shared_image(demo::CASE)?.clone();
                let demo = Demo::new(self.target, self.runner, image)?;
                demo.show(self.profile, log).map(|(figures, shown)| (figures, Some(shown)))
            }
            Program::Lamplighter => {
                let image = self.shared_image(lamplighter::CASE)?;
                Ok((lamplighter::run(machine, image, output, log)?, None))
            }
            Program::Scene(case) => {
                let image = self.shared_image(scenes::IMAGE)?;
                Ok((scenes::run(case, machine, image, output, log)?, None))
            }
        }
    }

    fn measure(&self, case: &Case, log: &mut Vec<String>) -> Result<Figures> {
        if case.image == agb::IMAGE {
            let machine = (self.target, self.runner);
            return agb::run(case, machine, self.image_of(case)?, self.profile, log);
        }
        let sound_check = case.sound_check.filter(|_| self.runner.board().is_none());
        let job = Job {
            image: self.image_of(case)?,
            limit_seconds: case.seconds.into(),
            stop_seconds: None,
            capture: Capture {
                profile: self.profile,
                sound: sound_check.is_some(),
                ..Capture::default()
            },
            presses: Vec::new(),
        };
        let run = self.runner.run(&job)?;
        log.clone_from(&run.transcript.lines);
        files::write(&job.image.elf.with_extension("log"), log.join("\n") + "\n")?;
        if let Some(profile) = &run.captured.profile {
            println!("{} {}\n{}", self.target.name, case.name, profile.report(&job.image)?);
        }
        let figures = judge(&run.transcript, (case.expected_hash)())?;
        let sound = run.captured.sound.as_deref().unwrap_or_default();
        ensure!(
            sound_check.is_none_or(|check| check(sound)),
            "sound: the hardware played something else"
        );
        Ok(if self.runner.counts_cycles() { figures } else { figures.untimed() })
    }

    fn shared_image(&self, name: &str) -> Result<&Image> {
        (self.images.iter().find(|image| image.name == name))
            .with_context(|| format!("{} has no image {name}", self.target.hil_package))
    }

    /// A copy of the case's image that runs that case.
    fn image_of(&self, case: &Case) -> Result<Image> {
        let elf = files::read(&self.shared_image(case.image)?.elf)?;
        let elf = Elf::parse(&elf)?.with_static(CASE_SYMBOL, case.name.as_bytes())?;
        Image::write(self.target, &elf, self.folder, &case.name.replace('/', "_"))
    }
}
