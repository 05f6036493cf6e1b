//! Structs that gcc passes in its own way are found by their debug information.

use tinpan_bridge::{Construct, Cpu, Error, Module};

const FLOAT: &str = r#"!DIBasicType(name: "f32", size: 32, encoding: DW_ATE_float)"#;
const DOUBLE: &str = r#"!DIBasicType(name: "f64", size: 64, encoding: DW_ATE_float)"#;
const WORD: &str = r#"!DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)"#;

fn array(bits: u32) -> String {
    format!("!DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: {bits}, elements: !{{}})")
}

/// Whether a struct of so many `bits` with this `member` is refused. One of 64 is a result, and one
/// of 32 an argument. It is tried in a call through a pointer, and in a callback.
fn is_refused(cpu: Cpu, bits: u32, member: &str) -> bool {
    let (passed, types) = match bits {
        64 => ("ptr sret([8 x i8]) %x", "!4"),
        _ => ("i32 %x", "null, !4"),
    };
    let call = format!("define internal fastcc void @f(ptr %p) {{\n  call void %p({passed})\n}}");
    let callback = format!("define internal void @f({passed}) !dbg !7 {{\n  ret void\n}}");
    let verdicts = [call, callback].map(|function| {
        let ir = format!(
            r#"target datalayout = "{}"
{function}
!0 = !{{!"rustc version 1.95.0 (59807616e 2026-04-14)"}}
!1 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "unsafe extern \22C\22 fn(S)", baseType: !2)
!2 = !DISubroutineType(types: !3)
!3 = !{{{types}}}
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: {bits}, elements: !5)
!5 = !{{!6}}
!6 = !DIDerivedType(tag: DW_TAG_member, name: "x", baseType: !8)
!7 = distinct !DISubprogram(name: "f", type: !2)
!8 = {member}
"#,
            cpu.data_layout()
        );
        let module = Module::parse(&ir, cpu).unwrap();
        let verdict = module.check_callbacks();
        assert!(verdict.is_ok() || module.may_pass_odd_structs());
        matches!(verdict, Err(Error::Untranslatable { construct: Construct::StructByValue, .. }))
    });
    assert_eq!(verdicts[0], verdicts[1]);
    verdicts[0]
}

#[test]
fn a_lone_float_is_refused_on_the_sh4_only() {
    for (bits, member) in [(32, FLOAT), (64, DOUBLE)] {
        assert!(is_refused(Cpu::Sh4, bits, member) && !is_refused(Cpu::M68000, bits, member));
    }
    assert!(!is_refused(Cpu::Sh4, 32, WORD) && !is_refused(Cpu::Sh4, 64, FLOAT));
}

#[test]
fn eight_bytes_with_an_uneven_member_are_refused() {
    for (cpu, bytes) in Cpu::ALL.into_iter().flat_map(|cpu| (1..=8).map(move |bytes| (cpu, bytes)))
    {
        assert_eq!(is_refused(cpu, 64, &array(8 * bytes)), !bytes.is_power_of_two(), "{bytes}");
    }
}
