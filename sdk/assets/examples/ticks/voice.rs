//! Voices that make no sound, but know where they are.

use tinpan::sample::Shape;
use tinpan::tracker::{Command, Voices};

#[derive(Clone, Copy, Default)]
pub struct Voice {
    pub shape: Option<Shape>,
    /// What a swap has queued.
    next: Option<Option<Shape>>,
    pub frame: f64,
    end: f64,
    /// The tracker's.
    pub channel: usize,
    pub hertz: f64,
    /// From 0 to 64.
    pub volume: f64,
    /// From 0 (left) to 1 (right).
    pub pan: f64,
}

impl Voice {
    pub fn loudness(&self) -> f64 {
        self.shape.map_or(0.0, |_| self.volume)
    }

    pub fn is_one_shot(&self) -> bool {
        self.shape.is_some_and(|shape| shape.loop_frames == 0)
    }

    /// libxmp has no line for the tick in which a sample runs out.
    pub fn ends_within(&self, seconds: f64) -> bool {
        let stops = self.is_one_shot() || matches!(self.next, Some(None));
        stops && self.end - self.frame < self.hertz * seconds + self.frame * 0.01
    }

    /// Whether its last sample would have run out within a hundredth of its length of `frame`.
    pub fn ended_near(&self, frame: f64) -> bool {
        (0.0..self.hertz * 0.002 + self.end * 0.01).contains(&(self.end - frame))
    }

    pub fn advance(&mut self, seconds: f64) {
        self.frame += self.hertz * seconds;
        while self.shape.is_some() && self.frame >= self.end {
            let next = self.next.take().unwrap_or(self.shape);
            self.enter_loop(next, self.frame - self.end);
        }
    }

    fn enter_loop(&mut self, shape: Option<Shape>, frames: f64) {
        self.shape = shape.filter(|shape| shape.loop_frames != 0);
        if let Some(Shape { loop_start, loop_frames, .. }) = self.shape {
            self.frame = f64::from(loop_start) + frames;
            self.end = (loop_start + loop_frames).into();
        }
    }
}

pub struct Ensemble(pub Vec<Voice>);

impl Voices<'_> for Ensemble {
    fn command(&mut self, channel: usize, command: Command) {
        let voice = &mut self.0[channel];
        match command {
            Command::Start { sample, offset } => {
                let shape = *sample.shape();
                (voice.shape, voice.next) = (Some(shape), None);
                (voice.frame, voice.end) = (offset.into(), shape.first_end.into());
                if offset >= shape.first_end {
                    voice.enter_loop(voice.shape, 0.0);
                }
            }
            Command::Swap(sample) => {
                let shape = sample.map(|it| *it.shape()).filter(|shape| shape.loop_frames != 0);
                match voice.shape {
                    Some(_) => voice.next = Some(shape),
                    None => voice.enter_loop(shape, 0.0),
                }
            }
            Command::Stop => (voice.shape, voice.next) = (None, None),
            Command::Pitch(rate) => voice.hertz = f64::from(rate.to_bits()) / 256.0,
            Command::Volume(volume) => voice.volume = f64::from(volume.level()) / 4.0,
            Command::Pan(pan) => voice.pan = f64::from(pan.place() + 128) / 256.0,
        }
    }
}
