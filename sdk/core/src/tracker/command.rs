//! What the tracker asks of its voices.

use crate::sample::Sample;
use crate::{Hertz, Pan, Volume};

/// One change to one channel's voice. Pitch, volume and pan hold until they are next sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Play `sample` from frame `offset`. From its first end on, that is the start of its loop,
    /// or silence if it has none.
    Start {
        /// What to play.
        sample: Sample<'a>,
        /// The first frame.
        offset: u32,
    },
    /// When the playing sample or its loop next ends, go on with this sample's loop, or with
    /// silence if it has none. A silent voice does so at once.
    Swap(Option<Sample<'a>>),
    /// Fall silent.
    Stop,
    /// Sample frames per second.
    Pitch(Hertz),
    /// Loudness.
    Volume(Volume),
    /// Place between the speakers.
    Pan(Pan),
}

/// Receives the tracker's commands: a mixer, a test's log or a hash.
pub trait Voices<'a> {
    /// Applies `command` to the voice of `channel`.
    fn command(&mut self, channel: usize, command: Command<'a>);

    /// Starts a note: [`Command::Start`], [`Command::Volume`] and [`Command::Pan`] in one call,
    /// which a mixer does in less time than the three.
    #[inline]
    fn note(&mut self, channel: usize, sample: Sample<'a>, offset: u32, volume: Volume, pan: Pan) {
        self.command(channel, Command::Start { sample, offset });
        self.command(channel, Command::Volume(volume));
        self.command(channel, Command::Pan(pan));
    }

    /// The song has reached a marker, which makes no sound.
    fn marker(&mut self, _value: u8) {}
}
