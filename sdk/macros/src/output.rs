//! The output that a sound is prepared for.
//!
//! A sound is stored at no more than the mixer's rate. Where a program chooses that rate, it does
//! so in another macro or call, so its source is read to find it.

use std::collections::BTreeSet;
use std::path::Path;

use tinpan::mixer::MIN_RATE;
use tinpan_assets::MAX_PREPARED_RATE_HZ;

/// What a target crate says of its machine: `output(mono | stereo, USUAL_HZ [, HIGHEST_HZ] [, yamaha])`.
#[derive(Clone, Copy)]
pub struct Output {
    /// Whether recorded music keeps two channels by default.
    pub is_stereo: bool,
    pub usual_hz: u32,
    /// If programs choose the rate, the highest that sounds follow.
    pub highest_hz: Option<u32>,
    /// Whether its sound chip plays Yamaha's ADPCM.
    pub has_yamaha: bool,
}

impl Output {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.strip_prefix("output(")?.strip_suffix(')')?.split(',').map(str::trim);
        let is_stereo = parts.next()? == "stereo";
        let usual_hz = number(parts.next()?)?;
        let has_yamaha = parts.clone().any(|part| part == "yamaha");
        Some(Self { is_stereo, usual_hz, highest_hz: parts.next().and_then(number), has_yamaha })
    }

    /// The one rate that `caller`'s source asks for, or else the one that the crate's does, or else
    /// the usual rate.
    pub fn rate_hz(self, caller: Option<&Path>, crate_folder: &Path) -> u32 {
        let Some(highest_hz) = self.highest_hz else { return self.usual_hz };
        let mut rates = BTreeSet::new();
        caller.inspect(|file| add_rates(file, &mut rates));
        if rates.is_empty() {
            add_rates(&crate_folder.join("src"), &mut rates);
        }
        let only = rates.pop_first().filter(|_| rates.is_empty());
        let only = only.map(|rate| rate.min(MAX_PREPARED_RATE_HZ));
        only.filter(|&rate| rate <= highest_hz).unwrap_or(self.usual_hz)
    }
}

fn add_rates(path: &Path, rates: &mut BTreeSet<u32>) {
    if path.extension().is_some_and(|extension| extension == "rs") {
        rates.extend(rates_in(&std::fs::read_to_string(path).unwrap_or_default()));
    } else if !path.is_symlink() {
        let entries = path.read_dir().into_iter().flatten().flatten();
        entries.for_each(|entry| add_rates(&entry.path(), rates));
    }
}

/// The rates of `rate: Hz18157`, of `audio(Hertz::new(16_000))`, and of such a call with a constant.
fn rates_in(source: &str) -> Vec<u32> {
    let code = source.lines().map(|line| line.split("//").next().unwrap_or_default());
    let code: String = code.flat_map(str::split_whitespace).collect();
    // The STE's fast mixer plays sounds at the lower rate.
    let code = code.replace("rate:Hz25033,mixer:Fast", "rate:Hz12517");
    let after =
        |text: &'static str| code.match_indices(text).map(|(at, it)| &code[at + it.len()..]);
    let value = |start: &str| {
        let mut text = start;
        // A constant may name another.
        for _ in 0..4 {
            let name = word(text.strip_prefix("Hertz::new(").unwrap_or(text));
            if let Some(rate) = number(name) {
                return Some(rate);
            }
            let definition = code.split_once(&format!("const{name}:"))?.1;
            text = definition.split_once('=')?.1;
        }
        None
    };
    let named = after("rate:Hz").filter_map(|rest| number(word(rest)));
    let calls =
        after("audio(").chain(after("audio::<").filter_map(|rest| Some(rest.split_once('(')?.1)));
    named.chain(calls.filter_map(value)).filter(|&rate| rate >= MIN_RATE.round()).collect()
}

fn word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

fn number(text: &str) -> Option<u32> {
    text.replace('_', "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_rate_is_found_however_it_is_given() {
        for (source, rates) in [
            ("audio!(gba.sound, voices: 8,\n rate : Hz10512) // rate: Hz31536", &[10_512][..]),
            ("audio!(atari.sound, voices: 6, rate: Hz25033, mixer: Fast)", &[12_517]),
            ("let a: Audio<4> = audio(Hertz::new(22_050));", &[22_050]),
            ("const HZ: u32 = 8000; const R: Hertz = Hertz::new(HZ); audio::<4, _, _>(R)", &[8000]),
            ("audio!(machine.sound, voices: 8); open_stream(Hertz::new(8000)); audio(3)", &[]),
        ] {
            assert_eq!(rates_in(source), rates, "{source}");
        }
    }

    #[test]
    fn the_usual_rate_stands_unless_one_other_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join("src").join(name);
        std::fs::create_dir_all(file("sound")).unwrap();
        let rate = |output: &str| {
            Output::parse(output).unwrap().rate_hz(Some(&file("main.rs")), folder.path())
        };
        assert_eq!(rate("output(mono, 18157, 31536)"), 18_157);
        std::fs::write(file("sound/mod.rs"), "rate: Hz26758").unwrap();
        assert_eq!(rate("output(mono, 18157, 31536)"), 26_758);
        assert_eq!(rate("output(mono, 12517, 25033)"), 12_517);
        assert_eq!(rate("output(stereo, 44100)"), 44_100);
        std::fs::write(file("other.rs"), "rate: Hz10512").unwrap();
        assert_eq!(rate("output(mono, 18157, 31536)"), 18_157);
        std::fs::write(file("main.rs"), "rate: Hz13379").unwrap();
        assert_eq!(rate("output(mono, 18157, 31536)"), 13_379);
    }
}
