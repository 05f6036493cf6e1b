//! Instructions.

use super::attributes::Attributes;
use super::lex::unquote_text;
use super::{Argument, Literal, Operand, Parser, Type, Value};
use crate::error::{Construct, Result};

#[derive(Clone, Debug)]
pub enum Op<'a> {
    /// Integer or float arithmetic, by opcode.
    Binary(&'a str, Operand<'a>, Operand<'a>),
    Negate(Operand<'a>),
    Freeze(Operand<'a>),
    /// `icmp` or `fcmp`, by predicate.
    Compare(&'a str, Operand<'a>, Operand<'a>),
    Select(Operand<'a>, Operand<'a>, Operand<'a>),
    Cast {
        opcode: &'a str,
        from: Operand<'a>,
        to: Type,
        non_negative: bool,
    },
    Extract(Operand<'a>, Vec<u32>),
    Insert(Operand<'a>, Operand<'a>, Vec<u32>),
    /// `getelementptr`: a base, plus a constant, plus indices that each have a stride.
    Offset {
        base: Operand<'a>,
        bytes: u32,
        indices: Vec<(Operand<'a>, u32)>,
    },
    Alloca {
        size: u32,
        align: u32,
    },
    Load(Type, Access<'a>),
    Store(Operand<'a>, Access<'a>),
    Fence,
    Call(Call<'a>),
    /// The value for each preceding block.
    Phi(Type, Vec<(Operand<'a>, &'a str)>),
    Return(Option<Operand<'a>>),
    Jump(&'a str),
    Branch(Operand<'a>, &'a str, &'a str),
    Switch {
        subject: Operand<'a>,
        default: &'a str,
        cases: Vec<(Literal, &'a str)>,
    },
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Access<'a> {
    pub address: Operand<'a>,
    pub align: u32,
    pub volatile: bool,
    pub atomic: bool,
}

#[derive(Clone, Debug)]
pub struct Call<'a> {
    pub result: Type,
    pub result_attributes: Attributes,
    pub callee: Callee<'a>,
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone, Debug)]
pub enum Callee<'a> {
    Function(Operand<'a>),
    /// The name, without `llvm.`.
    Intrinsic(&'a str),
    Asm {
        template: String,
        constraints: String,
    },
}

impl<'a> Op<'a> {
    pub fn successors(&self) -> Vec<&'a str> {
        match self {
            Self::Jump(to) => vec![to],
            Self::Branch(_, taken, other) => vec![taken, other],
            Self::Switch { default, cases, .. } => {
                cases.iter().map(|c| c.1).chain([*default]).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'a> Parser<'_, 'a> {
    pub fn instruction(&mut self) -> Result<Op<'a>> {
        self.eat_any(&["tail", "notail"]);
        let (opcode, flags) = (self.take(), self.flags());
        let op = match opcode {
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "and" | "or" | "xor"
            | "shl" | "lshr" | "ashr" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                let (a, b) = self.pair()?;
                Op::Binary(opcode, a, b)
            }
            "icmp" | "fcmp" => {
                let (predicate, (a, b)) = (self.take(), self.pair()?);
                Op::Compare(predicate, a, b)
            }
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast"
            | "fpext" | "fptrunc" | "uitofp" | "sitofp" | "fptoui" | "fptosi" => {
                self.cast(opcode, flags.contains(&"nneg"))?
            }
            "fneg" => Op::Negate(self.operand()?),
            "freeze" => Op::Freeze(self.operand()?),
            "select" => Op::Select(self.operand()?, self.next_operand()?, self.next_operand()?),
            "extractvalue" => Op::Extract(self.operand()?, self.member_path()?),
            "insertvalue" => Op::Insert(self.operand()?, self.next_operand()?, self.member_path()?),
            "getelementptr" => self.element_pointer()?,
            "alloca" => self.alloca()?,
            "load" | "store" => self.load_or_store(opcode)?,
            "fence" => {
                self.ordering()?;
                Op::Fence
            }
            "call" => Op::Call(self.call()?),
            "phi" => self.phi()?,
            "ret" if self.eat("void") => Op::Return(None),
            "ret" => Op::Return(Some(self.operand()?)),
            "br" if self.peek() == "label" => Op::Jump(self.label()?),
            "br" => Op::Branch(self.operand()?, self.label()?, self.label()?),
            "switch" => self.switch()?,
            "unreachable" => Op::Unreachable,
            _ => return Err(Construct::Instruction(opcode.into())),
        };
        self.finish()?;
        Ok(op)
    }

    fn pair(&mut self) -> Result<(Operand<'a>, Operand<'a>)> {
        let a = self.operand()?;
        self.expect(",")?;
        let b = self.operand_of(a.ty.clone())?;
        Ok((a, b))
    }

    pub fn cast(&mut self, opcode: &'a str, non_negative: bool) -> Result<Op<'a>> {
        let from = self.operand()?;
        self.expect("to")?;
        Ok(Op::Cast { opcode, from, to: self.ty()?, non_negative })
    }

    fn member_path(&mut self) -> Result<Vec<u32>> {
        std::iter::from_fn(|| self.eat_comma().then(|| self.number())).collect()
    }

    pub fn element_pointer(&mut self) -> Result<Op<'a>> {
        let cpu = self.module.cpu;
        let mut ty = Type::Array(0, self.ty()?.into());
        let (base, mut bytes, mut indices) = (self.next_operand()?, 0u32, Vec::new());
        while self.eat_comma() {
            let index = self.operand()?;
            let bits = index.ty.bits()?;
            let constant = index.literal().map(|literal| literal.signed(bits) as u32);
            let (member, offset) = match (&ty, constant) {
                (Type::Array(_, element), Some(n)) => {
                    (&**element, n.wrapping_mul(element.size(cpu)))
                }
                (Type::Array(_, element), None) => {
                    indices.push((index, element.size(cpu)));
                    (&**element, 0)
                }
                (_, Some(n)) => ty.member(n, cpu)?,
                (_, None) => return Err(Construct::Other("a variable field index")),
            };
            (ty, bytes) = (member.clone(), bytes.wrapping_add(offset));
        }
        Ok(Op::Offset { base, bytes, indices })
    }

    fn alloca(&mut self) -> Result<Op<'a>> {
        let size = self.ty()?.size(self.module.cpu);
        if !(self.eat(",") && self.eat("align")) {
            return Err(Construct::Other("a stack allocation of variable size"));
        }
        Ok(Op::Alloca { size, align: self.number()? })
    }

    fn load_or_store(&mut self, opcode: &str) -> Result<Op<'a>> {
        let (atomic, volatile, ty) = (self.eat("atomic"), self.eat("volatile"), self.ty()?);
        let stored = (opcode == "store").then(|| self.operand_of(ty.clone())).transpose()?;
        let address = self.next_operand()?;
        if atomic {
            self.ordering()?;
        }
        self.expect(",")?;
        self.expect("align")?;
        let access = Access { address, align: self.number()?, volatile, atomic };
        Ok(match stored {
            Some(value) => Op::Store(value, access),
            None => Op::Load(ty, access),
        })
    }

    /// With one core, every ordering is a barrier to the compiler and no more.
    fn ordering(&mut self) -> Result<()> {
        if self.eat("syncscope") {
            self.skip_group()?;
        }
        let orderings = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
        self.eat_any(&orderings).map(drop).ok_or_else(|| self.unexpected("an ordering"))
    }

    fn call(&mut self) -> Result<Call<'a>> {
        self.skip_calling_convention();
        let (result_attributes, result) = (self.attributes()?, self.ty()?);
        if self.peek() == "(" {
            return Err(Construct::Variadic);
        }
        let callee = if self.eat("asm") {
            while self.eat_any(&["sideeffect", "alignstack"]).is_some() {}
            let template = unquote_text(self.take());
            self.expect(",")?;
            Callee::Asm { template, constraints: unquote_text(self.take()) }
        } else {
            let function = self.operand_of(Type::Ptr)?;
            match function.value {
                Value::Global(name) if name.starts_with("llvm.") => Callee::Intrinsic(&name[5..]),
                _ => Callee::Function(function),
            }
        };
        // These only inform the optimiser, through metadata and operand bundles.
        if let Callee::Intrinsic("assume" | "experimental.noalias.scope.decl") = callee {
            while !self.take().is_empty() {}
            return Ok(Call { result, result_attributes, callee, arguments: Vec::new() });
        }
        self.expect("(")?;
        let arguments = self.list(")", Self::argument)?;
        if self.peek().starts_with('#') {
            self.take();
        }
        Ok(Call { result, result_attributes, callee, arguments })
    }

    fn phi(&mut self) -> Result<Op<'a>> {
        let (ty, mut inputs) = (self.ty()?, Vec::new());
        while self.eat("[") {
            let value = self.operand_of(ty.clone())?;
            self.expect(",")?;
            inputs.push((value, self.name('%')?));
            self.expect("]")?;
            self.eat_comma();
        }
        Ok(Op::Phi(ty, inputs))
    }

    fn label(&mut self) -> Result<&'a str> {
        self.eat(",");
        self.expect("label")?;
        self.name('%')
    }

    fn switch(&mut self) -> Result<Op<'a>> {
        let (subject, default, mut cases) = (self.operand()?, self.label()?, Vec::new());
        self.expect("[")?;
        while !self.eat("]") {
            let value = self.operand()?.literal().ok_or_else(|| self.unexpected("a number"))?;
            cases.push((value, self.label()?));
        }
        Ok(Op::Switch { subject, default, cases })
    }
}
