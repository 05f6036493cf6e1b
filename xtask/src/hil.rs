//! `cargo xtask hil`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use glob::Pattern;
use tinpan_boards::Board;
use tinpan_build::Target;
use tinpan_build::atari::Fittings;
use tinpan_hil::results::{CaseResult, Results};
use tinpan_hil::{demo, suite};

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
    let mut results = Vec::new();
    for ((target, board), cases) in options.plan()? {
        results.extend(match board {
            Some(board) => tinpan_hil::board::run(&board, target, &cases, &folder),
            None => {
                suite::run(target, &cases, options.runs_demo(target), &folder, options.profile)?
            }
        });
    }
    let results = Results::new(results);
    options.output.publish(&results)?;
    print!("{}", results.table());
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
    fn plan(&self) -> Result<Vec<(Place, Vec<suite::Case<'static>>)>> {
        let with_cases = |(target, board): Place| ((target, board), self.cases(target));
        let mut plan: Vec<_> = self.places()?.into_iter().map(with_cases).collect();
        let has_demo = |(target, board): &Place| board.is_none() && self.runs_demo(target);
        plan.retain(|(place, cases)| has_demo(place) || !cases.is_empty());
        let demo = plan.iter().any(|(place, _)| has_demo(place)).then_some(demo::CASE);
        for pattern in &self.patterns {
            let mut names =
                plan.iter().flat_map(|(_, cases)| cases).map(|case| case.name).chain(demo);
            ensure!(names.any(|name| pattern.matches(name)), "no case matches `{pattern}`");
        }
        ensure!(!plan.is_empty(), "there is no case for these targets");
        Ok(plan)
    }

    fn is_chosen(&self, case: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches(case))
    }

    /// On the target's emulator: a board's screen and sound cannot be captured.
    fn runs_demo(&self, target: &Target) -> bool {
        !self.broken && demo::TARGETS.contains(&target.name) && self.is_chosen(demo::CASE)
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
