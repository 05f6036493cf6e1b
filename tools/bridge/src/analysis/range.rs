//! Bounds on integers. LLVM widens arithmetic and leaves it to its back end to find out again that
//! the operands are narrow, which gcc mostly does not.

use crate::ir::{Body, Call, Callee, Op, Operand, Type};
use std::collections::HashMap;

/// How many definitions are followed. This also ends the walk round a loop.
const DEPTH: u32 = 6;

/// Inclusive bounds on a value read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i128,
    pub max: i128,
}

impl Range {
    /// Any signed number of up to 64 bits.
    pub fn signed(bits: u32) -> Self {
        Self { min: -(1 << (bits - 1)), max: (1 << (bits - 1)) - 1 }
    }

    pub fn unsigned(bits: u32) -> Self {
        Self::up_to((1 << bits) - 1)
    }

    pub fn up_to(max: i128) -> Self {
        Self { min: 0, max }
    }

    pub fn within(self, outer: Self) -> bool {
        outer.min <= self.min && self.max <= outer.max
    }

    pub fn constant(self) -> Option<i128> {
        (self.min == self.max).then_some(self.min)
    }

    /// The bounds of the same `bits`, read as unsigned.
    pub fn as_unsigned(self, bits: u32) -> Self {
        match self {
            Self { min: 0.., .. } => self,
            Self { min, max: max @ ..0 } => Self { min: min + (1 << bits), max: max + (1 << bits) },
            _ => Self::unsigned(bits),
        }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

pub struct Ranges<'f, 'a> {
    definitions: HashMap<&'a str, &'f Op<'a>>,
}

impl<'f, 'a> Ranges<'f, 'a> {
    pub fn of(body: &'f Body<'a>) -> Self {
        Self { definitions: body.statements().filter_map(|s| Some((s.result?, &s.op))).collect() }
    }

    /// The bounds of an integer of up to 64 bits. They may not hold for a poison value.
    pub fn get(&self, operand: &Operand) -> Option<Range> {
        self.bounds(operand, DEPTH)
    }

    fn bounds(&self, operand: &Operand, depth: u32) -> Option<Range> {
        let Type::Int(bits @ ..=64) = operand.ty else { return None };
        if let Some(literal) = operand.literal() {
            let n = literal.signed(bits).into();
            return Some(Range { min: n, max: n });
        }
        let op = operand.local().and_then(|name| self.definitions.get(name)).filter(|_| depth > 0);
        // A result that does not fit may have wrapped, and then nothing is known.
        let unwrapped = op.and_then(|op| self.unwrapped(op, depth - 1));
        Some(unwrapped.filter(|r| r.within(Range::signed(bits))).unwrap_or(Range::signed(bits)))
    }

    fn unwrapped(&self, op: &Op, depth: u32) -> Option<Range> {
        let of = |operand| self.bounds(operand, depth);
        match op {
            Op::Cast { opcode: "sext" | "trunc", from, .. } => of(from),
            Op::Cast { opcode: "zext", from, non_negative: true, .. } => {
                of(from).map(|r| Range { min: r.min.max(0), max: r.max.max(0) })
            }
            Op::Cast { opcode: "zext", from, .. } => {
                Some(of(from)?.as_unsigned(from.ty.bits().ok()?))
            }
            Op::Select(_, a, b) => Some(of(a)?.union(of(b)?)),
            Op::Phi(_, inputs) if inputs.len() <= 4 => {
                inputs.iter().map(|(input, _)| of(input)).reduce(|a, b| Some(a?.union(b?)))?
            }
            Op::Binary(opcode, a, b) => binary(opcode, a.ty.bits().ok()?, of(a)?, of(b)?),
            Op::Call(Call { callee: Callee::Intrinsic(name), arguments, .. }) => {
                let [a, b] = &arguments[..] else { return None };
                let bits = a.operand.ty.bits().ok()?;
                let (a, b) = (of(&a.operand)?, of(&b.operand)?);
                match name.split('.').next()? {
                    "smin" => Some(Range { min: a.min.min(b.min), max: a.max.min(b.max) }),
                    "smax" => Some(Range { min: a.min.max(b.min), max: a.max.max(b.max) }),
                    "umin" => {
                        Some(Range::up_to(a.as_unsigned(bits).max.min(b.as_unsigned(bits).max)))
                    }
                    "umax" => Some(a.union(b)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn binary(opcode: &str, bits: u32, a: Range, b: Range) -> Option<Range> {
    let (unsigned_a, unsigned_b) = (a.as_unsigned(bits), b.as_unsigned(bits));
    let count = b.constant().filter(|n| (0..bits.into()).contains(n));
    Some(match opcode {
        "add" => Range { min: a.min + b.min, max: a.max + b.max },
        "sub" => Range { min: a.min - b.max, max: a.max - b.min },
        "mul" => {
            let corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
            Range { min: corners.into_iter().min()?, max: corners.into_iter().max()? }
        }
        "and" => Range::up_to(unsigned_a.max.min(unsigned_b.max)),
        "or" | "xor" => Range::unsigned(128 - (unsigned_a.max | unsigned_b.max).leading_zeros()),
        "shl" => Range { min: a.min << count?, max: a.max << count? },
        "ashr" => match count {
            Some(count) => Range { min: a.min >> count, max: a.max >> count },
            None => a.union(Range::up_to(0)),
        },
        "lshr" => Range::up_to(unsigned_a.max >> count.unwrap_or(0)),
        "udiv" => Range::up_to(unsigned_a.max / unsigned_b.min.max(1)),
        "urem" => Range::up_to(unsigned_a.max.min((unsigned_b.max - 1).max(0))),
        "sdiv" if b.min > 0 => Range { min: a.min.min(0) / b.min, max: a.max.max(0) / b.min },
        "srem" if b.min > 0 => Range { min: 1 - b.max, max: b.max - 1 },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(opcode: &str, a: i8, b: i8) -> Option<i8> {
        let (x, y) = (a as u8, b as u8);
        Some(match opcode {
            "add" => a.wrapping_add(b),
            "sub" => a.wrapping_sub(b),
            "mul" => a.wrapping_mul(b),
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "shl" => a.checked_shl(y.into())?,
            "ashr" => a.checked_shr(y.into())?,
            "lshr" => x.checked_shr(y.into())? as i8,
            "udiv" => x.checked_div(y)? as i8,
            "urem" => x.checked_rem(y)? as i8,
            "sdiv" => a.checked_div(b)?,
            _ => a.checked_rem(b)?,
        })
    }

    #[test]
    fn bounds_hold_for_every_value_in_them() {
        let edges = [-128, -9, -1, 0, 1, 3, 8, 127];
        let pairs = edges.iter().flat_map(|&min| edges.map(|max| Range { min, max }));
        let ranges: Vec<_> = pairs.filter(|r| r.min <= r.max).collect();
        let some_of = |r: Range| (r.min..=r.max).filter(move |n| n % 7 == 0 || edges.contains(n));
        let mut narrowed = 0;
        for opcode in "add sub mul and or xor shl ashr lshr udiv urem sdiv srem".split(' ') {
            for (a, b) in ranges.iter().flat_map(|&a| ranges.iter().map(move |&b| (a, b))) {
                let bounds = binary(opcode, 8, a, b).filter(|r| r.within(Range::signed(8)));
                let Some(bounds) = bounds else { continue };
                narrowed += 1;
                for (x, y) in some_of(a).flat_map(|x| some_of(b).map(move |y| (x, y))) {
                    let Some(result) = evaluate(opcode, x as i8, y as i8) else { continue };
                    assert!((bounds.min..=bounds.max).contains(&result.into()), "{x} {opcode} {y}");
                }
            }
        }
        assert!(narrowed > 5000);
    }
}
