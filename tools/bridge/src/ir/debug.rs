//! Debug information: the Rust line of an instruction, and the members of a type.

use super::Module;
use super::lex::{tokens, unquote_text};

/// One numbered line of metadata, from its kind on.
#[derive(Clone, Copy)]
pub struct Node<'m, 'a> {
    module: &'m Module<'a>,
    text: &'a str,
}

impl<'m, 'a> Node<'m, 'a> {
    /// The token that follows `key`, such as `line:`.
    pub fn field(&self, key: &str) -> Option<&'a str> {
        tokens(self.text).skip_while(|&token| token != key).nth(1)
    }

    /// The node that a field refers to.
    pub fn child(&self, key: &str) -> Option<Self> {
        self.module.node(self.field(key)?)
    }

    /// The items of a list. `null` is `None`.
    pub fn items(self) -> impl Iterator<Item = Option<Self>> {
        let items = tokens(self.text).filter(|token| token.len() > 1);
        items.map(move |item| self.module.node(item))
    }
}

impl<'a> Module<'a> {
    fn node(&self, number: &str) -> Option<Node<'_, 'a>> {
        self.metadata.get(number).map(|&text| Node { module: self, text })
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_, 'a>> {
        self.metadata.values().map(|&text| Node { module: self, text })
    }

    /// What an instruction or a function's header has as its `!dbg`.
    pub(crate) fn debug_node(&self, line: &str) -> Option<Node<'_, 'a>> {
        self.node(tokens(line.rsplit_once(" !dbg ")?.1).next()?)
    }

    /// The Rust file and line of an instruction. C has no way to tell of inlining, so code from
    /// Rust's own library counts as the line that called it.
    pub(crate) fn source_line(&self, instruction: &str) -> Option<(String, u32)> {
        let locations = std::iter::successors(self.debug_node(instruction), |location| {
            location.child("inlinedAt:")
        });
        let mut lines = locations.filter_map(|location| {
            let file = location.child("scope:")?.child("file:")?;
            let [folder, name] = ["directory:", "filename:"].map(|key| file.field(key));
            let path = std::path::Path::new(&unquote_text(folder?)).join(unquote_text(name?));
            let line = location.field("line:")?.parse().ok().filter(|&line| line != 0)?;
            Some((path.to_string_lossy().into_owned(), line))
        });
        let innermost = lines.next()?;
        let is_own = |(path, _): &(String, u32)| !path.contains("/library/core/");
        Some(if is_own(&innermost) { innermost } else { lines.find(is_own).unwrap_or(innermost) })
    }
}
