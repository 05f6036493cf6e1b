//! The ways in which a row of pixels is stored.

use core::marker::PhantomData;

/// How a row of pixels is stored: in groups of a fixed size, from an even address.
///
/// # Safety
/// Both sizes in bytes are even, and the methods touch only the groups that they are given.
pub unsafe trait Format {
    /// Pixels in a group.
    const GROUP_PIXELS: usize;
    /// Bytes from one group to the next.
    const GROUP_BYTES: usize;
    /// Bytes after a row's last group.
    const END_BYTES: usize = 0;
    /// [`Canvas::PAIRS_TEXELS`](super::Canvas::PAIRS_TEXELS).
    const PAIRS_TEXELS: bool = false;

    /// Writes whatever a row holds besides its pixels.
    ///
    /// # Safety
    /// `row` is even, and writable for `groups` groups and the end.
    unsafe fn prepare(_row: *mut u8, _groups: usize) {}

    /// A palette index as it is stored, repeated to fill 32 bits. Bits of the index for which the
    /// format has no room are dropped.
    fn ink(index: u8) -> u32;

    /// Sets the pixels from `start` up to `end`.
    ///
    /// # Safety
    /// `start < end`, and `row` is even and writable as far as the group of pixel `end - 1`.
    unsafe fn fill(row: *mut u8, start: usize, end: usize, ink: u32);

    /// Sets pixel `x`.
    ///
    /// # Safety
    /// `row` is even and writable as far as the group of pixel `x`.
    #[inline(always)]
    unsafe fn put(row: *mut u8, x: usize, ink: u32) {
        // SAFETY: the caller's promise.
        unsafe { Self::fill(row, x, x + 1, ink) }
    }

    /// The palette index of pixel `x`.
    ///
    /// # Safety
    /// `row` is even and readable as far as the group of pixel `x`.
    unsafe fn index(row: *const u8, x: usize) -> u8;
}

/// One byte for each pixel, 256 colours.
pub type Bytes = Shifted<8, 0>;

/// One byte for each pixel, holding `(index << SHIFT) + BIAS` for an index of `BITS` bits: ready to
/// be an offset into a table, or an address.
#[derive(Clone, Copy, Debug)]
pub struct Shifted<const BITS: u32, const SHIFT: u32, const BIAS: u8 = 0>;

// SAFETY: pixel x is byte x, and nothing else is touched.
unsafe impl<const BITS: u32, const SHIFT: u32, const BIAS: u8> Format
    for Shifted<BITS, SHIFT, BIAS>
{
    const GROUP_PIXELS: usize = 2;
    const GROUP_BYTES: usize = 2;

    #[inline(always)]
    fn ink(index: u8) -> u32 {
        const { assert!((((1 << BITS) - 1) << SHIFT) + (BIAS as u32) < 256, "a pixel is one byte") };
        u32::from_ne_bytes([((index & (u8::MAX >> (8 - BITS))) << SHIFT) + BIAS; 4])
    }

    #[inline(always)]
    unsafe fn fill(row: *mut u8, start: usize, end: usize, ink: u32) {
        // SAFETY: the caller's promise.
        unsafe { fill_bytes(row.add(start), row.add(end), ink) }
    }

    #[inline(always)]
    unsafe fn put(row: *mut u8, x: usize, ink: u32) {
        // SAFETY: the caller's promise.
        unsafe { row.add(x).write(ink as u8) }
    }

    #[inline(always)]
    unsafe fn index(row: *const u8, x: usize) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { row.add(x).read() }.wrapping_sub(BIAS) >> SHIFT
    }
}

/// Two pixels in each byte, the left one in the upper half; 16 colours.
#[derive(Clone, Copy, Debug)]
pub struct Nibbles;

// SAFETY: pixel x is in byte x / 2, and nothing else is touched.
unsafe impl Format for Nibbles {
    const GROUP_PIXELS: usize = 4;
    const GROUP_BYTES: usize = 2;

    #[inline(always)]
    fn ink(index: u8) -> u32 {
        u32::from_ne_bytes([index << 4 | index & 0x0f; 4])
    }

    #[inline(always)]
    unsafe fn fill(row: *mut u8, start: usize, end: usize, ink: u32) {
        // SAFETY: the caller's promise; a byte at either end holds a pixel of the span.
        unsafe {
            let (mut first, last) = (row.add(start / 2), row.add(end / 2));
            if start & 1 != 0 {
                *first = *first & 0xf0 | ink as u8 & 0x0f;
                first = first.add(1);
            }
            if end & 1 != 0 {
                *last = *last & 0x0f | ink as u8 & 0xf0;
            }
            if first < last {
                fill_bytes(first, last, ink);
            }
        }
    }

    #[inline(always)]
    unsafe fn index(row: *const u8, x: usize) -> u8 {
        // SAFETY: the caller's promise.
        let pair = unsafe { row.add(x / 2).read() };
        if x & 1 == 0 { pair >> 4 } else { pair & 0x0f }
    }
}

/// One byte for each pixel, 256 colours, written only 16 or 32 bits at a time: for video memory
/// that takes no single bytes, as in the GBA's mode 4.
#[derive(Clone, Copy, Debug)]
pub struct WideWrites;

// SAFETY: pixel x is in halfword x / 2, and nothing else is touched.
unsafe impl Format for WideWrites {
    const GROUP_PIXELS: usize = 2;
    const GROUP_BYTES: usize = 2;
    const PAIRS_TEXELS: bool = true;

