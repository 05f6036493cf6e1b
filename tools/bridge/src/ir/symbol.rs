//! The functions, variables and aliases of a module.

use super::lex::{split_token, tokens, unquote_text};
use super::{Module, Operand, Parser, Value};
use crate::error::{Construct, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Variable,
    Alias,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    /// Its name means nothing.
    Private,
    Internal,
    Global,
    Weak,
}

/// A symbol whose text is not parsed until something needs it.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// As the IR spells it, quotes included.
    pub name: &'a str,
    pub kind: SymbolKind,
    /// The line that introduces it, from its linkage on.
    pub header: &'a str,
    pub body: &'a str,
}

pub struct Variable<'a> {
    pub is_constant: bool,
    pub initializer: Option<Operand<'a>>,
    pub section: Option<String>,
    pub align: u32,
}

impl Symbol<'_> {
    pub fn link_name(&self) -> String {
        unquote_text(self.name)
    }

    pub fn linkage(&self) -> Linkage {
        match split_token(self.header).0 {
            "private" => Linkage::Private,
            "internal" => Linkage::Internal,
            "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "extern_weak" => Linkage::Weak,
            _ => Linkage::Global,
        }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.linkage(), Linkage::Private | Linkage::Internal)
    }

    pub fn uses_local(&self, name: &str) -> bool {
        tokens(self.body).any(|token| token.strip_prefix('%') == Some(name))
    }

    pub fn is_defined(&self) -> bool {
        match self.kind {
            SymbolKind::Function => !self.body.is_empty(),
            _ => !matches!(split_token(self.header).0, "external" | "extern_weak"),
        }
    }
}

impl Parser<'_, '_> {
    pub fn skip_linkage(&mut self) {
        #[rustfmt::skip]
        let words = [
            "private", "internal", "weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak", "external",
            "dso_local", "hidden", "protected", "unnamed_addr", "local_unnamed_addr",
        ];
        while self.eat_any(&words).is_some() {}
    }
}

impl<'a> Module<'a> {
    pub(crate) fn variable(&self, symbol: &Symbol<'a>) -> Result<Variable<'a>> {
        let mut p = Parser::new(self, symbol.header);
        p.skip_linkage();
        let is_constant = match p.take() {
            "constant" => true,
            "global" => false,
            other => return Err(Construct::Type(other.into())),
        };
        let ty = p.ty()?;
        let initializer = symbol.is_defined().then(|| p.operand_of(ty)).transpose()?;
        // Where none is stated, LLVM assumes at most this of its own tables, and nothing of others'.
        let align = if symbol.is_defined() { 16 } else { 1 };
        let mut variable = Variable { is_constant, initializer, section: None, align };
        while p.eat_comma() {
            match p.take() {
                "section" => variable.section = Some(unquote_text(p.take())),
                "align" => variable.align = p.number()?,
                other => return Err(Construct::Type(other.into())),
            }
        }
        p.finish()?;
        Ok(variable)
    }

    /// The symbol called `name`, or the one that it is an alias of.
    pub(crate) fn resolve(&self, name: &str) -> Result<Symbol<'a>> {
        let undeclared = || Construct::Syntax { expected: "a declared symbol", found: name.into() };
        let symbol = *self.symbols.get(name).ok_or_else(undeclared)?;
        if symbol.kind != SymbolKind::Alias {
            return Ok(symbol);
        }
        let mut p = Parser::new(self, symbol.header);
        p.skip_linkage();
        p.expect("alias")?;
        p.ty()?;
        p.skip_group()?;
        match p.next_operand()?.value {
            Value::Global(target) => self.resolve(target),
            _ => Err(Construct::Other("an alias of an expression")),
        }
    }
}
