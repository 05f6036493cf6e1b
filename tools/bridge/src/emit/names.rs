//! What symbols, values and types are called in C and in assembly.
//!
//! Every function is `static` in C, with its link name as an assembler label. So no name can
//! clash with one of C's, and none gets the underscore that the SH-4's gcc would add.

use super::Emitter;
use super::int::container;
use crate::Cpu;
use crate::error::{Construct, Result};
use crate::ir::{Linkage, Symbol, SymbolKind, Type};

/// More members than this in one SSA value is a large array that belongs in memory.
const MAX_MEMBERS: usize = 1024;

pub struct Name {
    pub c: String,
    pub label: String,
}

impl<'a> Emitter<'_, 'a> {
    /// Names a symbol, and queues it for translation the first time.
    pub fn name(&mut self, symbol: &Symbol<'a>) -> Name {
        let (next, link_name) = (self.ids.len(), symbol.link_name());
        let id = *self.ids.entry(symbol.name).or_insert(next);
        let keeps_name = is_plain(&link_name) && symbol.linkage() != Linkage::Private;
        let label = if keeps_name { link_name.clone() } else { format!(".Lg{id}") };
        if id == next {
            self.pending.push(*symbol);
            if !symbol.is_defined() && !keeps_name {
                self.data += &format!("\t.set {label}, {}\n", quote(link_name.as_bytes()));
            }
        }
        Name { c: format!("g{id}"), label }
    }

    /// Names what a pointer to the global `name` points at.
    pub fn address(&mut self, name: &str) -> Result<Name> {
        let symbol = self.module.resolve(name)?;
        let name = self.name(&symbol);
        match symbol.kind {
            SymbolKind::Function => self.pointee_of_function(&symbol, name),
            _ => Ok(name),
        }
    }

    /// Makes `symbol` visible to other objects.
    pub fn export(&mut self, symbol: &Symbol<'a>) -> Result<()> {
        let target = self.module.resolve(symbol.name)?;
        self.check_named_boundary(&target)?;
        let (label, link_name) = (self.name(&target).label, symbol.link_name());
        if !symbol.is_defined() {
            return Ok(());
        }
        let binding = if symbol.linkage() == Linkage::Weak { "weak" } else { "globl" };
        let quoted = quote(link_name.as_bytes());
        self.data += &format!("\t.{binding} {quoted}\n");
        if label != link_name {
            self.data += &format!("\t.set {quoted}, {label}\n");
        }
        // C on the SH-4 looks for the name with an underscore.
        let in_c = format!("_{link_name}");
        let is_for_c = self.cpu == Cpu::Sh4 && !symbol.is_local() && is_plain(&link_name);
        if is_for_c && !link_name.starts_with('_') && !self.module.symbols.contains_key(&*in_c) {
            self.data += &format!("\t.weak {in_c}\n\t.set {in_c}, {label}\n");
        }
        Ok(())
    }

    pub fn local(&mut self, name: &'a str) -> String {
        let next = self.locals.len();
        format!("v{}", self.locals.entry(name).or_insert(next))
    }

    /// Aggregates are C structs only as SSA values: memory is always addressed by byte.
    pub fn c_type(&mut self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::Void => "void".into(),
            Type::Ptr => "ptr".into(),
            Type::Int(bits) => format!("u{}", container(*bits)),
            Type::Float(bits) => format!("f{bits}"),
            Type::Array(..) | Type::Struct { .. } => {
                let members = ty.members(self.cpu);
                if members.len() > MAX_MEMBERS {
                    return Err(Construct::Other("a volatile access to a large array"));
                }
                // With members of a full word, gcc returns a pair in registers.
                let spell = |(member, _): &(&Type, u32)| match member {
                    Type::Int(..32) => Ok("u32".into()),
                    _ => self.c_type(member),
                };
                let members = members.iter().map(spell).collect::<Result<Vec<_>>>()?;
                let body: String =
                    members.iter().enumerate().map(|(i, m)| format!("{m} m{i}; ")).collect();
                self.struct_type(format!("tuple{}_{}", members.len(), members.join("_")), &body)
            }
        })
    }

    pub fn struct_type(&mut self, name: String, members: &str) -> String {
        if self.generated.insert(name.clone()) {
            self.types += &format!("typedef struct {{ {members}}} {name};\n");
        }
        name
    }
}

/// Whether gcc and the assembler take the name unquoted.
pub fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}

/// A quoted symbol or section name. In these the assembler knows no numeric escapes.
pub fn quote(name: &[u8]) -> String {
    let text = String::from_utf8_lossy(name).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('\n', "\\n"))
}

/// A string literal for both C and the assembler.
pub fn string_literal(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if !b"\"\\?".contains(&byte) => text.push(byte.into()),
            _ => {
                text.push('\\');
                text.extend([6, 3, 0].map(|shift| char::from(b'0' + (byte >> shift & 7))));
            }
        }
    }
    text + "\""
}
