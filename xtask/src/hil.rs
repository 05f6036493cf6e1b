//! `cargo xtask hil`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::Args;
use glob::Pattern;
use tinpan_boards::Board;
use tinpan_build::atari::Fittings;
use tinpan_build::{Target, setup};
use tinpan_hil::results::{self, CaseResult, Results};
use tinpan_hil::suite::{Built, Program};
use tinpan_hil::{agb, suite};

use crate::Targets;
use crate::boards::BoardsFile;
use crate::report::Output;

#[derive(Args, Default)]
pub struct Options {
    #[command(flatten)]
    targets: Targets,
    /// Run on this board, and on no emulator but those of --target; may be repeated
    #[arg(long = "board", value_name = "NAME", conflicts_with = "profile")]
    boards: Vec<String>,
    #[command(flatten)]
    boards_file: BoardsFile,
    /// Only the cases that match, as in 'mix/*'; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    patterns: Vec<Pattern>,
    /// Also print where each case's cycles went, by symbol
    #[arg(long)]
    profile: bool,
    /// Run the cases that are broken on purpose instead, to see how faults are reported
    #[arg(long)]
    broken: bool,
    #[command(flatten)]
    output: Output,
    /// Atari: boot this ROM, instead of none
    #[arg(long, value_name = "FILE")]
    tos: Option<PathBuf>,
    /// Atari: the machine's RAM, which the program must fit [default: 1024]
    #[arg(long, value_name = "KB")]
    ram: Option<u32>,
}

pub fn run(options: &Options) -> Result<()> {
    Fittings::choose(options.ram, options.tos.as_deref())?;
    let folder = options.output.folder();
    let plan = options.plan()?;
    let (emulators, boards) = plan.split_at(plan.partition_point(|(place, _)| place.1.is_none()));
    let mut results = run_on_emulators(options, emulators, &folder)?;
    for ((target, board), cases) in boards {
        let board = board.as_ref().expect("emulators come first");
        results.extend(shown(tinpan_hil::board::run(board, target, cases, &folder)));
    }
    let results = Results::new(results);
    options.output.publish(&results)?;
    let failures: Vec<_> = results.failures().collect();
    // A board that is out of reach fails all its cases alike.
    let alike = |a: &&CaseResult, b: &&CaseResult| {
        a.board.is_some() && (&a.board, &a.reason, &a.log) == (&b.board, &b.reason, &b.log)
    };
    for group in failures.chunk_by(alike) {
        let (failure, others) = (group[0], group.len() - 1);
        let others = if others > 0 { format!(" and {others} more") } else { String::new() };
        let reason = failure.reason.as_deref().unwrap_or_default();
        eprintln!("\n{}{others}: {reason}", failure.label());
        failure.log.iter().for_each(|line| eprintln!("    {line}"));
    }
    eprintln!("\nThe dashboard is {}", folder.join("index.html").display());
    let failed = failures.len();
    ensure!(failed == 0, "{failed} of {} cases failed", results.results.len());
    Ok(())
}

/// Runs one machine's cases while the next one's build, and a missing compiler builds meanwhile.
fn run_on_emulators(options: &Options, plan: &[Work], folder: &Path) -> Result<Vec<CaseResult>> {
    let mut queue: Vec<_> = plan.iter().collect();
    queue.sort_by_key(|((target, _), _)| setup::takes_minutes(target));
    let (ready, built) = mpsc::channel();
    let mut results = thread::scope(|scope| {
        if let Some(((last, _), _)) = queue[queue.len().min(1)..].last() {
            // A failure is met again, and told, when that machine's turn comes.
            scope.spawn(|| setup::compiler(last));
        }
        scope.spawn(move || {
            queue.into_iter().try_for_each(|((target, _), cases)| {
                let images = Built::new(target, cases, options.programs(target), folder);
                let is_built = images.is_ok();
                ready.send(images).ok().filter(|()| is_built)
            })
        });
        let tables = built.into_iter().map(|images| images?.run(options.profile).map(shown));
        tables.collect::<Result<Vec<_>>>()
    })?;
    let place = |table: &Vec<CaseResult>| plan.iter().position(|it| it.0.0.name == table[0].target);
    results.sort_by_key(place);
    Ok(results.into_iter().flatten().collect())
}

/// Prints one machine's table.
fn shown(results: Vec<CaseResult>) -> Vec<CaseResult> {
    println!("{}", results::table(&results));
    results
}

/// A place, and the cases chosen for it.
type Work = (Place, Vec<suite::Case<'static>>);

/// A target's emulator, or one of its boards.
type Place = (&'static Target, Option<Board>);

impl Options {
    /// The chosen emulators, then the chosen boards, each once.
    fn places(&self) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        if self.boards.is_empty() || !self.targets.chosen.is_empty() {
            places.extend(self.targets.list().into_iter().map(|target| (target, None)));
        }
        if !self.boards.is_empty() {
            let known = self.boards_file.read()?;
            for name in &self.boards {
                let board = known.named(name)?;
                let target = Target::named(&board.target).context(format!("board `{name}`"))?;
                if places.iter().all(|(_, chosen): &Place| chosen.as_ref() != Some(board)) {
                    places.push((target, Some(board.clone())));
                }
            }
        }
        Ok(places)
    }

    /// The chosen cases of each place that has any.
    fn plan(&self) -> Result<Vec<Work>> {
        let with_cases = |(target, board): Place| {
            // They are judged by their sound and picture, which a board cannot give.
            let is_run =
                |case: &suite::Case| board.is_none() && !self.broken && self.is_chosen(case.name);
            let mut cases = self.cases(target);
            cases.extend(agb::cases(target).filter(is_run));
            ((target, board), cases)
        };
        let mut plan: Vec<_> = self.places()?.into_iter().map(with_cases).collect();
        let programs =
            |(target, board): &Place| board.as_ref().map_or(self.programs(target), |_| vec![]);
        plan.retain(|(place, cases)| !cases.is_empty() || !programs(place).is_empty());
        for pattern in &self.patterns {
            let names = plan.iter().flat_map(|(_, cases)| cases).map(|case| case.name);
            let programs = plan.iter().flat_map(|(place, _)| programs(place));
            let mut names = names.chain(programs.map(Program::name));
            ensure!(names.any(|name| pattern.matches(name)), "no case matches `{pattern}`");
        }
        ensure!(!plan.is_empty(), "there is no case for these targets");
        Ok(plan)
    }

    fn is_chosen(&self, case: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches(case))
    }

    fn programs(&self, target: &Target) -> Vec<Program> {
        Program::of(target.name).filter(|it| !self.broken && self.is_chosen(it.name())).collect()
    }

    fn cases(&self, target: &'static Target) -> Vec<suite::Case<'static>> {
        let all = if self.broken { tinpan_cases::BROKEN } else { tinpan_cases::CASES };
        all.iter()
            .filter(|case| case.targets.contains(&target.name) && self.is_chosen(case.name))
            .map(|case| suite::Case {
                name: case.name,
                image: case.image,
                seconds: case.seconds,
                sound_check: case.sound_check(target.name),
                expected_hash: Box::new(|| case.expected_hash(target.name)),
            })
            .collect()
    }
}
