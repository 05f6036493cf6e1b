//! Whether a song kept time with the machine's clock.

use anyhow::{Context, Result, ensure};
use tinpan::Song;
use tinpan::tracker::{Command, MAX_CHANNELS, Player, Voices};

use tinpan_emulators::playback::field;
use tinpan_emulators::transcript::Fields;

/// How much later rows came in the last tenth of the `frames` than in the first.
///
/// A row is reported at the end of the frame in which it was mixed, so the least delay among many
/// rows is the one that owes nothing to the frame rate.
pub(super) fn drift_ms(song: &Song, frames: &[Fields], clock_hz: f64) -> Result<f64> {
    let mut due = row_seconds(song)?;
    let (mut now, mut delays) = (0.0, Vec::new());
    for frame in frames {
        now += field(frame, "period_cycles")? as f64 / clock_hz;
        for _ in 0..field(frame, "rows")? {
            delays.push(now - due.next().context("tempo: there were more rows than the song has")?);
        }
    }
    let next = due.next().unwrap_or(now);
    ensure!(now - next < 1.0, "tempo: no row came after {next:.1} s");
    let tenth = delays.len().div_ceil(10);
    let least = |delays: &[f64]| delays.iter().copied().fold(f64::INFINITY, f64::min);
    Ok(1000.0 * (least(&delays[delays.len() - tenth..]) - least(&delays[..tenth])))
}

/// When each row starts, by the song's tempo alone.
fn row_seconds<'a>(song: &Song<'a>) -> Result<impl Iterator<Item = f64> + use<'a>> {
    struct Unheard;
    impl Voices<'_> for Unheard {
        fn command(&mut self, _: usize, _: Command) {}
    }
    let (mut player, mut now) = (Player::<MAX_CHANNELS>::new(), 0.0);
    player.start(song)?;
    let ticks = std::iter::from_fn(move || {
        let start = now;
        now += 2.5 / f64::from(player.tick(&mut Unheard)?);
        Some((player.position().tick == 0).then_some(start))
    });
    Ok(ticks.flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 100 s in frames of a millisecond, with a row in one of every `every`.
    fn drift_of(every: impl Fn(u64) -> bool) -> Result<f64> {
        let file =
            tinpan_assets::SongFile::load(tinpan_build::files::sdk_root().join("assets/4ch.mod"))?;
        let frame =
            |at| Fields::from([("period_cycles".into(), 1), ("rows".into(), every(at).into())]);
        drift_ms(&file.song(), &Vec::from_iter((0..100_000).map(frame)), 1000.0)
    }

    #[test]
    fn a_slow_song_and_one_that_stops_are_noticed() {
        assert!(drift_of(|at| at % 120 == 0).unwrap().abs() < 0.01);
        let a_thousandth_slow = drift_of(|at| at * 1000 % 120_120 < 1000).unwrap();
        assert!((89.0..91.0).contains(&a_thousandth_slow), "{a_thousandth_slow}");
        assert!(drift_of(|at| at % 120 == 0 && at < 50_000).is_err());
    }
}
