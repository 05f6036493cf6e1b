//! Each instruction, at even and odd widths, against a model in Rust. The SH-4's C is portable, so
//! the host's gcc runs it, with every kind of undefined behaviour made fatal.

mod common;

use std::fmt::Write;
use std::process::Command;

use tinpan_bridge::Cpu;

const WIDTHS: [u32; 10] = [1, 8, 13, 16, 24, 32, 48, 64, 96, 128];

/// IR that computes `%r` from `%a` and `%b`, and the result that it must have, if it has one.
struct Case {
    ir: String,
    bits: u32,
    result_bits: u32,
    model: Box<dyn Fn(Int, Int) -> Option<u128>>,
}

#[derive(Clone, Copy)]
struct Int {
    bits: u32,
    u: u128,
    s: i128,
}

impl Int {
    fn new(bits: u32, value: u128) -> Self {
        let top = value << (128 - bits);
        Self { bits, u: top >> (128 - bits), s: top as i128 >> (128 - bits) }
    }

    fn count(self) -> Option<u32> {
        (self.u < self.bits.into()).then_some(self.u as u32)
    }

    fn fits(self, n: Option<u128>) -> bool {
        n.is_some_and(|n| Self::new(self.bits, n).u == n)
    }

    fn fits_signed(self, n: Option<i128>) -> bool {
        n.is_some_and(|n| Self::new(self.bits, n as u128).s == n)
    }

    fn clamp(self, n: i128) -> u128 {
        n.clamp(i128::MIN >> (128 - self.bits), i128::MAX >> (128 - self.bits)) as u128
    }

    /// Division by zero and overflowing division are undefined, so they must not even run.
    fn divides(self, b: Self) -> Option<()> {
        self.fits_signed(self.s.checked_div(b.s)).then_some(())
    }

    fn float(self) -> f64 {
        if self.bits == 32 {
            f32::from_bits(self.u as u32).into()
        } else {
            f64::from_bits(self.u as u64)
        }
    }

    /// The bits of `x` as a float of this width. Which NaN comes out is not defined.
    fn of_float(self, x: f64) -> Option<u128> {
        (!x.is_nan())
            .then(|| if self.bits == 32 { (x as f32).to_bits().into() } else { x.to_bits().into() })
    }
}

type Model = fn(Int, Int) -> Option<u128>;
type Test = fn(Int, Int) -> bool;

const BINARY: &[(&str, Model)] = &[
    ("add", |a, b| Some(a.u.wrapping_add(b.u))),
    ("sub", |a, b| Some(a.u.wrapping_sub(b.u))),
    ("mul", |a, b| Some(a.u.wrapping_mul(b.u))),
    ("and", |a, b| Some(a.u & b.u)),
    ("or", |a, b| Some(a.u | b.u)),
    ("xor", |a, b| Some(a.u ^ b.u)),
    ("udiv", |a, b| a.u.checked_div(b.u)),
    ("urem", |a, b| a.u.checked_rem(b.u)),
    ("sdiv", |a, b| a.divides(b).map(|()| (a.s / b.s) as u128)),
    ("srem", |a, b| a.divides(b).map(|()| (a.s % b.s) as u128)),
    ("shl", |a, b| Some(a.u << b.count()?)),
    ("lshr", |a, b| Some(a.u >> b.count()?)),
    ("ashr", |a, b| Some((a.s >> b.count()?) as u128)),
];

