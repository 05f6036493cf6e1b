//! The `main` with which a game starts on the desktop.
//!
//! A crate that is `no_main` needs C's `main`, and any other needs Rust's, or in a test none. No
//! `cfg` tells which a crate is, so the attribute is read from the source.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Item, Meta, Token};

const HIDDEN_TESTS: &str = "`#![no_main]` keeps this crate's tests from running: \
    write `#![cfg_attr(not(test), no_std, no_main)]` in place of it and of `#![no_std]`";

/// `start` is the call that runs the game, and `file` the source that holds it.
pub fn expand(start: &TokenStream, file: Option<&Path>) -> TokenStream {
    let source = file.and_then(|file| Some((parse(file)?, file.parent()?)));
    let condition = source.as_ref().and_then(|(root, _)| root.attrs.iter().find_map(no_main_when));
    let no_main = condition.unwrap_or(quote!(not(test)));
    let has_tests = source.is_some_and(|(root, folder)| has_tests(&root.items, folder));
    let refusal = has_tests.then(|| quote!(::core::compile_error!(#HIDDEN_TESTS);));
    quote! {
        #[cfg(all(not(target_os = "none"), not(test), not(#no_main)))]
        fn main() {
            #start
        }

        #[cfg(all(not(target_os = "none"), not(test), #no_main))]
        #[unsafe(export_name = "main")]
        extern "C" fn __tinpan_main() -> i32 {
            extern crate std;
            // The game only returns by a panic, for which Rust's own `main` gives this status.
            _ = std::panic::catch_unwind(|| #start);
            101
        }

        #[cfg(all(not(target_os = "none"), test, #no_main))]
        #[unsafe(export_name = "main")]
        extern "C" fn __tinpan_main() -> i32 {
            #refusal
            0
        }
    }
}

fn parse(file: &Path) -> Option<syn::File> {
    syn::parse_file(&std::fs::read_to_string(file).ok()?).ok()
}

/// The `cfg` under which this attribute makes the crate `no_main`.
fn no_main_when(attribute: &Attribute) -> Option<TokenStream> {
    if attribute.path().is_ident("no_main") {
        return Some(quote!(all()));
    }
    let list = attribute.meta.require_list().ok().filter(|it| it.path.is_ident("cfg_attr"))?;
    let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    let has_it = parts.iter().skip(1).any(|part| part.path().is_ident("no_main"));
    has_it.then(|| parts[0].to_token_stream())
}

/// Whether there is a `#[test]` among `items`, whose modules are in `folder`.
fn has_tests(items: &[Item], folder: &Path) -> bool {
    items.iter().any(|item| match item {
        Item::Fn(function) => function.attrs.iter().any(|it| it.path().is_ident("test")),
        Item::Mod(module) => {
            let folder = folder.join(module.ident.to_string());
            let file =
                || parse(&folder.with_extension("rs")).or_else(|| parse(&folder.join("mod.rs")));
            match &module.content {
                Some((_, items)) => has_tests(items, &folder),
                None => file().is_some_and(|file| has_tests(&file.items, &folder)),
            }
        }
        _ => false,
    })
}
