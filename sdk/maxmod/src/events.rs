//! What the game's event handler is told.

use tinpan_platform::cell::SharedWord;

/// `MMCB_SONGMESSAGE`, `MMCB_SONGFINISHED` and `MMCB_SONGERROR`.
#[derive(Clone, Copy)]
pub enum Message {
    Marker = 0x2A,
    Finished = 0x2B,
    Error = 0x2C,
}

/// `mm_callback`.
type Handler = Option<unsafe extern "C" fn(message: u32, parameter: u32) -> u32>;

static HANDLER: SharedWord = SharedWord::new(0);

/// The messages of one video frame, each with its parameter. It has at most 7 rows, at 512 BPM and
/// twice the tempo.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Events {
    count: usize,
    list: [[u8; 2]; 12],
}

impl Events {
    pub const NONE: Self = Self { count: 0, list: [[0; 2]; _] };

    #[inline(never)]
    pub fn push(&mut self, message: Message, parameter: u8) {
        if let Some(entry) = self.list.get_mut(self.count) {
            *entry = [message as u8, parameter];
            self.count += 1;
        }
    }

    /// Moves them out, if there are any.
    #[inline(always)]
    pub fn take(&mut self) -> Option<Self> {
        (self.count != 0).then(|| Self { count: core::mem::take(&mut self.count), ..*self })
    }

    #[inline(never)]
    pub fn send(&self) {
        for &[message, parameter] in self.list.iter().take(self.count) {
            if let Some(handler) = mmGetEventHandler() {
                // SAFETY: the promise of `mmSetEventHandler`.
                unsafe { handler(message.into(), parameter.into()) };
            }
        }
    }
}

/// # Safety
/// `handler` may be called until another is set.
#[unsafe(no_mangle)]
unsafe extern "C" fn mmSetEventHandler(handler: Handler) {
    HANDLER.set(handler.map_or(0, |function| function as usize));
}

#[unsafe(no_mangle)]
extern "C" fn mmGetEventHandler() -> Handler {
    // SAFETY: the word is 0 or came from such a function.
    unsafe { core::mem::transmute::<usize, Handler>(HANDLER.get()) }
}
