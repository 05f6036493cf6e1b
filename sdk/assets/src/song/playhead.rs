//! Where a voice has got to in its sample. Some effects ask whether a note has run out.

use super::module::{Trigger, VoiceParameters, VoiceTick};
use super::sample::Sample;

#[derive(Clone)]
pub struct Playhead<'s> {
    samples: &'s [Sample<'s>],
    sample: Option<usize>,
    /// In the stored frames, where a ping-pong loop runs there and back.
    frame: f64,
    trigger: Option<Trigger>,
}

impl<'s> Playhead<'s> {
    pub fn new(samples: &'s [Sample<'s>]) -> Self {
        Self { samples, sample: None, frame: 0.0, trigger: None }
    }

    /// The sample that is sounding, at whatever volume.
    pub fn sample(&self) -> Option<usize> {
        self.sample
    }

    pub fn frame(&self) -> usize {
        self.frame as usize
    }

    /// An offset past the sample's end stops the voice.
    pub fn start(&mut self, sample: usize, offset: usize) {
        if offset != 0 && offset >= self.samples[sample].end() {
            return self.stop();
        }
        self.jump(sample, offset);
    }

    /// Starts at any of the stored frames.
    pub fn jump(&mut self, sample: usize, offset: usize) {
        (self.sample, self.frame) = (Some(sample), offset as f64);
        self.trigger = Some(Trigger::Start { sample, offset });
    }

    /// Goes on with the loop of `sample` when the playing one ends.
    pub fn swap(&mut self, sample: usize) {
        (self.sample, self.trigger) = (Some(sample), Some(Trigger::Swap(sample)));
    }

    pub fn stop(&mut self) {
        (self.sample, self.trigger) = (None, Some(Trigger::Stop));
    }

    /// Ends a tick on which there is no sample.
    pub fn rest(&mut self) -> VoiceTick {
        VoiceTick { trigger: self.trigger.take(), ..VoiceTick::IDLE }
    }

    /// Plays a tick that lasts `seconds`.
    pub fn advance(&mut self, parameters: VoiceParameters, seconds: f64) -> VoiceTick {
        let is_playing = self.sample.is_some();
        self.frame += parameters.rate_hz * seconds;
        if let Some(sample) = self.sample.map(|index| &self.samples[index]) {
            let (start, end) = (sample.loop_range().start as f64, sample.stored_end() as f64);
            match self.frame >= end {
                true if sample.loop_range().is_empty() => self.sample = None,
                true => self.frame = start + (self.frame - start) % (end - start),
                false => {}
            }
        }
        VoiceTick { trigger: self.trigger.take(), is_playing, parameters }
    }
}
