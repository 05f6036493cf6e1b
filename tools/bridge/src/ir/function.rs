//! Function signatures and bodies.

use super::attributes::Attributes;
use super::lex::{tokens, unquote_text};
use super::{Argument, Module, Op, Operand, Parser, Symbol, Type, Value};
use crate::Error;
use crate::error::{Construct, Result};
use std::collections::HashMap;

/// A function in this section, or one below it, is an interrupt handler.
const INTERRUPT_SECTION: &str = ".text.interrupt";

pub struct Signature<'a> {
    pub result: Type,
    pub result_attributes: Attributes,
    /// Each is a local, whose name is empty in a declaration.
    pub parameters: Vec<Argument<'a>>,
    pub section: Option<String>,
    pub align: Option<u32>,
    pub is_cold: bool,
    pub never_returns: bool,
}

impl Signature<'_> {
    /// Whether it saves every register it changes and returns with `rte`.
    pub fn is_interrupt_handler(&self) -> bool {
        let rest = self.section.as_ref().and_then(|name| name.strip_prefix(INTERRUPT_SECTION));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

pub struct Statement<'a> {
    pub result: Option<&'a str>,
    pub op: Op<'a>,
    pub line: &'a str,
}

#[derive(Default)]
pub struct Block<'a> {
    pub statements: Vec<Statement<'a>>,
}

pub struct Body<'a> {
    pub blocks: Vec<Block<'a>>,
    labels: HashMap<&'a str, usize>,
}

impl<'a> Body<'a> {
    /// The index of a block. Only the first may lack a label, though phis name it.
    pub fn index_of(&self, label: &str) -> usize {
        self.labels.get(label).copied().unwrap_or(0)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }
}

impl<'a> Module<'a> {
    pub(crate) fn signature(&self, symbol: &Symbol<'a>) -> Result<Signature<'a>> {
        let mut p = Parser::new(self, symbol.header);
        p.skip_linkage();
        p.skip_calling_convention();
        let (result_attributes, result) = (p.attributes()?, p.ty()?);
        p.name('@')?;
        p.expect("(")?;
        let parameters = p.list(")", |p| {
            let (ty, attributes) = (p.ty()?, p.attributes()?);
            let name = if symbol.is_defined() { p.name('%')? } else { "" };
            Ok(Argument { operand: Operand { ty, value: Value::Local(name) }, attributes })
        })?;
        let (mut section, mut align, mut group) = (None, None, "");
        loop {
            match p.take() {
                "" | "{" => break,
                "section" => section = Some(unquote_text(p.take())),
                "align" => align = Some(p.number()?),
                // Nothing unwinds: `invoke` is refused.
                "personality" => _ = p.operand()?,
                "unnamed_addr" | "local_unnamed_addr" | "comdat" => p.skip_group()?,
                id if id.starts_with('#') => group = self.attribute_groups.get(id).unwrap_or(&""),
                metadata if metadata.starts_with('!') => {}
                other => return Err(Construct::Type(other.into())),
            }
        }
        let has = |attribute| tokens(group).any(|token| token == attribute);
        let (is_cold, never_returns) = (has("cold"), has("noreturn"));
        Ok(Signature {
            result,
            result_attributes,
            parameters,
            section,
            align,
            is_cold,
            never_returns,
        })
    }

    pub(crate) fn body(&self, symbol: &Symbol<'a>) -> Result<Body<'a>, Error> {
        let mut body = Body { blocks: Vec::new(), labels: HashMap::new() };
        let mut rest = symbol.body;
        while !rest.is_empty() {
            // Only a switch takes several lines.
            let is_switch = rest.starts_with("  switch ");
            let start = if is_switch { rest.find("\n  ]").map_or(0, |at| at + 1) } else { 0 };
            let line;
            (line, rest) =
                rest.split_at(rest[start..].find('\n').map_or(rest.len(), |n| start + n + 1));

            let mut p = Parser::new(self, line);
            if p.peek().is_empty() || p.peek().starts_with("#dbg_") {
                continue;
            }
            if let Some(label) = p.peek().strip_suffix(':') {
                body.labels.insert(label, body.blocks.len());
                body.blocks.push(Block::default());
                continue;
            }
            let result = p.name('%').ok();
            p.eat("=");
            let op = p.instruction().map_err(|why| why.at(&symbol.link_name(), line))?;
            let statement = Statement { result, op, line };
            match body.blocks.last_mut() {
                Some(block) => block.statements.push(statement),
                None => body.blocks.push(Block { statements: vec![statement] }),
            }
        }
        Ok(body)
    }
}
