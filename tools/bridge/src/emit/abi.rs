//! Where rustc's idea of a call meets gcc's.
//!
//! Scalars agree. rustc has already lowered by-value structs for another ABI, so each form they
//! take in the IR is either refused or given gcc's convention here.

use super::Emitter;
use super::names::Name;
use crate::Cpu;
use crate::error::{Construct, Result};
use crate::ir::{Argument, Attributes, Symbol, SymbolKind, Type};

/// Rust's own convention returns anything of up to this size in a register.
const REGISTER_BYTES: u32 = 4;

/// The compiler declares these itself, without the attributes that tell a scalar from a struct.
const C_LIBRARY: [&str; 5] = ["memcmp", "bcmp", "memchr", "ldexp", "ldexpf"];

impl<'a> Emitter<'_, 'a> {
    /// The C type of a parameter or a result.
    pub fn passed_type(&mut self, ty: &Type, attributes: Attributes) -> Result<String> {
        // Only `extern "C"` passes arrays, or returns something this small through memory.
        let is_small_result = attributes.result_size.is_some_and(|size| size <= REGISTER_BYTES);
        match ty {
            Type::Array(..) => Err(Construct::StructByValue),
            _ if is_small_result => Err(Construct::StructByValue),
            Type::Int(bits @ (8 | 16)) if attributes.sign_extended => Ok(format!("s{bits}")),
            _ => self.c_type(ty),
        }
    }

    pub fn parameter_types(&mut self, parameters: &[Argument]) -> Result<Vec<String>> {
        parameters.iter().map(|p| self.passed_type(&p.operand.ty, p.attributes)).collect()
    }

    /// Refuses a function that other code knows by name, unless all that it passes is scalar.
    pub fn check_named_boundary(&self, symbol: &Symbol<'a>) -> Result<()> {
        if symbol.kind != SymbolKind::Function || C_LIBRARY.contains(&symbol.name) {
            return Ok(());
        }
        let signature = self.module.signature(symbol)?;
        let is_wide = |ty: &Type| matches!(ty, Type::Int(65..));
        let is_struct = |parameter: &Argument| {
            let Argument { operand, attributes } = parameter;
            let is_disguised = self.cpu == Cpu::Sh4
                && operand.ty == Type::Int(32)
                && !attributes.noundef
                && !self.has_lost_attributes(symbol, operand.local().unwrap_or_default());
            is_disguised || is_wide(&operand.ty) || attributes.result_size.is_some()
        };
        if is_wide(&signature.result) || signature.parameters.iter().any(is_struct) {
            return Err(Construct::StructByValue);
        }
        Ok(())
    }

    /// LLVM strips `noundef` from an unused parameter of a function that has a direct caller.
    fn has_lost_attributes(&self, symbol: &Symbol, parameter: &str) -> bool {
        let call = format!("@{}(", symbol.name);
        symbol.is_defined()
            && !symbol.uses_local(parameter)
            && self.module.symbols.values().any(|caller| caller.body.contains(&call))
    }

    /// The C struct for a result that the IR returns through its first parameter.
    pub fn returned_struct(&mut self, parameters: &[Argument]) -> Option<String> {
        let attributes = parameters.first()?.attributes;
        let size = attributes.result_size?;
        let align = attributes.align.unwrap_or(1).min(self.cpu.word_align());
        let member = format!("u8 bytes[{size}] __attribute__((aligned({align}))); ");
        Some(self.struct_type(format!("result{size}_{align}"), &member))
    }

    /// A function pointer may end up in C, or come from there, and the IR does not say. So every
    /// indirect call returns structs as gcc does, and such a function is pointed at through an
    /// adapter.
    pub fn pointee_of_function(&mut self, symbol: &Symbol<'a>, function: Name) -> Result<Name> {
        let parameters = self.module.signature(symbol)?.parameters;
        let Some(result) = self.returned_struct(&parameters) else { return Ok(function) };
        let adapter = Name {
            c: format!("{}_adapter", function.c),
            label: format!(".L{}_adapter", function.c),
        };
        if self.generated.insert(adapter.c.clone()) {
            let types = self.parameter_types(&parameters[1..])?;
            let named: Vec<_> =
                types.iter().enumerate().map(|(i, ty)| format!("{ty} a{i}")).collect();
            let passed: String = (0..types.len()).map(|i| format!(", a{i}")).collect();
            let prototype = format!("static {result} {}({})", adapter.c, parameter_list(&named));
            self.declarations +=
                &format!("{prototype} __asm__(\"{}\") __attribute__((used));\n", adapter.label);
            let align = parameters[0].attributes.align.unwrap_or(1);
            let space = self.stack_space("space", &format!("sizeof({result})"), align);
            self.definitions += &format!(
                "{prototype} {{\n{space}  {}(space{passed});\n  return *({result} *)space;\n}}\n",
                function.c
            );
        }
        Ok(adapter)
    }
}

pub fn parameter_list(parameters: &[String]) -> String {
    if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
}