    #[inline(always)]
    fn ink(index: u8) -> u32 {
        Bytes::ink(index)
    }

    #[inline(always)]
    unsafe fn fill(row: *mut u8, start: usize, end: usize, ink: u32) {
        const LEFT: u16 = u16::from_ne_bytes([0xff, 0]);
        // SAFETY: the caller's promise; a pair at either end holds a pixel of the span. The
        // accesses are volatile so that the compiler does not narrow them.
        unsafe {
            let mut first = row.add(start & !1).cast::<u16>();
            let last = row.add(end & !1).cast::<u16>();
            if start & 1 != 0 {
                first.write_volatile(first.read_volatile() & LEFT | ink as u16 & !LEFT);
                first = first.add(1);
            }
            if end & 1 != 0 {
                last.write_volatile(last.read_volatile() & !LEFT | ink as u16 & LEFT);
            }
            fill_words(first, last, ink);
        }
    }

    #[inline(always)]
    unsafe fn index(row: *const u8, x: usize) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { Bytes::index(row, x) }
    }
}

/// Byte pixels of format `F` with other data between them, such as the code that converts them.
/// Every `PERIOD` bytes hold four pixels: a pair at offset `FIRST` and a pair at `SECOND`.
#[derive(Clone, Copy, Debug)]
pub struct Strided<F, const PERIOD: usize, const FIRST: usize, const SECOND: usize>(PhantomData<F>);

impl<F: Format, const PERIOD: usize, const FIRST: usize, const SECOND: usize>
    Strided<F, PERIOD, FIRST, SECOND>
{
    /// Where the pair that holds pixel `x` is.
    #[inline(always)]
    fn pair_offset(x: usize) -> usize {
        const {
            assert!(F::GROUP_PIXELS == 2 && F::GROUP_BYTES == 2, "a pixel is one byte");
            assert!((PERIOD | FIRST | SECOND) & 1 == 0 && FIRST < SECOND && SECOND < PERIOD);
        }
        x / 4 * PERIOD + if x & 2 == 0 { FIRST } else { SECOND }
    }
}

// SAFETY: `pair_offset` checks that both pairs are even and within their group.
unsafe impl<F: Format, const PERIOD: usize, const FIRST: usize, const SECOND: usize> Format
    for Strided<F, PERIOD, FIRST, SECOND>
{
    const GROUP_PIXELS: usize = 4;
    const GROUP_BYTES: usize = PERIOD;

    #[inline(always)]
    fn ink(index: u8) -> u32 {
        F::ink(index)
    }

    #[inline(always)]
    unsafe fn fill(row: *mut u8, mut start: usize, mut end: usize, ink: u32) {
        // SAFETY: the caller's promise; every write is to pixels of the span.
        unsafe {
            if start & 1 != 0 {
                row.add(Self::pair_offset(start) + 1).write(ink as u8);
                start += 1;
            }
            if end & 1 != 0 {
                end -= 1;
                row.add(Self::pair_offset(end)).write(ink as u8);
            }
            if start < end && start & 2 != 0 {
                row.add(Self::pair_offset(start)).cast::<u16>().write(ink as u16);
                start += 2;
            }
            let mut group = row.add(start / 4 * PERIOD);
            for _ in 0..(end - start) / 4 {
                group.add(FIRST).cast::<u16>().write(ink as u16);
                group.add(SECOND).cast::<u16>().write(ink as u16);
                group = group.add(PERIOD);
            }
            if (end - start) & 2 != 0 {
                group.add(FIRST).cast::<u16>().write(ink as u16);
            }
        }
    }

    #[inline(always)]
    unsafe fn index(row: *const u8, x: usize) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { F::index(row.add(Self::pair_offset(x)), x & 1) }
    }
}

/// # Safety
/// `first < end`, and the bytes between them are writable.
#[inline(always)]
unsafe fn fill_bytes(mut first: *mut u8, mut end: *mut u8, ink: u32) {
    // SAFETY: the caller's promise. One byte cannot be odd at both ends, so they do not cross.
    unsafe {
        if first.addr() & 1 != 0 {
            first.write(ink as u8);
            first = first.add(1);
        }
        if end.addr() & 1 != 0 {
            end = end.sub(1);
            end.write(ink as u8);
        }
        fill_words(first.cast(), end.cast(), ink);
    }
}

/// The writes are volatile, or the loop would become a call to `memset`: slower on a short span,
/// and free to write single bytes.
///
/// # Safety
/// `first <= end`, both are even, and the words between them are writable.
#[inline(always)]
unsafe fn fill_words(mut first: *mut u16, end: *mut u16, ink: u32) {
    // SAFETY: the caller's promise; each 32-bit write is aligned.
    unsafe {
        if align_of::<u32>() > 2 && first.addr() & 2 != 0 && first < end {
            first.write_volatile(ink as u16);
            first = first.add(1);
        }
        let bytes = end.addr() - first.addr();
        let mut next = first.cast::<u32>();
        let blocks_end = next.byte_add(bytes & !15);
        while next != blocks_end {
            for _ in 0..4 {
                next.write_volatile(ink);
                next = next.add(1);
            }
        }
        if bytes & 8 != 0 {
            next.write_volatile(ink);
            next.add(1).write_volatile(ink);
            next = next.add(2);
        }
        if bytes & 4 != 0 {
            next.write_volatile(ink);
            next = next.add(1);
        }
        if bytes & 2 != 0 {
            next.cast::<u16>().write_volatile(ink as u16);
        }
    }
}
