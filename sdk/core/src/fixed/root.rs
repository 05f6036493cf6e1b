//! Square roots and unit vectors, with no division and no product of more than 32 bits.

use super::Fixed;

/// The root of a 16.16 number's bits, rounded down, by shifts and subtractions.
pub fn square_root(bits: u32) -> u32 {
    let (mut rest, mut steps) = (bits, 24_u16);
    while rest < 1 << 24 && steps > 8 {
        (rest, steps) = (rest << 8, steps - 4);
    }
    let (mut root, mut remainder) = (0_u32, 0_u32);
    for _ in 0..steps {
        remainder = remainder << 2 | rest >> 30;
        rest <<= 2;
        root <<= 1;
        if remainder > root << 1 {
            remainder -= root << 1 | 1;
            root |= 1;
        }
    }
    root
}

/// 65536 over the roots of 1 to 4, in steps of 1/128.
static INVERSE_ROOTS: [u16; 385] = {
    let mut table = [u16::MAX; 385];
    let mut step = 1;
    while step < table.len() {
        table[step] = ((1_u64 << 41) / (128 + step as u64)).isqrt().div_ceil(2) as u16;
        step += 1;
    }
    table
};

/// `vector` at length 1, each part within 1/10,000. One along an axis comes out exact.
#[inline(never)]
pub fn normalize(&[Fixed(x), Fixed(y), Fixed(z)]: &[Fixed; 3]) -> [Fixed; 3] {
    if matches!((x, y, z), (_, 0, 0) | (0, _, 0) | (0, 0, _)) {
        return [Fixed(x.signum() << 16), Fixed(y.signum() << 16), Fixed(z.signum() << 16)];
    }
    // The longest part is brought to 16 bits.
    let (mut a, mut b, mut c) = (x.unsigned_abs(), y.unsigned_abs(), z.unsigned_abs());
    let (mut all, mut shift) = (a | b | c, 0);
    if all > 0xFFFF {
        while all > 0xF_FFFF {
            (all, shift) = (all >> 4, shift + 4);
        }
        while all > 0xFFFF {
            (all, shift) = (all >> 1, shift + 1);
        }
        (a, b, c) = (a >> shift, b >> shift, c >> shift);
    } else {
        while all < 0x8000 {
            (all, shift) = (all << 1, shift + 1);
        }
        (a, b, c) = (a << shift, b << shift, c << shift);
    }
    let times = |a: u16, b: u16| u32::from(a) * u32::from(b);
    let (a, b, c) = (a as u16, b as u16, c as u16);
    let quarter = (times(a, a) >> 2) + (times(b, b) >> 2) + (times(c, c) >> 2);
    // The square of the length as 1 to 4, with 30 bits of fraction.
    let is_short = quarter < 1 << 30;
    let square = if is_short { quarter << 2 } else { quarter };
    let step = usize::from(((square >> 16) as u16 >> 7).saturating_sub(128));
    let (above, below) = (INVERSE_ROOTS[step], INVERSE_ROOTS[step + 1]);
    let inverse = above - ((times(above - below, (square >> 7) as u16) + 0x8000) >> 16) as u16;
    let part = |size: u16, signed: i32| {
        let product = times(size, inverse);
        let size = if is_short { (product + 0x4000) >> 15 } else { (product + 0x8000) >> 16 };
        let size = size.min(1 << 16) as i32;
        Fixed(if signed < 0 { -size } else { size })
    };
    [part(a, x), part(b, y), part(c, z)]
}

/// `1 / √square` for a positive, normal number, by Newton's method from a halved exponent.
#[inline(always)]
fn inverse_root(square: f32) -> f32 {
    let (half, guess) = (0.5 * square, f32::from_bits(0x5F37_5A86 - (square.to_bits() >> 1)));
    let better = |root: f32| root + root * (0.5 - half * root * root);
    better(better(better(guess)))
}

/// The root, or 0 for a negative number. `core` has none.
pub fn float_square_root(square: f32) -> f32 {
    if square < f32::MIN_POSITIVE {
        return 0.0;
    }
    // The last step makes the roots of squares exact.
    let root = square * inverse_root(square);
    0.5 * (root + square / root)
}

/// `vector` at length 1.
pub fn float_normalize([x, y, z]: [f32; 3]) -> [f32; 3] {
    let square = x * x + y * y + z * z;
    if !(1e-30 < square && square < 1e30) {
        return normalize_extreme([x, y, z]);
    }
    let inverse = inverse_root(square);
    [x * inverse, y * inverse, z * inverse]
}

/// For a vector whose square is out of range.
#[cold]
fn normalize_extreme(vector: [f32; 3]) -> [f32; 3] {
    let longest =
        vector.iter().fold(0.0, |most, part| if part.abs() > most { part.abs() } else { most });
    if longest == 0.0 {
        return vector;
    }
    let [x, y, z] = vector.map(|part| part / longest);
    let inverse = inverse_root(x * x + y * y + z * z);
    [x * inverse, y * inverse, z * inverse]
}
