//! Timing whole calls of `present`, interrupts included.

use core::any::Any;

use tinpan::c2p::{C2p, Layout, Planar, Portable};
use tinpan::chunky::{Area, Canvas, Chunky, Format};
use tinpan_atari_st::c2p::{ColourMap, Method, TwoTables};
use tinpan_atari_st::{Display, DisplayMemory, Doubling, History, Screen, Stopwatch, VBlank};
use tinpan_cases::screen::{self, CHANGING, Delta, FRAMES, ScreenJob};
use tinpan_cases::{Hash, image};
use tinpan_hil_atari_st::allocate;

/// Frames that fill the pages before any is timed.
const UNTIMED: u32 = 2;

pub struct Clock<'m> {
    pub vblank: &'m mut VBlank,
    pub stopwatch: &'m mut Stopwatch,
}

impl Clock<'_> {
    /// Waits for the last flip first, so that `present` has no cause to sleep.
    fn time(&mut self, present: impl FnOnce()) -> u32 {
        self.vblank.wait();
        self.vblank.wait();
        self.stopwatch.time(present)
    }
}

/// A page of planar words, all 0.
pub fn new_page() -> &'static mut [u16; 16_000] {
    let page = allocate::<[u16; 16_000]>();
    // SAFETY: zeros are valid.
    unsafe {
        page.as_mut_ptr().write_bytes(0, 1);
        page.assume_init_mut()
    }
}

fn time_portable<F: Format>(clock: &mut Clock, picture: &Chunky<F>, area: Area) -> u32 {
    let mut page = Planar::new(new_page(), Layout::interleaved(320, 200, 4));
    clock.stopwatch.time(|| match picture.width() {
        160 => Portable::<2, 2>::new().convert(picture, area, &mut page),
        _ => Portable::<1, 1>::new().convert(picture, area, &mut page),
    })
}

fn report<'a>(cycles: [u32; FRAMES as usize], portable: u32, line: impl Fn(u8) -> &'a [u16; 80]) {
    let mut hash = Hash::default();
    (0..200).for_each(|y| screen::hash_words(&mut hash, line(y)));
    image::report_hash(hash);
    defmt::println!(
        "@result cycles={=u32} items={=u32} portable_cycles={=u32}",
        cycles[UNTIMED as usize..].iter().sum::<u32>(),
        FRAMES - UNTIMED,
        portable * (FRAMES - UNTIMED),
    );
}

fn report_memory(bytes: usize) {
    defmt::println!("@result ram_bytes={=usize}", bytes);
}

#[inline(never)]
pub fn whole<M: Method>(
    screen: Screen,
    clock: &mut Clock,
    job: ScreenJob,
    doubling: Option<screen::Doubling>,
) {
    let mut display = Display::<M>::new(screen, allocate());
    if let Some(mapped) = (&mut display as &mut dyn Any).downcast_mut::<Display<ColourMap>>() {
        mapped.set_map(&screen::colour_map());
    }
    job.draw(display.picture(), 0);
    let portable = time_portable(clock, display.picture(), Area::ALL);
    display.set_doubling(doubling.map(|doubling| match doubling {
        screen::Doubling::Movem => Doubling::Movem,
        screen::Doubling::Blitter => Doubling::Blitter,
        screen::Doubling::Raster => Doubling::Raster,
    }));
    let cycles = core::array::from_fn(|_| clock.time(|| display.present()));
    report(cycles, portable, |y| display.line(y));
    report_memory(size_of::<DisplayMemory<M>>());
}

#[inline(never)]
pub fn delta(screen: Screen, clock: &mut Clock, delta: Delta) {
    let job = ScreenJob::Delta(delta);
    let mut display = Display::<TwoTables>::new(screen, allocate());
    let portable = time_portable(clock, display.picture(), CHANGING);
    if delta == Delta::Areas {
        let cycles = core::array::from_fn(|frame| {
            job.draw(display.picture(), frame as u32);
            // A game's areas are not known to the compiler.
            let areas: &[Area] = core::hint::black_box(&[CHANGING]);
            clock.time(|| display.present_areas(areas.iter().copied()))
        });
        report(cycles, portable, |y| display.line(y));
        report_memory(size_of::<DisplayMemory<TwoTables>>());
    } else {
        let mut display = display.comparing(allocate());
        let cycles = core::array::from_fn(|frame| {
            job.draw(display.picture(), frame as u32);
            clock.time(|| display.present())
        });
        report(cycles, portable, |y| display.line(y));
        report_memory(size_of::<(DisplayMemory<TwoTables>, History<TwoTables>)>());
    }
}

/// Widens a changing band, a column at a time, until the delta is no faster than a whole picture.
#[inline(never)]
pub fn break_even(screen: Screen, clock: &mut Clock, delta: Delta) {
    let mut display = Display::<TwoTables>::new(screen, allocate());
    let whole = [(); 2].map(|()| clock.time(|| display.present()))[1];
    let mut index = 0;
    let mut repaint = |picture: &mut Chunky<_>, band| {
        index += 1;
        picture.fill_area(band, picture.ink(index));
    };
    let first_to_lose = |time: &mut dyn FnMut(Area) -> u32| {
        let band = |columns| Area::new(0, 0, 8 * columns, 100);
        (1..=20).find(|&columns| [(); 3].map(|()| time(band(columns)))[2] >= whole)
    };
    let columns = if delta == Delta::Areas {
        first_to_lose(&mut |band| {
            repaint(display.picture(), band);
            clock.time(|| display.present_areas([band]))
        })
    } else {
        let mut display = display.comparing(allocate());
        first_to_lose(&mut |band| {
            repaint(display.picture(), band);
            clock.time(|| display.present())
        })
    };
    assert!(columns != Some(1), "the delta never pays");
    defmt::info!("a delta stops paying at {=u16}% of the columns", 5 * columns.unwrap_or(20));
}
