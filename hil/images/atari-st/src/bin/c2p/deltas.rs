//! Both deltas under double buffering: after any changes, the page equals a whole conversion.

use tinpan::c2p::{C2p, Layout, Planar};
use tinpan::chunky::{Area, Canvas, Chunky};
use tinpan_atari_st::c2p::{
    Compares, Converter, FullResolution, Job, Method, NibbleTable, TwoTables,
};
use tinpan_atari_st::{Atari, Display, DisplayMemory, Doubling, History, Screen};
use tinpan_cases::Random;
use tinpan_hil_atari_st::{SCREENS, allocate};

use crate::benchmark::new_page;
use crate::kernel::{Watched, random_area, watch};

const FRAMES_EACH: usize = 6;

unsafe extern "C" {
    fn tinpan_st_copy_rows(job: &Job);
    fn tinpan_st_copy_columns(job: &Job);
}

pub fn check(screen: Screen) {
    check_copies();
    check_method::<TwoTables>(screen);
    for check in [check_method::<NibbleTable>, check_method::<FullResolution>] {
        // SAFETY: the last display has gone, with all that it was given.
        let screen = unsafe {
            SCREENS.release_all();
            Atari::steal().screen
        };
        check(screen);
    }
}

/// The CPU's line doubling copies its rectangle and nothing else.
fn check_copies() {
    let page = new_page();
    // Whole rows go to the line below the job's screen, and columns from its source to its screen.
    let ways = [(tinpan_st_copy_rows as _, 20, 160), (tinpan_st_copy_columns as _, 3, 240)];
    for (routine, columns, screen) in ways {
        (0..).zip(&mut *page).for_each(|(at, word)| *word = at);
        let (table, history) = Default::default();
        let (rows, source_stride, screen_stride) = (2, 320, 320);
        let words = page.as_mut_ptr();
        let (source, screen) = (words.wrapping_add(160).cast(), words.wrapping_add(screen));
        let job =
            Job { source, table, screen, history, columns, rows, source_stride, screen_stride };
        // SAFETY: the lines are in the page.
        unsafe { watch(routine, &job) };
        for (at, &word) in (0..800).zip(&*page) {
            let is_copy = matches!(at / 80, 3 | 5) && at % 80 < 4 * columns;
            assert!(word == if is_copy { at - 80 } else { at }, "word {at} of a copy");
        }
    }
}

struct Judge<M: Method> {
    converter: Converter<'static, M>,
    page: &'static mut [u16; 16_000],
    random: Random,
}

impl<M: Method> Judge<M> {
    /// Paints up to 20 areas, more than a display keeps apart, and leaves the rest empty.
    fn paint(&mut self, picture: &mut Chunky<M::Format>) -> [Area; 20] {
        let count = self.random.pick(&[0, 1, 3, 20]);
        core::array::from_fn(|index| {
            let area = random_area(&mut self.random, M::AREA, 12);
            let area = if index < count { area } else { Area::EMPTY };
            picture.fill_area(area, picture.ink(self.random.bits() as u8));
            area
        })
    }

    fn expect(&mut self, picture: &Chunky<M::Format>) {
        let layout = Layout::interleaved(320, M::AREA.bottom, 4);
        self.converter.convert(picture, Area::ALL, &mut Planar::new(self.page, layout));
    }

    fn compare<'a>(&self, line: impl Fn(u8) -> &'a [u16; 80]) {
        for y in 0..200 {
            let expected = &self.page.as_chunks().0[usize::from(u16::from(y) / M::ZOOM)];
            assert!(line(y) == expected, "line {y} is stale or wrong");
        }
    }
}

/// `M`'s own whole conversion is the judge, which its kernel case compares with the portable one.
#[inline(never)]
fn check_method<M: Compares>(screen: Screen) {
    let memory = allocate::<DisplayMemory<Watched<M>>>();
    // SAFETY: the display's table comes first in its memory, and both fill it alike.
    let converter = Converter::<M>::new(unsafe { &mut *memory.as_mut_ptr().cast() });
    let mut judge = Judge { converter, page: new_page(), random: Random::new(3) };
    let mut display = Display::new(screen, memory);
    let ways = [Doubling::Raster, Doubling::Movem, Doubling::Blitter];
    let ways = ways.into_iter().filter(|way| way.is_available()).take(2 * usize::from(M::ZOOM) - 1);
    let frames = ways.flat_map(|way| (0..FRAMES_EACH).map(move |frame| (way, frame)));

    for (way, frame) in frames.clone() {
        display.set_doubling(Some(way));
        let areas = judge.paint(display.picture());
        if frame == 3 {
            display.present()
        } else {
            display.present_areas(areas)
        }
        judge.expect(display.picture());
        judge.compare(|y| display.line(y));
    }
    let mut display = display.comparing(allocate::<History<Watched<M>>>());
    for (way, _) in frames {
        display.set_doubling(Some(way));
        judge.paint(display.picture());
        display.present();
        judge.expect(display.picture());
        judge.compare(|y| display.line(y));
    }
}
