//! What scripts get of an enum's variants.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Error, Result, Variant};

use crate::attributes::Options;
use crate::derive::{Parts, add_member};
use crate::operators::hash_of;
use crate::structs::field_name;

pub fn expand(data: &DataEnum, options: &Options) -> Result<Parts> {
    let mut shown: Vec<(String, &Variant)> = Vec::new();
    for variant in &data.variants {
        let Options { name, skip, .. } = Options::read(&variant.attrs, &["name", "skip"])?;
        if options.plain && (skip || !variant.fields.is_empty()) {
            return Err(Error::new(
                variant.ident.span(),
                "the variants of a `plain` enum are all shown, and have no fields",
            ));
        }
        shown.extend((!skip).then(|| (name.unwrap_or_else(|| variant.ident.unraw().to_string()), variant)));
    }
    let has_fields = data.variants.iter().any(|variant| !variant.fields.is_empty());
    Ok(match options.plain {
        true => Parts { form: plain(&shown), ..Parts::default() },
        false if has_fields && !options.variants || shown.is_empty() => Parts::default(),
        false if has_fields => with_variants(&shown),
        false => {
            let mut parts = with_variants(&shown);
            parts.members.extend(equality(data, options));
            parts
        }
    })
}

fn plain(variants: &[(String, &Variant)]) -> TokenStream {
    let names = variants.iter().map(|(name, _)| name);
    let idents: Vec<_> = variants.iter().map(|(_, variant)| &variant.ident).collect();
    quote! {
        definition.set_variants(
            ::std::vec![#((#names.into(), Self::#idents {} as i64, Self::#idents {})),*],
            |value| match *value { #(Self::#idents {} => Self::#idents {},)* },
            |left, right| ::std::mem::discriminant(left) == ::std::mem::discriminant(right),
        );
    }
}

/// Values of one variant are equal, unless the type has its own idea of that.
fn equality(data: &DataEnum, options: &Options) -> TokenStream {
    if options.operators.iter().any(|operator| operator.ident == "PartialEq") {
        return TokenStream::new();
    }
    let equal = quote!(|left: &Self, right: &Self| ::std::mem::discriminant(left) == ::std::mem::discriminant(right));
    let hash = hash_of(quote!(::std::mem::discriminant(value)));
    [("==", equal), ("hash", hash)]
        .into_iter()
        .map(|(name, function)| add_member(&data.enum_token, "extension", quote!(#name), function))
        .collect()
}

fn with_variants(variants: &[(String, &Variant)]) -> Parts {
    let mut parts = Parts::default();
    let mut descriptions = TokenStream::new();
    let mut getters = BTreeMap::<String, TokenStream>::new();
    for (name, Variant { ident, fields, .. }) in variants {
        let members: Vec<_> = fields.members().collect();
        let names: Vec<String> = members.iter().map(field_name).collect();
        let types = fields.iter().map(|field| &field.ty);
        let params: Vec<_> = (0..members.len()).map(|index| format_ident!("field{index}")).collect();
        let make = quote!(|#(#params: #types),*| Self::#ident { #(#members: #params),* });
        let kind = if fields.is_empty() { "constant" } else { "variant_constructor" };
        parts.members.extend(add_member(ident, kind, quote!(#name), make));
        parts.shown_types.extend(fields.iter().map(|field| field.ty.clone()));
        descriptions.extend(quote!(Self::#ident { .. } => Some((#name, ::std::vec![#(#names),*])),));
        for (name, member) in names.into_iter().zip(&members) {
            getters.entry(name).or_default().extend(quote! {
                Self::#ident { #member: field, .. } => VariantField::of::<Self, _, _>(&mut caller, Clone::clone(field)),
            });
        }
    }
    let place = &variants[0].1.ident;
    for (name, arms) in getters {
        let getter = quote!(|mut caller: ::fourtrack::Caller, this: &Self| {
            use ::fourtrack::__derive::VariantField;
            #[allow(unreachable_patterns)]
            match this { #arms _ => Ok(VariantField::ABSENT) }
        });
        parts.members.extend(add_member(place, "getter", quote!(#name), getter));
    }
    let describe = quote!(|this: &Self| -> ::std::option::Option<(&'static str, ::std::vec::Vec<&'static str>)> {
        #[allow(unreachable_patterns)]
        match this { #descriptions _ => ::std::option::Option::None }
    });
    parts.members.extend(add_member(place, "extension", quote!("host_variant"), describe));
    parts
}