/// `T` stands for the operands' type.
const INTRINSICS: &[(&str, Model)] = &[
    ("umin.T(T %a, T %b)", |a, b| Some(a.u.min(b.u))),
    ("umax.T(T %a, T %b)", |a, b| Some(a.u.max(b.u))),
    ("smin.T(T %a, T %b)", |a, b| Some(a.s.min(b.s) as u128)),
    ("smax.T(T %a, T %b)", |a, b| Some(a.s.max(b.s) as u128)),
    ("ucmp.T.T(T %a, T %b)", |a, b| Some(a.u.cmp(&b.u) as u128)),
    ("scmp.T.T(T %a, T %b)", |a, b| Some(a.s.cmp(&b.s) as u128)),
    ("abs.T(T %a, i1 false)", |a, _| Some(a.s.unsigned_abs())),
    ("uadd.sat.T(T %a, T %b)", |a, b| Some(a.u.saturating_add(b.u).min(Int::new(a.bits, !0).u))),
    ("usub.sat.T(T %a, T %b)", |a, b| Some(a.u.saturating_sub(b.u))),
    ("sadd.sat.T(T %a, T %b)", |a, b| Some(a.clamp(a.s.saturating_add(b.s)))),
    ("ssub.sat.T(T %a, T %b)", |a, b| Some(a.clamp(a.s.saturating_sub(b.s)))),
    ("ctpop.T(T %a)", |a, _| Some(a.u.count_ones().into())),
    ("ctlz.T(T %a, i1 false)", |a, _| Some((a.u.leading_zeros() + a.bits - 128).into())),
    ("cttz.T(T %a, i1 false)", |a, _| Some(a.u.trailing_zeros().min(a.bits).into())),
    ("bitreverse.T(T %a)", |a, _| Some(a.u.reverse_bits() >> (128 - a.bits))),
    ("bswap.T(T %a)", |a, _| (a.bits % 16 == 0).then(|| a.u.swap_bytes() >> (128 - a.bits))),
    ("fshl.T(T %a, T %b, T %b)", |a, b| Some(funnel(a, b, (b.u % u128::from(a.bits)) as u32))),
    ("fshr.T(T %a, T %a, T %b)", |a, b| {
        Some(funnel(a, a, a.bits - (b.u % u128::from(a.bits)) as u32))
    }),
];

fn funnel(high: Int, low: Int, left: u32) -> u128 {
    high.u.unbounded_shl(left) | low.u.unbounded_shr(low.bits - left)
}

const COMPARES: &[(&str, Test)] = &[
    ("eq", |a, b| a.u == b.u),
    ("ne", |a, b| a.u != b.u),
    ("ult", |a, b| a.u < b.u),
    ("ule", |a, b| a.u <= b.u),
    ("ugt", |a, b| a.u > b.u),
    ("uge", |a, b| a.u >= b.u),
    ("slt", |a, b| a.s < b.s),
    ("sle", |a, b| a.s <= b.s),
    ("sgt", |a, b| a.s > b.s),
    ("sge", |a, b| a.s >= b.s),
];

const FITS: &[(&str, Test)] = &[
    ("uadd", |a, b| a.fits(a.u.checked_add(b.u))),
    ("usub", |a, b| a.fits(a.u.checked_sub(b.u))),
    ("umul", |a, b| a.fits(a.u.checked_mul(b.u))),
    ("sadd", |a, b| a.fits_signed(a.s.checked_add(b.s))),
    ("ssub", |a, b| a.fits_signed(a.s.checked_sub(b.s))),
    ("smul", |a, b| a.fits_signed(a.s.checked_mul(b.s))),
];

/// `%x` and `%y` are the operands as floats of type `F`.
const FLOATS: &[(&str, Model)] = &[
    ("fadd F %x, %y", |a, b| a.of_float(a.float() + b.float())),
    ("fsub F %x, %y", |a, b| a.of_float(a.float() - b.float())),
    ("fmul F %x, %y", |a, b| a.of_float(a.float() * b.float())),
    ("fdiv F %x, %y", |a, b| a.of_float(a.float() / b.float())),
    ("frem F %x, %y", |a, b| a.of_float(a.float() % b.float())),
    ("fneg F %x", |a, _| a.of_float(-a.float())),
    ("fmul F %x, -2.500000e-01", |a, _| a.of_float(a.float() * -0.25)),
    ("call F @llvm.floor.T(F %x)", |a, _| a.of_float(a.float().floor())),
    ("call F @llvm.sqrt.T(F %x)", |a, _| a.of_float(a.float().sqrt())),
    ("call F @llvm.copysign.T(F %x, F %y)", |a, b| a.of_float(a.float().copysign(b.float()))),
];

/// Swaps two phis an odd number of times, with a switch for the exit.
const LOOP: &str = "br label %top
top:
%r = phi T [ %a, %0 ], [ %other, %top ]
%other = phi T [ %b, %0 ], [ %r, %top ]
%i = phi T [ 0, %0 ], [ %next, %top ]
%next = add T %i, 1
  switch T %i, label %top [
    T 3, label %end
  ]
