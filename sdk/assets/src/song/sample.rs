//! A module's sample, decoded only if the song plays it.

use std::ops::Range;

use tinpan::sample::{Depth, Layout, SILENCE_8};
use tinpan::tracker::adpcm;

use super::error::ModuleError;
use super::fields::Fields;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Signed,
    Unsigned,
    /// Each frame is what to add to the last.
    Delta,
    /// ModPlug's four bits to a frame.
    Adpcm,
}

#[derive(Clone)]
pub struct Sample<'f> {
    /// May stop short. In stereo, all the left comes before all the right.
    pub data: Fields<'f>,
    pub coding: Coding,
    pub depth: Depth,
    pub stereo: bool,
    /// As the header has them.
    pub frames: usize,
    pub repeat: Range<usize>,
    pub ping_pong: bool,
    /// Why a song that plays it is refused.
    pub fault: Option<ModuleError>,
}

impl Sample<'_> {
    /// The frames that the file really holds.
    fn length(&self) -> usize {
        self.frames.min(match self.coding {
            Coding::Adpcm => adpcm::length(self.data.0.len()),
            _ => self.data.0.len() >> self.depth as u8,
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
        self.end() + if self.ping_pong { self.loop_range().len() } else { 0 }
    }

    /// `frame`, or for one past a loop's end the place that playing so far would reach.
    pub fn wrapped(&self, frame: usize) -> usize {
        match self.loop_range() {
            repeat if repeat.is_empty() || frame < repeat.end => frame,
            repeat => repeat.start + (frame - repeat.start) % repeat.len(),
        }
    }

    pub fn layout(&self) -> Layout {
        let (repeat, end) = (self.loop_range(), self.stored_end() as u32);
        Layout::new(end, if repeat.is_empty() { 0..0 } else { repeat.start as u32..end })
    }

    /// Its frames in the mixer's form, in mono.
    pub fn stored(&self, depth: Depth) -> Vec<u8> {
        let mut frames = self.side(0);
        if self.stereo {
            let right = self.side(self.frames << self.depth as u8);
            frames.iter_mut().zip(right).for_each(|(left, right)| *left = left.midpoint(right));
        }
        let turn = self.end();
        let sources = self.layout().sources();
        let levels = sources
            .map(|at| at.map_or(0, |at| frames[if at < turn { at } else { 2 * turn - 1 - at }]));
        match depth {
            Depth::Eight => {
                levels.map(|it| (it.saturating_add(128) >> 8) as u8 ^ SILENCE_8).collect()
            }
            Depth::Sixteen => levels.flat_map(i16::to_le_bytes).collect(),
        }
    }

    fn side(&self, at: usize) -> Vec<i16> {
        let bytes = self.data.part(at, usize::MAX).0;
        let widen = |byte: u8| i16::from_le_bytes([0, byte]);
        let mut frames: Vec<i16> = match (self.coding, self.depth) {
            (Coding::Adpcm, _) => adpcm::frames(bytes).take(self.end()).map(widen).collect(),
            (_, Depth::Eight) => bytes.iter().copied().take(self.end()).map(widen).collect(),
            (_, Depth::Sixteen) => {
                let words = bytes.as_chunks().0.iter().copied();
                words.take(self.end()).map(i16::from_le_bytes).collect()
            }
        };
        match self.coding {
            Coding::Unsigned => frames.iter_mut().for_each(|frame| *frame ^= i16::MIN),
            Coding::Delta => (1..frames.len())
                .for_each(|at| frames[at] = frames[at].wrapping_add(frames[at - 1])),
            Coding::Signed | Coding::Adpcm => {}
        }
        frames
    }
}
