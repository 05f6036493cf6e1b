//! Sound as every reader gives it.

use std::ops::Range;

use tinpan::{Hertz, LoopDirection};

/// The most frames in a sound: 23 minutes at 48 kHz.
pub const MAX_FRAMES: usize = 64 << 20;

/// Frames from -1 to 1.
#[derive(Clone, Debug)]
pub struct Recording {
    /// One, or left and right. They are equally long, and not empty.
    pub channels: Vec<Vec<f32>>,
    pub rate: Hertz,
    /// Not empty, and inside the frames.
    pub loop_range: Option<Range<u32>>,
    pub direction: LoopDirection,
}

impl Recording {
    /// With no loop. Two channels that differ are kept, and any other number is mixed to one.
    pub fn new(channels: Vec<Vec<f32>>, rate_hz: u32) -> Self {
        let is_stereo = matches!(&channels[..], [left, right] if left != right);
        let channels = if is_stereo || channels.len() == 1 { channels } else { mean(&channels) };
        let direction = LoopDirection::Forward;
        Self { channels, rate: Hertz::new(rate_hz), loop_range: None, direction }
    }

    /// With as much of this loop as is inside it.
    pub fn looping(self, frames: Range<u32>, direction: LoopDirection) -> Self {
        let frames = frames.start..frames.end.min(self.frames());
        // Two frames are the same loop whichever way they are played.
        let direction = if frames.len() > 2 { direction } else { LoopDirection::Forward };
        Self { loop_range: Some(frames).filter(|it| !it.is_empty()), direction, ..self }
    }

    pub fn frames(&self) -> u32 {
        self.channels[0].len() as u32
    }

    pub fn to_mono(&self) -> Self {
        Self { channels: mean(&self.channels), loop_range: self.loop_range.clone(), ..*self }
    }
}

fn mean(channels: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut sums = channels[0].clone();
    for channel in &channels[1..] {
        sums.iter_mut().zip(channel).for_each(|(sum, level)| *sum += level);
    }
    sums.iter_mut().for_each(|sum| *sum /= channels.len() as f32);
    vec![sums]
}
