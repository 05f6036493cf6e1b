//! A picture in the screen's own form.

use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::Range;

use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;
use tinpan::chunky::{Area, Canvas, InMemory, Indexed};

use crate::screen::LINE_BYTES;

/// Sixteen pixels of the screen: a word of each plane, in pairs.
type Column = [u32; 2];

/// A [`Canvas`] in four interleaved bit planes, which needs no c2p. With a `ZOOM` of 1 it has
/// 320x200 pixels. With 2 it has 160x100, each of them two bits wide.
#[derive(Debug)]
pub struct Bitplanes<'a, const ZOOM: u16 = 2> {
    start: *mut u16,
    stride: u16,
    memory: PhantomData<&'a mut [u16]>,
}

impl<const ZOOM: u16> Bitplanes<'_, ZOOM> {
    /// All of its pixels.
    pub const AREA: Area = {
        assert!(ZOOM == 1 || ZOOM == 2, "the zoom is 1 or 2");
        Area::new(0, 0, 320 / ZOOM, 200 / ZOOM)
    };

    /// The pixels in a word of a plane.
    pub(super) const COLUMN_PIXELS: u16 = 16 / ZOOM;

    /// The pixels in a cell, which is a byte of each plane: what one `movep` writes.
    pub(super) const CELL_PIXELS: usize = 8 / ZOOM as usize;

    /// Each index as the last pixel of a cell, with plane 0 on top.
    pub(super) const IN_CELL: &'static [u32; 16] = &{
        let (mut table, mut bit) = ([0; 16], 0);
        while bit < 64 {
            let (index, plane) = (bit / 4, bit % 4);
            table[index] |= ((index as u32 >> plane & 1) * ((1 << ZOOM) - 1)) << (24 - 8 * plane);
            bit += 1;
        }
        table
    };

    /// # Safety
    /// Its rows start `stride` bytes apart, which is even, and are writable for its lifetime. No
    /// reference points into them.
    pub(crate) const unsafe fn from_raw(start: *mut u16, stride: u16) -> Self {
        Self { start, stride, memory: PhantomData }
    }

    /// All of its pixels.
    pub const fn area(&self) -> Area {
        Self::AREA
    }

    /// The palette index at (`x`, `y`), if that is in the picture.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Option<u8> {
        (x < self.width() && y < self.height()).then(|| {
            let x = x as u16 * ZOOM;
            let (words, bit) = (self.column(x / 16, y as u16).cast::<u16>(), 0x8000 >> (x % 16));
            // SAFETY: the column is in the picture.
            let is_set = |plane| unsafe { words.add(plane).read() } & bit != 0;
            [0, 1, 2, 3].into_iter().fold(0, |index, at| index | u8::from(is_set(at)) << at)
        })
    }

    /// Sets the pixel at (`x`, `y`), if that is in the picture.
    #[inline]
    pub fn set_pixel(&mut self, x: usize, y: usize, index: u8) {
        self.fill_span(y, x..x.saturating_add(1), self.ink(index));
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> u16 {
        self.stride
    }

    #[inline(always)]
    pub(super) fn column(&self, column: u16, y: u16) -> *mut Column {
        let offset = usize::from(y) * usize::from(self.stride) + usize::from(8 * column);
        self.start.wrapping_byte_add(offset).cast()
    }

    /// The bits of a cell that its pixels set, and then those that are left alone. `index` gives
    /// each pixel from the left, or `None` for a transparent one.
    #[inline(always)]
    fn pack(mut index: impl FnMut(usize) -> Option<u8>) -> [u32; 2] {
        let (mut bits, mut kept) = (0, 0);
        for place in 0..Self::CELL_PIXELS {
            (bits, kept) = (bits << ZOOM, kept << ZOOM);
            match index(place) {
                Some(index) => bits |= Self::IN_CELL[usize::from(index % 16)],
                None => kept |= Self::IN_CELL[15],
            }
        }
        [bits, kept]
    }

    /// Fills the columns from `left` up to `right` in so many rows from `top`.
    ///
    /// # Safety
    /// That is in the picture, and not empty.
    #[inline(never)]
    unsafe fn fill(&mut self, [left, right]: [u16; 2], top: u16, rows: u16, ink: &Column) {
        let (left, last) = (left * ZOOM, right * ZOOM - 1);
        let twice = |mask: u16| u32::from(mask) << 16 | u32::from(mask);
        let masks = [twice(u16::MAX >> (left % 16)), twice(u16::MAX << (15 - last % 16))];
        let (mut first, others, ink) = (self.column(left / 16, top), last / 16 - left / 16, *ink);
        for _ in 0..rows {
            // SAFETY: the caller's promise.
            unsafe {
                if others == 0 {
                    paint(first, masks[0] & masks[1], ink);
                } else {
                    paint(first, masks[0], ink);
                    (1..others).for_each(|at| store(first.add(at.into()), ink));
                    paint(first.add(others.into()), masks[1], ink);
                }
            }
            first = first.wrapping_byte_add(self.stride.into());
        }
    }
}

