//! The subset of LLVM's text format that rustc emits, parsed one symbol at a time.

mod attributes;
mod debug;
mod function;
mod instruction;
mod lex;
mod literal;
mod module;
mod operand;
mod symbol;
mod types;

pub use attributes::Attributes;
pub use debug::Node;
pub use function::{Body, Signature, Statement};
pub use instruction::{Access, Call, Callee, Op};
pub use lex::Parser;
pub use literal::Literal;
pub use module::Module;
pub use operand::{Argument, Operand, Value};
pub use symbol::{Linkage, Symbol, SymbolKind, Variable};
pub use types::Type;
