//! Sprites as the hardware's *objects*, which cost no time for their pixels.
//!
//! An object is up to 64 pixels a side, and is shown from *tiles* of 8 by 8 pixels in video memory.
//! Mode 4 leaves room for 256 tiles. A frame of an image is copied there, in its inks, when it is
//! first drawn. The attributes of the objects wait in RAM, and go to OAM as the pages change.
//!
//! What the hardware has no room for is refused, and the renderer then draws it on the page.

use core::mem::offset_of;

use tinpan::raster::{Blit, Face, Queued, Record};

use crate::cell::SharedWord;

const OBJECTS: usize = 128;
const TILES: usize = 256;
const TILE_MEMORY: *mut u32 = 0x0601_4000 as _;

/// The hardware has 1210 cycles for a line's objects. Each takes its width, and any object takes 2.
const LINE_PIXELS: u32 = 1210 - 2 * OBJECTS as u32;

/// Tiles that have run out are emptied at most once in so many frames, as that takes a frame with no
/// objects.
const LEAST_FRAMES: u8 = 128;

/// Bits of the first two attributes.
const COLORS_256: u32 = 1 << 13;
const HIDDEN: u32 = 1 << 9;
/// In an entry of the table, it marks a frame that no object can hold.
const TOO_LARGE: u32 = 1 << 8;

/// The objects' widths and heights: square, wide and tall, each in four sizes.
const SHAPES: [[(u16, u16); 4]; 3] = [
    [(8, 8), (16, 16), (32, 32), (64, 64)],
    [(16, 8), (32, 8), (32, 16), (64, 32)],
    [(8, 16), (8, 32), (16, 32), (32, 64)],
];

/// The first two attributes of each object, and its third.
static mut ATTRIBUTES: [[u32; 2]; OBJECTS] = [[0; 2]; _];
/// How many of those are to go to OAM.
static CHANGED: SharedWord = SharedWord::new(0);

/// What is known of a frame of an image in some inks.
#[derive(Clone, Copy)]
#[repr(C)]
struct Entry {
    /// From the top byte: its one ink or 0, its image's number, and the frame.
    key: u32,
    /// Of its image. It is 0 in an empty entry.
    version: u32,
    /// The first two, with its first tile in place of y. A frame that shows nothing is `HIDDEN`.
    attributes: u32,
    /// The image's width, the rows by which the object is higher, and the object's width and height.
    sizes: [u8; 4],
}

/// A hash table, of which half stays empty so that each search ends soon.
#[cfg_attr(target_arch = "arm", unsafe(link_section = ".noinit.tinpan_gba_tiles"))]
static mut TABLE: [Entry; 2 * TILES] =
    [Entry { key: 0, version: 0, attributes: 0, sizes: [0; 4] }; _];

/// Where the search for an entry starts. Its low nine bits count.
fn place(key: u32, version: u32) -> usize {
    [key >> 11, key >> 21, version << 6].into_iter().fold(key, u32::wrapping_add).wrapping_mul(3)
        as usize
}

#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    include_str!("objects.s"),
    RECORD_BYTES = const size_of::<Record>(),
    X = const offset_of!(Record, x),
    IMAGE = const offset_of!(Record, image),
    FRAME = const offset_of!(Record, frame),
    SPRITE = const Record::SPRITE,
    ROW = const Record::ROW,
    LAST_KIND = const Record::BILLBOARD,
    FLIP_X = const Record::FLIP_X,
    FLIP_Y = const Record::FLIP_Y,
    SOLID = const Record::SOLID,
    NOT_IN_FRONT = const Record::NOT_IN_FRONT,
    BLANK = const HIDDEN,
    TOO_LARGE = const TOO_LARGE,
);

// The asm reads these as whole words, and records lie where faces do.
const _: () = {
    assert!(align_of::<Face>() == 4 && offset_of!(Record, body) == 0);
    assert!(offset_of!(Record, x) == 16 && offset_of!(Record, y) == 18);
    assert!(offset_of!(Record, image) == 20 && offset_of!(Record, color) == 21);
    assert!(offset_of!(Record, flags) == 22 && offset_of!(Record, kind) == 23);
};

