//! A module's sample, decoded only if the song plays it.

use std::borrow::Cow;
use std::ops::Range;

use tinpan::sample::{Depth, Layout, SILENCE_8};
use tinpan::tracker::adpcm;

use super::compression;
use super::error::ModuleError;
use super::named::Label;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Signed,
    Unsigned,
    /// Each frame is what to add to the last.
    Delta,
    /// ModPlug's four bits to a frame.
    Adpcm,
    /// Impulse Tracker's. From its version 2.15 the result may be deltas still.
    Compressed {
        is_delta: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopMode {
    Forward,
    /// There and back, with each end played twice.
    PingPong,
    /// There and back, with the last frame played once, as in Impulse Tracker.
    ImpulsePingPong,
}

#[derive(Clone)]
pub struct Sample<'f> {
    /// May stop short. In stereo, all the left comes before all the right.
    pub data: Cow<'f, [u8]>,
    pub coding: Coding,
    pub depth: Depth,
    pub stereo: bool,
    /// As the header has them.
    pub frames: usize,
    pub repeat: Range<usize>,
    pub loop_mode: LoopMode,
    /// So many of the data's first frames play from last to first. `repeat` counts them that way.
    pub reversed_frames: usize,
    /// Why a song that plays it is refused.
    pub fault: Option<ModuleError>,
    pub label: Label<'f>,
}

impl Sample<'_> {
    pub const EMPTY: Self = Self {
        data: Cow::Borrowed(&[]),
        coding: Coding::Signed,
        depth: Depth::Eight,
        stereo: false,
        frames: 0,
        repeat: 0..0,
        loop_mode: LoopMode::Forward,
        reversed_frames: 0,
        fault: None,
        label: Label::NONE,
    };

    /// A 16-bit sample, with a forward loop unless `repeat` is empty.
    pub fn from_frames(frames: &[i16], repeat: Range<usize>) -> Self {
        let data = frames.iter().copied().flat_map(i16::to_le_bytes).collect();
        Self { data, depth: Depth::Sixteen, frames: frames.len(), repeat, ..Self::EMPTY }
    }

    /// The same played backwards from its end. A loop is never left.
    pub fn reversed(&self) -> Self {
        Self { reversed_frames: self.end(), repeat: 0..self.loop_range().len(), ..self.clone() }
    }

    /// The frames that the file really holds.
    fn length(&self) -> usize {
        self.frames.min(match self.coding {
            Coding::Adpcm => adpcm::length(self.data.len()),
            Coding::Compressed { .. } => self.data.len().saturating_mul(8),
            _ => self.data.len() >> self.depth as u8,
        })
    }

    /// Empty if it has none.
    pub fn loop_range(&self) -> Range<usize> {
        self.repeat.start..self.repeat.end.min(self.length())
    }

    /// Where it loops or stops.
    pub fn end(&self) -> usize {
        if self.loop_range().is_empty() { self.length() } else { self.loop_range().end }
    }

    /// A ping-pong loop is stored there and back.
    pub fn stored_end(&self) -> usize {
        self.end()
            + match self.loop_mode {
                LoopMode::Forward => 0,
                LoopMode::PingPong => self.loop_range().len(),
                LoopMode::ImpulsePingPong => self.loop_range().len().saturating_sub(1),
            }
    }

    /// The loop in the stored frames; empty if it has none.
    pub fn stored_loop(&self) -> Range<usize> {
        if self.loop_range().is_empty() { 0..0 } else { self.repeat.start..self.stored_end() }
    }

    /// For a frame of a ping-pong loop, the stored frame that plays it going the other way.
    pub fn mirrored(&self, frame: usize) -> usize {
        let last = self.stored_end() - 1;
        (last + self.repeat.start).saturating_sub(frame).min(last)
    }

    /// `frame`, or for one past a loop's end the place that playing so far would reach.
    pub fn wrapped(&self, frame: usize) -> usize {
        match self.loop_range() {
            repeat if repeat.is_empty() || frame < repeat.end => frame,
            repeat => repeat.start + (frame - repeat.start) % repeat.len(),
        }
    }

    pub fn layout(&self) -> Layout {
        let repeat = self.stored_loop();
        Layout::new(self.stored_end() as u32, repeat.start as u32..repeat.end as u32)
    }

    /// Its frames in mono, up to [`Sample::stored_end`].
    pub fn played(&self) -> Vec<i16> {
        let count = self.end().max(self.reversed_frames);
        let (mut frames, left_bytes) = self.side(&self.data, count);
        if self.stereo {
            let right = self.side(self.data.get(left_bytes..).unwrap_or_default(), count).0;
            frames.iter_mut().zip(right).for_each(|(left, right)| *left = left.midpoint(right));
        }
        frames.resize(count, 0);
        frames[..self.reversed_frames].reverse();
        frames.truncate(self.end());
        (self.end()..self.stored_end()).for_each(|at| frames.push(frames[self.mirrored(at)]));
        frames
    }

    /// Its frames in the mixer's form, in mono.
    pub fn stored(&self, depth: Depth) -> Vec<u8> {
        let frames = self.played();
        let levels = self.layout().sources().map(|at| at.map_or(0, |at| frames[at]));
        match depth {
            Depth::Eight => {
                levels.map(|it| (it.saturating_add(128) >> 8) as u8 ^ SILENCE_8).collect()
            }
            Depth::Sixteen => levels.flat_map(i16::to_le_bytes).collect(),
        }
    }

    /// Up to `count` frames of the side that starts `bytes`, and the bytes that all of it takes.
    fn side(&self, bytes: &[u8], count: usize) -> (Vec<i16>, usize) {
        let widen = |byte: u8| i16::from_le_bytes([0, byte]);
        let mut frames: Vec<i16> = match (self.coding, self.depth) {
            (Coding::Compressed { is_delta }, depth) => {
                let size = compression::size(bytes, self.frames, depth);
                return (compression::decode(bytes, count, depth, is_delta), size);
            }
            (Coding::Adpcm, _) => adpcm::frames(bytes).take(count).map(widen).collect(),
            (_, Depth::Eight) => bytes.iter().copied().take(count).map(widen).collect(),
            (_, Depth::Sixteen) => {
                let words = bytes.as_chunks().0.iter().copied();
                words.take(count).map(i16::from_le_bytes).collect()
            }
        };
        match self.coding {
            Coding::Unsigned => frames.iter_mut().for_each(|frame| *frame ^= i16::MIN),
            Coding::Delta => (1..frames.len())
                .for_each(|at| frames[at] = frames[at].wrapping_add(frames[at - 1])),
            _ => {}
        }
        (frames, self.frames << self.depth as u8)
    }
}
