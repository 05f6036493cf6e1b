//! Operands, and instructions other than control flow, as C expressions.

use super::{Emitter, float, int, m68000};
use crate::Cpu;
use crate::analysis::{Range, Ranges};
use crate::error::{Construct, Result};
use crate::ir::{Op, Operand, SymbolKind, Type, Value};

/// An integer expression, and its bounds if it has at most 64 bits.
pub struct Term {
    pub c: String,
    pub range: Option<Range>,
}

impl<'a> Emitter<'_, 'a> {
    /// An expression that has no effects, and so may be repeated.
    pub fn operand(&mut self, operand: &Operand<'a>) -> Result<String> {
        let ty = &operand.ty;
        Ok(match &operand.value {
            Value::Local(name) => self.local(name),
            Value::Global(name) => {
                // A linker's symbol is often declared as a byte and then read as something wider.
                let symbol = self.module.resolve(name)?;
                let is_foreign = symbol.kind == SymbolKind::Variable && !symbol.is_defined();
                let hide = if is_foreign { "opaque" } else { "" };
                format!("{hide}((ptr){})", self.address(name)?.c)
            }
            Value::Literal(literal) => match *ty {
                Type::Ptr => format!("((ptr){})", int::constant(32, *literal)),
                Type::Float(bits) => float::constant(bits, *literal),
                _ => int::constant(ty.bits()?, *literal),
            },
            Value::Zeros => format!("(({}){{}})", self.c_type(ty)?),
            Value::Bytes(bytes) => {
                let members: Vec<_> = bytes.iter().map(u8::to_string).collect();
                self.aggregate(ty, &members)?
            }
            Value::Aggregate(members) => {
                let members =
                    members.iter().map(|m| self.operand(m)).collect::<Result<Vec<_>>>()?;
                self.aggregate(ty, &members)?
            }
            Value::Expression(op) => format!("({})", self.expression(op, None)?.1),
        })
    }

    pub fn aggregate(&mut self, ty: &Type, members: &[String]) -> Result<String> {
        Ok(format!("(({}){{{}}})", self.c_type(ty)?, members.join(", ")))
    }

    pub fn term(&mut self, operand: &Operand<'a>, ranges: Option<&Ranges>) -> Result<Term> {
        Ok(Term { c: self.operand(operand)?, range: ranges.and_then(|ranges| ranges.get(operand)) })
    }

    pub fn expression(&mut self, op: &Op<'a>, ranges: Option<&Ranges>) -> Result<(Type, String)> {
        Ok(match op {
            Op::Binary(opcode, a, b) => {
                let (x, y) = (self.term(a, ranges)?, self.term(b, ranges)?);
                let c = match a.ty {
                    Type::Float(bits) => float::binary(opcode, bits, &x.c, &y.c),
                    _ => self.arithmetic(opcode, a.ty.bits()?, &x, &y),
                };
                (a.ty.clone(), c)
            }
            Op::Negate(a) => (a.ty.clone(), format!("-{}", self.operand(a)?)),
            // Poison is always some definite value here.
            Op::Freeze(a) => (a.ty.clone(), self.operand(a)?),
            Op::Compare(predicate, a, b) => {
                let (x, y) = (self.operand(a)?, self.operand(b)?);
                let c = match a.ty {
                    Type::Float(_) => float::compare(predicate, &x, &y)?,
                    Type::Ptr => {
                        int::compare(predicate, 32, &format!("(u32){x}"), &format!("(u32){y}"))
                    }
                    _ => int::compare(predicate, a.ty.bits()?, &x, &y),
                };
                (Type::Int(1), c)
            }
            Op::Select(condition, a, b) => (
                a.ty.clone(),
                format!(
                    "{} ? {} : {}",
                    self.operand(condition)?,
                    self.operand(a)?,
                    self.operand(b)?
                ),
            ),
            Op::Cast { opcode, from, to, .. } => {
                (to.clone(), cast(opcode, &from.ty, to, &self.operand(from)?)?)
            }
            Op::Extract(whole, path) => {
                let (ty, path) = self.member(&whole.ty, path)?;
                (ty, self.operand(whole)? + &path)
            }
            Op::Insert(whole, member, path) => {
                let (ty, path) = (self.c_type(&whole.ty)?, self.member(&whole.ty, path)?.1);
                let (original, member) = (self.operand(whole)?, self.operand(member)?);
                (
                    whole.ty.clone(),
                    format!("({{ {ty} copy = {original}; copy{path} = {member}; copy; }})"),
                )
            }
            Op::Offset { base, bytes, indices } => {
                let mut c = self.operand(base)?;
                for (index, stride) in indices {
                    let (bits, index) = (index.ty.bits()?, self.term(index, ranges)?);
                    let range = index.range.filter(|_| bits <= 32);
                    let index = Term { c: int::resize(bits, 32, true, &index.c), range };
                    let range = Some(Range { min: (*stride).into(), max: (*stride).into() });
                    let stride = Term { c: int::number(32, *stride), range };
                    c += &format!(" + (s32){}", self.arithmetic("mul", 32, &index, &stride));
                }
                (Type::Ptr, format!("{c} + (s32){}", int::number(32, *bytes)))
            }
            Op::Load(ty, access) => (ty.clone(), self.load(ty, access)?),
            Op::Store(value, access) => (Type::Void, self.store(value, access)?),
            Op::Fence => (Type::Void, "BARRIER".into()),
            Op::Call(call) => (call.result.clone(), self.call(call, ranges)?),
            _ => return Err(Construct::Other("control flow in the place of a value")),
        })
    }

    /// An integer operation, in the cheapest form that its operands' bounds allow.
    pub fn arithmetic(&self, opcode: &str, bits: u32, a: &Term, b: &Term) -> String {
        let count_fits =
            b.range.is_some_and(|count| count.within(Range::up_to(i128::from(bits) - 1)));
        if count_fits && ["shl", "lshr", "ashr"].contains(&opcode) {
            return int::shift(opcode, bits, &a.c, &b.c);
        }
        let tuned =
            if self.cpu == Cpu::M68000 { m68000::arithmetic(opcode, bits, a, b) } else { None };
        tuned.unwrap_or_else(|| int::binary(opcode, bits, &a.c, &b.c))
    }

    fn member(&self, mut ty: &Type, path: &[u32]) -> Result<(Type, String)> {
        let mut c = String::new();
        for &index in path {
            ty = ty.member(index, self.cpu)?.0;
            c += &format!(".m{index}");
        }
        Ok((ty.clone(), c))
    }
}

fn cast(opcode: &str, from: &Type, to: &Type, x: &str) -> Result<String> {
    let (from_bits, to_bits) = (from.bits()?, to.bits()?);
    Ok(match opcode {
        "fpext" | "fptrunc" => format!("((f{to_bits}){x})"),
        "uitofp" | "sitofp" => float::from_int(to_bits, from_bits, opcode == "sitofp", x),
        "fptoui" | "fptosi" => float::to_int(to_bits, opcode == "fptosi", x),
        _ => {
            from_bits_of(to, &int::resize(from_bits, to_bits, opcode == "sext", &bits_of(from, x)))
        }
    })
}

/// A scalar as an integer of the same width.
pub fn bits_of(ty: &Type, x: &str) -> String {
    match ty {
        Type::Ptr => format!("((u32){x})"),
        Type::Float(bits) => format!("f{bits}_to_bits({x})"),
        _ => x.into(),
    }
}

/// The inverse of [`bits_of`].
pub fn from_bits_of(ty: &Type, x: &str) -> String {
    match ty {
        Type::Ptr => format!("((ptr){x})"),
        Type::Float(bits) => format!("f{bits}_from_bits({x})"),
        _ => x.into(),
    }
}
