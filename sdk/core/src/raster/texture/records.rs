//! Swatches and mappings, as the queue keeps them.
//!
//! Each is a record of a face's size. A *link* counts records from the queue's end, from 1.

use core::mem::{offset_of, transmute};
use core::ops::Deref;

use super::{Brush, Mapping, Perspective, Slope};
use crate::Color;
use crate::mesh::Texture;
use crate::raster::{Face, Palette};

/// The kinds of record, which stand where a face has its `spare`.
const SWATCH: u8 = 0x80;
const AFFINE: u8 = 0x81;
const PERSPECTIVE: u8 = 0x82;
const SCALED: u8 = 0x83;
/// A record whose face has been dropped.
pub(in crate::raster) const FREE: u8 = 0x84;

/// A texture, and the slot of each of its colours under some tint.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Swatch {
    slots: [u32; Texture::COLORS / 4],
    address: u32,
    tint: [u8; 3],
    kind: u8,
    high_address: u32,
}

/// A mapping. A [`Perspective`] links a second record, whose six words are its other slopes.
#[derive(Clone, Copy)]
#[repr(C)]
struct Mapped {
    slope: Slope,
    base: u32,
    scaled: u32,
    swatch: u16,
    exponent: u8,
    kind: u8,
    last: u32,
}

const _: () = assert!(offset_of!(Swatch, kind) == offset_of!(Face, spare));
const _: () = assert!(offset_of!(Mapped, kind) == offset_of!(Face, spare));

impl Mapped {
    #[inline(always)]
    fn of(record: &Face) -> &Self {
        // SAFETY: both are 28 bytes of integers, and a face is aligned for words.
        unsafe { &*(&raw const *record).cast() }
    }

    #[inline(always)]
    fn record(self) -> Face {
        // SAFETY: both are 28 bytes of integers, with no padding.
        unsafe { transmute(self) }
    }
}

/// Makes `record` that of an affine mapping.
#[inline(always)]
pub(super) fn set_affine(record: &mut Face, slope: Slope, swatch: u16) {
    // SAFETY: both are 28 bytes of integers, and a face is aligned for words.
    let own: &mut Mapped = unsafe { &mut *(&raw mut *record).cast() };
    (own.slope.origin, own.slope.across, own.slope.down) = (slope.origin, slope.across, slope.down);
    (own.swatch, own.kind) = (swatch, AFFINE);
}

/// The first record of a mapping in perspective.
pub(super) fn scaled(own: &Perspective) -> Face {
    let [slope, v] = own.scaled;
    let [base, scaled, last] = [v.origin as u32, v.across as u32, v.down as u32];
    Mapped { slope, base, scaled, swatch: 0, exponent: 0, kind: SCALED, last }.record()
}

/// Its second, which a face links.
pub(super) fn perspective(own: &Perspective, swatch: u16, scaled: u16) -> Face {
    let (slope, base, scaled, exponent) =
        (own.nearness, own.base, scaled.into(), own.exponent as u8);
    Mapped { slope, base, scaled, swatch, exponent, kind: PERSPECTIVE, last: 0 }.record()
}

/// The link of the other record that belongs to a mapping's, or 0.
pub(in crate::raster) fn companion(record: &Face) -> u16 {
    if record.spare == PERSPECTIVE { Mapped::of(record).scaled as u16 } else { 0 }
}

/// The record that `link` leads to.
#[inline(always)]
fn linked(records: &[Face], link: u16) -> Option<&Face> {
    let place = records.len().wrapping_sub(link as usize);
    if place < records.len() { Some(&records[place]) } else { None }
}

impl Swatch {
    /// The record of `texture` under `tint`, whose colours have these slots.
    pub fn record(texture: &'static Texture, tint: Color, slots: [u8; Texture::COLORS]) -> Face {
        let address = (&raw const *texture).expose_provenance() as u64;
        let swatch = Self {
            slots: core::array::from_fn(|word| u32::from_ne_bytes(slots.as_chunks().0[word])),
            address: address as u32,
            tint: tint.channels(),
            kind: SWATCH,
            high_address: (address >> 32) as u32,
        };
        // SAFETY: both are 28 bytes of integers, with no padding.
        unsafe { transmute(swatch) }
    }

