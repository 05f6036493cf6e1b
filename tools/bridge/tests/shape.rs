//! Properties of the output that no result shows: which instructions, and how much stack.

mod common;

use common::translate;
use tinpan_bridge::Cpu;

/// The C for a function with this body, without what comes before it.
fn c_of(cpu: Cpu, body: &str) -> String {
    let parameters = "ptr %p, i8 %byte, i16 %a, i16 %b, i32 noundef %x, i1 %flag";
    let ir =
        format!("declare void @use(ptr)\ndefine void @f({parameters}) {{\n{body}\n  ret void\n}}");
    translate(cpu, &ir).unwrap().c.split_once("/* f */").unwrap().1.to_owned()
}

#[test]
fn narrow_operands_get_the_68000s_own_instructions() {
    let operands = "%ua = zext i16 %a to i32\n%ub = zext i16 %b to i32\n%sa = sext i16 %a to i32\n\
                    %sb = ashr i32 %x, 16\n%low = and i32 %x, 4095\n%ubyte = zext i8 %byte to i32\n\
                    %positive = zext nneg i16 %b to i32\n%long = sext i32 %x to i64\n\
                    %frozen = freeze i32 %positive";
    for (operation, helper) in [
        ("mul i32 %ua, %ub", "(mulu("),
        ("mul i32 %low, %ub", "(mulu("),
        ("mul i16 %a, %b", "(mulu("),
        ("mul i32 %sa, %sb", "(muls("),
        ("mul i32 %sa, %ubyte", "(muls("),
        ("mul i32 %sa, %positive", "(muls("),
        ("mul i32 %sa, %ub", "(mul_32_by_16("),
        ("mul i32 %sa, %frozen", "(mul_32_by_32("),
        ("mul i32 %ua, 160", " * "),
        ("mul i64 %long, %long", "(smul_to_64("),
        ("udiv i32 %ua, %ub", "(udiv_16_by_16("),
        ("urem i32 %x, %ub", "(urem_32_by_16("),
        ("udiv i32 %x, 10", "(udiv_32_by_16("),
        ("udiv i32 %x, 65536", " / "),
        ("sdiv i16 %a, %b", "(sdiv_16_by_16("),
        ("sdiv i32 %sa, %sb", "(sdiv_32_by_16("),
    ] {
        let c = c_of(Cpu::M68000, &format!("{operands}\n%result = {operation}"));
        assert!(c.contains(helper), "{operation}: {c}");
    }
}

#[test]
fn an_access_is_as_wide_as_its_alignment_allows() {
    for (cpu, align, expected) in [
        (Cpu::M68000, 1, [4, 0, 0]),
        (Cpu::M68000, 2, [0, 0, 1]),
        (Cpu::Sh4, 2, [0, 2, 0]),
        (Cpu::Sh4, 4, [0, 0, 1]),
    ] {
        for access in [
            format!("%v = load i32, ptr %p, align {align}"),
            format!("store i32 %x, ptr %p, align {align}"),
            format!("call void @llvm.memset.p0.i32(ptr align {align} %p, i8 0, i32 4, i1 false)"),
        ] {
            let c = c_of(cpu, &access);
            assert_eq!(
                [8, 16, 32].map(|bits| c.matches(&format!("*(u{bits} *)")).count()),
                expected,
                "{c}"
            );
        }
    }
}

#[test]
fn locals_share_a_slot_only_if_they_are_never_live_together() {
    let slots = |script: &str| {
        let line = |word: &str| match word.split_at(1) {
            ("+", local) => format!("call void @llvm.lifetime.start.p0(ptr %{local})\n"),
            ("-", local) => format!("call void @llvm.lifetime.end.p0(ptr %{local})\n"),
            ("?", "loop") => "br i1 %flag, label %top, label %end\nend:\n".into(),
            _ => "br label %top\ntop:\n".into(),
        };
        let locals = "%one = alloca [8 x i8], align 1\n%two = alloca [6 x i8], align 1\n";
        let body: String = script.split(' ').map(line).collect();
        c_of(Cpu::M68000, &format!("{locals}{body}")).matches("u8 slot").count()
    };
    assert_eq!(slots("+one -one +two -two"), 1);
    assert_eq!(slots("top +one -one +two -two ?loop"), 1);
    assert_eq!(slots("+one +two -two -one"), 2);
    assert_eq!(slots("+two +one -one -two"), 2);
    assert_eq!(slots("+one -one"), 2, "a local without markers is always live");
    assert_eq!(slots("top +one -one +two ?loop -two"), 2, "live round the loop");
}

#[test]
fn statics_have_the_cpus_byte_order_and_padding() {
    let ir = "@x = global { i8, i32, ptr } { i8 65, i32 1111704645, \
              ptr getelementptr (i8, ptr @x, i32 -2) }, align 4";
    for (cpu, bytes) in [(Cpu::M68000, r#""A\000BCDE""#), (Cpu::Sh4, r#""A\000\000\000EDCB""#)] {
        let data = translate(cpu, ir).unwrap().data;
        assert!(data.contains(&format!(".ascii {bytes}\n\t.4byte x-2\n")), "{data}");
    }
}
