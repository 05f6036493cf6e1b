//! Which textures are in video memory, and where.
//!
//! Textures are placed from the top of their space down, so that polygons can have what they leave.
//! One that was loaded by being drawn is evicted, the least recently drawn first, when another
//! needs its room.

use tinpan::twiddled::Header;

/// The most textures at once.
pub(super) const MOST_TEXTURES: usize = 256;

/// Colours in a bank of the palette. A texture of 8 bits needs all its own among one 16 banks.
pub(super) const BANK_COLORS: usize = 16;

/// The first 16 banks are a [`Stage`](crate::Stage)'s.
const STAGE_BANKS: u64 = 0xFFFF;

const HINTS: usize = 64;

/// A texture in video memory.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The address that it was loaded from, or 0 if only the program can load it again.
    pub key: usize,
    pub start: u32,
    pub bytes: u32,
    /// Its first bank of the palette, if it has colours.
    pub bank: u8,
    /// As it is stored, so it has no colours if the palette had no room for them.
    pub header: Header,
    /// The frame in which it was last drawn.
    drawn: u32,
    is_freed: bool,
}

pub(super) struct Memory {
    count: usize,
    frame: u32,
    /// Where the space ends.
    end: u32,
    has_freed: bool,
    /// Where an entry was last found, by a hash of its key.
    hints: [u8; HINTS],
    /// From the highest address down.
    entries: [Option<Entry>; MOST_TEXTURES],
}

impl Memory {
    pub const fn new(end: u32) -> Self {
        Self { count: 0, frame: 0, end, has_freed: false, hints: [0; _], entries: [None; _] }
    }

    fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries[..self.count].iter().flatten()
    }

    /// Where the lowest texture starts.
    pub fn lowest(&self) -> u32 {
        self.entries[..self.count].last().and_then(Option::as_ref).map_or(self.end, |it| it.start)
    }

    /// The texture that was loaded from `key`, which then counts as drawn in this frame.
    #[inline]
    pub fn find(&mut self, key: usize) -> Option<&Entry> {
        let hint = (key >> 5 ^ key >> 11) % HINTS;
        let is_it = |entry: &Option<Entry>| entry.as_ref().is_some_and(|it| it.key == key);
        if !is_it(&self.entries[usize::from(self.hints[hint])]) {
            self.hints[hint] = self.entries[..self.count].iter().position(is_it)? as u8;
        }
        let entry = self.entries[usize::from(self.hints[hint])].as_mut()?;
        (entry.drawn, entry.is_freed) = (self.frame, false);
        Some(entry)
    }

    /// Finds a texture room at or above `floor`, and banks for its colours if there are any. Nothing
    /// may be rendering, as it can take the room of any texture that this frame has not drawn.
    ///
    /// # Errors
    /// The most bytes that would fit.
    pub fn add(&mut self, key: usize, mut header: Header, floor: u32) -> Result<Entry, usize> {
        let bank = self.free_banks(header);
        if bank.is_none() {
            header.colors = 0;
        }
        let bytes = header.texel_bytes() as u32;
        let (place, end) = loop {
            let starts = self.all().map(|entry| entry.start);
            let ends = self.all().map(|entry| entry.start + entry.bytes).chain([floor]);
            let gaps = [self.end].into_iter().chain(starts).zip(ends).enumerate();
            let (mut found, mut widest) = (None, 0);
            for (place, (top, bottom)) in gaps.filter(|_| self.count < MOST_TEXTURES) {
                let gap = top.saturating_sub(bottom.max(floor));
                (found, widest) =
                    (found.or((gap >= bytes).then_some((place, top))), gap.max(widest));
            }
            if let Some(found) = found {
                break found;
            }
            let spare = self.all().filter(|entry| self.is_spare(entry));
            let oldest = spare.min_by_key(|entry| (!entry.is_freed, entry.drawn));
            let start = oldest.ok_or(widest as usize)?.start;
            self.remove(|_, entry| entry.start == start);
        };
        let (start, bank, drawn) = (end - bytes, bank.unwrap_or(0), self.frame);
        let entry = Entry { key, start, bytes, bank, header, drawn, is_freed: false };
        self.entries.copy_within(place..self.count, place + 1);
        (self.entries[place], self.count) = (Some(entry), self.count + 1);
        Ok(entry)
    }

    fn is_spare(&self, entry: &Entry) -> bool {
        (entry.key != 0 || entry.is_freed) && entry.drawn != self.frame
    }

    fn free_banks(&self, header: Header) -> Option<u8> {
        let banks = |header: Header| usize::from(header.colors).div_ceil(BANK_COLORS) as u8;
        let bits = |first: u8, count: u8| ((1_u64 << count) - 1) << first;
        let taken = self.all().fold(STAGE_BANKS, |all, it| all | bits(it.bank, banks(it.header)));
        let count = banks(header);
        (0..64).find(|&first| first % 16 + count <= 16 && taken & bits(first, count) == 0)
    }

    fn remove(&mut self, is_removed: impl Fn(&Self, &Entry) -> bool) {
        let mut kept = 0;
        for place in 0..self.count {
            let entry = self.entries[place].take().filter(|entry| !is_removed(self, entry));
            self.entries[kept] = entry;
            kept += usize::from(entry.is_some());
        }
        self.count = kept;
    }

    /// Lets go of the textures that `is_it` picks, once no frame needs them.
    pub fn free(&mut self, is_it: impl Fn(&Entry) -> bool) {
        for entry in self.entries[..self.count].iter_mut().flatten().filter(|entry| is_it(entry)) {
            // Nothing says when a program's own texture was drawn.
            entry.drawn = if entry.key == 0 { self.frame } else { entry.drawn };
            (entry.is_freed, self.has_freed) = (true, true);
        }
    }

    /// Whether the textures that this frame has drawn could lie higher if they were loaded afresh.
    pub fn is_untidy(&self) -> bool {
        let mut top = self.end;
        self.all().any(|entry| {
            let has_gap = core::mem::replace(&mut top, entry.start) > entry.start + entry.bytes;
            self.is_spare(entry) || has_gap && entry.key != 0
        })
    }

    /// Evicts all that can be loaded again. Nothing may be rendering.
    pub fn evict_all(&mut self) {
        self.remove(|_, entry| entry.key != 0);
    }

    /// Removes what was freed, unless the frame that ends has drawn it.
    pub fn end_frame(&mut self) {
        if self.has_freed {
            self.remove(|memory, entry| entry.is_freed && memory.is_spare(entry));
            self.has_freed = self.all().filter(|entry| entry.is_freed).count() > 0;
        }
        self.frame = self.frame.wrapping_add(1);
    }
}