    /// The link of the swatch that the newest of `records` used, if it is that of these.
    pub fn newest(records: &[Face], texture: &Texture, tint: Color) -> Option<u16> {
        let newest = Mapped::of(records.first()?);
        let link = match newest.kind {
            SWATCH => records.len() as u16,
            AFFINE | PERSPECTIVE => newest.swatch,
            _ => return None,
        };
        let swatch = Self::linked(records, link)?;
        (core::ptr::eq(swatch.texture(), texture) && swatch.tint == tint.channels()).then_some(link)
    }

    #[inline(always)]
    fn linked(records: &[Face], link: u16) -> Option<&Self> {
        match linked(records, link) {
            Some(record) if record.spare == SWATCH => {
                // SAFETY: both are 28 bytes of integers, and a face is aligned for words.
                Some(unsafe { &*(&raw const *record).cast() })
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn texture(&self) -> &'static Texture {
        let address = ((self.high_address as u64) << 32 | self.address as u64) as usize;
        // SAFETY: only `record` makes a record of this kind, from a reference that lasts for ever,
        // and the queue lends its records to nothing that could change them.
        unsafe { &*core::ptr::with_exposed_provenance(address) }
    }
}

/// What faces are filled from: the [`Palette`], which it stands in for, and the frame's textures.
#[derive(Clone, Copy, Debug)]
pub struct Paints<'a> {
    pub(in crate::raster) palette: &'a Palette<'a>,
    /// The queue's, from the newest.
    pub(in crate::raster) records: &'a [Face],
}

impl<'a> Deref for Paints<'a> {
    type Target = Palette<'a>;

    #[inline(always)]
    fn deref(&self) -> &Palette<'a> {
        self.palette
    }
}

impl Face {
    /// Makes it textured, by the mapping that `link` leads to. It keeps its first light.
    #[inline(always)]
    pub(super) fn link(&mut self, link: u16) {
        (self.slot, self.lights[2], self.lights[3]) =
            (Self::TEXTURED, link as u8, (link >> 8) as u8);
    }

    /// Writes it to `place` with that link.
    #[inline(always)]
    pub(super) fn copy_linked(&mut self, link: u16, place: &mut Self) {
        self.link(link);
        let (from, to) = ((&raw const *self).cast::<u32>(), (&raw mut *place).cast::<u32>());
        let mut word = 0;
        while word < size_of::<Self>() / 4 {
            // SAFETY: a face is words with no padding. Volatile, or this becomes a call of `memmove`.
            unsafe { to.add(word).write(from.add(word).read_volatile()) }
            word += 1;
        }
    }

    /// That link.
    #[inline(always)]
    pub(in crate::raster) fn linked(&self) -> u16 {
        self.lights[2] as u16 | (self.lights[3] as u16) << 8
    }
}

impl Paints<'_> {
    /// What fills a face whose slot is [`Face::TEXTURED`].
    #[inline(always)]
    pub fn brush(&self, face: &Face) -> Option<Brush> {
        let record = linked(self.records, face.linked())?;
        let own = Mapped::of(record);
        let swatch = Swatch::linked(self.records, own.swatch)?;
        let texture = swatch.texture();
        let inks = self.palette.texel_inks(&swatch.slots, texture, face.lights[0], face.fog);
        if own.kind == AFFINE {
            return Some(Brush { inks, texture, mapping: Mapping::Affine(own.slope) });
        }
        let record = linked(self.records, own.scaled as u16)?;
        let Mapped { slope: u, base, scaled, last, .. } = *Mapped::of(record);
        let mapping = Mapping::Perspective(Perspective {
            nearness: own.slope,
            scaled: [u, Slope { origin: base as i32, across: scaled as i32, down: last as i32 }],
            base: own.base,
            exponent: own.exponent as u32,
        });
        Some(Brush { inks, texture, mapping })
    }
}
