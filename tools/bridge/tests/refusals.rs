//! What cannot be translated is refused, by name.

mod common;

use common::translate;
use tinpan_bridge::{Construct, Cpu, Error, Module};

const MANGLED: &str = "_RNvNtCs8apPGtN3UOH_4game5title4draw";

fn refusal(cpu: Cpu, ir: &str) -> Construct {
    match translate(cpu, ir) {
        Err(Error::Untranslatable { construct, .. }) => construct,
        other => panic!("{ir} gave {:?}", other.map(drop)),
    }
}

fn in_function(statement: &str) -> String {
    format!("define void @{MANGLED}(ptr %p, i32 noundef %n) {{\n  {statement}\n  ret void\n}}")
}

#[test]
fn the_message_names_the_rust_function_and_the_construct() {
    let error = translate(Cpu::M68000, &in_function("%x = va_arg ptr %p, i32")).unwrap_err();
    let expected = "cannot translate `game::title::draw`: the instruction `va_arg` is not \
                    supported\n  in the LLVM IR: %x = va_arg ptr %p, i32";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn each_unsupported_construct_is_named() {
    let cases = [
        ("%x = atomicrmw add ptr %p, i32 1 monotonic, align 4", "`atomicrmw`"),
        ("%x = load atomic i64, ptr %p seq_cst, align 8", "atomic access"),
        ("%x = load <4 x i8>, ptr %p, align 4", "SIMD"),
        ("%x = load fp128, ptr %p, align 4", "`fp128`"),
        ("%x = load i512, ptr %p, align 4", "`i512`"),
        ("%x = alloca i8, i32 %n, align 1", "variable size"),
        ("%x = call i32 @llvm.readcyclecounter()", "`llvm.readcyclecounter`"),
        ("musttail call void %p()", "`musttail`"),
        ("call void (ptr, ...) %p(ptr %p, i32 1)", "variadic"),
        ("call x86_stdcallcc void %p()", "`x86_stdcallcc`"),
        ("call void %p(i32 inreg 1)", "`inreg`"),
        ("call void %p() [ \"kcfi\"(i32 1) ]", "found `[`"),
        ("call void asm \"\", \"m\"(ptr %p)", "`m`"),
        ("call void asm \"\", \"~{$20}\"()", "`~{$20}`"),
        ("store ptr blockaddress(@f, %b), ptr %p, align 4", "`blockaddress`"),
    ];
    for (cpu, (statement, name)) in Cpu::ALL.into_iter().flat_map(|cpu| cases.map(|c| (cpu, c))) {
        let message = refusal(cpu, &in_function(statement)).to_string();
        assert!(message.contains(name), "{statement}: {message}");
    }
}

#[test]
fn structs_by_value_are_refused_at_names_and_through_pointers() {
    let calling = |declaration: &str| {
        format!("declare {declaration}\n{}", in_function("store ptr @c, ptr %p, align 4"))
    };
    let everywhere = [
        calling("void @c(ptr byval([8 x i8]))"),
        calling("void @c([2 x i32])"),
        calling("void @c(ptr sret([24 x i8]))"),
        calling("void @c(i128 noundef)"),
        "define void @f(ptr sret([8 x i8]) %r) {\n  ret void\n}".into(),
        in_function("call void %p(ptr byval([2 x i8]) %p)"),
        in_function("call void %p([2 x i32] zeroinitializer)"),
        in_function("call void %p(ptr sret([2 x i8]) %p)"),
    ];
    for (cpu, ir) in Cpu::ALL.into_iter().flat_map(|cpu| everywhere.iter().map(move |ir| (cpu, ir)))
    {
        assert_eq!(refusal(cpu, ir), Construct::StructByValue, "{ir}");
    }
    // On the SH-4 a small struct is an `i32` that lacks `noundef`.
    for ir in [calling("void @c(i32)"), "define i32 @f(i32 %s) {\n  ret i32 %s\n}".into()] {
        assert_eq!(refusal(Cpu::Sh4, &ir), Construct::StructByValue, "{ir}");
    }
    assert!(translate(Cpu::Sh4, &calling("void @c(i32 noundef)")).is_ok());
}

#[test]
fn an_interrupt_handler_has_no_arguments_and_no_callers() {
    let handler = |parameters| {
        format!("define void @h({parameters}) section \".text.interrupt\" {{\n  ret void\n}}\n")
    };
    assert_eq!(refusal(Cpu::M68000, &handler("i8 %x")), Construct::InterruptHandler);
    let called = handler("") + &in_function("call void @h()");
    assert_eq!(refusal(Cpu::M68000, &called), Construct::InterruptHandler);
}

#[test]
fn statics_that_would_lose_their_meaning_are_refused() {
    for (definition, cause) in [
        ("@x = global i8 1, section \".bss.mine\", align 1", "non-zero"),
        ("@x = thread_local global i8 1, align 1", "`thread_local`"),
        ("@x = global i16 ptrtoint (ptr @x to i16), align 2", "address"),
    ] {
        assert!(refusal(Cpu::Sh4, definition).to_string().contains(cause), "{definition}");
    }
}

#[test]
fn another_compiler_or_target_is_refused() {
    let parse = |text: &str| Module::parse(text, Cpu::Sh4).err().unwrap();
    let found = "rustc version 1.96.0 (0)".to_owned();
    assert_eq!(parse(&format!("!0 = !{{!\"{found}\"}}")), Error::WrongCompiler { found });
    assert!(matches!(parse(""), Error::WrongCompiler { .. }));
    let host = "target datalayout = \"e-m:e\"\n!0 = !{!\"rustc version 1.95.0 (0)\"}";
    assert_eq!(parse(host), Error::WrongTarget { cpu: Cpu::Sh4, found: "e-m:e".into() });
}
