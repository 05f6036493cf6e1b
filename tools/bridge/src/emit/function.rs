//! Prototypes, stack frames and control flow.

use super::abi::parameter_list;
use super::names::string_literal;
use super::{Emitter, int};
use crate::Error;
use crate::analysis::{Frame, Ranges};
use crate::error::{Construct, Result};
use crate::ir::{Body, Linkage, Op, Signature, Statement, Symbol, Type};

impl<'a> Emitter<'_, 'a> {
    pub fn function(&mut self, symbol: &Symbol<'a>) -> Result<(), Error> {
        let link_name = symbol.link_name();
        self.locals.clear();
        let opening = self.declare(symbol).map_err(|why| why.at(&link_name, symbol.header))?;
        if !symbol.is_defined() {
            return Ok(());
        }
        let body = self.module.body(symbol)?;
        let ranges = Ranges::of(&body);
        let (mut variables, mut code) = (self.frame(&body), String::new());
        let (mut place, mut first_place) = (String::new(), None);
        for (index, block) in body.blocks.iter().enumerate() {
            code += &format!("b{index}:\n");
            for statement in &block.statements {
                let c = self.statement(statement, (&body, index), &ranges, &mut variables);
                // A statement with no line of its own has that of the one before it.
                if let Some((file, line)) = self.module.source_line(statement.line) {
                    place = format!("#line {line} {}\n", string_literal(file.as_bytes()));
                    first_place.get_or_insert_with(|| place.clone());
                }
                code += &place;
                code += &format!("  {};\n", c.map_err(|why| why.at(&link_name, statement.line))?);
            }
        }
        self.definitions += &first_place.unwrap_or_default();
        self.definitions += &format!("{opening}{variables}{code}}}\n");
        Ok(())
    }

    /// Adds the prototype, and returns the opening lines of the definition.
    fn declare(&mut self, symbol: &Symbol<'a>) -> Result<String> {
        let (name, signature) = (self.name(symbol), self.module.signature(symbol)?);
        let result = self.passed_type(&signature.result, signature.result_attributes)?;
        let types = self.parameter_types(&signature.parameters)?;
        let mut attributes = attributes(&signature)?;
        let storage = if symbol.is_defined() {
            // gcc cannot see the references from data and assembly.
            attributes.push("used".into());
            "static"
        } else {
            self.check_named_boundary(symbol)?;
            attributes.extend((symbol.linkage() == Linkage::Weak).then(|| "weak".into()));
            "extern"
        };
        self.declarations += &format!(
            "{storage} {result} {}({}) __asm__(\"{}\") __attribute__(({}));\n",
            name.c,
            parameter_list(&types),
            name.label,
            attributes.join(", ")
        );

        let (mut named, mut copies) = (Vec::new(), String::new());
        for (i, (parameter, passed)) in signature.parameters.iter().zip(types).enumerate() {
            named.push(format!("{passed} a{i}"));
            let (ty, local) =
                (self.c_type(&parameter.operand.ty)?, self.operand(&parameter.operand)?);
            copies += &format!("  {ty} {local} = a{i};\n");
        }
        Ok(format!(
            "static {result} {}({}) {{ /* {} */\n{copies}",
            name.c,
            parameter_list(&named),
            name.label
        ))
    }

    fn frame(&mut self, body: &Body<'a>) -> String {
        let mut c = String::new();
        for (i, slot) in Frame::of(body).slots.iter().enumerate() {
            c += &self.stack_space(&format!("slot{i}"), &slot.size.max(1).to_string(), slot.align);
            for local in &slot.locals {
                c += &format!("  ptr const {} = slot{i};\n", self.local(local));
            }
        }
        c
    }

    /// Declares `name` as the address of `size` bytes. LLVM has already relied on the alignment,
    /// and gcc takes the stack to have more than it does, so anything above a word is made here.
    pub fn stack_space(&self, name: &str, size: &str, align: u32) -> String {
        let word = self.cpu.word_align();
        if align <= word {
            return format!("  u8 {name}[{size}] __attribute__((aligned({word})));\n");
        }
        let space =
            self.stack_space(&format!("{name}_space"), &format!("{size} + {}", align - word), word);
        format!("{space}  ptr const {name} = align_up({name}_space, {align});\n")
    }

    fn statement(
        &mut self,
        statement: &Statement<'a>,
        (body, block): (&Body<'a>, usize),
        ranges: &Ranges,
        variables: &mut String,
    ) -> Result<String> {
        let mut declare = |this: &mut Self, name, ty: &Type| {
            let local = this.local(name);
            *variables += &format!("  {} {local};\n", this.c_type(ty)?);
            Ok(local)
        };
        Ok(match (&statement.op, statement.result) {
            (Op::Alloca { .. }, _) if block == 0 => String::new(),
            (Op::Alloca { .. }, _) => {
                return Err(Construct::Other("a stack allocation after the entry block"));
            }
            (Op::Phi(ty, _), Some(name)) => declare(self, name, ty).map(|_| String::new())?,
            (Op::Return(None), _) => "return".into(),
            (Op::Return(Some(value)), _) => format!("return {}", self.operand(value)?),
            (Op::Unreachable, _) => "__builtin_unreachable()".into(),
            (Op::Jump(to), _) => self.edge(body, block, to)?,
            (Op::Branch(condition, taken, other), _) => {
                let (taken, other) =
                    (self.edge(body, block, taken)?, self.edge(body, block, other)?);
                format!("if ({}) {taken} else {other}", self.operand(condition)?)
            }
            (Op::Switch { subject, default, cases }, _) => {
                let (bits, subject) = (subject.ty.bits()?, self.operand(subject)?);
                let mut c = String::new();
                for (value, to) in cases {
                    let (value, edge) = (int::constant(bits, *value), self.edge(body, block, to)?);
                    c += &match bits {
                        ..=64 => format!("case {value}: {edge}\n  "),
                        _ => {
                            format!("if {} {edge}\n  ", int::compare("eq", bits, &subject, &value))
                        }
                    };
                }
                let default = self.edge(body, block, default)?;
                if bits <= 64 {
                    format!("switch ({subject}) {{\n  {c}default: {default} }}")
                } else {
                    c + &default
                }
            }
            (op, result) => {
                let (ty, c) = self.expression(op, Some(ranges))?;
                match result {
                    Some(name) => format!("{} = {c}", declare(self, name, &ty)?),
                    None => c,
                }
            }
        })
    }

    /// A jump. Phis may read one another, so all are read before any is written.
    fn edge(&mut self, body: &Body<'a>, from: usize, to: &str) -> Result<String> {
        let (to, mut reads, mut writes) = (body.index_of(to), String::new(), String::new());
        for (i, statement) in body.blocks[to].statements.iter().enumerate() {
            let (Op::Phi(ty, inputs), Some(name)) = (&statement.op, statement.result) else {
                break;
            };
            let input = inputs.iter().find(|(_, label)| body.index_of(label) == from);
            let (input, _) =
                input.ok_or(Construct::Other("a phi without a value for each edge"))?;
            reads += &format!("{} t{i} = {}; ", self.c_type(ty)?, self.operand(input)?);
            writes += &format!("{} = t{i}; ", self.local(name));
        }
        Ok(format!("{{ {reads}{writes}goto b{to}; }}"))
    }
}

fn attributes(signature: &Signature) -> Result<Vec<String>> {
    let mut list = Vec::new();
    list.extend(signature.is_cold.then(|| "cold".into()));
    list.extend(signature.never_returns.then(|| "noreturn".into()));
    list.extend(signature.align.map(|align| format!("aligned({align})")));
    list.extend(
        signature
            .section
            .iter()
            .map(|name| format!("section({})", string_literal(name.as_bytes()))),
    );
    if signature.is_interrupt_handler() {
        if signature.result != Type::Void || !signature.parameters.is_empty() {
            return Err(Construct::InterruptHandler);
        }
        list.push("interrupt_handler".into());
    }
    Ok(list)
}
