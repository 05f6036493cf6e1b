//! Puts the linker script where the linker looks, and works out the YM2149's sample table.

use std::path::PathBuf;

/// One channel's output at each volume, as Paulo Simoes measured it on an ST.
const ALONE: [f64; 16] = [
    0.0, 120.0, 251.0, 385.0, 598.0, 840.0, 1258.0, 1725.0, 2536.0, 3483.0, 5151.0, 7054.0,
    10367.0, 14634.0, 22931.0, 34469.0,
];

/// The channels pull one load up side by side, so their conductances add and their levels do not.
/// This share of the supply for one channel at full volume fits his measurements of all three best.
const FULL_SHARE: f64 = 0.3;

/// Samples use this much of the chip's range. Higher up, its steps are too far apart.
const RANGE: f64 = 0.5;

fn level(volumes: [usize; 3]) -> f64 {
    let shares = volumes.map(|volume| FULL_SHARE * ALONE[volume] / ALONE[15]);
    let conductance: f64 = shares.iter().map(|share| share / (1.0 - share)).sum();
    conductance / (1.0 + conductance)
}

/// Loudest first, so that the channels seldom swap roles from one sample to the next.
fn nearest(sample: i8) -> [usize; 3] {
    let wanted = RANGE * level([15; 3]) * (f64::from(sample) + 127.0) / 254.0;
    let all = (0..16).flat_map(|a| (0..=a).flat_map(move |b| (0..=b).map(move |c| [a, b, c])));
    let error = |volumes: &[usize; 3]| (level(*volumes) - wanted).abs();
    all.min_by(|one, other| error(one).total_cmp(&error(other))).unwrap_or_default()
}

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=tinpan-atari-st.ld");
    let volumes: Vec<_> = (0..=u8::MAX).map(|byte| nearest(byte.cast_signed())).collect();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join("ym_volumes.rs"), format!("{volumes:?}"))
}
