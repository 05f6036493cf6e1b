//! Sprites and letters, which are turned into planes once and then drawn from a cache.

use tinpan::chunky::Area;
use tinpan::raster::{Blit, Queued, Record, Surface};

use super::Planes;
use super::sprite_cache::{Cache, Key, Sheet};

/// Only the only `Planes` reaches it.
static mut CACHE: Cache = Cache::new();

#[repr(C)]
struct ListJob<'a> {
    page: *mut u16,
    cache: *const Cache,
    first: *const Record,
    versions: &'a [u32; 128],
    inks: &'a [u8; 128],
    /// The left, top, right and bottom of what has been drawn.
    area: [i16; 4],
    mask: u8,
    wanted: u8,
}

#[cfg(target_arch = "m68k")]
use {super::sprite_cache as cache, core::mem::offset_of};

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("sprites.s"),
    longest_run = const cache::LONGEST_RUN,
    masked_end = const cache::MASKED_END,
    opaque_end = const cache::OPAQUE_END,
    buckets = const cache::BUCKETS,
    job_page = const offset_of!(ListJob, page),
    job_buckets = const offset_of!(ListJob, cache),
    job_first = const offset_of!(ListJob, first),
    job_versions = const offset_of!(ListJob, versions),
    job_inks = const offset_of!(ListJob, inks),
    job_area = const offset_of!(ListJob, area),
    job_mask = const offset_of!(ListJob, mask),
    job_wanted = const offset_of!(ListJob, wanted),
    record = const size_of::<Record>(),
    x = const offset_of!(Record, x),
    image = const offset_of!(Record, image),
    color = const offset_of!(Record, color),
    record_flags = const offset_of!(Record, flags),
    kind = const offset_of!(Record, kind),
    frame = const offset_of!(Record, frame),
    sprite = const Record::SPRITE,
    row = const Record::ROW,
    row_frames = const Record::ROW_FRAMES,
);

// The asm takes these flags together, and finds a row's frames at its start.
const _: () = assert!(Record::FLIP_X | Record::FLIP_Y == 3 && Record::SOLID == 4);
const _: () = assert!(core::mem::offset_of!(Record, body) == 0);

unsafe extern "C" {
    fn tinpan_st_sprite_1(page: *mut u16, cache: *const Cache, key: &Key, x: i32, y: i32) -> u32;
    fn tinpan_st_sprite_2(page: *mut u16, cache: *const Cache, key: &Key, x: i32, y: i32) -> u32;
    fn tinpan_st_sprites_1(job: &mut ListJob, end: *const Record) -> *const Record;
    fn tinpan_st_sprites_2(job: &mut ListJob, end: *const Record) -> *const Record;
}

impl<const ZOOM: u16> Planes<ZOOM> {
    #[inline(never)]
    pub(super) fn blit_cached(&mut self, blit: &Blit) {
        if blit.area().intersection(Self::AREA).is_empty() {
            return;
        }
        let (page, cache) = (self.page(), &raw mut CACHE);
        let routine = if ZOOM == 2 { tinpan_st_sprite_2 } else { tinpan_st_sprite_1 };
        // SAFETY: the asm clips whatever is in the cache, and nothing else borrows that.
        let is_drawn = Key::of::<ZOOM>(blit).is_some_and(|key| unsafe {
            let draw = || routine(page, cache, &key, blit.x.into(), blit.y.into()) != 0;
            draw() || (*cache).add::<ZOOM>(key, blit) && draw()
        });
        if !is_drawn {
            blit.draw(self.canvas());
        }
    }

    /// [`Surface::blit_queued`].
    pub(super) fn blit_all_cached(&mut self, queued: &Queued, flags: [u8; 2]) -> (usize, Area) {
        let routine = if ZOOM == 2 { tinpan_st_sprites_2 } else { tinpan_st_sprites_1 };
        let (cache, mut left) = (&raw mut CACHE, queued.records());
        let mut job = ListJob {
            page: self.page(),
            cache,
            first: left.as_ptr(),
            versions: queued.versions(),
            inks: queued.lone_inks(),
            area: [i16::MAX, i16::MAX, 0, 0],
            mask: flags[0],
            wanted: flags[1],
        };
        loop {
            // SAFETY: as above, and it gives the end of some of these records.
            left = &left[..unsafe {
                routine(&mut job, left.as_ptr_range().end).offset_from_unsigned(job.first)
            }];
            // It also stops at an image that it has not seen in these inks.
            let Some(record @ Record { kind: Record::SPRITE | Record::ROW, .. }) = left.last()
            else {
                break;
            };
            // SAFETY: nothing else borrows the cache.
            let known = unsafe { &mut (*cache).sheets[usize::from(record.image) % 128] };
            match queued.sheet(record) {
                Some(sheet) if sheet.version != known.version => *known = Sheet::of::<ZOOM>(&sheet),
                _ => break,
            }
        }
        let [x, y, right, bottom] = job.area.map(|edge| edge.max(0) as u16);
        (left.len(), Area { left: x, top: y, right, bottom })
    }
}
