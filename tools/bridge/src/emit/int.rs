//! Integer operations of any width.
//!
//! A value lives in the next unsigned C type up, with its spare bits clear. Arithmetic is unsigned
//! and at least as wide as `int`, so promotion never makes it signed and nothing can overflow.
//! Above 64 bits the type is a struct from `wide.h`.

use crate::ir::Literal;

/// The width of the C type that holds an integer.
pub fn container(bits: u32) -> u32 {
    bits.next_power_of_two().max(8)
}

pub fn constant(bits: u32, value: Literal) -> String {
    let value = value.truncate(bits);
    match container(bits) {
        width @ 128.. => {
            let limbs = value.0[..width as usize / 32].iter().map(|limb| format!("{limb:#x}u"));
            format!("((u{width}){{{{{}}}}})", limbs.collect::<Vec<_>>().join(", "))
        }
        64 => format!("{:#x}ull", value.low()),
        32 => format!("{:#x}u", value.low()),
        width => format!("((u{width}){:#x})", value.low()),
    }
}

pub fn number(bits: u32, value: u32) -> String {
    constant(bits, u64::from(value).into())
}

/// Clears whatever lies above the low `bits`.
pub fn wrap(bits: u32, x: &str) -> String {
    let mask = || constant(bits, Literal::ONES);
    match container(bits) {
        width @ 128.. if width == bits => x.into(),
        width @ 128.. => format!("and{width}({x}, {})", mask()),
        width if width == bits => format!("((u{width})({x}))"),
        width => format!("((u{width})(({x}) & {}))", mask()),
    }
}

/// Sign-extends to the whole container, whose C type is then signed if C has one.
pub fn signed(bits: u32, x: &str) -> String {
    let width = container(bits);
    match (width, width - bits) {
        (128.., 0) => x.into(),
        (128.., spare) => format!("ashr{width}(shl{width}({x}, {spare}), {spare})"),
        (_, 0) => format!("((s{width}){x})"),
        _ if bits == 1 => format!("((s8)-{x})"),
        (_, spare) => {
            format!("((s{width})((s{width})({} << {spare}) >> {spare}))", promote(bits, x))
        }
    }
}

fn promote(bits: u32, x: &str) -> String {
    if bits <= 16 { format!("(u32){x}") } else { x.into() }
}

pub fn resize(from: u32, to: u32, is_signed: bool, x: &str) -> String {
    let (x, sign) = if is_signed { (signed(from, x), 's') } else { (x.into(), 'u') };
    let converted = match (container(from), container(to)) {
        (..=64, wide @ 128..) => format!("from_{sign}64_{wide}({x})"),
        (wide @ 128.., ..=64) => format!("low{wide}({x})"),
        (128, 256) => format!("widen_{sign}128({x})"),
        (256, 128) => format!("narrow256({x})"),
        _ => x,
    };
    wrap(to, &converted)
}

pub fn binary(opcode: &str, bits: u32, a: &str, b: &str) -> String {
    let width = container(bits);
    let (symbol, is_signed) = match opcode {
        "add" => ('+', false),
        "sub" => ('-', false),
        "mul" => ('*', false),
        "and" => ('&', false),
        "or" => ('|', false),
        "xor" => ('^', false),
        "udiv" | "sdiv" => ('/', opcode == "sdiv"),
        "urem" | "srem" => ('%', opcode == "srem"),
        // An oversized count gives a harmless poison value in the IR, but is undefined in C.
        _ => {
            return shift(
                opcode,
                bits,
                a,
                &format!("({} & {})", resize(bits, 32, false, b), width - 1),
            );
        }
    };
    let (a, b) =
        if is_signed { (signed(bits, a), signed(bits, b)) } else { (promote(bits, a), b.into()) };
    wrap(
        bits,
        &if width > 64 {
            format!("{opcode}{width}({a}, {b})")
        } else {
            format!("{a} {symbol} {b}")
        },
    )
}

/// A shift by a C integer that is less than the container's width.
pub fn shift(opcode: &str, bits: u32, x: &str, count: &str) -> String {
    let x = if opcode == "ashr" { signed(bits, x) } else { promote(bits, x) };
    let c = match container(bits) {
        width @ 128.. => format!("{opcode}{width}({x}, {count})"),
        _ if opcode == "shl" => format!("{x} << {count}"),
        _ => format!("{x} >> {count}"),
    };
    wrap(bits, &c)
}

pub fn compare(predicate: &str, bits: u32, a: &str, b: &str) -> String {
    let symbol = relation(predicate);
    let (a, b, sign) = match predicate.starts_with('s') {
        true => (signed(bits, a), signed(bits, b), 's'),
        false => (a.into(), b.into(), 'u'),
    };
    match container(bits) {
        width @ 128.. => format!("({sign}cmp{width}({a}, {b}) {symbol} 0)"),
        _ => format!("({a} {symbol} {b})"),
    }
}

/// The C operator for a predicate such as `eq`, `ult` or `oge`.
pub fn relation(predicate: &str) -> &'static str {
    let relations = [("ne", "!="), ("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")];
    relations.into_iter().find(|(name, _)| predicate.ends_with(name)).map_or("==", |(_, c)| c)
}
