//! The window and its keyboard.

use std::time::{Duration, Instant};

use minifb::{InputCallback, Key as Button, ScaleMode, WindowOptions};
use tinpan_platform::Key;

use super::{Host, KEYS, fail, frames};
use crate::audio::Source;
use crate::model::{HEIGHT, WIDTH};
use crate::speaker;

/// As in mGBA, so that the same fingers play in both.
const KEY_MAP: [(Key, Button); 12] = [
    (Key::A, Button::X),
    (Key::B, Button::Z),
    (Key::Start, Button::Enter),
    (Key::Up, Button::Up),
    (Key::Down, Button::Down),
    (Key::Left, Button::Left),
    (Key::Right, Button::Right),
    (Key::Select, Button::Backspace),
    (Key::L, Button::A),
    (Key::R, Button::S),
    (Key::X, Button::C),
    (Key::Y, Button::V),
];

/// The window opens at the largest whole multiple of the screen that is no taller.
const MOST_ROWS: usize = 720;

pub(super) struct Window {
    window: minifb::Window,
    opened: Instant,
    /// When the next frame is due.
    deadline: Instant,
}

impl Window {
    pub(super) fn open() -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default().to_string_lossy();
        let (scale, scale_mode) = (MOST_ROWS / HEIGHT, ScaleMode::AspectRatioStretch);
        let options = WindowOptions { resize: true, scale_mode, ..WindowOptions::default() };
        let window = minifb::Window::new(&title, scale * WIDTH, scale * HEIGHT, options);
        let mut window = window.unwrap_or_else(|error| {
            fail(format_args!(
                "there is no display for a window ({error}); \
                 try `tinpan run --target desktop --headless`"
            ))
        });
        window.set_target_fps(0);
        window.set_input_callback(Box::new(Keyboard { held: 0 }));
        let pairs = KEY_MAP.map(|(key, button)| format!("{key:?} = {button:?}"));
        eprintln!("Keys: {}; Escape ends the game", pairs.join(", "));
        let opened = Instant::now();
        Self { window, opened, deadline: opened }
    }
}

impl Host for Window {
    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn play(&mut self, source: Source) {
        speaker::play(source);
    }

    fn next_frame(&mut self, pixels: &[u32]) {
        if let Err(error) = self.window.update_with_buffer(pixels, WIDTH, HEIGHT) {
            fail(format_args!("cannot draw in the window: {error}"));
        }
        // A late frame is not made up for.
        let now = Instant::now();
        self.deadline = now.max(self.deadline + frames(1));
        std::thread::sleep(self.deadline - now);
        self.window.update();
        if !self.window.is_open() {
            std::process::exit(0);
        }
    }
}

/// Hears of every change in order, however long the frame was.
struct Keyboard {
    held: u16,
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, button: Button, is_down: bool) {
        if button == Button::Escape && is_down {
            std::process::exit(0);
        }
        let keys = Key::set_of(&KEY_MAP, |it| it == button);
        self.held = if is_down { self.held | keys } else { self.held & !keys };
        KEYS.set_held(self.held);
    }
}