/// Volatile, because the compiler does not know that the shifter reads.
///
/// # Safety
/// The column is writable.
#[inline(always)]
unsafe fn store(column: *mut Column, [first, second]: Column) {
    // SAFETY: the caller's promise.
    unsafe {
        column.cast::<u32>().write_volatile(first);
        column.cast::<u32>().add(1).write_volatile(second);
    }
}

/// Sets the pixels of `mask`.
///
/// # Safety
/// The column is writable.
#[inline(always)]
unsafe fn paint(column: *mut Column, mask: u32, ink: Column) {
    // SAFETY: the caller's promise.
    unsafe {
        let [a, b] = column.read();
        store(column, [a ^ (a ^ ink[0]) & mask, b ^ (b ^ ink[1]) & mask]);
    }
}

impl<'a, const ZOOM: u16> InMemory<'a> for Bitplanes<'a, ZOOM> {
    fn in_memory(memory: &'a mut [u16], width: u16, height: u16) -> Self {
        assert!(Area::new(0, 0, width, height) == Self::AREA, "it is not the screen's size");
        let words = usize::from(height * LINE_BYTES / 2);
        assert!(memory.len() >= words, "the memory is too small");
        assert!(memory.as_ptr().cast::<Column>().is_aligned(), "the memory is not aligned");
        memory[..words].fill(0);
        // SAFETY: the memory is large enough, and ours for 'a.
        unsafe { Self::from_raw(memory.as_mut_ptr(), LINE_BYTES) }
    }
}

impl<const ZOOM: u16> Canvas for Bitplanes<'_, ZOOM> {
    type Ink = &'static Column;

    #[inline(always)]
    fn width(&self) -> usize {
        Self::AREA.right.into()
    }

    #[inline(always)]
    fn height(&self) -> usize {
        Self::AREA.bottom.into()
    }

    #[inline(always)]
    fn ink(&self, index: u8) -> Self::Ink {
        static INKS: [Column; 16] = {
            let pairs = [[0; 4], [255, 255, 0, 0], [0, 0, 255, 255], [255; 4]];
            let (mut inks, mut index) = ([[0; 2]; 16], 0);
            while index < inks.len() {
                inks[index] =
                    [u32::from_ne_bytes(pairs[index % 4]), u32::from_ne_bytes(pairs[index / 4])];
                index += 1;
            }
            inks
        };
        &INKS[usize::from(index % 16)]
    }

    #[inline]
    fn fill_spans(
        &mut self,
        top: usize,
        spans: impl IntoIterator<Item = Range<usize>>,
        ink: Self::Ink,
    ) {
        for (y, span) in (top..self.height()).zip(spans) {
            let end = span.end.min(self.width());
            if span.start < end {
                // SAFETY: the span is in the picture, and not empty.
                unsafe { self.fill([span.start as u16, end as u16], y as u16, 1, ink) }
            }
        }
    }

    #[inline]
    fn fill_area(&mut self, area: Area, ink: Self::Ink) {
        let area = area.intersection(Self::AREA);
        if !area.is_empty() {
            // SAFETY: it is in the picture.
            unsafe { self.fill([area.left, area.right], area.top, area.bottom - area.top, ink) }
        }
    }

    #[inline]
    fn paint_span(
        &mut self,
        y: usize,
        columns: Range<usize>,
        mut index: impl FnMut(usize) -> Option<u8>,
    ) {
        let columns = columns.start..columns.end.min(self.width());
        if y >= self.height() || columns.is_empty() {
            return;
        }
        let row = self.column(0, y as u16).cast::<u8>();
        for cell in columns.start / Self::CELL_PIXELS..columns.end.div_ceil(Self::CELL_PIXELS) {
            let [bits, kept] = Self::pack(|place| {
                let x = cell * Self::CELL_PIXELS + place;
                if columns.contains(&x) { index(x) } else { None }
            });
            let half = (cell ^ usize::from(cfg!(target_endian = "little"))) % 2;
            for (plane, bits) in bits.to_be_bytes().into_iter().enumerate() {
                // SAFETY: the cell is in the picture.
                unsafe {
                    let byte = row.add(cell / 2 * 8 + half + 2 * plane);
                    byte.write_volatile(byte.read() & kept as u8 | bits);
                }
            }
        }
    }

    #[inline]
    fn index_at(&self, x: usize, y: usize) -> Option<u8> {
        self.pixel(x, y)
    }
}

