//! Buttons and the stick, from a machine's interrupt to a game's frame.

use crate::cell::SharedWord;

/// A button, named as on a game pad. Each machine maps its own to these, and one that it lacks is
/// never down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    A,
    B,
    Start,
    Up,
    Down,
    Left,
    Right,
    Select,
    L,
    R,
    X,
    Y,
}

impl Key {
    /// Every key, in the order of their bits.
    pub const ALL: [Self; 12] = {
        use Key::*;
        [A, B, Start, Up, Down, Left, Right, Select, L, R, X, Y]
    };

    /// Its bit in a set of keys.
    pub const fn bit(self) -> u16 {
        1 << self as u8
    }

    /// The set of the keys in `map` whose buttons on the machine are down.
    #[inline(always)]
    pub fn set_of<T: Copy>(map: &[(Self, T)], is_down: impl Fn(T) -> bool) -> u16 {
        map.iter()
            .fold(0, |set, &(key, button)| if is_down(button) { set | key.bit() } else { set })
    }
}

/// What a machine knows of its controls at the end of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    /// A [`Key::bit`] for each key that is down.
    pub held: u16,
    /// A bit for each key that has gone down since the last reading, however briefly.
    pub pressed: u16,
    /// How far an analogue stick is to the right, and down. Without one, zeros.
    pub stick: [i8; 2],
}

/// A machine's controls.
pub trait Input {
    /// Is called at the end of each frame, which may be seconds after the last. No press between
    /// two calls may be lost, so watch the keys from an interrupt, with a [`KeyLatch`].
    fn read(&mut self) -> Buttons;
}

/// Counts the presses that an interrupt or a thread sees, until the game has had each. A
/// `&KeyLatch` is an [`Input`].
///
/// Several taps of a key within one frame reach the game in as many frames.
#[derive(Debug)]
pub struct KeyLatch {
    // Each word has one writer, since small CPUs have only atomic loads and stores.
    held: SharedWord,
    stick: SharedWord,
    /// Counts that wrap: of each key, and last of all keys.
    presses: [SharedWord; Key::ALL.len() + 1],
    taken: [SharedWord; Key::ALL.len() + 1],
}

impl KeyLatch {
    /// The presses of one key that can wait. A player who mashes a key through a long pause does
    /// not want them all played back.
    pub const BACKLOG: usize = 8;

    const ANY: usize = Key::ALL.len();

    /// With no key down.
    pub const fn new() -> Self {
        Self {
            held: SharedWord::new(0),
            stick: SharedWord::new(0),
            presses: [const { SharedWord::new(0) }; _],
            taken: [const { SharedWord::new(0) }; _],
        }
    }

    /// Takes the set of keys that are down. Call it at each change, or at least 50 times a second.
    #[inline]
    pub fn set_held(&self, held: u16) {
        let pressed = usize::from(held) & !self.held.get();
        if pressed != 0 {
            self.count(pressed);
        }
        self.held.set(held.into());
    }

    /// Takes the place of an analogue stick.
    pub fn set_stick(&self, stick: [i8; 2]) {
        self.stick.set(pack(stick));
    }

    #[inline(never)]
    fn count(&self, pressed: usize) {
        for key in (0..Self::ANY).filter(|key| pressed >> key & 1 != 0) {
            if self.waiting(key) < Self::BACKLOG {
                Self::add(&self.presses, key);
            }
        }
    }

    #[inline(never)]
    fn take(&self) -> u16 {
        let waiting = (0..Self::ANY).filter(|&key| self.waiting(key) != 0);
        waiting.inspect(|&key| Self::add(&self.taken, key)).fold(0, |set, key| set | 1 << key)
    }

    fn waiting(&self, key: usize) -> usize {
        self.presses[key].get().wrapping_sub(self.taken[key].get())
    }

    fn add(counts: &[SharedWord; Self::ANY + 1], key: usize) {
        for count in [&counts[key], &counts[Self::ANY]] {
            count.set(count.get().wrapping_add(1));
        }
    }
}

impl Default for KeyLatch {
    fn default() -> Self {
        Self::new()
    }
}

impl Input for &KeyLatch {
    #[inline]
    fn read(&mut self) -> Buttons {
        // Read first, so that a key is never seen down before its press.
        let held = self.held.get() as u16;
        let pressed = if self.waiting(KeyLatch::ANY) != 0 { self.take() } else { 0 };
        Buttons { held, pressed, stick: unpack(self.stick.get()) }
    }
}

