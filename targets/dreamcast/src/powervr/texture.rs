//! Copying textures to video memory, and the words by which a polygon names one.

use tinpan::chunky::{Bytes, Chunky};
use tinpan::image::{Form, Image};
use tinpan::mesh::{Group, Wrap};
use tinpan::twiddled::{Alpha, Header, Layout, TILE, Tile, coordinates};
use tinpan::{Color, Mesh};

use super::PowerVr;
use super::frame::LEAST_POLYGON_BYTES;
use super::memory::{BANK_COLORS, Entry};
use crate::registers::PALETTE_RAM;
use crate::{Packet, StoreQueues, cache};

/// Video memory as textures see it: the two banks in turn.
const TEXELS: u32 = 0x0400_0000;

const ADDRESS: u32 = 0x1F_FFFF;
const WITH_ALPHA: u32 = 2 << 6;
const WITHOUT_ALPHA: u32 = 1 << 19;
const BILINEAR: u32 = 1 << 13;
const CLAMPED: u32 = 3 << 15;

/// The least texture that holds a screen.
const BACKDROP: Header =
    Header { size: [1024, 512], colors: 0, alpha: Alpha::Mask, layout: Layout::Whole };

/// A picture that [`PowerVr::load_texture`](crate::PowerVr::load_texture) has put in video memory.
/// It repeats, is filtered, and is multiplied by the light.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub(super) tsp: u32,
    pub(super) control: u32,
}

/// Why a texture was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureError {
    /// A side is not a power of two from 8 to 1024, or the pixels are not whole rows.
    Size,
    /// Video memory has only this many bytes left.
    Full(usize),
}

impl core::fmt::Display for TextureError {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self {
            Self::Size => write!(formatter, "a texture's sides are powers of two from 8 to 1024"),
            Self::Full(left) => write!(formatter, "only {left} bytes are left for textures"),
        }
    }
}

impl core::error::Error for TextureError {}

impl Entry {
    /// A part of it, unfiltered and repeating.
    #[inline(always)]
    fn part(&self, Tile { start, size: [width, height] }: Tile) -> Texture {
        const MODULATED: u32 = 4 << 8 | 1 << 6;
        const MIPMAPPED: u32 = 1 << 31;
        let (header, bank) = (self.header, u32::from(self.bank));
        let (format, offset) = match (header.bits(), header.alpha) {
            (4, _) => (5 << 27 | bank << 21, start / 2),
            (8, _) => (6 << 27 | (bank & !15) << 21, start),
            (_, Alpha::Mask) => (0, 2 * start),
            (_, Alpha::Opaque) => (1 << 27, 2 * start),
            (_, Alpha::Blend) => (2 << 27, 2 * start),
        };
        let alpha = if header.alpha == Alpha::Opaque { WITHOUT_ALPHA } else { WITH_ALPHA };
        let mipmaps = if header.layout == Layout::Mipmapped { MIPMAPPED } else { 0 };
        // The exponent of a power of two, as this CPU cannot count zeros.
        let code = |side: usize| ((side as i32 as f32).to_bits() >> 23) - (127 + 3);
        Texture {
            tsp: MODULATED | alpha | code(width) << 3 | code(height),
            control: mipmaps | format | ((self.start + offset as u32) / 8),
        }
    }

    #[inline(always)]
    fn whole(&self) -> Texture {
        self.part(Tile { start: 0, size: [self.header.size[0].into(), self.header.size[1].into()] })
    }

    /// A tile of a picture, for sprites.
    #[inline(always)]
    pub fn tile(&self, tile: Tile) -> Texture {
        let texture = self.part(tile);
        Texture { tsp: texture.tsp | CLAMPED, ..texture }
    }

    /// The texture, as `group` applies it.
    pub fn applied(&self, group: &Group) -> Texture {
        let wrap = |wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1 << 15,
            Wrap::Mirror => 1 << 17,
        };
        let filter = if group.is_nearest { 0 } else { BILINEAR };
        // The vertices' alpha counts even if the texels have none.
        let Texture { tsp, control } = self.whole();
        let tsp = if group.is_translucent { tsp & !WITHOUT_ALPHA | WITH_ALPHA } else { tsp };
        Texture { tsp: tsp | filter | wrap(group.wrap[0]) << 1 | wrap(group.wrap[1]), control }
    }

    fn queues(&self) -> StoreQueues {
        StoreQueues::to(TEXELS + self.start)
    }
}

