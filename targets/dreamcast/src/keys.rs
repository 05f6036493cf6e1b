//! The controller in port A, over the Maple bus.

use crate::cache::{self, CacheAligned};
use crate::registers::*;
use crate::vblank;

/// A button. `L` and `R` are the triggers, held past half way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    B = 1,
    A,
    Start,
    Up,
    Down,
    Left,
    Right,
    Y = 9,
    X,
    R = 16,
    L,
}

const DEVICE_REQUEST: u32 = 1;
const DEVICE_STATUS: u8 = 5;
const DATA_TRANSFER: u8 = 8;
const GET_CONDITION: u32 = 9;
const CONTROLLER_FUNCTION: u32 = 0x0100_0000;

#[derive(Clone, Copy)]
struct Condition {
    held: u32,
    triggers: [u8; 2],
    stick: [i8; 2],
}

impl Condition {
    const AT_REST: Self = Self { held: 0, triggers: [0; 2], stick: [0; 2] };

    fn from_words(buttons: u32, axes: u32) -> Self {
        let ([_, _, right, left], [x, y, ..]) = (buttons.to_le_bytes(), axes.to_le_bytes());
        let pulled = |trigger: u8, key| u32::from(trigger >> 7) << key as u8;
        Self {
            held: !buttons & 0xFFFF | pulled(right, Key::R) | pulled(left, Key::L),
            triggers: [left, right],
            stick: [x, y].map(|axis| (axis ^ 0x80).cast_signed()),
        }
    }
}

struct Port {
    command: CacheAligned<[u32; 4]>,
    /// As long as any device's reply can be.
    reply: CacheAligned<[u32; 256]>,
    is_waiting: bool,
    is_connected: bool,
    now: Condition,
    held_before: u32,
}

static mut PORT: Port = Port {
    command: CacheAligned([0; _]),
    reply: CacheAligned([0; _]),
    is_waiting: false,
    is_connected: false,
    now: Condition::AT_REST,
    held_before: 0,
};

fn with_port<T>(action: impl FnOnce(&mut Port) -> T) -> T {
    let port = &raw mut PORT;
    // SAFETY: only the main program gets here or, once it is on, only the vertical blank's
    // interrupt. No action calls this in its turn.
    action(unsafe { &mut *port })
}

/// Before the program waits for a vertical blank.
pub(crate) fn request() {
    if !vblank::is_handled() {
        ask();
    }
}

/// After that wait.
pub(crate) fn latch() {
    if !vblank::is_handled() {
        take_answer();
    }
}

/// In the vertical blank's interrupt, in place of both. Gives a bit for each [`Key`] that is down,
/// and the stick.
pub(crate) fn poll() -> (u32, [i8; 2]) {
    take_answer();
    ask();
    with_port(|port| (port.now.held, port.now.stick))
}

/// Asks for the controller's condition, unless the last answer is still to come.
fn ask() {
    const LAST_FRAME: u32 = 1 << 31;
    const TO_MAIN_DEVICE: u32 = 0x20 << 8;
    with_port(|port| {
        if core::mem::replace(&mut port.is_waiting, true) {
            return;
        }
        // A device answers nothing else until it has been asked what it is.
        let (code, words) =
            if port.is_connected { (GET_CONDITION, 1) } else { (DEVICE_REQUEST, 0) };
        let header = code | TO_MAIN_DEVICE | words << 24;
        let reply = physical(&raw mut port.reply);
        port.command.0 = [LAST_FRAME | words, reply, header, CONTROLLER_FUNCTION];
        cache::purge(&port.command);
        // SAFETY: it holds plain integers.
        unsafe { cache::invalidate(&mut port.reply) };
        write_all(&[(SB_MDSTAR, physical(&raw const port.command)), (SB_MDST, 1)]);
    });
}

/// Takes the answer for the frame that starts now.
fn take_answer() {
    with_port(|port| {
        port.held_before = port.now.held;
        if !port.is_waiting || SB_MDST.read() & 1 != 0 {
            return;
        }
        port.is_waiting = false;
        // SAFETY: it is a field. Volatile, because the compiler does not know of the DMA.
        let [header, functions, buttons, axes] =
            unsafe { (&raw const port.reply).cast::<[u32; 4]>().read_volatile() };
        port.is_connected = matches!(header as u8, DEVICE_STATUS | DATA_TRANSFER)
            && functions & CONTROLLER_FUNCTION != 0;
        let has_condition = port.is_connected && header as u8 == DATA_TRANSFER;
        port.now =
            if has_condition { Condition::from_words(buttons, axes) } else { Condition::AT_REST };
    });
}

/// The controller as it was when [`VBlank::wait`](crate::VBlank::wait) or `present` last returned.
/// With none plugged in, nothing is held.
#[derive(Debug)]
pub struct Keys(());

impl Keys {
    pub(crate) fn start() -> Self {
        const ALL_OF_RAM: u32 = 0x6155_404F;
        const TIME_OUT_OF_1_MS: u32 = 50_000 << 16;
        write_all(&[
            (SB_MDAPRO, ALL_OF_RAM),
            (SB_MDTSEL, 0),
            (SB_MSYS, TIME_OUT_OF_1_MS),
            (SB_MDEN, 1),
        ]);
        Self(())
    }

    /// Whether a controller answers.
    pub fn is_connected(&self) -> bool {
        with_port(|port| port.is_connected)
    }

    /// Whether `key` is down.
    pub fn is_held(&self, key: Key) -> bool {
        with_port(|port| port.now.held) >> key as u8 & 1 != 0
    }

    /// Whether `key` went down since the frame before.
    pub fn just_pressed(&self, key: Key) -> bool {
        with_port(|port| port.now.held & !port.held_before) >> key as u8 & 1 != 0
    }

    /// Whether `key` came up since the frame before.
    pub fn just_released(&self, key: Key) -> bool {
        with_port(|port| !port.now.held & port.held_before) >> key as u8 & 1 != 0
    }

    /// How far the stick is to the right, and down.
    pub fn stick(&self) -> [i8; 2] {
        with_port(|port| port.now.stick)
    }

    /// How far the left and right triggers are pulled.
    pub fn triggers(&self) -> [u8; 2] {
        with_port(|port| port.now.triggers)
    }
}
