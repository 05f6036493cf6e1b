//! Changes a recording's rate without aliasing or images.

use std::f64::consts::PI;
use std::sync::LazyLock;

use tinpan::Hertz;

use crate::sound::Recording;

/// The filter's reach each way, in frames of the lower rate.
const REACH: f64 = 24.0;
/// Of the lower Nyquist frequency; it leaves room for the filter to roll off below that.
const CUTOFF: f64 = 0.88;
const POINTS_A_FRAME: f64 = 1024.0;

/// Moves on by `step` source frames for each new one, or by slightly more so that a loop is still
/// whole frames long and keeps its pitch.
pub fn resample(source: &Recording, step: f64) -> Recording {
    let source_loop = source.loop_range.clone().unwrap_or_default();
    let loop_frames = (source_loop.len() as f64 / step) as u32;
    let step = match loop_frames {
        0 => step,
        _ => source_loop.len() as f64 / f64::from(loop_frames),
    };
    // A frame falls exactly on the loop's start.
    let loop_start = (f64::from(source_loop.start) / step) as u32;
    let first = f64::from(source_loop.start) - f64::from(loop_start) * step;
    let loop_end = loop_start + loop_frames.max(1);
    let frames = ((source.levels.len() as f64 - first) / step).round() as u32;

    let level = |frame: u32| {
        let in_loop = source.loop_range.is_some() && (loop_start..loop_end).contains(&frame);
        filter(first + f64::from(frame) * step, step.max(1.0), |mut at| {
            // Inside the loop, its neighbours are its own other end.
            if in_loop {
                let start = i64::from(source_loop.start);
                at = start + (at - start).rem_euclid(source_loop.len() as i64);
            }
            usize::try_from(at)
                .ok()
                .and_then(|at| source.levels.get(at))
                .map_or(0.0, |&it| it.into())
        })
    };
    Recording {
        levels: (0..frames.max(loop_end)).map(level).collect(),
        rate: Hertz::from_bits((f64::from(source.rate.to_bits()) / step).round() as u32),
        loop_range: source.loop_range.as_ref().map(|_| loop_start..loop_end),
    }
}

/// One side of a sinc under a Blackman window. Lines between its points are right to a millionth.
static RESPONSE: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let point = |index: u32| {
        let angle = PI * f64::from(index) / POINTS_A_FRAME;
        let sinc = if index == 0 { CUTOFF } else { (CUTOFF * angle).sin() / angle };
        sinc * (0.42 + 0.5 * (angle / REACH).cos() + 0.08 * (2.0 * angle / REACH).cos())
    };
    (0..=(REACH * POINTS_A_FRAME) as u32 + 1).map(point).collect()
});

/// The response, centred on source frame `centre`.
fn filter(centre: f64, step: f64, level: impl Fn(i64) -> f64) -> f32 {
    let (response, scale, mut sum) = (&RESPONSE[..], POINTS_A_FRAME / step, 0.0);
    for at in (centre - REACH * step).ceil() as i64..(centre + REACH * step).ceil() as i64 {
        let place = (at as f64 - centre).abs() * scale;
        let index = place as usize;
        let (near, far) = (response[index], response[index + 1]);
        sum += level(at) * (near + (far - near) * (place - index as f64));
    }
    (sum / step) as f32
}
