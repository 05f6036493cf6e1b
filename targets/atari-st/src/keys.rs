//! The keyboard.

use core::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use crate::interrupts::Source;
use crate::registers::{KEYBD, KEYCTL, MIDI};

/// A key, named for its place on a US keyboard. Its value is its scan code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
#[rustfmt::skip]
pub enum Key {
    Escape = 0x01, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
    Minus, Equals, Backspace,
    Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Return,
    Control, A, S, D, F, G, H, J, K, L, Semicolon, Quote, Backquote,
    LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift,
    Alternate = 0x38, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10,
    Home = 0x47, Up, Left = 0x4b, Right = 0x4d, Down = 0x50, Insert = 0x52, Delete,
    Undo = 0x61, Help, Enter = 0x72,
}

/// A bit for each scan code.
type KeySet = [AtomicU8; 16];

const NO_KEY: u8 = 0;
const REPORT_JOYSTICK_EVENTS: u8 = 0x14;

/// What the handler keeps: the keys that are down, and those that went down since the last latch.
static DOWN: KeySet = [const { AtomicU8::new(0) }; _];
static STRUCK: KeySet = [const { AtomicU8::new(0) }; _];
static EXIT_KEY: AtomicU8 = AtomicU8::new(Key::Escape as u8);
/// The header of a joystick's packet that is under way, or 0.
#[cfg(target_arch = "m68k")]
static PACKET: AtomicU8 = AtomicU8::new(0);
static JOYSTICK: AtomicU8 = AtomicU8::new(0);
/// What the handler calls after each change, or 0.
static WATCHER: AtomicUsize = AtomicUsize::new(0);

static PRESSED: KeySet = [const { AtomicU8::new(0) }; _];
static HELD: KeySet = [const { AtomicU8::new(0) }; _];
static HELD_BEFORE: KeySet = [const { AtomicU8::new(0) }; _];

/// A bit for each latch that is still needed before the sets above stand still.
static UNSETTLED: AtomicU8 = AtomicU8::new(0);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("keys.s"),
    down = sym DOWN,
    struck = sym STRUCK,
    exit_key = sym EXIT_KEY,
    packet = sym PACKET,
    joystick = sym JOYSTICK,
    watcher = sym WATCHER,
    unsettled = sym UNSETTLED,
    GPIP = const crate::registers::GPIP.address(),
    KEYCTL = const KEYCTL.address(),
    KEYBD = const KEYBD.address(),
    MIDI = const MIDI.address(),
);

unsafe extern "C" {
    fn tinpan_st_on_key();
    fn tinpan_st_clear_bits(byte: *mut u8, bits: u32);
}

/// Sends commands to the keyboard's own processor.
fn send(commands: &[u8]) {
    const READY_TO_SEND: u8 = 1 << 1;
    for &command in commands {
        while KEYCTL.read() & READY_TO_SEND == 0 {}
        KEYBD.write(command);
    }
}

/// An ACIA with an unread byte holds its line low, and the MFP only sees edges.
fn drain() {
    KEYCTL.read();
    KEYBD.read();
    MIDI.read();
}

/// Leaves only keys to come, once any packet that is under way has ended.
pub(crate) fn silence_mouse() {
    const DISABLE_MOUSE: u8 = 0x12;
    const DISABLE_JOYSTICKS: u8 = 0x1a;
    send(&[DISABLE_MOUSE, DISABLE_JOYSTICKS]);
}

pub(crate) fn start() {
    /// What TOS chooses too: 8 bits at 7812 baud, with an interrupt for each byte received.
    const USUAL_MODE: u8 = 0x96;
    KEYCTL.write(USUAL_MODE);
    // SAFETY: it is a handler, and this is part of taking over.
    unsafe { Source::Keyboard.enable(tinpan_st_on_key) };
    drain();
}

pub(crate) fn stop() {
    const REPORT_RELATIVE_MOUSE: u8 = 0x08;
    drain();
    send(&[REPORT_JOYSTICK_EVENTS, REPORT_RELATIVE_MOUSE]);
}

/// Turns the joystick on, and has the interrupt call `watcher` after each change of it or of a key.
pub(crate) fn watch(watcher: extern "C" fn()) {
    WATCHER.store(watcher as usize, Relaxed);
    send(&[REPORT_JOYSTICK_EVENTS]);
}

/// Whether `key` is down at this moment.
#[inline]
pub(crate) fn is_down(key: Key) -> bool {
    contains(&DOWN, key)
}

/// The state of the joystick in port 1 at this moment.
pub(crate) fn joystick() -> u8 {
    JOYSTICK.load(Relaxed)
}

/// Reads the keys for the frame that starts now.
#[inline]
pub(crate) fn latch() {
    if UNSETTLED.load(Relaxed) != 0 {
        latch_changes();
    }
}

#[inline(never)]
fn latch_changes() {
    // SAFETY: it is an atomic's own byte.
    unsafe { tinpan_st_clear_bits(UNSETTLED.as_ptr(), 1 << UNSETTLED.load(Relaxed).ilog2()) };
    for index in 0..HELD.len() {
        let struck = STRUCK[index].load(Relaxed);
        // SAFETY: as above.
        unsafe { tinpan_st_clear_bits(STRUCK[index].as_ptr(), struck.into()) };
        PRESSED[index].store(struck, Relaxed);
        HELD_BEFORE[index].store(HELD[index].load(Relaxed), Relaxed);
        HELD[index].store(DOWN[index].load(Relaxed) | struck, Relaxed);
    }
}

fn contains(set: &KeySet, key: Key) -> bool {
    set[key as usize / 8].load(Relaxed) >> (key as u8 % 8) & 1 != 0
}

/// The keys as they were when [`VBlank::wait`](crate::VBlank::wait) or a display's `present` last
/// returned. A tap that is over by then still counts as held for that frame.
#[derive(Debug)]
pub struct Keys(pub(crate) ());

impl Keys {
    /// Whether `key` is down.
    pub fn is_held(&self, key: Key) -> bool {
        contains(&HELD, key)
    }

    /// Whether `key` went down since the frame before.
    pub fn just_pressed(&self, key: Key) -> bool {
        contains(&PRESSED, key)
    }

    /// Whether `key` came up since the frame before.
    pub fn just_released(&self, key: Key) -> bool {
        !contains(&HELD, key) && contains(&HELD_BEFORE, key)
    }

    /// Chooses the key that returns to the desktop whatever the program is doing. It is
    /// [`Key::Escape`] at first.
    pub fn set_exit_key(&mut self, key: Option<Key>) {
        EXIT_KEY.store(key.map_or(NO_KEY, |key| key as u8), Relaxed);
    }
}