end:";

const THROUGH_MEMORY: &str = "%m = alloca [40 x i8], align 1
%at = getelementptr inbounds i8, ptr %m, i32 1
store T %a, ptr %at, align 1
call void @llvm.memmove.p0.p0.i32(ptr align 1 %m, ptr align 1 %at, i32 12, i1 false)
%r = load T, ptr %m, align 1";

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    fn add(
        &mut self,
        ir: &str,
        bits: u32,
        result_bits: u32,
        model: impl Fn(Int, Int) -> Option<u128> + 'static,
    ) {
        let float = if bits == 32 { "float" } else { "double" };
        let ir = ir.replace('T', &format!("i{bits}")).replace('F', float);
        self.0.push(Case { ir, bits, result_bits, model: Box::new(model) });
    }

    fn integers(&mut self, bits: u32) {
        for &(opcode, model) in BINARY {
            self.add(&format!("%r = {opcode} T %a, %b"), bits, bits, model);
        }
        for &(call, model) in INTRINSICS {
            self.add(&format!("%r = call T @llvm.{call}"), bits, bits, model);
        }
        for &(predicate, test) in COMPARES {
            self.add(&format!("%r = icmp {predicate} T %a, %b"), bits, 1, move |a, b| {
                Some(test(a, b).into())
            });
        }
        for &(name, fits) in FITS {
            let call = format!("%p = call {{ T, i1 }} @llvm.{name}.with.overflow.T(T %a, T %b)");
            let ir = format!("{call}\n%r = extractvalue {{ T, i1 }} %p, 1");
            self.add(&ir, bits, 1, move |a, b| Some((!fits(a, b)).into()));
        }
        for to in WIDTHS {
            let opcodes: &[_] = if to > bits { &["zext", "sext"] } else { &["trunc"] };
            for &opcode in opcodes {
                let model = move |a: Int, _| Some(if opcode == "sext" { a.s as u128 } else { a.u });
                self.add(&format!("%r = {opcode} T %a to i{to}"), bits, to, model);
            }
        }
        let ir = "%x = sitofp T %a to float\n%r = bitcast float %x to i32";
        self.add(ir, bits, 32, |a, _| Some((a.s as f32).to_bits().into()));
        let ir = "%x = uitofp T %a to double\n%r = bitcast double %x to i64";
        self.add(ir, bits, 64, |a, _| Some((a.u as f64).to_bits().into()));
        let ir = "%c = trunc T %b to i1\n%f = freeze T %a\n%r = select i1 %c, T %f, T -2";
        self.add(ir, bits, bits, |a, b| Some(if b.u & 1 == 1 { a.u } else { !1 }));
        let ir = "%p = insertvalue { i1, T } poison, T %a, 1\n%r = extractvalue { i1, T } %p, 1";
        self.add(ir, bits, bits, |a, _| Some(a.u));
        if (8..=96).contains(&bits) {
            self.add(LOOP, bits, bits, |_, b| Some(b.u));
            self.add(THROUGH_MEMORY, bits, bits, |a, _| Some(a.u));
        }
    }

    fn floats(&mut self, bits: u32) {
        let with = |rest: &str| format!("%x = bitcast T %a to F\n%y = bitcast T %b to F\n{rest}");
        for &(operation, model) in FLOATS {
            self.add(
                &with(&format!("%z = {operation}\n%r = bitcast F %z to T")),
                bits,
                bits,
                model,
            );
        }
        // In LLVM's order, a predicate's number says which of equal, greater, less and unordered satisfy it.
        for (mask, predicate) in
            (1..).zip("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split(' '))
        {
            self.add(&with(&format!("%r = fcmp {predicate} F %x, %y")), bits, 1, move |a, b| {
                Some(
                    mask >> a
                        .float()
                        .partial_cmp(&b.float())
                        .map_or(3, |order| [2, 0, 1][(order as i8 + 1) as usize]),
                )
            });
        }
        for to in WIDTHS.into_iter().skip(1) {
            let call = |name| with(&format!("%r = call i{to} @llvm.{name}.sat.i{to}.T(F %x)"));
            let all = Int::new(to, !0);
            self.add(&call("fptoui"), bits, to, move |a, _| Some((a.float() as u128).min(all.u)));
            self.add(&call("fptosi"), bits, to, move |a, _| Some(all.clamp(a.float() as i128)));
        }
    }
}

