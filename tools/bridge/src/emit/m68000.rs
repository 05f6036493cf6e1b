//! Multiplies and divides that fit the 68000's 16-bit instructions. Left alone, gcc would call a
//! 32-bit routine for most of them.

use super::expression::Term;
use super::int::{signed, wrap};
use crate::analysis::Range;

/// Up to this many shifted copies of a value are quicker to add than one MULU is to run.
const TERMS_PER_MULTIPLY: u32 = 2;

/// A call to a helper in `m68000.h`, where one beats what gcc would do.
pub fn arithmetic(opcode: &str, bits: u32, a: &Term, b: &Term) -> Option<String> {
    let (x, y) =
        (Bounded { c: &a.c, range: a.range?, bits }, Bounded { c: &b.c, range: b.range?, bits });
    let c = match (opcode, bits) {
        ("mul", ..=32) => multiply(x, y)?,
        ("mul", _) => long_multiply(x, y)?,
        ("udiv" | "urem", ..=32) if y.fits_unsigned(16) => {
            let dividend = if x.fits_unsigned(16) { 16 } else { 32 };
            format!("{opcode}_{dividend}_by_16({}, {})", x.c, y.c)
        }
        ("sdiv" | "srem", ..=32) if y.fits_signed(16) && y.terms() != Some(1) => {
            // -32768 / -1 is undefined in 16 bits, but 32768 in more.
            let never_overflows = bits <= 16 || x.range.within(Range { min: -32767, max: 32767 });
            let dividend = if never_overflows { 16 } else { 32 };
            format!("{opcode}_{dividend}_by_16({}, {})", x.signed(), y.signed())
        }
        _ => return None,
    };
    Some(wrap(bits, &c))
}

#[derive(Clone, Copy)]
struct Bounded<'c> {
    c: &'c str,
    range: Range,
    bits: u32,
}

impl Bounded<'_> {
    fn fits_unsigned(self, bits: u32) -> bool {
        self.range.as_unsigned(self.bits).within(Range::unsigned(bits))
    }

    fn fits_signed(self, bits: u32) -> bool {
        self.range.within(Range::signed(bits))
    }

    fn signed(self) -> String {
        signed(self.bits, self.c)
    }

    /// For a constant, the fewest powers of two that it is a sum or difference of.
    fn terms(self) -> Option<u32> {
        self.range.constant().map(i128::unsigned_abs).map(|n| (n ^ (3 * n)).count_ones())
    }
}

fn multiply(x: Bounded, y: Bounded) -> Option<String> {
    let (multiplies, c) = if x.fits_unsigned(16) && y.fits_unsigned(16) {
        (1, format!("mulu({}, {})", x.c, y.c))
    } else if x.fits_signed(16) && y.fits_signed(16) {
        (1, format!("muls((u16)({}), (u16)({}))", x.c, y.c))
    } else if y.fits_unsigned(16) {
        (2, format!("mul_32_by_16({}, {})", x.c, y.c))
    } else if x.fits_unsigned(16) {
        (2, format!("mul_32_by_16({}, {})", y.c, x.c))
    } else {
        (3, format!("mul_32_by_32({}, {})", x.c, y.c))
    };
    let terms = y.terms().or(x.terms());
    terms.is_none_or(|terms| terms > multiplies * TERMS_PER_MULTIPLY).then_some(c)
}

fn long_multiply(x: Bounded, y: Bounded) -> Option<String> {
    if x.fits_unsigned(32) && y.fits_unsigned(32) {
        Some(format!("umul_to_64({}, {})", x.c, y.c))
    } else if x.fits_signed(32) && y.fits_signed(32) {
        Some(format!("smul_to_64({}, {})", x.c, y.c))
    } else {
        None
    }
}
