//! Changes a recording's rate without aliasing or images.

use std::f64::consts::PI;
use std::ops::Range;

use tinpan::{Hertz, LoopDirection};

use super::recording::Recording;

/// The filter's reach each way, in frames of the lower rate.
const REACH: f64 = 24.0;
/// Of the lower Nyquist frequency; it leaves room for the filter to roll off below that.
const CUTOFF: f64 = 0.88;
/// The places between two frames of the lower rate for which the filter is worked out.
const PHASES: f64 = 2048.0;
/// Sums that are kept apart, so that the compiler can add them side by side.
const LANES: usize = 8;

/// A loop has to be whole frames long. One of this many new frames or more is stretched by the
/// missing part of a frame, over its last so many, which bends them by under a cent. A shorter one
/// changes the rate.
const LONG_LOOP: u32 = 1024;

/// Where the new frames lie in the source.
pub struct Plan {
    /// How many there are.
    pub frames: u32,
    /// Their loop, or all of them.
    pub new_loop: Range<u32>,
    source_loop: Option<Range<u32>>,
    first: f64,
    step: f64,
    stretch: f64,
}

impl Plan {
    /// Moves on by `step` source frames for each new one. For a short loop it moves by slightly
    /// more, so that the loop keeps its pitch.
    pub fn new(source: &Recording, step: f64) -> Self {
        let range = source.loop_range.clone().unwrap_or(0..source.frames());
        let repeats = source.loop_range.is_some() || is_sustained(source);
        // A ping-pong loop turns round on its last frame, so it spans one frame less.
        let turn = u32::from(source.direction == LoopDirection::PingPong);
        let (start, span) = (f64::from(range.start), f64::from(range.end - range.start - turn));
        let (step, new_span) = match (span / step) as u32 {
            short @ 1..LONG_LOOP if repeats => (span / f64::from(short), short),
            _ => (step, (span / step).round().max(1.0) as u32),
        };
        let is_long = new_span >= LONG_LOOP;
        let stretch = if repeats && is_long { span - f64::from(new_span) * step } else { 0.0 };
        let loop_start = (start / step) as u32;
        let new_loop = loop_start..loop_start + new_span + turn;
        // A frame falls exactly on the start of a loop, unless it is a long one that runs forwards.
        let is_free = is_long && source.direction == LoopDirection::Forward;
        let first = if is_free { 0.0 } else { start - f64::from(loop_start) * step };
        let frames = ((f64::from(source.frames()) - first - stretch) / step).round() as u32;
        let source_loop = repeats.then_some(range);
        Self { frames: frames.max(new_loop.end), new_loop, source_loop, first, step, stretch }
    }

    fn place(&self, frame: u32) -> f64 {
        let stretched = (frame + LONG_LOOP).saturating_sub(self.new_loop.end).min(LONG_LOOP);
        let bend = self.stretch * f64::from(stretched) / f64::from(LONG_LOOP);
        self.first + f64::from(frame) * self.step + bend
    }
}

/// The recording as a [`Plan`] for `step` has it.
pub fn resample(source: &Recording, step: f64) -> Recording {
    let plan = Plan::new(source, step);
    let (filter, direction) = (Filter::new(plan.step.max(1.0)), source.direction);
    let channel = |levels: &Vec<f32>| {
        let level = |frame: u32| {
            let inside = plan.source_loop.clone().filter(|_| plan.new_loop.contains(&frame));
            filter.apply(plan.place(frame), levels, inside, direction == LoopDirection::PingPong)
        };
        (0..plan.frames).map(level).collect()
    };
    Recording {
        channels: source.channels.iter().map(channel).collect(),
        rate: Hertz::from_bits((f64::from(source.rate.to_bits()) / plan.step).round() as u32),
        loop_range: source.loop_range.as_ref().map(|_| plan.new_loop),
        direction,
    }
}

/// Whether it ends about as loud as it starts. If it has no loop it may then be meant to repeat
/// whole, and its ends are filtered as each other's neighbours so that they join.
fn is_sustained(source: &Recording) -> bool {
    let frames = source.frames() as usize;
    let length = (source.rate.round() as usize / 50).clamp(1, frames.div_ceil(2));
    let mixed = |frame: usize| source.channels.iter().map(|levels| levels[frame]).sum::<f32>();
    let power = |part: Range<usize>| part.map(|frame| mixed(frame).powi(2)).sum::<f32>();
    let (start, end) = (power(0..length), power(frames - length..frames));
    start.max(end) < 16.0 * start.min(end)
}

/// A sinc under a Blackman window, for each phase.
struct Filter {
    weights: Vec<f32>,
    /// Source frames under it: a multiple of `LANES`, with half of them after its centre.
    width: usize,
    phases: usize,
}

impl Filter {
    /// For a lower rate at which a frame is `stride` source frames long.
    fn new(stride: f64) -> Self {
        let width = (2 * (REACH * stride).ceil() as usize).next_multiple_of(LANES);
        let phases = (PHASES / stride).ceil() as usize;
        let weight = |index: usize| {
            let centre = (width / 2 - 1) as f64 + (index / width) as f64 / phases as f64;
            let angle = PI * ((index % width) as f64 - centre) / stride;
            let sinc = if angle == 0.0 { CUTOFF } else { (CUTOFF * angle).sin() / angle };
            let window = 0.42 + 0.5 * (angle / REACH).cos() + 0.08 * (2.0 * angle / REACH).cos();
            if angle.abs() < PI * REACH { (sinc * window / stride) as f32 } else { 0.0 }
        };
        Self { weights: (0..width * phases).map(weight).collect(), width, phases }
    }

    /// The level at `place`. Inside a loop, the neighbours of its ends are what is played next.
    fn apply(&self, place: f64, levels: &[f32], inside: Option<Range<u32>>, mirrors: bool) -> f32 {
        let fine = (place * self.phases as f64).round() as usize;
        let weights = &self.weights[fine % self.phases * self.width..][..self.width];
        let first = (fine / self.phases + 1) as i64 - (self.width / 2) as i64;
        let under = first..first + self.width as i64;
        let plain = inside.clone().unwrap_or(0..levels.len() as u32);
        let (start, length) = (i64::from(plain.start), plain.len() as i64);
        if start <= under.start && under.end <= start + length {
            return dot(weights, &levels[first as usize..][..self.width]);
        }
        let level = |at: i64| {
            let at = match inside {
                None => at,
                Some(_) if mirrors => {
                    let last = length - 1;
                    start + last - ((at - start).rem_euclid(2 * last) - last).abs()
                }
                Some(_) => start + (at - start).rem_euclid(length),
            };
            usize::try_from(at).ok().and_then(|at| levels.get(at)).copied().unwrap_or(0.0)
        };
        dot(weights, &under.map(level).collect::<Vec<_>>())
    }
}

fn dot(weights: &[f32], levels: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in weights.as_chunks::<LANES>().0.iter().zip(levels.as_chunks::<LANES>().0) {
        // Macros are compiled without optimisation, and then a `for` costs several times this.
        let mut lane = 0;
        while lane < LANES {
            sums[lane] += a[lane] * b[lane];
            lane += 1;
        }
    }
    sums.iter().sum()
}
