//! A chunky picture, shown through two planar pages.

use core::mem::MaybeUninit;
use core::slice;
use core::sync::atomic::Ordering::Acquire;

use tinpan::c2p::Damage;
use tinpan::chunky::{Area, Chunky};

use crate::c2p::{ColourMap, Compares, Converter, InCode, Job, Method, TwoTables};
use crate::pages::{Pages, PagesMemory};
use crate::screen::{LINE_BYTES, VIDEO};
use crate::{Colour, Doubling, Palette, Screen};

/// Takes the screen and gives a [`Display`](crate::Display), all of colour 0.
///
/// The second argument names a [`Method`](crate::c2p::Method) of [`c2p`](crate::c2p), `InCode`
/// by default. With a third, `comparing`, it gives a [`ComparingDisplay`](crate::ComparingDisplay).
///
/// ```no_run
/// # use tinpan_atari_st::prelude::*;
/// # fn game(mut atari: Atari) {
/// let mut display = display!(atari.screen, NibbleTable);
/// atari.palette.set(1, Colour::rgb(15, 8, 0));
/// let picture = display.picture();
/// picture.fill_area(Area::new(10, 10, 30, 20), picture.ink(1));
/// display.present();
/// # }
/// ```
#[macro_export]
macro_rules! display {
    ($screen:expr $(,)?) => {
        $crate::display!($screen, InCode)
    };
    ($screen:expr, $method:ident $(,)?) => {{
        let screen: $crate::Screen = $screen;
        // SAFETY: this takes the only `Screen`, so it runs once.
        let memory = unsafe { $crate::__memory!($crate::DisplayMemory<$crate::c2p::$method>) };
        $crate::Display::new(screen, memory)
    }};
    ($screen:expr, $method:ident, comparing $(,)?) => {{
        let display = $crate::display!($screen, $method);
        // SAFETY: as above.
        display.comparing(unsafe { $crate::__memory!($crate::History<$crate::c2p::$method>) })
    }};
}

/// All the memory that a [`Display`] needs.
#[repr(C)]
pub struct DisplayMemory<M: Method> {
    table: MaybeUninit<M::Table>,
    pixels: MaybeUninit<M::Pixels>,
    pages: MaybeUninit<PagesMemory>,
}

/// A picture to draw on, and the means to show it. The picture keeps its pixels from frame to
/// frame.
pub struct Display<M: Method = InCode> {
    converter: Converter<'static, M>,
    picture: Chunky<'static, M::Format>,
    pages: Pages,
    /// How each page was last written, or `None` if all of it must be written again.
    written: [Option<Doubling>; 2],
    chosen: Option<Doubling>,
    /// What each page lacks.
    damage: [Damage; 2],
}

impl<M: Method> Display<M> {
    /// Fills the tables and shows an empty page. [`display!`](crate::display!) calls this.
    pub fn new(screen: Screen, memory: &'static mut MaybeUninit<DisplayMemory<M>>) -> Self {
        // SAFETY: every field may be uninitialised.
        let DisplayMemory { table, pixels, pages } = unsafe { memory.assume_init_mut() };
        // SAFETY: `Pixels` is an array of words.
        let pixels = unsafe {
            pixels.as_mut_ptr().write_bytes(0, 1);
            slice::from_raw_parts_mut(pixels.as_mut_ptr().cast(), size_of::<M::Pixels>() / 2)
        };
        Self {
            converter: Converter::new(table),
            picture: Chunky::new(pixels, M::AREA.right, M::AREA.bottom),
            pages: Pages::new(screen, pages),
            written: [None; 2],
            chosen: None,
            damage: [const { Damage::new() }; 2],
        }
    }

