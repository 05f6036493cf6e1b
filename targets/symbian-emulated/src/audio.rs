//! The game's side of the audio server.

use core::mem::MaybeUninit;

use tinpan::mixer::Kernel;
use tinpan::queue::{Queue, Remote};
use tinpan::sample::Aligned;
use tinpan::{Event, Hertz, LockedAudio};
use tinpan_platform::EventQueue;

use crate::mixer::Speakers;
use crate::phone::{ActiveObject, Rate, Speaker, cpu, scheduler, thread};
use crate::player::{Player, Status};
use crate::server::{Engine, Server, Session};
use crate::stream::{REQUEST_SAMPLES, Stream};

const QUEUE_SIZE: usize = 32;

/// Starts the audio server, and gives an [`Audio`](crate::Audio).
///
/// All but `voices` can be left out; the rest come in this order.
///
/// | Setting | Default | Others |
/// |---|---|---|
/// | `rate` | `Hz16000` | Any [`Rate`](crate::phone::Rate) |
/// | `speakers` | `Stereo` | `Mono` |
/// | `interpolation` | `Linear` | `Nearest` |
/// | `buffer` | 512 frames | 256 to 4096 |
/// | `scheduling` | `Thread` | `ActiveObject` |
///
/// ```no_run
/// # use tinpan_symbian::prelude::*;
/// # fn game(phone: Phone) {
/// let mut audio = audio!(phone.sound, voices: 8, rate: Hz22050, scheduling: ActiveObject);
/// # }
/// ```
#[macro_export]
macro_rules! audio {
    ($speaker:expr, voices: $voices:expr $(, rate: $rate:ident)? $(, speakers: $speakers:ident)?
        $(, interpolation: $interpolation:ident)? $(, buffer: $buffer:expr)?
        $(, scheduling: $scheduling:ident)? $(,)?) => {{
        type Kernel = $crate::mixer::Arm9<
            $crate::__first!($($crate::mixer::$speakers,)? $crate::mixer::Stereo),
            $crate::__first!(
                $($crate::tinpan::mixer::$interpolation,)? $crate::tinpan::mixer::Linear
            ),
        >;
        static mut MEMORY: $crate::AudioMemory<Kernel, { $voices }> = $crate::AudioMemory::new(
            [$($crate::phone::Rate::$rate,)? $crate::phone::Rate::Hz16000][0],
            [$($buffer,)? $crate::player::BUFFER_FRAMES][0],
        );
        let scheduling = [$($crate::Scheduling::$scheduling,)? $crate::Scheduling::Thread][0];
        let speaker: $crate::phone::Speaker = $speaker;
        let memory = &raw mut MEMORY;
        // SAFETY: this takes the only `Speaker`, so it runs once.
        $crate::Audio::new(speaker, unsafe { &mut *memory }, Kernel::new(), scheduling)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first {
    ($first:ty $(, $rest:ty)?) => {
        $first
    };
}

/// Where the audio server runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduling {
    /// In a thread of its own, which pre-empts the game. No game frame is too long for it.
    Thread,
    /// In the game's thread, whenever the game waits for a frame or makes an audio call.
    ActiveObject,
}

/// All the memory that an [`Audio`] needs.
pub struct AudioMemory<K: 'static, const VOICES: usize> {
    rate: Rate,
    frames: usize,
    samples: Aligned<[i16; REQUEST_SAMPLES]>,
    queue: Queue<'static, VOICES, QUEUE_SIZE>,
    server: MaybeUninit<Server<K, VOICES>>,
}

impl<K, const VOICES: usize> AudioMemory<K, VOICES> {
    /// For a `static`, where a buffer of too few or too many `frames` is a compile error.
    pub const fn new(rate: Rate, frames: usize) -> Self {
        assert!(frames >= 256 && frames <= REQUEST_SAMPLES / 2, "a buffer has 256 to 4096 frames");
        Self {
            rate,
            frames,
            samples: Aligned([0; _]),
            queue: Queue::new(),
            server: MaybeUninit::uninit(),
        }
    }
}

/// Music and effects on the phone's speaker. Its calls are those of [`LockedAudio`]: each is a
/// message that the server has answered by the time it returns. The first starts the stream.
pub struct Audio<K: 'static, const VOICES: usize> {
    server: &'static Server<K, VOICES>,
    scheduling: Scheduling,
    remote: Remote<'static, 'static>,
    has_sent: bool,
}