/// The addresses that the asm works with, and the room that is left in the lines.
#[derive(Debug)]
#[repr(C)]
struct Job {
    record: usize,
    /// The attributes that are written next.
    next: usize,
    /// Of the records.
    end: usize,
    versions: usize,
    inks: usize,
    table: usize,
    /// The end of the attributes.
    full: usize,
    /// The pixels that objects may still take in each band of 32 lines, from 64 above the screen.
    bands: [u32; 9],
}

unsafe extern "C" {
    fn tinpan_gba_add_objects(job: &mut Job) -> usize;
    fn tinpan_gba_copy_objects(from: *const [u32; 2], count: usize);
}

/// Gives the hardware the attributes of the picture that is about to be shown.
pub(super) fn copy_to_oam() {
    if CHANGED.get() != 0 {
        // SAFETY: the count is at most that of the attributes, and nothing writes those until the
        // pages have changed.
        unsafe { tinpan_gba_copy_objects((&raw const ATTRIBUTES).cast(), CHANGED.get()) }
    }
}

/// The objects of the next picture. Its calls must wait until no change of pages is pending.
#[derive(Debug)]
pub(super) struct Objects {
    job: Job,
    /// The objects that OAM may have showing.
    shown: usize,
    /// The tiles that are in use, and the entries of the table.
    tiles: usize,
    entries: usize,
    /// The frames for which the tiles are still not to be emptied.
    patience: u8,
    has_run_out: bool,
}

fn first_attributes() -> usize {
    (&raw mut ATTRIBUTES).expose_provenance()
}

