//! `#[entry]`: joins a program's `main` to its target crate's start-up code.

use proc_macro::TokenStream;
use quote::quote;
use syn::{Error, FnArg, Item, ItemFn, StaticMutability, Stmt, parse_quote};

const USAGE: &str = "#[entry] goes on a function that takes the machine: fn main(gba: Gba) -> !";

pub fn expand(function: TokenStream) -> TokenStream {
    syn::parse(function).and_then(wrap).unwrap_or_else(|error| error.into_compile_error().into())
}

/// Only the start-up code can call the result, and it does so once. That is all that `steal` and
/// the borrows of the statics ask.
fn wrap(mut function: ItemFn) -> syn::Result<TokenStream> {
    let Some(FnArg::Typed(parameter)) = function.sig.inputs.first() else {
        return Err(Error::new_spanned(&function.sig, USAGE));
    };
    let machine = parameter.ty.clone();
    // Renamed, so that a call to `main` from inside it does not compile.
    function.sig.ident = parse_quote!(__tinpan_entry);
    borrow_statics(&mut function.block.stmts);
    Ok(quote! {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn tinpan_main() -> ! {
            #function
            __tinpan_entry(unsafe { <#machine>::steal() })
        }
    }
    .into())
}

/// Turns each `static mut NAME: T = value;` that opens the body into a `&'static mut T`.
fn borrow_statics(body: &mut [Stmt]) {
    for statement in body {
        let Stmt::Item(Item::Static(item)) = statement else { break };
        let StaticMutability::Mut(_) = item.mutability else { break };
        let name = &item.ident;
        let conditions = item.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        *statement = parse_quote! {
            #(#conditions)*
            #[allow(non_snake_case)]
            let #name = unsafe { &mut *{ #item &raw mut #name } };
        };
    }
}
