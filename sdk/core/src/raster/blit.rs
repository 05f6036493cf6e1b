//! Copying an image's pixels to a canvas.

use crate::chunky::{Area, Canvas};
use crate::image::{Image, MAX_SIDE, visible};

/// One frame of an image on its way to a [`Surface`](super::Surface).
#[derive(Clone, Copy, Debug)]
pub struct Blit<'a> {
    /// A byte for each pixel, of which 0 is transparent. They start on a multiple of 4.
    pub pixels: &'static [u8],
    /// The pixels across.
    pub width: u16,
    /// The pixels down.
    pub height: u16,
    /// The bytes from one row to the next, a multiple of 4. Those past the width are 0.
    pub stride: u16,
    /// Where its left edge goes, which may be off the screen.
    pub x: i16,
    /// Where its top edge goes.
    pub y: i16,
    /// Whether left and right are exchanged.
    pub flip_x: bool,
    /// Whether it is upside down.
    pub flip_y: bool,
    /// The screen's index for each value of a pixel but 0. With 256 colours, none is 0.
    pub inks: &'a [u8; 256],
    /// The highest value that a pixel has. The inks after it mean nothing.
    pub colors: u8,
    /// The same pixels have the same inks for as long as this is the same. It is never 0.
    pub version: u32,
    /// The index of every opaque pixel, in place of the inks.
    pub solid: Option<u8>,
}

/// The pixels of the screen that a [`Blit`] covers, and the way through its own.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// On the screen. It is not empty.
    pub area: Area,
    /// The column and row of the image at the area's top left, in 16.16.
    pub start: [i32; 2],
    /// How those change from one pixel of the screen to the next. They stay within the image.
    pub step: [i32; 2],
}

impl<'a> Blit<'a> {
    /// An indexed image at the screen's top left, with the pixels of all its frames.
    #[inline(always)]
    pub fn of(image: &Image, inks: &'a [u8; 256], version: u32) -> Self {
        Self {
            pixels: image.pixels(),
            width: image.width(),
            height: image.height(),
            stride: image.stride() as u16,
            x: 0,
            y: 0,
            flip_x: false,
            flip_y: false,
            inks,
            colors: image.colors().len() as u8,
            version,
            solid: None,
        }
    }

    /// The part of the screen's quadrant that it covers at its own size.
    #[inline]
    pub fn area(&self) -> Area {
        visible([self.x, self.y], [self.width, self.height])
    }

    /// Draws it at its own size.
    pub fn draw(&self, canvas: &mut impl Canvas) {
        self.draw_scaled(canvas, [self.width, self.height]);
    }

    /// Draws it so many pixels across and down. Each takes the image's pixel that is at its middle.
    pub fn draw_scaled(&self, canvas: &mut impl Canvas, size: [u16; 2]) {
        self.draw_in(canvas, self.place(size));
    }

    /// Draws it scaled to a left, top, width and height.
    pub fn draw_in(&self, canvas: &mut impl Canvas, place: [i32; 4]) {
        let screen = [canvas.width() as u16, canvas.height() as u16];
        if let Some(sampling) = self.sampling(place, screen) {
            match self.solid {
                Some(index) => self.walk(&sampling, canvas, |it| (it != 0).then_some(index)),
                None => self.walk(&sampling, canvas, |it| (it != 0).then(|| self.ink(it))),
            }
        }
    }

    /// Takes its pixels for a whole sheet, and calls `draw` with each of `frames` that is on a
    /// screen of this `width`. They stand side by side.
    #[inline(always)]
    pub fn each_in_row(&self, frames: &[u8], width: u16, mut draw: impl FnMut(&Self)) {
        let (mut own, bytes) = (*self, usize::from(self.stride) * usize::from(self.height));
        for &frame in frames {
            let (start, next) =
                (usize::from(frame) * bytes, own.x.saturating_add(own.width as i16));
            if let Some(pixels) = self.pixels.get(start..start + bytes)
                && next > 0
                && own.x < width as i16
            {
                own.pixels = pixels;
                draw(&own);
            }
            own.x = next;
        }
    }

    /// Its left, top, width and height at this `size`.
    #[inline]
    pub fn place(&self, [width, height]: [u16; 2]) -> [i32; 4] {
        [self.x.into(), self.y.into(), width.into(), height.into()]
    }

    /// How it is sampled to fill a [place](Self::place), if any of that is on the `screen` and it
    /// has all its pixels.
    pub fn sampling(&self, place: [i32; 4], screen: [u16; 2]) -> Option<Sampling> {
        let along = |axis: usize, own: u16, is_flipped: bool| {
            let (from, length, own) = (place[axis], place[axis + 2], i32::from(own));
            let (first, end) = (from.max(0), from.saturating_add(length).min(screen[axis].into()));
            if first >= end || own == 0 || own > MAX_SIDE.into() {
                return None;
            }
            let step = if length == own { 1 << 16 } else { (own << 16) / length };
            let start = (first - from) * step + (step >> 1);
            let [start, step] =
                if is_flipped { [(own << 16) - 1 - start, -step] } else { [start, step] };
            Some((first as u16, end as u16, start, step))
        };
        let (left, right, u, across) = along(0, self.width, self.flip_x)?;
        let (top, bottom, v, down) = along(1, self.height, self.flip_y)?;
        let bytes = usize::from(self.stride) * usize::from(self.height);
        (self.width <= self.stride && bytes <= self.pixels.len()).then_some(Sampling {
            area: Area { left, top, right, bottom },
            start: [u, v],
            step: [across, down],
        })
    }

    #[inline(always)]
    pub(super) fn ink(&self, pixel: u8) -> u8 {
        self.inks[usize::from(pixel)]
    }

    /// Sets each pixel of the area to what `index` makes of the image's pixel.
    #[inline(always)]
    fn walk(
        &self,
        &Sampling { area, start: [first, mut v], step: [across, down] }: &Sampling,
        canvas: &mut impl Canvas,
        index: impl Fn(u8) -> Option<u8>,
    ) {
        for y in area.rows() {
            let start = usize::from((v >> 16) as u16) * usize::from(self.stride);
            let (row, mut u) = (self.pixels.get(start..).unwrap_or_default(), first);
            canvas.paint_span(y, area.columns(), |_| {
                let pixel = *row.get((u >> 16) as usize)?;
                u += across;
                index(pixel)
            });
            v += down;
        }
    }
}
