//! `asm!`, passed to gcc as text. LLVM never reads it, so it is in the real CPU's syntax.

use super::Emitter;
use super::names::string_literal;
use crate::Cpu;
use crate::error::{Construct, Result};
use crate::ir::{Call, Operand, Type, Value};
use std::collections::BTreeSet;

/// What any SH-4 template may change without saying so, since `asm!` has no names for them.
const SH4_SCRATCH: [&str; 4] = ["t", "mach", "macl", "fpul"];

#[derive(Default)]
struct Statement {
    variables: String,
    outputs: Vec<String>,
    inputs: Vec<String>,
    clobbers: BTreeSet<String>,
    /// The explicit register of each output, if it has one.
    output_registers: Vec<Option<String>>,
    /// What stands for each of LLVM's operands in gcc's template.
    spellings: Vec<String>,
}

impl<'a> Emitter<'_, 'a> {
    pub fn inline_asm(
        &mut self,
        template: &str,
        constraints: &str,
        call: &Call<'a>,
    ) -> Result<String> {
        let results = match &call.result {
            Type::Void => Vec::new(),
            Type::Struct { fields, .. } => fields.clone(),
            scalar => vec![scalar.clone()],
        };
        let (mut results, mut arguments) = (results.iter(), call.arguments.iter());
        let mut statement = Statement::default();
        for constraint in constraints.split_terminator(',') {
            let refused = || Construct::AsmOperand(constraint.into());
            match constraint.split_at(1) {
                ("~", "{memory}") => _ = statement.clobbers.insert("memory".into()),
                ("~", "{ccr}") => {}
                ("~", name) => {
                    _ = statement.clobbers.insert(self.register(name).ok_or_else(refused)?)
                }
                ("=", class) => {
                    self.asm_output(&mut statement, class, results.next().ok_or_else(refused)?)?
                }
                _ => self.asm_input(
                    &mut statement,
                    constraint,
                    &arguments.next().ok_or_else(refused)?.operand,
                )?,
            }
        }
        statement.clobbers.extend(self.unnameable_clobbers(template));

        let outputs: Vec<_> = (0..statement.outputs.len()).map(|i| format!("out{i}")).collect();
        let result = match &call.result {
            Type::Void => String::new(),
            Type::Struct { .. } => self.aggregate(&call.result, &outputs)?,
            _ => "out0".into(),
        };
        let clobbers: Vec<_> =
            statement.clobbers.iter().map(|name| format!("\"{name}\"")).collect();
        // Even pure asm is volatile, or gcc might run it on a path where the program does not.
        Ok(format!(
            "({{ {}__asm__ volatile({} : {} : {} : {}); {result}; }})",
            statement.variables,
            string_literal(self.template(template, &statement.spellings)?.as_bytes()),
            statement.outputs.join(", "),
            statement.inputs.join(", "),
            clobbers.join(", ")
        ))
    }

    fn asm_output(&mut self, statement: &mut Statement, class: &str, ty: &Type) -> Result<()> {
        let (early, class) = class.strip_prefix('&').map_or(("", class), |class| ("&", class));
        let index = statement.outputs.len();
        let (declaration, letter) = self.asm_variable(&format!("out{index}"), ty, class)?;
        statement.variables += &format!("{declaration}; ");
        statement.outputs.push(format!("\"={early}{letter}\"(out{index})"));
        statement.output_registers.push(self.register(class));
        statement.spellings.push(format!("%{index}"));
        Ok(())
    }

    fn asm_input(
        &mut self,
        statement: &mut Statement,
        class: &str,
        operand: &Operand<'a>,
    ) -> Result<()> {
        if let ("s", Value::Global(name)) = (class, &operand.value) {
            let symbol = self.module.resolve(name)?;
            self.check_named_boundary(&symbol)?;
            statement.spellings.push(self.name(&symbol).label);
            return Ok(());
        }
        let (index, value) = (statement.inputs.len(), self.operand(operand)?);
        let register = self.register(class);
        let shared = statement.output_registers.iter().position(|r| r.is_some() && *r == register);
        let input = match shared.or(class.parse().ok()) {
            Some(output) => format!("\"{output}\"({value})"),
            None => {
                let (declaration, letter) =
                    self.asm_variable(&format!("in{index}"), &operand.ty, class)?;
                statement.variables += &format!("{declaration} = {value}; ");
                format!("\"{letter}\"(in{index})")
            }
        };
        statement.inputs.push(input);
        statement.spellings.push(format!("%{}", statement.outputs.len() + index));
        Ok(())
    }

    /// The declaration of a variable for an operand, and gcc's constraint for it.
    fn asm_variable(&mut self, name: &str, ty: &Type, class: &str) -> Result<(String, String)> {
        let c_type = self.c_type(ty)?;
        match (self.register(class), self.cpu, class) {
            (Some(register), ..) => {
                let letter = if register.starts_with('f') { "f" } else { "r" };
                Ok((format!("register {c_type} {name} __asm__(\"{register}\")"), letter.into()))
            }
            (_, _, "r") | (_, Cpu::M68000, "d" | "a") | (_, Cpu::Sh4, "f") => {
                Ok((format!("{c_type} {name}"), class.into()))
            }
            _ => Err(Construct::AsmOperand(class.into())),
        }
    }

    /// gcc's name for an explicit register. On the SH-4, `$4` is r4 and `$f4` is fr4.
    fn register(&self, constraint: &str) -> Option<String> {
        let name = constraint.strip_prefix('{')?.strip_suffix('}')?;
        let number = |prefix| name.strip_prefix(prefix)?.parse::<u8>().ok();
        match (self.cpu, number("$"), number("$f")) {
            (Cpu::M68000, ..) => is_68000_register(name).then(|| name.into()),
            (_, Some(n @ ..15), _) => Some(format!("r{n}")),
            (_, _, Some(n @ ..16)) => Some(format!("fr{n}")),
            _ => None,
        }
    }

    /// Registers that `asm!` cannot list as outputs count as changed if the template uses them.
    fn unnameable_clobbers(&self, template: &str) -> Vec<String> {
        let mentions =
            |word: &&str| template.split(|c| !is_word(c)).any(|w| w.eq_ignore_ascii_case(word));
        let names: Vec<&str> = match self.cpu {
            Cpu::M68000 => ["a4", "a5", "a6"].into_iter().filter(mentions).chain(["cc"]).collect(),
            Cpu::Sh4 => {
                let calls = ["jsr", "bsr", "bsrf", "pr"].iter().any(mentions);
                ["r0", "r1"]
                    .into_iter()
                    .filter(mentions)
                    .chain(SH4_SCRATCH)
                    .chain(calls.then_some("pr"))
                    .collect()
            }
        };
        names.into_iter().map(Into::into).collect()
    }

    fn template(&self, mut text: &str, spellings: &[String]) -> Result<String> {
        let mut c = String::new();
        while let Some(first) = text.chars().next() {
            let word = text.split(|c| !is_word(c)).next().unwrap_or_default();
            let mut length = word.len().max(first.len_utf8());
            match first {
                '$' if text.starts_with("$$") => {
                    c.push('$');
                    length = 2;
                }
                '$' => {
                    length = text.find('}').map_or(text.len(), |end| end + 1);
                    let index = text[..length].trim_matches(['$', '{', '}']).trim_end_matches(":c");
                    let spelling = index.parse().ok().and_then(|i: usize| spellings.get(i));
                    c += spelling.ok_or_else(|| Construct::AsmOperand(text[..length].into()))?;
                }
                '%' => c += "%%",
                '{' | '|' | '}' if self.cpu == Cpu::Sh4 => c.extend(['%', first]),
                // gcc's output is assembled with register prefixes required.
                _ if self.cpu == Cpu::M68000
                    && is_68000_register(word)
                    && !c.ends_with(['%', '"']) =>
                {
                    c += &format!("%%{word}");
                }
                _ => c += &text[..length],
            }
            text = &text[length..];
        }
        Ok(c)
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_68000_register(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(name.as_bytes(), [b'd' | b'a', b'0'..=b'7'])
        || ["sp", "usp", "pc", "sr", "ccr"].contains(&&*name)
}
