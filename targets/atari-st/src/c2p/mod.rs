//! Chunky to planar in 68000 asm. Each [`Method`] looks four planes' worth of bits up in a table,
//! and scatters them with one `movep`.
//!
//! Most programs name a method in [`display!`](crate::display!) and leave the rest to it. A
//! [`Converter`] is for a program that keeps its own screens.

mod in_code;
mod low_tables;
mod methods;
mod tables;

use core::mem::{MaybeUninit, offset_of};

use tinpan::c2p::{C2p, Planar};
use tinpan::chunky::{Area, Chunky, Format, words_for};

pub use in_code::{InCode, PixelsInCode};
pub use low_tables::LowTables;
pub use methods::{ColourMap, FullResolution, NibbleTable, TwoTables};
pub(crate) use tables::doubled;
pub use tables::{PairTable, WordTable};

/// Words of one plane in a line of the screen.
pub(crate) const COLUMNS: u16 = 20;

/// The byte that `merge.s` leaves out.
pub(crate) const TRANSPARENT: u8 = 0x40;

unsafe extern "C" {
    pub(crate) fn tinpan_st_copy_columns(job: &Job);
    pub(crate) fn tinpan_st_clear_columns(job: &Job);
}

/// What a [`Routine`] is to do. A column is 16 pixels of the screen: 8 bytes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Job {
    /// The first column's pixels in the first row.
    pub source: *const u8,
    /// What [`Method::prepare`] gave.
    pub table: *const u32,
    /// Where that column goes.
    pub screen: *mut u16,
    /// The copy of the pixels that a comparing routine keeps up to date.
    pub history: *mut u16,
    /// From 1 to 20.
    pub columns: u16,
    /// At least 1.
    pub rows: u16,
    /// Bytes from one row of pixels to the next, below 32768.
    pub source_stride: u16,
    /// Bytes from one row's line on the screen to the next's, below 32768.
    pub screen_stride: u16,
}

/// An asm routine.
pub type Routine = unsafe extern "C" fn(&Job);

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END",
    include_str!("frame.s"),
    include_str!("tables.s"),
    include_str!("in_code.s"),
    include_str!("copy.s"),
    include_str!("merge.s"),
    transparent = const TRANSPARENT,
    source = const offset_of!(Job, source),
    history = const offset_of!(Job, history),
    screen = const offset_of!(Job, screen),
    columns = const offset_of!(Job, columns),
    rows = const offset_of!(Job, rows),
    source_stride = const offset_of!(Job, source_stride),
    screen_stride = const offset_of!(Job, screen_stride),
);

// One `movem` loads these.
const _: () = assert!(offset_of!(Job, table) == size_of::<usize>());
const _: () = assert!(offset_of!(Job, screen) == 2 * size_of::<usize>());

/// A way of storing pixels, with the routines that convert it.
///
/// # Safety
/// Given a picture of this format and size, the routines touch only what their [`Job`] names.
pub unsafe trait Method: 'static {
    /// How the picture is stored.
    type Format: Format;
    /// What it looks pixels up in.
    type Table;
    /// An array of as many `u16` as the picture takes.
    type Pixels;

    /// The side of a pixel on the screen: 2 for a picture of 160x100, 1 for 320x200.
    const ZOOM: u16 = 2;

    /// The whole picture.
    const AREA: Area = Area::new(0, 0, 320 / Self::ZOOM, 200 / Self::ZOOM);

    /// Fills the table, and gives the address that the routines want.
    fn prepare(table: &mut MaybeUninit<Self::Table>) -> *mut u32;

    /// The routine for any job, or a faster one for whole rows with no gap between them.
    fn routine(is_whole_rows: bool) -> Routine;
}

/// A method that can convert only what differs from a copy of the picture.
///
/// # Safety
/// As for [`Method`].
pub unsafe trait Compares: Method {
    /// The routine for whole rows, which writes each column to the line below too if `is_twice`.
    fn comparing_routine(is_twice: bool) -> Routine;
}

/// A method with its table filled.
///
/// As a [`C2p`] it equals `Portable<ZOOM, 1>`: each row goes to one line. The picture must be the
/// method's size, and the screen 320 wide in four interleaved planes, with any gap between lines.
///
/// ```no_run
/// use core::mem::MaybeUninit;
/// use tinpan::c2p::{C2p, Layout, Planar};
/// use tinpan::chunky::{Area, Chunky, Shifted};
/// use tinpan_atari_st::c2p::{Converter, TwoTables};
///
/// # fn convert(picture: &Chunky<Shifted<4, 2>>, screen: &mut [u16; 16_000]) {
/// let mut table = MaybeUninit::uninit();
/// let converter = Converter::<TwoTables>::new(&mut table);
/// let even_lines = Layout::interleaved(320, 100, 4).padded(80);
/// converter.convert(picture, Area::ALL, &mut Planar::new(screen, even_lines));
/// # }
/// ```
#[derive(Debug)]
pub struct Converter<'t, M: Method> {
    table: *mut u32,
    memory: core::marker::PhantomData<&'t mut M::Table>,
}

