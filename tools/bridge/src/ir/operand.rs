//! Operands: locals, globals and constants.

use super::attributes::Attributes;
use super::lex::unquote;
use super::{Literal, Op, Parser, Type};
use crate::error::{Construct, Result};

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Local(&'a str),
    Global(&'a str),
    /// The bits of an integer, a float or an address.
    Literal(Literal),
    /// An aggregate of zeros. Undefined and poison values are translated as zero too.
    Zeros,
    Bytes(Vec<u8>),
    Aggregate(Vec<Operand<'a>>),
    Expression(Box<Op<'a>>),
}

#[derive(Clone, Debug)]
pub struct Operand<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

/// An argument, a parameter or a result.
#[derive(Clone, Debug)]
pub struct Argument<'a> {
    pub operand: Operand<'a>,
    pub attributes: Attributes,
}

impl<'a> Operand<'a> {
    pub fn literal(&self) -> Option<Literal> {
        if let Value::Literal(literal) = self.value { Some(literal) } else { None }
    }

    pub fn local(&self) -> Option<&'a str> {
        if let Value::Local(name) = self.value { Some(name) } else { None }
    }
}

impl<'a> Parser<'_, 'a> {
    pub fn operand(&mut self) -> Result<Operand<'a>> {
        let ty = self.ty()?;
        self.operand_of(ty)
    }

    pub fn next_operand(&mut self) -> Result<Operand<'a>> {
        self.expect(",")?;
        self.operand()
    }

    pub fn argument(&mut self) -> Result<Argument<'a>> {
        let (ty, attributes) = (self.ty()?, self.attributes()?);
        Ok(Argument { operand: self.operand_of(ty)?, attributes })
    }

    pub fn operand_of(&mut self, ty: Type) -> Result<Operand<'a>> {
        let value = match self.take() {
            name if name.starts_with('%') => Value::Local(&name[1..]),
            name if name.starts_with('@') => Value::Global(&name[1..]),
            text if text.starts_with("c\"") => Value::Bytes(unquote(text)),
            "zeroinitializer" | "undef" | "poison" if ty.is_aggregate() => Value::Zeros,
            "[" => Value::Aggregate(self.list("]", Self::operand)?),
            "{" => Value::Aggregate(self.list("}", Self::operand)?),
            "<" => {
                self.expect("{")?;
                let members = self.list("}", Self::operand)?;
                self.expect(">")?;
                Value::Aggregate(members)
            }
            opcode @ ("getelementptr" | "inttoptr" | "ptrtoint" | "ptrtoaddr" | "trunc"
            | "bitcast" | "add" | "sub" | "xor") => {
                Value::Expression(self.constant_expression(opcode)?.into())
            }
            token => match literal(&ty, token) {
                Some(literal) => Value::Literal(literal.truncate(ty.bits()?)),
                None => return Err(Construct::Constant(token.into())),
            },
        };
        Ok(Operand { ty, value })
    }

    fn constant_expression(&mut self, opcode: &'a str) -> Result<Op<'a>> {
        self.flags();
        self.expect("(")?;
        let op = match opcode {
            "getelementptr" => self.element_pointer()?,
            "add" | "sub" | "xor" => Op::Binary(opcode, self.operand()?, self.next_operand()?),
            _ => self.cast(opcode, false)?,
        };
        self.expect(")")?;
        Ok(op)
    }
}

fn literal(ty: &Type, token: &str) -> Option<Literal> {
    match (token, ty) {
        ("false" | "null" | "zeroinitializer" | "undef" | "poison", _) => Some(0.into()),
        ("true", _) => Some(1.into()),
        (_, Type::Float(bits)) => float_bits(*bits, token).map(Literal::from),
        _ => Literal::parse(token),
    }
}

/// LLVM prints even a `float` as a double.
fn float_bits(bits: u32, token: &str) -> Option<u64> {
    let raw = match token.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok()?,
        None => token.parse::<f64>().ok()?.to_bits(),
    };
    let double = f64::from_bits(raw);
    Some(match bits {
        64 => raw,
        // A cast would lose the payload.
        _ if double.is_nan() => (raw >> 63) << 31 | (raw >> 29) & 0x7fff_ffff,
        _ => (double as f32).to_bits().into(),
    })
}
