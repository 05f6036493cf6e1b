//! Finds the structs that would pass wrongly through a function pointer to or from C.
//!
//! gcc treats a few structs otherwise than the rest of their size, and optimised IR has lost their
//! members. Full debug information still has them.

use crate::error::Construct;
use crate::ir::{Argument, Callee, Module, Node, Op, Symbol, SymbolKind, Type, Value};
use crate::{Cpu, Error};

impl Module<'_> {
    /// Whether anything that passes through a function pointer has the size of such a struct. If
    /// the program links C, [`Module::check_callbacks`] then has to look at its types.
    pub fn may_pass_odd_structs(&self) -> bool {
        self.functions().any(|function| self.is_suspect_callback(function))
            || self.has_suspect_indirect_call()
    }

    /// Refuses such structs. The module is one that was built with full debug information.
    pub fn check_callbacks(&self) -> Result<(), Error> {
        let callbacks = self.functions().filter(|function| self.is_suspect_callback(function));
        let callbacks = callbacks.filter_map(|function| {
            Some((function.link_name(), self.debug_node(function.header)?.child("type:")?))
        });
        let has_calls = self.has_suspect_indirect_call();
        let pointers = self.nodes().filter(|_| has_calls).filter_map(|pointer| {
            let name = pointer.field("name:")?.trim_matches('"').replace("\\22", "\"");
            let is_c = name.trim_start_matches("unsafe ").starts_with("extern \"C\" fn(");
            Some((name, pointer.child("baseType:").filter(|_| is_c)?))
        });
        for (name, signature) in callbacks.chain(pointers) {
            let types = signature.child("types:").into_iter().flat_map(Node::items);
            let is_odd = |(place, ty): (usize, Option<Node>)| {
                ty.is_some_and(|ty| self.is_odd_struct(ty, place == 0))
            };
            if types.enumerate().any(is_odd) {
                return Err(Construct::StructByValue.at(&name, "a call through a pointer"));
            }
        }
        Ok(())
    }

    fn functions(&self) -> impl Iterator<Item = &Symbol<'_>> {
        self.symbols.values().filter(|it| it.kind == SymbolKind::Function && it.is_defined())
    }

    fn is_suspect(&self, arguments: &[Argument]) -> bool {
        arguments.iter().any(|Argument { operand, attributes }| {
            let is_disguised = operand.ty == Type::Int(32) && !attributes.noundef;
            attributes.result_size == Some(8) || self.cpu == Cpu::Sh4 && is_disguised
        })
    }

    /// LLVM gives `fastcc` to every function whose address is not taken.
    fn is_suspect_callback(&self, function: &Symbol) -> bool {
        !function.header.contains(" fastcc ")
            && self.signature(function).is_ok_and(|it| self.is_suspect(&it.parameters))
    }

    fn has_suspect_indirect_call(&self) -> bool {
        let bodies = self.functions().filter_map(|function| self.body(function).ok());
        bodies.flat_map(|body| body.blocks).flat_map(|block| block.statements).any(|statement| {
            matches!(statement.op, Op::Call(call) if self.is_suspect(&call.arguments)
                && matches!(&call.callee, Callee::Function(it) if matches!(it.value, Value::Local(_))))
        })
    }

    /// gcc for the SH-4 passes a lone float in a float register. For both CPUs it returns eight
    /// bytes in memory, not in registers, if a member has a size that no register has.
    fn is_odd_struct(&self, ty: Node, is_result: bool) -> bool {
        let bits = if is_result { "64" } else { "32" };
        if members(ty).next().is_none() || ty.field("size:") != Some(bits) {
            return false;
        }
        let is_float = |member: Node| {
            member.field("encoding:") == Some("DW_ATE_float") && member.field("size:") == Some(bits)
        };
        let is_uneven =
            |member: Node| matches!(member.field("size:"), Some("24" | "40" | "48" | "56"));
        self.cpu == Cpu::Sh4 && holds(ty, &is_float) || is_result && holds(ty, &is_uneven)
    }
}

/// The types of a struct's fields, or of an array's items.
fn members<'m, 'a>(ty: Node<'m, 'a>) -> impl Iterator<Item = Node<'m, 'a>> {
    let item = ty.child("baseType:").filter(|_| ty.field("tag:") == Some("DW_TAG_array_type"));
    let fields = ty.child("elements:").into_iter().flat_map(Node::items).flatten();
    fields.filter_map(|field| field.child("baseType:")).chain(item)
}

fn holds(ty: Node, is_wanted: &dyn Fn(Node) -> bool) -> bool {
    members(ty).any(|member| is_wanted(member) || holds(member, is_wanted))
}
