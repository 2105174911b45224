//! `#[fourtrack(operators(...))]`: the script's functions for the traits of the standard library.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Error, PathArguments, PathSegment, Result};

use crate::derive::add_member;

const NUMBERS: [&str; 14] =
    ["f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

pub fn expand(name: &PathSegment) -> Result<TokenStream> {
    let operand = match &name.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first().map(|ty| quote!(#ty)),
        _ => None,
    };
    let operand = operand.unwrap_or(quote!(Self));
    let add = |sign: &str, function: TokenStream| add_member(name, "function", quote!(Some(#sign), "", &[]), function);
    let binary = |sign: TokenStream| add(&sign.to_string(), quote!(|left: Self, right: #operand| left #sign right));
    let comparison = |name: &str, sign: TokenStream| add(name, quote!(|left: &Self, right: &Self| left #sign right));
    Ok(match name.ident.to_string().as_str() {
        "Add" => binary(quote!(+)),
        "Sub" => binary(quote!(-)),
        // Scripts write a number first, as in `2v`.
        "Mul" if NUMBERS.contains(&&*operand.to_string()) => {
            [binary(quote!(*)), add("*", quote!(|left: #operand, right: Self| right * left))].into_iter().collect()
        }
        "Mul" => binary(quote!(*)),
        "Div" => binary(quote!(/)),
        "Rem" => binary(quote!(%)),
        "Neg" => add("-", quote!(|value: Self| -value)),
        "PartialEq" => comparison("==", quote!(==)),
        "PartialOrd" => {
            [comparison("<", quote!(<)), comparison("<=", quote!(<=)), comparison("Base.isless", quote!(<))]
                .into_iter()
                .collect()
        }
        "Hash" => add("Base.hash", hash_of(quote!(value))),
        "Display" => add_member(
            name,
            "extension",
            quote!("host_text"),
            quote!(|value: &Self| ::std::string::ToString::to_string(value)),
        ),
        _ => {
            return Err(Error::new(
                name.span(),
                "the operators are `Add`, `Sub`, `Mul`, `Div`, `Rem`, `Neg`, `PartialEq`, `PartialOrd`, `Hash` and `Display`",
            ));
        }
    })
}

/// A method of `hash` that hashes an expression of `value`.
pub fn hash_of(part: TokenStream) -> TokenStream {
    quote!(|value: &Self, seed: u64| {
        let hasher = ::std::hash::BuildHasherDefault::<::std::hash::DefaultHasher>::new();
        ::std::hash::BuildHasher::hash_one(&hasher, (#part, seed))
    })
}
