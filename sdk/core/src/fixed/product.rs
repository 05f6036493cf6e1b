//! Products of 16.16 numbers, in the way that suits the CPU's multiplier.
//!
//! Every way gives the exact sum, rounded to nearest and saturated once, so a program computes the
//! same on every machine.

use super::Fixed;

/// Whether a product of 64 bits is a slow library call, and one of 16 by 16 bits an instruction.
const IS_NARROW: bool = cfg!(any(
    tinpan_slow = "multiplies",
    all(target_feature = "mclass", not(target_feature = "thumb2"))
));

/// Compiles functions as ARM code where the program is in the first Thumb instruction set, which
/// has no long multiply. What they call must be `#[inline(always)]`, or it stays Thumb code.
macro_rules! with_long_multiply {
    ($($function:item)*) => {$(
        #[cfg_attr(
            all(
                target_feature = "thumb-mode",
                not(any(target_feature = "thumb2", target_feature = "mclass"))
            ),
            instruction_set(arm::a32)
        )]
        $function
    )*};
}

with_long_multiply! {
    /// `a * b`.
    #[inline]
    pub fn multiply(a: Fixed, b: Fixed) -> Fixed {
        scaled(a, b)
    }

    /// `a · b + offset`.
    #[inline(never)]
    pub fn dot(a: &[Fixed; 3], b: &[Fixed; 3], offset: Fixed) -> Fixed {
        if IS_NARROW { narrow_dot(a, b, offset) } else { wide_dot(*a, *b, offset) }
    }

    /// The cross product.
    #[inline(never)]
    pub fn cross(a: &[Fixed; 3], b: &[Fixed; 3]) -> [Fixed; 3] {
        [minor(a[1], b[2], a[2], b[1]), minor(a[2], b[0], a[0], b[2]), minor(a[0], b[1], a[1], b[0])]
    }

    /// The rows of the transform that applies `first` and then `second`.
    #[inline(never)]
    pub fn compose(second: &Rows, first: &Rows) -> Rows {
        let [a, b, c] = second;
        [compose_row(a, first), compose_row(b, first), compose_row(c, first)]
    }

    #[inline(never)]
    fn compose_row(&[x, y, z, offset]: &[Fixed; 4], first: &Rows) -> [Fixed; 4] {
        // A row of a move, a scale, a lens or a turn round an axis often has only one factor.
        let (factor, row) = match (x.0, y.0, z.0) {
            (_, 0, 0) => (x, &first[0]),
            (0, _, 0) => (y, &first[1]),
            (0, 0, _) => (z, &first[2]),
            _ => {
                let (row, [a, b, c]) = ([x, y, z], first);
                return [
                    cell(&row, [a[0], b[0], c[0]], Fixed(0)),
                    cell(&row, [a[1], b[1], c[1]], Fixed(0)),
                    cell(&row, [a[2], b[2], c[2]], Fixed(0)),
                    cell(&row, [a[3], b[3], c[3]], offset),
                ];
            }
        };
        let [a, b, c, d] = *row;
        if factor.0 == ONE {
            return [a, b, c, saturate(d.0 as i64 + offset.0 as i64)];
        }
        let last = cell(&[factor, Fixed(0), Fixed(0)], [d, Fixed(0), Fixed(0)], offset);
        [scaled(a, factor), scaled(b, factor), scaled(c, factor), last]
    }
}

type Rows = [[Fixed; 4]; 3];

const ONE: i32 = 1 << 16;
const HALF: i64 = 0x8000;

#[inline(always)]
fn scaled(a: Fixed, b: Fixed) -> Fixed {
    if IS_NARROW { narrow_multiply(a, b) } else { saturate((wide(a, b) + HALF) >> 16) }
}

#[inline(always)]
fn cell(row: &[Fixed; 3], column: [Fixed; 3], offset: Fixed) -> Fixed {
    if IS_NARROW { dot(row, &column, offset) } else { wide_dot(*row, column, offset) }
}

/// `a * b - c * d`.
#[inline(always)]
fn minor(a: Fixed, b: Fixed, c: Fixed, d: Fixed) -> Fixed {
    // The lowest value has no opposite, so it is negated as the next one up.
    let c = Fixed(if c.0 == i32::MIN { i32::MAX } else { -c.0 });
    cell(&[a, c, Fixed(0)], [b, d, Fixed(0)], Fixed(0))
}

#[inline(always)]
fn saturate(bits: i64) -> Fixed {
    let (high, low) = ((bits >> 32) as i32, bits as i32);
    Fixed(if high == low >> 31 { low } else { (high >> 31) ^ i32::MAX })
}

