//! Formatted text.

use core::fmt::{self, Arguments, Write};

use super::{At, FONT, Image, Sprite, Sprites};
use crate::Color;

/// The letters that go to the renderer at once.
const RUN: usize = 48;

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
        let (graphics, run) = (&mut *self.graphics, [0; RUN]);
        let mut pen = Pen { graphics, letter, text, at, run, count: 0, line: 0, corner: None };
        _ = pen.write_fmt(text);
        if pen.line == 0 && pen.corner.is_none() {
            // All of it is in the run, so it need not be measured.
            pen.corner = Some(pen.place(pen.count, 1));
        }
        pen.flush();
    }
}

/// Counts the lines, and the letters of one of them.
#[derive(Clone, Copy)]
struct Line {
    wanted: usize,
    current: usize,
    letters: usize,
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let Self { wanted, mut current, mut letters } = *self;
        for &byte in text.as_bytes() {
            // The later bytes of a letter in UTF-8 are the lowest, as signed numbers.
            if byte as i8 >= 32 {
                letters += usize::from(current == wanted);
            } else if byte == b'\n' {
                current += 1;
            } else if byte as i8 >= -64 && byte != b'\r' && current == wanted {
                letters += 1;
            }
        }
        (self.current, self.letters) = (current, letters);
        Ok(())
    }
}

/// Gathers letters, and hands them to the renderer in runs.
struct Pen<'a, G> {
    graphics: &'a mut G,
    letter: Sprite,
    text: Arguments<'a>,
    at: At,
    run: [u8; RUN],
    count: usize,
    line: usize,
    /// Where the run goes, once this line has been placed.
    corner: Option<[i16; 2]>,
}

impl<G: Sprites> Pen<'_, G> {
    /// Where this line starts, if it has so many `letters` and the text so many `lines`.
    #[inline(always)]
    fn place(&self, letters: usize, lines: usize) -> [i16; 2] {
        if let (0, Some(corner)) = (self.line, self.at.corner()) {
            return corner;
        }
        let [width, height] = self.letter.size();
        let times = |side: u16, count: usize| side.saturating_mul(count.min(0xFFFF) as u16);
        let size = [times(width, letters), times(height, lines)];
        let [x, y] = self.at.place(size, self.graphics.size());
        [x, y.saturating_add_unsigned(times(height, self.line))]
    }

    #[cold]
    #[inline(never)]
    fn measure(&self) -> [i16; 2] {
        let mut line = Line { wanted: self.line, current: 0, letters: 0 };
        if self.at.corner().is_none() {
            _ = line.write_fmt(self.text);
        }
        self.place(line.letters, line.current + 1)
    }

    #[inline(never)]
    fn flush(&mut self) {
        let run = &self.run[..core::mem::take(&mut self.count).min(RUN)];
        if !run.is_empty() {
            let [x, y] = self.corner.unwrap_or_else(|| self.measure());
            self.graphics.put_row(&self.letter, run, x, y);
            let width = self.letter.size()[0].saturating_mul(run.len() as u16);
            self.corner = Some([x.saturating_add_unsigned(width), y]);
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

    /// Writes any letter, however full the run is.
    #[cold]
    #[inline(never)]
    fn write_any(&mut self, letter: char) {
        let frames = self.letter.image.frames();
        let frame = |letter: char| {
            u8::try_from(letter).ok()?.checked_sub(b' ').filter(|&it| u16::from(it) < frames)
        };
        match letter {
            '\r' => {}
            '\n' => {
                self.flush();
                (self.line, self.corner) = (self.line + 1, None);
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
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        let plain = self.letter.image.frames().min(96) as u8;
        loop {
            let room = self.run.get_mut(self.count..).unwrap_or_default();
            let (most, mut done) = (room.len().min(text.len()), 0);
            while done < most && text.as_bytes()[done].wrapping_sub(b' ') < plain {
                room[done] = text.as_bytes()[done] - b' ';
                done += 1;
            }
            self.count += done;
            if done == text.len() {
                return Ok(());
            }
            let mut rest = text.get(done..).unwrap_or_default().chars();
            rest.next().inspect(|&letter| self.write_any(letter));
            text = rest.as_str();
        }
    }
}
