//! `#[methods]`: registers the functions of an `impl` block with their type.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, GenericArgument, ImplItem, ImplItemConst, ImplItemFn, ItemImpl, Pat, PathArguments,
    Result, ReturnType, Signature, Type,
};

use crate::attributes::{Options, is_ours};
use crate::derive::add_member;

pub fn expand(mut block: ItemImpl) -> Result<TokenStream> {
    if block.trait_.is_some() {
        return Err(Error::new(
            block.self_ty.span(),
            "`#[methods]` goes on the type's own `impl` block, not on a trait's",
        ));
    }
    let mut registrations = TokenStream::new();
    // A setter needs its getter, wherever that stands.
    let mut setters = TokenStream::new();
    for item in &mut block.items {
        let (registration, attributes, is_setter) = match item {
            ImplItem::Fn(item) => {
                let options = Options::read(&item.attrs, &["name", "skip", "getter", "setter"])?;
                (function(item, &options)?, &mut item.attrs, options.setter)
            }
            ImplItem::Const(item) => (constant(item)?, &mut item.attrs, false),
            _ => continue,
        };
        attributes.retain(|attribute| !is_ours(attribute));
        let conditions = attributes.iter().filter(|attribute: &&Attribute| attribute.path().is_ident("cfg"));
        let list = if is_setter { &mut setters } else { &mut registrations };
        list.extend(registration.map(|registration| quote!(#(#conditions)* #registration)));
    }
    let ty = &block.self_ty;
    let (params, _, bounds) = block.generics.split_for_impl();
    let signature = quote!((#[allow(unused_variables)] members: &mut ::fourtrack::__derive::Members));
    // The derive of a type without parameters finds an inherent function if there is one, and needs none.
    let is_generic = last_segment(ty).is_some_and(|last| !last.arguments.is_none());
    let (header, name) = match is_generic {
        true => (quote!(#params ::fourtrack::__derive::Methods for #ty #bounds), quote!(add_to)),
        false => (quote!(#ty), quote!(__fourtrack_methods)),
    };
    Ok(quote! {
        #block

        impl #header {
            fn #name #signature {
                #registrations
                #setters
            }
        }
    })
}

fn constant(item: &ImplItemConst) -> Result<Option<TokenStream>> {
    let Options { name, constant, .. } = Options::read(&item.attrs, &["name", "constant"])?;
    let ident = &item.ident;
    let name = name.unwrap_or_else(|| ident.unraw().to_string());
    Ok(constant.then(|| add_member(ident, "constant", quote!(#name), quote!(|| Self::#ident))))
}

fn function(item: &ImplItemFn, options: &Options) -> Result<Option<TokenStream>> {
    let ident = &item.sig.ident;
    let own_name = ident.unraw().to_string();
    let name = options.name.as_deref().unwrap_or(&own_name);
    let callable = with_owned_result(&item.sig).unwrap_or_else(|| quote!(Self::#ident));
    let params: Vec<String> = item.sig.inputs.iter().filter_map(parameter_name).collect();
    let is_property = options.getter || options.setter;
    if is_property && (item.sig.receiver().is_none() || params.len() != 1 + usize::from(options.setter)) {
        return Err(Error::new(ident.span(), "a getter takes only `self`, and a setter also the new value"));
    }
    let doc = &options.doc;
    let (method, arguments) = match options.name {
        _ if options.skip => return Ok(None),
        _ if options.getter => ("getter", quote!(#name)),
        None if options.setter => ("setter", name.strip_prefix("set_").unwrap_or(name).to_token_stream()),
        Some(_) if options.setter => ("setter", quote!(#name)),
        None if ident == "new" => ("function", quote!(::std::option::Option::None, #doc, &[#(#params),*])),
        _ => ("function", quote!(::std::option::Option::Some(#name), #doc, &[#(#params),*])),
    };
    Ok(Some(add_member(ident, method, arguments, callable)))
}

/// A closure that copies the result, if that borrows from the arguments.
fn with_owned_result(signature: &Signature) -> Option<TokenStream> {
    let ReturnType::Type(_, returned) = &signature.output else { return None };
    let borrows = |ty: &Type| matches!(ty, Type::Reference(it) if it.lifetime.is_none() && it.mutability.is_none());
    let wraps_borrow =
        last_segment(returned).filter(|last| last.ident == "Option" || last.ident == "Result").is_some_and(|last| {
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return false };
            matches!(arguments.args.first(), Some(GenericArgument::Type(ty)) if borrows(ty))
        });
    let names: Vec<_> = (0..signature.inputs.len()).map(|index| format_ident!("argument{index}")).collect();
    let types = signature.inputs.iter().map(|input| match input {
        FnArg::Typed(param) => param.ty.to_token_stream(),
        FnArg::Receiver(receiver) => {
            let mut tokens: Vec<_> = receiver.to_token_stream().into_iter().collect();
            tokens.pop();
            quote!(#(#tokens)* Self)
        }
    });
    let ident = &signature.ident;
    let call = quote!(Self::#ident(#(#names),*));
    let owned = quote!(::std::borrow::ToOwned::to_owned);
    let result =
        if wraps_borrow { quote!(#call.map(#owned)) } else { borrows(returned).then(|| quote!(#owned(#call)))? };
    Some(quote!(|#(#names: #types),*| #result))
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(ty) = ty { ty.path.segments.last() } else { None }
}

/// A parameter's name, unless scripts pass no argument for it.
fn parameter_name(param: &FnArg) -> Option<String> {
    let FnArg::Typed(param) = param else { return Some("self".to_owned()) };
    let is_hidden =
        last_segment(&param.ty).is_some_and(|last| ["Caller", "State", "Keywords"].iter().any(|it| last.ident == it));
    (!is_hidden).then(|| {
        if let Pat::Ident(name) = &*param.pat {
            name.ident.unraw().to_token_stream().to_string()
        } else {
            String::new()
        }
    })
}