fn pack(stick: [i8; 2]) -> usize {
    u16::from_ne_bytes(stick.map(i8::cast_unsigned)).into()
}

fn unpack(word: usize) -> [i8; 2] {
    (word as u16).to_ne_bytes().map(u8::cast_signed)
}

static HELD: SharedWord = SharedWord::new(0);
static PRESSED: SharedWord = SharedWord::new(0);
static RELEASED: SharedWord = SharedWord::new(0);
static STICK: SharedWord = SharedWord::new(0);

/// Sets what [`Keys`] tells until the next frame ends.
#[inline]
pub(crate) fn publish(Buttons { held, pressed, stick }: Buttons) {
    let (held, pressed) = (usize::from(held | pressed), usize::from(pressed));
    RELEASED.set(HELD.get() & (!held | pressed));
    HELD.set(held);
    PRESSED.set(pressed);
    STICK.set(pack(stick));
}

/// The buttons and the stick, as `machine.keys` gives them to a game.
///
/// They are read once, when a frame ends, so the answers stay the same throughout the next frame.
/// Use [`is_held`](Self::is_held) for what goes on while a key is down, and
/// [`just_pressed`](Self::just_pressed) for what happens once for each press. No tap is lost, however
/// slow the frame: a key that was tapped three times is `just_pressed` in each of the next three.
///
/// ```
/// use tinpan_platform::{Key, Keys};
///
/// fn steer(keys: &Keys, x: &mut i32, is_paused: &mut bool) {
///     *is_paused ^= keys.just_pressed(Key::Start);
///     let [right, _down] = keys.stick();
///     let speed = if keys.is_held(Key::B) { 4 } else { 2 };
///     *x += speed * i32::from(right) / 127;
/// }
/// ```
#[derive(Debug)]
pub struct Keys(pub(crate) ());

impl Keys {
    /// Whether `key` is down. A tap that was over within the last frame counts too.
    #[inline]
    pub fn is_held(&self, key: Key) -> bool {
        HELD.get() & usize::from(key.bit()) != 0
    }

    /// Whether `key` went down in the last frame, however briefly.
    #[inline]
    pub fn just_pressed(&self, key: Key) -> bool {
        PRESSED.get() & usize::from(key.bit()) != 0
    }

    /// Whether `key` came up in the last frame.
    #[inline]
    pub fn just_released(&self, key: Key) -> bool {
        RELEASED.get() & usize::from(key.bit()) != 0
    }

    /// How far the stick is to the right, and down, from -127 to 127. The direction keys push it
    /// all the way, so every machine with keys has a stick.
    pub fn stick(&self) -> [i8; 2] {
        let axis = |less, more, analogue: i8| match (self.is_held(less), self.is_held(more)) {
            (true, false) => -i8::MAX,
            (false, true) => i8::MAX,
            _ => analogue.max(-i8::MAX),
        };
        let [x, y] = unpack(STICK.get());
        [axis(Key::Left, Key::Right, x), axis(Key::Up, Key::Down, y)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // One test, since what `Keys` tells is global.
    #[test]
    fn every_tap_reaches_the_game_once_and_the_pad_pushes_the_stick() {
        let (latch, keys) = (KeyLatch::new(), Keys(()));
        let frame = |states: &[u16]| {
            states.iter().for_each(|&held| latch.set_held(held));
            publish((&latch).read());
            [keys.just_pressed(Key::Y), keys.is_held(Key::Y), keys.just_released(Key::Y)]
        };
        let y = Key::Y.bit();
        assert_eq!(frame(&[y, 0]), [true, true, false]);
        assert_eq!(frame(&[y, 0, y]), [true, true, true]);
        assert_eq!(frame(&[y]), [true, true, true]);
        assert_eq!(frame(&[y]), [false, true, false]);
        assert_eq!(frame(&[0]), [false, false, true]);
        assert_eq!(frame(&[]), [false; 3]);

        (0..100).for_each(|at| latch.set_held(at % 2 * y));
        assert_eq!((0..100).filter(|_| frame(&[])[0]).count(), KeyLatch::BACKLOG);

        latch.set_stick([-128, 40]);
        frame(&[0]);
        assert_eq!(keys.stick(), [-127, 40]);
        frame(&[Key::Right.bit() | Key::Up.bit()]);
        assert_eq!(keys.stick(), [127, -127]);
    }
}
