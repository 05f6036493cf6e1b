//! Makes `tinpan.h` with cbindgen, from the C library's source and from the library as it was built.
//!
//! The source gives declarations and comments. The library says which functions it has, and gives
//! the settings and each type's layout, which the host cannot know.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};
use heck::ToSnakeCase;
use quote::ToTokens;
use syn::{Attribute, Expr, Item, Lit, LitInt, Type, Visibility, parse_quote};
use tinpan_build::files;
use tinpan_capi::sources::{INTERFACE, SETTINGS};

/// A library's public symbols, with the words that each static holds. A function has none.
type Symbols = BTreeMap<String, Vec<u32>>;

const LAYOUT: &str = "tinpan_layout_";

/// Types that only the prologue declares, and that have no layout in the library.
const PROLOGUE_TYPES: [&str; 3] = ["Color", "Real", "Sample"];

/// Whether a symbol is a function for C, and not one of the asm routines behind them.
pub fn is_function(symbol: &str) -> bool {
    INTERFACE.iter().any(|source| defines(source, symbol))
}

/// Whether [`generate`] reads the static of this name.
pub fn is_fact(symbol: &str) -> bool {
    symbol.starts_with(LAYOUT) || SETTINGS.contains(&format!("pub static {symbol}:"))
}

fn defines(source: &str, function: &str) -> bool {
    source.contains(&format!("extern \"C\" fn {function}("))
}

/// The header for the library that has these symbols.
pub fn generate(symbols: &Symbols) -> Result<String> {
    let is_linked = |source: &&str| symbols.keys().any(|symbol| defines(source, symbol));
    let parts = INTERFACE.into_iter().filter(is_linked).map(syn::parse_file);
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    let sizes = symbols.iter().filter_map(|(symbol, words)| {
        Some((symbol.strip_prefix(LAYOUT)?.to_owned(), *words.first()?))
    });
    let declared = parts.iter().flat_map(|part| &part.items).filter_map(public_type);
    let types = declared.chain(sizes.clone().map(|it| it.0)).chain(PROLOGUE_TYPES.map(Into::into));
    let names: HashMap<_, _> =
        types.map(|name| (name.clone(), format!("tinpan_{}", name.to_snake_case()))).collect();

    let mut header = include_str!("opening.h").to_owned();
    header += &section(syn::parse_file(SETTINGS)?, symbols, &names)?;
    header += concat!("\n", include_str!("prologue.h"));
    for part in parts {
        header += &section(part, symbols, &names)?;
    }
    header += "\n/* These fail if this compiler lays a type out otherwise than the library. */\n";
    for (name, size) in sizes {
        let name = &names[&name];
        header += &format!("typedef char {name}_fits[sizeof({name}) == {size} ? 1 : -1];\n");
    }
    Ok(header + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n")
}

/// One source file's declarations, under its opening comment.
fn section(file: syn::File, symbols: &Symbols, names: &HashMap<String, String>) -> Result<String> {
    let mut config = Config {
        language: Language::C,
        no_includes: true,
        style: Style::Type,
        documentation_style: DocumentationStyle::Doxy,
        ..Config::default()
    };
    config.layout.aligned_n = Some("TINPAN_ALIGNED".into());
    config.export.prefix = Some("TINPAN_".into());
    config.export.renaming_overrides_prefixing = true;
    config.export.rename = names.clone();
    config.export.include = file.items.iter().filter_map(public_type).collect();

    let mut source = String::new();
    for item in file.items {
        source.extend(as_built(item, symbols)?.map(|item| item.to_token_stream().to_string()));
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("section.rs");
    files::write(&path, source)?;
    let mut c = Vec::new();
    Builder::new().with_config(config).with_src(path).generate()?.write(&mut c);
    let c = String::from_utf8(c)?;
    let about: Vec<_> = file.attrs.iter().filter_map(comment).collect();
    Ok(format!("\n/* {}\n *{}\n */\n\n{}\n", "=".repeat(96), about.join("\n *"), c.trim()))
}

/// What C is to see of an item. A setting becomes its value, and an opaque type its bytes.
fn as_built(item: Item, symbols: &Symbols) -> Result<Option<Item>> {
    let fact = |symbol: String, word: usize| {
        let value = symbols.get(&symbol).and_then(|words| words.get(word));
        let value = value.with_context(|| format!("the library lacks {symbol}"))?;
        anyhow::Ok(syn::parse_str::<LitInt>(&value.to_string())?)
    };
    Ok(match item {
        Item::Static(setting) if is_fact(&setting.ident.to_string()) => {
            let (value, comments) = (fact(setting.ident.to_string(), 0)?, &setting.attrs);
            let name = setting.ident.to_string().replacen("TINPAN_", "", 1);
            let name = quote::format_ident!("{name}");
            Some(parse_quote!(#(#comments)* pub const #name: u32 = #value;))
        }
        Item::Type(alias) if is_public(&alias.vis) && is_opaque(&alias.ty) => {
            let (name, comments) = (&alias.ident, &alias.attrs);
            let [size, alignment] = [0, 1].map(|word| fact(format!("{LAYOUT}{name}"), word));
            let (size, alignment) = (size?, alignment?);
            Some(parse_quote! {
                #(#comments)* #[repr(C, align(#alignment))] pub struct #name { opaque: [u8; #size] }
            })
        }
        Item::Fn(ref function) => {
            symbols.contains_key(&function.sig.ident.to_string()).then_some(item)
        }
        Item::Const(_) => Some(item),
        _ => public_type(&item).map(|_| item),
    })
}

fn public_type(item: &Item) -> Option<String> {
    match item {
        Item::Struct(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        Item::Type(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        _ => None,
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_opaque(kind: &Type) -> bool {
    matches!(kind, Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "Opaque"))
}

fn comment(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_call_takes_a_type_that_compilers_pass_differently() {
        let items = INTERFACE.iter().flat_map(|source| syn::parse_file(source).unwrap().items);
        for item in items {
            let types = match &item {
                Item::Fn(it) if it.sig.abi.is_some() => it.sig.to_token_stream().to_string(),
                Item::Struct(it) if is_public(&it.vis) => {
                    it.fields.iter().map(|it| format!("{} ", it.ty.to_token_stream())).collect()
                }
                _ => continue,
            };
            let is_unportable = |word| ["bool", "usize", "u64", "i64", "f64"].contains(&word);
            assert!(!types.split(|c: char| !c.is_alphanumeric()).any(is_unportable), "{types}");
        }
    }
}
