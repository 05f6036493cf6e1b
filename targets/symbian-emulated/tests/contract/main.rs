//! The stream's contract, a sentence at a time, and the player on top of it.

mod player;
mod stream;

use tinpan_symbian::stream::{Callbacks, Capabilities, DevSound, Properties, Stream, Underflow};

const KINDS: [Underflow; 2] = [Underflow::Reported, Underflow::Ignored];
const MONO: Properties = Properties { rate_hz: 16_000, channels: 1 };
const FRAMES_PER_MS: usize = 16;

/// A stream, its client, and hardware that plays 16 kHz.
struct Fixture<C> {
    stream: Stream<'static, DevSound>,
    client: C,
    now: u32,
    /// All that was played, with silence where there was nothing.
    heard: Vec<i16>,
}

impl<C: Callbacks<'static>> Fixture<C> {
    fn new(underflow: Underflow, client: C) -> Self {
        let device = DevSound::new(Capabilities { underflow, max_rate_hz: 96_000, fifo_frames: 0 });
        // The clock wraps early in each test.
        Self { stream: Stream::new(device), client, now: u32::MAX - 50_000, heard: Vec::new() }
    }

    fn run(&mut self) {
        self.stream.run(self.now, &mut self.client);
    }

    /// Time passes while the client's thread is busy.
    fn stall(&mut self, milliseconds: usize) {
        let frames = milliseconds * FRAMES_PER_MS;
        let end = self.heard.len() + frames;
        self.stream.device().take(frames, |samples| self.heard.extend(samples));
        self.heard.resize(end, 0);
        self.now = self.now.wrapping_add(1000 * milliseconds as u32);
    }

    /// Time passes, and the client hears of everything at once.
    fn idle(&mut self, milliseconds: usize) {
        self.run();
        for _ in 0..milliseconds {
            self.stall(1);
            self.run();
        }
    }

    fn sound(&self) -> Vec<i16> {
        self.heard.iter().copied().filter(|&sample| sample != 0).collect()
    }
}
