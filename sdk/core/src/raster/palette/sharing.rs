//! Gives the colours of [pictures](super::pictures) their entries, from the top of the palette down.
//!
//! Equal colours share an entry, and a new picture moves no other's while there is room. Where there
//! is none, the entries go to the colours that would be missed most, and the rest take the nearest.

use core::ops::Range;

use super::Palette;
use super::matching::Point;
use super::pictures::{Pictures, STALE_FRAMES, Source};
use crate::Color;

/// Of a large palette, meshes keep this many entries,
const MESH_ENTRIES: u16 = 71;
/// pictures take entries in steps of this many, so that ramps seldom move,
const STEP: u16 = 8;
/// and a crowd of pictures leaves this many for the colours of later text.
const SPARE_ENTRIES: u16 = 6;

/// What the entries were chosen for.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Terms {
    /// The most entries that pictures may take.
    room: u16,
    /// The entries of the background and the program that they may use as those are.
    borrowed: Range<u16>,
}

#[derive(Clone, Debug)]
pub(super) struct Sharing {
    terms: Terms,
    /// The entries that pictures have taken. Some may no longer be in use.
    len: u16,
    /// The greatest error that a colour has had to bear, which is 0 while all are exact.
    tolerance: u32,
    /// The last version that a source got.
    version: u32,
    /// The frame in which all entries were last chosen.
    chosen: u16,
    /// The program has replaced the colours that are borrowed.
    pub is_outdated: bool,
    /// Of the entries that pictures may use.
    points: [Point; 256],
}

impl Sharing {
    pub const fn new() -> Self {
        Self {
            terms: Terms { room: 0, borrowed: 0..0 },
            len: 0,
            tolerance: 0,
            version: 0,
            chosen: 0,
            is_outdated: false,
            points: [Point::ZERO; _],
        }
    }
}

impl Palette<'_> {
    /// Gives inks to the pictures that have none. It comes before [`prepare`](Self::prepare).
    pub(in crate::raster) fn prepare_pictures(
        &mut self,
        background: Color,
        set: &mut dyn FnMut(u8, Color),
    ) {
        let free = if self.is_fixed { 0 } else { self.size - 1 - self.reserved };
        let for_meshes = match (self.slots.colors().is_empty(), self.is_small()) {
            (true, _) => 0,
            (_, true) => free / 3,
            (_, false) => MESH_ENTRIES.min(free / 2),
        };
        let room = free - for_meshes;
        let is_still =
            !self.is_animated[0] && (!self.is_shown || background == self.matcher.entries[0]);
        let borrows_own = room == 0 || self.is_small() && !self.is_animated[1];
        let borrowed =
            u16::from(!(self.is_small() && is_still))..1 + u16::from(borrows_own) * self.reserved;
        let (terms, own) = (Terms { room, borrowed }, &*self.pictures);
        if own.has_news || own.has_shrunk || own.sharing.is_outdated || terms != own.sharing.terms {
            self.share(terms, background, set);
        }
    }

    #[cold]
    #[inline(never)]
    fn share(&mut self, terms: Terms, background: Color, set: &mut dyn FnMut(u8, Color)) {
        let is_small = self.is_small();
        let (pictures, entries) = (&mut *self.pictures, &mut self.matcher.entries);
        // The background's entry is left as it was, for `prepare` to see whether it has changed.
        let shown = core::mem::replace(&mut entries[0], background);
        let size = self.size;
        let mut sharer = Sharer { pictures, entries, size, is_small, set, has_set: false };
        sharer.run(terms);
        let has_set = sharer.has_set;
        self.matcher.entries[0] = shown;
        let Sharing { len, terms, .. } = &self.pictures.sharing;
        let taken = if is_small { *len } else { len.next_multiple_of(STEP).min(terms.room) };
        // Meshes in a small palette borrow the pictures' entries.
        if core::mem::replace(&mut self.taken, taken) != taken || is_small && has_set {
            self.outdate();
        }
    }
}

