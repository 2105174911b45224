//! `#[methods]`: registers the functions of an `impl` block with their type.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, FnArg, ImplItem, ImplItemFn, ItemImpl, Pat, Result, Type};

use crate::attributes::{Options, is_ours};

pub fn expand(mut block: ItemImpl) -> Result<TokenStream> {
    if block.trait_.is_some() {
        return Err(Error::new(
            block.self_ty.span(),
            "`#[methods]` goes on the type's own `impl` block, not on a trait's",
        ));
    }
    let mut registrations = TokenStream::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            registrations.extend(registration(function)?);
            function.attrs.retain(|attribute| !is_ours(attribute));
        }
    }
    let ty = &block.self_ty;
    Ok(quote! {
        #block

        impl #ty {
            fn __fourtrack_methods(description: &mut ::fourtrack::__derive::Description) -> ::fourtrack::__derive::Outcome<()> {
                #registrations
                ::std::result::Result::Ok(())
            }
        }
    })
}

fn registration(function: &ImplItemFn) -> Result<TokenStream> {
    let Options { name, skip, doc, .. } = Options::read(&function.attrs, &["name", "skip"])?;
    let ident = &function.sig.ident;
    let description = format_ident!("description");
    let name = match name {
        _ if skip => return Ok(TokenStream::new()),
        None if ident == "new" => quote!(::std::option::Option::None),
        name => {
            let name = name.unwrap_or_else(|| ident.unraw().to_string());
            quote!(::std::option::Option::Some(#name))
        }
    };
    let params = function.sig.inputs.iter().filter_map(parameter_name);
    let conditions = function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Ok(
        quote_spanned!(ident.span()=> #(#conditions)* #description.function(#name, #doc, &[#(#params),*], Self::#ident)?;),
    )
}

/// A parameter's name, unless scripts pass no argument for it.
fn parameter_name(param: &FnArg) -> Option<String> {
    let FnArg::Typed(param) = param else { return Some("self".to_owned()) };
    let is_hidden = matches!(&*param.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Caller" || last.ident == "State"));
    (!is_hidden).then(|| {
        if let Pat::Ident(name) = &*param.pat {
            name.ident.unraw().to_token_stream().to_string()
        } else {
            String::new()
        }
    })
}
