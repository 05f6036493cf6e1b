//! The renderer's arithmetic: products of 16 by 16 bits, and tables in place of division.
//!
//! Whatever a [`Pipeline`](super::Pipeline) hook reaches is `#[inline(always)]` and calls little of
//! `core`, so that a machine can compile it for another instruction set or into faster memory.

/// A product of 16 by 16 bits, which every CPU has an instruction for.
#[inline(always)]
pub(super) fn product(a: i16, b: i16) -> i32 {
    a as i32 * b as i32
}

#[inline(always)]
pub(super) fn dot(a: &[i16; 3], x: i16, y: i16, z: i16) -> i32 {
    // Where LLVM pairs two of these products into one `smlad`, it can add a term twice. It does not
    // pair a volatile load.
    let middle = match cfg!(all(target_arch = "arm", target_has_atomic = "ptr")) {
        // SAFETY: the pointer is that of a reference.
        true => unsafe { (&raw const a[1]).read_volatile() },
        false => a[1],
    };
    product(a[0], x).wrapping_add(product(middle, y)).wrapping_add(product(a[2], z))
}

#[inline(always)]
pub(super) fn least(a: i32, b: i32) -> i32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn most(a: i32, b: i32) -> i32 {
    if a > b { a } else { b }
}

/// The value without its sign. That of `i32::MIN` stays negative.
#[inline(always)]
pub(super) fn size(value: i32) -> i32 {
    if value < 0 { 0_i32.wrapping_sub(value) } else { value }
}

/// `value` times 2 to the power `by`, which is from -31 to 31. It saturates.
#[inline(always)]
pub(super) fn shifted(value: i32, by: i32) -> i32 {
    if by <= 0 {
        value >> (-by & 31)
    } else if (value << (by & 31)) >> (by & 31) == value {
        value << (by & 31)
    } else {
        (value >> 31) ^ i32::MAX
    }
}

/// Whether three vectors, each of length 2048 to 28400, are clearly left-handed.
#[inline(always)]
pub(super) fn determinant_is_negative([a, b, c]: &[[i16; 3]; 3]) -> bool {
    let x = (product(b[1], c[2]) - product(b[2], c[1])) >> 15;
    let y = (product(b[2], c[0]) - product(b[0], c[2])) >> 15;
    let z = (product(b[0], c[1]) - product(b[1], c[0])) >> 15;
    dot(a, x as i16, y as i16, z as i16) < -0x10000
}

/// Entry `m - 4096` is 2^27 / (m + 1/2): the reciprocal of a distance's leading 13 bits.
pub static DISTANCE_RECIPROCALS: [i16; 4096] = {
    let mut table = [0; 4096];
    let mut index = 0;
    while index < table.len() {
        let twice = 2 * (index + 4096) + 1;
        table[index] = (((1 << 28) + twice / 2) / twice) as i16;
        index += 1;
    }
    table
};

/// Entry `n` is 2^32 / n, or `i32::MAX` if that is less.
pub static HEIGHT_RECIPROCALS: [i32; 2049] = {
    let mut table = [i32::MAX; 2049];
    let mut height = 3;
    while height < table.len() {
        table[height] = ((1_u64 << 32) / height as u64) as i32;
        height += 1;
    }
    table
};

/// 2^32 / `height`, for a height below 32768. Past the table, it is read between two entries.
#[inline(always)]
pub(super) fn reciprocal(height: u16) -> i32 {
    if height < 2048 {
        return HEIGHT_RECIPROCALS[height as usize];
    }
    let index = (height >> 4) as usize & 2047;
    let (first, next) = (HEIGHT_RECIPROCALS[index], HEIGHT_RECIPROCALS[index + 1]);
    first.wrapping_sub((first - next).wrapping_mul((height & 15) as i32) >> 4) >> 4
}

/// `short * long >> 16`.
#[inline(always)]
pub(super) fn scale(short: i16, long: i32) -> i32 {
    product(short, (long >> 16) as i16).wrapping_add((short as i32 * (long & 0xFFFF)) >> 16)
}

/// Entry `n` is 2^18 / sqrt(n + 1/2), from entry 64 on.
pub static ROOT_RECIPROCALS: [i16; 1024] = {
    let mut table = [0; 1024];
    let mut index = 64;
    while index < table.len() {
        table[index] = ((1_u64 << 37) / (2 * index as u64 + 1)).isqrt() as i16;
        index += 1;
    }
    table
};
