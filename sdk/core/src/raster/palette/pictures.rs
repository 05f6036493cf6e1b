//! The images and lone colours in use, each with a number and a table of inks.
//!
//! Both are *sources* of colours. A source keeps its number and inks from frame to frame, until it
//! has not been drawn for a while. [`sharing`](super::sharing) gives the inks their entries.

use super::matching::Point;
use crate::{Color, Image};

/// The most images and lone colours in a frame.
pub const MOST_SOURCES: usize = 128;

/// The most of those that are lone colours. Further ones are drawn as the most alike.
const MOST_LONE: usize = 64;

/// The most colours of all sources together.
const MOST_INKS: usize = 2048;

/// An image that has not been drawn for so many frames gives up its entries.
pub(super) const STALE_FRAMES: u16 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub image: Option<&'static Image>,
    /// Opaque if it is a lone colour, and otherwise 0.
    color: Color,
    /// Its first colour's ink is the one after this.
    pub start: u16,
    last_drawn: u16,
}

impl Source {
    const NONE: Self = Self { image: None, color: Color(0), start: 0, last_drawn: 0 };

    pub fn is_none(&self) -> bool {
        self.image.is_none() && self.color == Color(0)
    }

    pub fn colors(&self) -> &[Color] {
        match self.image {
            Some(image) => image.colors(),
            None if self.is_none() => &[],
            None => core::slice::from_ref(&self.color),
        }
    }

    /// Where its inks are.
    pub fn places(&self) -> core::ops::Range<usize> {
        usize::from(self.start) + 1..usize::from(self.start) + 1 + self.colors().len()
    }
}

/// The sources. It is empty when it is all zeros.
#[derive(Clone, Debug)]
pub struct Pictures {
    pub(super) frame: u16,
    /// The inks that have been handed out.
    used: u16,
    /// The sources after these are none.
    pub(super) count: u8,
    /// Some source has no inks yet.
    pub(super) has_news: bool,
    /// Some image has gone since the entries were last chosen.
    pub(super) has_shrunk: bool,
    /// For each hash, the source that it last stood for.
    guesses: [u8; 128],
    pub(super) sources: [Source; MOST_SOURCES],
    /// Of each source. It is 0 until that has inks, and changes when they do.
    pub versions: [u32; MOST_SOURCES],
    /// The first ink of each source.
    pub lone_inks: [u8; MOST_SOURCES],
    /// There are 256 from any source's start.
    pub(super) inks: [u8; MOST_INKS + 256],
    pub(super) sharing: super::sharing::Sharing,
}

#[inline(always)]
fn image_hash(image: &Image) -> usize {
    (&raw const *image as usize) >> 3 & 127
}

impl Pictures {
    pub(super) const fn new() -> Self {
        Self {
            frame: 0,
            used: 0,
            count: 0,
            has_news: false,
            has_shrunk: false,
            guesses: [0; _],
            sources: [Source::NONE; _],
            versions: [0; _],
            lone_inks: [0; _],
            inks: [0; _],
            sharing: super::sharing::Sharing::new(),
        }
    }

    /// As [`image`](Self::image), where that takes no search.
    #[inline(always)]
    pub fn known_image(&mut self, image: &Image) -> Option<u8> {
        let number = self.guesses[image_hash(image)];
        let source = &mut self.sources[number as usize % MOST_SOURCES];
        match source.image {
            Some(known) if core::ptr::eq(known, image) => source.last_drawn = self.frame,
            _ => return None,
        }
        Some(number)
    }

    /// The number of an image in this frame, unless the frame has too many.
    pub fn image(&mut self, image: &'static Image) -> Option<u8> {
        let is_it = |source: &Source| source.image.is_some_and(|it| core::ptr::eq(it, image));
        let known = self.all().iter().position(is_it);
        let number = known.or_else(|| self.add(Source { image: Some(image), ..Source::NONE }))?;
        Some(self.note(image_hash(image), number))
    }

