//! Statics, as assembly. C could spell neither defmt's names nor a pointer at any offset, and gcc
//! need not run again when only an asset changes.

use super::Emitter;
use super::names::{quote, string_literal};
use crate::error::{Construct, Result};
use crate::ir::{Linkage, Op, Operand, Symbol, Value, Variable};

const BYTES_PER_LINE: usize = 64;

/// An initializer: bytes, with addresses laid over them at some offsets.
struct Image {
    bytes: Vec<u8>,
    addresses: Vec<(usize, String)>,
}

impl Image {
    fn is_zero(&self) -> bool {
        self.addresses.is_empty() && self.bytes.iter().all(|byte| *byte == 0)
    }

    fn directives(&self) -> String {
        if self.is_zero() {
            return if self.bytes.is_empty() {
                String::new()
            } else {
                format!("\t.skip {}\n", self.bytes.len())
            };
        }
        let text = |bytes: &[u8]| -> String {
            bytes
                .chunks(BYTES_PER_LINE)
                .map(|line| format!("\t.ascii {}\n", string_literal(line)))
                .collect()
        };
        let (mut directives, mut from) = (String::new(), 0);
        for (at, address) in &self.addresses {
            directives += &format!("{}\t.4byte {address}\n", text(&self.bytes[from..*at]));
            from = at + 4;
        }
        directives + &text(&self.bytes[from..])
    }
}

impl<'a> Emitter<'_, 'a> {
    pub fn variable(&mut self, symbol: &Symbol<'a>) -> Result<()> {
        let (name, variable) = (self.name(symbol), self.module.variable(symbol)?);
        let constant = if variable.is_constant { "const " } else { "" };
        let is_optional = !symbol.is_defined() && symbol.linkage() == Linkage::Weak;
        let weak = if is_optional { ", weak" } else { "" };
        // gcc would split every access to an array that it believes to be unaligned.
        self.declarations += &format!(
            "extern {constant}u8 {}[] __asm__(\"{}\") __attribute__((aligned({}){weak}));\n",
            name.c, name.label, variable.align
        );
        let Some(initializer) = &variable.initializer else { return Ok(()) };

        let mut image =
            Image { bytes: vec![0; initializer.ty.size(self.cpu) as usize], addresses: Vec::new() };
        self.lay_out(initializer, 0, &mut image)?;
        let (label, is_retained) = (&name.label, self.module.retained.contains(symbol.name));
        self.data += &format!(
            "\t.pushsection {}\n\t.balign {}\n{label}:\n{}\t.type {label}, @object\n\t.size {label}, {}\n\t.popsection\n",
            section(&variable, label, image.is_zero(), is_retained)?,
            variable.align,
            image.directives(),
            image.bytes.len()
        );
        Ok(())
    }

    fn lay_out(&mut self, operand: &Operand<'a>, at: usize, image: &mut Image) -> Result<()> {
        let bytes = match &operand.value {
            Value::Zeros => return Ok(()),
            Value::Aggregate(members) => {
                for (member, (_, offset)) in members.iter().zip(operand.ty.members(self.cpu)) {
                    self.lay_out(member, at + offset as usize, image)?;
                }
                return Ok(());
            }
            Value::Bytes(bytes) => bytes,
            Value::Literal(literal) => &{
                let mut bytes = literal.to_le_bytes();
                bytes.truncate(operand.ty.bits()?.div_ceil(8) as usize);
                if self.cpu.is_big_endian() {
                    bytes.reverse();
                }
                bytes
            },
            _ => {
                image.addresses.push((at, self.link_time_value(operand)?));
                return Ok(());
            }
        };
        image.bytes[at..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    /// A 32-bit expression for the assembler.
    fn link_time_value(&mut self, operand: &Operand<'a>) -> Result<String> {
        let refused = Err(Construct::Other("this arithmetic on an address in a static"));
        match &operand.value {
            _ if operand.ty.bits()? != 32 => refused,
            Value::Global(name) => Ok(self.address(name)?.label),
            Value::Literal(literal) => Ok(literal.signed(32).to_string()),
            Value::Expression(op) => match &**op {
                Op::Offset { base, bytes, indices } if indices.is_empty() => {
                    Ok(format!("{}{:+}", self.link_time_value(base)?, *bytes as i32))
                }
                Op::Cast { opcode: "inttoptr" | "ptrtoint", from, .. } => {
                    self.link_time_value(from)
                }
                _ => refused,
            },
            _ => refused,
        }
    }
}

/// The operands of `.pushsection`.
fn section(variable: &Variable, label: &str, is_zero: bool, is_retained: bool) -> Result<String> {
    let name = match &variable.section {
        Some(name) => name.clone(),
        None if variable.is_constant => format!(".rodata.{label}"),
        None if is_zero => format!(".bss.{label}"),
        None => format!(".data.{label}"),
    };
    let is_in = |parent: &str| {
        name.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let kind = match is_in(".bss") || is_in(".noinit") {
        true if is_zero => "nobits",
        true => return Err(Construct::Other("a non-zero static in a section without contents")),
        false => "progbits",
    };
    // All statics of one section must agree on its flags, so only its name decides.
    let access = [(".text", "ax"), (".rodata", "a")].into_iter().find(|(parent, _)| is_in(parent));
    let (access, retain) =
        (access.map_or("aw", |(_, flags)| flags), if is_retained { "R" } else { "" });
    Ok(format!("{}, \"{access}{retain}\", @{kind}", quote(name.as_bytes())))
}