fn inputs(bits: u32) -> Vec<Int> {
    let (sign, noise) = (1 << (bits - 1), 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835_u128);
    let edges = [
        0,
        1,
        3,
        !0,
        !6,
        sign,
        sign - 1,
        (bits - 1).into(),
        (bits / 2).into(),
        noise,
        noise >> (128 - bits / 2 - 1),
    ];
    let floats =
        [1.5, -300.75, 3e9, -1e30, f64::INFINITY].map(|x| Int::new(bits, 0).of_float(x).unwrap());
    edges.into_iter().chain(floats).map(|value| Int::new(bits, value)).collect()
}

/// Runs each case on each pair of inputs, and compares what it prints with its model.
fn run(cases: &[Case]) {
    let (mut ir, mut table, mut expected) = (String::new(), String::new(), Vec::new());
    let mut requests = Vec::new();
    for (i, Case { ir: body, bits, result_bits, model }) in cases.iter().enumerate() {
        let load = |name, from| {
            format!(
                "%{name}128 = load i128, ptr %{from}, align 8\n%{name} = trunc i128 %{name}128 to i{bits}"
            )
        };
        let (a, b) = (load("a", "first"), load("b", "second"));
        let finish =
            format!("%out = zext i{result_bits} %r to i128\nstore i128 %out, ptr %first, align 8");
        writeln!(ir, "define void @f{i}(ptr %first, ptr %second) {{\n{a}\n{b}\n{body}\n{finish}\nret void\n}}").unwrap();
        writeln!(table, "void t{i}(ptr, ptr) __asm__(\"f{i}\");").unwrap();
        for (a, b) in
            inputs(*bits).into_iter().flat_map(|a| inputs(*bits).into_iter().map(move |b| (a, b)))
        {
            let Some(result) = model(a, b) else { continue };
            requests.extend([i as u128, a.u, b.u].map(u128::to_le_bytes).concat());
            expected.push((body, a.u, b.u, Int::new(*result_bits, result).u));
        }
    }
    let names: String = (0..cases.len()).map(|i| format!("t{i}, ")).collect();
    let c = common::translate(Cpu::Sh4, &ir).unwrap().c;
    let main = format!(
        "{table}void (*all[])(ptr, ptr) = {{{names}}};\nlong read(int, void *, long), write(int, void *, long);\n\
         int main(void) {{ u64 r[6]; while (read(0, r, 48) == 48) all[r[0]]((ptr)(r + 2), (ptr)(r + 4)), write(1, r + 2, 16); return 0; }}"
    );

    let folder = tempfile::tempdir().unwrap();
    let [source, program, input] = ["test.c", "test", "input"].map(|name| folder.path().join(name));
    std::fs::write(&source, c + &main).unwrap();
    std::fs::write(&input, requests).unwrap();
    let mut gcc = Command::new("cc");
    gcc.args([
        "-w",
        "-fsanitize=undefined,float-cast-overflow",
        "-fsanitize-undefined-trap-on-error",
    ]);
    assert!(gcc.arg(source).arg("-lm").arg("-o").arg(&program).status().unwrap().success());
    let output = Command::new(program).stdin(std::fs::File::open(input).unwrap()).output().unwrap();
    let mut results = output.stdout.as_chunks().0.iter().map(|bytes| u128::from_le_bytes(*bytes));
    for (ir, a, b, result) in expected {
        assert_eq!(
            results.next(),
            Some(result),
            "{ir}\nwith {a:#x} and {b:#x} ({})",
            output.status
        );
    }
}

#[test]
fn integer_instructions_match_their_models() {
    let mut cases = Cases::default();
    WIDTHS.into_iter().for_each(|bits| cases.integers(bits));
    run(&cases.0);
}

#[test]
fn float_instructions_match_their_models() {
    let mut cases = Cases::default();
    [32, 64].into_iter().for_each(|bits| cases.floats(bits));
    run(&cases.0);
}