    /// The number of a lone colour in this frame, unless images have taken all.
    #[inline]
    pub fn color(&mut self, color: Color) -> Option<u8> {
        let color = Color(color.0 | Color::BLACK.0);
        let hash = (color.0 ^ color.0 >> 7 ^ color.0 >> 14) as usize & 127;
        let mut number = usize::from(self.guesses[hash]) % MOST_SOURCES;
        if self.sources[number].color != color {
            number = self.find_color(color)?;
        }
        Some(self.note(hash, number))
    }

    /// The index of a lone colour.
    #[inline(always)]
    pub fn ink(&self, number: u8) -> u8 {
        self.lone_inks[usize::from(number) % MOST_SOURCES]
    }

    /// An image with its inks and their version.
    #[inline(always)]
    pub fn inked(&self, number: u8) -> Option<(&'static Image, &[u8; 256], u32)> {
        let source = &self.sources[usize::from(number) % MOST_SOURCES];
        let inks = self.inks[usize::from(source.start) % MOST_INKS..].first_chunk()?;
        Some((source.image?, inks, self.versions[usize::from(number) % MOST_SOURCES]))
    }

    /// Ends the frame that the numbers were for.
    pub fn end_frame(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        if self.frame.is_multiple_of(STALE_FRAMES) {
            self.forget([STALE_FRAMES; 2]);
        }
    }

    pub(super) fn all(&self) -> &[Source] {
        &self.sources[..self.count.into()]
    }

    /// Forgets the images, and the lone colours, that were last drawn more than so many frames ago.
    #[inline(never)]
    pub(super) fn forget(&mut self, [images, colors]: [u16; 2]) {
        for source in &mut self.sources[..self.count.into()] {
            let most = if source.image.is_some() { images } else { colors };
            if self.frame.wrapping_sub(source.last_drawn) > most {
                self.has_shrunk |= source.image.is_some();
                *source = Source::NONE;
            }
        }
    }

    #[inline(always)]
    fn note(&mut self, hash: usize, number: usize) -> u8 {
        (self.guesses[hash], self.sources[number].last_drawn) = (number as u8, self.frame);
        number as u8
    }

    #[cold]
    #[inline(never)]
    fn find_color(&mut self, color: Color) -> Option<usize> {
        if let Some(known) = self.all().iter().position(|source| source.color == color) {
            return Some(known);
        }
        self.forget([u16::MAX, 1]);
        let is_lone = |source: &Source| source.color != Color(0);
        if self.all().iter().filter(|source| is_lone(source)).count() < MOST_LONE
            && let Some(number) = self.add(Source { color, ..Source::NONE })
        {
            return Some(number);
        }
        let (lone, point) = (self.all().iter().enumerate(), Point::of(color));
        let lone = lone.filter(|(_, source)| is_lone(source));
        lone.min_by_key(|(_, source)| Point::of(source.color).distance(point)).map(|it| it.0)
    }

    fn add(&mut self, mut source: Source) -> Option<usize> {
        let needed = source.colors().len();
        let place = |own: &Self| {
            let place = own.sources.iter().position(Source::is_none);
            place.filter(|_| usize::from(own.used) + needed < MOST_INKS)
        };
        let mut ages = [STALE_FRAMES, 0].into_iter();
        let number = loop {
            if let Some(number) = place(self) {
                break number;
            }
            self.forget([ages.next()?; 2]);
            self.compact();
        };
        (source.start, self.used) = (self.used, self.used + needed as u16);
        (self.sources[number], self.versions[number], self.has_news) = (source, 0, true);
        self.count = self.count.max(number as u8 + 1);
        Some(number)
    }

    /// Closes the gaps that forgotten sources have left among the inks.
    fn compact(&mut self) {
        let mut from = 0;
        self.used = 0;
        loop {
            let rest = self.sources.iter_mut();
            let rest = rest.filter(|source| source.start >= from && !source.colors().is_empty());
            let Some(source) = rest.min_by_key(|source| source.start) else { return };
            self.inks.copy_within(source.places(), usize::from(self.used) + 1);
            (from, source.start) = (source.start + 1, self.used);
            self.used += source.colors().len() as u16;
        }
    }
}
