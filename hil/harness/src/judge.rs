//! From a case's transcript to its figures, or to the reason why it failed.

use anyhow::{Context, Result, ensure};

use crate::results::Figures;
use tinpan_emulators::transcript::{Ending, Fields, Transcript};

pub(crate) fn judge(transcript: &Transcript, expected_hash: Option<u32>) -> Result<Figures> {
    transcript.ending.check()?;
    ensure!(transcript.ending == Ending::Done, "the run was stopped before @done");
    let mut fields = Fields::new();
    for (key, value) in transcript.reports("result")?.into_iter().flatten() {
        ensure!(!fields.contains_key(&key), "bad report: {key} is given twice");
        fields.insert(key, value);
    }
    if let Some(expected) = expected_hash {
        let hash = *fields.get("hash").context("checksum: the image reported none")?;
        ensure!(hash == u64::from(expected), "checksum: {hash:#010x}, expected {expected:#010x}");
    }
    figures(&fields)
}

fn figures(fields: &Fields) -> Result<Figures> {
    let quotient = |scale: f64, dividend: &str, divisors: &[&str]| {
        let Some(&value) = fields.get(dividend) else { return Ok(None) };
        let mut quotient = scale * value as f64;
        for &divisor in divisors {
            let by = (fields.get(divisor).filter(|&&by| by > 0))
                .with_context(|| format!("bad report: {dividend} needs {divisor} above 0"))?;
            quotient /= *by as f64;
        }
        anyhow::Ok(Some(quotient))
    };
    ensure!(fields.get("cycles") != Some(&0), "bad report: no cycles were counted");
    // A song has cycles, for its speed-up, but no steady number of voices to divide them by.
    let has_items = fields.contains_key("items");
    Ok(Figures {
        cycles_per_item: if has_items { quotient(1.0, "cycles", &["items"])? } else { None },
        speedup: quotient(1.0, "portable_cycles", &["cycles"])?,
        load_mean_pct: quotient(100.0, "busy", &["periods", "period_cycles"])?,
        load_peak_pct: quotient(100.0, "peak", &["period_cycles"])?,
        fps: quotient(1e6, "pictures", &["microseconds"])?,
        underruns: fields.get("underruns").copied(),
        delay_ms: quotient(0.001, "delay_us", &[])?,
        error_pct: quotient(100.0, "error", &["error_scale"])?,
        code_bytes: fields.get("code_bytes").copied(),
        ram_bytes: fields.get("ram_bytes").copied(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcript(lines: &[&str], ending: Ending) -> Transcript {
        Transcript { lines: lines.iter().map(|&line| line.into()).collect(), ending }
    }

    #[test]
    fn figures_come_from_all_result_lines() {
        let lines = [
            "@result hash=7 cycles=900 items=100 portable_cycles=2700",
            "INFO @result cycles=1",
            "@result busy=500 peak=80 periods=10 period_cycles=1000 underruns=0 code_bytes=12",
        ];
        let expected = Figures {
            cycles_per_item: Some(9.0),
            speedup: Some(3.0),
            load_mean_pct: Some(5.0),
            load_peak_pct: Some(8.0),
            underruns: Some(0),
            code_bytes: Some(12),
            ..Figures::default()
        };
        assert_eq!(judge(&transcript(&lines, Ending::Done), Some(7)).unwrap(), expected);
    }

    #[test]
    fn a_doubtful_report_fails() {
        for (line, cause) in [
            ("@result hash=8", "checksum: 0x00000008, expected 0x00000007"),
            ("@result hash=0x100000007", "checksum"),
            ("@result", "checksum: the image reported none"),
            ("@result hash=7 cycles=5 items=0", "cycles needs items"),
            ("@result hash=7 cycles=0 items=5", "no cycles"),
        ] {
            let error = judge(&transcript(&[line], Ending::Done), Some(7)).unwrap_err();
            assert!(error.to_string().contains(cause), "{line}: {error}");
        }
        let twice = transcript(&["@result hash=8", "@result hash=7"], Ending::Done);
        assert!(judge(&twice, Some(7)).is_err());
    }

    #[test]
    fn a_right_checksum_does_not_excuse_a_bad_ending() {
        for ending in [Ending::Stopped, Ending::Hang("1 s".into()), Ending::Crash("fault".into())] {
            assert!(judge(&transcript(&["@result hash=7"], ending), Some(7)).is_err());
        }
    }
}
