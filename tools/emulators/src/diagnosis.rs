//! Says why a run ended badly, in the names and lines of the program's source.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use tinpan_build::elf::Elf;
use tinpan_build::{Image, files};

use crate::places::{Owner, Place, Places};
use crate::transcript::{Ending, Transcript};

const FUNCTIONS_SHOWN: usize = 3;

/// Turns a bad ending into an error that starts with its kind.
pub fn check(image: &Image, transcript: &Transcript) -> Result<()> {
    // A desktop program's file is of another kind, and its faults have no addresses.
    let with_places = |describe: &dyn Fn(&Places) -> String| {
        Some(describe(&Places::of(&Elf::parse(&files::read(&image.elf).ok()?).ok()?)))
    };
    let frame = || anyhow::Ok(transcript.reports("frame")?.len() + 1);
    match &transcript.ending {
        Ending::Crash(cause) => {
            bail!("crash: {}", with_places(&|places| named(cause, places)).unwrap_or(cause.clone()))
        }
        Ending::Stall { seconds, samples } => bail!(
            "hang: frame {} has not ended after {seconds:.0} s. The program was in:{}",
            frame()?,
            with_places(&|places| shares(samples, places)).unwrap_or_default()
        ),
        Ending::Hang(limit) => bail!("hang: frame {} has not ended within {limit}", frame()?),
        _ if transcript.reports("boot")?.len() > 1 => {
            bail!("crash: the program started again, as it does after a jump to address 0")
        }
        other => other.check(),
    }
}

/// Follows the address after `at` or `near` with its place. The return address after `, called
/// from` becomes a place too, unless the first is in the game's own code already.
fn named(cause: &str, places: &Places) -> String {
    let Some((before, address, after)) = [" at 0x", " near 0x"].iter().find_map(|word| {
        let start = cause.rfind(word)? + word.len();
        let (address, after) = split_address(&cause[start..])?;
        Some((&cause[..cause.len() - after.len()], address, after))
    }) else {
        return cause.to_owned();
    };
    let place = places.at(address);
    let (caller, after) = match after.strip_prefix(", called from 0x").and_then(split_address) {
        // The call is just before where it returns to. Bit 0 marks Thumb code.
        Some((link, after)) => (places.at((link & !1).wrapping_sub(2)), after),
        None => (None, after),
    };
    let caller = caller.filter(|caller| place.as_ref().is_none_or(|it| caller.owner < it.owner));
    let place = place.map(|place| format!(" in {place}")).unwrap_or_default();
    let caller = caller.map(|caller| format!(", called from {caller}")).unwrap_or_default();
    format!("{before}{place}{caller}{after}")
}

fn split_address(text: &str) -> Option<(u32, &str)> {
    let digits = text.find(|letter: char| !letter.is_ascii_hexdigit()).unwrap_or(text.len());
    Some((u32::from_str_radix(&text[..digits], 16).ok()?, &text[digits..]))
}

/// A line for each of the functions that most samples fell in, with its busiest source line. The
/// game's own is always among them, since interrupts can take more time than the loop that hangs.
fn shares(samples: &[u32], places: &Places) -> String {
    let mut functions = BTreeMap::<_, BTreeMap<Option<Place>, usize>>::new();
    for place in samples.iter().map(|&address| places.at(address)) {
        let function = place.as_ref().map(|place| place.function.clone());
        *functions.entry(function).or_default().entry(place).or_default() += 1;
    }
    let mut rows: Vec<_> = (functions.into_values())
        .map(|lines| {
            let count: usize = lines.values().sum();
            let has_line = |place: &Option<Place>| place.as_ref().is_some_and(Place::has_line);
            let busiest = lines.into_iter().max_by_key(|(place, count)| (has_line(place), *count));
            (count, busiest.and_then(|line| line.0))
        })
        .collect();
    rows.sort_by(|one, other| other.cmp(one));
    let own = rows.iter().position(|row| row.1.as_ref().is_some_and(|it| it.owner == Owner::Game));
    (rows.iter().enumerate())
        .map(|(index, (count, place))| (index, 100 * count / samples.len(), place))
        .filter(|&(index, share, _)| Some(index) == own || index < FUNCTIONS_SHOWN && share >= 10)
        .map(|(_, share, place)| match place {
            Some(place) => format!("\n{share:>4}%  {place}"),
            None => format!("\n{share:>4}%  the firmware, or memory outside the program"),
        })
        .collect()
}
