//! The samples that are in sound memory, and how they get there.
//!
//! A sample is given its pages at once, and copied in the background, [`STAGED_PAGES`] in each update.
//! One that a note needs goes first.
//! One that no playing song has is kept until its pages are wanted.

use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::Lane;
use tinpan::sample::{Depth, GUARD, Sample};

use super::streams;
use crate::cache::{self, CacheAligned};
use crate::g2;

const PAGE_BYTES: usize = 1024;
const PAGES: usize = (2 << 20) / PAGE_BYTES;
const FIRST_PAGE: usize = (streams::END as usize).div_ceil(PAGE_BYTES);
/// Songs leave the rest to effects, as one in ADPCM has no other way to be heard.
const SONG_PAGES: usize = PAGES - 64;
const STAGED_PAGES: usize = 64;
/// The most DMA transfers for those. Each takes pages that follow each other in sound memory.
const TRANSFERS: usize = 12;

/// Two songs of the most samples would have 510.
const MOST_SAMPLES: usize = 640;

/// A channel counts frames in 16 bits.
const MOST_FRAMES: u32 = 65_534;

type Page = CacheAligned<[u32; PAGE_BYTES / 4]>;

/// The bit of [`Stored::holders`] for an effect in ADPCM that has yet to get its channel.
const WAITING: u8 = 1 << 2;

/// How a channel reads its frames. The value is that of the field PCMS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    SixteenBit = 0,
    EightBit = 1,
    /// At the loop's start, the decoder takes up the state that it first had there.
    Adpcm = 2,
    /// ADPCM whose decoder just goes on.
    LongStream = 3,
}

/// What a channel needs to play a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Note {
    /// Of its first frame, in sound memory.
    pub address: u32,
    pub format: Format,
    /// In frames from there.
    pub loop_start: u16,
    pub end: u16,
    pub loops: bool,
    /// An effect's last frames are stored twice, and its lane moves to the second copy. This is
    /// the end of that, if the note has those frames already, and otherwise 0. For an effect in
    /// ADPCM it is where the lane starts. It can also be [`TAIL`].
    pub sequel: usize,
}

/// The sequel of an effect that goes on past its loop, and takes another channel to do so.
pub(super) const TAIL: usize = 1;