impl<const ZOOM: u16> OriginDimensions for Bitplanes<'_, ZOOM> {
    fn size(&self) -> Size {
        Size::new(self.width() as u32, self.height() as u32)
    }
}

impl<const ZOOM: u16> DrawTarget for Bitplanes<'_, ZOOM> {
    type Color = Indexed;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Indexed>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            self.set_pixel(point.x as usize, point.y as usize, colour.0);
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, colour: Indexed) -> Result<(), Infallible> {
        self.fill_area((*area).into(), self.ink(colour.0));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tinpan::c2p::{Layout, Planar};
    use tinpan::chunky::{Chunky, Shifted};

    use super::*;

    fn draw<C: Canvas + DrawTarget<Color = Indexed, Error = Infallible>>(canvas: &mut C) {
        canvas.fill_area(Area::new(3, 2, 500, 500), canvas.ink(5));
        let spans = [0..1, 3..9, 15..17, 16..32, 7..7, 5..70, 150..400, 320..321];
        canvas.fill_spans(canvas.height() - 7, spans.clone(), canvas.ink(12));
        for (y, span) in spans.into_iter().enumerate() {
            canvas.paint_span(y, span, |x| (x % 5 != 2).then_some(x as u8));
        }
        let points = [(17, 0), (-1, 0), (320, 0), (0, -1), (0, 200)];
        let Ok(()) = canvas.draw_iter(points.map(|point| Pixel(point.into(), Indexed(9))));
    }

    fn check<const ZOOM: u16>() {
        let (zoom, Area { right, bottom, .. }) = (usize::from(ZOOM), Bitplanes::<ZOOM>::AREA);
        let (mut longs, mut pixels) = ([u32::MAX; 8000], [0; 32_000]);
        // SAFETY: any bits are halfwords.
        let (_, words, _) = unsafe { longs.align_to_mut::<u16>() };
        let mut expected = Chunky::<Shifted<4, 0>>::new(&mut pixels, right, bottom);
        let mut planes = Bitplanes::<ZOOM>::in_memory(words, right, bottom);
        draw(&mut expected);
        draw(&mut planes);
        let all = || (0..=200).flat_map(|y| (0..=320).map(move |x| (x, y)));
        all().for_each(|(x, y)| assert_eq!(planes.pixel(x, y), expected.pixel(x, y), "{x},{y}"));
        let screen = Planar::new(words, Layout::interleaved(320, bottom, 4));
        all().for_each(|(x, y)| assert_eq!(screen.pixel(x, y), expected.pixel(x / zoom, y)));
    }

    #[test]
    fn spans_and_pixels_land_in_the_right_bits() {
        check::<1>();
        check::<2>();
    }
}
