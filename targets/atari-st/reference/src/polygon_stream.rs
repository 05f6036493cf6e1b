//! The film of flat polygons that Oxygene's demo for STNICCC 2000 made a benchmark.
//!
//! A stream is frames of 256x200 pixels, for a screen with two pages. Words are big-endian.
//!
//! | Part of a frame | Is |
//! |---|---|
//! | Flags | Bit 0: clear the picture. Bit 1: a palette follows. Bit 2: vertices follow |
//! | Palette | A mask whose top bit is colour 0, and a colour word for each set bit |
//! | Vertices | A count, and an x and a y byte for each |
//! | Polygons | A byte with the colour on top and the number of corners below. Each corner is the index of a vertex or, in a frame without them, an x and a y |
//! | End | `FF`; `FE` to go on at the next multiple of 64 KB; or `FD` after the last frame |

use core::fmt;

use tinpan::chunky::Area;

/// Where a frame is on a screen of 320x200.
pub const AREA: Area = Area::new(32, 0, 256, 200);

/// The most bytes of a polygon.
pub const LONGEST_POLYGON: usize = 31;

/// What a stream is drawn on.
pub trait StreamScreen {
    /// Sets `area` to index 0.
    fn clear(&mut self, area: Area);

    /// Sets an entry of the palette to the shifter's own `word`.
    fn set_colour(&mut self, index: u8, word: u16);

    /// Fills an [`Outline`](crate::polygon::Outline).
    fn fill(&mut self, corners: &[[i16; 2]], index: u8);

    /// Fills as many of the first `polygons` as it has a faster way for, and counts their bytes.
    fn fill_some(&mut self, _polygons: &[u8], _vertices: Option<&[[u8; 2]]>) -> usize {
        0
    }
}

/// A stream of polygons in the format of STNICCC 2000, and the place of its next frame.
#[derive(Clone, Debug)]
pub struct PolygonStream<'a> {
    bytes: &'a [u8],
    /// `None` after the last frame.
    next: Option<usize>,
}

/// A frame of a [`PolygonStream`] is cut short, or names a vertex that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DamagedStream {
    /// The offset of that frame.
    pub frame: usize,
}

impl fmt::Display for DamagedStream {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the frame at byte {} is cut short or lacks a vertex", self.frame)
    }
}

impl core::error::Error for DamagedStream {}

impl<'a> PolygonStream<'a> {
    /// At its first frame.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, next: Some(0) }
    }

    /// Draws the next frame, and tells whether there was one.
    ///
    /// # Errors
    /// If that frame is damaged. It is then the last.
    pub fn draw(&mut self, screen: &mut impl StreamScreen) -> Result<bool, DamagedStream> {
        let Some(frame) = self.next.take() else { return Ok(false) };
        self.draw_from(frame, screen).map(|()| true).ok_or(DamagedStream { frame })
    }

    fn draw_from(&mut self, start: usize, screen: &mut impl StreamScreen) -> Option<()> {
        let rest = &mut self.bytes.get(start..)?;
        let [flags] = take(rest)?;
        if flags & 1 != 0 {
            screen.clear(AREA);
        }
        if flags & 2 != 0 {
            let mask = u16::from_be_bytes(take(rest)?);
            for index in (0..16).filter(|index| mask << index & 0x8000 != 0) {
                screen.set_colour(index, u16::from_be_bytes(take(rest)?));
            }
        }
        let mut vertices = None;
        if flags & 4 != 0 {
            let [count] = take(rest)?;
            vertices = Some(rest.split_off(..2 * usize::from(count))?.as_chunks().0);
        }
        loop {
            rest.split_off(..screen.fill_some(rest, vertices))?;
            let [head] = take(rest)?;
            if head >= 0xFD {
                let end = self.bytes.len() - rest.len();
                let next = if head == 0xFE { end.next_multiple_of(0x1_0000) } else { end };
                self.next = (head != 0xFD).then_some(next);
                return Some(());
            }
            let corners = &mut [[0; 2]; 15][..usize::from(head & 15)];
            for corner in &mut *corners {
                let [x, y] = match vertices {
                    Some(vertices) => *vertices.get(usize::from(take::<1>(rest)?[0]))?,
                    None => take(rest)?,
                };
                *corner = [AREA.left as i16 + i16::from(x), y.into()];
            }
            screen.fill(corners, head >> 4);
        }
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let taken;
    (taken, *rest) = rest.split_first_chunk()?;
    Some(*taken)
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::string::String;
    use std::{format, vec};

    use super::*;

    impl StreamScreen for String {
        fn clear(&mut self, _: Area) {
            *self += "clear ";
        }

        fn set_colour(&mut self, index: u8, word: u16) {
            *self += &format!("{index}={word:x} ");
        }

        fn fill(&mut self, corners: &[[i16; 2]], index: u8) {
            *self += &format!("{index}{corners:?} ");
        }
    }

    #[test]
    fn frames_are_read_across_blocks_and_damage_is_named() {
        let mut bytes = vec![3, 0x80, 0x01, 7, 0x77, 1, 0x23, 0x52, 0, 1, 255, 3, 0xFE];
        bytes.resize(0x1_0000, 0);
        bytes.extend([4, 2, 1, 2, 3, 4, 0x12, 1, 0, 0xFD]);
        let play = |bytes: &[u8]| {
            let (mut stream, mut log) = (PolygonStream::new(bytes), String::new());
            while stream.draw(&mut log)? {}
            Ok(log)
        };
        let log = "clear 0=777 15=123 5[[32, 1], [287, 3]] 1[[35, 4], [33, 2]] ";
        assert_eq!(play(&bytes), Ok(log.into()));
        for len in (0..14).chain(0x1_0000..bytes.len()) {
            let frame = if len < 13 { 0 } else { 0x1_0000 };
            assert_eq!(play(&bytes[..len]), Err(DamagedStream { frame }));
        }
        bytes[0x1_0007] = 2;
        assert_eq!(play(&bytes), Err(DamagedStream { frame: 0x1_0000 }));
    }
}