/// A bit for each entry.
#[derive(Default)]
struct Marks([u8; 32]);

impl Marks {
    fn add(&mut self, index: u8) {
        self.0[usize::from(index >> 3)] |= 1 << (index & 7);
    }

    fn has(&self, index: u16) -> bool {
        self.0[usize::from(index >> 3) % 32] >> (index & 7) & 1 != 0
    }
}

struct Sharer<'a> {
    pictures: &'a mut Pictures,
    entries: &'a mut [Color; 256],
    size: u16,
    is_small: bool,
    set: &'a mut dyn FnMut(u8, Color),
    has_set: bool,
}

/// How much it shows that `color` is drawn so far off. Its alpha tells how common it is.
fn error(color: Color, distance: u16) -> u32 {
    u32::from(distance) * u32::from((color.0 >> 24) as u16 + 32)
}

fn opaque(color: Color) -> Color {
    Color(color.0 | Color::BLACK.0)
}

impl Sharer<'_> {
    fn run(&mut self, terms: Terms) {
        let has_shrunk = core::mem::take(&mut self.pictures.has_shrunk);
        let sharing = &mut self.pictures.sharing;
        let before = core::mem::replace(&mut sharing.terms, terms);
        let is_lossy = sharing.tolerance > 0;
        let mut is_anew = core::mem::take(&mut sharing.is_outdated)
            || before.borrowed != sharing.terms.borrowed
            || sharing.len > sharing.terms.room
            || is_lossy && (has_shrunk || sharing.terms.room > before.room);
        if has_shrunk {
            let marks = self.marks();
            let unused = self.own().filter(|&index| !marks.has(index)).count();
            is_anew |= unused >= if self.is_small { 1 } else { STEP.into() };
        }
        if is_anew || !self.add_new(true) {
            self.choose_anew();
        }
        self.pictures.has_news = false;
    }

    fn own(&self) -> Range<u16> {
        self.size - self.pictures.sharing.len..self.size
    }

    fn usable(&self) -> [Range<u16>; 2] {
        [self.own(), self.pictures.sharing.terms.borrowed.clone()]
    }

    /// The entries that some source has as an ink.
    fn marks(&self) -> Marks {
        let mut marks = Marks::default();
        let sources = self.pictures.all().iter().zip(&self.pictures.versions);
        for (source, _) in sources.filter(|&(_, &version)| version != 0) {
            self.pictures.inks[source.places()].iter().for_each(|&ink| marks.add(ink));
        }
        marks
    }

    /// Calls `ink` for each colour of the sources that have no version, until it gives none.
    fn each_new(
        &mut self,
        ink: &mut dyn FnMut(&mut Self, &Source, Color, u8) -> Option<u8>,
    ) -> bool {
        for number in 0..usize::from(self.pictures.count) {
            let source = self.pictures.sources[number];
            if self.pictures.versions[number] != 0 {
                continue;
            }
            for (&color, place) in source.colors().iter().zip(source.places()) {
                let Some(index) = ink(self, &source, color, self.pictures.inks[place]) else {
                    return false;
                };
                self.pictures.inks[place] = index;
            }
        }
        true
    }

    /// Gives the new sources inks without moving any other's, if that serves them well enough.
    fn add_new(&mut self, may_be_near: bool) -> bool {
        let mut marks = self.marks();
        let is_served = self.each_new(&mut |own, source, color, _| {
            let is_it = |&index: &u16| opaque(own.entries[usize::from(index)]) == opaque(color);
            let [first, second] = own.usable().map(|mut range| range.find(is_it));
            let index = first.or(second).map(|index| index as u8).or_else(|| {
                let index = own.own().rfind(|&index| !marks.has(index)).or_else(|| own.grow(0))?;
                Some(own.write(index, color))
            });
            let index = index.or_else(|| {
                let (index, distance) = may_be_near.then(|| own.nearest(Point::of(color)))?;
                // A large palette takes too long to choose for a colour that may be fading.
                let is_lone = source.image.is_none() && !own.is_small;
                (is_lone || error(color, distance) <= own.pictures.sharing.tolerance)
                    .then_some(index)
            })?;
            marks.add(index);
            Some(index)
        });
        if is_served {
            self.stamp();
        }
        is_served
    }

    fn choose_anew(&mut self) {
        let Pictures { frame, sharing, .. } = &mut *self.pictures;
        // Pictures that take turns must not push each other out for ever.
        let is_recent = frame.wrapping_sub(sharing.chosen) < STALE_FRAMES && sharing.tolerance > 0;
        (sharing.chosen, sharing.len, sharing.tolerance) = (*frame, 0, 0);
        for index in sharing.terms.borrowed.clone().map(usize::from) {
            sharing.points[index] = Point::of(self.entries[index]);
        }
        self.pictures.forget([if is_recent { STALE_FRAMES } else { 0 }; 2]);
        self.pictures.has_shrunk = false;
        self.pictures.versions.fill(0);
        if !self.add_new(false) {
            self.choose_few();
            self.stamp();
        }
    }

    /// In each round, the colours whose error is over a tolerance get entries, and the tolerance
    /// falls. So the entries are spread over all the colours by the time that they run out.
    fn choose_few(&mut self) {
        let spare =
            if self.is_small || self.pictures.sharing.terms.room < 64 { 0 } else { SPARE_ENTRIES };
        let (mut tolerance, mut is_full, mut is_first) = (1 << 20, false, true);
        self.pictures.sharing.len = 0;
        while !is_full && tolerance >= 16 {
            self.each_new(&mut |own, _, color, known| {
                let point = Point::of(color);
                let distance = own.pictures.sharing.points[usize::from(known)].distance(point);
                if is_full || !is_first && error(color, distance) <= tolerance {
                    return Some(known);
                }
                let (nearest, distance) = own.nearest(point);
                if error(color, distance) <= tolerance {
                    return Some(nearest);
                }
                let index = own.grow(spare);
                is_full = index.is_none();
                Some(index.map_or(nearest, |index| own.write(index, color)))
            });
            (tolerance, is_first) = (tolerance >> 1, false);
        }
        let mut worst = 1;
        self.each_new(&mut |own, _, color, _| {
            let (nearest, distance) = own.nearest(Point::of(color));
            worst = error(color, distance).max(worst);
            Some(nearest)
        });
        self.pictures.sharing.tolerance = worst;
    }

    /// Takes one more entry, if that leaves so many `spare`.
    fn grow(&mut self, spare: u16) -> Option<u16> {
        let sharing = &mut self.pictures.sharing;
        (sharing.len + spare < sharing.terms.room).then(|| {
            sharing.len += 1;
            self.size - sharing.len
        })
    }

    fn write(&mut self, index: u16, color: Color) -> u8 {
        self.entries[usize::from(index)] = opaque(color);
        self.pictures.sharing.points[usize::from(index)] = Point::of(color);
        (self.set)(index as u8, opaque(color));
        self.has_set = true;
        index as u8
    }

    /// The nearest entry, and its distance.
    #[inline(never)]
    fn nearest(&self, point: Point) -> (u8, u16) {
        let mut best = (0, u16::MAX);
        for Range { start, end } in self.usable() {
            let points = self.pictures.sharing.points.get(start.into()..end.into());
            for (index, other) in (start..).zip(points.unwrap_or_default()) {
                if let Some(distance) = other.distance_below(point, best.1) {
                    best = (index as u8, distance);
                }
            }
        }
        best
    }

    /// Gives a version to each source that has just got its inks.
    fn stamp(&mut self) {
        let Pictures { sources, versions, lone_inks, inks, sharing, count, .. } =
            &mut *self.pictures;
        sharing.version = sharing.version.wrapping_add(1).max(1);
        for (number, source) in sources.iter().enumerate().take((*count).into()) {
            if versions[number] == 0 {
                (versions[number], lone_inks[number]) =
                    (sharing.version, inks[source.places().start]);
            }
        }
    }
}
