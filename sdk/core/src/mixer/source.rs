//! What an effect's voice reads, and what it does at the end of that.

use super::Lane;
use super::stream::Stream;
use crate::Sound;
use crate::recorded::yamaha::IS_PLAYED;

#[derive(Clone, Copy, Debug)]
pub(super) enum Source<'a> {
    /// The part of a sound that can loop.
    Body(&'a Sound<'a>),
    /// The part that runs into silence.
    Release(&'a Sound<'a>),
    /// A sound that only hardware can read.
    Adpcm(&'a Sound<'a>),
    Stream(Stream),
}

impl<'a> Source<'a> {
    pub(super) fn is_stream(&self) -> bool {
        matches!(self, Self::Stream(_))
    }

    pub(super) fn start(&mut self, lane: &mut Lane, looping: bool) {
        match *self {
            Self::Body(sound) | Self::Release(sound) => self.place(sound, lane, 0, looping),
            Self::Adpcm(_) if !IS_PLAYED => {}
            Self::Adpcm(sound) => {
                (lane.flags, lane.cursor) = (Lane::ADPCM, sound.body.address(0));
                self.set_looping(lane, looping);
            }
            Self::Stream(stream) => stream.start(lane),
        }
    }

    pub(super) fn set_looping(&mut self, lane: &mut Lane, looping: bool) {
        match *self {
            // It is looping already, perhaps on its way backwards.
            Self::Body(_) if looping && lane.rewind != 0 => {}
            Self::Body(sound) => {
                let index = sound.source_frame(lane.frames_past(sound.body.address(0)));
                self.place(sound, lane, index, looping);
            }
            Self::Release(sound) => {
                let index = sound.release_start() + lane.frames_past(sound.release.address(0));
                self.place(sound, lane, index, looping);
            }
            Self::Adpcm(_) if !IS_PLAYED => {}
            Self::Adpcm(sound @ Sound { body, .. }) => {
                let loop_end = body.address(body.shape().first_end);
                (lane.end, lane.rewind) = if looping && lane.cursor < loop_end {
                    (loop_end, body.shape().loop_frames)
                } else {
                    (body.address(sound.frames()), 0)
                };
            }
            Self::Stream(_) => {}
        }
    }

    /// Moves `lane` on from its end. True if the effect is over.
    #[inline(never)]
    pub(super) fn follow_end(&mut self, lane: &mut Lane) -> bool {
        match *self {
            Self::Body(sound) => {
                self.place(sound, lane, lane.frames_past(sound.body.address(0)), false);
            }
            Self::Release(_) | Self::Adpcm(_) => lane.flags = Lane::IDLE,
            Self::Stream(_) => Stream::starve(lane),
        }
        lane.is_idle()
    }

    /// Puts `lane` at frame `index` of the recording.
    fn place(&mut self, sound: &'a Sound<'a>, lane: &mut Lane, index: u32, looping: bool) {
        let (Sound { body, release, .. }, release_start) = (sound, sound.release_start());
        let (part, index, end, rewind) = if looping && index < body.shape().first_end {
            (body, index, body.shape().end(), body.shape().unrolled_frames)
        } else if index < release_start {
            (body, index, release_start, 0)
        } else {
            (release, index - release_start, release.shape().end(), 0)
        };
        *self = if core::ptr::eq(part, body) { Self::Body(sound) } else { Self::Release(sound) };
        lane.enter(part.depth(), part.address(index), part.address(end), rewind);
    }
}
