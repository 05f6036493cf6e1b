//! The C source that goes with a pack.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use tinpan_capi::pack::ARRAY_ALIGNMENT;

/// Parses `--c-array`.
pub fn identifier(text: &str) -> Result<String> {
    let starts_well = text.starts_with(|first: char| !first.is_ascii_digit());
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    ensure!(starts_well && is_plain, "it must be a C identifier");
    Ok(text.into())
}

/// Defines the array `name`, which holds `pack`.
pub fn array(name: &str, pack: &[u8]) -> String {
    let line =
        |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte},")).collect::<String>() + "\n";
    let (size, lines) = (pack.len(), pack.chunks(24).map(line).collect::<String>());
    format!(
        "/* Made by `tinpan pack`. */\n#include <stdint.h>\n\n\
         extern const uint32_t {name}_size;\n\
         extern const uint8_t {name}[];\n\n\
         const uint32_t {name}_size = {size};\n\
         const uint8_t {name}[] __attribute__((aligned({ARRAY_ALIGNMENT}))) = {{\n{lines}}};\n"
    )
}

/// A `#define` for each file, which gives its place among `files`. Its name is `prefix` and the
/// file's stem in capitals, with an underscore for all that is neither a letter nor a digit.
pub fn numbers(prefix: &str, files: &[&Path]) -> Result<String> {
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    named_numbers(prefix, &files.iter().map(|&file| (stem(file), file)).collect::<Vec<_>>())
}

/// As [`numbers`], with each file's stem given.
pub fn named_numbers(prefix: &str, files: &[(String, &Path)]) -> Result<String> {
    let (mut lines, mut owners) = (String::new(), HashMap::new());
    for (number, (stem, file)) in files.iter().enumerate() {
        let name =
            stem.to_ascii_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        lines += &format!("#define {prefix}{name} {number}\n");
        if let Some(other) = owners.insert(name.clone(), file) {
            bail!("{} and {} would both be called {prefix}{name}", other.display(), file.display());
        }
    }
    Ok(lines)
}
