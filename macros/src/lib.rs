//! The macros with which a host gives Rust types to scripts. Use them through the crate `fourtrack`, which documents them.

mod attributes;
mod derive;
mod enums;
mod holds;
mod methods;
mod operators;
mod structs;

use proc_macro::TokenStream;
use syn::parse_macro_input;

#[proc_macro_derive(HostType, attributes(fourtrack))]
pub fn derive_host_type(input: TokenStream) -> TokenStream {
    derive::expand(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(Holds)]
pub fn derive_holds(input: TokenStream) -> TokenStream {
    holds::expand(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_attribute]
pub fn methods(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    methods::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