#[cfg(test)]
mod tests {
    use tinpan::twiddled::{Alpha, Layout};

    use super::*;

    /// It takes 128 bytes for each of `squares`, or less with a palette.
    fn texture(squares: u16, colors: u16) -> Header {
        Header { size: [8 * squares, 8], colors, alpha: Alpha::Opaque, layout: Layout::Whole }
    }

    fn add(memory: &mut Memory, key: usize, squares: u16) -> Result<u32, usize> {
        memory.add(key, texture(squares, 0), 128).map(|entry| entry.start)
    }

    #[test]
    fn the_least_recently_drawn_makes_room_but_never_one_of_this_frame() {
        let memory = &mut Memory::new(640);
        assert_eq!([0, 32, 64, 96].map(|key| add(memory, key, 1)), [512, 384, 256, 128].map(Ok));
        assert_eq!(add(memory, 128, 1), Err(0));
        memory.end_frame();
        memory.find(32).unwrap();
        memory.end_frame();
        memory.find(96).unwrap();
        assert_eq!([128, 160, 192].map(|key| add(memory, key, 1)), [Ok(256), Ok(384), Err(0)]);
        assert!(memory.find(32).is_none() && memory.find(64).is_none());
    }

    #[test]
    fn a_freed_texture_stays_until_its_last_frame_has_rendered() {
        let memory = &mut Memory::new(640);
        assert_eq!([add(memory, 32, 1), add(memory, 0, 2)], [Ok(512), Ok(256)]);
        memory.end_frame();
        memory.free(|entry| entry.key == 0);
        assert_eq!(add(memory, 64, 4), Err(128));
        memory.end_frame();
        assert_eq!(memory.lowest(), 256);
        memory.end_frame();
        assert_eq!(memory.lowest(), 640);
    }

    #[test]
    fn colours_share_banks_and_do_without_when_those_run_out() {
        let memory = &mut Memory::new(1 << 20);
        let added = [16, 200, 40, 256, 256, 3, 0].map(|colors| {
            let entry = memory.add(32, texture(1, colors), 0).unwrap();
            (if entry.header.colors > 0 { entry.bank } else { 0 }, entry.bytes)
        });
        assert_eq!(added, [(16, 32), (17, 64), (32, 64), (48, 64), (0, 128), (30, 32), (0, 128)]);
    }
}