impl<S, K, const VOICES: usize> Audio<K, VOICES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = [S]>,
{
    /// Starts the server. [`audio!`](crate::audio!) calls this.
    pub fn new(
        speaker: Speaker,
        memory: &'static mut AudioMemory<K, VOICES>,
        kernel: K,
        scheduling: Scheduling,
    ) -> Self {
        let AudioMemory { rate, frames, samples, queue, server } = memory;
        let (remote, commands) = queue.split();
        let audio = tinpan::Audio::new(kernel, Hertz::new(*rate as u32));
        let player = Player::new(
            Engine { audio, commands, events: EventQueue::new() },
            &mut samples.0,
            *frames,
        );
        let server = &*server.write(Server::new(Session { stream: Stream::new(speaker), player }));
        match scheduling {
            // SAFETY: the one speaker is gone, so this is the first call. `send` keeps to its rule.
            Scheduling::Thread => unsafe { thread::spawn(server) },
            Scheduling::ActiveObject => scheduler::set_audio(server),
        }
        Self { server, scheduling, remote, has_sent: false }
    }

    /// The queue to the server, for calls that do not wait for it. It takes them before each
    /// buffer.
    pub fn remote(&mut self) -> &mut Remote<'static, 'static> {
        if !self.has_sent {
            self.send(|_| ());
        }
        &mut self.remote
    }

    /// Lets an active object refill the stream. A thread needs no such call.
    pub fn update(&mut self) {
        self.update_with(|_, _| {});
    }

    /// As [`Audio::update`], and tells `on_event` of the song's events since the call before,
    /// each with its frame in the buffer that it was mixed into, as [`EventQueue::pop`] gives it.
    pub fn update_with(&mut self, mut on_event: impl FnMut(Event, usize)) {
        while let Some((event, frame)) = self.send(|session| session.player.source().events.pop()) {
            on_event(event, frame);
        }
    }

    /// How often the speaker has run dry.
    pub fn underruns(&mut self) -> u32 {
        self.send(|session| session.player.underruns())
    }

    /// The frames in a buffer now. Underruns make it longer for a while.
    pub fn buffer_frames(&mut self) -> usize {
        self.send(|session| session.player.buffer_frames())
    }

    /// Where the player is.
    pub fn status(&mut self) -> Status {
        self.send(|session| session.player.status())
    }

    /// Sets the stream's own volume, up to [`MAX_VOLUME`](crate::stream::MAX_VOLUME).
    pub fn set_stream_volume(&mut self, volume: u32) {
        self.send(|session| session.stream.set_volume(volume));
    }

    /// Stops the stream at once, as a game does when it goes to the background. Songs and effects
    /// hold their places.
    pub fn suspend(&mut self) {
        self.send(|Session { stream, player }| {
            player.finish(stream);
            stream.stop(player);
        });
    }

    /// Has the stream play what has been mixed and then stop, which [`Audio::status`] shows.
    pub fn finish(&mut self) {
        self.send(|Session { stream, player }| player.finish(stream));
    }

    /// Starts the stream again, after [`Audio::suspend`], [`Audio::finish`] or a failure.
    pub fn resume(&mut self) {
        self.send(|Session { stream, player }| player.start(stream));
    }

    /// Symbian's `SendReceive`.
    pub(crate) fn send<R>(&mut self, call: impl FnOnce(&mut Session<K, VOICES>) -> R) -> R {
        let (mut call, mut answer) = (Some(call), None);
        let message = &mut |session: &mut _| answer = call.take().map(|call| call(session));
        // SAFETY: only this thread runs an active object. A server's thread cannot break in while
        // interrupts are off, and `signal` returns once it is waiting again.
        unsafe {
            match self.scheduling {
                Scheduling::Thread => cpu::masked(|| self.server.send(message, thread::signal)),
                Scheduling::ActiveObject => self.server.send(message, || self.server.run()),
            }
        }
        self.has_sent = true;
        answer.expect("the server is idle whenever its client runs")
    }
}

impl<S, K, const VOICES: usize> LockedAudio<'static, VOICES> for Audio<K, VOICES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = [S]>,
{
    type Kernel = K;

    fn lock<R>(&mut self, calls: impl FnOnce(&mut tinpan::Audio<'static, K, VOICES>) -> R) -> R {
        self.send(|session| {
            let Engine { audio, commands, .. } = session.player.source();
            // What was queued was asked for first.
            commands.apply(audio);
            calls(audio)
        })
    }
}
