//! Floating-point operations.

use super::int::{self, container};
use crate::error::{Construct, Result};
use crate::ir::Literal;

/// The functions that `bits.h` declares for both widths, by intrinsic.
const LIBRARY: [&str; 8] = ["sqrt", "floor", "ceil", "trunc", "round", "rint", "fma", "fabs"];

fn suffix(bits: u32) -> &'static str {
    if bits == 32 { "f" } else { "" }
}

pub fn constant(bits: u32, value: Literal) -> String {
    format!("f{bits}_from_bits({})", int::constant(bits, value))
}

pub fn binary(opcode: &str, bits: u32, a: &str, b: &str) -> String {
    match opcode {
        "fadd" => format!("{a} + {b}"),
        "fsub" => format!("{a} - {b}"),
        "fmul" => format!("{a} * {b}"),
        "fdiv" => format!("{a} / {b}"),
        _ => format!("f{bits}_fmod({a}, {b})"),
    }
}

/// Each unordered predicate is the negation of an ordered one.
pub fn compare(predicate: &str, a: &str, b: &str) -> Result<String> {
    let not = |ordered| Ok(format!("!{}", compare(ordered, a, b)?));
    match predicate {
        "oeq" | "olt" | "ole" | "ogt" | "oge" => {
            Ok(format!("({a} {} {b})", int::relation(predicate)))
        }
        "one" => Ok(format!("({a} < {b} || {a} > {b})")),
        "ord" => Ok(format!("({a} == {a} && {b} == {b})")),
        "une" => not("oeq"),
        "uge" => not("olt"),
        "ugt" => not("ole"),
        "ule" => not("ogt"),
        "ult" => not("oge"),
        "ueq" => not("one"),
        "uno" => not("ord"),
        _ => Err(Construct::Instruction(format!("fcmp {predicate}"))),
    }
}

pub fn from_int(bits: u32, int_bits: u32, is_signed: bool, x: &str) -> String {
    let x = if is_signed { int::signed(int_bits, x) } else { x.into() };
    match container(int_bits) {
        width @ 128.. => format!("f{bits}_from{width}({x}, {})", u8::from(is_signed)),
        _ => format!("((f{bits}){x})"),
    }
}

/// Converts a float that is in range. Any other gives poison in the IR, and some number here.
pub fn to_int(int_bits: u32, is_signed: bool, x: &str) -> String {
    let c = match container(int_bits) {
        width @ 128.. => format!("from_f64_{width}({x})"),
        width if is_signed || int_bits < 32 => format!("(s{}){x}", width.max(32)),
        width => format!("(u{width}){x}"),
    };
    int::wrap(int_bits, &c)
}

/// An intrinsic whose first operand is a float of `bits`.
pub fn intrinsic(name: &str, bits: u32, result_bits: u32, operands: &[&str]) -> Option<String> {
    Some(match (name, operands) {
        ("copysign", [a, b]) => format!("__builtin_copysign{}({a}, {b})", suffix(bits)),
        ("minnum" | "minimumnum", [a, b]) => format!("{a} < {b} || {b} != {b} ? {a} : {b}"),
        ("maxnum" | "maximumnum", [a, b]) => format!("{a} > {b} || {b} != {b} ? {a} : {b}"),
        ("fmuladd", [a, b, c]) => format!("{a} * {b} + {c}"),
        ("roundeven" | "nearbyint", [a]) => format!("f{bits}_rint({a})"),
        ("is.fpclass", [a, mask]) => format!("(f{bits}_class({a}) & {mask}) != 0"),
        ("fptoui.sat" | "fptosi.sat", [a]) => saturate(bits, result_bits, name == "fptosi.sat", a),
        _ if LIBRARY.contains(&name) => format!("f{bits}_{name}({})", operands.join(", ")),
        _ => return None,
    })
}

fn saturate(bits: u32, int_bits: u32, is_signed: bool, x: &str) -> String {
    let magnitude = int_bits - u32::from(is_signed);
    // 2^128 is too large for an f32.
    let limit = format!("0x1p{magnitude}{}", if magnitude < 128 { suffix(bits) } else { "" });
    let max = Literal::ONES.truncate(magnitude);
    let (floor, min) = if is_signed { (format!("-{limit}"), !max) } else { ("0".into(), 0.into()) };
    let [min, max, zero] = [min, max, 0.into()].map(|n| int::constant(int_bits, n));
    let exact = to_int(int_bits, is_signed, x);
    format!("{x} >= {limit} ? {max} : {x} > {floor} ? {exact} : {x} == {x} ? {min} : {zero}")
}
