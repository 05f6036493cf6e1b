//! `#[entry]`: joins a program's `main` to its target crate's start-up code.

use proc_macro::TokenStream;
use quote::quote;
use syn::{Error, FnArg, Item, ItemFn, StaticMutability, Stmt, parse_quote};

use crate::host_main;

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
    let start = quote!(unsafe { __tinpan_start() });
    let host_main =
        host_main::expand(&start, proc_macro::Span::call_site().local_file().as_deref());
    Ok(quote! {
        // Tests do not call it, and are not to be told that the whole game is unused.
        #[allow(dead_code)]
        #[inline(always)]
        unsafe fn __tinpan_start() -> ! {
            #function
            __tinpan_entry(unsafe { <#machine>::steal() })
        }

        #[cfg(target_os = "none")]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn tinpan_main() -> ! {
            #start
        }

        #host_main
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