impl<'t, M: Method> Converter<'t, M> {
    /// Pixels of the picture in a column.
    pub(crate) const COLUMN_PIXELS: u16 = 16 / M::ZOOM;
    const COLUMN_BYTES: u16 =
        Self::COLUMN_PIXELS / M::Format::GROUP_PIXELS as u16 * M::Format::GROUP_BYTES as u16;
    pub(crate) const ROW_BYTES: usize = 2 * words_for::<M::Format>(M::AREA.right, 1);

    /// Fills `table`.
    pub fn new(table: &'t mut MaybeUninit<M::Table>) -> Self {
        Self { table: M::prepare(table), memory: core::marker::PhantomData }
    }

    /// After `area` has been converted to the even lines of a screen of 200, copies it to the odd.
    ///
    /// # Panics
    /// Unless the method doubles its pixels, and the screen is whole.
    pub fn double_lines(&self, picture: &Chunky<'_, M::Format>, area: Area, screen: &mut [u16]) {
        assert!(M::ZOOM == 2 && screen.len() >= 16_000, "there are no odd lines to fill");
        let area = Self::whole_columns(area);
        if !area.is_empty() {
            let doubling = crate::Doubling::Movem;
            // SAFETY: any machine can, and the area is within 100 rows of this stride.
            unsafe {
                doubling.apply(&self.job(picture, area, screen.as_mut_ptr(), doubling.stride()))
            }
        }
    }

    /// The part of `area` that is in the picture, grown to whole columns.
    #[inline(always)]
    pub(crate) fn whole_columns(area: Area) -> Area {
        area.intersection(M::AREA).in_steps_of(Self::COLUMN_PIXELS)
    }

    /// The job for an area of whole columns, on a screen that starts at `screen`.
    #[inline(always)]
    pub(crate) fn job(
        &self,
        picture: &Chunky<'_, M::Format>,
        area: Area,
        screen: *mut u16,
        screen_stride: u16,
    ) -> Job {
        let product = |a: u16, b: u16| usize::from(a) * usize::from(b);
        let column = area.left / Self::COLUMN_PIXELS;
        let source = product(area.top, picture.stride()) + product(column, Self::COLUMN_BYTES);
        Job {
            source: picture.as_ptr().wrapping_add(source),
            table: self.table,
            screen: screen.wrapping_byte_add(product(area.top, screen_stride) + product(column, 8)),
            history: core::ptr::null_mut(),
            columns: (area.right - area.left) / Self::COLUMN_PIXELS,
            rows: area.bottom - area.top,
            source_stride: picture.stride(),
            screen_stride,
        }
    }

    /// # Safety
    /// `job` is from [`Self::job`], is not empty, and is within its picture and its screen.
    #[inline(always)]
    pub(crate) unsafe fn run(job: &Job) {
        let is_whole_rows =
            job.columns == COLUMNS && usize::from(job.source_stride) == Self::ROW_BYTES;
        // SAFETY: the caller's promise.
        unsafe { M::routine(is_whole_rows)(job) }
    }
}

impl<M: Method> C2p<M::Format> for Converter<'_, M> {
    fn convert(&self, picture: &Chunky<'_, M::Format>, area: Area, screen: &mut Planar<'_>) {
        let layout = *screen.layout();
        assert!(picture.area() == M::AREA, "the picture is not the method's size");
        assert!(
            layout.width() == 320 && layout.planes() == 4 && layout.is_interleaved(),
            "the screen is not 320 wide in four interleaved planes"
        );
        assert!(layout.row_words() < 0x4000 && picture.stride() < 0x8000, "a gap is too long");
        let area = Self::whole_columns(Area { bottom: area.bottom.min(layout.height()), ..area });
        if !area.is_empty() {
            let stride = 2 * layout.row_words() as u16;
            // SAFETY: the area is in both the picture and the screen.
            unsafe { Self::run(&self.job(picture, area, screen.words_mut().as_mut_ptr(), stride)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_grow_to_whole_columns_within_the_picture() {
        let grown = Converter::<TwoTables>::whole_columns;
        assert_eq!(grown(Area::new(7, 3, 2, 200)), Area::new(0, 3, 16, 97));
        assert_eq!(grown(Area::ALL), TwoTables::AREA);
        assert!(
            grown(Area::new(5, 0, 0, 9)).is_empty() && grown(Area::new(160, 0, 9, 9)).is_empty()
        );
    }
}
