//! Formatted text.

use core::fmt::{self, Arguments, Write};

use super::{At, FONT, Image, Sprite, Sprites};
use crate::Color;

/// The letters that go to the renderer at once.
const RUN: usize = 24;

/// Text that `write!` adds to a frame. [`Sprites::text`] gives one.
///
/// Each `write!` is one block, which is placed as a sprite of its size would be. A newline starts
/// another line, and each line is aligned as the block is: at [`At::TOP`], all are centred.
#[derive(Debug)]
#[must_use = "nothing is drawn until it is given to `write!`"]
pub struct Text<'g, G> {
    graphics: &'g mut G,
    at: At,
    letter: Sprite,
}

impl<'g, G: Sprites> Text<'g, G> {
    pub(super) fn new(graphics: &'g mut G, at: At) -> Self {
        Self { graphics, at, letter: Sprite::from(&FONT).color(Color::WHITE) }
    }

    /// It, in this colour.
    pub fn color(self, color: Color) -> Self {
        Self { letter: self.letter.color(color), ..self }
    }

    /// It, so many times as large.
    pub fn zoom(self, zoom: u8) -> Self {
        Self { letter: self.letter.zoom(zoom), ..self }
    }

    /// It, behind the meshes.
    pub fn behind(self) -> Self {
        Self { letter: self.letter.behind(), ..self }
    }

    /// It, in the letters of a sprite sheet whose frames are in the order of Latin-1 from the space
    /// on. They keep their own colours unless [`color`](Self::color) follows.
    pub fn font(self, sheet: &'static Image) -> Self {
        Self { letter: Sprite { image: sheet, color: None, ..self.letter }, ..self }
    }

    /// Draws the text. `write!` calls this, and nothing can fail.
    pub fn write_fmt(&mut self, text: Arguments) {
        let (at, screen) = (self.at, self.graphics.size());
        let letter = self.letter.zoom(self.letter.zoom.saturating_mul(at.zoom(screen)));
        let [width, height] = letter.size();
        let mut first = Line::default();
        let mut lines = 1_u16;
        if at.corner().is_none() {
            lines = first.measure(text, 0);
        }
        let top = at.place([0, height.saturating_mul(lines)], screen)[1];
        let left = |number: u16| {
            let mut line = first;
            if number > 0 && at.corner().is_none() {
                line.measure(text, number);
            }
            at.place([width.saturating_mul(line.letters), 0], screen)[0]
        };
        let (graphics, run, x) = (&mut *self.graphics, [0; RUN], left(0));
        let mut pen = Pen { graphics, letter, run, count: 0, x, y: top, line: 0, left: &left };
        _ = pen.write_fmt(text);
        pen.flush();
    }
}

/// Counts the letters of one line.
#[derive(Clone, Copy, Default)]
struct Line {
    wanted: u16,
    current: u16,
    letters: u16,
}

impl Line {
    /// Measures line `wanted` of `text`, and gives the number of lines.
    fn measure(&mut self, text: Arguments, wanted: u16) -> u16 {
        *self = Self { wanted, ..Self::default() };
        _ = self.write_fmt(text);
        self.current.saturating_add(1)
    }
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            match letter {
                '\n' => self.current = self.current.saturating_add(1),
                '\r' => {}
                _ if self.current == self.wanted => self.letters = self.letters.saturating_add(1),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Gathers letters, and hands them to the renderer in runs.
struct Pen<'a, G> {
    graphics: &'a mut G,
    letter: Sprite,
    run: [u8; RUN],
    count: usize,
    x: i16,
    y: i16,
    line: u16,
    /// Where each line starts.
    left: &'a dyn Fn(u16) -> i16,
}

impl<G: Sprites> Pen<'_, G> {
    #[inline(never)]
    fn flush(&mut self) {
        let run = &self.run[..core::mem::take(&mut self.count).min(RUN)];
        if !run.is_empty() {
            self.graphics.put_row(&self.letter, run, self.x, self.y);
            let width = self.letter.size()[0].saturating_mul(run.len() as u16);
            self.x = self.x.saturating_add_unsigned(width);
        }
    }

    #[inline(always)]
    fn push(&mut self, frame: u8) {
        if self.count >= RUN {
            self.flush();
        }
        if let Some(place) = self.run.get_mut(self.count) {
            (*place, self.count) = (frame, self.count + 1);
        }
    }

    /// Writes what is not a plain ASCII letter of the font.
    #[cold]
    #[inline(never)]
    fn write_rare(&mut self, letter: char) {
        let frames = self.letter.image.frames();
        let frame = |letter: char| {
            u8::try_from(letter).ok()?.checked_sub(b' ').filter(|&it| u16::from(it) < frames)
        };
        match letter {
            '\r' => {}
            '\n' => {
                self.flush();
                self.line = self.line.saturating_add(1);
                self.x = (self.left)(self.line);
                self.y = self.y.saturating_add_unsigned(self.letter.size()[1]);
            }
            '\t' => self.push(0),
            // Many fonts have only capitals.
            _ => {
                let choices = [letter, letter.to_ascii_uppercase(), '?'];
                self.push(choices.into_iter().find_map(frame).unwrap_or(0));
            }
        }
    }
}

impl<G: Sprites> Write for Pen<'_, G> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let plain = self.letter.image.frames().min(96) as u8;
        for (place, &byte) in text.as_bytes().iter().enumerate() {
            if byte.wrapping_sub(b' ') < plain {
                self.push(byte.wrapping_sub(b' '));
            } else if let Some(letter) = text.get(place..).and_then(|rest| rest.chars().next()) {
                self.write_rare(letter);
            }
        }
        Ok(())
    }
}