impl PowerVr {
    /// Copies rows of RGB565 pixels to video memory, where they stay until they are
    /// [freed](Self::free_texture).
    ///
    /// # Errors
    /// If the hardware has no such size, or there is no room.
    pub fn load_texture(&mut self, width: usize, pixels: &[u16]) -> Result<Texture, TextureError> {
        let header = header_of(width, pixels.len()).ok_or(TextureError::Size)?;
        let entry = self.make_room(0, header).map_err(TextureError::Full)?;
        twiddle(&mut entry.queues(), [width, pixels.len() / width], |x, y| pixels[y * width + x]);
        let Texture { tsp, control } = entry.whole();
        Ok(Texture { tsp: tsp | BILINEAR, control })
    }

    /// Gives up a texture's video memory, once this frame has been rendered. What is drawn with it
    /// after that has other texels.
    pub fn free_texture(&mut self, texture: Texture) {
        self.textures.free(|entry| entry.key == 0 && entry.start / 8 == texture.control & ADDRESS);
    }

    /// Gives up the video memory of a mesh's own textures. Drawing it loads them again.
    pub fn free_textures(&mut self, mesh: &Mesh<f32>) {
        for texture in mesh.groups.iter().filter_map(|group| group.texture) {
            self.textures.free(|entry| entry.key == texture.as_ptr().addr());
        }
    }

    /// Room for a screen of indices into the first 256 colours of the palette.
    pub(super) fn reserve_backdrop(&mut self) -> Result<Texture, TextureError> {
        const EIGHT_BIT_PALETTE: u32 = 6 << 27;
        // It takes as much as half so many texels of 16 bits.
        let half = Header { size: [BACKDROP.size[0] / 2, BACKDROP.size[1]], ..BACKDROP };
        let entry = self.make_room(0, half).map_err(TextureError::Full)?;
        let Texture { tsp, control } =
            entry.tile(Tile { start: 0, size: BACKDROP.size.map(usize::from) });
        Ok(Texture { tsp, control: control | EIGHT_BIT_PALETTE })
    }

    /// The texture or the picture that is in `bytes`, which is loaded if need be.
    #[inline]
    pub(super) fn texture(&mut self, bytes: &'static [u8]) -> Option<Entry> {
        self.textures.find(bytes.as_ptr().addr()).copied().or_else(|| self.load_twiddled(bytes))
    }