impl Objects {
    /// With no tiles yet.
    ///
    /// # Safety
    /// It is called once.
    pub unsafe fn take() -> &'static mut Self {
        static mut OWN: core::mem::MaybeUninit<Objects> = core::mem::MaybeUninit::uninit();
        let job = Job {
            record: 0,
            next: first_attributes(),
            end: 0,
            versions: 0,
            inks: 0,
            table: (&raw mut TABLE).expose_provenance(),
            full: first_attributes() + 8 * OBJECTS,
            bands: [LINE_PIXELS; _],
        };
        let objects =
            Self { job, shown: OBJECTS, tiles: 0, entries: 0, patience: 0, has_run_out: false };
        // SAFETY: the caller's promise.
        let objects = unsafe { (&raw mut OWN).as_mut_unchecked() }.write(objects);
        objects.empty();
        objects
    }

    /// [`Surface::show_objects`](tinpan::raster::Surface::show_objects).
    pub fn add(&mut self, queued: &Queued) -> usize {
        let (records, mut loaded) = (queued.records(), 0);
        let first = records.as_ptr().expose_provenance();
        (self.job.record, self.job.end) = (first, first + size_of_val(records));
        self.job.versions = queued.versions().as_ptr().expose_provenance();
        self.job.inks = queued.lone_inks().as_ptr().expose_provenance();
        loop {
            // SAFETY: it reads those, and writes no more attributes than there is room for.
            self.job.record = unsafe { tinpan_gba_add_objects(&mut self.job) };
            if self.job.record == self.job.end {
                return records.len();
            }
            let taken = (self.job.record - first) / size_of::<Record>();
            if loaded == self.job.record || !self.load_all(queued, &records[taken]) {
                return taken;
            }
            loaded = self.job.record;
        }
    }

    /// Ends the picture, and tells whether it has any object.
    pub fn finish(&mut self) -> bool {
        let count =
            (core::mem::replace(&mut self.job.next, first_attributes()) - first_attributes()) / 8;
        let changed = count.max(core::mem::replace(&mut self.shown, count)).next_multiple_of(2);
        for index in count..changed {
            // SAFETY: the vertical blank's handler reads them only while a change of pages is pending.
            unsafe { ATTRIBUTES[index % OBJECTS][0] = HIDDEN }
        }
        CHANGED.set(changed);
        self.patience = self.patience.saturating_sub(1);
        let is_draining = self.has_run_out && self.patience == 0;
        self.job.bands = [if is_draining && count != 0 { 0 } else { LINE_PIXELS }; _];
        if is_draining && count == 0 {
            // No tile is written until this picture, which has none, is on the screen.
            self.empty();
            self.patience = LEAST_FRAMES;
        }
        count != 0
    }

    fn table(&mut self) -> &mut [Entry; 2 * TILES] {
        // SAFETY: only the one `Objects` uses the table.
        unsafe { (&raw mut TABLE).as_mut_unchecked() }
    }

    #[cold]
    fn empty(&mut self) {
        // SAFETY: as in `table`, and zeros are empty entries.
        unsafe { (&raw mut TABLE).write_bytes(0, 1) }
        (self.tiles, self.entries, self.has_run_out) = (0, 0, false);
    }

    /// Brings a record's frames into the table, and tells whether they are all there and any is new.
    #[inline(never)]
    fn load_all(&mut self, queued: &Queued, record: &Record) -> bool {
        let before = self.entries;
        let mut load = |frame: u16| self.load(queued, record, frame).is_some();
        let has_all = match record.kind {
            Record::SPRITE => load(record.frame),
            Record::ROW => record.frames().iter().all(|&frame| load(frame.into())),
            _ => false,
        };
        has_all && self.entries != before
    }

    #[inline(never)]
    fn load(&mut self, queued: &Queued, record: &Record, frame: u16) -> Option<()> {
        let blit = queued.blit(record, frame)?;
        let key = u32::from(blit.solid.unwrap_or(0)) << 24
            | u32::from(record.image) << 16
            | u32::from(frame);
        let mut place = place(key, blit.version) % (2 * TILES);
        while self.table()[place].version != 0 {
            if (self.table()[place].key, self.table()[place].version) == (key, blit.version) {
                return Some(());
            }
            place = (place + 1) % (2 * TILES);
        }
        self.has_run_out |= self.entries == TILES;
        let (attributes, sizes) = (self.entries < TILES).then(|| self.make_object(&blit))??;
        self.table()[place] = Entry { key, version: blit.version, attributes, sizes };
        self.entries += 1;
        Some(())
    }

    /// Gives a frame its tiles, if there are enough, and gives an entry's attributes and sizes.
    fn make_object(&mut self, blit: &Blit) -> Option<(u32, [u8; 4])> {
        let shapes = (0_u32..).zip(SHAPES.as_flattened());
        let holding =
            shapes.filter(|(_, (width, height))| *width >= blit.width && *height >= blit.height);
        let Some((shape, &(width, height))) =
            holding.min_by_key(|(_, (width, height))| width * height)
        else {
            return Some((TOO_LARGE, [0; 4]));
        };
        let sizes = [blit.width, height - blit.height, width, height].map(|it| it as u8);
        if blit.pixels.iter().all(|&pixel| pixel == 0) {
            return Some((HIDDEN, sizes));
        }
        let (first, across, down) = (self.tiles, usize::from(width / 8), usize::from(height / 8));
        if first + across * down > TILES {
            self.has_run_out = true;
            return None;
        }
        self.tiles += across * down;
        let ink = |pixel: u8| match pixel {
            0 => 0,
            _ => u32::from(blit.solid.unwrap_or(blit.inks[usize::from(pixel)])),
        };
        let mut rows = blit.pixels.chunks(blit.stride.into());
        for y in 0..8 * down {
            let row = rows.next().unwrap_or_default().as_chunks().0;
            let start = 16 * (first + y / 8 * across) + 2 * (y % 8);
            for x in 0..2 * across {
                let word = row
                    .get(x)
                    .map_or(0, |&[a, b, c, d]| ink(a) | ink(b) << 8 | ink(c) << 16 | ink(d) << 24);
                // SAFETY: the tile is one of the 256, and no object that is showing has it.
                unsafe { TILE_MEMORY.add(start + 16 * (x / 2) + x % 2).write_volatile(word) }
            }
        }
        Some(((shape / 4) << 14 | (shape % 4) << 30 | COLORS_256 | first as u32, sizes))
    }
}