    /// What to draw on.
    #[inline(always)]
    pub fn picture(&mut self) -> &mut Chunky<'static, M::Format> {
        &mut self.picture
    }

    /// Converts the picture, shows it from the next frame on, and reads the keys. It first waits
    /// for the last picture to reach the screen, so it paces a program at up to the screen's rate.
    #[inline]
    pub fn present(&mut self) {
        let (page, doubling) = self.back_page();
        self.damage[self.pages.front()].mark_all(M::AREA);
        self.convert(page, doubling, M::AREA);
        self.flip(page, doubling);
    }

    /// As [`Self::present`], for a picture that has changed only within `areas` since the last
    /// call of either. They may overlap, and reach outside the picture.
    pub fn present_areas(&mut self, areas: impl IntoIterator<Item = Area>) {
        let (page, doubling) = self.back_page();
        for area in areas {
            let area = Converter::<M>::whole_columns(area);
            self.damage[0].add(area);
            self.damage[1].add(area);
        }
        if self.written[page] != Some(doubling) {
            self.damage[page].mark_all(M::AREA);
        }
        self.damage[page].areas().iter().for_each(|&area| self.convert(page, doubling, area));
        self.flip(page, doubling);
    }

    /// Changes the palette at the moment when the next picture appears. It first waits for the last
    /// picture to reach the screen.
    pub fn set_colours(&mut self, _: &mut Palette, colours: &[Colour; 16]) {
        self.pages.set_colours(colours);
    }

    /// How the next picture's lines will be doubled. It means nothing at full resolution.
    #[inline(always)]
    pub fn doubling(&self) -> Doubling {
        if M::ZOOM == 1 { Doubling::Movem } else { self.chosen.unwrap_or_else(Doubling::fastest) }
    }

    /// Chooses how lines are doubled. With `None`, the default, each picture uses
    /// [`Doubling::fastest`].
    ///
    /// # Panics
    /// If it is not [available](Doubling::is_available).
    pub fn set_doubling(&mut self, doubling: Option<Doubling>) {
        assert!(doubling.is_none_or(Doubling::is_available), "this machine cannot double that way");
        self.chosen = doubling;
    }

    /// The planar words of line `y` (below 200) of the last picture presented.
    ///
    /// # Panics
    /// If there is no such line.
    pub fn line(&self, y: u8) -> &[u16; 80] {
        assert!(y < 200, "there is no such line");
        let offset = if VIDEO.is_rastered[self.pages.front()].load(Acquire) {
            u16::from(y / 2) * Doubling::Raster.stride()
        } else {
            u16::from(y) * LINE_BYTES
        };
        // SAFETY: the line is in the page, which only `&mut self` changes.
        unsafe { &*self.pages.address(self.pages.front()).byte_add(offset.into()).cast() }
    }

    /// Waits until the other page has left the screen.
    #[inline(always)]
    fn back_page(&self) -> (usize, Doubling) {
        self.pages.wait();
        // The picture can be swapped for another through `picture()`.
        assert!(self.picture.area() == M::AREA, "the picture is not the method's size");
        (self.pages.back(), self.doubling())
    }

    #[inline(always)]
    fn job(&self, page: usize, doubling: Doubling, area: Area) -> Job {
        let stride = if M::ZOOM == 1 { LINE_BYTES } else { doubling.stride() };
        self.converter.job(&self.picture, area, self.pages.address(page), stride)
    }

    /// `area` is whole columns within the picture, and not empty.
    #[inline(always)]
    fn convert(&self, page: usize, doubling: Doubling, area: Area) {
        let job = self.job(page, doubling, area);
        // SAFETY: the area is in the picture, whose rows all fit a page at this stride.
        unsafe {
            Converter::<M>::run(&job);
            if M::ZOOM == 2 {
                doubling.apply(&job);
            }
        }
    }

    #[inline(always)]
    fn flip(&mut self, page: usize, doubling: Doubling) {
        self.written[page] = Some(doubling);
        self.damage[page].clear();
        self.pages.flip(doubling == Doubling::Raster);
    }
}

impl Display<ColourMap> {
    /// Shows index `i` as `map[i]` from the next picture on. See [`Converter::set_map`].
    pub fn set_map(&mut self, map: &[u8; 256]) {
        self.converter.set_map(map);
        self.written = [None; 2];
    }
}

/// The picture as each page last had it.
pub type History<M> = [<M as Method>::Pixels; 2];

/// A [`Display`] that finds out for itself what has changed, and converts only that.
pub struct ComparingDisplay<M: Compares = TwoTables> {
    display: Display<M>,
    history: &'static mut MaybeUninit<History<M>>,
    /// Whether each page's history has been filled.
    is_known: [bool; 2],
}

impl<M: Compares> Display<M> {
    /// Makes it compare. [`display!`](crate::display!) calls this.
    pub fn comparing(self, history: &'static mut MaybeUninit<History<M>>) -> ComparingDisplay<M> {
        ComparingDisplay { display: self, history, is_known: [false; 2] }
    }
}

impl<M: Compares> ComparingDisplay<M> {
    /// What to draw on.
    #[inline(always)]
    pub fn picture(&mut self) -> &mut Chunky<'static, M::Format> {
        self.display.picture()
    }

    /// As [`Display::present`].
    pub fn present(&mut self) {
        let display = &mut self.display;
        let (page, doubling) = display.back_page();
        let history = self.history.as_mut_ptr().cast::<M::Pixels>().wrapping_add(page);
        let job = Job { history: history.cast(), ..display.job(page, doubling, M::AREA) };
        assert!(usize::from(job.source_stride) == Converter::<M>::ROW_BYTES, "rows have gaps");
        if self.is_known[page] && display.written[page] == Some(doubling) {
            let is_twice = M::ZOOM == 2 && doubling != Doubling::Raster;
            // SAFETY: the job is the whole picture, and the history is a copy of one.
            unsafe { M::comparing_routine(is_twice)(&job) }
        } else {
            display.convert(page, doubling, M::AREA);
            // SAFETY: with no gaps, the picture is one `Pixels`.
            unsafe { history.copy_from_nonoverlapping(job.source.cast(), 1) };
            self.is_known[page] = true;
        }
        display.flip(page, doubling);
    }

    /// As [`Display::set_doubling`]. Unless the raster does it, changes are written to both lines.
    pub fn set_doubling(&mut self, doubling: Option<Doubling>) {
        self.display.set_doubling(doubling);
    }

    /// As [`Display::line`].
    pub fn line(&self, y: u8) -> &[u16; 80] {
        self.display.line(y)
    }
}
