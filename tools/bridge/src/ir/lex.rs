//! Tokens.

use super::Module;
use crate::error::{Construct, Result};

const PUNCTUATION: &[u8] = b"()[]{}<>,=";

/// A cursor over some IR. Other files of this module add the grammar.
#[derive(Clone, Copy)]
pub struct Parser<'m, 'a> {
    pub module: &'m Module<'a>,
    rest: &'a str,
}

/// The first token of `text`, which is empty at the end, and what follows it.
pub fn split_token(text: &str) -> (&str, &str) {
    let mut text = text.trim_ascii_start();
    while text.starts_with(';') {
        text = text.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
    }
    let mut quoted = false;
    let end = text.bytes().position(|byte| {
        quoted ^= byte == b'"';
        !quoted && (byte.is_ascii_whitespace() || PUNCTUATION.contains(&byte))
    });
    text.split_at(end.map_or(text.len(), |end| end.max(1)))
}

pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token;
        (token, text) = split_token(text);
        (!token.is_empty()).then_some(token)
    })
}

/// The bytes that a name or a quoted string stands for.
pub fn unquote(token: &str) -> Vec<u8> {
    let Some((_, inner)) = token.strip_suffix('"').and_then(|token| token.split_once('"')) else {
        return token.into();
    };
    let digit = |byte: Option<u8>| byte.and_then(|b| char::from(b).to_digit(16)).unwrap_or(0) as u8;
    let (mut bytes, mut input) = (Vec::with_capacity(inner.len()), inner.bytes());
    while let Some(byte) = input.next() {
        bytes.push(match byte {
            b'\\' => match input.next() {
                Some(b'\\') => b'\\',
                high => digit(high) << 4 | digit(input.next()),
            },
            _ => byte,
        });
    }
    bytes
}

/// Names and assembly come from Rust strings.
pub fn unquote_text(token: &str) -> String {
    String::from_utf8_lossy(&unquote(token)).into_owned()
}

impl<'m, 'a> Parser<'m, 'a> {
    pub fn new(module: &'m Module<'a>, text: &'a str) -> Self {
        Self { module, rest: text }
    }

    pub fn peek(&self) -> &'a str {
        split_token(self.rest).0
    }

    pub fn take(&mut self) -> &'a str {
        let token;
        (token, self.rest) = split_token(self.rest);
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.eat_any(&[token]).is_some()
    }

    pub fn eat_any(&mut self, tokens: &[&str]) -> Option<&'a str> {
        tokens.contains(&self.peek()).then(|| self.take())
    }

    pub fn unexpected(&self, expected: &'static str) -> Construct {
        Construct::Syntax { expected, found: self.peek().into() }
    }

    pub fn expect(&mut self, token: &'static str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(token)) }
    }

    pub fn number(&mut self) -> Result<u32> {
        let number = self.peek().parse().map_err(|_| self.unexpected("a number"))?;
        self.take();
        Ok(number)
    }

    /// A name that starts with `sigil`, without it.
    pub fn name(&mut self, sigil: char) -> Result<&'a str> {
        let name = self.peek().strip_prefix(sigil).ok_or_else(|| self.unexpected("a name"))?;
        self.take();
        Ok(name)
    }

    /// Takes a comma, unless it only introduces metadata.
    pub fn eat_comma(&mut self) -> bool {
        let mut ahead = *self;
        ahead.eat(",") && !ahead.peek().starts_with('!') && self.eat(",")
    }

    /// Items separated by commas, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips a parenthesised group, if one comes next.
    pub fn skip_group(&mut self) -> Result<()> {
        if self.eat("(") {
            while !self.eat(")") {
                match self.peek() {
                    "" => return Err(self.unexpected(")")),
                    "(" => self.skip_group()?,
                    _ => _ = self.take(),
                }
            }
        }
        Ok(())
    }

    /// Checks that only metadata is left, so that nothing with a meaning is overlooked.
    pub fn finish(&mut self) -> Result<()> {
        while self.eat(",") || self.peek().starts_with('!') && !self.take().is_empty() {}
        if self.peek().is_empty() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }
}