    /// The same for an image of either form.
    #[inline]
    pub(super) fn picture(&mut self, image: &'static Image) -> Option<Entry> {
        match image.form() {
            Form::Native => self.texture(image.pixels()),
            Form::Indexed => {
                self.textures.find(key_of(image)).copied().or_else(|| self.load_indexed(image))
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn load_twiddled(&mut self, bytes: &'static [u8]) -> Option<Entry> {
        let (header, palette, texels) = Header::split(bytes)?;
        let entry = self.make_room_or_report(bytes.as_ptr().addr(), header)?;
        let (colors, queues) =
            (palette.iter().map(|&it| u32::from_le_bytes(it)), &mut entry.queues());
        if entry.header != header {
            let mut table = [0; 256];
            table.iter_mut().zip(colors).for_each(|(out, it)| *out = header.alpha.texel(Color(it)));
            let index = |place: usize| match header.bits() {
                4 => texels[place / 2] >> (place % 2 * 4) & 15,
                _ => texels[place],
            };
            for first in (0..entry.bytes as usize / 2).step_by(16) {
                queues.send(halfwords(|place| table[usize::from(index(first + place))]));
            }
            return Some(entry);
        }
        let first = usize::from(entry.bank) * BANK_COLORS;
        colors.enumerate().for_each(|(index, it)| PALETTE_RAM.plus(4 * (first + index)).write(it));
        // Texels of 8 bits count from the first of their 16 banks.
        let shift = if header.bits() == 8 { first as u32 % 256 * 0x0101_0101 } else { 0 };
        for line in texels.as_chunks::<4>().0.as_chunks::<8>().0 {
            cache::prefetch_at(line.as_ptr_range().end);
            queues.send(Packet(line.map(|word| u32::from_le_bytes(word).wrapping_add(shift))));
        }
        Some(entry)
    }

    #[cold]
    #[inline(never)]
    fn load_indexed(&mut self, image: &'static Image) -> Option<Entry> {
        let size = [image.width(), image.height().saturating_mul(image.frames())];
        let header = Header { size, colors: 0, alpha: Alpha::Mask, layout: Layout::Tiled };
        let entry = self.make_room_or_report(key_of(image), header)?;
        let mut table = [0; 256];
        for (out, color) in table[1..].iter_mut().zip(image.colors()) {
            *out = Alpha::Mask.texel(Color(color.0 | Color::BLACK.0));
        }
        let ([columns, rows], queues) = (header.tiles(), &mut entry.queues());
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |it| (it, row))) {
            twiddle(queues, header.tile(column, row).size, |x, y| {
                let place = (row * TILE + y) * image.stride() + column * TILE + x;
                table[usize::from(image.pixels().get(place).copied().unwrap_or(0))]
            });
        }
        Some(entry)
    }

    fn make_room_or_report(&mut self, key: usize, header: Header) -> Option<Entry> {
        self.make_room(key, header)
            .inspect_err(|_| self.room.lose_texture(header.texel_bytes()))
            .ok()
    }

    /// The renderer reads textures and the palette as it goes, so this first waits for it.
    fn make_room(&mut self, key: usize, header: Header) -> Result<Entry, usize> {
        self.frames.wait_for_render();
        let polygons = LEAST_POLYGON_BYTES.max(self.room.taken() as u32);
        let entry = self.textures.add(key, header, 2 * polygons)?;
        self.room.shrink(entry.start as usize / 2);
        Ok(entry)
    }
}

/// What `image` is known by in video memory.
pub(super) fn key_of(image: &Image) -> usize {
    match image.form() {
        Form::Native => image.pixels().as_ptr().addr(),
        Form::Indexed => core::ptr::from_ref(image).addr(),
    }
}

fn header_of(width: usize, texels: usize) -> Option<Header> {
    let height = texels.checked_div(width).filter(|height| height * width == texels)?;
    let size = [width.try_into().ok()?, height.try_into().ok()?];
    Some(Header { size, colors: 0, alpha: Alpha::Opaque, layout: Layout::Whole })
        .filter(|header| header.is_valid())
}

#[inline(always)]
fn halfwords(half: impl Fn(usize) -> u16) -> Packet {
    Packet(core::array::from_fn(|word| {
        u32::from(half(2 * word)) | u32::from(half(2 * word + 1)) << 16
    }))
}

/// Sends the texels of 16 bits of a texture of `size`.
fn twiddle(queues: &mut StoreQueues, size: [usize; 2], texel: impl Fn(usize, usize) -> u16) {
    for first in (0..size[0] * size[1]).step_by(16) {
        let [left, top] = coordinates(first, size);
        queues.send(halfwords(|place| {
            let [x, y] = coordinates(place, [8; 2]);
            texel(left + x, top + y)
        }));
    }
}

/// Copies a screen to the top left of a texture from [`PowerVr::reserve_backdrop`].
pub(super) fn write_backdrop(texture: &Texture, picture: &Chunky<Bytes>) {
    let (size, start) = (BACKDROP.size.map(usize::from), TEXELS + 8 * (texture.control & ADDRESS));
    for first in (0..size[0] * size[1]).step_by(size_of::<Packet>()) {
        let [left, top] = coordinates(first, size);
        if picture.pixel(left, top).is_some() {
            // A texel's neighbour in memory is the one below it.
            StoreQueues::to(start + first as u32).send(halfwords(|place| {
                let [x, y] = coordinates(2 * place, [8; 2]);
                let index = |y: usize| picture.pixel(left + x, top + y).unwrap_or(0);
                u16::from_le_bytes([index(y), index(y + 1)])
            }));
        }
    }
}

/// The texture coordinates of the bottom right corner of that screen.
pub(super) const BACKDROP_UV: [f32; 2] =
    [crate::WIDTH as f32 / BACKDROP.size[0] as f32, crate::HEIGHT as f32 / BACKDROP.size[1] as f32];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sizes_that_the_hardware_has_are_taken() {
        for (width, count) in [(0, 0), (4, 64), (8, 65), (12, 96), (8, 8), (65_544, 8 * 65_544)] {
            assert_eq!(header_of(width, count), None);
        }
        assert_eq!(header_of(1024, 8192).map(|header| header.size), Some([1024, 8]));
    }
}