impl Note {
    pub fn page(&self) -> u16 {
        (self.address as usize / PAGE_BYTES) as u16
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Stored {
    source: *const u8,
    bytes: usize,
    /// In bytes as a lane counts them: where the first pass ends, and one turn of the loop.
    first_end: usize,
    turn: usize,
    sequel: usize,
    first_page: u16,
    pages: u16,
    pages_copied: u16,
    format: Format,
    /// A bit for each deck whose song has it, and [`WAITING`].
    holders: u8,
}

impl Stored {
    const NONE: Self = Self {
        source: core::ptr::null(),
        bytes: 0,
        first_end: 0,
        turn: 0,
        sequel: 0,
        first_page: 0,
        pages: 0,
        pages_copied: 0,
        format: Format::Adpcm,
        holders: 0,
    };

    fn pages(&self) -> Range<u16> {
        self.first_page..self.first_page + self.pages
    }
}

pub(super) struct SoundMemory {
    count: usize,
    has_work: bool,
    /// The pages of `staging` that are left. There are none but during an update.
    room: usize,
    /// The pages that the rest of `staging` is for, in order.
    transfers: [Range<u16>; TRANSFERS],
    transfer_count: usize,
    /// Where the search for free pages starts, so that what is loaded together lies together.
    next_page: usize,
    /// In order of their sources.
    samples: [Stored; MOST_SAMPLES],
    is_taken: [bool; PAGES],
    staging: [MaybeUninit<Page>; STAGED_PAGES],
}

impl SoundMemory {
    pub const fn new() -> Self {
        Self {
            count: 0,
            has_work: false,
            room: 0,
            transfers: [const { 0..0 }; _],
            transfer_count: 0,
            next_page: FIRST_PAGE,
            samples: [Stored::NONE; _],
            is_taken: [false; _],
            staging: [const { MaybeUninit::uninit() }; _],
        }
    }

    #[inline(always)]
    fn stored(&mut self) -> &mut [Stored] {
        self.samples.get_mut(..self.count).unwrap_or_default()
    }

    /// Makes sure that `sample` has pages, unless the chip cannot play it. False if there is no room.
    pub fn load(&mut self, sample: &Sample, sequel: usize, decks: u8) -> bool {
        let (shape, depth) = (sample.shape(), sample.depth());
        let in_bytes = |frames: u32| (frames as usize) << depth as u8;
        shape.end() > MOST_FRAMES
            || self.store(Stored {
                source: sample.address(0),
                bytes: in_bytes(shape.stored_frames()),
                first_end: in_bytes(shape.first_end),
                turn: in_bytes(shape.loop_frames),
                sequel,
                format: if depth == Depth::Eight { Format::EightBit } else { Format::SixteenBit },
                holders: decks,
                ..Stored::NONE
            })
    }

    /// The same for an effect in ADPCM, which then stays at least until it has started.
    pub fn load_adpcm(&mut self, codes: &[u8], repeat: &Range<u32>) -> bool {
        let (source, bytes) = (codes.as_ptr(), codes.len());
        let (first_end, turn, sequel) = (repeat.end as usize, repeat.len(), source.addr());
        self.store(Stored {
            source,
            bytes,
            first_end,
            turn,
            sequel,
            holders: WAITING,
            ..Stored::NONE
        })
    }

    fn store(&mut self, sample: Stored) -> bool {
        let place = match self.stored().binary_search_by_key(&sample.source, |it| it.source) {
            Ok(found) => {
                self.stored()[found].holders |= sample.holders;
                return true;
            }
            Err(place) => place,
        };
        let pages = sample.bytes.div_ceil(PAGE_BYTES);
        let limit = if sample.holders & !WAITING == 0 { PAGES } else { SONG_PAGES };
        let first_page = (self.count < MOST_SAMPLES).then(|| self.take_pages(pages, limit));
        let Some(first_page) = first_page.flatten() else { return false };
        (self.count, self.has_work) = (self.count + 1, true);
        self.stored()[place..].rotate_right(1);
        self.stored()[place] =
            Stored { first_page: first_page as u16, pages: pages as u16, ..sample };
        true
    }

    fn take_pages(&mut self, count: usize, limit: usize) -> Option<usize> {
        let search = |from: usize| {
            let mut free = 0;
            let is_enough = |&page: &usize| {
                free = if self.is_taken[page] { 0 } else { free + 1 };
                free == count
            };
            (from..limit.min(PAGES)).find(is_enough)
        };
        let end = search(self.next_page).or_else(|| search(FIRST_PAGE))? + 1;
        self.is_taken[end - count..end].fill(true);
        self.next_page = end;
        Some(end - count)
    }

    /// Notes that the songs of `decks` have stopped.
    pub fn unload(&mut self, decks: u8) {
        self.stored().iter_mut().for_each(|sample| sample.holders &= !decks);
    }

    /// Frees the samples that no playing song has, unless their pages are `in_use`.
    pub fn free_spare(&mut self, in_use: impl Fn(Range<u16>) -> bool) {
        let mut kept = 0;
        for index in 0..self.count {
            let sample = self.samples[index];
            if sample.holders != 0 || in_use(sample.pages()) {
                self.samples[kept] = sample;
                kept += 1;
            } else {
                sample.pages().for_each(|page| self.is_taken[usize::from(page)] = false);
            }
        }
        (self.count, self.next_page) = (kept, FIRST_PAGE);
    }

    /// What plays `lane` from where it is, if its sample is here and a channel can start there.
    #[inline]
    pub fn note(&mut self, lane: &Lane) -> Option<Note> {
        let after = self.stored().partition_point(|it| it.source <= lane.cursor);
        let (index, room) = (after.wrapping_sub(1), self.room);
        let sample = self.samples.get(index)?;
        let missing = usize::from(sample.pages - sample.pages_copied);
        if missing != 0 && missing <= room {
            self.stage(index);
        }
        let sample = self.samples.get(index)?;
        let offset = |at: *const u8| at.addr().wrapping_sub(sample.source.addr());
        let (mut start, mut end, rewind) =
            (offset(lane.cursor), offset(lane.end), lane.rewind as usize);
        let is_adpcm = sample.format == Format::Adpcm;
        let is_inside = if is_adpcm { start == 0 } else { start < end && end <= sample.bytes };
        if sample.pages_copied != sample.pages
            || !is_inside
            || is_adpcm != (lane.flags & Lane::ADPCM != 0)
        {
            return None;
        }
        let shift = u8::from(sample.format == Format::SixteenBit);
        let mut loop_start = end.checked_sub(rewind).filter(|_| rewind != 0);
        match loop_start {
            // The chip has to note the decoder's state there, in case the loop is turned on.
            _ if is_adpcm => loop_start = Some(sample.first_end - sample.turn),
            None => end = end.max(sample.first_end),
            // A channel cannot start inside its loop, but the guard lets the loop start later.
            Some(first) if start > first => {
                start = first + (start - first).checked_rem(sample.turn)?;
                (loop_start, end) = (Some(start), start + rewind);
                if start - first > (GUARD as usize) << shift {
                    return None;
                }
            }
            Some(_) => {}
        }
        let frames = |bytes: usize| ((bytes - start) >> shift) as u16;
        Some(Note {
            address: (usize::from(sample.first_page) * PAGE_BYTES + start) as u32,
            format: sample.format,
            loop_start: loop_start.map_or(0, frames),
            end: frames(end),
            loops: rewind != 0,
            sequel: sample.sequel,
        })
    }

    /// Notes that the effect in ADPCM on `lane` has its channel, which now keeps it here.
    pub fn note_start(&mut self, lane: &Lane) {
        if let Ok(found) = self.stored().binary_search_by_key(&lane.cursor, |it| it.source) {
            self.stored()[found].holders &= !WAITING;
        }
    }

    /// Lets samples be copied until the next [`SoundMemory::send`].
    ///
    /// # Safety
    /// Every sample that was loaded is still there, and the DMA of the last pages is over.
    #[inline]
    pub unsafe fn open(&mut self) {
        self.room = STAGED_PAGES;
    }

    /// Gets as much of a sample ready as there is room for. That counts as copied at once, as it
    /// arrives well before anything that is mixed now is heard.
    #[inline(never)]
    fn stage(&mut self, index: usize) {
        let Some(sample) = self.samples.get_mut(index) else { return };
        // The AICA's bytes are signed.
        let signs = if sample.format == Format::EightBit { 0x8080_8080 } else { 0 };
        while sample.pages_copied != sample.pages
            && let Some(to) = self.staging.get_mut(STAGED_PAGES - self.room)
        {
            let (page, count) = (sample.first_page + sample.pages_copied, self.transfer_count);
            match self.transfers.get_mut(count.wrapping_sub(1)) {
                Some(last) if last.end == page => last.end += 1,
                _ if count >= TRANSFERS => return,
                _ => (self.transfers[count], self.transfer_count) = (page..page + 1, count + 1),
            }
            let done = usize::from(sample.pages_copied) * PAGE_BYTES;
            let words = (sample.bytes - done).min(PAGE_BYTES) / 4;
            // SAFETY: there is room only after `open`, by whose promise the sample is there. It is
            // whole, aligned words.
            unsafe { copy_page(sample.source.wrapping_add(done).cast(), to, words, signs) };
            (sample.pages_copied, self.room) = (sample.pages_copied + 1, self.room - 1);
        }
    }

    /// Fills what room is left with samples that no note has needed yet.
    #[inline(never)]
    fn stage_the_rest(&mut self) {
        self.has_work = (0..self.count.min(MOST_SAMPLES)).any(|index| {
            self.stage(index);
            self.samples[index].pages_copied != self.samples[index].pages
        });
    }

    /// Queues the DMA of this update's pages.
    #[inline]
    pub fn send(&mut self) {
        if self.has_work {
            self.stage_the_rest();
        }
        let mut rest = &self.staging[..];
        for pages in self.transfers.iter().take(core::mem::take(&mut self.transfer_count)) {
            let Some(staged) = rest.split_off(..pages.len()) else { break };
            staged.iter().for_each(|page| cache::write_back_at(page.as_ptr()));
            g2::copy_later(staged, u32::from(pages.start) * PAGE_BYTES as u32);
        }
        self.room = 0;
    }
}

/// Copies `words` to a page and flips their `signs`, with no wait for a line of either.
///
/// # Safety
/// They can be read, and fit the page.
#[inline(never)]
unsafe fn copy_page(from: *const u32, to: &mut MaybeUninit<Page>, words: usize, signs: u32) {
    const LINE_WORDS: usize = cache::LINE_BYTES / 4;
    let (to, whole) = (to.as_mut_ptr().cast::<u32>(), words - words % LINE_WORDS);
    // SAFETY: the caller's promises. All of a line that is claimed is then written.
    unsafe {
        for first in (0..whole).step_by(LINE_WORDS) {
            let (from, to) = (from.add(first), to.add(first));
            if cfg!(tinpan_cpu = "sh4") {
                cache::claim_at(to.cast::<CacheAligned<[u32; LINE_WORDS]>>());
                cache::prefetch_at(from.wrapping_add(2 * LINE_WORDS));
            }
            (0..LINE_WORDS).for_each(|word| to.add(word).write(from.add(word).read() ^ signs));
        }
        (whole..words).for_each(|word| to.add(word).write(from.add(word).read() ^ signs));
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::boxed::Box;
    use std::vec::Vec;

    use tinpan::sample::{Aligned, Layout};

    use super::*;

    static DATA: Aligned<[u8; 1 << 22]> = Aligned([0x81; _]);

    fn sample(offset: usize, frames: u32, repeat: Range<u32>) -> Sample<'static> {
        Sample::eight_bit(&DATA, offset, Layout::new(frames, repeat).shape()).unwrap()
    }

    fn note_at(
        memory: &mut SoundMemory,
        sample: &Sample,
        frame: u32,
    ) -> Option<(u32, Option<u16>, u16)> {
        let (cursor, end) = (sample.address(frame), sample.address(sample.shape().end()));
        let rewind = sample.shape().unrolled_frames;
        let lane = Lane { fraction: 0, flags: 0, step: 0, gains: [0; 2], cursor, end, rewind };
        let note = memory.note(&lane)?;
        let loop_start = note.loops.then_some(note.loop_start);
        Some((note.address - (FIRST_PAGE * PAGE_BYTES) as u32, loop_start, note.end))
    }

    fn open(memory: &mut SoundMemory) {
        // SAFETY: the samples are static.
        unsafe { memory.open() };
    }

    /// Ends an update, and gives its transfers' pages.
    fn finish(memory: &mut SoundMemory) -> Vec<(usize, usize)> {
        memory.stage_the_rest();
        memory.room = 0;
        let transfers = &memory.transfers[..core::mem::take(&mut memory.transfer_count)];
        transfers.iter().map(|it| (usize::from(it.start) - FIRST_PAGE, it.len())).collect()
    }

    #[test]
    fn a_sample_plays_once_all_of_it_is_staged_and_one_that_is_needed_goes_first() {
        let mut memory = Box::new(SoundMemory::new());
        let [first, second] = [0, 1 << 16].map(|offset| sample(offset, 40_000, 0..0));
        assert!(memory.load(&first, 0, 1) && memory.load(&second, 0, 1));
        assert_eq!(note_at(&mut memory, &second, 0), None, "nothing is read outside an update");
        open(&mut memory);
        assert_eq!(note_at(&mut memory, &second, 100), Some((40 * 1024 + 100, None, 39_900)));
        assert_eq!(note_at(&mut memory, &first, 0), None);
        assert_eq!(finish(&mut memory), [(40, 40), (0, STAGED_PAGES - 40)]);
        // SAFETY: that page was written.
        assert_eq!(unsafe { memory.staging[0].assume_init_ref() }.0[0], 0x0101_0101);
        assert_eq!(note_at(&mut memory, &first, 0), None);
        open(&mut memory);
        assert_eq!(finish(&mut memory), [(STAGED_PAGES - 40, 80 - STAGED_PAGES)]);
        assert!(note_at(&mut memory, &first, 0).is_some() && !memory.has_work);
    }

    #[test]
    fn a_note_starts_anywhere_but_deep_in_a_long_loop() {
        let mut memory = Box::new(SoundMemory::new());
        let (tiny, long) = (sample(0, 42, 10..42), sample(4096, 5000, 1000..5000));
        assert!(memory.load(&tiny, 0, 1) && memory.load(&long, 0, 1));
        open(&mut memory);
        assert_eq!(note_at(&mut memory, &tiny, 0), Some((0, Some(10), 682)));
        assert_eq!(note_at(&mut memory, &tiny, 10 + 20 * 32 + 5), Some((15, Some(0), 672)));
        assert_eq!(note_at(&mut memory, &long, 1600), Some((2048 + 1600, Some(0), 4000)));
        assert_eq!(note_at(&mut memory, &long, 1700), None);
    }

    #[test]
    fn an_effect_in_adpcm_finds_room_and_is_copied_before_the_largest_song() {
        let mut memory = Box::new(SoundMemory::new());
        (0..600).for_each(|index| _ = memory.load(&sample(index << 12, 3300, 0..0), 0, 1));
        let codes = &DATA.0[3 << 20..][..32_768];
        assert!(memory.load_adpcm(codes, &(100..60_000)));
        memory.free_spare(|_| false);
        let (cursor, end) = (codes.as_ptr(), codes.as_ptr().wrapping_add(65_534));
        let flags = Lane::ADPCM;
        let lane = Lane { fraction: 0, flags, step: 0, gains: [0; 2], cursor, end, rewind: 0 };
        assert_eq!(memory.note(&lane), None);
        open(&mut memory);
        let Note { format, loop_start, end, loops, .. } = memory.note(&lane).unwrap();
        assert_eq!((format, loop_start, end, loops), (Format::Adpcm, 100, 65_534, false));
    }

    #[test]
    fn only_what_no_song_has_and_nothing_plays_makes_room() {
        let mut memory = Box::new(SoundMemory::new());
        let large = |index: usize| sample(index << 16, 63 * 1024, 0..0);
        let fitting = (0..).take_while(|&index| memory.load(&large(index), 0, 1)).count();
        assert_eq!(fitting, (SONG_PAGES - FIRST_PAGE) / 64);
        memory.free_spare(|_| false);
        assert!(!memory.load(&large(fitting), 0, 2));
        memory.unload(1);
        memory.free_spare(|pages| pages.contains(&(FIRST_PAGE as u16)));
        assert!(memory.count == 1 && memory.load(&large(fitting), 0, 2));

        assert!(memory.load(&sample(1 << 21 | 1 << 20, 65_535, 0..0), 0, 2));
        assert_eq!(memory.count, 2, "a channel cannot count so many frames");
    }
}
