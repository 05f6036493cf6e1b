//! Types and their layout in memory.

use super::{Literal, Parser};
use crate::Cpu;
use crate::error::{Construct, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Ptr,
    Int(u32),
    Float(u32),
    Array(u32, Box<Type>),
    Struct { fields: Vec<Type>, packed: bool },
}

impl Type {
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct { .. })
    }

    pub fn bits(&self) -> Result<u32> {
        match self {
            Self::Ptr => Ok(32),
            Self::Int(bits) | Self::Float(bits) => Ok(*bits),
            _ => Err(Construct::Other("arithmetic on an aggregate")),
        }
    }

    /// The type and offset of each member of an aggregate.
    pub fn members(&self, cpu: Cpu) -> Vec<(&Self, u32)> {
        match self {
            Self::Array(count, element) => {
                let size = element.size(cpu);
                (0..*count).map(|i| (&**element, i * size)).collect()
            }
            Self::Struct { fields, packed } => {
                let mut end = 0u32;
                let place = |field| {
                    let offset =
                        end.next_multiple_of(if *packed { 1 } else { Self::align(field, cpu) });
                    end = offset + Self::size(field, cpu);
                    (field, offset)
                };
                fields.iter().map(place).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn member(&self, index: u32, cpu: Cpu) -> Result<(&Self, u32)> {
        let member = self.members(cpu).get(index as usize).copied();
        member.ok_or(Construct::Other("an index outside its aggregate"))
    }

    /// The distance between array elements of this type.
    pub fn size(&self, cpu: Cpu) -> u32 {
        let used = match self {
            Self::Void => 0,
            Self::Ptr => 4,
            Self::Int(bits) | Self::Float(bits) => bits.div_ceil(8),
            Self::Array(count, element) => count * element.size(cpu),
            Self::Struct { .. } => self.members(cpu).last().map_or(0, |(ty, at)| at + ty.size(cpu)),
        };
        used.next_multiple_of(self.align(cpu))
    }

    /// As [`Cpu::data_layout`] says, with LLVM's defaults for what it leaves out.
    fn align(&self, cpu: Cpu) -> u32 {
        match self {
            Self::Void | Self::Int(..=8) | Self::Struct { packed: true, .. } => 1,
            Self::Int(..=16) => 2,
            Self::Ptr | Self::Int(..=32) => cpu.word_align(),
            Self::Int(_) if cpu == Cpu::M68000 => 4,
            Self::Int(_) => 8,
            Self::Float(bits) => bits / 8,
            Self::Array(_, element) => element.align(cpu),
            Self::Struct { fields, .. } => fields.iter().map(|f| f.align(cpu)).max().unwrap_or(1),
        }
    }
}

impl Parser<'_, '_> {
    pub fn ty(&mut self) -> Result<Type> {
        Ok(match self.take() {
            "void" => Type::Void,
            "ptr" => Type::Ptr,
            "float" => Type::Float(32),
            "double" => Type::Float(64),
            "[" => {
                let count = self.number()?;
                self.expect("x")?;
                let element = self.ty()?;
                self.expect("]")?;
                Type::Array(count, element.into())
            }
            "{" => Type::Struct { fields: self.list("}", Self::ty)?, packed: false },
            "<" if self.eat("{") => {
                let fields = self.list("}", Self::ty)?;
                self.expect(">")?;
                Type::Struct { fields, packed: true }
            }
            "<" => return Err(Construct::Other("a SIMD vector")),
            "..." => return Err(Construct::Variadic),
            name => {
                if let Some(definition) = self.module.named_types.get(name) {
                    return Parser::new(self.module, definition).ty();
                }
                match name.strip_prefix('i').and_then(|bits| bits.parse().ok()) {
                    Some(bits @ 1..=Literal::MAX_BITS) => Type::Int(bits),
                    _ => return Err(Construct::Type(name.into())),
                }
            }
        })
    }
}
