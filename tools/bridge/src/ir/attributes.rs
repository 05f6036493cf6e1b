//! Attributes and flags. Only those listed here are accepted: any other ends up where a type or
//! a value is expected, and is refused there.

use super::Parser;
use crate::error::{Construct, Result};

/// Promises to the optimiser, which a translation is free to ignore.
#[rustfmt::skip]
const PROMISES: &[&str] = &[
    "allocalign", "allocptr", "captures", "dead_on_return", "dead_on_unwind", "dereferenceable",
    "dereferenceable_or_null", "immarg", "initializes", "noalias", "nofpclass", "nofree", "nonnull",
    "range", "readnone", "readonly", "returned", "writable", "writeonly", "zeroext",
];

/// Flags that make an instruction's result poison, or less exact, in some cases.
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "afn", "arcp", "contract", "disjoint", "exact", "fast", "inbounds", "ninf", "nnan", "nneg", "nsw",
    "nsz", "nusw", "nuw", "reassoc", "samesign",
];

/// What matters among the attributes of a parameter or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub align: Option<u32>,
    pub sign_extended: bool,
    /// rustc marks every plain scalar `noundef`, but not a struct that it passes as one.
    pub noundef: bool,
    /// The size of the result that is returned through this pointer.
    pub result_size: Option<u32>,
}

impl<'a> Parser<'_, 'a> {
    pub fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        loop {
            match self.eat_any(&["align", "signext", "noundef", "sret", "byval"]) {
                Some("align") => attributes.align = Some(self.number()?),
                Some("signext") => attributes.sign_extended = true,
                Some("noundef") => attributes.noundef = true,
                Some("sret") => {
                    self.expect("(")?;
                    attributes.result_size = Some(self.ty()?.size(self.module.cpu));
                    self.expect(")")?;
                }
                Some(_) => return Err(Construct::StructByValue),
                None if self.eat_any(PROMISES).is_some() => self.skip_group()?,
                None => return Ok(attributes),
            }
        }
    }

    pub fn flags(&mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| self.eat_any(FLAGS)).collect()
    }

    /// LLVM uses these only where it sees every caller, so C's convention serves as well.
    pub fn skip_calling_convention(&mut self) {
        self.eat_any(&["fastcc", "coldcc"]);
    }
}
