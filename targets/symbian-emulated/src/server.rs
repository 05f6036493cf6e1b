//! The audio server: an active object that owns the stream, the player and the mixer.

use core::cell::{Cell, RefCell};
use core::ptr::NonNull;

use tinpan::mixer::Kernel;
use tinpan::queue::Receiver;
use tinpan_platform::EventQueue;

use crate::mixer::Speakers;
use crate::phone::{ActiveObject, Speaker, micros};
use crate::player::{Player, Source, Status};
use crate::stream::{Properties, Stream};

/// What the player plays.
pub(crate) struct Engine<K, const VOICES: usize> {
    pub audio: tinpan::Audio<'static, K, VOICES>,
    pub commands: Receiver<'static, 'static, VOICES>,
    pub events: EventQueue,
}

impl<S, K, const VOICES: usize> Source for Engine<K, VOICES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = [S]>,
{
    fn properties(&self) -> Properties {
        self.audio.properties()
    }

    fn fill(&mut self, samples: &mut [i16]) {
        self.commands.apply(&mut self.audio);
        self.audio.render_with(S::frames(samples), |event, frame| self.events.push(event, frame));
    }
}

/// What a message can reach.
pub(crate) struct Session<K, const VOICES: usize> {
    pub stream: Stream<'static, Speaker>,
    pub player: Player<'static, Engine<K, VOICES>>,
}

type Message<'m, K, const VOICES: usize> = dyn FnMut(&mut Session<K, VOICES>) + 'm;

pub(crate) struct Server<K: 'static, const VOICES: usize> {
    message: Cell<Option<NonNull<Message<'static, K, VOICES>>>>,
    session: RefCell<Session<K, VOICES>>,
}

impl<K, const VOICES: usize> Server<K, VOICES> {
    pub fn new(session: Session<K, VOICES>) -> Self {
        Self { message: Cell::new(None), session: RefCell::new(session) }
    }

    /// Leaves `message` for the server while `wake` has it run.
    ///
    /// # Safety
    /// The server runs only within `wake` meanwhile, and that run is over when `wake` returns.
    pub unsafe fn send(&self, message: &mut Message<K, VOICES>, wake: impl FnOnce()) {
        type Pointer<'m, K, const VOICES: usize> = NonNull<Message<'m, K, VOICES>>;
        // SAFETY: only the lifetime changes, and the pointer is taken back below.
        let message = unsafe {
            core::mem::transmute::<Pointer<K, VOICES>, Pointer<'static, K, VOICES>>(message.into())
        };
        self.message.set(Some(message));
        wake();
        self.message.set(None);
    }
}

impl<S, K, const VOICES: usize> ActiveObject for Server<K, VOICES>
where
    S: Speakers,
    K: Kernel<Frame = S, Output = [S]>,
{
    fn run(&self) {
        // A message that waits for a frame comes back here through the scheduler.
        let Ok(mut session) = self.session.try_borrow_mut() else { return };
        let session = &mut *session;
        if let Some(mut message) = self.message.take() {
            // SAFETY: its sender is waiting in `send`.
            unsafe { message.as_mut()(session) };
            // Started this late, the first buffer already has the first sound.
            if session.player.status() == Status::Closed {
                session.player.start(&mut session.stream);
            }
        }
        session.stream.run(micros(), &mut session.player);
    }
}
