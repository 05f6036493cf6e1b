//! Calls to `llvm.*` functions.

use super::expression::Term;
use super::int::{self, binary, compare, constant, number, resize, shift};
use super::{Emitter, float};
use crate::analysis::{Range, Ranges};
use crate::error::{Construct, Result};
use crate::ir::{Call, Literal, Type};

/// These have no effect at run time. Lifetime markers have already shaped the frame.
const HINTS: [&str; 5] =
    ["lifetime.start", "lifetime.end", "assume", "experimental.noalias.scope.decl", "sideeffect"];

impl<'a> Emitter<'_, 'a> {
    pub fn intrinsic(
        &mut self,
        full_name: &str,
        call: &Call<'a>,
        ranges: Option<&Ranges>,
    ) -> Result<String> {
        let is_type = |part: &&str| part.get(1..).is_some_and(|bits| bits.parse::<u32>().is_ok());
        let name = full_name.split('.').filter(|part| !is_type(part)).collect::<Vec<_>>().join(".");
        if HINTS.contains(&&*name) {
            return Ok(String::new());
        }
        let terms = call.arguments.iter().map(|argument| self.term(&argument.operand, ranges));
        let terms = terms.collect::<Result<Vec<_>>>()?;
        let operands: Vec<&str> = terms.iter().map(|term| &*term.c).collect();
        let c = match (&*name, call.arguments.first().map(|first| &first.operand.ty)) {
            ("trap", _) => Some("TRAP".into()),
            ("is.constant", _) => Some("0".into()),
            ("prefetch", _) => Some(format!("__builtin_prefetch({})", operands[0])),
            ("ptrmask", _) => Some(format!("(ptr)((u32){} & {})", operands[0], operands[1])),
            ("memcpy" | "memmove" | "memset", _) => {
                Some(self.block_operation(&name, &call.arguments)?)
            }
            (_, Some(&Type::Int(bits))) => match (name.split_once('.'), &terms[..]) {
                (Some((operation, "with.overflow")), [a, b]) => {
                    let pair = self.c_type(&call.result)?;
                    let steps = self.checked(operation, bits, a, b);
                    steps.map(|steps| format!("({{ {steps} ({pair}){{wrapped, overflowed}}; }})"))
                }
                (Some((operation, "sat")), [a, b]) => self.saturating(operation, bits, a, b),
                _ => integer(&name, bits, call.result.bits()?, &operands),
            },
            (_, Some(&Type::Float(bits))) => {
                float::intrinsic(&name, bits, call.result.bits()?, &operands)
            }
            _ => None,
        };
        c.ok_or_else(|| Construct::Intrinsic(format!("llvm.{full_name}")))
    }

    /// Declares `wrapped` and `overflowed` for an operation such as `sadd`.
    fn checked(&self, operation: &str, bits: u32, a: &Term, b: &Term) -> Option<String> {
        let ty = format!("u{}", int::container(bits));
        let test = |predicate, x: &str, y: &str| compare(predicate, bits, x, y);
        let b_is_negative = test("slt", &b.c, &number(bits, 0));
        let overflowed = match operation {
            "uadd" => test("ult", "wrapped", &a.c),
            "usub" => test("ult", &a.c, &b.c),
            "sadd" => format!("{} != {b_is_negative}", test("slt", "wrapped", &a.c)),
            "ssub" => format!("{} != {b_is_negative}", test("sgt", "wrapped", &a.c)),
            "umul" | "smul" if 2 * bits <= Literal::MAX_BITS => {
                let (is_signed, double) = (operation == "smul", 2 * int::container(bits));
                let widen = |x: &str| resize(bits, double, is_signed, x);
                let extend = |range: Range| if is_signed { range } else { range.as_unsigned(bits) };
                let [a, b] = [a, b].map(|x| Term {
                    c: widen(&x.c),
                    range: x.range.filter(|_| double <= 64).map(extend),
                });
                return Some(format!(
                    "u{double} product = {}; {ty} wrapped = {}; u8 overflowed = {};",
                    self.arithmetic("mul", double, &a, &b),
                    resize(double, bits, false, "product"),
                    compare("ne", double, "product", &widen("wrapped"))
                ));
            }
            _ => return None,
        };
        let wrapped = binary(&operation[1..], bits, &a.c, &b.c);
        Some(format!("{ty} wrapped = {wrapped}; u8 overflowed = {overflowed};"))
    }

    fn saturating(&self, operation: &str, bits: u32, a: &Term, b: &Term) -> Option<String> {
        let limit = match operation {
            "uadd" => constant(bits, Literal::ONES),
            "usub" => number(bits, 0),
            "sadd" | "ssub" => {
                let (max, is_negative) =
                    (Literal::signed_max(bits), compare("slt", bits, &a.c, &number(bits, 0)));
                format!("({is_negative} ? {} : {})", constant(bits, !max), constant(bits, max))
            }
            _ => return None,
        };
        Some(format!(
            "({{ {} overflowed ? {limit} : wrapped; }})",
            self.checked(operation, bits, a, b)?
        ))
    }
}