#[inline(always)]
fn wide(a: Fixed, b: Fixed) -> i64 {
    a.0 as i64 * b.0 as i64
}

#[inline(always)]
fn wide_dot(a: [Fixed; 3], b: [Fixed; 3], offset: Fixed) -> Fixed {
    let start = ((offset.0 as i64) << 16) + HALF;
    let sum = (start + wide(a[0], b[0])).wrapping_add(wide(a[1], b[1]));
    let sum = sum.wrapping_add(wide(a[2], b[2]));
    // A sum that wrapped is still far out of range, but has lost its sign.
    if ((sum >> 32) as u32).wrapping_add(0x8000) < 0x1_0000 {
        Fixed((sum >> 16) as i32)
    } else {
        out_of_range(a[0], a[1], a[2], b[0], b[1], b[2], offset)
    }
}

/// Takes its numbers one by one, so that the caller need not keep them in memory.
#[cold]
#[inline(never)]
fn out_of_range(a: Fixed, b: Fixed, c: Fixed, x: Fixed, y: Fixed, z: Fixed, add: Fixed) -> Fixed {
    let sum = (wide(a, x) >> 16) + (wide(b, y) >> 16) + (wide(c, z) >> 16) + i64::from(add.0);
    if sum < 0 { Fixed::MIN } else { Fixed::MAX }
}

/// A sum of products that is split where 16.16 ends, so that it cannot overflow.
struct Sum {
    bits: i64,
    /// In 65536ths of a bit.
    below: u32,
}

impl Sum {
    #[inline(always)]
    fn new(start: Fixed) -> Self {
        Self { bits: start.0.into(), below: HALF as u32 }
    }

    /// Most factors are 0, 1 or a sine, which take at most two short multiplies.
    #[inline(always)]
    fn add(&mut self, Fixed(a): Fixed, Fixed(b): Fixed) {
        if a == 0 || b == 0 {
            return;
        }
        let is_fraction = |value: i32| -ONE < value && value < ONE;
        let (fraction, other) = if is_fraction(a) {
            (a, b)
        } else if is_fraction(b) {
            (b, a)
        } else {
            let product = wide(Fixed(a), Fixed(b));
            self.bits += product >> 16;
            self.below += u32::from(product as u16);
            return;
        };
        // Each is multiplied as if it had no sign, and the excess is taken off afterwards.
        let times = |half: u16| u32::from(fraction as u16) * u32::from(half);
        let low = times(other as u16);
        let high = match (other >> 16) as i16 {
            0 => 0,
            -1 => u32::from(fraction as u16).wrapping_neg(),
            high @ 1.. => times(high as u16),
            high => times(high as u16).wrapping_sub((fraction as u32) << 16),
        };
        let bits = high.wrapping_add(low >> 16) as i32;
        self.bits += i64::from(if fraction < 0 { bits.wrapping_sub(other) } else { bits });
        self.below += u32::from(low as u16);
    }

    #[inline(always)]
    fn total(self) -> Fixed {
        saturate(self.bits + i64::from(self.below >> 16))
    }
}

#[inline(never)]
fn narrow_multiply(a: Fixed, b: Fixed) -> Fixed {
    let mut sum = Sum::new(Fixed(0));
    sum.add(a, b);
    sum.total()
}

#[inline(always)]
fn narrow_dot(a: &[Fixed; 3], b: &[Fixed; 3], offset: Fixed) -> Fixed {
    let mut sum = Sum::new(offset);
    sum.add(a[0], b[0]);
    sum.add(a[1], b[1]);
    sum.add(a[2], b[2]);
    sum.total()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_multiplies_give_the_exact_sum() {
        let mut seed = 1_u64;
        let mut number = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let ends = [i32::MIN, i32::MAX, -ONE - 1, -ONE, 1 - ONE, -1, 0, 1, ONE - 1, ONE];
            let choice = (seed >> 24) as usize % 42;
            Fixed(ends.get(choice).copied().unwrap_or((seed >> 32) as i32 >> (choice % 32)))
        };
        let exact = |sum: i128| Fixed(((sum + 0x8000) >> 16).clamp(-1 << 31, (1 << 31) - 1) as i32);
        for _ in 0..200_000 {
            let (a, b, offset) = ([(); 3].map(|()| number()), [(); 3].map(|()| number()), number());
            let products = [0, 1, 2].map(|part| i128::from(wide(a[part], b[part])));
            let wanted = exact(products.iter().sum::<i128>() + (i128::from(offset.0) << 16));
            assert_eq!((narrow_dot(&a, &b, offset), wide_dot(a, b, offset)), (wanted, wanted));
            assert_eq!(narrow_multiply(a[0], b[0]), exact(products[0]));
        }
    }
}
