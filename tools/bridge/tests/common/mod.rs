use tinpan_bridge::{Cpu, Error, Module, RUSTC_VERSION, Translation};

/// Translates some IR as if the pinned rustc had made it.
pub fn translate(cpu: Cpu, ir: &str) -> Result<Translation, Error> {
    let layout = cpu.data_layout();
    let text = format!(
        "target datalayout = \"{layout}\"\n{ir}\n!0 = !{{!\"rustc version {RUSTC_VERSION} (0)\"}}\n"
    );
    Module::parse(&text, cpu)?.translate_program()
}