fn integer(name: &str, bits: u32, result_bits: u32, operands: &[&str]) -> Option<String> {
    let ordered = |relation, a, b| compare(&format!("{}{relation}", &name[..1]), bits, a, b);
    // The bit helpers come in 32 bits and up.
    let width = int::container(bits).max(32);
    let (helper, widen) =
        (|x: &str| format!("{name}{width}({x})"), |x| resize(bits, width, false, x));
    Some(match (name, operands) {
        ("umin" | "smin", &[a, b]) => format!("{} ? {a} : {b}", ordered("lt", a, b)),
        ("umax" | "smax", &[a, b]) => format!("{} ? {a} : {b}", ordered("gt", a, b)),
        ("ucmp" | "scmp", &[a, b]) => resize(
            32,
            result_bits,
            true,
            &format!("({} - {})", ordered("gt", a, b), ordered("lt", a, b)),
        ),
        ("abs", &[a, _]) => {
            let zero = number(bits, 0);
            format!("{} ? {} : {a}", compare("slt", bits, a, &zero), binary("sub", bits, &zero, a))
        }
        ("fshl" | "fshr", &[high, low, count]) => {
            funnel_shift(name == "fshl", bits, high, low, count)
        }
        ("ctpop", &[a]) => resize(32, bits, false, &helper(&widen(a))),
        ("ctlz", &[a, _]) => {
            resize(32, bits, false, &format!("({} - {})", helper(&widen(a)), width - bits))
        }
        ("cttz", &[a, _]) => {
            let stop = constant(width, !Literal::ONES.truncate(bits));
            resize(32, bits, false, &helper(&binary("or", width, &widen(a), &stop)))
        }
        ("bswap", &[a]) if bits == 16 => format!("bswap16({a})"),
        ("bswap" | "bitreverse", &[a]) => resize(
            width,
            bits,
            false,
            &shift("lshr", width, &helper(&widen(a)), &(width - bits).to_string()),
        ),
        _ => return None,
    })
}

fn funnel_shift(is_left: bool, bits: u32, high: &str, low: &str, count: &str) -> String {
    let count = match bits.is_power_of_two() {
        true => format!("({} & {})", resize(bits, 32, false, count), bits - 1),
        false => resize(bits, 32, false, &binary("urem", bits, count, &number(bits, bits))),
    };
    // This is the form in which gcc recognises a rotation.
    let is_rotation = high == low && bits.is_power_of_two();
    let rest = if is_rotation {
        format!("(-{count} & {})", bits - 1)
    } else {
        format!("({bits} - {count})")
    };
    let (left, right, unshifted) =
        if is_left { (&count, &rest, high) } else { (&rest, &count, low) };
    let joined =
        binary("or", bits, &shift("shl", bits, high, left), &shift("lshr", bits, low, right));
    if is_rotation { joined } else { format!("{count} ? {joined} : {unshifted}") }
}
