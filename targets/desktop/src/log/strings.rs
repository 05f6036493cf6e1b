//! defmt's format strings, from the names of the program's own symbols.

use std::collections::HashMap;

use object::{Object, ObjectSymbol};

/// Its place in the file and in memory tell where the program was loaded.
#[unsafe(no_mangle)]
static TINPAN_LOG_ANCHOR: u8 = 0;

/// The kind and the text of each string, by its index.
#[derive(Default)]
pub(super) struct Strings(HashMap<u16, [String; 2]>);

impl Strings {
    /// Has none if the program has been stripped.
    pub(super) fn of_this_program() -> Self {
        let file = std::env::current_exe().and_then(std::fs::read);
        file.ok().and_then(|file| Self::read(&file)).unwrap_or_default()
    }

    fn read(file: &[u8]) -> Option<Self> {
        let file = object::File::parse(file).ok()?;
        let symbols = || file.symbols().filter_map(|it| Some((it.name().ok()?, it.address())));
        let anchor = symbols().find(|(name, _)| name.ends_with("TINPAN_LOG_ANCHOR"))?.1;
        let offset = ((&raw const TINPAN_LOG_ANCHOR).addr() as u64).wrapping_sub(anchor);
        let entry = |(name, address): (&str, u64)| {
            let texts = [field(name, r#","tag":"defmt_"#)?, field(name, r#","data":""#)?];
            Some((address.wrapping_add(offset) as u16, texts))
        };
        Some(Self(symbols().filter_map(entry).collect()))
    }

    /// The string's kind, such as `info` or `derived`, and its text.
    pub(super) fn get(&self, index: u16) -> Option<[&str; 2]> {
        self.0.get(&index).map(|texts| texts.each_ref().map(String::as_str))
    }
}

/// The rest of the JSON string that `start` opens.
fn field(json: &str, start: &str) -> Option<String> {
    let (mut letters, mut text) = (json.split_once(start)?.1.chars(), String::new());
    loop {
        text.push(match letters.next()? {
            '"' => return Some(text),
            '\\' => match letters.next()? {
                'n' => '\n',
                'u' => {
                    let digits: String = letters.by_ref().take(4).collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                }
                escaped => escaped,
            },
            letter => letter,
        });
    }
}
